"""The top's splitting methods on W at equal error, beside Boost.odeint and heyoka."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from . import report
from .accuracy import State, rotation_angle
from .contenders import Contender, Odeint, Problem, Teetotum, start_heyoka
from .precision import Race, describe_rules
from .results import Standing
from .session import Member, Session
from .tops import W

METHODS = ("split4", "split6", "split8")
ATTITUDE = ["phi", "theta", "psi"]


@dataclass(frozen=True)
class Sizes:
    samples: dict[int, dict[float, int]]  # Teetotum's members, for each duration and target
    starts: dict[int, int]  # the peers' members, for each duration
    checked: int
    heats: int
    rounds: int


FULL = Sizes(
    samples={
        14: {1e-3: 2**21, 1e-6: 2**20, 1e-9: 2**19, 1e-12: 2**18},
        1000: {1e-3: 2**15, 1e-6: 2**14, 1e-9: 2**13},
    },
    starts={14: 8192, 1000: 256},
    checked=64,
    heats=2,
    rounds=3,
)
QUICK = Sizes({14: {1e-3: 2**19, 1e-6: 2**18}}, starts={14: 4096}, checked=16, heats=1, rounds=1)


def start(member: Member) -> State:
    """The tilt, and the rates in body axes."""
    theta, phi_dot, theta_dot, psi_dot = (
        float(member[f"{name}_0"]) for name in ("theta", "phi_dot", "theta_dot", "psi_dot")
    )
    return [theta, theta_dot, phi_dot * math.sin(theta), psi_dot + phi_dot * math.cos(theta)]


def races(session: Session, sizes: Sizes, duration: int) -> Iterator[Standing]:
    members = session.solve(W.but(samples=sizes.starts[duration], duration=0.01))
    starts = [start(member) for member in members]
    forms = ("quaternion", "reduced")
    odeints = [Odeint(session, "top", (form,), f"odeint's {form} form") for form in forms]
    with start_heyoka(session, "top", forms) as heyoka:
        contenders: list[Contender] = [Teetotum(session, METHODS), *odeints, heyoka]
        problem = Problem(W, ATTITUDE, starts, duration, len(starts))
        truths = heyoka.reference(problem.first(sizes.checked))
        race = Race(truths, rotation_angle, sizes.heats, sizes.rounds)
        for target, samples in sizes.samples[duration].items():
            sized = replace(problem, samples=samples)
            yield race.run(f"The top over {duration} s", contenders, sized, target)


def run(session: Session) -> list[Standing]:
    sizes = QUICK if session.quick else FULL
    report.paragraph("## Splitting on W")
    describe_rules(W, "rotation angle from the true final attitude", sizes.checked, sizes.rounds)
    found = [standing for duration in sizes.samples for standing in races(session, sizes, duration)]
    report.goals(standing.goal(1) for standing in found)
    return found
