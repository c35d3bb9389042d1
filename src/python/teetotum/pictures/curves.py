"""Outputs against one grid axis, with a curve for each value of a short second one."""

from collections.abc import Sequence

import numpy as np
import xarray as xr
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from . import categories, points, style, verification
from .choice import choose_with_error
from .columns import awaited_event
from .result import Array, Result

MOST_POINTS = 20_000
MOST_DOTTED = 40


def by_length(result: Result) -> list[str]:
    """The curves run along the last."""
    return sorted(result.axes, key=result.axes.__getitem__)


def is_ragged(y: Array) -> bool:
    """As in chaos. A line through such points would show values that no member has."""
    finite = y[np.isfinite(y)]
    if finite.size <= MOST_DOTTED:
        return False
    return bool(np.count_nonzero(np.abs(np.diff(finite)) > np.ptp(finite) / 3) >= 3)


def draw_curve(
    axes: Axes, x: Array, y: Array, spread: Array | None, colour: str, dots: bool
) -> None:
    many = len(x) > 2000
    if spread is not None and dots:
        axes.vlines(x, y - spread, y + spread, color=colour, alpha=0.3, rasterized=many)
    elif spread is not None:
        axes.fill_between(x, y - spread, y + spread, color=colour, alpha=0.2, lw=0, rasterized=many)
    if dots:
        axes.plot(x, y, ".", color=colour, markersize=1 if many else 3, rasterized=many)
        return
    there = np.pad(np.isfinite(y), 1)
    alone = ~there[:-2] & ~there[2:]  # between failures, where no line would reach it
    marked = alone | (len(x) <= MOST_DOTTED)
    axes.plot(x, y, ".-", color=colour, linewidth=1.3, markevery=list(np.flatnonzero(marked)))


def draw_output(
    axes: Axes, result: Result, name: str, x: Array, ys: Array, deviations: Array | None
) -> None:
    log = style.wants_log(result.members[name], ys)
    # On a log scale, the mean less a deviation may have no place.
    spreads = [None] * len(ys) if deviations is None or log else deviations
    dots = by_length(result)[-1] == "row" or name in result.flags or any(map(is_ragged, ys))
    if name in result.flags:  # each curve a little apart, or the last would hide the rest
        ys = categories.along(axes, "y", result.members[name], ys)
        ys = ys + 0.08 * (np.arange(len(ys))[:, None] - (len(ys) - 1) / 2)
    if not np.isfinite(ys).any():
        style.say_empty(axes)
    for y, spread, colour in zip(ys, spreads, style.COLOURS, strict=False):
        draw_curve(axes, x, y, spread, colour, dots)
    if log:
        style.set_log(axes, "y", ys[np.isfinite(ys)])


def draw_errors(axes: Axes, result: Result, x: Array, errors: Array) -> None:
    ys = verification.on_scale(result, errors)
    dots = by_length(result)[-1] == "row" or any(map(is_ragged, np.log(ys)))
    for y, colour in zip(ys, style.COLOURS, strict=False):
        draw_curve(axes, x, y, None, colour, dots)
    verification.mark(axes, result, x, errors)


def legend(result: Result, others: Sequence[str], has_means: bool) -> list[Artist]:
    handles: list[Artist] = []
    for dim in others:
        unit = style.unit_of(result.members[dim])
        for name, colour in zip(points.point_names(result, dim), style.COLOURS, strict=False):
            text = style.plain(name) if dim == "row" else f"{dim} = {name} {unit}"
            handles.append(Line2D([], [], color=colour, label=text))
    if has_means:
        text = f"mean ± standard deviation of {result.members.sizes['sample']:,} samples"
        handles.append(Patch(color="grey" if others else style.BLUE, alpha=0.2, label=text))
    if result.failures:
        text = "has failures, which are left out" if result.sampled else "failed"
        handles.append(Line2D([], [], color=style.FAILED, marker="x", ls="", label=text))
    return handles


def gap_notes(result: Result, grid: points.Points, names: Sequence[str]) -> list[str]:
    gapped = [name for name in names if (grid.values[name].isnull() & (grid.failed < 1)).any()]
    events = dict.fromkeys(filter(None, (awaited_event(result.members[n]) for n in gapped)))
    return [f"no value where {' or '.join(events)} never fired"] if events else []


def draw(figure: Figure, result: Result, named: Sequence[str] | None) -> None:
    names = choose_with_error(result, named)
    *others, along = by_length(result)
    grid = points.read(result, names, MOST_POINTS)
    x = points.positions(result, along, MOST_POINTS)
    order = np.argsort(x, kind="stable")
    x = x[order]

    def lines(values: xr.DataArray) -> Array:
        return np.atleast_2d(values.transpose(..., along).values)[:, order]

    shares = result.sampled and result.failures > 0
    panels = style.panels(figure, len(names) + shares)
    handles = legend(result, others, has_means=bool(grid.deviations))
    for axes, name in zip(panels, names, strict=False):
        ys, deviation = lines(grid.values[name]), grid.deviation(name)
        if verification.is_error(result, name):
            draw_errors(axes, result, x, ys)
            handles += verification.keys(result, ys)
        else:
            draw_output(axes, result, name, x, ys, None if deviation is None else lines(deviation))
        style.mark_foot(axes, x[lines(grid.failed).any(axis=0)])
        axes.set_ylabel(style.label(result.members[name]))
        style.set_title(axes, style.outcome_at_points(result, name))
    if shares:
        for y, colour in zip(lines(grid.failed), style.COLOURS, strict=False):
            draw_curve(panels[-1], x, 100 * y, None, colour if others else style.FAILED, False)
        panels[-1].set(ylabel="failed [%]", ylim=(0, 110 * float(grid.failed.max()) or 1))
        style.set_title(panels[-1], "share of the samples that failed")
    for axes in panels:
        style.honour_spacing(axes, "x", x)
        # The whole sweep, even where an event's column has values in only a part of it.
        axes.update_datalim(np.column_stack([x, x]), updatey=False)
        axes.set_xlabel("row" if along == "row" else style.label(result.members[along]))
    style.legend_below(figure, handles)
    style.head_result(figure, result, grid.notes + gap_notes(result, grid, names))
