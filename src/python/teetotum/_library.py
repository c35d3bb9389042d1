"""teetotum.h, through ctypes, which releases the GIL for each call."""

import ctypes
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import c_char_p, c_double, c_int, c_size_t, c_uint64, c_void_p
from functools import cache
from pathlib import Path
from typing import Any

from ._errors import InputError, MachineError
from ._locate import library_path

Handle = c_void_p
PathLike = str | os.PathLike[str]
ProgressCallback = ctypes.CFUNCTYPE(c_int, c_void_p, c_double, c_double)
WarningCallback = ctypes.CFUNCTYPE(None, c_void_p, c_char_p)
ColumnCallback = ctypes.CFUNCTYPE(
    None, c_void_p, c_char_p, ctypes.POINTER(c_double), c_size_t, c_char_p
)

# tt_member_status, of which those from "invalid" on are failures.
STATUSES = ("ok", "stopped", "invalid", "diverged", "unresolved")
STOPPED, FIRST_FAILURE = STATUSES.index("stopped"), STATUSES.index("invalid")

_INPUT_ERROR = 2
_MESSAGE_BYTES = 1024
_REPLAY = [c_uint64, c_double, Handle, c_void_p, c_void_p]

# These answer a tt_status, and end with a tt_error that is not listed.
_FALLIBLE: dict[str, list[Any]] = {
    "tt_study_load": [c_char_p, c_void_p],
    "tt_study_parse": [c_char_p, c_void_p],
    "tt_study_set": [Handle, c_char_p, c_char_p],
    "tt_study_set_array": [Handle, c_char_p, c_void_p, c_size_t],
    "tt_study_json": [Handle, c_uint64, Handle, c_void_p],
    "tt_options_create": [c_void_p],
    "tt_options_set": [Handle, c_char_p, c_char_p],
    "tt_run": [Handle, Handle, c_void_p],
    "tt_replay": [Handle, *_REPLAY],
    "tt_replay_result": [c_char_p, *_REPLAY],
    "tt_prepare": [Handle, Handle, c_void_p],
    "tt_prepared_set_array": [Handle, c_char_p, c_void_p, c_size_t],
    "tt_prepared_run": [Handle, Handle],
    "tt_evaluate": [c_char_p, c_void_p],
    "tt_summary_load": [c_char_p, c_void_p],
}
_OTHERS: dict[str, tuple[Any, list[Any]]] = {
    "tt_study_free": (None, [Handle]),
    "tt_options_on_progress": (None, [Handle, ProgressCallback, c_void_p]),
    "tt_options_on_warning": (None, [Handle, WarningCallback, c_void_p]),
    "tt_options_on_trajectory": (None, [Handle, ColumnCallback, c_void_p]),
    "tt_options_free": (None, [Handle]),
    "tt_prepared_column": (c_void_p, [Handle, c_char_p, c_void_p]),
    "tt_prepared_name": (c_char_p, [Handle, c_size_t]),
    "tt_prepared_free": (None, [Handle]),
    "tt_summary_text": (c_char_p, [Handle]),
    "tt_summary_count": (c_uint64, [Handle, c_int]),
    "tt_summary_free": (None, [Handle]),
}


@cache
def library() -> ctypes.CDLL:
    try:
        loaded = ctypes.CDLL(str(library_path()))
    except OSError as error:
        raise MachineError(f"cannot load the library: {error}") from None
    fallible = {name: (c_int, [*arguments, c_char_p]) for name, arguments in _FALLIBLE.items()}
    for name, (result, arguments) in (fallible | _OTHERS).items():
        function = getattr(loaded, name)
        function.restype, function.argtypes = result, arguments
    return loaded


def encode(text: PathLike) -> bytes:
    data = text.encode(errors="surrogateescape") if isinstance(text, str) else os.fsencode(text)
    if b"\0" in data:  # C would quietly take it for the end
        raise InputError(f"a NUL character is not allowed in {text!r}")
    return data


def decode(data: bytes) -> str:
    return data.decode(errors="replace")


def call(name: str, *arguments: object) -> None:
    """Calls a function that can fail, and raises its message if it does."""
    message = ctypes.create_string_buffer(_MESSAGE_BYTES)
    if status := getattr(library(), name)(*arguments, message):
        raise (InputError if status == _INPUT_ERROR else MachineError)(decode(message.value))


def text_from(name: str, *arguments: object) -> str:
    """Calls a function that gives text to be freed."""
    text = c_char_p()
    call(name, *arguments, ctypes.byref(text))
    try:
        return decode(text.value or b"")
    finally:
        ctypes.CDLL(None).free(text)  # the process's own, since its malloc may have been replaced


def evaluate(expression: str) -> float:
    value = c_double()
    call("tt_evaluate", encode(expression), ctypes.byref(value))
    return value.value


@contextmanager
def handle(kind: str, maker: str, *arguments: object) -> Iterator[Handle]:
    """The study, options or summary that `maker` gives through its last argument."""
    made = Handle()
    call(maker, *arguments, ctypes.byref(made))
    try:
        yield made
    finally:
        getattr(library(), f"tt_{kind}_free")(made)


@contextmanager
def scratch(name: str) -> Iterator[Path]:
    """A path for the library to write to, which is removed afterwards."""
    with tempfile.TemporaryDirectory(prefix="teetotum.", ignore_cleanup_errors=True) as folder:
        yield Path(folder, name)
