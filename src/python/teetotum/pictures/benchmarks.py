"""The Markdown that bench/run prints: work against precision, and the speed of a step."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .._errors import InputError
from . import style

ERROR, WORK, STEP = "error", "µs/member", "ns/member-step"
MARKERS = "osD^vP"


@dataclass(frozen=True)
class Table:
    section: str
    heading: str
    header: list[str]
    rows: list[list[str]]

    def column(self, name: str) -> list[float]:
        return [float(row[self.header.index(name)].replace(",", "")) for row in self.rows]


Race = dict[str, list[tuple[float, float]]]  # each contender's errors and times


def tables_in(text: str) -> Iterator[Table]:
    section = heading = ""
    for block in re.split(r"\n\s*\n", text.strip()):
        if block.startswith("## "):
            section = heading = block[3:].splitlines()[0]
        elif block.startswith("### "):
            heading = block[4:].splitlines()[0]
        elif block.startswith("|"):
            lines = [[c.strip() for c in line.split("|")[1:-1]] for line in block.splitlines()]
            if len(lines) > 2:
                yield Table(section, heading, lines[0], lines[2:])


def races_in(tables: Sequence[Table]) -> dict[str, Race]:
    """A race has a table for each target, under headings that are the same up to " at "."""
    races: dict[str, Race] = {}
    for table in tables:
        if {ERROR, WORK} <= set(table.header):
            title = re.split(" at |, on ", table.heading)[0].replace("`", "")
            for row, *point in zip(
                table.rows, table.column(ERROR), table.column(WORK), strict=True
            ):
                races.setdefault(f"{table.section}: {title}", {}).setdefault(row[0], []).append(
                    (point[0], point[1])
                )
    return races


def draw_race(axes: Axes, title: str, race: Race) -> None:
    for (name, results), colour, marker in zip(race.items(), style.COLOURS, MARKERS, strict=False):
        errors, times = zip(*sorted(results), strict=True)
        axes.plot(errors, times, marker=marker, color=colour, ms=5, label=style.plain(name))
    errors, times = zip(*(point for results in race.values() for point in results), strict=True)
    style.set_log(axes, "x", np.array(errors))
    style.set_log(axes, "y", np.array(times))
    axes.set(xlabel="error reached", ylabel="time for one member [µs]")
    axes.legend(fontsize=8)
    style.set_title(axes, style.plain(title))


def draw_bars(axes: Axes, title: str, times: dict[str, float], label: str) -> None:
    colours = [style.BLUE if is_ours(name) else "#999999" for name in times]
    bars = axes.barh(range(len(times)), list(times.values()), color=colours, height=0.7)
    axes.bar_label(bars, fmt="{:,g}", padding=3, fontsize=style.SMALL)
    axes.set_yticks(range(len(times)), [textwrap.fill(style.plain(name), 24) for name in times])
    axes.set_ylim(len(times) - 0.4, -0.6)
    axes.margins(x=0.18)
    axes.grid(False, axis="y")
    axes.set_xlabel(label)
    style.set_title(axes, style.plain(title), width=38)


def is_ours(name: str) -> bool:
    return not any(peer in name for peer in ("plain C", "GSL", "odeint", "heyoka"))


def step_times(table: Table) -> dict[str, float]:
    """A row is named by the cells before its time, but for that of the whole run."""
    units = {"threads": " thread(s)", "members": " members"}
    naming = [name for name in table.header[: table.header.index(STEP)] if name != "s"]
    names = (
        ", ".join(row[table.header.index(name)] + units.get(name, "") for name in naming)
        for row in table.rows
    )
    return dict(zip(names, table.column(STEP), strict=True))


def draw(figure: Figure, path: Path, text: str) -> None:
    tables = list(tables_in(text))
    try:
        races = races_in(tables)
        steps = [(f"{t.section}: {t.heading}", step_times(t)) for t in tables if STEP in t.header]
    except (ValueError, IndexError):
        raise InputError(f"{path}: a table of times has a cell that is not a number") from None
    if not races and not steps:
        raise InputError(f"{path}: it has no table of times as bench/run prints them")
    panels = iter(style.panels(figure, len(races) + len(steps), width=4.8, height=3.5))
    for title, race in sorted(races.items(), key=lambda item: -max(map(len, item[1].values()))):
        if max(map(len, race.values())) > 1:
            draw_race(next(panels), title, race)
        else:
            times = {name: results[0][1] for name, results in race.items()}
            draw_bars(next(panels), title, times, "time for one member [µs]")
    for title, times in steps:
        draw_bars(next(panels), title, times, "time for one member's step [ns]")
    machine = [row[1] for t in tables for row in t.rows if len(row) > 1 and row[0] == "processor"]
    rough = "The quick form: figures are rough" if re.search("quick form|smoke test", text) else ""
    title = " on ".join(["Benchmarks", *machine[:1]])
    style.set_heading(figure, style.plain(f"{title}; less time is better"), rough)
