"""The CSV of `converge`: errors against the step, and against time."""

import csv
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from .._errors import InputError
from . import style

NUMBERS = "step t error largest_error energy_error order error_exponent energy_exponent"


@dataclass(frozen=True)
class Row:
    member: str
    table: str
    method: str
    verdict: str
    numbers: dict[str, float]


@dataclass(frozen=True)
class Panel:
    table: str
    x: str
    y: str
    fit: str | None  # the column that has the slope
    title: str


PANELS = (
    Panel("step", "step", "error", "order", "error in the state, against step"),
    Panel("time", "t", "largest_error", "error_exponent", "largest error in the state so far"),
    Panel("step", "step", "energy_error", None, "error in energy, against step"),
    Panel("time", "t", "energy_error", "energy_exponent", "largest error in energy so far"),
)


def read(path: Path, text: str) -> list[Row]:
    if not text.startswith("member,table,method,"):
        raise InputError(f"{path}: not a CSV from converge; to plot a run, write it to RESULT.nc")
    reader, rows = csv.DictReader(text.splitlines()), []
    try:
        for cells in reader:
            numbers = {name: float(cells[name]) for name in NUMBERS.split()}
            if not cells["verdict"]:
                raise ValueError
            words = {name: cells[name] for name in ("member", "table", "method", "verdict")}
            rows.append(Row(**words, numbers=numbers))
    except (KeyError, TypeError, ValueError, csv.Error):
        raise InputError(f"{path}:{reader.line_num}: not a row as converge writes it") from None
    if all(row.table != "step" for row in rows):
        raise InputError(f"{path}: it has no rows of errors")
    return rows


def series_label(panel: Panel, rows: Sequence[Row]) -> str:
    """With the slope that `converge` found; the order is from its shortest clear pair of steps."""
    method = style.plain(rows[0].method)
    fits = [r.numbers[panel.fit] for r in rows if panel.fit and math.isfinite(r.numbers[panel.fit])]
    if not fits:
        return method
    return f"{method}, {'order ' if panel.table == 'step' else 'as t^'}{fits[-1]:z.2f}"


def draw_series(axes: Axes, panel: Panel, rows: Sequence[Row], colour: str) -> None:
    x, y = (np.array([row.numbers[name] for row in rows]) for name in (panel.x, panel.y))
    verdicts = np.array([row.verdict for row in rows])
    failed = verdicts == "failed"
    y = np.where((y > 0) & ~failed, y, np.nan)
    # The other marks judge the state against the reference, which energy does not need.
    marked = (verdicts != "clear") & (panel.y != "energy_error")
    axes.plot(x, y, "o-", color=colour, markersize=5, label=series_label(panel, rows))
    axes.plot(x[marked], y[marked], "o", color=colour, markersize=5, markerfacecolor="white")
    style.mark_foot(axes, x[failed], colour)


def draw_panel(axes: Axes, panel: Panel, rows: Sequence[Row], methods: Sequence[str]) -> None:
    rows = [row for row in rows if row.table == panel.table and row.numbers[panel.x] > 0]
    for method, colour in zip(methods, style.COLOURS, strict=False):
        if own := [row for row in rows if row.method == method]:
            draw_series(axes, panel, own, colour)
    if rows:
        style.set_log(axes, "x", np.array([row.numbers[panel.x] for row in rows]))
    errors = [r.numbers[panel.y] for r in rows if r.numbers[panel.y] > 0 and r.verdict != "failed"]
    if errors:
        limits = min(errors) / 4, max(errors) * 4  # wide, so that a bounded error looks flat
        style.set_log(axes, "y", np.array(limits))
        axes.set_ylim(limits)
        axes.legend(fontsize=style.SMALL)
    else:
        style.say_empty(axes, "no error above 0 was measured")
    axes.set_xlabel("step [s]" if panel.x == "step" else "time [s]")
    axes.set_ylabel("energy_error" if panel.y == "energy_error" else "error [relative, or rad]")
    style.set_title(axes, panel.title)


def keys(rows: Sequence[Row]) -> list[Artist]:
    marks = sorted({row.verdict for row in rows if row.table != "reference"} - {"clear"})
    handles: list[Artist] = []
    if soft := [mark for mark in marks if mark != "failed"]:
        text = f"marked {style.plain(' or '.join(soft))}, and in no fit"
        handles.append(Line2D([], [], color="grey", marker="o", mfc="white", ls="", label=text))
    if "failed" in marks:
        handles.append(Line2D([], [], color="grey", marker="x", mew=2, ls="", label="failed"))
    return handles


def draw(figure: Figure, path: Path, text: str) -> None:
    rows = read(path, text)
    methods = list(dict.fromkeys(row.method for row in rows if row.table != "reference"))
    for axes, panel in zip(style.panels(figure, len(PANELS), width=4.8), PANELS, strict=True):
        draw_panel(axes, panel, rows, methods)
    style.legend_below(figure, keys(rows))
    parts = [f"Convergence of member {rows[0].member}"]
    parts += [f"against {row.method}" for row in rows if row.table == "reference"]
    steps = [row.numbers["step"] for row in rows if row.table == "time"]
    parts += [f"(over time, at a step of {steps[0]:.4g} s)"] if steps else []
    style.set_heading(figure, style.plain(" ".join(parts)))
