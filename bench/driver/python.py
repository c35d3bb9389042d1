"""The Python package beside the command."""

from functools import partial

from . import report
from .report import Goal
from .session import Session, Setting
from .timing import best_of
from .tops import W

THREADS = 2

# Prints the seconds of the imports, and then of the call.
PROGRAM = """
import sys, time
began = time.perf_counter()
from teetotum import run
imported = time.perf_counter()
study, samples, threads, *output = sys.argv[1:]
run(study, set={"samples": samples}, threads=int(threads), output=output[0] if output else None)
print(imported - began, time.perf_counter() - imported)
"""

# Prints the median seconds of a run of one member. It takes a single step, which is counted too.
PREPARED = """
import statistics, sys, timeit
from teetotum import prepare
study, runs = sys.argv[1:]
one_step = {"samples": 1, "step": 0.01, "duration": 0.01, "save.every": 0.01}
prepared = prepare(study, {"l": 2, "I1": 2, "theta_0": 0.7}, set=one_step)
times = timeit.repeat(lambda: prepared.run(l=1.5, I1=2.5, theta_0=0.6), number=1, repeat=int(runs))
print(statistics.median(times))
"""


def by_command(session: Session, members: int) -> float:
    result = session.scratch / "command.nc"
    study = W.but(samples=members)
    seconds = session.run(study, "-o", str(result), setting=Setting(threads=THREADS)).seconds
    result.unlink()
    return seconds


def by_python(session: Session, members: int, named: bool, imports: list[float]) -> float:
    result = session.scratch / "python.nc"
    python = session.build / "venv" / "bin" / "python"
    words = [str(W.path), str(members), str(THREADS), *([str(result)] if named else [])]
    outcome = session.measure([str(python), "-c", PROGRAM, *words], TMPDIR=str(session.scratch))
    result.unlink(missing_ok=True)
    importing, running = map(float, outcome.output.split())
    imports.append(importing)
    return running


def prepared_milliseconds(session: Session) -> float:
    python = session.build / "venv" / "bin" / "python"
    runs = 100 if session.quick else 2000
    return 1e3 * float(
        session.measure([str(python), "-c", PREPARED, str(W.path), str(runs)]).output
    )


def run(session: Session) -> None:
    members, rounds = (1000, 1) if session.quick else (10**6, 5)
    imports: list[float] = []
    command = "`teetotum run -o FILE.nc`"
    timers = {
        command: partial(by_command, session, members),
        "`teetotum.run(output=...)`": partial(by_python, session, members, True, imports),
        "`teetotum.run()`": partial(by_python, session, members, False, imports),
    }
    times = best_of(rounds, timers)
    report.paragraph("## Python")
    report.paragraph(
        f"{members:,} members of W on {THREADS} threads: the command's whole process, and Python's "
        f"call, which ends with every member in memory. The imports before it take "
        f"{min(imports):.2f} s, once. {report.best_of(rounds)}"
    )
    report.table(["", "s"], ([name, report.figure(seconds)] for name, seconds in times.items()))
    baseline = times.pop(command)
    goals = [
        Goal(f"Percent added by {name}", 100 * (seconds / baseline - 1), 5, at_most=True)
        for name, seconds in times.items()
    ]
    what = "Median milliseconds for a prepared run of one member and one step, with its trajectory"
    report.goals([*goals, Goal(what, prepared_milliseconds(session), 1, at_most=True)])
