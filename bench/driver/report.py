"""Markdown on standard output, written as the figures come in."""

import os
import platform
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from .session import Session


def figure(value: float) -> str:
    """Three digits, or all that come before the point."""
    return f"{value:.0f}" if value >= 100 else f"{value:#.3g}".rstrip(".")


@dataclass(frozen=True)
class Goal:
    what: str
    measured: float
    bound: float
    at_most: bool = False

    def cells(self) -> list[str]:
        met = self.measured <= self.bound if self.at_most else self.measured >= self.bound
        goal = f"{'at most' if self.at_most else 'at least'} {self.bound:g}"
        return [self.what, goal, figure(self.measured), "yes" if met else "**no**"]


def paragraph(text: str) -> None:
    print(text, end="\n\n", flush=True)


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    row(*header)
    row(*["---"] * len(header))
    for cells in rows:
        row(*cells)
    print()


def speed(nanoseconds: float, baseline: float) -> list[str]:
    return [f"{nanoseconds:.2f}", f"{baseline / nanoseconds:.2f}"]


def best_of(rounds: int) -> str:
    return f"What is compared takes turns, and each time is the best of {rounds}."


def goals(listed: Iterable[Goal]) -> None:
    paragraph("### Goals")
    table(["", "goal", "measured", "met"], (goal.cells() for goal in listed))


def setting_in(path: Path, name: str) -> str:
    """The value on the first `NAME: VALUE` or `NAME=VALUE` line of a file."""
    found = re.search(rf"^{name}\s*[:=]\s*(.+)", path.read_text(), re.MULTILINE)
    return found[1] if found else "unknown"


def machine(session: Session) -> None:
    processor = setting_in(Path("/proc/cpuinfo"), "model name")
    compiler = setting_in(session.build / "CMakeCache.txt", r"CMAKE_C_COMPILER:\w+")
    paragraph("# Benchmarks")
    if session.quick:
        paragraph("The quick form: sizes are small and nothing is repeated, so figures are rough.")
    table(
        ["machine", ""],
        [
            ["processor", f"{processor}, {platform.machine()}"],
            ["CPUs", str(len(os.sched_getaffinity(0)))],
            ["load before the run", f"{os.getloadavg()[0]:.2f}"],
            ["compiler", session.measure([compiler, "--version"]).output.splitlines()[0]],
            ["program", session.teetotum("--version").output.strip()],
        ],
    )
    paragraph(f"```text\n{session.teetotum('devices').output.strip()}\n```")
