"""How far computed states are from true ones."""

import math
from collections.abc import Callable, Iterable, Sequence

State = list[float]
Distance = Callable[[State, State], float]


def largest(errors: Iterable[float]) -> float:
    """Unlike `max`, never passes over a NaN."""
    return max(math.inf if math.isnan(error) else error for error in errors)


def largest_difference(state: State, truth: State) -> float:
    return largest(abs(x - y) for x, y in zip(state, truth, strict=True))


def largest_error(distance: Distance, states: Sequence[State], truths: Sequence[State]) -> float:
    return largest(distance(state, truth) for state, truth in zip(states, truths, strict=True))
