"""One member's trajectory."""

import csv
import math
import os
import re
from collections.abc import Mapping
from contextlib import nullcontext
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from . import _netcdf, _results, _study
from ._errors import FailureWarning, InputError, warn
from ._job import carry_out
from ._library import FIRST_FAILURE, STATUSES, Handle, call, encode, stream

_TEXT_COLUMNS = ("label", "name", "case", "id", "notes")
_FORMULA_GUARD = re.compile(r"^'(?='*[ \t\r\n]*[-=+@])")


def _check(member: object, every: object) -> None:
    """ctypes would wrap a negative member round, and the library takes 0 for no `every`."""
    if not isinstance(member, Integral) or not 0 <= int(member) < 2**63:
        raise InputError(f"member must be a whole number from 0, not {member!r}")
    if every is not None and not (isinstance(every, Real) and 0 < float(every) < math.inf):
        raise InputError(f"every must be a positive number, not {every!r}")


def _plain(number: Any) -> Any:
    """A number that was picked out of a Dataset is an array with no dimensions."""
    return number.item() if getattr(number, "shape", None) == () else number


def _constant(name: str, cell: str) -> object:
    if name in _TEXT_COLUMNS:
        return _FORMULA_GUARD.sub("", cell)
    return int(cell) if name == "member" else float(cell)


def _read(path: Path) -> xr.Dataset:
    """The columns before `status` are the same in every row."""
    with path.open(encoding="utf-8", errors="replace", newline="") as file:
        rows = csv.reader(file)
        names, first = next(rows), next(rows)
    split = names.index("status")
    numbers = np.loadtxt(
        path,
        delimiter=",",
        quotechar='"',
        comments=None,
        skiprows=1,
        usecols=range(split, len(names)),
        converters={split: STATUSES.index},
        ndmin=2,
        encoding="latin-1",
    )
    columns = dict(zip(names[split:], numbers.T.copy(), strict=True))
    columns["status"] = columns["status"].astype(np.int8)
    constants = {name: _constant(name, first[i]) for i, name in enumerate(names[:split])}
    trajectory = xr.Dataset(
        constants | {name: ("time", column) for name, column in columns.items()},
        coords={"time": ("time", columns["t"], {"units": "s", "long_name": "time"})},
    )
    trajectory["status"].attrs = {
        "flag_values": np.arange(len(STATUSES), dtype=np.int8),
        "flag_meanings": " ".join(STATUSES),
    }
    return trajectory


def _label(trajectory: xr.Dataset, result: Path) -> None:
    labels = _netcdf.attributes(result)[1]
    for name in trajectory.data_vars:
        given = labels.get(str(name), {})
        trajectory[name].attrs |= {k: given[k] for k in ("units", "long_name") if k in given}


def _is_result(source: object) -> bool:
    if isinstance(source, str | os.PathLike):
        return os.fspath(source).endswith((".nc", ".NC"))
    return isinstance(source, xr.Dataset)


def _trace(
    source: Any,
    settings: _study.Settings | None,
    member: int,
    every: float,
    choices: Mapping[str, object],
) -> xr.Dataset:
    stored = _is_result(source)
    if stored and settings:
        raise InputError("set changes a study, and this is a result")
    with (
        _results.scratch("replay.csv") as rows,
        _results.file_of(source) if stored else nullcontext() as result,
    ):

        def task(options: Handle) -> None:
            with stream(rows) as file:
                arguments = (member, every, options, file, None)
                if result:
                    call("tt_replay_result", encode(result), *arguments)
                else:
                    with _study.opened(source, settings) as study:
                        call("tt_replay", study, *arguments)

        carry_out(task, choices, progress=False)
        trajectory = _read(rows)
        if result:
            _label(trajectory, result)
    return trajectory


def replay(
    study_or_result: _study.Study | xr.Dataset,
    member: int = 0,
    *,
    every: float | None = None,
    set: _study.Settings | None = None,
    backend: str | None = None,
    device: int | None = None,
    threads: int | None = None,
    precision: str | None = None,
) -> xr.Dataset:
    """One member's trajectory along `time`. Its last point is the ensemble's, bit for bit.

    Takes a study as `run` does, a netCDF result, or a Dataset from `run` or `open`. `every` is the
    time between points: by default the study's `save.every`, or else each step.
    """
    member, every = _plain(member), _plain(every)
    _check(member, every)
    choices = {"backend": backend, "device": device, "threads": threads, "precision": precision}
    trajectory = _trace(study_or_result, set, member, float(every or 0), choices)
    status, end = int(trajectory["status"][-1]), float(trajectory["time"][-1])
    if status >= FIRST_FAILURE:
        warn(FailureWarning(f"member {member} failed: it is {STATUSES[status]} at t = {end:g} s"))
    return trajectory
