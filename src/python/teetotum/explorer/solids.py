"""The shapes that are drawn, in body axes and within the unit sphere."""

from dataclasses import dataclass

import numpy as np
from matplotlib.colors import to_rgb

from .style import AXIS_COLOURS, Array

# Radius and height up the outline of a top, from its point to the end of its stem.
TOP_OUTLINE = np.array(
    [
        (0.0, 0.0), (0.03, 0.07), (0.06, 0.15), (0.13, 0.24), (0.23, 0.32), (0.33, 0.39),
        (0.39, 0.45), (0.40, 0.49), (0.38, 0.53), (0.30, 0.58), (0.18, 0.62), (0.07, 0.64),
        (0.035, 0.67), (0.03, 0.80), (0.035, 0.94), (0.03, 0.98), (0.0, 1.0),
    ]
)  # fmt: skip
TOP_PAINTED = range(3, 11)  # the bands of the outline that are not bare wood
TOP_SECTORS = 32
WOOD, CREAM, RED = map(to_rgb, ("#b98a55", "#f6e7c8", "#d1412f"))
THINNEST = 0.03  # of a box's longest side, so that a plate or a rod still shows


@dataclass(frozen=True)
class Solid:
    faces: Array  # [face, corner, xyz], anticlockwise from outside
    colours: Array  # [face, rgb]


def top() -> Solid:
    """Striped to show its spin."""
    turn = np.linspace(0, 2 * np.pi, TOP_SECTORS + 1)
    radius, height = TOP_OUTLINE.T[:, :, None]
    rings = np.stack(np.broadcast_arrays(radius * np.cos(turn), radius * np.sin(turn), height), -1)
    faces = np.stack([rings[:-1, :-1], rings[:-1, 1:], rings[1:, 1:], rings[1:, :-1]], axis=2)
    colours = np.tile(WOOD, (len(faces), TOP_SECTORS, 1))
    colours[TOP_PAINTED] = [RED if 4 * i // TOP_SECTORS % 2 else CREAM for i in range(TOP_SECTORS)]
    return Solid(faces.reshape(-1, 4, 3), colours.reshape(-1, 3))


def box(inertia: Array) -> Solid:
    """The uniform box with this tensor, but for its size. A face has its nearest axis's colour."""
    moments, axes = np.linalg.eigh(inertia)
    axes[:, 0] *= np.linalg.det(axes)
    sides = np.sqrt(np.maximum(moments.sum() - 2 * moments, 0))
    sides = np.maximum(sides, THINNEST * sides.max())
    edges = (0.8 * sides / np.linalg.norm(sides) * axes).T
    faces, colours = [], []
    for i in range(3):
        out, u, v = np.roll(edges, -i, axis=0)
        colour = np.array(to_rgb(AXIS_COLOURS[np.abs(out).argmax()]))
        for sign in (1, -1):
            w = sign * v
            faces.append(sign * out + np.array([-u - w, u - w, u + w, w - u]))
            colours.append(colour + (1 - colour) * (0.35 if sign * out.sum() > 0 else 0.55))
    return Solid(np.array(faces), np.array(colours))
