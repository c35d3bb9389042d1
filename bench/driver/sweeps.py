"""The three sweeps on which Nagy, Plavecz and Hegedűs compare solvers (arXiv:2011.01740)."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from . import report
from .accuracy import State, largest_difference
from .contenders import (
    ADAPTIVE,
    Contender,
    Odeint,
    Problem,
    Sweep,
    Teetotum,
    Tuning,
    start_heyoka,
)
from .ensembles import solve
from .precision import Race, describe_rules, time_all
from .results import Standing
from .session import BENCH, Session, Study

LOCAL_TOLERANCE = 1e-10  # the paper's
LORENZ_TARGET = 1e-6  # of the goal
HEAT_SHORTENING = 16  # of the runs that choose a width
RK8 = "rk8" + ADAPTIVE

# The radius after two periods, by heyoka and by DOP853, for each frequency.
BUBBLE_RADII = {20e3: 8.8641327505, 100e3: 3.8563702607, 500e3: 0.7474582176, 1e6: 1.1304905661}

CAVEATS = {
    "bubble": "Teetotum locates the largest radius. odeint takes it only at its steps, and heyoka "
    "is spared it.",
    "valve": "odeint takes one member at a time. heyoka's time leaves out its calls into Python, "
    "whose cost is estimated. At flows under 0.4 the valve chatters to rest: Teetotum ends those "
    "members, 2% of all, as unresolved. At flows over 8.7 "
    "it settles, and its later turning points are rounding.",
}


@dataclass(frozen=True)
class Sizes:
    targets: tuple[float, ...]
    local_tolerances: tuple[float, ...]
    lorenz: tuple[int, int]  # members, for Teetotum and for the peers
    chaotic: tuple[int, int]
    fraction: int  # of the chaotic sweeps' durations
    checked: int
    rounds: int


FULL = Sizes((1e-3, 1e-6, 1e-9), (1e-7, 1e-10), (2**19, 2**15), (2048, 256), 1, 16, rounds=2)
QUICK = Sizes((1e-3, 1e-6), (1e-10,), (2**17, 2**13), (1024, 128), 32, checked=8, rounds=1)


def equal_gaps(first: float, last: float, count: int) -> list[State]:
    return [[first + (last - first) * k / (count - 1)] for k in range(count)]


def equal_ratios(first: float, last: float, count: int) -> list[State]:
    return [[first * (last / first) ** (k / (count - 1))] for k in range(count)]


# These repeat the studies. If they differ from the files, every member will miss.
GRIDS = {
    "lorenz": ("rho", partial(equal_gaps, 0, 21)),
    "bubble": ("f", partial(equal_ratios, 20e3, 1e6)),
    "valve": ("flow", partial(equal_gaps, 0.2, 10)),
}


def sweep(name: str, state: Sequence[str], members: tuple[int, int]) -> Sweep:
    study, (parameter, grid) = Study(BENCH / "sweeps" / f"{name}.yaml"), GRIDS[name]
    duration = float(report.setting_in(study.path, "duration"))
    return Sweep(study, state, [], duration, 0, parameter, grid).with_members(*members)


def lorenz(session: Session, sizes: Sizes) -> dict[float, Standing]:
    problem, form = sweep("lorenz", ("x", "y", "z"), sizes.lorenz), "lorenz/states"
    ours = Teetotum(session, ("rk8", RK8, "adams"))
    odeint = Odeint(session, "sweeps", (form, form + ADAPTIVE))
    describe_rules(problem.study, "difference in the final state", sizes.checked, sizes.rounds)
    with start_heyoka(session, "sweeps", (form,)) as heyoka:
        truths = heyoka.reference(problem.first(sizes.checked), form)
        race = Race(truths, largest_difference, 1, sizes.rounds)
        return {t: race.run("Lorenz", [ours, odeint, heyoka], problem, t) for t in sizes.targets}


@dataclass(frozen=True)
class ChaoticRace:
    """No error can be met in chaos, so every contender gets the same local tolerance."""

    title: str
    problem: Sweep
    truths: Sequence[State]
    rounds: int

    def tune(self, contender: Contender, tolerance: float) -> Tuning:
        form, heat = (
            contender.forms[0],
            replace(self.problem, duration=self.problem.duration / HEAT_SHORTENING),
        )
        tunings = [Tuning(form, tolerance, width) for width in contender.widths(form)]
        return min(tunings, key=partial(contender.seconds, heat))

    def median_error(self, contender: Contender, tuning: Tuning) -> float:
        finals = contender.solve(self.problem.first(len(self.truths)), tuning) or []
        pairs = zip(finals, self.truths, strict=True)
        return statistics.median(abs(final[0] - truth[0]) for final, truth in pairs)

    def run(self, contenders: Sequence[Contender], tolerance: float) -> Standing:
        tunings = {c: self.tune(c, tolerance) for c in contenders}
        results = time_all(self.problem, tunings, self.rounds, self.median_error)
        standing = Standing(self.title, f"local {tolerance:.0e}", results)
        return standing.report(self.problem.samples, len(self.problem.starts))


class DespiteFailures(Teetotum):
    """The valve chatters to rest at the least flows, which Teetotum reports as a failure."""

    def solve(self, problem: Problem, tuning: Tuning) -> list[State]:
        members = solve(self.session, self.study(problem, tuning)).members
        return [[float(member[name]) for name in problem.state] for member in members]


class OneAtATime(Odeint):
    def widths(self, form: str) -> Sequence[int]:
        return (1,)


def in_chaos(
    session: Session, sizes: Sizes, name: str, result: str, odeint: Odeint
) -> dict[float, Standing]:
    problem, form = sweep(name, (result,), sizes.chaotic), f"{name}/states"
    problem = replace(problem, duration=problem.duration / sizes.fraction)
    report.paragraph(
        f"bench/sweeps/{name}.yaml is chaotic in parts, so the contenders have equal local "
        f"tolerances, and not equal errors. The error shown is the median in the last `{result}` "
        f"of {sizes.checked} members, against heyoka in long double. Each scales its tolerance "
        "in its own way: Teetotum by a variable's largest magnitude so far, and the peers by the "
        f"present one, or by 1 if that is more. {CAVEATS[name]}"
    )
    with start_heyoka(session, odeint.system, (form,)) as heyoka:
        truths = heyoka.reference(problem.first(sizes.checked), form)
        race = ChaoticRace(name.capitalize(), problem, truths, sizes.rounds)
        contenders: list[Contender] = [DespiteFailures(session, (RK8,)), odeint, heyoka]
        return {tolerance: race.run(contenders, tolerance) for tolerance in sizes.local_tolerances}


def bubble_reference(session: Session) -> report.Goal:
    study = Study(BENCH / "sweeps" / "bubble.yaml").but(duration=2, f=list(BUBBLE_RADII))
    radii = [float(member["r"]) for member in session.solve(study)]
    error = largest_difference(radii, list(BUBBLE_RADII.values()))
    return report.Goal("The bubble's error after two periods", error, 1e-8, at_most=True)


def run(session: Session) -> list[Standing]:
    sizes = QUICK if session.quick else FULL
    report.paragraph("## Three published sweeps")
    form = "/states" + ADAPTIVE
    bubble = Odeint(session, "sweeps", (f"bubble{form}",))
    valve = OneAtATime(session, "valve", (f"valve{form}",))
    races = {
        "lorenz": (LORENZ_TARGET, partial(lorenz, session, sizes)),
        "bubble": (LOCAL_TOLERANCE, partial(in_chaos, session, sizes, "bubble", "r", bubble)),
        "valve": (LOCAL_TOLERANCE, partial(in_chaos, session, sizes, "valve", "pressure", valve)),
    }
    found = [(level, race()) for name, (level, race) in races.items() if session.wants(name)]
    goals = [standings[level].goal(1) for level, standings in found]
    report.goals([*goals, bubble_reference(session)])
    return [standing for _, standings in found for standing in standings.values()]
