"""Stored results, and the way back from a Dataset to the file that it came from."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from . import _likeness, _netcdf
from ._errors import InputError
from ._library import PathLike, decode, encode, handle, library, scratch
from ._turns import library_turn

Result = PathLike | xr.Dataset

_ORIGIN = "teetotum_origin"
_MAPPED_BYTES = 32 << 20


@dataclass(frozen=True, eq=False)
class Unnamed:
    """The file of a run that named no output. As an array, it can be pickled and never litters."""

    contents: NDArray[np.uint8] = field(repr=False)

    def __deepcopy__(self, _: object) -> "Unnamed":
        return self


def _hold(path: Path) -> Unnamed:
    """A map outlives the file's name and copies nothing, but it uses up a file descriptor."""
    if path.stat().st_size < _MAPPED_BYTES:
        return Unnamed(np.fromfile(path, np.uint8))
    return Unnamed(np.asarray(np.memmap(path, np.uint8, mode="r")))


def load(path: Path, *, temporary: bool = False) -> xr.Dataset:
    dataset = _netcdf.load(path)
    if temporary:
        dataset.encoding[_ORIGIN] = _hold(path)
    else:
        dataset.encoding["source"] = str(path.absolute())
    return dataset


def _read_summary(path: PathLike) -> str:
    """Also refuses, in the library's words, a file that is not a whole result."""
    with library_turn(), handle("summary", "tt_summary_load", encode(path)) as loaded:
        return decode(library().tt_summary_text(loaded))


def _source(dataset: xr.Dataset) -> Path:
    if "source" not in dataset.encoding or "fingerprint" not in dataset.attrs:
        raise InputError("this Dataset has no result file; pass the one that run or open gave")
    path = Path(dataset.encoding["source"])
    _read_summary(path)
    if _netcdf.attributes(path)[0].get("fingerprint") != dataset.attrs["fingerprint"]:
        raise InputError(f"{path} has been replaced by another study's result since it was read")
    return path


def _checked(path: Path, dataset: xr.Dataset) -> Path:
    refuse_shard(path)
    if not _likeness.holds(path, dataset):
        raise InputError(
            "this Dataset's members are not those of its result file, as after concat or an edit; "
            "pass the one that run or open gave"
        )
    return path


def refuse_shard(path: Path) -> None:
    if "shards" in _netcdf.attributes(path)[0]:
        raise InputError(f"{path}: it is a shard; merge the shards first")


@contextmanager
def file_of(result: Result) -> Iterator[Path]:
    """A file that is known to hold this result."""
    if isinstance(result, str | os.PathLike):
        _read_summary(result)
        yield Path(result)
    elif not isinstance(result, xr.Dataset):
        raise InputError(f"a result is a path or a Dataset, not a {type(result).__name__}")
    elif _ORIGIN in result.encoding:
        with scratch("result.nc") as path:
            path.write_bytes(result.encoding[_ORIGIN].contents)
            yield _checked(path, result)
    else:
        yield _checked(_source(result), result)


def open(result: Result, group: str | None = None) -> xr.Dataset:
    """Reads a netCDF result into memory: its members, or a group such as "statistics".

    The saved firings of an event are the group "events/NAME".

    `result` is its path, or a Dataset that `run` or `open` gave, whether or not it was saved.
    """
    with file_of(result) as file:
        refuse_shard(file)
        if group:
            return _netcdf.load(file, group)
        return load(file, temporary=isinstance(result, xr.Dataset) and _ORIGIN in result.encoding)


def summary(result: Result) -> str:
    """The summary that the command prints, of a netCDF result or a Dataset from `run` or `open`."""
    with file_of(result) as file:
        return _read_summary(file)
