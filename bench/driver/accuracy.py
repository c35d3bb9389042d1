"""How far computed states are from true ones."""

import math
from collections.abc import Callable, Iterable, Sequence

State = list[float]
Distance = Callable[[State, State], float]


def largest(errors: Iterable[float]) -> float:
    """Unlike `max`, never passes over a NaN."""
    return max(math.inf if math.isnan(error) else error for error in errors)


def largest_difference(state: State, truth: State) -> float:
    return largest(abs(x - y) for x, y in zip(state, truth, strict=True))


def largest_error(distance: Distance, states: Sequence[State], truths: Sequence[State]) -> float:
    return largest(distance(state, truth) for state, truth in zip(states, truths, strict=True))


def quaternion(attitude: State) -> State:
    """Of unit length, from one of any length, or from the z-x-z angles phi, theta and psi."""
    if len(attitude) == 4:
        return [x / math.hypot(*attitude) for x in attitude]
    phi, theta, psi = (angle / 2 for angle in attitude)
    c, s = math.cos(theta), math.sin(theta)
    total, difference = phi + psi, phi - psi
    return [
        c * math.cos(total),
        s * math.cos(difference),
        s * math.sin(difference),
        c * math.sin(total),
    ]


def rotation_angle(attitude: State, truth: State) -> float:
    """Of the turn from one to the other. A run that blew up is infinitely far off."""
    if not 0 < math.hypot(*attitude) < math.inf:
        return math.inf
    p, q = quaternion(attitude), quaternion(truth)
    # The chord keeps the digits of a small angle, which the dot product loses.
    chord = min(math.dist(p, q), math.dist(p, [-x for x in q]))
    return 4 * math.asin(chord / 2)
