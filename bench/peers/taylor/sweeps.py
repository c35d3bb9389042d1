"""Lorenz's system and the bubble, of bench/sweeps. A start is the value that is swept."""

from collections.abc import Callable

import heyoka
import numpy as np
from heyoka import cos, par, sin

from .batch import Array, Form, run_peer

x, y, z, r, v = heyoka.make_vars("x", "y", "z", "r", "v")

DENSITY, SOUND = 997.0639504998557, 1497.251785455527
VISCOSITY, TENSION = 8.902125058209557e-4, 0.071977583160056
AMBIENT, DRIVE, GAMMA, REST = 1e5 - 3166.775638952003, 1.5e5, 1.4, 1e-5


def starting_at(*state: float) -> Callable[[Array], Array]:
    return lambda start: np.array([np.full_like(start[0], value) for value in state])


def lorenz() -> Form:
    equations = [(x, 10 * (y - x)), (y, x * (par[0] - z) - y), (z, x * y - 8 / 3 * z)]
    return Form(equations, starting_at(10, 10, 10), constants=lambda start: start)


def bubble_constants(start: Array) -> Array:
    f = start[0]
    return np.array([f * REST / SOUND, 1 / (DENSITY * (f * REST) ** 2), 4 * VISCOSITY * f])


def bubble() -> Form:
    """The result is the radius at the end. heyoka is spared the search for the largest."""
    mach, per_pressure, friction = par[0], par[1], par[2]
    phase, m = 2 * np.pi * heyoka.time, mach * v
    pressure = (
        (AMBIENT + 2 * TENSION / REST) * r ** (-3 * GAMMA) * (1 + (1 - 3 * GAMMA) * m)
        - (AMBIENT + DRIVE * sin(phase)) * (1 + m)
        - (2 * TENSION / REST + friction * v) / r
        - 2 * np.pi * DRIVE * mach * r * cos(phase)
    )
    inertia = (1 - m) * r + friction * per_pressure * mach
    equations = [(r, v), (v, (per_pressure * pressure - (1.5 - 0.5 * m) * v**2) / inertia)]
    return Form(equations, starting_at(1, 0), lambda state, *_: state[:1], bubble_constants)


if __name__ == "__main__":
    run_peer({"lorenz/states": lorenz(), "bubble/states": bubble()})
