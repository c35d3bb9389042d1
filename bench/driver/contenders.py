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

MOST_LANES = 32

# A form whose name ends so chooses its own steps. Teetotum's tolerance is always a power of 2.
ADAPTIVE = ", adaptive"
LOCAL_TOLERANCES = [2.0**-bits for bits in range(8, 46)]

# heyoka takes only its order, ceil(1 - ln(tolerance)/2), from the tolerance: one for each order.
TAYLOR_TOLERANCES = [math.exp(3 - 2 * order) for order in range(5, 21)]
REFERENCE_TOLERANCE = 1e-18
SURVEY_TOLERANCE = 1e-19  # all that a long double holds


@dataclass(frozen=True)
class Problem:
    """The first members of a study, over one duration."""

    study: Study
    state: Sequence[str]  # the columns of a final state
    starts: Sequence[State]  # as the peers read them
    duration: float
    samples: int  # Teetotum may take more than the peers, since it is timed with its start-up

    def sized(self) -> Study:
        return self.study.but(samples=self.samples, duration=self.duration)

    def first(self, members: int) -> "Problem":
        return replace(self, starts=self.starts[:members], samples=members)

    def part(self, fraction: int) -> "Problem":
        starts = self.starts[: len(self.starts) // fraction]
        return replace(self, starts=starts, samples=self.samples // fraction)


@dataclass(frozen=True)
class Sweep(Problem):
    """A grid of one parameter. A smaller one is coarser, and has the same ends."""

    parameter: str
    grid: Callable[[int], Sequence[State]]

    def sized(self) -> Study:
        count = {f"values.{self.parameter}.count": self.samples}
        return self.study.but(duration=self.duration, **count)

    def first(self, members: int) -> "Sweep":
        return replace(self, starts=self.grid(members), samples=members)

    def part(self, fraction: int) -> "Sweep":
        return self.with_members(self.samples // fraction, len(self.starts) // fraction)

    def with_members(self, samples: int, for_peers: int) -> "Sweep":
        """The peers get runs of neighbours, since odeint's lanes gain from being alike."""
        points, runs = self.grid(samples), for_peers // MOST_LANES
        firsts = ((2 * run + 1) * samples // (2 * runs) - MOST_LANES // 2 for run in range(runs))
        starts = [point for first in firsts for point in points[first : first + MOST_LANES]]
        return replace(self, starts=starts, samples=samples)


@dataclass(frozen=True)
class Tuning:
    form: str  # of the equations, or the method
    knob: float  # sets the error
    width: int | None = None  # lanes

    def __str__(self) -> str:
        knob = f"{self.knob:,} steps" if self.knob >= 1 else f"tolerance {self.knob:.0e}"
        lanes = f", {self.width} lane{'s' * (self.width > 1)}" if self.width else ""
        return f"{self.form.rpartition('/')[2]}, {knob}{lanes}"


class Contender(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def forms(self) -> Sequence[str]: ...

    def widths(self, form: str) -> Sequence[int | None]: ...

    def knobs(self, problem: Problem, form: str) -> Sequence[float]:
        """From the cheapest to the most accurate."""

    def solve(self, problem: Problem, tuning: Tuning) -> list[State] | None:
        """None if it gave up on a member."""

    def seconds(self, problem: Problem, tuning: Tuning) -> float:
        """For one member."""

    def serves_all(self, problem: Problem, tuning: Tuning) -> bool:
        """Whether it gives up on no member, checked or not."""


class Stepping:
    def knobs(self, problem: Problem, form: str) -> Sequence[float]:
        if form.endswith(ADAPTIVE):
            return LOCAL_TOLERANCES
        return [math.ceil(rate * problem.duration) for rate in STEP_RATES]


@dataclass(frozen=True)
class Teetotum(Stepping):
    session: Session
    forms: tuple[str, ...]
    name: str = "Teetotum"

    def widths(self, form: str) -> Sequence[None]:
        return (None,)

    def study(self, problem: Problem, tuning: Tuning) -> Study:
        adapts = tuning.form.endswith(ADAPTIVE)
        step = f"{{local_tolerance: {tuning.knob}}}" if adapts else problem.duration / tuning.knob
        return problem.sized().but(method=tuning.form.removesuffix(ADAPTIVE), step=step)

    def solve(self, problem: Problem, tuning: Tuning) -> list[State] | None:
        try:
            members = self.session.solve(self.study(problem, tuning))
        except MembersFailed:
            return None
        return [[float(member[name]) for name in problem.state] for member in members]

    def seconds(self, problem: Problem, tuning: Tuning) -> float:
        outcome = self.session.run_despite_failures(self.study(problem, tuning))
        return outcome.seconds / problem.samples

    def serves_all(self, problem: Problem, tuning: Tuning) -> bool:
        try:
            self.session.run(self.study(problem, tuning))
        except MembersFailed:
            return False
        return True


class Peer:
    def run(self, problem: Problem, tuning: Tuning) -> tuple[float, list[State]]:
        """The seconds that the integration alone took, and the final states."""
        raise NotImplementedError

    def solve(self, problem: Problem, tuning: Tuning) -> list[State]:
        return self.run(problem, tuning)[1]

    def seconds(self, problem: Problem, tuning: Tuning) -> float:
        return self.run(problem, tuning)[0] / len(problem.starts)

    def serves_all(self, problem: Problem, tuning: Tuning) -> bool:
        return True


@dataclass(frozen=True)
class Odeint(Peer, Stepping):
    """See peers/odeint/batch.hpp."""

    session: Session
    system: str
    forms: tuple[str, ...]
    name: str = "Boost.odeint"

    def widths(self, form: str) -> Sequence[int]:
        """Up to four AVX-512 vectors. Lanes share their steps, so one alone may be best."""
        return (1, 4, 8, 16, 32) if form.endswith(ADAPTIVE) else (4, 8, 16, 32)

    def run(self, problem: Problem, tuning: Tuning) -> tuple[float, list[State]]:
        program = self.session.peer(f"odeint_{self.system}")
        form = tuning.form.removesuffix(ADAPTIVE)
        words = map(str, (form, tuning.width, tuning.knob, problem.duration))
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

    def widths(self, form: str) -> Sequence[int]:
        return (4, 8, 16)

    def knobs(self, problem: Problem, form: str) -> Sequence[float]:
        return TAYLOR_TOLERANCES

    def reference(self, problem: Problem, form: str = "reference") -> list[State]:
        """In long double, one member at a time."""
        return self.solve(problem, Tuning(form, REFERENCE_TOLERANCE, width=0))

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
