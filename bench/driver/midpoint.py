"""Workload W under the midpoint scheme, beside plain C and GSL's Newton solver."""

import csv
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from . import report
from .report import Goal
from .session import BenchmarkError, Outcome, Session, Setting

STUDY = Path(__file__).parent.parent / "w.yaml"

# What the study fixes, for the peers. If it differs from the file, they will not agree.
STEP, STEPS = 0.01, 1400
FIXED = {"I1": "0.8", "I3": "1", "m": "1", "g": "9.81", "l": "0.2", "phi_0": "0", "psi_0": "0"}

STATE = ["phi", "theta", "psi", "phi_dot", "theta_dot", "psi_dot"]
PEER_INPUTS = ["I1", "I3", "m", "g", "l", *(f"{name}_0" for name in STATE)]
AGREEMENT = 1e-9

BASELINE, LINEAR_GUESS = "midpoint_plain", "midpoint_plain_linear"
PEERS = {
    BASELINE: "plain C, guess from seven steps (the baseline)",
    LINEAR_GUESS: "plain C, linear guess",
    "midpoint_gsl": "GSL Newton, guess from seven steps",
}

ONE_THREAD, TWO_THREADS, SINGLE = Setting(), Setting(threads=2), Setting(precision="single")
SETTINGS = [
    Setting(backend, precision, threads)
    for backend in ("cpu", "opencl")
    for precision in ("double", "single")
    for threads in (1, 2)
]

Member = dict[str, str]


@dataclass(frozen=True)
class Sizes:
    """Counts of members."""

    peers: int
    settings: int
    scaling: tuple[int, ...]  # the last two are compared for memory
    repeats: int


FULL = Sizes(peers=1000, settings=400_000, scaling=(10**3, 10**4, 10**5, 10**6, 10**7), repeats=3)
QUICK = Sizes(peers=20, settings=1000, scaling=(100, 1000), repeats=1)


def run_w(session: Session, setting: Setting, members: int, *words: str) -> Outcome:
    return session.teetotum(
        "run", str(STUDY), "--set", f"samples={members}", *words, setting=setting
    )


def per_step(seconds: float, members: int) -> float:
    return 1e9 * seconds / (members * STEPS)


def solve(session: Session, setting: Setting, members: int) -> list[Member]:
    rows = csv.DictReader(run_w(session, setting, members, "-o", "-").output.splitlines())
    return [FIXED | row for row in rows]


def check_agreement(who: str, states: list[list[float]], members: list[Member]) -> float:
    """The largest difference from the members' final angles and rates."""
    gaps = [
        abs(value - float(member[name]))
        for state, member in zip(states, members, strict=True)
        for value, name in zip(state, STATE, strict=True)
    ]
    worst = math.inf if any(map(math.isnan, gaps)) else max(gaps)
    if worst > AGREEMENT:
        raise BenchmarkError(f"{who} differs from the CPU back end by {worst:.1e}")
    return worst


def run_peer(session: Session, name: str, members: list[Member]) -> tuple[float, float]:
    """Its nanoseconds for a member's step, and its largest difference from Teetotum."""
    table = "".join(" ".join(member[key] for key in PEER_INPUTS) + "\n" for member in members)
    output = session.peer(name, str(STEP), str(STEPS), stdin=table).output
    rows = [[float(word) for word in line.split()] for line in output.splitlines()]
    gap = check_agreement(name, [row[:-1] for row in rows], members)
    return per_step(sum(row[-1] for row in rows), len(members)), gap


def compare_peers(session: Session, sizes: Sizes) -> dict[str, float]:
    members = solve(session, ONE_THREAD, sizes.peers)
    on_opencl = solve(session, Setting("opencl"), sizes.peers)
    check_agreement("OpenCL", [[float(row[name]) for name in STATE] for row in on_opencl], members)
    best = {
        name: min(run_peer(session, name, members) for _ in range(sizes.repeats)) for name in PEERS
    }
    report.paragraph(
        f"### Peers\n\nOne thread, on the first {sizes.peers:,} members. "
        "Only the integration is timed."
    )
    report.table(
        ["peer", "ns/member-step", "speed over baseline", "largest difference from Teetotum"],
        (
            [PEERS[name], f"{time:.1f}", f"{best[BASELINE][0] / time:.2f}", f"{gap:.1e}"]
            for name, (time, gap) in best.items()
        ),
    )
    return {name: time for name, (time, _) in best.items()}


def compare_settings(session: Session, sizes: Sizes, baseline: float) -> dict[Setting, float]:
    report.paragraph(
        f"### Back ends, precisions and threads\n\nThe whole `teetotum run` process, on "
        f"{sizes.settings:,} members, with no result file. The share is of the FMA peak that "
        "`teetotum bench` measures with the same options."
    )
    at_peak = {s: session.nanoseconds_at_peak(s, "top", "midpoint") for s in SETTINGS}
    for setting in SETTINGS:  # fills PoCL's cache
        run_w(session, setting, sizes.peers)
    # In rounds, so that a slow spell of the machine does not fall on one setting alone.
    rounds = [
        {setting: run_w(session, setting, sizes.settings).seconds for setting in SETTINGS}
        for _ in range(sizes.repeats)
    ]
    best = {s: per_step(min(seconds[s] for seconds in rounds), sizes.settings) for s in SETTINGS}
    report.table(
        ["back end", "precision", "threads", "ns/member-step", "speed over baseline", "of peak"],
        (
            [s.backend, s.precision, str(s.threads), *speed(t, baseline), f"{at_peak[s] / t:.0%}"]
            for s, t in best.items()
        ),
    )
    return best


def speed(nanoseconds: float, baseline: float) -> list[str]:
    return [f"{nanoseconds:.2f}", f"{baseline / nanoseconds:.1f}"]


def compare_sizes(session: Session, sizes: Sizes, baseline: float) -> list[float]:
    """The peak memory at each size."""
    result = session.scratch / "w.nc"
    megabytes: list[float] = []

    def rows() -> Iterator[list[str]]:
        for members in sizes.scaling:
            outcomes = []
            for _ in range(sizes.repeats if members <= sizes.settings else 1):
                outcomes.append(run_w(session, TWO_THREADS, members, "-o", str(result)))
                result.unlink()
            seconds = min(outcome.seconds for outcome in outcomes)
            megabytes.append(max(outcome.peak_megabytes for outcome in outcomes))
            figures = speed(per_step(seconds, members), baseline)
            yield [f"{members:,}", f"{seconds:.3f}", *figures, f"{megabytes[-1]:.1f}"]

    report.paragraph(
        "### Members\n\nThe whole process, on two CPU threads in double precision, writing a "
        f"netCDF result. Sizes over {sizes.settings:,} run once."
    )
    report.table(["members", "s", "ns/member-step", "speed over baseline", "peak MB"], rows())
    return megabytes


def run(session: Session) -> None:
    sizes = QUICK if session.quick else FULL
    report.paragraph(
        f"## Midpoint steps on workload W\n\nbench/{STUDY.name}: {STEPS} steps of {STEP} s for "
        f"each member. Times are the best of {sizes.repeats}."
    )
    peers = compare_peers(session, sizes)
    times = compare_settings(session, sizes, peers[BASELINE])
    *_, smaller, larger = compare_sizes(session, sizes, peers[BASELINE])

    one, two = times[ONE_THREAD], times[TWO_THREADS]
    opencl_one, opencl_two = (times[Setting("opencl", threads=n)] for n in (1, 2))
    *_, fewer, most = (f"{members:,}" for members in sizes.scaling)
    report.paragraph("### Goals")
    report.goals(
        [
            Goal("One thread's speed over the baseline", peers[BASELINE] / one, 20),
            Goal("The same over plain C with a linear guess", peers[LINEAR_GUESS] / one, 20),
            Goal("Two threads' speed over one", one / two, 1.8),
            Goal("OpenCL's time over the CPU's, one thread", opencl_one / one, 2, at_most=True),
            Goal("OpenCL's time over the CPU's, two threads", opencl_two / two, 2, at_most=True),
            Goal("Single precision's speed over double", one / times[SINGLE], 1.6),
            Goal(f"Peak memory, {most} members over {fewer}", larger / smaller, 1.2, at_most=True),
            Goal(f"Peak memory at {most} members, MB", larger, 200, at_most=True),
        ]
    )
