"""A study that is prepared once, and run many times with new values."""

import ctypes
import threading
import weakref
from collections.abc import Iterator, Mapping
from typing import Any, NoReturn, Self

import numpy as np
from numpy.typing import NDArray

from . import _study, _yaml
from ._errors import FailureWarning, InputError, warn
from ._job import carry_out
from ._library import FIRST_FAILURE, STATUSES, Handle, call, decode, encode, library

Array = NDArray[np.float64]


class Columns(Mapping[str, Any]):
    """Arrays and groups, by key or as attributes. A Dataset takes longer to make than a run."""

    def __init__(self, columns: dict[str, Any]) -> None:
        self.__columns = columns

    def __getitem__(self, name: str) -> Any:
        return self.__columns[name]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self.__columns:
            raise AttributeError(f"the results have no column '{name}'")
        return self.__columns[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.__columns)

    def __len__(self) -> int:
        return len(self.__columns)

    def __repr__(self) -> str:
        return f"Columns({self.__columns!r})"


def _by_name(values: object) -> dict[str, Any]:
    if values is None:
        return {}
    if not isinstance(values, Mapping):
        raise InputError(f"values must be a dict, such as {{'k': 2}}, not {values!r}")
    if _yaml.holds_sympy(values):
        from ._symbolic import named_numbers

        values = named_numbers(values)
    return {str(name): value for name, value in values.items()}


def _arrays(values: Mapping[str, Any]) -> _study.Columns:
    return {name: _study.as_column(name, np.atleast_1d(value)) for name, value in values.items()}


def _names(prepared: Handle) -> list[bytes]:
    names: list[bytes] = []
    while name := library().tt_prepared_name(prepared, len(names)):
        names.append(name)
    return names


def _read(prepared: Handle, name: bytes) -> Array:
    count = ctypes.c_size_t()
    address = library().tt_prepared_column(prepared, name, ctypes.byref(count))
    return np.frombuffer(bytearray((ctypes.c_double * count.value).from_address(address)))


def _grouped(flat: dict[str, Array], scalars: bool) -> Columns:
    """A lone member of scalar values has no dimension, as in a Dataset."""
    members = len(flat["status"])
    lone = scalars and members == 1
    root: dict[str, Any] = {}
    groups: dict[str, dict[str, Array]] = {}
    for path, column in flat.items():
        group, _, name = path.rpartition("/")
        if not group:
            root[name] = column[0] if lone else column
        else:
            along_time = lone or path == "trajectory/time"
            groups.setdefault(group, {})[name] = (
                column if along_time else column.reshape(members, -1)
            )
    root |= {"member": root["member"].astype(np.int64), "status": root["status"].astype(np.int8)}
    return Columns(root | {name: Columns(group) for name, group in groups.items()})


def _warn_of_failures(statuses: Array) -> None:
    if statuses.max() >= FIRST_FAILURE:
        failed = np.flatnonzero(statuses >= FIRST_FAILURE)
        first = f"member {failed[0]}, which is {STATUSES[int(statuses[failed[0]])]}"
        warn(FailureWarning(f"{failed.size} of {statuses.size} members failed, first {first}"))


class Prepared:
    """What `prepare` gives. It is released by `close`, a `with` block or the garbage collector."""

    def __init__(self, study: Handle, options: Handle, values: Mapping[str, Any]) -> None:
        self._values = _arrays(values)
        self._scalars = {name for name, value in values.items() if np.ndim(value) == 0}
        self._names: list[bytes] = []
        self._lock = threading.Lock()
        self._handle = Handle()
        call("tt_prepare", study, options, ctypes.byref(self._handle))
        self._release = weakref.finalize(self, library().tt_prepared_free, self._handle)
        self._release.atexit = False  # a daemon thread may still be in a run

    def run(self, values: Mapping[Any, Any] | None = None, /, **named: Any) -> Columns:
        """Runs it with new values: numbers, or arrays with a number for each row.

        A value that is left out is as it was given to `prepare`. The result has the columns of
        `teetotum.run`, by member, and the groups "trajectory" and "events/NAME".
        """
        given = _by_name(values) | _by_name(named)
        arrays = self._values | _arrays(given)
        for name in arrays.keys() - self._values.keys():
            raise InputError(
                f"'{name}' cannot change, since it is not among the values given to prepare: "
                + (", ".join(self._values) or "there were none")
            )
        scalars = all(
            np.ndim(given[name]) == 0 if name in given else name in self._scalars for name in arrays
        )
        flat = carry_out(lambda options: self._run(arrays, options), {}, progress=False)
        _warn_of_failures(flat["status"])
        return _grouped(flat, scalars)

    def _run(self, arrays: _study.Columns, options: Handle) -> dict[str, Array]:
        with self._lock:
            if not self._release.alive:
                raise InputError("this prepared study has been closed")
            for name, array in arrays.items():
                numbers = array.ctypes.data
                call("tt_prepared_set_array", self._handle, encode(name), numbers, array.size)
            call("tt_prepared_run", self._handle, options)
            self._names = self._names or _names(self._handle)
            return {decode(name): _read(self._handle, name) for name in self._names}

    def close(self) -> None:
        """Releases the kernel and the device. Results stay valid."""
        with self._lock:
            self._release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a prepared study cannot be copied or pickled; prepare it in each process")


def prepare(
    study: _study.Study,
    values: Mapping[Any, Any] | None = None,
    *,
    set: _study.Settings | None = None,
    backend: str | None = None,
    device: int | None = None,
    threads: int | None = None,
    precision: str | None = None,
) -> Prepared:
    """Reads a study, chooses its plan and compiles it, for many runs with new values.

    `values` names those that will change, each with a typical number, or an array of them. Given a
    tolerance, the pilot plans for those. The other arguments are as for `run`.
    """
    typical = _by_name(values)
    arrays = {f"values.{name}": array for name, array in _arrays(typical).items()}
    settings = {**_study.checked_settings(set), **arrays}

    def task(options: Handle) -> Prepared:
        with _study.opened(study, settings) as made:
            return Prepared(made, options, typical)

    choices = {"backend": backend, "device": device, "threads": threads, "precision": precision}
    return carry_out(task, choices, progress=False)
