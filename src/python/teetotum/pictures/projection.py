"""Which two quantities to draw saved firings in."""

from collections.abc import Sequence

import numpy as np

from .._errors import InputError
from .choice import ROUNDING, checked, correlation
from .firings import Firings
from .result import Array

FEWEST_POINTS = 21  # of a swept value, for its columns of dots to read as branches
LOCATED_TO = 1e-11  # of the largest part of the state: what is left of a 0 at a firing
MOST_LEVELS = 3  # a switch has no more, and nor has x under a condition such as abs(x) > 1

# How much a variable tells, from the most to the least.
FREE, FEW_LEVELS, FIXED_FOR_EACH, FIXED = range(4)


def swept_parameter(firings: Firings) -> str | None:
    """The axis of a bifurcation diagram. Start values only pick orbits out of one section."""
    starts = {f"{name}_0" for name in firings.state}
    found = [name for name in firings.result.swept if name not in starts]
    return found[0] if len(found) == 1 and firings.result.axes[found[0]] >= FEWEST_POINTS else None


def largest(values: Array) -> float:
    return float(np.abs(values[np.isfinite(values)]).max(initial=0))


def freedom(values: Array, floor: float) -> int:
    """A condition may pin a variable to a constant, or to one of each member's own values."""
    noise, finite = max(ROUNDING * largest(values), floor), values[np.isfinite(values)]
    if finite.size == 0 or np.ptp(finite) <= noise:
        return FIXED
    if largest(np.diff(values, axis=1)) <= noise:
        return FIXED_FOR_EACH
    levels = 1 + np.count_nonzero(np.diff(np.sort(finite)) > noise)
    return FREE if levels > MOST_LEVELS else FEW_LEVELS


def telling(firings: Firings) -> list[str]:
    """The parts of the state that are the least pinned. One is read at a time, to save memory."""
    sound = ~firings.failed | firings.failed.all()  # a member that diverged would set the scale
    floor = LOCATED_TO * max(largest(firings.read(name)[0][sound]) for name in firings.state)
    ranks = {name: freedom(firings.read(name)[0][sound], floor) for name in firings.state}
    return [name for name, rank in ranks.items() if rank == min(ranks.values())]


def plane(firings: Firings, names: Sequence[str]) -> tuple[str, str]:
    """A coordinate and its rate, or else two variables that the condition does not tie together."""
    for name in names:
        if f"{name}_dot" in names:
            return name, f"{name}_dot"
    first = firings.read(names[0])[0].ravel()
    for name in names[1:]:
        if correlation(first, firings.read(name)[0].ravel()) < 0.9999:
            return names[0], name
    return "t", names[0]


def choose(firings: Firings, named: Sequence[str] | None) -> tuple[str, str]:
    """Across, and up."""
    swept = swept_parameter(firings)
    if named is None:
        names = telling(firings)
        return (swept, names[0]) if swept else plane(firings, names)
    if len(named) not in (1, 2):
        raise InputError(f"name one or two outputs for an event's firings, not {len(named)}")
    *across, up = checked(named, firings.names)
    return across[0] if across else swept or "t", up
