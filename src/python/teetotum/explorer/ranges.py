"""What a slider spans, and the value at each place along it."""

import math
from dataclasses import dataclass
from typing import Any

from .._units import unit_text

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


def of_input(given: dict[str, Any]) -> Range | None:
    """Of a grid axis, a table's column or a draw, in a resolved study; None for a constant."""
    low = -math.inf if given["low"] is None else given["low"]
    high = math.inf if given["high"] is None else given["high"]
    span = Range(low, high, given.get("spacing") == "log")
    match given.get("distribution"), given.get("parameters"):
        case "normal", [mean, sd]:
            peak = min(max(mean, low), high)
            span = Range(max(low, peak - 3 * sd), min(high, peak + 3 * sd))
        case "lognormal", [mu, sigma]:
            span = Range(math.exp(mu - 3 * sigma), math.exp(mu + 3 * sigma), logarithmic=True)
        case "rayleigh", [scale]:
            span = Range(0, 3.5 * scale)
        case "weibull", [shape, scale]:
            span = Range(0, scale * 6 ** (1 / shape))
        case "exponential", [mean]:
            span = Range(0, 6 * mean)
    return span if 0 < span.high - span.low < math.inf else None
