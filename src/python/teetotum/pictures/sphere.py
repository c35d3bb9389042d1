"""The trace of an axis on the unit sphere, seen from far away."""

import math
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import Normalize
from matplotlib.patches import Circle

from .._attitude import EULER_ANGLES, QUATERNION, from_euler, from_quaternion
from . import style
from .result import Array

ELEVATION = math.radians(37)
LONGEST_CHORD = 0.5  # rows further apart than this do not show the path between them


def trace_of(path: xr.Dataset) -> Array | None:
    """The body's z axis in world axes, a row for each time."""
    for names, attitudes in ((QUATERNION, from_quaternion), (EULER_ANGLES, from_euler)):
        if set(names) <= set(path):
            return attitudes(*(path[name].values for name in names))[:, :, 2]
    return None


def view_of(trace: Array) -> Array:
    """Columns for right, up and towards the eye, which faces the bulk of the trace."""
    x, y, z = np.nan_to_num(trace).mean(axis=0)
    turn, rise = math.atan2(y, x) + 0.3, math.copysign(ELEVATION * (1 + abs(z)), z + 0.4)
    eye = np.array(
        [math.cos(rise) * math.cos(turn), math.cos(rise) * math.sin(turn), math.sin(rise)]
    )
    right = np.array([-math.sin(turn), math.cos(turn), 0])
    return np.column_stack([right, np.cross(eye, right), eye])


def draw_globe(axes: Axes, view: Array) -> None:
    axes.add_patch(Circle((0, 0), 1, facecolor="#f7f7f7", edgecolor="#999999", zorder=0))
    turn = np.linspace(0, 2 * math.pi, 181)
    c, s, one = np.cos(turn), np.sin(turn), np.ones_like(turn)
    for angle in np.radians(np.arange(0, 180, 30)):
        parallel = [math.sin(angle) * c, math.sin(angle) * s, math.cos(angle) * one]
        meridian = [math.cos(angle) * s, math.sin(angle) * s, c]
        for circle in (parallel, meridian):
            x, y, depth = (np.column_stack(circle) @ view).T
            axes.plot(np.where(depth >= 0, x, np.nan), y, color="#cfcfcf", lw=0.6, zorder=1)
    for name, (x, y, depth) in zip("xyz", view, strict=True):
        colour = "#444444" if depth >= 0 else "#aaaaaa"
        axes.plot([0, 1.2 * x], [0, 1.2 * y], color=colour, linewidth=0.7, zorder=1)
        axes.text(1.3 * x, 1.3 * y, name, color=colour, ha="center", va="center")
    axes.set(xlim=(-1.25, 1.25), ylim=(-1.15, 1.2), aspect="equal")
    axes.set_axis_off()


def draw(axes: Axes, time: Array, trace: Array) -> None:
    view = view_of(trace)
    draw_globe(axes, view)
    seen = trace @ view
    segments = np.stack([seen[:-1, :2], seen[1:, :2]], axis=1)
    joined = np.linalg.norm(np.diff(trace, axis=0), axis=1) <= LONGEST_CHORD
    norm = Normalize(time[0], time[-1])
    colours: dict[str, Any] = {"cmap": style.COLOUR_MAP, "norm": norm, "rasterized": True}
    for near, width, alpha in ((False, 1, 0.35), (True, 1.4, 1)):
        side = (seen[:, 2] >= 0) == near
        kept, apart = side[1:] & joined, side & ~np.append(True, joined)
        lines = LineCollection(list(segments[kept]), linewidths=width, alpha=alpha, zorder=2 + near)
        lines.set(array=time[1:][kept], capstyle="round" if near else "butt", **colours)
        axes.add_collection(lines)
        x, y, _ = seen[apart].T
        axes.scatter(x, y, s=2, c=time[apart], alpha=alpha, linewidths=0, **colours)
    axes.plot(*seen[0, :2], "o", color=style.ORANGE, markeredgecolor="white", zorder=4)
    bar = axes.figure.colorbar(
        lines, cax=axes.inset_axes((0.15, -0.04, 0.7, 0.03)), orientation="horizontal"
    )
    bar.set_label("time [s]")
    bar.ax.tick_params(labelsize=style.SMALL)
    below = ", seen from below" if view[2, 2] < 0 else ""
    style.set_title(
        axes, f"trace of the body's z axis{below}: it starts at the dot, and is faint behind", 42
    )
