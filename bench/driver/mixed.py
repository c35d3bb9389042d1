"""Ensembles of easy and hard members beside heyoka, and what verifying each member costs."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from . import report
from .accuracy import largest
from .contenders import Heyoka, Problem
from .ensembles import RACED, Ensemble, Reference, has_failed, solve
from .precision import Race
from .report import Goal
from .session import BENCH, Session, Study
from .timing import best_of

TARGET = 1e-6  # as the studies have it
SPEED_GOALS = {"three_body": 1.5, "kepler_10": 1.5, "kepler_100": 1.5}

TOPS = Study(BENCH / "mixed" / "tops.yaml")
CHAOS = Study(BENCH / "mixed" / "chaos.yaml")

MORE_FOR_TEETOTUM = 4  # it is timed with its start-up and its pilot
MOST_COPIES = 32  # of the checked members, for heyoka


@dataclass(frozen=True)
class Sizes:
    fewest: int  # members
    seconds: float  # the least that a run of Teetotum's takes
    heats: int
    rounds: int


FULL = Sizes(fewest=1024, seconds=1, heats=2, rounds=3)
QUICK = Sizes(fewest=32, seconds=0, heats=1, rounds=1)


def seconds(session: Session, study: Study) -> float:
    return session.run_despite_failures(study).seconds


def enough_members(session: Session, sizes: Sizes, study_of: Callable[[int], Study]) -> int:
    members = sizes.fewest
    seconds(session, study_of(members))  # warms the cache
    while (taken := seconds(session, study_of(members))) < sizes.seconds:
        members = int(members * 1.5 * sizes.seconds / taken)
    return members


@dataclass(frozen=True)
class Entry:
    """One contender's part of a row."""

    setting: str
    error: float
    timer: Callable[[], float]  # the seconds for one member

    def cells(self, time: float) -> list[str]:
        return [self.setting, f"{self.error:.1e}", report.figure(1e6 * time)]


@dataclass(frozen=True)
class Match:
    session: Session
    sizes: Sizes
    ensemble: Ensemble
    problem: Problem
    regular: dict[int, Reference]  # by member

    def ours(self, members: int) -> Entry:
        ensemble, study = self.ensemble, self.ensemble.study(self.session, members)
        checked = solve(self.session, self.problem.study).members
        error = largest(
            float("inf")
            if has_failed(checked[k])
            else ensemble.distance(ensemble.final(checked[k]), reference.truth)
            for k, reference in self.regular.items()
        )
        method = json.loads(self.session.run_despite_failures(study, "--json").output)["method"]
        return Entry(
            f"{method}, {members:,} members", error, lambda: seconds(self.session, study) / members
        )

    def theirs(self, heyoka: Heyoka, copies: int) -> Entry:
        """It is tuned on the regular members, and timed on all."""
        truths = [reference.truth for reference in self.regular.values()]
        race = Race(truths, self.ensemble.distance, self.sizes.heats, self.sizes.rounds)
        starts = list(self.problem.starts)
        regular = replace(self.problem, starts=[starts[k] for k in self.regular] * copies)
        tuning = race.tune(heyoka, regular, TARGET)
        form = tuning.form.partition("/")[2]
        return Entry(
            f"{form}, {heyoka.describe(tuning.knob)}, {tuning.width} lanes",
            race.error(heyoka, regular, tuning),
            partial(heyoka.seconds, replace(self.problem, starts=starts * copies), tuning),
        )


def race(session: Session, sizes: Sizes, ensemble: Ensemble) -> tuple[list[str], float]:
    """A row, and Teetotum's speed over heyoka's."""
    problem = ensemble.problem(session)
    references = enumerate(ensemble.references(session, problem))
    match = Match(
        session, sizes, ensemble, problem, {k: r for k, r in references if r.is_regular(TARGET)}
    )
    members = enough_members(session, sizes, partial(ensemble.study, session))
    copies = min(MOST_COPIES, max(1, members // (MORE_FOR_TEETOTUM * problem.samples)))
    with ensemble.heyoka(session) as heyoka:
        ours, theirs = match.ours(members), match.theirs(heyoka, copies)
        times = best_of(sizes.rounds, {entry: entry.timer for entry in (ours, theirs)})
    speed = times[theirs] / times[ours]
    return [
        ensemble.name,
        *ours.cells(times[ours]),
        *theirs.cells(times[theirs]),
        f"{speed:.2f}",
    ], speed


def races(session: Session, sizes: Sizes, ensembles: Sequence[Ensemble]) -> list[Goal]:
    goals = []

    def rows_as_they_come() -> Iterator[list[str]]:
        for ensemble in ensembles:
            cells, speed = race(session, sizes, ensemble)
            if bound := SPEED_GOALS.get(ensemble.name):
                goals.append(Goal(f"Speed over heyoka, {ensemble.name}", speed, bound))
            yield cells

    report.paragraph("### Beside heyoka")
    report.paragraph(
        "For Teetotum the whole process is timed, with a warm cache and each member verified. For "
        "heyoka's batch mode only the integration is, unverified, at the loosest tolerance at "
        "which all the regular members of `verification` pass. An error is the largest among those."
    )
    header = ["ensemble", "Teetotum", "its error", "µs/member", "heyoka", "its error", "µs/member"]
    report.table([*header, "speed over heyoka"], rows_as_they_come())
    return goals


def overhead(session: Session, sizes: Sizes, verified: Study, plain: Study, what: str) -> float:
    """The time of the one over that of the other."""
    seconds(session, plain)  # warms the cache
    timers = {
        "verified": partial(seconds, session, verified),
        "plain": partial(seconds, session, plain),
    }
    times = best_of(sizes.rounds, timers)
    report.paragraph(
        f"{int(verified.changes['samples']):,} members of bench/mixed/{verified.path.name} take "
        f"{report.figure(times['verified'])} s with each verified, and "
        f"{report.figure(times['plain'])} s {what}."
    )
    return times["verified"] / times["plain"]


def sized(session: Session, sizes: Sizes, study: Study) -> Study:
    return study.but(samples=enough_members(session, sizes, lambda n: study.but(samples=n)))


def alike_members(session: Session, sizes: Sizes) -> Goal:
    report.paragraph("### Where members are alike")
    study = sized(session, sizes, TOPS)
    ratio = overhead(session, sizes, study, study.but(verify="sample"), "with `verify: sample`")
    return Goal("W's time with `verify: each`, over that with `sample`", ratio, 2, at_most=True)


def chaotic_members(session: Session, sizes: Sizes) -> Goal:
    report.paragraph("### Where no member can meet the tolerance")
    study = sized(session, sizes, CHAOS.but(duration=20) if session.quick else CHAOS)
    plan = json.loads(session.run_despite_failures(study, "--json").output)
    once = study.but(method=plan["method"], verify="sample")
    what = f"in one run by `{plan['method']}`"
    if step := plan.get("step"):  # an adaptive method may have none
        once, what = once.but(step=step), f"{what} at the summary's step of {step:.3g} s"
    ratio = overhead(session, sizes, study, once, what)
    return Goal("Time in chaos, over that of one run", ratio, 3, at_most=True)


def run(session: Session) -> None:
    sizes = QUICK if session.quick else FULL
    report.paragraph(f"## Mixed ensembles at a tolerance of {TARGET:g}")
    report.paragraph(f"The studies of bench/mixed, on one thread. {report.best_of(sizes.rounds)}")
    chosen = [ensemble for ensemble in RACED if session.wants(ensemble.name)]
    goals = races(session, sizes, chosen) if chosen else []
    if session.wants(TOPS.path.stem):
        goals.append(alike_members(session, sizes))
    if session.wants(CHAOS.path.stem):
        goals.append(chaotic_members(session, sizes))
    if goals:
        report.goals(goals)
