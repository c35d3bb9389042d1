"""Large Monte Carlo runs: memory, the cost of sampling and statistics, and several ranks."""

import os
import shutil
from dataclasses import dataclass
from functools import partial

from . import report
from .report import Goal
from .session import Session, Setting
from .timing import best_of
from .tops import W

SAMPLERS = ("random", "lhs", "sobol")
SHARDS = 8


@dataclass(frozen=True)
class Sizes:
    scale: tuple[int, ...]
    overhead: int
    ranks: int
    shards: tuple[int, ...]
    rounds: int


FULL = Sizes(
    (10**6, 10**7, 10**8), overhead=400_000, ranks=2_000_000, shards=(8192, 131_072), rounds=3
)
QUICK = Sizes((1000, 10_000), overhead=1000, ranks=1000, shards=(1024,), rounds=1)


def scale(session: Session, sizes: Sizes) -> list[Goal]:
    report.paragraph("### Members")
    report.paragraph(
        "W at tolerance 1e-3 on two threads, with the pilot, each member verified, and no result "
        "file."
    )
    study = W.but(method="split4", tolerance=1e-3, verify="each")
    outcomes = {
        n: session.run(study.but(samples=n), setting=Setting(threads=2)) for n in sizes.scale
    }
    report.table(
        ["members", "s", "ns/member", "peak MB"],
        (
            [f"{n:,}", *map(report.figure, (o.seconds, 1e9 * o.seconds / n, o.peak_megabytes))]
            for n, o in outcomes.items()
        ),
    )
    fewer, most = sizes.scale[-2:]
    growth = outcomes[most].seconds / outcomes[fewer].seconds * fewer / most
    fewest, peak = sizes.scale[0], outcomes[most].peak_megabytes
    swelling = peak / outcomes[fewest].peak_megabytes
    return [
        Goal(f"Peak MB at {most:,} members", peak, 200, at_most=True),
        Goal(f"That peak, over the one at {fewest:,}", swelling, 1.25, at_most=True),
        Goal(f"Time for a member, over that at {fewer:,}", growth, 1.1, at_most=True),
    ]


def overhead(session: Session, sizes: Sizes) -> list[Goal]:
    """A run of one step does all but the stepping, so it bounds sampling and statistics."""
    many = 10 * sizes.overhead
    timers = {
        s: partial(session.seconds, W.but(samples=many, duration=0.01, sampler=s)) for s in SAMPLERS
    }
    timers["whole"] = partial(session.seconds, W.but(samples=sizes.overhead))
    times = best_of(sizes.rounds, timers)
    whole = times.pop("whole") / sizes.overhead
    report.paragraph("### Sampling and statistics")
    report.paragraph(
        f"On one thread, a member of W takes {1e9 * whole:.0f} ns by `midpoint`. A run of one step "
        f"bounds what is not stepping. {report.best_of(sizes.rounds)}"
    )
    report.table(
        ["sampler", "ns/member"], ([s, report.figure(1e9 * t / many)] for s, t in times.items())
    )
    return [
        Goal(f"Percent added under `{s}`", 100 * t / many / (whole - t / many), 10, at_most=True)
        for s, t in times.items()
    ]


def under_mpirun(session: Session, ranks: int, samples: int) -> float:
    launcher = ["mpirun", "-n", str(ranks), *(["--allow-run-as-root"] if os.geteuid() == 0 else [])]
    words = ["run", str(W.path), "--set", f"samples={samples}", "--threads", "1"]
    return session.measure(
        [*launcher, "--oversubscribe", str(session.build / "teetotum"), *words]
    ).seconds


def ranks(session: Session, sizes: Sizes) -> list[Goal]:
    if not shutil.which("mpirun"):
        return []
    times = best_of(
        sizes.rounds, {n: partial(under_mpirun, session, n, sizes.ranks) for n in (1, 2)}
    )
    report.paragraph("### Ranks")
    report.paragraph(
        f"{sizes.ranks:,} members of W by `midpoint`, with one thread each and mpirun's start: "
        f"{times[1]:.2f} s on one rank, and {times[2]:.2f} s on two."
    )
    return [Goal("Two ranks' speed over one", times[1] / times[2], 1.8)]


def take_in(session: Session, sizes: Sizes, members: int) -> tuple[float, float]:
    """The bytes of a shard of so many members, and the seconds that a merge spends on it."""
    study = W.but(samples=SHARDS * members, method="split4", step=0.25)
    shards = [session.scratch / f"{i}.nc" for i in range(SHARDS)]
    for i, shard in enumerate(shards):
        session.run(study, "--shard", f"{i}/{SHARDS}", "-o", str(shard), "--force")
    words = ["merge", *map(str, shards), "-o", str(session.scratch / "merged.nc"), "--force"]
    seconds = min(session.teetotum(*words).seconds for _ in range(sizes.rounds))
    return shards[0].stat().st_size, seconds / SHARDS


def traffic(session: Session, sizes: Sizes) -> None:
    """A shard holds what a rank sends, and a merge does with it what rank 0 does."""
    report.paragraph("A piece of work with its statistics, taken in and written to the result:")
    pieces = {members: take_in(session, sizes, members) for members in sizes.shards}
    report.table(
        ["members", "MB", "ms"],
        (
            [f"{n:,}", report.figure(size / 1e6), report.figure(1e3 * s)]
            for n, (size, s) in pieces.items()
        ),
    )


def run(session: Session) -> None:
    sizes = QUICK if session.quick else FULL
    report.paragraph("## Dispersion studies")
    goals = scale(session, sizes) + overhead(session, sizes) + ranks(session, sizes)
    traffic(session, sizes)
    report.goals(goals)
