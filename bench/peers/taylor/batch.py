"""heyoka's batch mode, a member to each lane.

usage: python -m taylor.SYSTEM FORM WIDTH TOLERANCE DURATION < starts > finals

driver/contenders.py describes the input and output. The form `reference` takes one member at a
time, in long double.
"""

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


def unchanged(state: Array) -> Array:
    return state


@dataclass(frozen=True)
class Form:
    """One way to write a system, and the maps to and from its variables."""

    equations: Equations
    enter: Callable[[Array], Array] = unchanged
    leave: Callable[[Array], Array] = unchanged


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
    state = np.pad(form.enter(starts), [(0, 0), (0, -members % width)], mode="edge")
    integrator = heyoka.taylor_adaptive_batch(
        form.equations, state[:, :width].copy(), tol=tolerance, fast_math=True
    )
    seconds = 0.0
    for first in range(0, members, width):
        batch = state[:, first : first + width]
        # A call that goes nowhere measures Python's share of the time.
        seconds -= propagate(integrator, batch, 0.0)
        seconds += propagate(integrator, batch, duration)
        batch[:] = integrator.state
    return seconds, form.leave(state[:, :members])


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
    return time.perf_counter() - began, form.leave(state)


def run_peer(forms: dict[str, Form]) -> None:
    # Compiled code stays with the environment, and out of the user's home.
    heyoka.llvm_state.set_diskcache_path(Path(sys.prefix) / "heyoka-cache")
    name, width, tolerance, duration = sys.argv[1], int(sys.argv[2]), *map(float, sys.argv[3:])
    starts = np.loadtxt(sys.stdin, ndmin=2).T
    if name == "reference":
        seconds, finals = in_long_double(forms[name], starts, tolerance, duration)
    else:
        seconds, finals = in_batches(forms[name], starts, width, tolerance, duration)
    print(seconds)
    np.savetxt(sys.stdout, finals.T, fmt="%.17g")
