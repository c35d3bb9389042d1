"""The line that a moving point leaves."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from .style import Array

SHARPEST_TURN = 0.3  # radians, between most pairs of a smooth path's chords


def add_trace(axes: Axes, colour: str, width: float, zorder: float, animated: bool) -> Line2D:
    (line,) = axes.plot([], [], color=colour, zorder=zorder, animated=animated)
    line.set(linewidth=width, markersize=1.6 * width, markeredgewidth=0)
    return line


def is_sparse(points: Array) -> bool:
    """Whether lines between these points would draw a path that was never taken."""
    chords = np.diff(points, axis=0)
    lengths = np.linalg.norm(chords, axis=1)
    along = (chords[:-1] * chords[1:]).sum(axis=1)
    sharp = along < np.cos(SHARPEST_TURN) * lengths[:-1] * lengths[1:]
    return bool(sharp.sum() > len(sharp) / 4)


def join(line: Line2D, joined: bool) -> None:
    line.set(linestyle="-" if joined else "none", marker="none" if joined else ".")
