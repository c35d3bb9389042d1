"""A typed-in double pendulum at equal error, beside heyoka and Boost.odeint."""

from dataclasses import dataclass

from . import report
from .accuracy import largest_difference
from .contenders import Contender, Odeint, Problem, Teetotum, start_heyoka
from .precision import Race, describe_rules
from .results import Standing
from .session import BENCH, Session, Study

STUDY = Study(BENCH / "pendulum.yaml")
STATE = ["a", "b", "a_dot", "b_dot"]
PEER_FORMS = ("velocities", "momenta")
TARGET = 1e-6  # of the goals
MORE_FOR_TEETOTUM = 16  # it is timed with its start-up and its estimate of the error


@dataclass(frozen=True)
class Sizes:
    targets: tuple[float, ...]
    timed: dict[int, int]  # members, for each duration
    checked: int
    heats: int
    rounds: int


FULL = Sizes((1e-3, TARGET, 1e-9), timed={100: 4096, 1000: 512}, checked=64, heats=1, rounds=3)
QUICK = Sizes((1e-3, TARGET), timed={100: 2048}, checked=16, heats=1, rounds=1)


def races(session: Session, sizes: Sizes, duration: int) -> dict[float, Standing]:
    members = session.solve(STUDY.but(samples=sizes.timed[duration], duration=1))
    starts = [[float(member["a_0"]), float(member["b_0"]), 0, 0] for member in members]
    problem = Problem(STUDY, STATE, starts, duration, MORE_FOR_TEETOTUM * len(starts))
    ours, odeint = Teetotum(session, ("adams",)), Odeint(session, "pendulum", PEER_FORMS)
    variational = Teetotum(session, ("gauss8",), "Teetotum, variational")
    with start_heyoka(session, "pendulum", PEER_FORMS) as heyoka:
        truths = heyoka.reference(problem.first(sizes.checked))
        race = Race(truths, largest_difference, sizes.heats, sizes.rounds)
        case = f"Double pendulum over {duration} s"
        contenders: list[Contender] = [ours, variational, odeint, heyoka]
        return {target: race.run(case, contenders, problem, target) for target in sizes.targets}


def run(session: Session) -> list[Standing]:
    sizes = QUICK if session.quick else FULL
    report.paragraph("## A model that is not separable")
    describe_rules(STUDY, "difference in a final angle or rate", sizes.checked, sizes.rounds)
    found = [races(session, sizes, duration) for duration in sizes.timed]
    report.goals(standings[TARGET].goal(1.5, "odeint") for standings in found)
    return [standing for standings in found for standing in standings.values()]
