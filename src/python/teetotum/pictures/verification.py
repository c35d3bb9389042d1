"""What `verify: each` found: where the tolerance was not met, and what the members cost."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, ListedColormap, LogNorm
from matplotlib.lines import Line2D

from . import scatter, style
from .result import ERROR, STEPS, Array, Result

UNMET, UNBOUNDED = "#d55e00", "black"
DECADES_BELOW, DECADES_ABOVE = 6, 12  # the most on a colour scale, either side of the tolerance
SHADES = 32  # to a decade
BINS = 12  # along an input, to judge how much it matters


def is_error(result: Result, name: str) -> bool:
    return name == ERROR and name in result.checks


def is_over(result: Result, errors: Array) -> Array:
    """Above the tolerance, but still with a size."""
    over: Array = np.isfinite(errors) & (errors > (result.tolerance or math.inf))
    return over


def extent(result: Result, errors: Array) -> Array:
    """The ends of a log scale that holds the errors and the tolerance."""
    sizes = np.append(errors, result.tolerance or math.nan)
    sizes = sizes[np.isfinite(sizes) & (sizes > 0)]
    return np.array([sizes.min(), sizes.max()] if sizes.size else [1e-16, 1])


def on_scale(result: Result, errors: Array) -> Array:
    """An error of 0 joins the least of the others, and `inf` is left to its mark."""
    return np.where(np.isinf(errors), np.nan, np.maximum(errors, extent(result, errors)[0]))


def mark(axes: Axes, result: Result, places: Array, errors: Array, which: str = "y") -> None:
    """Makes `which` the axis of errors, with the tolerance and the members that miss it."""
    places = np.broadcast_to(places, errors.shape)
    ends = extent(result, errors) * [0.5, 2]
    style.set_log(axes, which, ends)
    least, most = np.log(ends)
    low, edge, high = np.exp(least + (most - least) * np.array([-0.02, 1.07, 1.12]))
    (axes.set_ylim if which == "y" else axes.set_xlim)(low, high)
    if result.tolerance:
        rule = axes.axhline if which == "y" else axes.axvline
        rule(result.tolerance, color=UNMET, linestyle="--", linewidth=1)
    over, unbounded = is_over(result, errors), np.isinf(errors)
    sizes = np.minimum(errors, edge)
    x, y, arrowhead = (places, sizes, "^") if which == "y" else (sizes, places, ">")
    draw_marks(axes, x[over], y[over], "o")
    draw_marks(axes, x[unbounded], y[unbounded], arrowhead)


def draw_marks(axes: Axes, x: Array, y: Array, marker: str) -> None:
    """Rings for members over the tolerance, and arrowheads for those with no estimate."""
    colour, many = UNMET if marker == "o" else UNBOUNDED, len(x) > 200
    (line,) = axes.plot(x, y, marker, color=colour, ms=3 if many else 7, mew=0.6 if many else 1)
    line.set(clip_on=False, in_layout=False, rasterized=many, zorder=3)
    line.set_fillstyle("none" if marker == "o" else "full")


def keys(result: Result, errors: Array, unbounded: str = "^") -> list[Artist]:
    handles: list[Artist] = []
    if result.tolerance:
        text = f"tolerance of {result.tolerance:g}"
        handles.append(Line2D([], [], color=UNMET, ls="--", lw=1, label=text))
    if is_over(result, errors).any():
        handles.append(Line2D([], [], color=UNMET, marker="o", mfc="none", ls="", label="not met"))
    if np.isinf(errors).any():
        text = "too large to estimate"
        handles.append(Line2D([], [], color=UNBOUNDED, marker=unbounded, ls="", label=text))
    return handles


def colour_scale(result: Result, errors: Array) -> tuple[LogNorm, Colormap]:
    """Blues up to the tolerance and oranges beyond. Whole decades put it between two shades."""
    least, most = extent(result, errors)
    if not (tolerance := result.tolerance):
        return LogNorm(least, max(most, 10 * least)), mpl.colormaps[style.COLOUR_MAP]
    below = min(DECADES_BELOW, max(1, math.ceil(math.log10(tolerance) - math.log10(least))))
    above = min(DECADES_ABOVE, max(1, math.ceil(math.log10(most) - math.log10(tolerance))))
    met = mpl.colormaps["Blues"](np.linspace(0.2, 0.85, SHADES * below))
    unmet = mpl.colormaps["Oranges"](np.linspace(0.4, 0.85, SHADES * above))
    boundary = tolerance * (1 + 1e-9)  # an error that equals the tolerance meets it
    norm = LogNorm(boundary / 10**below, boundary * 10**above)
    return norm, ListedColormap(np.concatenate([met, unmet]))


def influence(cause: Array, effect: Array) -> float:
    """The spread of the effect's mean rank along the cause. A correlation would miss a ridge."""
    known = ~np.isnan(effect)
    if not known.any() or np.ptp(cause[known]) == 0:
        return 0
    ranks = np.searchsorted(np.sort(effect[known]), effect[known])[np.argsort(cause[known])]
    return float(np.std([part.mean() for part in np.array_split(ranks, min(BINS, len(ranks)))]))


def causes(result: Result, name: str) -> list[str]:
    """The inputs, with those that matter most to a check first."""
    dots = result.checked_dots
    return sorted(result.inputs, key=lambda cause: -influence(dots[cause], dots[name]))


def draw_against_input(result: Result, name: str, axes: Axes) -> None:
    dots, cause = result.checked_dots, next(iter(causes(result, name)), "member")
    x, y = dots[cause], dots[name]
    axes.set(xlabel=style.label(result.members[cause]), ylabel=style.label(result.members[name]))
    style.set_title(axes, style.outcome(result.members[name]))
    scatter.draw_dots(axes, x, on_scale(result, y) if name == ERROR else y, style.BLUE)
    if name == ERROR:
        mark(axes, result, x, y)
    elif style.wants_log(result.members[name], y):
        style.set_log(axes, "y", y[np.isfinite(y)])


def draw_unmet(result: Result, axes: Axes) -> None:
    dots, (across, up, *_) = result.checked_dots, causes(result, ERROR)
    x, y, errors = dots[across], dots[up], dots[ERROR]
    over, unbounded = is_over(result, errors), np.isinf(errors)
    scatter.draw_dots(axes, x[~over & ~unbounded], y[~over & ~unbounded], "grey")
    draw_marks(axes, x[over], y[over], "o")
    draw_marks(axes, x[unbounded], y[unbounded], "^")
    axes.set(xlabel=style.label(result.members[across]), ylabel=style.label(result.members[up]))
    style.set_title(axes, "members that miss the tolerance")


def panels(result: Result, names: Sequence[str]) -> list[Callable[[Axes], None]]:
    """For members that are drawn, or are the rows of a long table."""
    found: list[Callable[[Axes], None]] = []
    if ERROR in names:
        found.append(partial(draw_against_input, result, ERROR))
    if ERROR in names and result.unmet and len(result.inputs) > 1:
        found.append(partial(draw_unmet, result))
    if STEPS in names:
        found.append(partial(draw_against_input, result, STEPS))
    return found
