#!/usr/bin/env python3
"""Checks and refits a split method of the top, such as kernels/methods/top/split8.h.

Needs NumPy and SciPy. A method's order fixes most of its coefficients, and the rest make the error
least over tops of every tilt, with spins up to six times the pace of gravity. The kernels' sets
are the best minima that some hundreds of random starts led to.
"""

import argparse
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from math import prod
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares

Array = NDArray[np.float64]

LISTS = ("kick_weights", "first_correctors", "second_correctors", "drift_weights")
CONDITION_WEIGHT = 1e3
TOPS, STEPS, FINER = 16, 16, 8


@dataclass(frozen=True)
class Tree:
    """A term in the series of a force: its derivative along velocities and along earlier terms."""

    velocities: int
    branches: tuple["Tree", ...]
    order: int

    @property
    def exact(self) -> float:
        """The term's coefficient in the true force."""
        return prod(b.exact / (b.order * (b.order + 1)) for b in self.branches)


def trees_up_to(order: int) -> list[Tree]:
    trees: list[Tree] = []
    for size in range(1, order + 1):
        smaller = list(trees)
        for count in range(size // 2 + 1):
            for branches in itertools.combinations_with_replacement(smaller, count):
                velocities = size - 1 - sum(branch.order + 1 for branch in branches)
                if velocities >= 0:
                    trees.append(Tree(velocities, branches, size))
    return trees


def unfold(halves: Array, drifts: int) -> list[Array]:
    """The whole of each symmetric list."""
    kicks = drifts // 2 + 1
    parts = np.split(halves, [kicks, 2 * kicks, 3 * kicks])
    lengths = [drifts + 1] * 3 + [drifts]
    return [np.concatenate([p, p[: n - len(p)][::-1]]) for p, n in zip(parts, lengths, strict=True)]


def conditions(lists: list[Array], trees: list[Tree]) -> Iterator[float]:
    """Those of a Runge-Kutta-Nystrom method, with the correctors as derivatives of the force."""
    weights, first, second, drifts = lists
    times = np.concatenate([[0], np.cumsum(drifts)])
    yield times[-1] - 1
    known: dict[Tree, tuple[Array, Array, Array]] = {}
    for tree in trees:
        force, slope, bend = times**tree.velocities, 0 * times, 0 * times
        for place, along, further in (known[branch] for branch in tree.branches):
            bend = bend * place + slope * along + force * further
            slope = slope * place + force * along
            force = force * place
        velocity = np.cumsum(weights * force + 2 * (first * slope + second * bend))
        known[tree] = np.concatenate([[0], np.cumsum(drifts * velocity[:-1])]), force, slope
        yield velocity[-1] - tree.exact / tree.order


def advance(lists: list[Array], step: float, steps: int) -> Array:
    """As kernels/methods/top/stages.h does it, for tops with m g l / I1 = 2.45."""
    shares = np.arange(1, TOPS + 1) * np.sqrt([[2], [5], [7]]) % 1
    tilt, (swing, nod) = np.arccos(1 - 2 * shares[0]), 2 * shares[1:] - 1
    spin = 10 * np.sqrt((np.arange(TOPS) + 0.5) / TOPS)
    s, c, beta = np.sin(tilt), np.cos(tilt), 2.45 * step**2 / 4
    wx, wy, wz = step / 2 * np.array([nod, s * (swing * c - spin), swing * s * s + spin * c])
    qw, qx, qy, qz = np.cos(tilt / 2), np.sin(tilt / 2), 0 * s, 0 * s
    for weight, first, second, drift in [*itertools.zip_longest(*lists, fillvalue=0)] * steps:
        lean = beta * (1 - 2 * (qx * qx + qy * qy))
        strength = beta * (4 * weight + 32 * first * lean + 64 * second * (3 * lean**2 - beta**2))
        wx, wy = wx + strength * (qw * qx - qz * qy), wy + strength * (qw * qy + qz * qx)
        size = np.sqrt(wx * wx + wy * wy + wz * wz)
        w, (x, y, z) = np.cos(drift * size), np.sin(drift * size) / size * np.array([wx, wy, wz])
        qw, qx, qy, qz = (
            w * qw - x * qx - y * qy - z * qz,
            w * qx + x * qw + y * qz - z * qy,
            w * qy - x * qz + y * qw + z * qx,
            w * qz + x * qy - y * qx + z * qw,
        )
    return np.concatenate([qw, qx, qy, qz])


def read_kernel(text: str) -> tuple[int, int, Array]:
    """Its order, its count of drifts, and the halves of its lists, end to end."""
    order, drifts = (int(re.findall(rf"{name} = (\d+)", text)[0]) for name in ("ORDER", "DRIFTS"))
    kicks = [row.split(",") for row in re.findall(r"KICK\((.*)\)", text)]
    halves = [float(cell) for column in zip(*kicks, strict=True) for cell in column]
    halves += [float(weight) for weight in re.findall(r"DRIFT\((.*?),", text)]
    return order, drifts, np.array(halves)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kernel", type=Path)
    parser.add_argument("--step", type=float, default=0.3, help="at which the error counts")
    parser.add_argument("--refit", action="store_true")
    arguments = parser.parse_args()
    order, drifts, halves = read_kernel(arguments.kernel.read_text())
    trees = trees_up_to(order)
    truth = advance(unfold(halves, drifts), arguments.step / FINER, STEPS * FINER)

    def misses(trial: Array) -> tuple[Array, Array]:
        lists = unfold(trial, drifts)
        return np.array([*conditions(lists, trees)]), advance(lists, arguments.step, STEPS) - truth

    def weighed(trial: Array) -> Array:
        unmet, errors = misses(trial)
        return np.concatenate([CONDITION_WEIGHT * unmet, errors])

    if arguments.refit:
        halves = least_squares(weighed, halves, "3-point", method="lm", max_nfev=2000).x
        for name, whole in zip(LISTS, unfold(halves, drifts), strict=True):
            print(name, whole[: (len(whole) + 1) // 2].tolist())
    unmet, errors = (np.abs(miss).max() for miss in misses(halves))
    print(f"order {order} holds to {unmet:.0e}; the error after {STEPS} steps is {errors:.1e}")


if __name__ == "__main__":
    main()
