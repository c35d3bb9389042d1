"""Fair timing on a machine whose speed wanders."""

from collections.abc import Callable, Mapping
from typing import TypeVar

Key = TypeVar("Key")
Timer = Callable[[], float]


def best_of(rounds: int, timers: Mapping[Key, Timer]) -> dict[Key, float]:
    """Each timer's least figure. They take turns, so that a slow spell falls on all alike."""
    figures = [{key: timer() for key, timer in timers.items()} for _ in range(rounds)]
    return {key: min(taken[key] for taken in figures) for key in timers}
