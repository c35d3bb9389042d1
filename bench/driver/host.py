"""What the host spends on each member while an OpenCL device does the work."""

import ctypes
import os
from pathlib import Path

from . import report
from .report import Goal
from .session import BenchmarkError, Session
from .tops import W

FULL, QUICK = 2**22, 2**20  # members

# The first members pay for compiling, and for laying out the histograms.
SETTLED_SHARE = 0.25

Progress = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_double, ctypes.c_double)


def thread_nanoseconds() -> dict[str, int]:
    """The processor time of each of this process's threads."""
    times = {}
    for task in Path("/proc/self/task").iterdir():
        try:
            times[task.name] = int((task / "schedstat").read_text().split()[0])
        except OSError:  # it has just ended
            continue
    return times


def host_nanoseconds(library: ctypes.CDLL, members: int, takes_rows: bool) -> float:
    """For one member. The threads that are there before a run are PoCL's, and so the device's."""
    study, options, error = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.create_string_buffer(1024)
    devices = thread_nanoseconds()
    readings: list[tuple[float, int]] = []

    def check(status: int) -> None:
        if status != 0:
            raise BenchmarkError(error.value.decode())

    def note_progress(_context: object, done: float, total: float) -> int:
        own = [time for task, time in thread_nanoseconds().items() if task not in devices]
        if own and SETTLED_SHARE * total <= done < total:
            readings.append((done, sum(own)))
        return 0

    progress = Progress(note_progress)
    check(library.tt_study_load(os.fsencode(W.path), ctypes.byref(study), error))
    check(library.tt_study_set(study, b"samples", str(members).encode(), error))
    check(library.tt_options_create(ctypes.byref(options), error))
    check(library.tt_options_set(options, b"backend", b"opencl", error))
    check(library.tt_options_set(options, b"threads", b"1", error))
    library.tt_options_on_progress(options, progress, None)
    if takes_rows:
        column = (ctypes.c_double * members)()
        check(
            library.tt_options_collect(options, b"theta", column, ctypes.c_size_t(members), error)
        )
    check(library.tt_run(study, options, None, error))
    library.tt_options_free(options)
    library.tt_study_free(study)
    if len(readings) < 2:
        return float("nan")
    (first, began), (last, ended) = readings[0], readings[-1]
    return (ended - began) / (last - first)


def run(session: Session) -> None:
    members = QUICK if session.quick else FULL
    os.environ["POCL_CACHE_DIR"] = str(session.build / "pocl")
    library = ctypes.CDLL(str(session.build / "libteetotum.so"))
    host_nanoseconds(library, 1, takes_rows=False)  # starts PoCL's threads
    summary, rows = (host_nanoseconds(library, members, takes) for takes in (False, True))
    report.paragraph(
        f"## The host's cost beside a device\n\nW on OpenCL, with {members:,} members and one host "
        "thread. This is that thread's processor time, over the last three quarters of the run."
    )
    report.table(
        ["the run gives", "ns/member"],
        [["only a summary", report.figure(summary)], ["members' rows too", report.figure(rows)]],
    )
    report.goals([Goal("ns/member for a summary", summary, 10, at_most=True)])
