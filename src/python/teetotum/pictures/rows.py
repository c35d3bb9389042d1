"""A short table: a line for each row, and a dot for each output."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .._library import STATUSES
from . import categories, points, style, verification
from .choice import choose_with_error
from .columns import awaited_event
from .result import Array, Result

MOST = 40


def row_names(result: Result, failed: Array) -> list[str]:
    names = [style.plain(name) for name in points.point_names(result, "row")]
    columns = [name for name in result.inputs if result.members[name].dims == ("row",)]
    if len(columns) <= 2 and names[0] == "row 0":  # with no labels, its values name a row best
        for name in columns:
            values = result.members[name].values
            names = [
                f"{text}, {name} = {value:.4g}" for text, value in zip(names, values, strict=True)
            ]
    for row in np.flatnonzero(failed):
        if result.sampled:
            names[row] += f" ({100 * failed[row]:.3g}% failed)"
        else:
            names[row] += f" ({STATUSES[int(result.members['status'][row])]})"
    return names


def mark_unfired(axes: Axes, rows: Array) -> None:
    across = axes.get_yaxis_transform()
    for row in rows:
        axes.text(0.02, row, "never fired", color="grey", size=8, va="center", transform=across)


def draw(figure: Figure, result: Result, named: Sequence[str] | None) -> None:
    names = choose_with_error(result, named)
    grid = points.read(result, names, MOST)
    failed = grid.failed.values
    places, labels = np.arange(len(failed)), row_names(result, failed)
    panels = style.panels(figure, len(names), height=max(2.4, 1.1 + 0.2 * len(places)))
    for axes, name in zip(panels, names, strict=True):
        values, deviation = grid.values[name].values, grid.deviation(name)
        errors = values if verification.is_error(result, name) else None
        values = values if errors is None else verification.on_scale(result, errors)
        values = categories.along(axes, "x", result.members[name], values)
        log = style.wants_log(result.members[name], values)
        spread = None if deviation is None or log else deviation.values
        axes.errorbar(values, places, xerr=spread, fmt="o", color=style.BLUE, ms=5, capsize=3)
        if errors is not None:
            verification.mark(axes, result, places, errors, "x")
            style.legend_below(figure, verification.keys(result, errors, ">"))
        elif log:
            style.set_log(axes, "x", values[np.isfinite(values)])
        if awaited_event(result.members[name]):
            mark_unfired(axes, np.flatnonzero(np.isnan(values) & (failed < 1)))
        for row in np.flatnonzero(failed == 1):
            axes.axhspan(row - 0.4, row + 0.4, color=style.GREY, lw=0, zorder=0)
        axes.set_yticks(places, labels)
        axes.set_ylim(len(places) - 0.5, -0.5)
        for tick, share in zip(axes.get_yticklabels(), failed, strict=True):
            tick.set_color(style.FAILED if share else "black")
        place = axes.get_subplotspec()
        axes.tick_params(labelleft=place is not None and place.is_first_col())
        axes.set_xlabel(style.label(result.members[name]))
        style.set_title(axes, style.outcome_at_points(result, name), width=40)
    samples = result.members.sizes.get("sample")
    notes = [f"mean ± standard deviation of {samples:,} samples"] if grid.deviations else []
    style.head_result(figure, result, notes)
