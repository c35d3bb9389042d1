"""What records and a stop add to the cheapest step, and a Poincaré section beside heyoka."""

from dataclasses import dataclass
from functools import partial

from . import report
from .accuracy import largest_difference
from .contenders import Contender, Odeint, Problem, Teetotum, Tuning, start_heyoka
from .precision import Race
from .report import Goal
from .results import Standing
from .session import BENCH, Session, Setting, Study
from .timing import best_of
from .tops import W

EXTREMES, NEVER_MET = "[max(theta), min(theta)]", "theta > 3"
WATCHED = {
    "plain": W,
    "max(theta), min(theta)": W.but(record=EXTREMES),
    "a stop that is never met": W.but(stop=NEVER_MET),
    "both": W.but(record=EXTREMES, stop=NEVER_MET),
}
BACKENDS = {"CPU": Setting(), "OpenCL": Setting(backend="opencl")}

SECTION = Study(BENCH / "section.yaml")
LAST_CROSSING = ["section_t", "section_y", "section_y_dot"]
TARGET = 1e-6  # of the goal
MORE_FOR_TEETOTUM = 8  # it is timed with its start-up and its estimate of the error


@dataclass(frozen=True)
class Sizes:
    targets: tuple[float, ...]
    tops: int
    orbits: int
    duration: int
    checked: int
    rounds: int


FULL = Sizes((1e-3, TARGET, 1e-9), tops=300_000, orbits=512, duration=3300, checked=64, rounds=3)
QUICK = Sizes((1e-3, TARGET), tops=50_000, orbits=256, duration=330, checked=16, rounds=1)


class TeetotumSaving(Teetotum):
    """Firings are saved only in a result file, so it writes one."""

    def seconds(self, problem: Problem, tuning: Tuning) -> float:
        result = self.session.scratch / "section.nc"
        outcome = self.session.run(self.study(problem, tuning), "-o", str(result))
        result.unlink()
        return outcome.seconds / problem.samples


def watch_tops(session: Session, sizes: Sizes) -> list[Goal]:
    times = best_of(
        sizes.rounds,
        {
            (label, name): partial(session.seconds, study.but(samples=sizes.tops), setting)
            for label, study in WATCHED.items()
            for name, setting in BACKENDS.items()
        },
    )
    ratios = {(label, name): times[label, name] / times["plain", name] for label, name in times}
    report.paragraph(
        f"### Watching workload W\n\nMidpoint steps of {sizes.tops:,} members, on one thread. The "
        f"whole process is timed, with a warm cache. {report.best_of(sizes.rounds)}"
    )
    report.table(
        ["time over the plain run's", *BACKENDS],
        ([label, *(f"{ratios[label, name]:.2f}" for name in BACKENDS)] for label in WATCHED),
    )
    return [
        Goal(f"Both over the plain run, {name}", ratios["both", name], 1.5, at_most=True)
        for name in BACKENDS
    ]


def race_section(session: Session, sizes: Sizes) -> dict[float, Standing]:
    members = session.solve(SECTION.but(samples=sizes.orbits, duration=1))
    starts = [[0, *(float(m[name]) for name in ("y_0", "x_dot_0", "y_dot_0"))] for m in members]
    samples = MORE_FOR_TEETOTUM * sizes.orbits
    problem = Problem(SECTION, LAST_CROSSING, starts, sizes.duration, samples)
    report.paragraph(
        f"### A Hénon-Heiles section\n\nbench/{SECTION.path.name}, on one thread. The error is the "
        f"largest in the time or the state of the last crossing, among the first {sizes.checked} "
        "members, against heyoka in long double. Teetotum's whole process is timed, with the "
        "writing of the crossings, which the peers do not keep. heyoka's time leaves out its calls "
        "into Python. odeint has no events, and looks only for a change of sign after each step. "
        f"{report.best_of(sizes.rounds)}"
    )
    with start_heyoka(session, "section", ("velocities",)) as heyoka:
        truths = heyoka.reference(problem.first(sizes.checked))
        race = Race(truths, largest_difference, 1, sizes.rounds)
        contenders: list[Contender] = [
            TeetotumSaving(session, ("split8",)),
            Odeint(session, "section", ("velocities",)),
            heyoka,
        ]
        case = f"Hénon-Heiles section over {sizes.duration} s"
        return {target: race.run(case, contenders, problem, target) for target in sizes.targets}


def run(session: Session) -> list[Standing]:
    sizes = QUICK if session.quick else FULL
    report.paragraph("## Events")
    goals, standings = watch_tops(session, sizes), race_section(session, sizes)
    report.goals([*goals, standings[TARGET].goal(2, "heyoka")])
    return list(standings.values())
