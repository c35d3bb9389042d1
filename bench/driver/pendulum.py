"""A typed-in double pendulum at equal error, beside heyoka and Boost.odeint."""

from dataclasses import dataclass

from . import report
from .accuracy import largest_difference
from .contenders import Odeint, Problem, Teetotum, start_heyoka
from .precision import Race, Result, describe_rules, report_results
from .report import Goal
from .session import BENCH, Session, Study

STUDY = Study(BENCH / "pendulum.yaml")
STATE = ["a", "b", "a_dot", "b_dot"]
PEER_FORMS = ("velocities", "momenta")
TARGET = 1e-6
MORE_FOR_TEETOTUM = 4  # it is timed with its start-up and its estimate of the error


@dataclass(frozen=True)
class Sizes:
    timed: dict[int, int]  # members, for each duration
    checked: int
    heats: int
    rounds: int


FULL = Sizes(timed={100: 8192, 1000: 1024}, checked=64, heats=2, rounds=4)
QUICK = Sizes(timed={10: 128}, checked=8, heats=1, rounds=1)


def race(session: Session, sizes: Sizes, duration: int) -> list[Result]:
    members = session.solve(STUDY.but(samples=sizes.timed[duration], duration=1))
    starts = [[float(member["a_0"]), float(member["b_0"]), 0, 0] for member in members]
    problem = Problem(STUDY, STATE, starts, duration, MORE_FOR_TEETOTUM * len(starts))
    ours, odeint = Teetotum(session, ("adams",)), Odeint(session, "pendulum", PEER_FORMS)
    variational = Teetotum(session, ("gauss6", "gauss8"), "Teetotum, variational")
    with start_heyoka(session, "pendulum", PEER_FORMS) as heyoka:
        truths = heyoka.reference(problem.first(sizes.checked))
        return Race(truths, largest_difference, sizes.heats, sizes.rounds).run(
            [ours, variational, heyoka, odeint], problem, TARGET
        )


def run(session: Session) -> None:
    sizes = QUICK if session.quick else FULL
    report.paragraph(f"## A double pendulum at error {TARGET:g}")
    describe_rules(STUDY, "difference in a final angle or rate", sizes.checked, sizes.rounds)
    goals = []
    for duration, members in sizes.timed.items():
        report.paragraph(
            f"### Over {duration} s, "
            f"on {MORE_FOR_TEETOTUM * members:,} members ({members:,} for the peers)"
        )
        results = race(session, sizes, duration)
        report_results(results)
        ours, _, heyoka, odeint = (result.microseconds for result in results)
        goals += [
            Goal(f"Speed over heyoka, {duration} s", heyoka / ours, 1.5),
            Goal(f"Speed over odeint, {duration} s", odeint / ours, 1.5),
        ]
    report.goals(goals)
