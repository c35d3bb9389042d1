"""Typed-in models: their speed beside plain C, the time to start them, and what `stop` saves."""

import statistics
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from . import report, tops
from .report import Goal
from .session import BENCH, Session, Study
from .timing import best_of
from .tops import BASELINE, LINEAR_GUESS, W

TYPED_W = W.but(model=BENCH.parent / "examples" / "models" / "top.yaml")
CHAIN = Study(BENCH / "chain.yaml")

# Each study, with the seconds that its cold start may take.
STARTS = {
    "the top, midpoint": (TYPED_W.but(samples=1, duration=0.1), 3),
    "a chain of 6 pendulums, midpoint": (CHAIN, 20),
    "a chain of 6 pendulums, gauss8": (CHAIN.but(method="gauss8"), 20),
}

# The spin is conserved, and runs from 4 to 8.4 over W. So the few members that go on are scattered
# among the rest, and a condition that never holds can cost as much to monitor.
STOP = "t > 0.7 and psi_dot + phi_dot*cos(theta) < {spin}"
STOPS = {
    "no condition": TYPED_W,
    "never met": TYPED_W.but(stop=STOP.format(spin=1)),
    "met early by nearly all": TYPED_W.but(stop=STOP.format(spin=8.1)),
}


@dataclass(frozen=True)
class Sizes:
    checked: int
    timed: int
    rounds: int
    cold_rounds: int


FULL = Sizes(checked=1000, timed=100_000, rounds=5, cold_rounds=2)
QUICK = Sizes(checked=20, timed=1000, rounds=1, cold_rounds=1)


def compare_speeds(session: Session, sizes: Sizes) -> list[Goal]:
    members = session.solve(W.but(samples=sizes.checked))
    typed_in = session.solve(TYPED_W.but(samples=sizes.checked))
    difference = tops.check_agreement("the typed-in top", tops.states(typed_in), members)
    peers = [BASELINE, LINEAR_GUESS]
    for peer in peers:
        peer.difference(session, members)
    times = best_of(
        sizes.rounds,
        {peer.label: partial(peer.time_steps, session, members) for peer in peers}
        | {
            label: partial(tops.time_steps, session, study, sizes.timed)
            for label, study in [("Teetotum, typed in", TYPED_W), ("Teetotum, built in", W)]
        },
    )
    baseline, linear_guess, typed, _ = times.values()
    report.paragraph(
        "### The top on workload W\n\nMidpoint steps. For Teetotum the whole process is timed, on "
        f"{sizes.timed:,} members with a warm cache; for plain C, only the integration."
    )
    report.table(
        ["program", "ns/member-step", "speed over baseline"],
        ([label, *report.speed(time, baseline)] for label, time in times.items()),
    )
    return [
        Goal("The typed-in top's speed over the baseline", baseline / typed, 8),
        Goal("The same over plain C with a linear guess", linear_guess / typed, 8),
        Goal("Its largest difference from the built-in", difference, 1e-10, at_most=True),
    ]


def compare_starts(session: Session, sizes: Sizes) -> list[Goal]:
    caches: dict[str, Path] = {}

    def start(name: str, *, cold: bool) -> float:
        if cold:
            caches[name] = Path(tempfile.mkdtemp(dir=session.scratch))
        return session.run(STARTS[name][0], cache=caches[name]).seconds

    cold = best_of(sizes.cold_rounds, {name: partial(start, name, cold=True) for name in STARTS})
    warm = best_of(sizes.rounds, {name: partial(start, name, cold=False) for name in STARTS})
    report.paragraph(
        "### Starting\n\nThe whole process, for ten steps of one member. A cold start has an empty "
        f"cache, and is the best of {sizes.cold_rounds}."
    )
    report.table(
        ["model", "cold, s", "cached, s"],
        ([name, f"{cold[name]:.2f}", f"{warm[name]:.3f}"] for name in STARTS),
    )
    return [
        *(
            Goal(f"Cold start of {name}, s", cold[name], limit, at_most=True)
            for name, (_, limit) in STARTS.items()
        ),
        Goal("The slowest cached start, s", max(warm.values()), 0.1, at_most=True),
    ]


def compare_stops(session: Session, sizes: Sizes) -> None:
    results = {name: session.solve(s.but(samples=sizes.checked)) for name, s in STOPS.items()}
    times = best_of(
        sizes.rounds,
        {name: partial(session.seconds, s.but(samples=sizes.timed)) for name, s in STOPS.items()},
    )

    def cells(name: str) -> list[str]:
        stopped = statistics.fmean(member["status"] == "stopped" for member in results[name])
        steps = statistics.fmean(float(member["t"]) for member in results[name]) / tops.STEP
        share = times[name] / times["never met"]
        return [name, f"{stopped:.1%}", f"{steps:.0f}", f"{times[name]:.3f}", f"{share:.2f}"]

    report.paragraph(
        f"### Stopping\n\nThe typed-in top, on {sizes.timed:,} members of W. The counts are over "
        f"the first {sizes.checked:,}."
    )
    report.table(
        ["`stop`", "members stopped", "mean steps needed", "s", "time over never met"],
        map(cells, STOPS),
    )


def run(session: Session) -> None:
    sizes = QUICK if session.quick else FULL
    report.paragraph(f"## Typed-in models\n\nOne thread. {report.best_of(sizes.rounds)}")
    goals = compare_speeds(session, sizes) + compare_starts(session, sizes)
    compare_stops(session, sizes)
    report.goals(goals)
