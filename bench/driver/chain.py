"""How the time to compile a chain of masses, and the cost of its steps, grow with its length."""

import json
import tempfile
from functools import partial
from pathlib import Path

from . import report
from .report import Goal
from .session import BENCH, Session, Study
from .timing import best_of

METHODS = ("leapfrog", "split8", "rk8", "midpoint")
SHORT, LONG, LONGEST = 25, 250, 256
MEMBERS, STEP = 64, 0.1  # as the study has them
MASS_STEPS = 2_000_000  # for each member
ROUNDS = 3


def chain(masses: int, method: str, steps: int) -> Study:
    changes = {"model.define.N": masses, "method": method, "duration": steps * STEP}
    return Study(BENCH / "fput.yaml").but(**changes)


def seconds_to_compile(session: Session, method: str) -> float:
    """Of a whole run of one step from an empty cache, with the kernel that estimates its error."""
    with tempfile.TemporaryDirectory(dir=session.scratch) as cache:
        return session.run(chain(LONGEST, method, 1), cache=Path(cache)).seconds


def nanoseconds_for_a_step(session: Session, masses: int, method: str) -> float:
    """By the run's own clock, which leaves out compiling and the estimate of the error."""
    stages = 1 if method == "leapfrog" else 8
    steps = MASS_STEPS // (masses * stages * (10 if session.quick else 1))
    summary = json.loads(session.run(chain(masses, method, steps), "--json").output)
    return 1e9 * float(summary["seconds"]) / (MEMBERS * steps)


def run(session: Session) -> None:
    rounds = 1 if session.quick else ROUNDS
    report.paragraph("## A chain of masses")
    report.paragraph(
        f"One thread runs {MEMBERS} members of `bench/fput.yaml`. {report.best_of(rounds)}"
    )
    rows, goals = [], []
    for method in METHODS:
        compiling = seconds_to_compile(session, method)
        timers = {n: partial(nanoseconds_for_a_step, session, n, method) for n in (SHORT, LONG)}
        step = best_of(rounds, timers)
        growth = step[LONG] / step[SHORT]
        rows.append([method, *map(report.figure, (compiling, step[SHORT], step[LONG], growth))])
        goals.append(
            Goal(f"`{method}`: seconds to compile {LONGEST} masses", compiling, 20, at_most=True)
        )
        goals.append(Goal(f"`{method}`: cost of ten times the masses", growth, 12, at_most=True))
    header = ["method", f"s to compile {LONGEST}", f"ns a step of {SHORT}", f"of {LONG}", "ratio"]
    report.table(header, rows)
    report.goals(goals)
