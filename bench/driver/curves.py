"""How the cost of looking up a curve grows with its number of points."""

import json
import math
from functools import partial

from . import report
from .report import Goal
from .session import BENCH, Session, Study
from .timing import best_of

FEW, MANY = 10, 10_000
MEMBERS, STEP = 1024, 0.01  # as the study has them
ROUNDS = 3


def nanoseconds_for_a_step(session: Session, points: int, interpolation: str) -> float:
    """The knots are uneven, and neighbouring members are far apart among them."""
    knots = [(k / (points - 1)) ** 1.5 for k in range(points)]
    file = session.scratch / f"curve_{points}.csv"
    file.write_text("".join(f"{x!r},{math.sin(3 * x)!r}\n" for x in knots))
    steps = 1000 if session.quick else 10_000
    changes = {
        "model.curves.f.file": str(file),
        "model.curves.f.interpolation": interpolation,
        "duration": steps * STEP,
    }
    summary = json.loads(session.run(Study(BENCH / "curve.yaml").but(**changes), "--json").output)
    return 1e9 * float(summary["seconds"]) / (MEMBERS * steps)


def run(session: Session) -> None:
    rounds = 1 if session.quick else ROUNDS
    report.paragraph("## Curves")
    report.paragraph(
        f"One thread runs {MEMBERS} members of `bench/curve.yaml`, whose steps are little but "
        f"look-ups. {report.best_of(rounds)}"
    )
    rows, goals = [], []
    for kind in ("linear", "cubic"):
        timers = {n: partial(nanoseconds_for_a_step, session, n, kind) for n in (FEW, MANY)}
        step = best_of(rounds, timers)
        growth = step[MANY] / step[FEW]
        rows.append([kind, *map(report.figure, (step[FEW], step[MANY], growth))])
        goals.append(Goal(f"{kind}: cost of {MANY:,} points over {FEW}", growth, 3, at_most=True))
    report.table(["curve", f"ns a step with {FEW} points", f"with {MANY:,}", "ratio"], rows)
    report.goals(goals)
