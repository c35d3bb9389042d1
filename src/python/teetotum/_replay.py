"""One member's trajectory."""

import math
import os
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from numbers import Real
from typing import Any

import numpy as np
import xarray as xr

from . import _netcdf, _results, _study
from ._errors import FailureWarning, InputError, warn
from ._job import carry_out
from ._library import FIRST_FAILURE, STATUSES, Handle, encode
from ._trajectory import Trajectory, replayed

# The attributes of a Dataset, and those of each of its variables.
Labels = tuple[dict[str, Any], dict[str, dict[str, Any]]]

_OF_RUN = ("model", "method", "step", "duration")
_OF_OWN_TIMES = ("duration_expression", "step_expression", "asked_step")
_OF_VARIABLE = {"units": "unit", "long_name": "meaning", "formula": "formula"}  # and in JSON


def _interval(every: object) -> float:
    """The library takes 0 for none."""
    if every is not None and not (isinstance(every, Real) and 0 < float(every) < math.inf):
        raise InputError(f"every must be a positive number, not {every!r}")
    return float(every or 0)


def _labels(resolved: dict[str, Any]) -> Labels:
    return resolved, {
        name: {ours: column.get(theirs) for ours, theirs in _OF_VARIABLE.items()}
        | {"flag_meanings": " ".join(column.get("flag_meanings", ()))}
        for name, column in (resolved["inputs"] | resolved["outputs"]).items()
    }


def _as_flag(codes: xr.DataArray, meanings: Sequence[str]) -> xr.DataArray:
    """As a netCDF result has it."""
    values = np.arange(len(meanings), dtype=np.int8)
    return codes.astype(np.int8).assign_attrs(flag_values=values, flag_meanings=" ".join(meanings))


def _dataset(found: Trajectory, labels: Labels) -> xr.Dataset:
    constants, columns = found.constants, found.columns
    trajectory = xr.Dataset(
        constants | {name: ("time", column) for name, column in columns.items()},
        coords={"time": ("time", columns["t"], {"units": "s", "long_name": "time"})},
        attrs={key: labels[0][key] for key in _OF_RUN}
        | {key: labels[0][key] for key in _OF_OWN_TIMES if key in labels[0]}
        | {"adaptive": int(labels[0].get("adaptive", 0))},
    )
    for name, given in labels[1].items():
        if name in trajectory:
            trajectory[name].attrs = {key: given[key] for key in _OF_VARIABLE if given.get(key)}
    # A study's own column of this name is no flag.
    if causes := labels[1].get("stopped_by", {}).get("flag_meanings"):
        trajectory["stopped_by"] = _as_flag(trajectory["stopped_by"], causes.split())
    return trajectory.assign(status=_as_flag(trajectory["status"], STATUSES))


def _is_result(source: object) -> bool:
    if isinstance(source, str | os.PathLike):
        return os.fspath(source).endswith((".nc", ".NC"))
    return isinstance(source, xr.Dataset)


def _replay(
    source: Any,
    settings: _study.Settings | None,
    member: int,
    every: float,
    choices: Mapping[str, object],
) -> xr.Dataset:
    stored = _is_result(source)
    if stored and settings:
        raise InputError("set changes a study, and this is a result")
    with _results.file_of(source) if stored else nullcontext() as result:

        def task(options: Handle) -> tuple[Trajectory, Labels]:
            if result:
                return replayed(encode(result), member, every, options), ({}, {})
            with _study.opened(source, settings) as study:
                labels = _labels(_study.resolved(study, member, options))
                return replayed(study, member, every, options), labels

        found, labels = carry_out(task, choices, progress=False)
        return _dataset(found, _netcdf.attributes(result) if result else labels)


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
    member, every = _study.checked_member(member), _interval(_study.plain(every))
    choices = {"backend": backend, "device": device, "threads": threads, "precision": precision}
    trajectory = _replay(study_or_result, set, member, every, choices)
    status, end = int(trajectory["status"][-1]), float(trajectory["time"][-1])
    if status >= FIRST_FAILURE:
        warn(FailureWarning(f"member {member} failed: it is {STATUSES[status]} at t = {end:g} s"))
    return trajectory
