"""What the top and the asymmetric body share.

Each turns on a pivot, with its centre of mass on its z axis. A start is the tilt theta about the x
axis, and the three rates in body axes.
"""

from typing import Any

import heyoka
import numpy as np

from .batch import Array, Equations, Form

WEIGHT_ARM = 1 * 9.81 * 0.2  # m g l

Inertia = tuple[float, float, float]

# p, q and r are half the rates in body axes, which saves the quaternion's factor.
w, x, y, z, p, q, r = heyoka.make_vars("w", "x", "y", "z", "p", "q", "r")


def euler_equations(inertia: Inertia, r: Any, weight_arm: float = WEIGHT_ARM) -> Equations:
    """All but that of r, which for the top is a constant."""
    a, b, c = inertia
    return [
        (w, -(x * p + y * q + z * r)),
        (x, w * p + y * r - z * q),
        (y, w * q + z * p - x * r),
        (z, w * r + x * q - y * p),
        (p, 2 * (b - c) / a * (r * q) + weight_arm / a * (y * z + w * x)),
        (q, 2 * (c - a) / b * (r * p) + weight_arm / b * (w * y - x * z)),
    ]


def enter(start: Array) -> Array:
    half = start / 2
    zero = np.zeros_like(half[0])
    return np.array([np.cos(half[0]), np.sin(half[0]), zero, zero, *half[1:]])


def attitude(state: Array, _start: Array, _time: float) -> Array:
    return state[:4]


def any_body(inertia: Inertia, weight_arm: float = WEIGHT_ARM) -> Form:
    a, b, c = inertia
    equations = [*euler_equations(inertia, r, weight_arm), (r, 2 * (a - b) / c * (p * q))]
    return Form(equations, enter, attitude)
