"""Whether a Dataset's members are a file's. xarray hands a Dataset's origin on to a mixture."""

from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from . import _netcdf

_MOST_COMPARED = 16  # members, from the first to the last


def _telling_names(file: Any) -> list[str]:
    """The inputs that vary, which precede `status`, and how each member ended."""
    names = list(file.variables)
    inputs = [name for name in names[: names.index("status")] if file[name].dtype == np.float64]
    return [*inputs, "status", "t", "energy"]


def _member_matches(dataset: xr.Dataset, index: int, file: Any, names: list[str]) -> bool:
    ours, theirs = dataset.variables["member"], file["member"]
    here = dict(zip(ours.dims, np.unravel_index(index, ours.shape), strict=True))
    number = ours.isel(here).values.item()
    if not 0 <= number < theirs.size:
        return False
    there = dict(zip(theirs.dimensions, np.unravel_index(int(number), theirs.shape), strict=True))
    for name in names:
        held = dataset.variables[name].isel(here, missing_dims="ignore").values
        stored = file[name][tuple(there[dim] for dim in file[name].dimensions)]
        if not np.all(held != held if np.isnan(stored) else held == stored):
            return False
    return True


def holds(path: Path, dataset: xr.Dataset) -> bool:
    """Judged by a few members, so that the cost does not grow with the result."""
    if "member" not in dataset.variables:
        return False
    size = dataset.variables["member"].size
    indices = np.linspace(0, size - 1, min(size, _MOST_COMPARED), dtype=np.int64)
    with _netcdf.opened(path) as file:
        file.set_auto_mask(False)
        names = [name for name in _telling_names(file) if name in dataset.variables]
        return all(_member_matches(dataset, index, file, names) for index in indices)
