"""Typed-in models on which the splittings are explicit, at equal error beside heyoka and odeint."""

from dataclasses import dataclass

from . import report
from .accuracy import largest_difference
from .contenders import ADAPTIVE, Odeint, Problem, Teetotum, start_heyoka
from .precision import Race, describe_rules
from .results import Standing
from .session import BENCH, Session, Study

STATE = ["x", "y", "x_dot", "y_dot"]
MORE_FOR_TEETOTUM = 32  # it is timed with its start-up and its estimate of the error


@dataclass(frozen=True)
class System:
    name: str
    title: str
    duration: int
    members: int  # for the peers
    odeint_forms: tuple[str, ...]


KEPLER_FORMS = ("velocities", "no_division")
SYSTEMS = [
    System("henon_heiles", "Hénon-Heiles", 1000, 2048, ("velocities",)),
    System("kepler", "Kepler", 627, 512, (*KEPLER_FORMS, *(f + ADAPTIVE for f in KEPLER_FORMS))),
]


@dataclass(frozen=True)
class Sizes:
    targets: tuple[float, ...]
    fraction: int  # of each system's members
    checked: int
    rounds: int


GOALS = {1e-6: 2, 1e-10: 2}
FULL = Sizes((1e-3, 1e-6, 1e-10), fraction=1, checked=64, rounds=3)
QUICK = Sizes((1e-6, 1e-10), fraction=4, checked=16, rounds=1)


def races(session: Session, sizes: Sizes, system: System) -> dict[float, Standing]:
    study, count = Study(BENCH / f"{system.name}.yaml"), system.members // sizes.fraction
    # After so short a time, the state is the start to the last bit.
    members = session.solve(study.but(samples=count, duration=1e-30, step=1e-30))
    starts = [[float(member[name]) for name in STATE] for member in members]
    problem = Problem(study, STATE, starts, system.duration, MORE_FOR_TEETOTUM * count)
    ours = Teetotum(session, ("split6", "split8"))
    odeint = Odeint(session, "separable", tuple(f"{system.name}/{f}" for f in system.odeint_forms))
    form, case = f"{system.name}/velocities", f"{system.title} over {system.duration} s"
    describe_rules(study, "difference in a final coordinate or rate", sizes.checked, sizes.rounds)
    with start_heyoka(session, "separable", (form,)) as heyoka:
        truths = heyoka.reference(problem.first(sizes.checked), form)
        race = Race(truths, largest_difference, 1, sizes.rounds)
        return {t: race.run(case, [ours, odeint, heyoka], problem, t) for t in sizes.targets}


def run(session: Session) -> list[Standing]:
    sizes = QUICK if session.quick else FULL
    report.paragraph("## Separable models")
    found = [item for system in SYSTEMS for item in races(session, sizes, system).items()]
    report.goals(standing.goal(GOALS[target]) for target, standing in found if target in GOALS)
    return [standing for _, standing in found]
