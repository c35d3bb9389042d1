"""The top's splitting methods on W at equal error, beside Boost.odeint and heyoka."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from . import report
from .accuracy import State, rotation_angle
from .contenders import Contender, Odeint, Problem, Teetotum, start_heyoka
from .precision import Race, Result, describe_rules, report_results
from .report import Goal
from .session import Member, Session
from .tops import W

METHODS = ("split4", "split6", "split8")
ATTITUDE = ["phi", "theta", "psi"]

# For each duration, Teetotum's speed over each peer's in their order, where there is a goal.
GOALS = {14: [1.5], 1000: [2, 1.25, 1.25]}

Results = dict[tuple[int, float], list[Result]]  # for each duration and target


@dataclass(frozen=True)
class Sizes:
    samples: dict[int, dict[float, int]]  # Teetotum's members, for each duration and target
    starts: dict[int, int]  # the peers' members, for each duration
    checked: int
    heats: int
    rounds: int


FULL = Sizes(
    samples={
        14: {1e-3: 2**20, 1e-6: 2**18, 1e-9: 2**17, 1e-12: 2**16},
        1000: {1e-3: 8192, 1e-6: 4096, 1e-9: 2048},
    },
    starts={14: 8192, 1000: 256},
    checked=64,
    heats=2,
    rounds=3,
)
QUICK = Sizes({14: {1e-3: 128, 1e-6: 128}}, starts={14: 128}, checked=8, heats=1, rounds=1)


def start(member: Member) -> State:
    """The tilt, and the rates in body axes."""
    theta, phi_dot, theta_dot, psi_dot = (
        float(member[f"{name}_0"]) for name in ("theta", "phi_dot", "theta_dot", "psi_dot")
    )
    return [theta, theta_dot, phi_dot * math.sin(theta), psi_dot + phi_dot * math.cos(theta)]


def races(session: Session, sizes: Sizes, duration: int) -> Iterator[tuple[float, list[Result]]]:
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
            yield target, race.run(contenders, replace(problem, samples=samples), target)


def case(duration: int, target: float) -> str:
    return f"{duration} s at {target:.0e}"


def summarize(results: Results) -> None:
    report.paragraph("### Microseconds for one member")
    report.table(
        ["", *(case(*key) for key in results)],
        (
            [row[0].contender.name, *(report.figure(result.microseconds) for result in row)]
            for row in zip(*results.values(), strict=True)
        ),
    )
    report.goals(
        Goal(
            f"Speed over {peer.contender.name}, {case(duration, target)}",
            peer.microseconds / ours.microseconds,
            bound,
        )
        for (duration, target), (ours, *peers) in results.items()
        for peer, bound in zip(peers, GOALS[duration], strict=False)
    )


def run(session: Session) -> None:
    sizes = QUICK if session.quick else FULL
    report.paragraph("## Splitting on W, at equal error")
    describe_rules(W, "rotation angle from the true final attitude", sizes.checked, sizes.rounds)
    results: Results = {}
    for duration, samples in sizes.samples.items():
        for target, found in races(session, sizes, duration):
            report.paragraph(
                f"### Over {case(duration, target)}, on {samples[target]:,} members "
                f"({sizes.starts[duration]:,} for the peers)"
            )
            report_results(found)
            results[duration, target] = found
    summarize(results)
