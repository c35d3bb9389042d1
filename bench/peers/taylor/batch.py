"""heyoka's batch mode, a member to each lane.

usage: python -m taylor.SYSTEM

It stays for many requests, because starting takes longer than most of them. Each is a line of JSON,
[form, width, tolerance, duration, starts], and is answered by one, [seconds, finals]. A width of 0
takes one member at a time, in long double. So does a width of null, which asks for a `survey` in
place of the finals.
"""

import json
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import heyoka
import numpy as np

Array = Any  # a row for each variable, and a column for each member
Equations = list[tuple[Any, Any]]  # each variable, with its rate

IN_LONG_DOUBLE = 0  # as a width
NUDGE = 1e-15  # relative, so a few roundings of a double
LOOKS = 8  # for the largest magnitudes, in each of the long steps that Taylor's method takes


@dataclass(frozen=True)
class Form:
    """One way to write a system, and the maps to and from its variables."""

    equations: Equations
    enter: Callable[[Array], Array] = lambda start: start
    leave: Callable[[Array, Array, float], Array] = lambda state, _start, _time: state
    constants: Callable[[Array], Array] = lambda start: start[:0]  # heyoka's `par`
    magnitudes: Callable[[Array], Array] = np.abs  # whose largest values scale the errors
    nudges: int = 1  # in a survey, at equal intervals; several only if there is no `time`


def propagate(integrator: Any, start: Array, duration: float) -> float:
    integrator.set_time(0.0)
    integrator.state[:] = start
    began = time.perf_counter()
    integrator.propagate_until(duration)
    return time.perf_counter() - began


def in_batches(
    form: Form, starts: Array, width: int, tolerance: float, duration: float
) -> tuple[float, Array]:
    members = starts.shape[1]
    starts = np.pad(starts, [(0, 0), (0, -members % width)], mode="edge")
    state, constants = form.enter(starts).copy(), form.constants(starts)
    integrator = heyoka.taylor_adaptive_batch(
        form.equations, state[:, :width].copy(), tol=tolerance, fast_math=True, force_avx512=True
    )
    seconds = 0.0
    for first in range(0, members, width):
        batch = state[:, first : first + width]
        integrator.pars[:] = constants[:, first : first + width]
        # A call that goes nowhere measures Python's share of the time.
        seconds -= propagate(integrator, batch, 0.0)
        seconds += propagate(integrator, batch, duration)
        batch[:] = integrator.state
    return seconds, form.leave(state, starts, duration)[:, :members]


def in_long_double(
    form: Form, starts: Array, tolerance: float, duration: float
) -> tuple[float, Array]:
    real = np.longdouble
    state = form.enter(starts.astype(real))
    integrator = heyoka.taylor_adaptive(
        form.equations, state[:, 0].copy(), fp_type=real, tol=real(tolerance)
    )
    began = time.perf_counter()
    for member, constants in zip(state.T, form.constants(starts.astype(real)).T, strict=True):
        integrator.time = real(0)
        integrator.pars[:] = constants
        integrator.state[:] = member
        integrator.propagate_until(real(duration))
        member[:] = integrator.state
    return time.perf_counter() - began, form.leave(state, starts, duration)


def follow(integrator: Any, state: Array, duration: float, dense: bool = False) -> Any:
    """Gives the path as a function of time, if `dense`."""
    integrator.time = np.longdouble(0)
    integrator.state[:] = state
    outcome, *_, path, _ = integrator.propagate_until(np.longdouble(duration), c_output=dense)
    if outcome != heyoka.taylor_outcome.time_limit:
        sys.exit(f"the reference from {state} ended with {outcome}")
    return path


def survey_member(form: Form, integrator: Any, start: Array, duration: float) -> Array:
    state = form.enter(start)
    integrator.pars[:] = form.constants(start)
    path = follow(integrator, state, duration, dense=True)
    final = form.leave(integrator.state.copy(), start, duration)
    times = np.linspace(path.times[:-1], path.times[1:], LOOKS + 1, axis=1).ravel()
    largest = form.magnitudes(path(times).T).max(axis=1)
    # Unequal factors, since equal ones would only rescale a quaternion.
    factors = np.linspace(1, 0.5, len(state), dtype=np.longdouble)
    for _ in range(form.nudges):
        follow(integrator, state * (1 + NUDGE * factors), duration / form.nudges)
        state = integrator.state.copy()
    return np.concatenate([form.leave(state, start, duration), final, largest])


def survey(form: Form, starts: Array, tolerance: float, duration: float) -> tuple[float, Array]:
    """Each member's final state after a nudge, its true one, and its largest magnitudes."""
    real = np.longdouble
    starts = starts.astype(real)
    integrator = heyoka.taylor_adaptive(
        form.equations, form.enter(starts[:, 0]).copy(), fp_type=real, tol=real(tolerance)
    )
    began = time.perf_counter()
    members = [survey_member(form, integrator, start, duration) for start in starts.T]
    return time.perf_counter() - began, np.array(members).T


def serve(answer: Callable[[str, Any, float, float, Array], tuple[float, Array]]) -> None:
    # Compiled code stays with the environment, and out of the user's home.
    heyoka.llvm_state.set_diskcache_path(Path(sys.prefix) / "heyoka-cache")
    heyoka.set_logger_level_critical()  # its warnings would go among the answers
    for line in sys.stdin:
        name, width, tolerance, duration, rows = json.loads(line)
        seconds, finals = answer(name, width, tolerance, duration, np.array(rows, dtype=float).T)
        print(json.dumps([seconds, finals.T.astype(float).tolist()]), flush=True)


def run_peer(forms: dict[str, Form]) -> None:
    def answer(
        name: str, width: int | None, tolerance: float, duration: float, starts: Array
    ) -> tuple[float, Array]:
        if width == IN_LONG_DOUBLE:
            return in_long_double(forms[name], starts, tolerance, duration)
        if width is None:
            return survey(forms[name], starts, tolerance, duration)
        return in_batches(forms[name], starts, width, tolerance, duration)

    serve(answer)
