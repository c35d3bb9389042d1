"""The double pendulum of bench/pendulum.yaml. Starts and results are a, b and their rates.

With c = cos(a - b), its mass matrix is [[2, c], [c, 1]].
"""

from typing import Any

import heyoka
import numpy as np
from heyoka import cos, sin

from .batch import Array, Form, run_peer

a, b, a_dot, b_dot, p_a, p_b = heyoka.make_vars("a", "b", "a_dot", "b_dot", "p_a", "p_b")


def divide_by_mass(c: Any, first: Any, second: Any) -> tuple[Any, Any]:
    x = (first - c * second) / (2 - c * c)
    return x, second - c * x


def reference() -> Form:
    """heyoka derives these equations itself, so they check those that are written out."""
    lagrangian = a_dot**2 + b_dot**2 / 2 + a_dot * b_dot * cos(a - b) + 2 * cos(a) + cos(b)
    return Form(heyoka.lagrangian(lagrangian, [a, b], [a_dot, b_dot]))


def velocities() -> Form:
    s = sin(a - b)
    forces = -(b_dot**2) * s - 2 * sin(a), a_dot**2 * s - sin(b)
    a_ddot, b_ddot = divide_by_mass(cos(a - b), *forces)
    return Form([(a, a_dot), (b, b_dot), (a_dot, a_ddot), (b_dot, b_ddot)])


def to_momenta(x: Array) -> Array:
    c = np.cos(x[0] - x[1])
    return np.array([x[0], x[1], 2 * x[2] + c * x[3], c * x[2] + x[3]])


def from_momenta(x: Array, _start: Array, _time: float) -> Array:
    return np.array([x[0], x[1], *divide_by_mass(np.cos(x[0] - x[1]), x[2], x[3])])


def momenta() -> Form:
    u, v = divide_by_mass(cos(a - b), p_a, p_b)
    coupling = u * v * sin(a - b)
    equations = [(a, u), (b, v), (p_a, -coupling - 2 * sin(a)), (p_b, coupling - sin(b))]
    return Form(equations, to_momenta, from_momenta)


if __name__ == "__main__":
    run_peer({form.__name__: form() for form in (reference, velocities, momenta)})
