"""A chaos map, at equal error beside heyoka's variational equations."""

from . import report
from .accuracy import State
from .contenders import Problem, Teetotum, start_heyoka
from .precision import Race
from .separable import FULL, QUICK, STATE
from .session import BENCH, Session, Study

DURATION = 1000
MEMBERS = 1024  # for heyoka
MORE_FOR_TEETOTUM = 32  # it is timed with its start-up and its estimate of the error
REGULAR = 7  # the most that the logarithm of a checked member's stretch may be
TARGETS = (1e-3, 1e-6)
FORM = "chaos/one_tangent"


def error_in_stretch(final: State, truth: State) -> float:
    """A chaotic member has no exponent that two programs could agree on."""
    return abs(final[0] - truth[0]) * DURATION if truth[0] * DURATION < REGULAR else 0


def run(session: Session) -> None:
    sizes = QUICK if session.quick else FULL
    study, count = Study(BENCH / "chaos_map.yaml"), MEMBERS // sizes.fraction
    # After so short a time, the state is the start to the last bit.
    members = session.solve(study.but(samples=count, duration=1e-30, step=1e-30))
    starts = [[float(member[name]) for name in STATE] for member in members]
    problem = Problem(study, ["lyapunov_1"], starts, DURATION, MORE_FOR_TEETOTUM * count)
    report.paragraph("## A chaos map")
    report.paragraph(
        "bench/chaos_map.yaml, on one thread. The error is the largest in the logarithm of a "
        f"tangent's stretch, over the regular orbits among the first {sizes.checked} members, "
        "against heyoka in long double. Teetotum's whole process is timed, and it renormalizes "
        "and finds MEGNO at every step. heyoka's batch mode only integrates one tangent. "
        f"{report.best_of(sizes.rounds)}"
    )
    with start_heyoka(session, "chaos", (FORM,)) as heyoka:
        truths = heyoka.reference(problem.first(sizes.checked), FORM)
        race = Race(truths, error_in_stretch, 1, sizes.rounds)
        contenders = (Teetotum(session, ("split6", "split8")), heyoka)
        found = [race.run("Chaos map", contenders, problem, target) for target in TARGETS]
    report.goals(standing.goal(2, "heyoka") for standing in found)
