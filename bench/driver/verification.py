"""Whether the members that claim a tolerance meet it, each against heyoka in long double."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from . import report
from .ensembles import BODIES, RACED, REGULAR_SHARE, Ensemble, Reference, has_failed, solve
from .report import Goal
from .session import Member, Session

FULL, QUICK = (1e-3, 1e-6, 1e-10), (1e-6,)
USUAL = 1e-6

HEADER = [
    "ensemble",
    "tolerance",
    "method",
    "members",
    "claim it",
    "of those, miss",
    "worst claim",
    "flagged",
    "of those, within",
    "failed",
]


@dataclass(frozen=True)
class Tally:
    """Of some members. The lists hold true errors, as multiples of the tolerance."""

    claimed: list[float]
    flagged: list[float]
    failed: int

    @property
    def members(self) -> int:
        return len(self.claimed) + len(self.flagged) + self.failed

    @property
    def misses(self) -> int:
        return sum(error > 1 for error in self.claimed)

    def cells(self) -> list[str]:
        worst = f"{max(self.claimed):.3g}" if self.claimed else "-"
        within = sum(error <= 1 for error in self.flagged)
        before = self.members, len(self.claimed), self.misses
        after = len(self.flagged), within, self.failed
        return [*(f"{n:,}" for n in before), worst, *(f"{n:,}" for n in after)]


@dataclass(frozen=True)
class Trial:
    name: str
    tolerance: float
    method: str
    regular: Tally
    chaotic: Tally

    def cells(self, tally: Tally) -> list[str]:
        return [self.name, f"{self.tolerance:.0e}", self.method, *tally.cells()]


def count(ensemble: Ensemble, pairs: Sequence[tuple[Member, Reference]], tolerance: float) -> Tally:
    claimed: list[float] = []
    flagged: list[float] = []
    for member, reference in pairs:
        if not has_failed(member):
            error = ensemble.distance(ensemble.final(member), reference.truth)
            claims = float(member["estimated_error"]) <= tolerance
            (claimed if claims else flagged).append(error / tolerance)
    return Tally(claimed, flagged, len(pairs) - len(claimed) - len(flagged))


def trials_of(session: Session, ensemble: Ensemble) -> Iterator[Trial]:
    problem = ensemble.problem(session)
    references = ensemble.references(session, problem)
    for tolerance in QUICK if session.quick else FULL:
        run = solve(session, problem.study.but(tolerance=tolerance, verify="each"))
        pairs = list(zip(run.members, references, strict=True))
        regular = [pair for pair in pairs if pair[1].is_regular(tolerance)]
        chaotic = [pair for pair in pairs if not pair[1].is_regular(tolerance)]
        tallies = (count(ensemble, part, tolerance) for part in (regular, chaotic))
        yield Trial(ensemble.name, tolerance, run.method, *tallies)


def goals(trials: Sequence[Trial]) -> list[Goal]:
    """Each is for the worst row, so that easy ensembles cannot cover for a hard one."""
    claiming = [trial.regular for trial in trials if trial.regular.claimed]
    usual = [t.regular for t in trials if t.tolerance == USUAL and t.regular.members]
    missing = max((100 * t.misses / len(t.claimed) for t in claiming), default=math.nan)
    worst = max((max(t.claimed) for t in claiming), default=math.nan)
    flagged = max((100 * len(t.flagged) / t.members for t in usual), default=math.nan)
    return [
        Goal("Percent of regular claims that miss, in the worst row", missing, 0.1, at_most=True),
        Goal("Worst regular claim, over the tolerance", worst, 10, at_most=True),
        Goal(
            f"Percent needlessly flagged at {USUAL:g}, in the worst row", flagged, 2, at_most=True
        ),
    ]


def run(session: Session) -> None:
    chosen = [ensemble for ensemble in RACED + BODIES if session.wants(ensemble.name)]
    if not chosen:
        return
    report.paragraph("## Each member's claim to the tolerance")
    report.paragraph(
        "The studies of bench/mixed, with every member set against heyoka in long double. A member "
        "claims the tolerance if its `estimated_error` is within it, and is flagged otherwise. The "
        "worst claim is the largest true error among the claims, over the tolerance. A member is "
        "regular if a relative nudge of 1e-15 to its start (for the racket, at 16 times) moves "
        f"the reference by under {REGULAR_SHARE:g} of the tolerance. It could then have met it, so "
        "a flag is needless."
    )
    trials: list[Trial] = []

    def rows_as_they_come() -> Iterator[list[str]]:
        for ensemble in chosen:
            for trial in trials_of(session, ensemble):
                trials.append(trial)
                yield trial.cells(trial.regular)

    report.paragraph("### Regular members")
    report.table(HEADER, rows_as_they_come())
    if chaotic := [trial.cells(trial.chaotic) for trial in trials if trial.chaotic.members]:
        report.paragraph("### Members that are chaotic, or too sensitive for the tolerance")
        report.table(HEADER, chaotic)
    report.goals(goals(trials))
