"""Percentiles over time, from the group statistics/time."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from . import style
from .choice import ranked, recorded
from .result import Result

BANDS = {(0.025, 0.975): 0.2, (0.25, 0.75): 0.4}  # and the opacity of each


def choose(result: Result, names: Sequence[str]) -> list[str]:
    """The quantities behind the outputs that are shown, and then others."""
    stored = result.groups.get("statistics/time")
    if not stored:
        return []
    wanted = [recorded(result.members[name]) or name for name in names] + ranked(result)
    known = set(stored["quantity"].values)
    return [name for name in dict.fromkeys(wanted) if name in known][: len(names)]


def draw(result: Result, name: str, axes: Axes) -> None:
    stored = result.groups["statistics/time"].sel(quantity=name)
    time, quantiles = stored["time"].values, stored["quantiles"].load()
    for (low, high), alpha in BANDS.items():
        axes.fill_between(
            time,
            quantiles.sel(probability=low, method="nearest").values,
            quantiles.sel(probability=high, method="nearest").values,
            color=style.BLUE,
            alpha=alpha,
            linewidth=0,
            label=f"{100 * low:g} to {100 * high:g}%",
        )
    median = quantiles.sel(probability=0.5, method="nearest").values
    axes.plot(time, median, color="black", linewidth=1, label="median")
    axes.set(
        xlabel=f"{stored['time'].attrs.get('long_name', 'time')} [s]",
        ylabel=style.label(result.members[name]),
    )
    title, running = style.meaning(result.members[name]), stored["n"].values
    # Once members stop, the bands are of the survivors alone.
    if (fewer := np.flatnonzero(running < running[0])).size:
        axes.axvline(time[fewer[0]], color="grey", linestyle=":", linewidth=1)
        title += "; past the dotted line, of those still running"
    style.set_title(axes, title)
    low, high = axes.get_ylim()
    axes.set_ylim(low, high + 0.15 * (high - low))
    axes.legend(
        loc="upper center", ncols=3, fontsize=8, frameon=False, handlelength=1, columnspacing=1
    )
