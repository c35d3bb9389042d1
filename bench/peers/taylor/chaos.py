"""The first Lyapunov exponent of bench/chaos_map.yaml, by heyoka's variational equations."""

import heyoka
import numpy as np

from .batch import Array, Form, run_peer
from .section import EQUATIONS

# Teetotum's first tangent vector, since an exponent over a finite time depends on it.
SEED = 2 * (np.arange(1, 5) ** 2 * 0.6180339887498949 % 1) - 1


def enter(start: Array) -> Array:
    return np.vstack([start, np.outer(SEED / np.linalg.norm(SEED), np.ones_like(start[0]))])


def exponent(state: Array, _start: Array, time: float) -> Array:
    """No stretch outgrows a double here, so heyoka is spared renormalizing, and MEGNO too."""
    return np.log(np.sum(state[4:] ** 2, axis=0, keepdims=True)) / (2 * time)


if __name__ == "__main__":
    one_tangent = heyoka.var_ode_sys(EQUATIONS, [EQUATIONS[0][0]]).sys
    run_peer({"chaos/one_tangent": Form(one_tangent, enter, exponent)})
