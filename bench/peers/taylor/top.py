"""The top of bench/w.yaml, in the two forms that peers/odeint/top.cpp explains.

The result is its attitude, as a quaternion or as phi, theta and psi.
"""

import heyoka
import numpy as np
from heyoka import par

from .batch import Array, Form, run_peer
from .pivoted import WEIGHT_ARM, any_body, attitude, enter, euler_equations

I1, I3 = 0.8, 1
BETA = WEIGHT_ARM / I1


def reference() -> Form:
    return any_body((I1, I1, I3))


def quaternion() -> Form:
    equations = euler_equations((I1, I1, I3), par[0])
    return Form(equations, lambda start: enter(start)[:6], attitude, lambda start: start[3:] / 2)


def momenta(start: Array) -> tuple[Array, Array]:
    theta, _, omega_y, spin = start
    a = I3 / I1 * spin
    return a, omega_y * np.sin(theta) + a * np.cos(theta)


def coefficients(start: Array) -> Array:
    theta, omega_x, omega_y, _ = start
    a, b = momenta(start)
    return np.array([a * b - BETA, -(omega_x**2 + omega_y**2 + 2 * BETA * np.cos(theta) + a**2)])


def to_reduced(start: Array) -> Array:
    theta, omega_x = start[:2]
    zero = np.zeros_like(theta)
    return np.array([np.cos(theta), -np.sin(theta) * omega_x, zero, zero])


def from_reduced(state: Array, start: Array, time: float) -> Array:
    u, _, even, odd = state
    a, b = momenta(start)
    return np.array([b * even - a * odd, np.arccos(u), (start[3] - a) * time + a * even - b * odd])


def reduced() -> Form:
    u, u_dot, even, odd = heyoka.make_vars("u", "u_dot", "even", "odd")
    equations = [
        (u, u_dot),
        (u_dot, par[0] + par[1] * u + 3 * BETA * u**2),
        (even, 1 / (1 - u**2)),
        (odd, u / (1 - u**2)),
    ]
    return Form(equations, to_reduced, from_reduced, coefficients)


if __name__ == "__main__":
    run_peer({form.__name__: form() for form in (reference, quaternion, reduced)})
