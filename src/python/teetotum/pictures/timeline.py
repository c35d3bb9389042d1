"""When each event fired in one member's motion."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from . import style
from .columns import counted_event

MOST_EVENTS = 8


def events_of(path: xr.Dataset) -> list[str]:
    counted = (counted_event(variable) for variable in path.data_vars.values())
    return [name for name in counted if name and f"{name}_t" in path]


def draw(axes: Axes, path: xr.Dataset) -> None:
    """A row has only the time of the last firing, so the labels give the whole counts."""
    events = events_of(path)
    counts = {name: int(np.nan_to_num(path[f"{name}_count"].values).max()) for name in events}
    shown = sorted(events, key=lambda name: counts[name] == 0)[:MOST_EVENTS]
    for row, name in enumerate(shown):
        times = np.unique(path[f"{name}_t"].values)
        axes.vlines(times[np.isfinite(times)], row - 0.35, row + 0.35, color=style.BLUE, lw=0.9)
    axes.set_yticks(range(len(shown)), [f"{name} ({counts[name]:,})" for name in shown])
    axes.set_ylim(len(shown) - 0.5, -0.5)
    axes.grid(False, axis="y")
    part = f"{len(shown)} of the {len(events)} " if len(shown) < len(events) else ""
    style.set_title(axes, f"firings of {part}events, and their counts")
