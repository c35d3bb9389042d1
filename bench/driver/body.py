"""A heavy asymmetric body on a pivot at equal error, beside Boost.odeint and heyoka."""

from dataclasses import dataclass

from . import report
from .accuracy import rotation_angle
from .contenders import Odeint, Problem, Teetotum, start_heyoka
from .precision import Race, Result, describe_rules, report_results
from .report import Goal
from .session import BENCH, Session, Study

STUDY = Study(BENCH / "body.yaml")
START = ["theta_0", "omega_x_0", "omega_y_0", "omega_z_0"]
ATTITUDE = ["qw", "qx", "qy", "qz"]
PEER_FORMS = ("quaternion",)
TARGET = 1e-6


@dataclass(frozen=True)
class Sizes:
    samples: dict[int, int]  # Teetotum's members, for each duration
    starts: dict[int, int]  # the peers'
    checked: int
    heats: int
    rounds: int


FULL = Sizes({100: 16_384, 1000: 1024}, {100: 2048, 1000: 256}, checked=64, heats=2, rounds=3)
QUICK = Sizes({10: 128}, {10: 128}, checked=8, heats=1, rounds=1)


def race(session: Session, sizes: Sizes, duration: int) -> list[Result]:
    members = session.solve(STUDY.but(samples=sizes.starts[duration], duration=0.01, step=0.01))
    starts = [[float(member[name]) for name in START] for member in members]
    problem = Problem(STUDY, ATTITUDE, starts, duration, sizes.samples[duration])
    ours = Teetotum(session, ("split4", "split6", "split8"))
    implicit = Teetotum(session, ("lie8",), "Teetotum, by Newton's method")
    with start_heyoka(session, "body", PEER_FORMS) as heyoka:
        truths = heyoka.reference(problem.first(sizes.checked))
        return Race(truths, rotation_angle, sizes.heats, sizes.rounds).run(
            [ours, implicit, Odeint(session, "body", PEER_FORMS), heyoka], problem, TARGET
        )


def run(session: Session) -> None:
    sizes = QUICK if session.quick else FULL
    report.paragraph(f"## A heavy asymmetric body at error {TARGET:g}")
    describe_rules(
        STUDY, "rotation angle from the true final attitude", sizes.checked, sizes.rounds
    )
    goals = []
    for duration, samples in sizes.samples.items():
        report.paragraph(
            f"### Over {duration} s, on {samples:,} members "
            f"({sizes.starts[duration]:,} for the peers)"
        )
        results = race(session, sizes, duration)
        report_results(results)
        ours, _, odeint, heyoka = (result.microseconds for result in results)
        goals += [
            Goal(f"Speed over odeint, {duration} s", odeint / ours, 0.7),
            Goal(f"Speed over heyoka, {duration} s", heyoka / ours, 3),
        ]
    report.goals(goals)
