"""heyoka's batch mode, a member to each lane.

usage: python -m taylor.SYSTEM

It stays for many requests, because starting takes longer than most of them. Each is a line of JSON,
[form, width, tolerance, duration, starts], and is answered by one, [seconds, finals]. The form
`reference` takes one member at a time, in long double.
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


@dataclass(frozen=True)
class Form:
    """One way to write a system, and the maps to and from its variables."""

    equations: Equations
    enter: Callable[[Array], Array] = lambda start: start
    leave: Callable[[Array, Array, float], Array] = lambda state, _start, _time: state
    constants: Callable[[Array], Array] = lambda start: start[:0]  # heyoka's `par`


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
    for member in state.T:
        integrator.time = real(0)
        integrator.state[:] = member
        integrator.propagate_until(real(duration))
        member[:] = integrator.state
    return time.perf_counter() - began, form.leave(state, starts, duration)


def run_peer(forms: dict[str, Form]) -> None:
    # Compiled code stays with the environment, and out of the user's home.
    heyoka.llvm_state.set_diskcache_path(Path(sys.prefix) / "heyoka-cache")
    for line in sys.stdin:
        name, width, tolerance, duration, rows = json.loads(line)
        starts = np.array(rows, dtype=float).T
        if name == "reference":
            seconds, finals = in_long_double(forms[name], starts, tolerance, duration)
        else:
            seconds, finals = in_batches(forms[name], starts, width, tolerance, duration)
        print(json.dumps([seconds, finals.T.astype(float).tolist()]), flush=True)
