"""Outputs that are names or a few whole numbers, between which a scale would mean nothing."""

from dataclasses import dataclass

import matplotlib as mpl
import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.colorbar import Colorbar
from matplotlib.colors import BoundaryNorm, ListedColormap, to_hex

from . import style
from .columns import counted_event, flag_names
from .result import Array, is_check

MOST_NUMBERS = 8
LARGEST_NUMBER = 1e9  # far enough out, every float is whole
NOT_STOPPED = "#3b3b3b"  # since light grey is for failures, and white for no value


@dataclass(frozen=True)
class Categories:
    """Those that occur, in rising order."""

    values: Array
    names: list[str]
    colours: list[str]

    def places(self, values: Array) -> Array:
        """The number of each value's category."""
        return np.where(np.isfinite(values), np.searchsorted(self.values, values), np.nan)

    def colour_scale(self) -> tuple[BoundaryNorm, ListedColormap]:
        """For `places`."""
        count = len(self.names)
        return BoundaryNorm(np.arange(count + 1) - 0.5, count), ListedColormap(self.colours)

    def name_ticks(self, bar: Colorbar) -> None:
        bar.set_ticks(range(len(self.names)), labels=self.names)
        bar.ax.tick_params(which="both", length=0, labelsize=style.SMALL)


def distinct_colours(count: int) -> list[str]:
    if count <= len(style.CATEGORY_COLOURS):
        return list(style.CATEGORY_COLOURS[:count])
    return [to_hex(colour) for colour in mpl.colormaps["turbo"](np.linspace(0.05, 0.95, count))]


def are_few_whole_numbers(variable: xr.DataArray, found: Array) -> bool:
    """A time or a constant is whole only by chance."""
    if variable.name in ("t", "energy_error") or is_check(variable):
        return False
    fewest = 1 if counted_event(variable) else 2
    whole = (found == np.round(found)) & (np.abs(found) < LARGEST_NUMBER)
    return fewest <= found.size <= MOST_NUMBERS and bool(whole.all())


def among(variable: xr.DataArray, values: Array) -> Categories | None:
    """None if the values belong on a scale."""
    found = np.unique(values[np.isfinite(values)])
    if found.size and (names := flag_names(variable)):
        none = [NOT_STOPPED] if found[0] == 0 else []
        colours = none + distinct_colours(found.size - len(none))
        return Categories(found, [names[int(code)] for code in found], colours)
    if are_few_whole_numbers(variable, found):
        return Categories(found, [str(int(n)) for n in found], distinct_colours(found.size))
    return None


def along(axes: Axes, which: str, variable: xr.DataArray, values: Array) -> Array:
    """Where to draw the values along an axis. A flag's are put at ticks that name them."""
    kinds = among(variable, values) if flag_names(variable) else None
    if kinds is None:
        return values
    (axes.xaxis if which == "x" else axes.yaxis).set_ticks(range(len(kinds.names)), kinds.names)
    (axes.set_xlim if which == "x" else axes.set_ylim)(-0.5, len(kinds.names) - 0.5)
    return kinds.places(values)
