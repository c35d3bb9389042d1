"""The integrators that meet at equal error, behind one interface."""

import json
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Protocol

from .accuracy import State
from .session import BENCH, MembersFailed, Session, Study, conversation

# Counts of steps for each second of the motion, about 2% apart.
STEP_RATES = [2 ** (level / 32) for level in range(-32, 32 * 7)]

# heyoka takes only its order, ceil(1 - ln(tolerance)/2), from the tolerance: one for each order.
TAYLOR_TOLERANCES = [math.exp(3 - 2 * order) for order in range(5, 21)]
REFERENCE_TOLERANCE = 1e-16
SURVEY_TOLERANCE = 1e-19  # all that a long double holds


@dataclass(frozen=True)
class Problem:
    """The first members of a study, over one duration."""

    study: Study
    state: Sequence[str]  # the columns of a final state
    starts: Sequence[State]  # as the peers read them
    duration: float
    samples: (
        int  # Teetotum may take more members than the peers, since it is timed with its start-up
    )

    def first(self, members: int) -> "Problem":
        return replace(self, starts=self.starts[:members], samples=members)

    def part(self, fraction: int) -> "Problem":
        starts = self.starts[: len(self.starts) // fraction]
        return replace(self, starts=starts, samples=self.samples // fraction)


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

    def seconds(self, problem: Problem, tuning: Tuning) -> float:
        """For one member."""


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
            samples=problem.samples,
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
        return self.session.seconds(self.study(problem, tuning)) / problem.samples


class Peer:
    widths: Sequence[int] = (4, 8, 16)

    def run(self, problem: Problem, tuning: Tuning) -> tuple[float, list[State]]:
        """The seconds that the integration alone took, and the final states."""
        raise NotImplementedError

    def solve(self, problem: Problem, tuning: Tuning) -> list[State]:
        return self.run(problem, tuning)[1]

    def seconds(self, problem: Problem, tuning: Tuning) -> float:
        return self.run(problem, tuning)[0] / len(problem.starts)


@dataclass(frozen=True)
class Odeint(Peer, FixedSteps):
    """See peers/odeint/batch.hpp."""

    session: Session
    system: str
    forms: tuple[str, ...]
    name: str = "Boost.odeint"
    widths = (4, 8, 16, 32)  # up to four AVX-512 vectors

    def run(self, problem: Problem, tuning: Tuning) -> tuple[float, list[State]]:
        program = self.session.peer(f"odeint_{self.system}")
        words = map(str, (tuning.form, tuning.width, tuning.knob, problem.duration))
        table = "".join(" ".join(map(str, start)) + "\n" for start in problem.starts)
        seconds, *finals = self.session.measure([program, *words], table).output.splitlines()
        return float(seconds), [[float(word) for word in line.split()] for line in finals]


@dataclass(frozen=True)
class Heyoka(Peer):
    """See peers/taylor/batch.py."""

    ask: Callable[[str], str]
    forms: tuple[str, ...]
    name: str = "heyoka"

    def run(self, problem: Problem, tuning: Tuning) -> tuple[float, list[State]]:
        request = [tuning.form, tuning.width, tuning.knob, problem.duration, problem.starts]
        seconds, finals = json.loads(self.ask(json.dumps(request)))
        return seconds, finals

    def knobs(self, problem: Problem) -> Sequence[float]:
        return TAYLOR_TOLERANCES

    def describe(self, knob: float) -> str:
        return f"tolerance {knob:.0e}"

    def reference(self, problem: Problem) -> list[State]:
        return self.solve(problem, Tuning("reference", REFERENCE_TOLERANCE, width=1))

    def survey(self, problem: Problem) -> list[State]:
        return self.solve(problem, Tuning(self.forms[0], SURVEY_TOLERANCE, width=None))


@contextmanager
def start_heyoka(session: Session, system: str, forms: tuple[str, ...]) -> Iterator[Heyoka]:
    with conversation(
        [str(session.build / "venv" / "bin" / "python"), "-m", f"taylor.{system}"],
        PYTHONPATH=str(BENCH / "peers"),
        OPENBLAS_NUM_THREADS="1",  # or NumPy's idle threads spin beside the timed one
    ) as ask:
        yield Heyoka(ask, forms)
