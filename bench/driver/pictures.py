"""The time and memory that `teetotum plot` takes for large results."""

from collections.abc import Iterator

from . import report
from .report import Goal
from .session import Outcome, Session, Setting, Study
from .tops import W

MOST_SECONDS = 10  # for a million members


def studies(members: int) -> dict[str, Study]:
    """A picture's cost does not depend on the duration, so it is short."""
    brief = W.but(duration=0.02)
    fixed = brief.but(samples=1, phi_dot_0=0, theta_dot_0=0)

    def axis(low: float, high: float, count: float) -> str:
        return f"{{from: {low}, to: {high}, count: {round(count)}}}"

    side = members**0.5
    return {
        "Monte Carlo": brief.but(samples=members),
        "heat maps": fixed.but(theta_0=axis(0.6, 1.2, side), psi_dot_0=axis(4, 8, side)),
        "curves": fixed.but(theta_0=axis(0.6, 1.2, members), psi_dot_0=5),
    }


def plot(session: Session, study: Study) -> Outcome:
    result = session.scratch / "picture.nc"
    session.run(study, "-o", str(result), setting=Setting(threads=2))
    python = session.build / "venv" / "bin" / "python"
    outcome = session.measure([str(python), "-m", "teetotum", "plot", str(result), "--force"])
    result.unlink()
    return outcome


def run(session: Session) -> None:
    sizes = (10**4,) if session.quick else (10**6, 10**7)
    seconds: list[float] = []

    def rows() -> Iterator[list[str]]:
        for members in sizes:
            for kind, study in studies(members).items():
                outcome = plot(session, study)
                if members == sizes[0]:
                    seconds.append(outcome.seconds)
                figures = map(report.figure, (outcome.seconds, outcome.peak_megabytes))
                yield [kind, f"{members:,}", *figures]

    report.paragraph("## Pictures")
    report.paragraph("The whole `teetotum plot` process, to PNG, once each.")
    report.table(["picture", "members, about", "s", "peak MB"], rows())
    what = f"Seconds for the slowest picture of {sizes[0]:,} members"
    report.goals([Goal(what, max(seconds), MOST_SECONDS, at_most=True)])
