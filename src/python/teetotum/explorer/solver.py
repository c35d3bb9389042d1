"""From the sliders' values to a solution, on a thread that gives way to newer values."""

import math
import re
import threading
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import numpy as np

from .. import _study
from .._errors import Error
from .._library import FIRST_FAILURE, STATUSES, ProgressCallback, call, handle, library
from .._trajectory import replayed
from .solution import Solution
from .style import Array
from .subject import Subject

FEWEST_ROWS, MOST_ROWS = 600, 2000
FINE_STRIDE = 4  # steps between rows, within which no resolved motion is missed
STEP_SHOWN_TO = 1e-4  # of itself, by the slider's four digits
UNIT_VECTORS = ("body(1, 0, 0)", "body(0, 1, 0)", "body(0, 0, 1)")
# A typed body's tensor may be any expression, so the library is asked for its entries.
INERTIA = {
    f"explorer_inertia_{i}{j}": f"max(dot({u}, inertia({v})))"
    for i, u in enumerate(UNIT_VECTORS)
    for j, v in enumerate(UNIT_VECTORS)
}
REASONS = {
    "stopped": "The study's stop condition was met.",
    "invalid": "These values are impossible.",
    "diverged": "Newton's method failed, or a value is no longer finite. Try a shorter step.",
    "unresolved": "The step is too coarse for this motion. Try a shorter one.",
}
# Where in the study a fault lies. The user has not seen this study.
PLACE = re.compile(r"^(setting '.*?'|study(\[.*?\])*): ")


def _step_count(step: float, duration: float) -> int:
    return math.ceil(duration / step * (1 - 1e-12))


def _step_notes(step: float, duration: float, times: Array) -> str:
    used, notes = duration / _step_count(step, duration), ""
    if not math.isclose(used, step, rel_tol=STEP_SHOWN_TO):
        notes += f"The step used is {used:.5g} s, which divides the duration. "
    if (stride := round(np.diff(times).max(initial=0) / used)) > FINE_STRIDE:
        notes += f"One step in {stride} is drawn; a shorter duration shows more."
    return notes


def row_interval(step: float, duration: float) -> float:
    """Rows fall on steps if there are enough of them, since partial steps cost more."""
    steps = _step_count(step, duration)
    if steps < FEWEST_ROWS:
        return duration / (steps * math.ceil(FEWEST_ROWS / steps))
    stride = math.ceil(steps / MOST_ROWS)
    # A period is often a round number of steps. Rows should not keep landing on the same points.
    while stride > FINE_STRIDE and math.gcd(stride, 30) > 1:
        stride += 1
    return duration / steps * stride


def _trajectory(
    subject: Subject, settings: Mapping[str, Any], every: float, unwanted: threading.Event
) -> dict[str, Array]:
    """`teetotum.replay`, but one that another thread can cancel and that warns of nothing."""
    cancel = ProgressCallback(lambda *_: unwanted.is_set())
    source = subject.source.but(settings)
    with (
        _study.opened(source.study, source.settings) as opened,
        handle("options", "tt_options_create") as options,
    ):
        call("tt_options_set", options, b"threads", b"1")
        library().tt_options_on_progress(options, cancel, None)
        return replayed(opened, 0, every, options).columns


def _inertia(subject: Subject, values: Mapping[str, float], unwanted: threading.Event) -> Array:
    if "model" not in subject.source.settings:  # a built-in, whose entries are values
        given = subject.values | {k.removeprefix("values."): v for k, v in values.items()}
        return np.array([[given[f"I{min(i, j)}{max(i, j)}"] for j in "xyz"] for i in "xyz"])
    settings = {**values, "duration": values["step"], "record": INERTIA, "stop": "t >= 0"}
    start = _trajectory(subject, settings, 0, unwanted)
    return np.array([start[name][0] for name in INERTIA]).reshape(3, 3)


def _reason(subject: Subject, status: str, columns: Mapping[str, Array]) -> str:
    if status == "stopped" and subject.causes:
        code = int(columns["stopped_by"][-1])
        if code < len(subject.causes) - 1:  # the last is the study's `stop`
            return f"The event {subject.causes[code]} fired."
    if status == "unresolved" and subject.has_events:
        return "Events pile up here, or the step is too coarse for this motion."
    return REASONS[status]


def _solve(subject: Subject, values: Mapping[str, float], unwanted: threading.Event) -> Solution:
    step, duration = values["step"], values["duration"]
    every = row_interval(step, duration) if step > 0 and duration > 0 else 0
    columns = _trajectory(subject, values, every, unwanted)
    start = subject.start_time
    code, end = int(columns["status"][-1]), columns["t"][-1] - start
    if end > 0 and len(columns["t"]) < FEWEST_ROWS / 2:  # it ended early
        columns = _trajectory(subject, values, row_interval(step, end), unwanted)
    status, failed = STATUSES[code], code >= FIRST_FAILURE
    message = ""
    if code:
        message = f"{status.capitalize()} at t = {start + end:.5g} s. "
        message += f"{_reason(subject, status, columns)} "
    good = columns["status"] < FIRST_FAILURE
    if not good.any() or (failed and good.sum() < 2):
        return Solution(message=message.strip(), failed=failed)
    inertia = _inertia(subject, values, unwanted) if subject.kind in ("pivot", "free") else None
    message += "The picture ends there. " if failed else ""
    message += f"The clock counts from the start, at t = {start:.5g} s. " if start else ""
    columns["t"] = columns["t"] - start
    message += _step_notes(step, duration, columns["t"])
    return Solution({n: c[good] for n, c in columns.items()}, inertia, message.strip(), failed)


def solve(subject: Subject, values: Mapping[str, float], unwanted: threading.Event) -> Solution:
    try:
        return _solve(subject, values, unwanted)
    except Error as error:
        return Solution(message=f"No solution: {PLACE.sub('', str(error))}", failed=True)


class Solver:
    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self._pool = ThreadPoolExecutor(1, "teetotum.explorer")
        self._unwanted = threading.Event()

    def submit(self, values: Mapping[str, float]) -> Future[Solution]:
        """Cancels the last request, whose answer must then be ignored."""
        self._unwanted.set()
        self._unwanted = threading.Event()
        return self._pool.submit(solve, self.subject, dict(values), self._unwanted)

    def close(self) -> None:
        self._unwanted.set()
        self._pool.shutdown(cancel_futures=True)
