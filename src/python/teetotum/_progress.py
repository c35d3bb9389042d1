"""A line on standard error that follows a run."""

import sys
import time


def is_watched() -> bool:
    """Whether standard error is a terminal or a notebook, where a line can be redrawn."""
    in_notebook = type(sys.stderr).__module__.startswith("ipykernel")
    return in_notebook or (sys.stderr is not None and sys.stderr.isatty())


def _span(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.1f} h"


class ProgressLine:
    def __init__(self) -> None:
        self._began = 0.0
        self._done_before = 0.0
        self._width = 0

    def __call__(self, done: float, total: float) -> None:
        # The pilot, and the work before a resume, have no part in the rate.
        if self._done_before == 0:
            self._done_before, self._began = done, time.monotonic()
        if self._done_before < done < total:
            rate = (done - self._done_before) / (time.monotonic() - self._began)
            left = _span((total - done) / rate)
            self._draw(f"{100 * done / total:5.1f}% done, {rate:.3g} members/s, {left} left")

    def clear(self) -> None:
        if self._width:
            self._draw("")
            self._width = 0

    def _draw(self, line: str) -> None:
        # Spaces rub out the last line, since notebooks ignore the escape code that would.
        print("\r" + line.ljust(self._width), end="" if line else "\r", file=sys.stderr, flush=True)
        self._width = len(line)
