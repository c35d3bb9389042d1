"""Typed-in models on which the splittings are explicit, at equal error beside heyoka and odeint."""

from dataclasses import dataclass

from . import report
from .accuracy import largest_difference
from .contenders import Odeint, Problem, Teetotum, start_heyoka
from .precision import Race, describe_rules, report_results
from .report import Goal
from .session import BENCH, Session, Study

STATE = ["x", "y", "x_dot", "y_dot"]
MORE_FOR_TEETOTUM = 16  # it is timed with its start-up and its estimate of the error


@dataclass(frozen=True)
class System:
    name: str
    title: str
    duration: int
    members: int  # for the peers
    odeint_forms: tuple[str, ...]


SYSTEMS = [
    System("henon_heiles", "Hénon-Heiles", 1000, 2048, ("velocities",)),
    System("kepler", "Kepler", 627, 512, ("velocities", "no_division")),
]


@dataclass(frozen=True)
class Sizes:
    targets: tuple[float, ...]
    fraction: int  # of each system's duration and members
    checked: int
    rounds: int


FULL = Sizes((1e-6, 1e-10), fraction=1, checked=64, rounds=3)
QUICK = Sizes((1e-6,), fraction=16, checked=8, rounds=1)


def race(session: Session, sizes: Sizes, system: System) -> list[Goal]:
    study = Study(BENCH / f"{system.name}.yaml")
    count, duration = system.members // sizes.fraction, system.duration / sizes.fraction
    # After so short a time, the state is the start to the last bit.
    members = session.solve(study.but(samples=count, duration=1e-30, step=1e-30))
    starts = [[float(member[name]) for name in STATE] for member in members]
    problem = Problem(study, STATE, starts, duration, MORE_FOR_TEETOTUM * count)
    ours = Teetotum(session, ("split6", "split8"))
    odeint = Odeint(session, "separable", tuple(f"{system.name}/{f}" for f in system.odeint_forms))
    report.paragraph(f"### {system.title}, over {duration:g} s")
    describe_rules(study, "difference in a final coordinate or rate", sizes.checked, sizes.rounds)
    goals = []
    with start_heyoka(session, "separable", (f"{system.name}/velocities",)) as heyoka:
        # A survey gives the state after a nudge, and then the true one.
        truths = [found[4:8] for found in heyoka.survey(problem.first(sizes.checked))]
        contest = Race(truths, largest_difference, 1, sizes.rounds)
        for target in sizes.targets:
            report.paragraph(
                f"At error {target:g}, on {problem.samples:,} members ({count:,} for the peers):"
            )
            own, *peers = results = contest.run([ours, odeint, heyoka], problem, target)
            report_results(results)
            speed = min(peer.microseconds for peer in peers) / own.microseconds
            goals.append(Goal(f"{system.title} at {target:g}, over the faster peer", speed, 2))
    return goals


def run(session: Session) -> None:
    sizes = QUICK if session.quick else FULL
    report.paragraph("## Separable models")
    report.goals([goal for system in SYSTEMS for goal in race(session, sizes, system)])
