"""A result, read in parts, since it may be larger than memory."""

import math
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from .. import _netcdf, _results
from .._errors import InputError
from .._library import FIRST_FAILURE, STATUSES
from .columns import flag_names

Array = NDArray[Any]

PLAN = frozenset(("method", "step", "duration"))
SUBSAMPLE = 5000  # more dots than this only darken a scatter
MOST_UNMET = 2000  # dots added to those
SLAB = 1 << 22  # values read at a time

# The columns that `verify: each` adds, with their long names. They have no stored statistics.
ERROR, STEPS = "estimated_error", "steps_tried"
CHECKS = {ERROR: "estimated error of the member", STEPS: "steps taken in all the member's runs"}


def is_check(variable: xr.DataArray) -> bool:
    """A study's own column may have the name, but not the long name, which xarray may drop."""
    meaning = CHECKS.get(str(variable.name))
    return meaning is not None and variable.attrs.get("long_name", meaning) == meaning


@dataclass
class Result:
    members: xr.Dataset
    groups: dict[str, xr.Dataset] = field(default_factory=dict)
    firings: dict[str, xr.Dataset] = field(default_factory=dict)  # by event, of the whole run

    def __post_init__(self) -> None:
        if self.size == 0:
            raise InputError("the Dataset has no members")
        status = self.members["status"]
        self.members = self.members.isel({d: 0 for d, n in status.sizes.items() if n == 1})

    @property
    def size(self) -> int:
        return self.members["status"].size

    @property
    def sampled(self) -> bool:
        return "sample" in self.members["status"].dims

    @property
    def axes(self) -> dict[str, int]:
        """The grid's axes and the table's rows, with their lengths."""
        return {str(d): n for d, n in self.members["status"].sizes.items() if d != "sample"}

    @property
    def swept(self) -> list[str]:
        """The grid's axes."""
        return [dim for dim in self.axes if dim in self.members.variables and self.is_number(dim)]

    @cached_property
    def counts(self) -> list[int]:
        """Of the members with each status."""
        if stored := self.groups.get("statistics"):
            return [int(count) for count in stored["count"].values]
        status = self.members["status"].values
        counts = [int(np.count_nonzero(status == code)) for code in range(len(STATUSES))]
        if sum(counts) != self.size:
            raise InputError(
                "some members have no status; plot marks failures, so do not mask them"
            )
        return counts

    @property
    def failures(self) -> int:
        return sum(self.counts[FIRST_FAILURE:])

    @cached_property
    def inputs(self) -> list[str]:
        """Those that are drawn or come from a table. They precede `status` in a result."""
        names = [str(name) for name in self.members.data_vars]
        split = names.index("status")
        if names[split + 1 : split + 2] != ["t"]:  # picked or reordered, so there is no telling
            return []
        return [name for name in names[:split] if self.is_number(name)]

    @cached_property
    def outputs(self) -> list[str]:
        names = [str(name) for name in self.members.data_vars]
        dims = set(self.members["status"].dims)
        return [
            name
            for name in names
            if (self.is_number(name) or name in self.flags)
            and name not in (*self.inputs, *self.checks)
            and set(self.members[name].dims) == dims
        ]

    @property
    def fields(self) -> list[str]:
        """The inputs that differ along every dimension, as a derived value may."""
        dims = set(self.members["status"].dims)
        found = [name for name in self.inputs if set(self.members[name].dims) == dims]
        return [] if self.sampled or len(dims) < 2 else found

    @cached_property
    def undefined(self) -> list[str]:
        """The inputs that some points of a grid have no value for, as off an energy shell."""
        if self.sampled or not self.failures:
            return []
        return [name for name in self.inputs if not np.isfinite(self.subsample[name]).all()]

    @cached_property
    def flags(self) -> list[str]:
        """The outputs whose numbers stand for names, as those of `stopped_by` do."""
        columns = self.members.data_vars.items()
        return [str(name) for name, column in columns if name != "status" and flag_names(column)]

    @cached_property
    def checks(self) -> list[str]:
        dims = set(self.members["status"].dims)
        found = (self.members[name] for name in CHECKS if name in self.members.data_vars)
        return [str(v.name) for v in found if is_check(v) and set(v.dims) == dims]

    @property
    def requirements(self) -> list[str]:
        """The columns of the study's `check`."""
        return [name for name in self.outputs if "condition" in self.members[name].attrs]

    @property
    def tolerance(self) -> float | None:
        tolerance = self.members.attrs.get("tolerance")
        return None if tolerance is None else float(tolerance)

    def slabs(self) -> Iterator[xr.Dataset]:
        """All the members, a part of the longest dimension at a time."""
        dim, length = max(self.members["status"].sizes.items(), key=lambda size: size[1])
        step = max(1, SLAB * length // self.size)
        return (self.members.isel({dim: slice(i, i + step)}) for i in range(0, length, step))

    @cached_property
    def unmet(self) -> int:
        """How many members miss the tolerance. The NaN of a failure is not counted."""
        if ERROR not in self.checks or self.tolerance is None:
            return 0
        if self.groups and self.members.attrs.get("tolerance_met") == 1:
            return 0
        return sum(int((slab[ERROR] > self.tolerance).sum()) for slab in self.slabs())

    def is_number(self, name: str) -> bool:
        return name not in ("member", "status") and self.members[name].dtype.kind == "f"

    def thinned(self, most: int) -> xr.Dataset:
        """About that many members at the most, from all over the grid, and not yet read."""
        status = self.members["status"]
        room, cuts = float(most), {}
        for done, (dim, length) in enumerate(sorted(status.sizes.items(), key=lambda s: s[1])):
            kept = min(length, max(2, int(room ** (1 / (status.ndim - done)))))
            # The first samples are as fair as any, and lie together on the disk.
            stride = math.ceil(length / kept)
            cuts[dim] = slice(kept) if dim == "sample" else slice(None, None, stride)
            room /= kept
        return self.members.isel(cuts)

    @cached_property
    def subsample(self) -> dict[str, Array]:
        """Flat columns of a few thousand members, failures included."""
        part = self.thinned(SUBSAMPLE)
        like = part["status"].load()
        return {
            name: spread(part[name].load(), like).ravel()
            for name in ("member", "status", *self.swept, *self.inputs, *self.outputs, *self.checks)
        }

    def valid(self, name: str) -> Array:
        """A column of the subsample, without the members that failed."""
        column: Array = self.subsample[name][self.subsample["status"] < FIRST_FAILURE]
        return column

    @cached_property
    def largest_by_unit(self) -> dict[str | None, float]:
        """The largest size among the valid subsample's outputs of each unit."""
        sizes: dict[str | None, float] = {}
        for name in self.outputs:
            unit, values = self.members[name].attrs.get("units"), self.valid(name)
            sizes[unit] = float(np.abs(values[np.isfinite(values)]).max(initial=sizes.get(unit, 0)))
        return sizes

    @cached_property
    def checked_dots(self) -> dict[str, Array]:
        """The valid subsample, and the members outside it that miss the tolerance, who may be few.

        The members lie along one dimension.
        """
        parts = {name: [self.valid(name)] for name in ("member", *self.inputs, *self.checks)}
        room = MOST_UNMET
        for slab in self.slabs() if self.unmet else ():
            unmet = np.flatnonzero(slab[ERROR].values > self.tolerance)
            unmet = unmet[~np.isin(slab["member"].values[unmet], parts["member"][0])][:room]
            for name, columns in parts.items() if unmet.size else ():
                columns.append(spread(slab[name], slab["status"])[unmet])
            if not (room := room - unmet.size):
                break
        return {name: np.concatenate(columns) for name, columns in parts.items()}


def spread(values: xr.DataArray, like: xr.DataArray) -> Array:
    """Over the dimensions that it lacks, by position, since an axis may repeat a point."""
    ordered = values.transpose(*like.dims, missing_dims="ignore").values
    return np.broadcast_to(ordered.reshape([values.sizes.get(d, 1) for d in like.dims]), like.shape)


@contextmanager
def from_file(path: Path) -> Iterator[Result]:
    with _results.file_of(path), _netcdf.opened(path) as file:
        _results.refuse_shard(path)
        result = Result(_netcdf.lazy(file))
        for name in _netcdf.group_names(file):
            if name.startswith("events/"):  # where a member's number is its position
                result.firings[file[name].name] = _netcdf.lazy(file[name], without="member")
            elif name != "trajectory":
                result.groups[name] = _netcdf.lazy(file[name])
        yield result


@contextmanager
def from_dataset(members: xr.Dataset) -> Iterator[Result]:
    """The stored statistics would misdescribe a Dataset that has been cut or edited."""
    result = Result(members.copy())
    with ExitStack() as stack:
        try:
            stored = stack.enter_context(from_file(stack.enter_context(_results.file_of(members))))
        except InputError:  # its file is gone, or it mixes runs and has the plan of only the first
            doubtful = PLAN | {"tolerance"}
            result.members.attrs = {k: v for k, v in members.attrs.items() if k not in doubtful}
        else:
            result.firings = stored.firings  # these go by member, so a cut does them no harm
            if stored.members.equals(result.members):
                result.groups = stored.groups
        yield result


def opened(source: Path | xr.Dataset) -> AbstractContextManager[Result]:
    return from_dataset(source) if isinstance(source, xr.Dataset) else from_file(source)
