"""The valve of bench/sweeps/valve.yaml. A start is the flow, and a result is the last pressure.

heyoka acts on an event by calling back. The time in the callbacks, and the cost of the calls into
Python, are measured and taken off, which leaves what a C++ program would take.
"""

import sys
import time
from typing import Any

import heyoka
import numpy as np
from heyoka import par

from .batch import IN_LONG_DOUBLE, Array, follow, propagate, serve

lift, speed, pressure = heyoka.make_vars("lift", "speed", "pressure")
FLOW, GOING = par[0], par[1]  # a member that has ended stands still
EQUATIONS = [
    (lift, GOING * speed),
    (speed, GOING * (-1.25 * speed - (lift + 10) + pressure)),
    (pressure, 20 * GOING * (FLOW - lift * heyoka.sqrt(pressure))),
]
FIRINGS = 2048 + 64
FALLING, EITHER = heyoka.event_direction.negative, heyoka.event_direction.any


class Valves:
    """A batch of them, or one in long double. `way` is that of the turning points it is told of."""

    def __init__(self, width: int, tolerance: float, way: Any) -> None:
        self.alone = width == IN_LONG_DOUBLE
        self.start = [0.2, 0, tolerance / 10]  # the root has no Taylor series at 0
        self.calls, self.seconds_in_calls = 0, 0.0
        self.counts, self.finals = [0] * (width or 1), [0.0] * (width or 1)
        # heyoka copies its callbacks deeply, and would copy this object with a bound method.
        impact, turn = (lambda *given: self.impact(*given)), (lambda *given: self.turn(*given))
        real = np.longdouble
        self.integrator = (
            heyoka.taylor_adaptive(
                EQUATIONS,
                np.array(self.start, real),
                t_events=[heyoka.t_event(lift, callback=impact, direction=FALLING, fp_type=real)],
                nt_events=[heyoka.nt_event(speed, turn, direction=way, fp_type=real)],
                fp_type=real,
                tol=real(tolerance),
            )
            if self.alone
            else heyoka.taylor_adaptive_batch(
                EQUATIONS,
                np.ones((3, width)),
                t_events=[heyoka.t_event_batch(lift, callback=impact, direction=FALLING)],
                nt_events=[heyoka.nt_event_batch(speed, turn, direction=way)],
                tol=tolerance,
                fast_math=True,
                force_avx512=True,
            )
        )
        self.state = self.integrator.state.reshape(3, -1)
        self.pars = self.integrator.pars.reshape(2, -1)

    def count(self, lane: int, at: float | None) -> None:
        self.counts[lane] += 1
        if self.counts[lane] == FIRINGS:
            state = self.state if at is None else self.integrator.update_d_output(at)
            self.finals[lane], self.pars[1, lane] = state.reshape(3, -1)[2, lane], 0

    def impact(self, _integrator: Any, _sign: int, lane: int = 0) -> bool:
        began = time.perf_counter()
        self.state[1, lane] *= -0.8
        self.count(lane, None)
        self.calls += 1
        self.seconds_in_calls += time.perf_counter() - began
        return True

    def turn(self, _integrator: Any, at: float, sign: int, lane: int = 0) -> None:
        began = time.perf_counter()
        if sign < 0 and at > 0:
            self.count(lane, at)
        self.calls += 1
        self.seconds_in_calls += time.perf_counter() - began

    def run(self, flows: Array, duration: float) -> tuple[float, Array]:
        self.pars[0], self.pars[1] = flows, 1
        self.counts, self.seconds_in_calls = [0] * len(flows), 0.0
        self.integrator.reset_cooldowns()
        seconds = 0.0
        if self.alone:
            follow(self.integrator, self.start, duration)
        else:
            seconds = propagate(self.integrator, np.array(self.start)[:, None], duration)
            if self.integrator.time.min() < duration:
                sys.exit(f"heyoka gave up on the flows {flows}")
        finals = np.where(self.pars[1] == 0, self.finals, self.state[2])
        return seconds - self.seconds_in_calls, finals

    def run_all(self, flows: Array, duration: float) -> tuple[float, Array]:
        width = len(self.counts)
        padded = np.pad(flows, (0, -len(flows) % width), mode="edge")
        seconds, finals = zip(
            *(self.run(f, duration) for f in padded.reshape(-1, width)), strict=True
        )
        return sum(seconds), np.concatenate(finals)[None, : len(flows)]


def answer(
    _form: str, width: int, tolerance: float, duration: float, starts: Array
) -> tuple[float, Array]:
    once = Valves(width, tolerance, FALLING)
    seconds, finals = once.run_all(starts[0], duration)
    if once.alone:
        return seconds, finals
    # heyoka finds every root before it looks at the direction, so `any` only adds calls.
    twice = Valves(width, tolerance, EITHER)
    more_seconds, _ = twice.run_all(starts[0], duration)
    return seconds - once.calls * (more_seconds - seconds) / (twice.calls - once.calls), finals


if __name__ == "__main__":
    serve(answer)
