"""What the user puts on each axis of a picture: `--x`, `--y` and `--colour`."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from .._errors import InputError

Limits = tuple[float, float]
Given = str | Sequence[str] | Mapping[str, Limits | None] | None

MOST_NAMES = 512  # the state of the largest model


@dataclass(frozen=True)
class Scale:
    """The quantities that share an axis or a colour bar, and its ends if they were given."""

    names: tuple[str, ...] = ()
    limits: Limits | None = None


@dataclass(frozen=True)
class Placing:
    x: Scale = Scale()
    y: Scale = Scale()
    colour: Scale = Scale()

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.x.names, *self.y.names, *self.colour.names)

    def pairs(self, across: str, up: str) -> list[tuple[str, str]]:
        """The arguments serve where an axis has no name. A lone name goes with all the others."""
        xs, ys = self.x.names or (across,), self.y.names or (up,)
        if len(xs) != len(ys) and min(len(xs), len(ys)) > 1:
            raise InputError(
                f"x has {len(xs)} names and y has {len(ys)}; give as many of each, or one of either"
            )
        return [(xs[i % len(xs)], ys[i % len(ys)]) for i in range(max(len(xs), len(ys)))]


def expanded(name: str) -> list[str]:
    """`q[1..3]` is q1, q2 and q3, as in a model."""
    found = re.fullmatch(r"(\w+)\[(\d{1,9})\.\.(\d{1,9})\](\w*)", name)
    if not found:
        return [name]
    numbers = range(int(found[2]), int(found[3]) + 1)
    if not 1 <= len(numbers) <= MOST_NAMES:
        raise InputError(f"{name}: a range has from 1 to {MOST_NAMES} names")
    return [f"{found[1]}{number}{found[4]}" for number in numbers]


def names_in(texts: Iterable[str]) -> list[str]:
    words = ",".join(map(str, texts)).replace(",", " ").split()
    return [name for word in words for name in expanded(word)]


def checked_limits(option: str, ends: Iterable[str | float]) -> Limits:
    try:
        low, high = map(float, ends)
    except (TypeError, ValueError):
        raise InputError(f"{option}: limits are two numbers, as in NAME=0:8") from None
    if not -math.inf < low < high < math.inf:
        raise InputError(f"{option}: limits are finite and rise, and {low:g}:{high:g} are not")
    return low, high


def scale_of(option: str, given: Given) -> Scale:
    """From `A,B=LOW:HIGH`, a list of such texts, or a mapping from names to limits."""
    if given is None:
        return Scale()
    if isinstance(given, Mapping):
        entries: list[tuple[str, Iterable[str | float] | None]] = list(given.items())
    elif isinstance(given, Iterable):
        parts = (
            str(text).partition("=") for text in ([given] if isinstance(given, str) else given)
        )
        entries = [(names, ends.split(":") if sign else None) for names, sign, ends in parts]
    else:
        raise InputError(f"{option} takes names, not a {type(given).__name__}")
    names = names_in(names for names, _ in entries)
    limits = {checked_limits(option, ends) for _, ends in entries if ends is not None}
    if not 1 <= len(names) <= MOST_NAMES:
        raise InputError(f"{option} takes from 1 to {MOST_NAMES} names, not {len(names)}")
    if len(limits) > 1:
        raise InputError(f"{option}: its names share one scale, so give its limits once")
    return Scale(tuple(names), next(iter(limits), None))


def placing_of(x: Given = None, y: Given = None, colour: Given = None) -> Placing | None:
    placing = Placing(scale_of("x", x), scale_of("y", y), scale_of("colour", colour))
    return placing if placing.names else None
