"""The integrators that meet at equal error, behind one interface.

A peer is a program, `PEER FORM WIDTH KNOB DURATION`. It reads a line of start values for each
member. It writes the seconds that the integration alone took, then a line of final values for each.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from .accuracy import State
from .session import BENCH, MembersFailed, Session, Study

# Counts of steps for each second of the motion, about 2% apart.
STEP_RATES = [2 ** (rung / 32) for rung in range(-32, 32 * 7)]

# heyoka takes only its order, ceil(1 - ln(tolerance)/2), from the tolerance: one for each order.
TAYLOR_TOLERANCES = [math.exp(3 - 2 * order) for order in range(5, 21)]
REFERENCE_TOLERANCE = 1e-16


@dataclass(frozen=True)
class Problem:
    """The first members of a study, over one duration."""

    study: Study
    state: Sequence[str]  # the columns of a final state
    starts: Sequence[State]  # as the peers read them
    duration: float

    def first(self, members: int) -> "Problem":
        return Problem(self.study, self.state, self.starts[:members], self.duration)


@dataclass(frozen=True)
class Tuning:
    form: str  # of the equations, or the method
    knob: float  # sets the error
    width: int | None = None  # lanes, which change only the speed


class Contender(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def forms(self) -> Sequence[str]: ...

    @property
    def widths(self) -> Sequence[int | None]: ...

    def knobs(self, problem: Problem) -> Sequence[float]:
        """From the cheapest to the most accurate."""

    def describe(self, knob: float) -> str: ...

    def solve(self, problem: Problem, tuning: Tuning) -> list[State] | None:
        """None if it gave up on a member."""

    def seconds(self, problem: Problem, tuning: Tuning) -> float: ...


class FixedSteps:
    def knobs(self, problem: Problem) -> Sequence[float]:
        return [math.ceil(rate * problem.duration) for rate in STEP_RATES]

    def describe(self, knob: float) -> str:
        return f"{knob:,} steps"


@dataclass(frozen=True)
class Teetotum(FixedSteps):
    session: Session
    forms: tuple[str, ...]
    name: str = "Teetotum"
    widths = (None,)

    def study(self, problem: Problem, tuning: Tuning) -> Study:
        return problem.study.but(
            samples=len(problem.starts),
            duration=problem.duration,
            method=tuning.form,
            step=problem.duration / tuning.knob,
        )

    def solve(self, problem: Problem, tuning: Tuning) -> list[State] | None:
        try:
            members = self.session.solve(self.study(problem, tuning))
        except MembersFailed:
            return None
        return [[float(member[name]) for name in problem.state] for member in members]

    def seconds(self, problem: Problem, tuning: Tuning) -> float:
        return self.session.seconds(self.study(problem, tuning))


@dataclass(frozen=True)
class Peer:
    session: Session
    system: str
    forms: tuple[str, ...]
    widths = (4, 8, 16)

    def command(self) -> list[str]:
        raise NotImplementedError

    def run(self, problem: Problem, tuning: Tuning) -> list[str]:
        words = map(str, (tuning.form, tuning.width, tuning.knob, problem.duration))
        table = "".join(" ".join(map(str, start)) + "\n" for start in problem.starts)
        outcome = self.session.measure(
            [*self.command(), *words],
            table,
            PYTHONPATH=str(BENCH / "peers"),
            OPENBLAS_NUM_THREADS="1",  # or NumPy's idle threads spin beside the timed one
        )
        return outcome.output.splitlines()

    def solve(self, problem: Problem, tuning: Tuning) -> list[State]:
        return [[float(word) for word in line.split()] for line in self.run(problem, tuning)[1:]]

    def seconds(self, problem: Problem, tuning: Tuning) -> float:
        return float(self.run(problem, tuning)[0])


@dataclass(frozen=True)
class Odeint(Peer, FixedSteps):
    name: str = "Boost.odeint"

    def command(self) -> list[str]:
        return [self.session.peer(f"odeint_{self.system}")]


@dataclass(frozen=True)
class Heyoka(Peer):
    name: str = "heyoka"

    def command(self) -> list[str]:
        return [str(self.session.build / "venv" / "bin" / "python"), "-m", f"taylor.{self.system}"]

    def knobs(self, problem: Problem) -> Sequence[float]:
        return TAYLOR_TOLERANCES

    def describe(self, knob: float) -> str:
        return f"tolerance {knob:.0e}"

    def reference(self, problem: Problem) -> list[State]:
        return self.solve(problem, Tuning("reference", REFERENCE_TOLERANCE, width=1))
