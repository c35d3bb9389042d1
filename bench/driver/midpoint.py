"""Workload W under the midpoint scheme, beside plain C and GSL's Newton solver."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from . import report, tops
from .report import Goal
from .session import ONE_THREAD, Session, Setting
from .timing import Timer, best_of
from .tops import BASELINE, GSL, LINEAR_GUESS, Peer, W

PEERS = [BASELINE, LINEAR_GUESS, GSL]

TWO_THREADS, SINGLE = Setting(threads=2), Setting(precision="single")
SETTINGS = [
    Setting(backend, precision, threads)
    for backend in ("cpu", "opencl")
    for precision in ("double", "single")
    for threads in (1, 2)
]

Times = dict[Peer | Setting, float]  # nanoseconds for a member's step


@dataclass(frozen=True)
class Sizes:
    """Counts of members, and of rounds."""

    peers: int
    thread: int  # for each thread, in double precision
    scaling: tuple[int, ...]  # the last two are compared for memory
    rounds: int

    def members(self, setting: Setting) -> int:
        """Runs of about equal length give start-up, and luck, the same share in each."""
        return self.thread * setting.threads * (2 if setting.precision == "single" else 1)


FULL = Sizes(peers=1000, thread=300_000, scaling=(10**3, 10**4, 10**5, 10**6, 10**7), rounds=3)
QUICK = Sizes(peers=20, thread=500, scaling=(100, 1000), rounds=1)


def compare_peers_and_settings(session: Session, sizes: Sizes) -> Times:
    few = W.but(samples=sizes.peers)
    members = session.solve(few)
    tops.check_agreement("OpenCL", tops.states(session.solve(few, Setting("opencl"))), members)
    differences = {peer: peer.difference(session, members) for peer in PEERS}

    timers: dict[Peer | Setting, Timer] = {
        peer: partial(peer.time_steps, session, members) for peer in PEERS
    }
    for setting in SETTINGS:
        session.run(few, setting=setting)  # fills PoCL's cache
        timers[setting] = partial(tops.time_steps, session, W, sizes.members(setting), setting)
    times = best_of(sizes.rounds, timers)
    report_peers(sizes, times, differences)
    report_settings(session, sizes, times)
    return times


def report_peers(sizes: Sizes, times: Times, differences: dict[Peer, float]) -> None:
    report.paragraph(
        f"### Peers\n\nOne thread, on the first {sizes.peers:,} members. "
        "Only the integration is timed."
    )
    report.table(
        ["peer", "ns/member-step", "speed over baseline", "largest difference from Teetotum"],
        (
            [peer.label, *report.speed(times[peer], times[BASELINE]), f"{difference:.1e}"]
            for peer, difference in differences.items()
        ),
    )


def report_settings(session: Session, sizes: Sizes, times: Times) -> None:
    def cells(setting: Setting) -> list[str]:
        share = session.nanoseconds_at_peak(setting, "top", "midpoint") / times[setting]
        speed = report.speed(times[setting], times[BASELINE])
        return [setting.backend, setting.precision, str(setting.threads), *speed, f"{share:.0%}"]

    report.paragraph(
        "### Back ends, precisions and threads\n\nThe whole `teetotum run` process, with no result "
        f"file, on {sizes.thread:,} members for each thread, and twice that in single precision. "
        "The share is of the FMA peak that `teetotum bench` measures with the same options."
    )
    report.table(
        ["back end", "precision", "threads", "ns/member-step", "speed over baseline", "of peak"],
        map(cells, SETTINGS),
    )


def compare_sizes(session: Session, sizes: Sizes, baseline: float) -> list[float]:
    """The peak memory at each size."""
    result = session.scratch / "w.nc"
    megabytes: list[float] = []

    def rows() -> Iterator[list[str]]:
        for members in sizes.scaling:
            study, outcomes = W.but(samples=members), []
            for _ in range(sizes.rounds if members <= sizes.thread else 1):
                outcomes.append(session.run(study, "-o", str(result), setting=TWO_THREADS))
                result.unlink()
            seconds = min(outcome.seconds for outcome in outcomes)
            megabytes.append(max(outcome.peak_megabytes for outcome in outcomes))
            speed = report.speed(tops.per_step(seconds, members), baseline)
            yield [f"{members:,}", f"{seconds:.3f}", *speed, f"{megabytes[-1]:.1f}"]

    report.paragraph(
        "### Members\n\nThe whole process, on two CPU threads in double precision, writing a "
        f"netCDF result. Sizes over {sizes.thread:,} run once."
    )
    report.table(["members", "s", "ns/member-step", "speed over baseline", "peak MB"], rows())
    return megabytes


def run(session: Session) -> None:
    sizes = QUICK if session.quick else FULL
    report.paragraph(
        f"## Midpoint steps on workload W\n\nbench/{W.path.name}: {tops.STEPS} steps of "
        f"{tops.STEP} s for each member. {report.best_of(sizes.rounds)}"
    )
    times = compare_peers_and_settings(session, sizes)
    *_, smaller, larger = compare_sizes(session, sizes, times[BASELINE])

    one, two = times[ONE_THREAD], times[TWO_THREADS]
    opencl_one, opencl_two = (times[Setting("opencl", threads=n)] for n in (1, 2))
    *_, fewer, most = (f"{members:,}" for members in sizes.scaling)
    report.goals(
        [
            Goal("One thread's speed over the baseline", times[BASELINE] / one, 20),
            Goal("The same over plain C with a linear guess", times[LINEAR_GUESS] / one, 20),
            Goal("Two threads' speed over one", one / two, 1.8),
            Goal("OpenCL's time over the CPU's, one thread", opencl_one / one, 2, at_most=True),
            Goal("OpenCL's time over the CPU's, two threads", opencl_two / two, 2, at_most=True),
            Goal("Single precision's speed over double", one / times[SINGLE], 1.6),
            Goal(f"Peak memory, {most} members over {fewer}", larger / smaller, 1.2, at_most=True),
            Goal(f"Peak memory at {most} members, MB", larger, 200, at_most=True),
        ]
    )
