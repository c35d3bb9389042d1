"""A model in coordinates or states: phase portraits, and the path in its first two coordinates."""

from itertools import combinations

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from . import style
from .solution import Solution
from .style import Box
from .subject import Subject
from .trace import add_trace, is_sparse, join

MOST_PORTRAITS = 3
MOST_STRETCH = 5  # past this, a path to scale would be a sliver


class Portrait:
    def __init__(self, axes: Axes, across: str, up: str, units: dict[str, str]) -> None:
        self.axes, self.names = axes, (across, up)
        self.alike = up != f"{across}_dot" and units[across] == units[up]
        self.points = np.zeros((1, 2))
        style.tick_sparsely(axes, across=4, up=4)
        axes.set(xlabel=style.label(across, units[across]), ylabel=style.label(up, units[up]))
        self.whole = add_trace(axes, style.PALE_BLUE, 0.9, zorder=1, animated=False)
        self.so_far = add_trace(axes, style.BLUE, 1.1, zorder=2, animated=True)
        (self.point,) = axes.plot([], [], "o", color=style.ORANGE, zorder=3, animated=True)

    def show(self, solution: Solution) -> None:
        self.points = np.stack([solution.columns[name] for name in self.names], axis=1)
        edges = np.array([style.limits(values) for values in self.points.T])
        size = self.axes.bbox.size
        scales = np.ptp(edges, axis=1) / size
        for line in (self.whole, self.so_far):
            join(line, not is_sparse(self.points / scales))
        if self.alike and scales.max() < MOST_STRETCH * scales.min():
            edges = edges.mean(axis=1)[:, None] + np.outer(scales.max() * size, [-0.5, 0.5])
        self.axes.set(xlim=edges[0], ylim=edges[1])
        self.whole.set_data(self.points.T)

    def pose(self, row: int) -> list[Artist]:
        self.so_far.set_data(self.points[: row + 1].T)
        self.point.set_data(self.points[row : row + 1].T)
        return [self.so_far, self.point]


def places(count: int) -> list[Box]:
    """Within the scene. The path gets a whole row if there is room."""
    if count == 1:
        return [(0, 0.08, 1, 0.84)]
    lower = [(0.0, 0.0, 0.5, 0.45), (0.5, 0.0, 0.5, 0.45)]
    if count == 3:
        return [(0, 0.45, 1, 0.55), *lower]
    return [(0, 0.45, 0.5, 0.45), (0.5, 0.45, 0.5, 0.45), *lower]


def planes(subject: Subject) -> list[tuple[str, str]]:
    if not (names := subject.coordinates):
        return list(combinations(subject.states[:MOST_PORTRAITS], 2)) or [("t", subject.states[0])]
    pairs = [(names[0], names[1])] if len(names) > 1 else []
    return pairs + [(name, f"{name}_dot") for name in names[:MOST_PORTRAITS]]


class Portraits:
    def __init__(self, figure: Figure, box: Box, subject: Subject) -> None:
        pairs = planes(subject)
        left, bottom, width, height = box
        self.portraits = []
        for (across, up), (x, y, w, h) in zip(pairs, places(len(pairs)), strict=True):
            inner = (left + x * width + 0.055, bottom + y * height + 0.07)
            axes = figure.add_axes((*inner, w * width - 0.065, h * height - 0.085))
            self.portraits.append(Portrait(axes, across, up, subject.units))
        self.axes = [portrait.axes for portrait in self.portraits]

    def show(self, solution: Solution) -> None:
        for portrait in self.portraits:
            portrait.show(solution)

    def pose(self, row: int) -> list[Artist]:
        return [artist for portrait in self.portraits for artist in portrait.pose(row)]
