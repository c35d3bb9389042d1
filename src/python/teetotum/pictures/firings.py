"""An event's saved firings, thinned to what a picture can show."""

import math
from dataclasses import dataclass

import numpy as np
import xarray as xr

from .._errors import InputError
from .._library import FIRST_FAILURE
from . import style
from .result import Array, Result

MOST_DOTS = 500_000
FEWEST_MEMBERS = 500  # below this, later firings are given up in place of members
TURN = 2 * math.pi


@dataclass(frozen=True)
class Firings:
    event: str
    result: Result
    saved: xr.Dataset  # of the members that are drawn, and not yet read
    members: dict[str, Array]  # their columns
    notes: list[str]

    @property
    def state(self) -> list[str]:
        return [str(name) for name in self.saved.data_vars if name != "t"]

    @property
    def names(self) -> list[str]:
        """All that a firing has a value for."""
        return ["t", *self.state, *self.result.swept, *self.result.inputs]

    @property
    def failed(self) -> Array:
        return np.asarray(self.members["status"] >= FIRST_FAILURE)

    def read(self, name: str) -> tuple[Array, str]:
        """By member and occurrence, with the axis's label."""
        if name not in self.saved.data_vars:
            values = np.broadcast_to(self.members[name][:, None], self.saved["t"].shape)
            return values, style.label(self.result.members[name])
        variable, values = self.saved[name], self.saved[name].values
        if not winds(variable, values):
            return values, style.label(variable)
        return (values + TURN / 2) % TURN - TURN / 2, style.label(variable, f"{name} mod 2π")


def winds(variable: xr.DataArray, values: Array) -> bool:
    """An angle that goes round and round would smear a section along its axis."""
    if variable.attrs.get("units") != "rad":
        return False
    return bool((np.fmax.reduce(values, axis=1) - np.fmin.reduce(values, axis=1) > TURN).any())


def checked_event(result: Result, event: str | None) -> str:
    """The first by default."""
    if not result.firings:
        raise InputError("the result has no saved firings; give an event `save: N`")
    if event is not None and event not in result.firings:
        known = ", ".join(result.firings)
        raise InputError(f"no firings of {event!r} were saved; choose from {known}")
    return event or next(iter(result.firings))


def select(result: Result, event: str | None) -> Firings:
    event = checked_event(result, event)
    saved, members = result.firings[event], result.subsample
    length = saved.sizes["occurrence"]
    stride = math.ceil(len(members["member"]) / max(FEWEST_MEMBERS, MOST_DOTS // length))
    members = {name: column[::stride] for name, column in members.items()}
    count = len(members["member"])
    first = min(length, MOST_DOTS // count)
    notes = [f"{count:,} of the members drawn"] if count < result.size else []
    notes += [f"the first {first:,} firings of each drawn"] if first < length else []
    part = saved.isel(member=members["member"].astype(np.int64), occurrence=slice(first))
    return Firings(event, result, part, members, notes)
