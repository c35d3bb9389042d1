"""A long call of the library, with its progress, its warnings and Ctrl-C.

An exception that is raised in a ctypes callback is printed and lost, and Ctrl-C can raise one
anywhere. So the call goes on another thread, where the callbacks only take notes, and the caller's
thread does all that can raise.
"""

import threading
from collections import deque
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from typing import TypeVar

from ._errors import RunWarning, warn
from ._library import (
    Handle,
    ProgressCallback,
    WarningCallback,
    call,
    decode,
    encode,
    handle,
    library,
)
from ._progress import ProgressLine, is_watched
from ._turns import library_turn

Progress = bool | Callable[[float, float], object] | None
Answer = TypeVar("Answer")

_REPORT_SECONDS = 0.1


class _Notes:
    """What passes between the two threads."""

    def __init__(self) -> None:
        self.cancelled = False
        self.progress: deque[tuple[float, float]] = deque(maxlen=1)
        self.warnings: deque[str] = deque()
        self.on_progress = ProgressCallback(self._note_progress)
        self.on_warning = WarningCallback(lambda _, message: self.warnings.append(decode(message)))

    def _note_progress(self, _: object, done: float, total: float) -> bool:
        self.progress.append((done, total))
        return self.cancelled


def _work(task: Callable[[Handle], Answer], choices: Mapping[str, object], notes: _Notes) -> Answer:
    """Owns the handles, so that a caller who gives up waiting frees nothing that is in use."""
    with library_turn(), handle("options", "tt_options_create") as options:
        for name, choice in choices.items():
            if choice is not None:
                call("tt_options_set", options, encode(name), encode(str(choice)))
        library().tt_options_on_progress(options, notes.on_progress, None)
        library().tt_options_on_warning(options, notes.on_warning, None)
        return task(options)


def _start(work: Callable[[], Answer], future: Future[Answer]) -> None:
    def settle() -> None:
        try:
            if future.set_running_or_notify_cancel():
                future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=settle, name="teetotum").start()


def _follow(future: Future[Answer], notes: _Notes, progress: Progress, line: ProgressLine) -> None:
    shown = is_watched() if progress is None else progress
    over = False
    while not over:
        over = bool(wait([future], _REPORT_SECONDS).done)
        while notes.warnings:
            line.clear()
            warn(RunWarning(notes.warnings.popleft()))
        if shown and notes.progress:
            (progress if callable(progress) else line)(*notes.progress.pop())


def carry_out(
    task: Callable[[Handle], Answer], choices: Mapping[str, object], progress: Progress
) -> Answer:
    """Calls `task` with a tt_options that has those of the choices that are not None."""
    notes, line = _Notes(), ProgressLine()
    future: Future[Answer] = Future()
    try:
        _start(lambda: _work(task, choices, notes), future)
        _follow(future, notes, progress, line)
    finally:
        notes.cancelled = True
        if not future.cancel():
            wait([future])  # for the library to keep its checkpoint and remove its part files
        line.clear()
    return future.result()
