"""The values at a grid's points, thinned to what a picture can show."""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
import xarray as xr

from .._library import FIRST_FAILURE
from .columns import flag_names
from .result import SLAB, Array, Result


@dataclass(frozen=True)
class Points:
    values: xr.Dataset  # with samples, their mean; NaN where all failed. See also `worst_check`
    deviations: xr.Dataset | None  # of the outputs, and not the checks or flags
    failed: xr.DataArray  # a share: the worst among a point and those skipped after it
    notes: list[str]

    def deviation(self, name: str) -> xr.DataArray | None:
        return self.deviations.get(name) if self.deviations else None


def over_samples(result: Result, names: Sequence[str]) -> xr.Dataset:
    """The group statistics/grid, or the same from a Dataset's own members."""
    if grid := result.groups.get("statistics/grid"):
        grid = grid.isel({d: 0 for d, n in grid.sizes.items() if n == 1})
        return grid[[*names, "failure_share"]]
    failed = result.members["status"] >= FIRST_FAILURE
    if not names:
        return xr.Dataset({"failure_share": failed.mean("sample")})
    valid = result.members[list(names)].where(~failed)
    mean, count = valid.mean("sample"), valid.count("sample")
    deviation = (((valid - mean) ** 2).sum("sample") / (count - 1).where(count > 1)) ** 0.5
    grid = xr.concat([mean, deviation], "moment").assign_coords(moment=["mean", "std"])
    return grid.assign(failure_share=failed.mean("sample"))


def worst_in_blocks(
    source: xr.DataArray, strides: Sequence[int], share: Callable[[Array], Array]
) -> Array:
    """Thinning must not hide a failure, so every point is looked at, a slab at a time."""
    rows = strides[0] * max(1, SLAB * len(source) // (source.size * strides[0]))
    slabs = []
    for first in range(0, len(source), rows):
        slab = share(source[first : first + rows].values)
        for axis, stride in reversed(list(enumerate(strides))):
            slab = np.maximum.reduceat(slab, np.arange(0, slab.shape[axis], stride), axis)
        slabs.append(slab)
    return np.concatenate(slabs)


def worst_check(source: xr.DataArray, strides: Mapping[Hashable, int]) -> Array:
    """The largest among a point's samples and the points skipped after it, so no miss hides."""
    if "sample" not in source.dims:
        source = source.transpose(*strides)
        worst = worst_in_blocks(source, list(strides.values()), without_nan)
    else:
        source = source.transpose(*strides, "sample")
        samples = source.sizes["sample"]
        step = max(1, SLAB * samples * len(source) // (source.size * next(iter(strides.values()))))
        parts = (source[..., first : first + step] for first in range(0, samples, step))
        blocks = (worst_in_blocks(part, [*strides.values(), step], without_nan) for part in parts)
        worst = reduce(np.maximum, blocks)[..., 0]
    return np.where(worst < 0, np.nan, worst)


def without_nan(check: Array) -> Array:
    """A failure has no value, and must not take its neighbours' with it."""
    return np.where(np.isnan(check), -1, check)


def commonest(flag: xr.DataArray, status: xr.DataArray) -> Array:
    """Among each point's valid samples, since the mean of a flag's codes would mean nothing."""
    flag, status = (column.transpose(..., "sample") for column in (flag, status))
    samples = flag.sizes["sample"]
    step = max(1, SLAB * samples // flag.size)
    counts = np.zeros((len(flag_names(flag)), *flag.shape[:-1]), np.int64)
    for first in range(0, samples, step):
        part = {"sample": slice(first, first + step)}
        codes = np.where(status[part].values < FIRST_FAILURE, flag[part].values, -1)
        for code in range(len(counts)):
            counts[code] += np.count_nonzero(codes == code, axis=-1)
    return np.where(counts.any(axis=0), counts.argmax(axis=0), np.nan)


def read(
    result: Result,
    names: Sequence[str],
    most: int,
    fixed: Mapping[str, int] | None = None,
    first_marked: int = FIRST_FAILURE,
) -> Points:
    """At most `most` points along each axis, in the slice at the indices `fixed`.

    A failure whose status is below `first_marked` has no values, but is not in `failed`.
    """
    flags = [name for name in names if result.sampled and name in result.flags]
    outputs = [name for name in names if name not in (*result.checks, *flags)]
    if result.sampled:
        data, flag = over_samples(result, outputs), "failure_share"
    else:
        data, flag = result.members[[*outputs, "status"]], "status"
    data = data.isel(fixed)
    strides = {dim: math.ceil(length / most) for dim, length in data[flag].sizes.items()}
    cuts = {dim: slice(None, None, n) for dim, n in strides.items()}
    thin = data.isel(cuts).load()
    shares = np.zeros(thin[flag].shape)
    if result.failures:
        share = np.asarray if result.sampled else lambda status: status >= first_marked
        shares += worst_in_blocks(data[flag], list(strides.values()), share)
    failed = thin[flag].copy(data=shares)
    notes = [f"1 in {n:,} points of {dim} drawn" for dim, n in strides.items() if n > 1]
    unaveraged = {
        name: (failed.dims, worst_check(result.members[name].isel(fixed), strides))
        for name in names
        if name in result.checks
    }
    for name in flags:
        drawn = result.members[[name, "status"]].isel(fixed).isel(cuts).transpose(*strides, ...)
        unaveraged[name] = (failed.dims, commonest(drawn[name], drawn["status"]))
    values = thin[outputs]
    if not result.sampled:
        return Points(
            values.assign(unaveraged).where(thin[flag] < FIRST_FAILURE), None, failed, notes
        )
    if not outputs:
        return Points(values.assign(unaveraged), None, failed, notes)
    return Points(
        values.sel(moment="mean").assign(unaveraged), values.sel(moment="std"), failed, notes
    )


def positions(result: Result, dim: str, most: int) -> Array:
    """Along an axis, of the points that `read` keeps. A table's rows go by number."""
    length = result.axes[dim]
    stride = math.ceil(length / most)
    if dim not in result.members.variables:
        return np.arange(0, length, stride)
    return result.members[dim][::stride].values


def point_names(result: Result, dim: str) -> list[str]:
    """For a short axis. A row goes by its label."""
    data = result.members
    if dim != "row":
        return number_names(positions(result, dim, result.axes[dim]))
    numbers = [f"row {number}" for number in positions(result, dim, result.axes[dim])]
    for column in ("label", "name", "case", "id"):
        if column in data.variables and data[column].dims == ("row",):
            texts = (" ".join(str(text).split()) for text in data[column].values)
            return [shortened(text) or number for text, number in zip(texts, numbers, strict=True)]
    return numbers


def number_names(values: Array) -> list[str]:
    digits = next((n for n in range(4, 17) if distinct(values, n)), 17)
    return [f"{value:.{digits}g}" for value in values]


def distinct(values: Array, digits: int) -> bool:
    return len({f"{value:.{digits}g}" for value in values}) == len(set(values))


def shortened(text: str) -> str:
    return text if len(text) <= 30 else f"{text[:18]}…{text[-11:]}"


def is_geometric(values: Array) -> bool:
    """Whether the points have equal ratios, as under `spacing: log`."""
    if len(values) < 3 or not (np.all(values > 0) or np.all(values < 0)):
        return False
    steps = np.diff(np.log(np.abs(values)))
    return bool(np.allclose(steps, steps[0], rtol=1e-6, atol=0) and abs(steps.sum()) > 0.1)
