"""Taking turns at netCDF-C, which only one thread may use at a time."""

import ctypes
import os
import threading
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from importlib import import_module

from ._library import library

netcdf_lock = threading.RLock()
os.register_at_fork(
    before=netcdf_lock.acquire,
    after_in_parent=netcdf_lock.release,
    after_in_child=netcdf_lock.release,
)


@cache
def _shares_netcdf() -> bool:
    """A netCDF4 from PyPI has its own netCDF-C. One from the system or conda may have ours."""
    theirs = ctypes.CDLL(import_module("netCDF4._netCDF4").__file__)
    found = (getattr(loaded, "nc_open", None) for loaded in (theirs, library()))
    return len({ctypes.cast(f, ctypes.c_void_p).value if f else None for f in found}) == 1


def library_turn() -> AbstractContextManager[object]:
    """Held while the library runs. Its own lock knows nothing of Python's readers."""
    return netcdf_lock if _shares_netcdf() else nullcontext()
