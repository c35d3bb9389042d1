"""Work at equal error: finds each contender's cheapest way to meet a target, and times them all.

A benchmark supplies a problem, its true final states, a distance and the contenders.
"""

import bisect
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from . import report
from .accuracy import Distance, State, largest_error
from .contenders import Contender, Problem, Tuning
from .session import BenchmarkError
from .timing import best_of

# A contender's forms and widths first race each other, on this fraction of the members.
HEAT_FRACTION = 8


@dataclass(frozen=True)
class Result:
    contender: Contender
    tuning: Tuning
    error: float
    microseconds: float  # for one member


@dataclass(frozen=True)
class Race:
    problem: Problem
    truths: Sequence[State]  # of its first members
    distance: Distance
    target: float
    heats: int
    rounds: int

    def error(self, contender: Contender, tuning: Tuning) -> float:
        finals = contender.solve(self.problem.first(len(self.truths)), tuning)
        return math.inf if finals is None else largest_error(self.distance, finals, self.truths)

    def candidates(self, contender: Contender) -> Iterator[Tuning]:
        """Each form that can meet the target, in every width.

        Bisection finds a knob that meets it next to one that does not. Where the error is ragged,
        as at a step's resonances, a lucky dip further down is passed over.
        """
        knobs = contender.knobs(self.problem)
        for form in contender.forms:
            tunings = [Tuning(form, knob, contender.widths[0]) for knob in knobs]
            at = bisect.bisect(
                tunings, False, key=lambda t: self.error(contender, t) <= self.target
            )
            if at < len(tunings):
                yield from (replace(tunings[at], width=width) for width in contender.widths)

    def tune(self, contender: Contender) -> Tuning:
        heat = self.problem.first(len(self.problem.starts) // HEAT_FRACTION)
        timers = {t: partial(contender.seconds, heat, t) for t in self.candidates(contender)}
        times = best_of(self.heats, timers)
        # The search ran in one width, and another may round differently.
        for tuning in sorted(times, key=times.__getitem__):
            if self.error(contender, tuning) <= self.target:
                return tuning
        raise BenchmarkError(f"{contender.name} cannot reach an error of {self.target:g}")

    def run(self, contenders: Sequence[Contender]) -> list[Result]:
        """A result for each contender, in their order."""
        tunings = {contender: self.tune(contender) for contender in contenders}
        timers = {c: partial(c.seconds, self.problem, tuning) for c, tuning in tunings.items()}
        times = best_of(self.rounds, timers)
        return [
            Result(c, tuning, self.error(c, tuning), 1e6 * times[c] / len(self.problem.starts))
            for c, tuning in tunings.items()
        ]


def report_results(results: Sequence[Result]) -> None:
    def cells(result: Result) -> list[str]:
        tuning = result.tuning
        lanes = f", {tuning.width} lanes" if tuning.width else ""
        return [
            result.contender.name,
            f"{tuning.form}, {result.contender.describe(tuning.knob)}{lanes}",
            f"{result.error:.1e}",
            f"{result.microseconds:.1f}",
            f"{result.microseconds / results[0].microseconds:.2f}",
        ]

    relative = f"time over {results[0].contender.name}'s"
    report.table(["", "at its best", "error", "µs/member", relative], map(cells, results))
