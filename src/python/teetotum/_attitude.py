"""Attitudes as matrices that take body axes to world axes, one for each time."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

QUATERNION = ("qw", "qx", "qy", "qz")
EULER_ANGLES = ("phi", "theta", "psi")


def _turn_about(axis: int, angle: Array) -> Array:
    i, j = (axis + 1) % 3, (axis + 2) % 3
    matrix = np.zeros((*angle.shape, 3, 3))
    matrix[..., axis, axis] = 1
    matrix[..., i, i] = matrix[..., j, j] = np.cos(angle)
    matrix[..., j, i] = np.sin(angle)
    matrix[..., i, j] = -np.sin(angle)
    return matrix


def from_euler(phi: Array, theta: Array, psi: Array) -> Array:
    return np.asarray(_turn_about(2, phi) @ _turn_about(0, theta) @ _turn_about(2, psi))


def from_quaternion(w: Array, x: Array, y: Array, z: Array) -> Array:
    half = [
        [0.5 - y * y - z * z, x * y - w * z, x * z + w * y],
        [x * y + w * z, 0.5 - x * x - z * z, y * z - w * x],
        [x * z - w * y, y * z + w * x, 0.5 - x * x - y * y],
    ]
    return 2 * np.array(half, dtype=np.float64).transpose(2, 0, 1)
