"""A heavy asymmetric body on a pivot at equal error, beside Boost.odeint and heyoka."""

from dataclasses import dataclass

from . import report
from .accuracy import rotation_angle
from .contenders import Odeint, Problem, Teetotum, start_heyoka
from .precision import Race, describe_rules
from .results import Standing
from .session import BENCH, Session, Study

STUDY = Study(BENCH / "body.yaml")
START = ["theta_0", "omega_x_0", "omega_y_0", "omega_z_0"]
ATTITUDE = ["qw", "qx", "qy", "qz"]
PEER_FORMS = ("quaternion",)
TARGET = 1e-6  # of the goals


@dataclass(frozen=True)
class Sizes:
    targets: tuple[float, ...]
    samples: dict[int, int]  # Teetotum's members, for each duration
    starts: dict[int, int]  # the peers'
    checked: int
    heats: int
    rounds: int


FULL = Sizes(
    (1e-3, TARGET, 1e-9),
    {100: 32_768, 1000: 4096},
    {100: 2048, 1000: 256},
    checked=64,
    heats=1,
    rounds=3,
)
QUICK = Sizes((1e-3, TARGET), {100: 8192}, {100: 1024}, checked=16, heats=1, rounds=1)


def races(session: Session, sizes: Sizes, duration: int) -> dict[float, Standing]:
    members = session.solve(STUDY.but(samples=sizes.starts[duration], duration=0.01, step=0.01))
    starts = [[float(member[name]) for name in START] for member in members]
    problem = Problem(STUDY, ATTITUDE, starts, duration, sizes.samples[duration])
    ours = Teetotum(session, ("split6", "split8"))
    odeint = Odeint(session, "body", PEER_FORMS)
    with start_heyoka(session, "body", PEER_FORMS) as heyoka:
        truths = heyoka.reference(problem.first(sizes.checked))
        race = Race(truths, rotation_angle, sizes.heats, sizes.rounds)
        case = f"Asymmetric body over {duration} s"
        return {t: race.run(case, [ours, odeint, heyoka], problem, t) for t in sizes.targets}


def run(session: Session) -> list[Standing]:
    sizes = QUICK if session.quick else FULL
    report.paragraph("## A heavy asymmetric body")
    describe_rules(
        STUDY, "rotation angle from the true final attitude", sizes.checked, sizes.rounds
    )
    found = [races(session, sizes, duration) for duration in sizes.samples]
    report.goals(standings[TARGET].goal(1.1, "odeint") for standings in found)
    return [standing for standings in found for standing in standings.values()]
