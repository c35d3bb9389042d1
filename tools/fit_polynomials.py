#!/usr/bin/env python3
"""Derives the polynomials and constants in kernels/math, and prints them, lowest term first.

Needs mpmath. Each polynomial is fitted by the Remez exchange. Its coefficients are rounded one at
a time, lowest first, and the rest are fitted again, so that they make up for the rounding.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mpmath import mp  # type: ignore[import-untyped]

Real = Any  # mpmath has no annotations
Function = Callable[[Real], Real]

mp.prec = 200
DOUBLE, SINGLE = 53, 24
GRID_POINTS = 600
EXCHANGES = 5


@dataclass(frozen=True)
class Fit:
    """The polynomial p that makes weight(t) (p(t) - target(t)) least on [low, high]."""

    name: str
    target: Function
    weight: Function
    low: Real
    high: Real
    counts: tuple[int, int]  # of coefficients, in double and in single precision


@dataclass(frozen=True)
class Sample:
    t: Real
    target: Real
    weight: Real

    def error(self, coefficients: list[Real]) -> Real:
        return self.weight * (mp.polyval(coefficients[::-1], self.t) - self.target)

    def turn(self, power: int) -> Real:
        """The sign of t^power, which all free terms share and so must not count as alternation."""
        return mp.sign(self.t) ** power


def rounded(x: Real, precision: int) -> Real:
    with mp.workprec(precision):
        return +x


def sample(fit: Fit) -> list[Sample]:
    """Chebyshev points, which avoid the ends and the middle, where a target may be 0/0."""
    middle, radius = (fit.high + fit.low) / 2, (fit.high - fit.low) / 2
    angles = (mp.pi * (i + 0.5) / GRID_POINTS for i in range(GRID_POINTS))
    points = (middle - radius * mp.cos(angle) for angle in angles)
    return [Sample(t, fit.target(t), fit.weight(t)) for t in points]


def alternation(errors: list[Real], count: int) -> list[int]:
    """The worst point of each run of one sign, less the smaller ends if there are too many."""
    peaks = [0]
    for i, error in enumerate(errors):
        if (error < 0) != (errors[peaks[-1]] < 0):
            peaks.append(i)
        elif abs(error) > abs(errors[peaks[-1]]):
            peaks[-1] = i
    while len(peaks) > count:
        peaks.pop(0 if abs(errors[peaks[0]]) < abs(errors[peaks[-1]]) else -1)
    return peaks


def remez(samples: list[Sample], fixed: list[Real], count: int) -> list[Real]:
    """The best `count` coefficients that begin with `fixed`."""
    powers = range(len(fixed), count)
    size = len(powers) + 1
    reference = [(2 * i + 1) * len(samples) // (2 * size) for i in range(size)]
    for _ in range(EXCHANGES):
        points = [samples[i] for i in reference]
        rows = [
            [s.weight * s.t**n for n in powers] + [(-1) ** i * s.turn(len(fixed))]
            for i, s in enumerate(points)
        ]
        solution = mp.lu_solve(mp.matrix(rows), mp.matrix([-s.error(fixed) for s in points]))
        coefficients = fixed + list(solution)[:-1]
        errors = [s.error(coefficients) * s.turn(len(fixed)) for s in samples]
        peaks = alternation(errors, size)
        if len(peaks) < size:
            break
        reference = peaks
    return coefficients


def literal(x: Real, precision: int) -> str:
    return repr(float(x)) if precision == DOUBLE else f"{float(x):#.9g}"


def print_numbers(name: str, numbers: list[Real], precision: int) -> None:
    print(f"{name}, {precision} bits:", ", ".join(literal(x, precision) for x in numbers))


def print_fit(fit: Fit) -> None:
    samples = sample(fit)
    for precision, count in zip((DOUBLE, SINGLE), fit.counts, strict=True):
        fixed: list[Real] = []
        for n in range(count):
            fixed.append(rounded(remez(samples, fixed, count)[n], precision))
        error = max(abs(s.error(fixed)) for s in samples)
        print_numbers(f"{fit.name} (error {float(error):.1e})", fixed, precision)


def odd_fit(name: str, f: Function, high: Real, counts: tuple[int, int]) -> Fit:
    """f(x) = x + x^3 p(x^2) for |x| <= high, with least relative error."""
    return Fit(
        name,
        lambda t: (f(mp.sqrt(t)) / mp.sqrt(t) - 1) / t,
        lambda t: t * mp.sqrt(t) / f(mp.sqrt(t)),
        0,
        high**2,
        counts,
    )


def fits() -> list[Fit]:
    octant = mp.mpf("0.79")  # pi/4, and room for a quotient that was rounded the wrong way
    half_ln2 = mp.mpf("0.3466")
    log_reach = (3 - 2 * mp.sqrt(2)) ** 2
    return [
        odd_fit("chord", lambda x: 2 * mp.sin(x / 2), mp.pi, (8, 4)),
        odd_fit("sine", mp.sin, octant, (6, 3)),
        # cos(x) = 1 + t p(t), with t = x^2
        Fit(
            "cosine",
            lambda t: (mp.cos(mp.sqrt(t)) - 1) / t,
            lambda t: t / mp.cos(mp.sqrt(t)),
            0,
            octant**2,
            (6, 3),
        ),
        odd_fit("arctangent", mp.atan, mp.mpf(0.5), (12, 5)),
        # exp(r) - 1 = r + r^2 p(r)
        Fit(
            "exponential",
            lambda r: (mp.expm1(r) - r) / r**2,
            lambda r: r**2 / abs(mp.expm1(r)),
            -half_ln2,
            half_ln2,
            (11, 6),
        ),
        # 2 atanh(s) = 2 s + s^3 (2/3 + t p(t)), with t = s^2
        Fit(
            "logarithm",
            lambda t: 2 * (mp.atanh(mp.sqrt(t)) / mp.sqrt(t) - 1 - t / 3) / t**2,
            lambda t: t**2 / 2,
            0,
            log_reach,
            (7, 3),
        ),
    ]


def parts(x: Real, precision: int, count: int, rounding: str = "n") -> list[Real]:
    """Numbers that add up to x, each holding what those before it could not."""
    found: list[Real] = []
    for _ in range(count):
        found.append(mp.fsub(x, mp.fsum(found), prec=precision, rounding=rounding))
    return found


def two_over_pi_digits(precision: int, count: int) -> list[Real]:
    """The digits of 2/pi in base 2^precision."""
    with mp.workprec(precision * (count + 1)):
        base = 2**precision
        return [mp.floor(2 / mp.pi * base ** (i + 1)) % base for i in range(count)]


def main() -> None:
    for fit in fits():
        print_fit(fit)
    for precision, digits in ((DOUBLE, 22), (SINGLE, 8)):
        print_numbers("pi/2", parts(mp.pi / 2, precision, 3, rounding="d"), precision)
        print_numbers("ln 2", parts(mp.ln2, precision, 2), precision)
        print_numbers("2/3", parts(mp.mpf(2) / 3, precision, 2), precision)
        in_hex = (f"{int(digit):#x}" for digit in two_over_pi_digits(precision, digits))
        print(f"digits of 2/pi, {precision} bits:", ", ".join(in_hex))


if __name__ == "__main__":
    main()
