"""Ensembles of easy and hard members beside the peers, and what verifying each member costs."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from . import report
from .accuracy import largest
from .contenders import Contender, Problem
from .ensembles import RACED, Ensemble, Reference, has_failed, solve
from .precision import Race
from .report import Goal
from .results import Result, Standing
from .session import BENCH, Session, Study
from .timing import best_of

TARGET = 1e-6  # of the goals
SPEED_GOALS = {"three_body": 1.5, "kepler_10": 1.5, "kepler_100": 1.5}

TOPS = Study(BENCH / "mixed" / "tops.yaml")
CHAOS = Study(BENCH / "mixed" / "chaos.yaml")

MORE_FOR_TEETOTUM = 4  # it is timed with its start-up and its pilot
MOST_COPIES = 8  # of the checked members, for the peers


@dataclass(frozen=True)
class Sizes:
    targets: tuple[float, ...]
    fewest: int  # members
    seconds: float  # the least that a run of Teetotum's takes
    heats: int
    rounds: int


FULL = Sizes((1e-4, TARGET, 1e-8), fewest=1024, seconds=1, heats=1, rounds=3)
QUICK = Sizes((TARGET,), fewest=256, seconds=0.2, heats=1, rounds=1)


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
    """One contender's part in a match."""

    name: str
    setting: str
    error: float
    timer: Callable[[], float]  # the seconds for one member


@dataclass(frozen=True)
class Match:
    session: Session
    sizes: Sizes
    ensemble: Ensemble
    problem: Problem
    target: float
    regular: dict[int, Reference]  # by member

    def study(self, members: int) -> Study:
        return self.ensemble.study(self.session, members).but(tolerance=self.target)

    def ours(self, members: int) -> Entry:
        ensemble, study = self.ensemble, self.study(members)
        checked = solve(self.session, self.study(self.problem.samples)).members
        error = largest(
            float("inf")
            if has_failed(checked[k])
            else ensemble.distance(ensemble.final(checked[k]), reference.truth)
            for k, reference in self.regular.items()
        )
        method = json.loads(self.session.run_despite_failures(study, "--json").output)["method"]
        return Entry(
            "Teetotum", f"{method}, verified", error, lambda: seconds(self.session, study) / members
        )

    def theirs(self, peer: Contender, copies: int) -> Entry:
        """It is tuned on the regular members, and timed on all."""
        truths = [reference.truth for reference in self.regular.values()]
        race = Race(truths, self.ensemble.distance, self.sizes.heats, self.sizes.rounds)
        starts = list(self.problem.starts)
        regular = replace(self.problem, starts=[starts[k] for k in self.regular] * copies)
        tuning = race.tune(peer, regular, self.target)
        timer = partial(peer.seconds, replace(self.problem, starts=starts * copies), tuning)
        return Entry(peer.name, str(tuning), race.error(peer, regular, tuning), timer)

    def play(self, heyoka: Contender) -> Standing:
        members, checked = (
            enough_members(self.session, self.sizes, self.study),
            self.problem.samples,
        )
        copies = min(MOST_COPIES, max(1, members // (MORE_FOR_TEETOTUM * checked)))
        peers = self.ensemble.odeint(self.session), heyoka
        entries = [self.ours(members), *(self.theirs(peer, copies) for peer in peers)]
        times = best_of(self.sizes.rounds, {entry: entry.timer for entry in entries})
        results = [Result(e.name, e.setting, e.error, times[e]) for e in entries]
        standing = Standing(self.ensemble.title, f"{self.target:.0e}", results)
        return standing.report(members, copies * checked)


def races(session: Session, sizes: Sizes, ensemble: Ensemble) -> dict[float, Standing]:
    problem = ensemble.problem(session)
    references = dict(enumerate(ensemble.references(session, problem)))

    def match(target: float) -> Match:
        regular = {k: r for k, r in references.items() if r.is_regular(target)}
        return Match(session, sizes, ensemble, problem, target, regular)

    with ensemble.heyoka(session) as heyoka:
        return {target: match(target).play(heyoka) for target in sizes.targets}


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


def run(session: Session) -> list[Standing]:
    sizes = QUICK if session.quick else FULL
    report.paragraph("## Mixed ensembles")
    report.paragraph(
        "The studies of bench/mixed, on one thread. For Teetotum the whole process is timed, with "
        "a warm cache and each member verified. For the peers only the integration is, unverified, "
        "at the loosest tolerance at which all the regular members of `verification` pass. An "
        f"error is the largest among those. {report.best_of(sizes.rounds)}"
    )
    found = {e.name: races(session, sizes, e) for e in RACED if session.wants(e.name)}
    goals = [
        found[name][TARGET].goal(bound, "heyoka")
        for name, bound in SPEED_GOALS.items()
        if name in found
    ]
    if session.wants(TOPS.path.stem):
        goals.append(alike_members(session, sizes))
    if session.wants(CHAOS.path.stem):
        goals.append(chaotic_members(session, sizes))
    if goals:
        report.goals(goals)
    return [standing for standings in found.values() for standing in standings.values()]
