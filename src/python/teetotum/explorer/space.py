"""Rotations, and an orthographic camera. Matplotlib's own 3-D axes are too slow to animate."""

import math
from dataclasses import dataclass

import numpy as np

from .solids import Solid
from .style import Array

LIGHT = np.array([-0.35, 0.55, 0.76])  # as the camera sees it


def turn_about(axis: int, angle: Array) -> Array:
    i, j = (axis + 1) % 3, (axis + 2) % 3
    matrix = np.zeros((*angle.shape, 3, 3))
    matrix[..., axis, axis] = 1
    matrix[..., i, i] = matrix[..., j, j] = np.cos(angle)
    matrix[..., j, i] = np.sin(angle)
    matrix[..., i, j] = -np.sin(angle)
    return matrix


def from_euler(phi: Array, theta: Array, psi: Array) -> Array:
    """Body axes to world axes, for each time."""
    return np.asarray(turn_about(2, phi) @ turn_about(0, theta) @ turn_about(2, psi))


def from_quaternion(w: Array, x: Array, y: Array, z: Array) -> Array:
    half = [
        [0.5 - y * y - z * z, x * y - w * z, x * z + w * y],
        [x * y + w * z, 0.5 - x * x - z * z, y * z - w * x],
        [x * z - w * y, y * z + w * x, 0.5 - x * x - y * y],
    ]
    return 2 * np.array(half, dtype=np.float64).transpose(2, 0, 1)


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
