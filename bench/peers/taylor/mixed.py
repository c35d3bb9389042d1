"""The systems of bench/mixed. A form's name is SYSTEM/FORM.

A start is the state, and then any parameter that varies. A body's is as pivoted.py says.
"""

from dataclasses import replace
from typing import Any

import heyoka
import numpy as np
from heyoka import cos, par, sin

from . import pendulum, pivoted
from .batch import Array, Form, run_peer

x, y, x_dot, y_dot, p_x, p_y = heyoka.make_vars("x", "y", "x_dot", "y_dot", "p_x", "p_y")

MU = 0.001


def kepler() -> Form:
    pull = -((x**2 + y**2) ** -1.5)
    return Form([(x, x_dot), (y, y_dot), (x_dot, pull * x), (y_dot, pull * y)])


def gravity_of_primaries() -> tuple[Any, Any]:
    from_larger, from_smaller = x + MU, x - 1 + MU
    larger = (MU - 1) * (from_larger**2 + y**2) ** -1.5
    smaller = -MU * (from_smaller**2 + y**2) ** -1.5
    return larger * from_larger + smaller * from_smaller, (larger + smaller) * y


def three_body() -> Form:
    g_x, g_y = gravity_of_primaries()
    return Form(
        [(x, x_dot), (y, y_dot), (x_dot, 2 * y_dot + x + g_x), (y_dot, y - 2 * x_dot + g_y)]
    )


def three_body_in_momenta() -> Form:
    g_x, g_y = gravity_of_primaries()
    return Form(
        [(x, p_x + y), (y, p_y - x), (p_x, p_y + g_x), (p_y, g_y - p_x)],
        lambda s: np.array([s[0], s[1], s[2] - s[1], s[3] + s[0]]),
        lambda s, _start, _time: np.array([s[0], s[1], s[2] + s[1], s[3] - s[0]]),
    )


def oscillator(acceleration: Any) -> Form:
    equations = [(x, x_dot), (x_dot, acceleration)]
    return Form(equations, lambda start: start[:2], constants=lambda start: start[2:])


def wide_scales() -> Form:
    return replace(oscillator(par[0] * sin(x)), constants=lambda start: -np.exp(2 * start[2:]))


def duffing() -> Form:
    return oscillator(x - x * x**2 - 0.3 * x_dot + par[0] * cos(1.2 * heyoka.time))


def attitude_and_rates(state: Array, _start: Array, _time: float) -> Array:
    return np.concatenate([state[:4], 2 * state[4:]])


def body(inertia: pivoted.Inertia, weight_arm: float) -> Form:
    form = pivoted.any_body(inertia, weight_arm)
    return replace(form, leave=attitude_and_rates, magnitudes=lambda state: 2 * np.abs(state[4:]))


def racket() -> Form:
    """A relative nudge of the start keeps it as near the separatrix. One during a flip does not."""
    return replace(body((2, 3, 4), 0), nudges=16)


def top(inertia: pivoted.Inertia, weight_arm: float) -> Form:
    """Its magnitudes are of the angular velocity across the axis and along it."""
    return replace(
        body(inertia, weight_arm),
        magnitudes=lambda state: 2 * np.array([np.hypot(state[4], state[5]), np.abs(state[6])]),
    )


if __name__ == "__main__":
    run_peer(
        {
            "three_body/velocities": three_body(),
            "three_body/momenta": three_body_in_momenta(),
            "wide_scales/velocities": wide_scales(),
            "pendulum/velocities": oscillator(-sin(x)),
            "kepler/velocities": kepler(),
            "double_pendulum/velocities": pendulum.velocities(),
            "double_pendulum/momenta": pendulum.momenta(),
            "duffing/velocities": duffing(),
            "top/velocities": top((0.8, 0.8, 1), pivoted.WEIGHT_ARM),
            "default_top/velocities": top((2, 2, 1), 2),
            "racket/velocities": racket(),
        }
    )
