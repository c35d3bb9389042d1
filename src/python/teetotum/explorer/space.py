"""An orthographic camera. Matplotlib's own 3-D axes are too slow to animate."""

import math
from dataclasses import dataclass

import numpy as np

from .solids import Solid
from .style import Array

LIGHT = np.array([-0.35, 0.55, 0.76])  # as the camera sees it


@dataclass
class Camera:
    azimuth: float = math.radians(-60)
    elevation: float = math.radians(24)

    def turn(self, right: float, up: float) -> None:
        self.azimuth -= right
        self.elevation = min(max(self.elevation - up, -math.pi / 2), math.pi / 2)

    def see(self, points: Array) -> Array:
        """Components to the right, upwards, and towards the viewer."""
        a, e = self.azimuth, self.elevation
        right = np.array([-math.sin(a), math.cos(a), 0])
        up = np.array([-math.sin(e) * math.cos(a), -math.sin(e) * math.sin(a), math.cos(e)])
        near = np.array([math.cos(e) * math.cos(a), math.cos(e) * math.sin(a), math.sin(e)])
        return np.asarray(points @ np.array([right, up, near]).T)


def shade(seen: Solid) -> Solid:
    """The faces that look at the camera, lit, and with the farthest first."""
    faces = seen.faces
    normals = np.cross(faces[:, 2] - faces[:, 0], faces[:, 3] - faces[:, 1])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    facing = np.flatnonzero(normals[:, 2] > 0)
    order = facing[np.argsort(faces[facing, :, 2].mean(axis=1))]
    brightness = 0.6 + 0.4 * np.clip(normals[order] @ LIGHT, 0, 1)
    return Solid(faces[order], seen.colours[order] * brightness[:, None])
