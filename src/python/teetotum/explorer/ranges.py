"""What a slider spans, and the value at each place along it."""

import math
from dataclasses import dataclass
from typing import Any

from .style import unit_text

# A body's uniform attitude is drawn as these three angles.
EULER_RANGES = {"phi_0": 2 * math.pi, "theta_0": math.pi, "psi_0": 2 * math.pi}
NOTCHES = 200  # at least, along a slider
DEGREE = math.pi / 180


@dataclass(frozen=True)
class Range:
    low: float
    high: float
    logarithmic: bool = False

    def including(self, value: float) -> "Range":
        low, high = min(self.low, value), max(self.high, value)
        return Range(low, high, self.logarithmic and (low > 0 or high < 0))


@dataclass(frozen=True)
class Control:
    """`key` is as for --set. Numbers are in the library's units, though radians show as degrees."""

    key: str
    unit: str
    start: float
    span: Range

    @property
    def name(self) -> str:
        return self.key.removeprefix("values.")

    @property
    def _scale(self) -> float:
        return DEGREE if self.unit == "rad" else 1

    def share(self, value: float) -> float:
        low, high = self.span.low, self.span.high
        if self.span.logarithmic:
            return math.log(value / low) / math.log(high / low)
        return (value - low) / (high - low)

    def value_at(self, share: float) -> float:
        """A round number, so that the one shown is the one solved for."""
        low, high = self.span.low, self.span.high
        if not 0 < share < 1:
            return low if share <= 0 else high
        if self.span.logarithmic:
            value = low * math.pow(high / low, share)
        else:
            value = low + share * (high - low)
        rounded = round(value / self._scale, self._decimals(value)) * self._scale
        return min(max(rounded, low), high) + 0.0  # which is never -0

    def text(self, value: float) -> str:
        shown = value / self._scale
        digits = self._decimals(value) + math.floor(math.log10(abs(shown) or 1)) + 1
        unit = "°" if self.unit == "rad" else f" {unit_text(self.unit)}".rstrip()
        return f"{shown:.{max(digits, 4)}g}".replace("-", "\N{MINUS SIGN}") + unit

    def _decimals(self, value: float) -> int:
        low, high = self.span.low, self.span.high
        width = abs(value * math.log(high / low)) if self.span.logarithmic else high - low
        return -math.floor(math.log10(width / self._scale / NOTCHES))


def around(name: str, value: float, unit: str) -> Range:
    """For a constant. A start value may change its sign, and a parameter keeps it."""
    if name.endswith("_0") and unit == "rad":
        return Range(0 if name == "theta_0" and value > 0 else -math.pi, math.pi)
    if value == 0:
        reach = 10 * DEGREE if unit == "rad" else 1
        return Range(-reach, reach)
    if name.endswith("_0"):
        return Range(-2 * abs(value), 2 * abs(value))
    return Range(min(0, 2 * value), max(0, 2 * value))


def of_spread(spread: Any) -> Range | None:
    """Of a grid axis or a distribution, as a resolved study writes it; None for a constant."""
    match spread:
        case list(points) | {"uniform": points} | {"triangular": points}:
            return Range(min(map(float, points)), max(map(float, points)))
        case {"from": first, "to": last, "spacing": spacing}:
            low, high = sorted((float(first), float(last)))
            return Range(low, high, spacing == "log")
        case {"normal": [mean, sd]}:
            low, high = map(float, spread.get("bounds", ("-inf", "inf")))
            peak = min(max(float(mean), low), high)
            return Range(max(low, peak - 3 * float(sd)), min(high, peak + 3 * float(sd)))
        case {"lognormal": [mu, sigma]}:
            low, high = (math.exp(float(mu) + k * float(sigma)) for k in (-3, 3))
            return Range(low, high, logarithmic=True)
        case {"rayleigh": scale}:
            return Range(0, 3.5 * float(scale))
        case {"exponential": mean}:
            return Range(0, 6 * float(mean))
    return None
