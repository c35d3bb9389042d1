"""The section of bench/section.yaml. A result is the time, y and y_dot of the last crossing.

heyoka reports an event by calling back, and a call into Python costs more than the steps between
two crossings. So its time is taken with a callback that does nothing, and the calls' own cost is
measured and taken off. That leaves what a C++ program would take, less its saving of the states.
"""

from collections.abc import Callable
from typing import Any

import heyoka
import numpy as np

from .batch import IN_LONG_DOUBLE, Array, propagate, serve

x, y, x_dot, y_dot = heyoka.make_vars("x", "y", "x_dot", "y_dot")
EQUATIONS = [(x, x_dot), (y, y_dot), (x_dot, -x * (1 + 2 * y)), (y_dot, y**2 - y - x**2)]
RISING, EITHER = heyoka.event_direction.positive, heyoka.event_direction.any


def batch_integrator(width: int, tolerance: float, note: Callable[..., None], way: Any) -> Any:
    event = heyoka.nt_event_batch(x, note, direction=way)
    return heyoka.taylor_adaptive_batch(
        EQUATIONS,
        np.zeros((4, width)),
        nt_events=[event],
        tol=tolerance,
        fast_math=True,
        force_avx512=True,
    )


def last_crossings(batches: list[Array], tolerance: float, duration: float) -> Array:
    width = batches[0].shape[1]
    last = np.zeros((3, width))

    def note(integrator: Any, time: float, _sign: int, lane: int) -> None:
        last[:, lane] = time, *integrator.update_d_output(time)[1::2, lane]

    integrator = batch_integrator(width, tolerance, note, RISING)
    found = []
    for batch in batches:
        propagate(integrator, batch, duration)
        found.append(last.copy())
    return np.hstack(found)


def seconds_without_calls(batches: list[Array], tolerance: float, duration: float) -> float:
    """heyoka finds every root before it looks at the direction, so `any` only doubles the calls."""
    once, twice = (
        batch_integrator(batches[0].shape[1], tolerance, lambda *_: None, way)
        for way in (RISING, EITHER)
    )
    return sum(
        2 * propagate(once, batch, duration) - propagate(twice, batch, duration)
        for batch in batches
    )


def in_long_double(starts: Array, tolerance: float, duration: float) -> Array:
    real = np.longdouble
    last = np.zeros(3)

    def note(integrator: Any, time: float, _sign: int) -> None:
        last[:] = time, *integrator.update_d_output(time)[1::2]

    event = heyoka.nt_event(x, note, direction=RISING, fp_type=real)
    integrator = heyoka.taylor_adaptive(
        EQUATIONS, np.zeros(4, real), nt_events=[event], fp_type=real, tol=real(tolerance)
    )
    found = []
    for start in starts.T:
        integrator.time = real(0)
        integrator.state[:] = start
        integrator.propagate_until(real(duration))
        found.append(last.copy())
    return np.array(found).T


def answer(
    _form: str, width: int, tolerance: float, duration: float, starts: Array
) -> tuple[float, Array]:
    if width == IN_LONG_DOUBLE:
        return 0.0, in_long_double(starts, tolerance, duration)
    batches = np.hsplit(starts, starts.shape[1] // width)
    return (
        seconds_without_calls(batches, tolerance, duration),
        last_crossings(batches, tolerance, duration),
    )


if __name__ == "__main__":
    serve(answer)
