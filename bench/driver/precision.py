"""Work at equal error: finds each contender's cheapest way to meet a target, and times them all.

A benchmark supplies a problem, its true final states, a distance and the contenders.
"""

import bisect
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from . import report
from .accuracy import Distance, State, largest_error
from .contenders import ADAPTIVE, Contender, Peer, Problem, Tuning
from .results import Result, Standing
from .session import BenchmarkError, Study
from .timing import best_of

# A contender's forms and widths first race each other, on these fractions of the members.
# Teetotum has few to try, and its start-up would hide their differences in a short run.
PEERS_HEAT, OWN_HEAT = 8, 2
LENIENCY = 3


def time_all(
    problem: Problem,
    tunings: Mapping[Contender, Tuning],
    rounds: int,
    error: Callable[[Contender, Tuning], float],
) -> list[Result]:
    times = best_of(rounds, {c: partial(c.seconds, problem, t) for c, t in tunings.items()})
    return [Result(c.name, str(t), error(c, t), times[c]) for c, t in tunings.items()]


@dataclass(frozen=True)
class Race:
    truths: Sequence[State]  # of the first members of one study, after one duration
    distance: Distance
    heats: int
    rounds: int
    # The searches for all targets share their trials.
    errors: dict[tuple[Contender, Tuning], float] = field(default_factory=dict)

    def error(self, contender: Contender, problem: Problem, tuning: Tuning) -> float:
        if (contender, tuning) not in self.errors:
            finals = contender.solve(problem.first(len(self.truths)), tuning)
            self.errors[contender, tuning] = (
                math.inf if finals is None else largest_error(self.distance, finals, self.truths)
            )
        return self.errors[contender, tuning]

    def candidates(self, contender: Contender, problem: Problem, target: float) -> Iterator[Tuning]:
        """Each form that can meet the target, in every width.

        Bisection finds a knob that meets it next to one that does not. Where the error is ragged,
        as at a step's resonances, a lucky dip further down is passed over.
        """
        for form in contender.forms:
            widths = contender.widths(form)
            # Adaptive lanes that share their steps err the less, the more of them there are.
            for group in [[w] for w in widths] if form.endswith(ADAPTIVE) else [widths]:
                tunings = [Tuning(form, knob, group[0]) for knob in contender.knobs(problem, form)]
                at = bisect.bisect(
                    tunings, False, key=lambda t: self.error(contender, problem, t) <= target
                )
                if at < len(tunings):
                    yield from (replace(tunings[at], width=width) for width in group)

    def tune(
        self, contender: Contender, problem: Problem, target: float, lenient: bool = False
    ) -> Tuning:
        heat = problem.part(PEERS_HEAT if isinstance(contender, Peer) else OWN_HEAT)
        candidates = self.candidates(contender, problem, target)
        times = best_of(self.heats, {t: partial(contender.seconds, heat, t) for t in candidates})
        # The search ran in one width, and another may round differently.
        for tuning in sorted(times, key=times.__getitem__):
            if self.error(contender, problem, tuning) <= target:
                knobs = contender.knobs(problem, tuning.form)
                finer = (replace(tuning, knob=k) for k in knobs[knobs.index(tuning.knob) :])
                return next(t for t in finer if contender.serves_all(problem, t))
        if not isinstance(contender, Peer):
            raise BenchmarkError(f"{contender.name} cannot reach an error of {target:g}")
        # Rounding can keep a peer short of the target. It is timed all the same, near the least
        # error that it has reached, and its row shows that.
        least = min(error for (c, _), error in self.errors.items() if c == contender)
        if lenient or math.isinf(least):
            raise BenchmarkError(f"{contender.name} cannot come near an error of {target:g}")
        return self.tune(contender, problem, LENIENCY * max(target, least / 2), lenient=True)

    def run(
        self, case: str, contenders: Sequence[Contender], problem: Problem, target: float
    ) -> Standing:
        tunings = {c: self.tune(c, problem, target) for c in contenders}
        results = time_all(problem, tunings, self.rounds, lambda c, t: self.error(c, problem, t))
        return Standing(case, f"{target:.0e}", results).report(problem.samples, len(problem.starts))


def describe_rules(study: Study, error: str, checked: int, rounds: int) -> None:
    report.paragraph(
        f"bench/{study.path.name}, on one thread. The error is the largest {error} among the first "
        f"{checked} members, against heyoka in long double. For Teetotum the whole process is "
        "timed, with a warm cache; for heyoka's batch mode and odeint's Fehlberg 7(8) on SIMD "
        "vectors, only the integration. No other method of odeint's is tried. "
        f"{report.best_of(rounds)}"
    )
