"""What stands still around a solid: a sphere about a pivot, or the ground under a path."""

from dataclasses import dataclass

import numpy as np
from matplotlib.ticker import MaxNLocator

from . import style
from .space import Camera
from .style import Array

NARROWEST = 0.4  # side of the ground, as a share of the path's largest extent


@dataclass(frozen=True)
class Scenery:
    lines: list[Array]
    labels: list[tuple[Array, str]]


def sphere() -> Scenery:
    turn = np.linspace(0, 2 * np.pi, 73)
    c, s = np.cos(turn), np.sin(turn)
    lines = [
        np.stack([np.cos(a) * c, np.cos(a) * s, np.full_like(c, np.sin(a))], axis=1)
        for a in np.radians([-60, -30, 0, 30, 60])
    ]
    lines += [np.stack(circle, axis=1) for circle in ([c, 0 * c, s], [0 * c, c, s])]
    lines += [np.array([0 * end, end]) for end in np.eye(3)]
    return Scenery(lines, list(zip(1.12 * np.eye(3), "XYZ", strict=True)))


class Ground:
    """A ruled floor at a path's lowest point, and a ruled post, all to one scale."""

    def __init__(self, path: Array, units: list[str]) -> None:
        self.names = [style.label(name, unit) for name, unit in zip("xyz", units, strict=True)]
        low, high = path.min(axis=0), path.max(axis=0)
        extent = max(float((high - low).max()), 1e-4 * float(np.abs(path).max())) or 1
        padding = np.maximum(NARROWEST * extent - (high - low), 0) / 2 * [1, 1, 0]
        low, high = low - padding, high + padding
        marks = MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(0, extent)
        gap = marks[1] - marks[0]
        slack = 1e-6  # so that rounding in a path that ends on the ground adds no mark below it
        first, last = np.floor(low / gap + slack), np.ceil(high / gap - slack)
        self.marks = [gap * np.arange(a, b + 1) + 0.0 for a, b in zip(first, last, strict=True)]
        self.low, self.high = gap * first, gap * last
        self.radius = float(np.linalg.norm(self.high - self.low)) / 2

    def place(self, points: Array) -> Array:
        """Into the unit sphere."""
        return np.asarray((points - (self.low + self.high) / 2) / self.radius)

    def scenery(self, camera: Camera) -> Scenery:
        corners = np.array(
            [
                (x[0], y[1], self.low[2])
                for x in (self.low, self.high)
                for y in (self.low, self.high)
            ]
        )
        seen = camera.see(self.place(corners))
        nearest, leftmost = corners[seen[:, 2].argmax()], corners[seen[:, 0].argmin()]
        lines = [
            np.array([_moved(corner, axis, mark) for corner in corners[[0, 3]]])
            for axis in (0, 1)
            for mark in self.marks[axis]
        ]
        lines.append(np.array([leftmost, _moved(leftmost, 2, self.high[2])]))
        inwards = np.sign(corners.mean(axis=0) - nearest)
        labels = self._ruler(0, nearest, -inwards * [0, 1, 0], camera)
        labels += self._ruler(1, nearest, -inwards * [1, 0, 0], camera)
        labels += self._ruler(2, leftmost, -camera.see(np.eye(3))[:, 0], camera)
        return Scenery([self.place(line) for line in lines], labels)

    def _ruler(
        self, axis: int, corner: Array, outwards: Array, camera: Camera
    ) -> list[tuple[Array, str]]:
        marks = self.marks[axis]
        points = self.place(np.array([_moved(corner, axis, mark) for mark in marks]))
        length = np.linalg.norm(camera.see(points[-1] - points[0])[:2])
        if length < 0.15:  # seen end on, or the path is level
            return []
        stride = int(np.ceil(0.14 * (len(marks) - 1) / length))
        outwards = outwards / max(float(np.linalg.norm(camera.see(outwards)[:2])), 0.3)
        numbers = [
            (point + 0.11 * outwards, style.number(mark))
            for point, mark in zip(points, marks, strict=True)
        ]
        if axis == 2:  # the lowest would meet the floor's own numbers
            return [*numbers[stride::stride], (points[-1] + [0, 0, 0.1], self.names[2])]
        return [*numbers[::stride], (points.mean(axis=0) + 0.3 * outwards, self.names[axis])]


def _moved(point: Array, axis: int, to: float) -> Array:
    return np.where(np.arange(3) == axis, to, point)
