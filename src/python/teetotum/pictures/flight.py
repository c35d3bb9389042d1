"""A free body's flight path and its ground track."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import FigureBase

from . import style, timeline
from .result import Array

MOST_FIRINGS = 3  # an event with more would hide the path


def has_flight(path: xr.Dataset) -> bool:
    """A body on a pivot has no position."""
    return {"qw", "x", "y", "z"} <= set(path) and any(np.ptp(path[n].values) > 0 for n in "xyz")


def firings(path: xr.Dataset) -> dict[str, Array]:
    """For each event that fires only a few times, the times."""
    times = {name: np.unique(path[f"{name}_t"].values) for name in timeline.events_of(path)}
    return {
        name: found[np.isfinite(found)]
        for name, found in times.items()
        if 0 < path[f"{name}_count"].values[-1] <= MOST_FIRINGS
    }


def draw_curve(axes: Axes, path: xr.Dataset, across: Array, up: Array) -> None:
    axes.plot(across, up, color=style.BLUE, linewidth=1.1)
    axes.plot(across[0], up[0], "o", color=style.ORANGE, ms=6, label="start")
    axes.plot(across[-1], up[-1], "s", color="black", ms=6, mfc="none", label="end")
    colours = style.CATEGORY_COLOURS[2:]
    time = path["time"].values
    order = np.argsort(time)  # since a run may go backward
    for (name, times), colour in zip(firings(path).items(), colours, strict=False):
        places = (np.interp(times, time[order], side[order]) for side in (across, up))
        axes.plot(*places, "D", color=colour, ms=4, label=style.plain(name))


def draw(side: FigureBase, path: xr.Dataset) -> None:
    x, y, z = (path[name].values for name in "xyz")
    above, below = (style.dress(axes) for axes in side.subplots(2, squeeze=False)[:, 0])
    draw_curve(above, path, np.hypot(x - x[0], y - y[0]), z)
    above.set_xlabel(style.label(path["x"], "distance from the start in x and y"))
    above.set_ylabel(style.label(path["z"]))
    above.legend(loc="best", fontsize=8)
    style.set_title(above, "flight path")
    draw_curve(below, path, x, y)
    below.set(xlabel=style.label(path["x"]), ylabel=style.label(path["y"]))
    below.set_aspect("equal", adjustable="datalim")
    style.set_title(below, "ground track")
