"""Quantities against each other in one panel, be they of members, of firings or of a trajectory."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import matplotlib as mpl
import numpy as np
import xarray as xr
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import Normalize
from matplotlib.lines import Line2D

from .._errors import InputError
from . import categories, style
from .placing import Placing
from .result import Array

Pair = tuple[str, str]
MOST_KEYS = 12
MOST_IN_LABEL = 4
MARGINS = 1.3  # inches, for the heading and the labels
MOST_OBLONG = 3  # a plane's length over its breadth, for it to be drawn to one scale


@dataclass(frozen=True)
class Column:
    values: Array  # a row for each series; NaN where there is nothing to draw
    label: str
    variable: xr.DataArray  # for its attributes


Reader = Callable[[str], Column]


def dot_size(drawn: Array) -> float:
    """The more there are, the finer the structure that they can show."""
    return float(np.clip(200 / np.sqrt(max(int(drawn.sum()), 1)), 0.8, 5))


def key(colour: str, text: str, marker: str = "o") -> Line2D:
    return Line2D([], [], color=colour, marker=marker, ls="" if marker else "-", label=text)


def draw_dots(axes: Axes, x: Array, y: Array, colour: str, size: float) -> None:
    there = np.isfinite(x) & np.isfinite(y)
    axes.plot(x[there], y[there], "o", color=colour, ms=size, mew=0, rasterized=True)


def draw_plain(axes: Axes, x: Array, y: Array, colour: str, joined: bool) -> None:
    if joined:
        axes.plot(x.T, y.T, color=colour, linewidth=0.9, marker="." if x.shape[1] <= 40 else "")
    else:
        draw_dots(axes, x, y, colour, dot_size(np.isfinite(y)))


def draw_coloured(
    axes: Axes, x: Array, y: Array, shades: Array, scale: ScalarMappable, joined: bool
) -> None:
    there = np.isfinite(x) & np.isfinite(y)
    norm, colours = scale.norm, scale.cmap.with_extremes(bad=style.GREY)
    if joined:
        points, both = np.stack([x, y], axis=-1), there[:, :-1] & there[:, 1:]
        segments = np.stack([points[:, :-1][both], points[:, 1:][both]], axis=1)
        lines = LineCollection(list(segments), array=shades[:, :-1][both], norm=norm, cmap=colours)
        lines.set(linewidth=1.1, capstyle="round", rasterized=True)
        axes.add_collection(lines)
        axes.autoscale_view()
        return
    area = (1.4 * dot_size(there)) ** 2
    dots = axes.scatter(x[there], y[there], area, shades[there], plotnonfinite=True)
    dots.set(norm=norm, cmap=colours, linewidth=0, rasterized=True)


def colour_bar(axes: Axes, column: Column, placing: Placing) -> tuple[Array, ScalarMappable]:
    """Gives the values to colour by, and their scale."""
    values, limits = column.values, placing.colour.limits
    if not limits and (kinds := categories.among(column.variable, values)):
        scale = ScalarMappable(*kinds.colour_scale())
        kinds.name_ticks(axes.figure.colorbar(scale, ax=axes, label=column.label, pad=0.02))
        return kinds.places(values), scale
    norm = (
        Normalize(*limits) if limits else style.norm_of(column.variable, values) or Normalize(0, 1)
    )
    scale = ScalarMappable(norm, style.LIMITED_MAP if limits else style.COLOUR_MAP)
    style.colour_bar([axes], scale, column.label, values)
    return values, scale


def pair_colours(count: int) -> list[str]:
    """Many are likely to be the links of a chain, whose order a scale shows."""
    if count <= MOST_KEYS:
        return categories.distinct_colours(count)
    shades = mpl.colormaps[style.COLOUR_MAP](np.linspace(0, 0.95, count))
    return [mpl.colors.to_hex(shade) for shade in shades]


def pair_keys(pairs: Sequence[Pair], joined: bool) -> list[Artist]:
    if len(pairs) == 1:
        return []
    xs, ys = (set(names) for names in zip(*pairs, strict=True))
    texts = [y if len(xs) == 1 else x if len(ys) == 1 else f"{x}, {y}" for x, y in pairs]
    colours, marker = pair_colours(len(pairs)), "" if joined else "o"
    shown = range(len(pairs)) if len(pairs) <= MOST_KEYS else np.linspace(0, len(pairs) - 1, 6)
    return [key(colours[round(i)], style.plain(texts[round(i)]), marker) for i in shown]


def axis_label(columns: dict[str, Column]) -> str:
    labels = [column.label for column in columns.values()]
    return ", ".join(labels if len(labels) <= MOST_IN_LABEL else [labels[0], "…", labels[-1]])


def is_plane(pair: Pair) -> bool:
    """As x2 and y2 are, or x_0 and y_0. A circle in them should look like one."""
    across, up = (
        re.sub(r"(?<![a-zA-Z])[xyz]|[xyz](?![a-zA-Z])", "*", name, count=1) for name in pair
    )
    return across == up and pair[0] != pair[1]


def finish(axes: Axes, pairs: Sequence[Pair], placing: Placing) -> None:
    """Sets the view, once all is drawn."""
    sides = ((placing.x, axes.xaxis, axes.set_xlim), (placing.y, axes.yaxis, axes.set_ylim))
    for scale, axis, set_ends in sides:
        if scale.limits and axis.get_scale() == "log" and scale.limits[0] <= 0:
            raise InputError(f"{scale.names[0]} is on a log scale, so its limits must be above 0")
        if scale.limits:
            set_ends(scale.limits)
    width, height = np.ptp(axes.get_xlim()), np.ptp(axes.get_ylim())
    linear = axes.get_xscale() == axes.get_yscale() == "linear"
    if linear and all(map(is_plane, pairs)) and 1 / MOST_OBLONG < width / height < MOST_OBLONG:
        axes.set_aspect("equal")
        figure = axes.figure.figure
        if len(figure.axes) <= 2:  # a lone panel, and perhaps its colour bar
            fitting = (figure.get_figheight() - MARGINS) * width / height + MARGINS + 0.5
            figure.set_figwidth(float(np.clip(fitting, 6.5, 12)))


def place(axes: Axes, which: str, columns: dict[str, Column]) -> dict[str, Array]:
    """Labels and scales an axis, and gives the places of its columns along it."""
    (axes.set_xlabel if which == "x" else axes.set_ylabel)(axis_label(columns))
    if len(columns) > 1:
        return {name: column.values for name, column in columns.items()}
    ((name, column),) = columns.items()
    finite = column.values[np.isfinite(column.values)]
    if style.wants_log(column.variable, finite):
        style.set_log(axes, which, finite)
    return {name: categories.along(axes, which, column.variable, column.values)}


def draw(
    axes: Axes, read: Reader, pairs: Sequence[Pair], placing: Placing, joined: bool
) -> list[Artist]:
    """Gives the keys for a legend."""
    if len(placing.colour.names) > 1:
        raise InputError("colour takes one name, unless x and y are the axes of a grid")
    xs = place(axes, "x", {x: read(x) for x, _ in pairs})
    ys = place(axes, "y", {y: read(y) for _, y in pairs})
    if not any((np.isfinite(xs[x]) & np.isfinite(ys[y])).any() for x, y in pairs):
        style.say_empty(axes)
        return []
    if placing.colour.names:
        shades, scale = colour_bar(axes, read(placing.colour.names[0]), placing)
        for x, y in pairs:
            draw_coloured(axes, xs[x], ys[y], shades, scale, joined)
        return []
    for (x, y), colour in zip(pairs, pair_colours(len(pairs)), strict=True):
        draw_plain(axes, xs[x], ys[y], colour, joined)
    return pair_keys(pairs, joined)
