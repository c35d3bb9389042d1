"""Reading netCDF files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import netCDF4
import xarray as xr

from ._errors import InputError
from ._turns import netcdf_lock


@contextmanager
def opened(path: Path) -> Iterator[netCDF4.Dataset]:
    """netCDF takes some paths for URLs and rewrites backslashes, so it is given a descriptor's."""
    with path.open("rb") as held:
        plain = Path(f"/proc/self/fd/{held.fileno()}")
        with netcdf_lock, netCDF4.Dataset(plain if plain.exists() else path.absolute()) as file:
            yield file


def group_names(parent: netCDF4.Dataset) -> list[str]:
    """Without one such as `events`, which holds nothing but other groups."""
    names: list[str] = []
    for group in parent.groups.values():
        names += [group.path[1:]] if group.variables else []
        names += group_names(group)
    return names


def lazy(group: netCDF4.Dataset, without: str | None = None) -> xr.Dataset:
    """A dimension's own variable is read at once, unless `without` names it."""
    store = xr.backends.NetCDF4DataStore(group)  # type: ignore[no-untyped-call]
    # A model's unit may be "days", which xarray would take for a span of time.
    return xr.open_dataset(
        store, decode_times=False, decode_timedelta=False, cache=False, drop_variables=without
    )


def load(path: Path, group: str | None = None) -> xr.Dataset:
    """Reads a group whole, so that nothing depends on the file afterwards."""
    with opened(path) as file:
        names = group_names(file)
        group = (group or "").strip("/")
        if group and group not in names:
            raise InputError(f"the result has no group '{group}'; it has {', '.join(names)}")
        dataset = lazy(file[group] if group else file).load()
    dataset.set_close(None)
    return dataset


def attributes(path: Path) -> tuple[dict[str, Any], dict[str, dict[str, Any]]]:
    """Those of the file, and those of each variable of its root."""
    with opened(path) as file:
        return dict(file.__dict__), {name: dict(v.__dict__) for name, v in file.variables.items()}
