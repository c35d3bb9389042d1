"""Whether ten times the job takes more than ten times the time or memory."""

import resource
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from . import report
from .report import Goal
from .session import Session, Study

GROWTH = 10
ROUNDS = 2
TOP = "model: top\nstep: 0.01\n"


@dataclass(frozen=True)
class Cost:
    seconds: float  # of the processor, which other programs disturb less than they do the clock's
    megabytes: float


@dataclass(frozen=True)
class Case:
    what: str
    usual: int
    study: Callable[[int, Path], str]  # from a size, and a folder for any other file
    result: str | None = None
    runs: bool = True  # or else the file is a model, which is only read and derived


def rows(count: int, folder: Path) -> str:
    with (folder / "rows.csv").open("w") as table:
        table.write("label,theta_0 [deg],l\n")
        table.writelines(f"case {i},{20 + i % 4001 / 100},{1 + i % 7}\n" for i in range(count))
    return TOP + "duration: 0.1\ntable: rows.csv\n"


def steps(count: int, _: Path) -> str:
    values = "values: {l: {from: 1, to: 2, count: 64}}\nrecord: [max(theta)]\n"
    return TOP + f"duration: {count / 100}\n" + values


def save_points(count: int, _: Path) -> str:
    values = "values: {l: {from: 1, to: 2, count: 64}}\n"
    return TOP + f"duration: {count / 100}\nsave: {{every: 0.01}}\n" + values


def model(terms: int, _: Path) -> str:
    """Each term has a parameter with a unit and a meaning, a definition and an observable."""

    def section(key: str, line: str) -> str:
        return f"{key}:\n" + "".join(f"  {line.format(i=i)}\n" for i in range(1, terms + 1))

    potential = " + ".join(f"V{i}" for i in range(1, terms + 1))
    return (
        f"coordinates: [x, y]\nlagrangian: x'^2 + y'^2 - ({potential})\nstart: {{x: 1}}\n"
        + section("parameters", "k{i}: 1/{i}^3")
        + section("define", "V{i}: k{i}*(x - y/{i})^4")
        + section("observe", "part{i}: V{i}")
        + section("units", "k{i}: J")
        + section("meanings", "k{i}: stiffness")
    )


def model_in_a_study(terms: int, folder: Path) -> str:
    (folder / "model.yaml").write_text(model(terms, folder))
    return "model: model.yaml\nstep: 0.01\nduration: 1\nsamples: 1000\n"


CASES = [
    Case("table rows, to netCDF", 20_000, rows, "r.nc"),
    Case("table rows, to CSV", 20_000, rows, "r.csv"),
    Case("steps", 20_000, steps),
    Case("save points, with statistics at each", 500, save_points, "r.nc"),
    Case("save points, to CSV", 1000, save_points, "r.csv"),
    Case("terms of a model, read and derived", 100, model, runs=False),
    Case("terms of a model, compiled and run", 4, model_in_a_study, "r.nc"),
]


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(session: Session, case: Case, size: int) -> Cost:
    with tempfile.TemporaryDirectory(dir=session.scratch) as name:
        folder = Path(name)
        path = folder / "case.yaml"
        path.write_text(case.study(size, folder))
        output = ["-o", str(folder / case.result)] if case.result else []
        began = processor_seconds()
        if case.runs:
            outcome = session.run(Study(path), *output, cache=folder / "cache")
        else:
            outcome = session.teetotum("models", str(path))
        return Cost(processor_seconds() - began, outcome.peak_megabytes)


def least_costs(session: Session, case: Case, sizes: list[int]) -> list[Cost]:
    rounds = [[measure(session, case, size) for size in sizes] for _ in range(ROUNDS)]
    return [min(costs, key=lambda cost: cost.seconds) for costs in zip(*rounds, strict=True)]


def run(session: Session) -> None:
    report.paragraph("## Scaling")
    report.paragraph(
        "Processor time and peak memory on one thread, any compiler included. "
        + report.best_of(ROUNDS)
    )
    report.row("job", "size", "s", "MB", "ten times: s", "MB")
    report.row(*["---"] * 6)
    goals = []
    for case in CASES:
        size = max(1, case.usual // GROWTH) if session.quick else case.usual
        small, large = least_costs(session, case, [size, GROWTH * size])
        figures = small.seconds, small.megabytes, large.seconds, large.megabytes
        report.row(case.what, str(size), *map(report.figure, figures))
        growth = max(large.seconds / small.seconds, large.megabytes / small.megabytes)
        goals.append(Goal(f"Growth with {case.what}", growth, GROWTH, at_most=True))
    print()
    report.goals(goals)
