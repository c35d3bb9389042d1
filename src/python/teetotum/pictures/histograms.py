"""The spread of one output over all the members."""

import math
from collections import Counter

import numpy as np
from matplotlib.axes import Axes

from .._library import FIRST_FAILURE
from . import categories, style
from .columns import awaited_event
from .result import Array, Result

BINS = 64


def stored(result: Result, name: str) -> tuple[Array, Array, float, float]:
    found = result.groups["statistics"].sel(output=name)
    return (
        found["histogram"].values,
        found["edges"].values,
        found["mean"].item(),
        found["std"].item(),
    )


def counted(result: Result, name: str) -> tuple[Array, Array, float, float]:
    values = result.members[name].values[result.members["status"].values < FIRST_FAILURE]
    values = values[np.isfinite(values)]
    if values.size < 2:
        return np.array([values.size]), np.full(2, np.nan), math.nan, math.nan
    edges = np.linspace(values.min(), values.max(), BINS + 1)
    return np.histogram(values, edges)[0], edges, values.mean(), values.std(ddof=1)


def merged(counts: Array, edges: Array) -> tuple[Array, Array]:
    """Fewer bins for few members, and none without width, as a range of a few ulps leaves."""
    step = 1 if counts.sum() >= 4000 else 2 if counts.sum() >= 400 else 4
    wide = np.unique(edges[::step])
    places = np.minimum(np.searchsorted(wide, edges[:-1], "right") - 1, len(wide) - 2)
    return np.bincount(places, counts, len(wide) - 1), wide


def summary(mean: float, deviation: float) -> str:
    """The mean has digits down to the deviation's second."""
    ratio = abs(mean) / deviation if deviation > 0 else 1
    digits = min(16, 2 + math.ceil(math.log10(ratio))) if 1 < ratio < math.inf else 2
    return f"mean {mean:.{max(4, digits)}g}, std {deviation:.3g}"


def by_value(result: Result, name: str) -> Counter[float]:
    """Of all the valid members. It is empty if they have too many values for a bar each."""
    counts: Counter[float] = Counter()
    for slab in result.slabs():
        values = slab[name].values[slab["status"].values < FIRST_FAILURE]
        found, often = np.unique(values[np.isfinite(values)], return_counts=True)
        if name not in result.flags and len(found) > categories.MOST_NUMBERS:
            return Counter()
        counts.update(dict(zip(found.tolist(), often.tolist(), strict=True)))
    return counts


def draw_bars(axes: Axes, kinds: categories.Categories, counts: Counter[float]) -> None:
    places = np.arange(len(kinds.names))
    bars = axes.bar(places, [counts[value] for value in kinds.values], color=kinds.colours)
    axes.bar_label(bars, fmt="{:,.0f}", padding=2, fontsize=style.SMALL)
    axes.set_xticks(places, kinds.names)
    axes.grid(False, axis="x")
    axes.margins(y=0.12)
    axes.set_ylabel("members")


def draw(result: Result, name: str, axes: Axes) -> None:
    variable = result.members[name]
    axes.set_xlabel(style.label(variable))
    # The subsample spares most outputs a pass over all the members.
    few = name in result.flags or categories.among(variable, result.valid(name))
    counts = by_value(result, name) if few else Counter()
    if kinds := categories.among(variable, np.array(list(counts))):
        draw_bars(axes, kinds, counts)
        total = counts.total()
    else:
        total = draw_bins(result, name, axes)
    fewer = awaited_event(variable) and total < result.size - result.failures
    among = f", in the {total:,} members where it did" if fewer else ""
    style.set_title(axes, style.outcome(variable) + among)


def draw_bins(result: Result, name: str, axes: Axes) -> int:
    """Gives the number of members that have a value."""
    counts, edges, mean, deviation = (stored if result.groups else counted)(result, name)
    if not np.isfinite(edges).all() or edges[0] == edges[-1]:
        same = np.isfinite(edges).all()
        style.say_empty(axes, f"always {edges[0]:.10g}" if same else "too few finite values")
        axes.set(xticks=[], yticks=[])
        return int(counts.sum())
    counts, edges = merged(counts, edges)
    # Stored bins are only nearly equal in width.
    heights = counts * np.diff(edges).mean() / np.diff(edges)
    axes.stairs(heights, edges, fill=True, color=style.BLUE, alpha=0.75)
    axes.axvline(mean, color="black", linewidth=1, label=summary(mean, deviation))
    if counts.max() > max(100, counts.sum() / 4):  # or the tail would not show
        axes.set_yscale("log")
        axes.set_ylim(0.5, heights.max() ** 1.25 + 1)
    else:
        axes.set_ylim(0, 1.2 * heights.max())
    axes.set_ylabel("members in a bin")
    axes.legend(loc="upper right", fontsize=style.SMALL, handlelength=1, framealpha=0.9)
    return int(counts.sum())
