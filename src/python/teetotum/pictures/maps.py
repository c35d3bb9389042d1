"""Heat maps over two grid axes, and slices of a grid that has more."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import xarray as xr
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.colors import Colormap, ListedColormap, LogNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from .._errors import InputError
from .._library import FIRST_FAILURE, STATUSES
from . import categories, pairs, points, style, verification
from .choice import choose, choose_with_error, unasked_checks
from .columns import awaited_event
from .placing import Limits, Placing
from .result import Array, Result

# Cells along a side: no more than a panel has pixels, or a failed one could fall between them.
MOST_CELLS, MOST_CELLS_ALONE = 340, 660
MOST_SLICES = 4
MOST_NAMED = 8  # cells along a side that each get a tick
MOST_TICKS = 16  # along a side of equal cells
THINNEST = 0.01  # of a side: an uneven axis with a smaller gap would hide cells
MOST_CROSSES = 400
MOST_MARKS = 100  # on cells that miss the tolerance
MOST_PLAIN_CELLS = 60  # along a side: cells this large show without a mark


@dataclass(frozen=True)
class Side:
    """An axis of the grid, as cells along one side of a map."""

    dim: str
    label: str
    order: Array
    centres: Array
    edges: Array
    names: list[str] | None = None

    def apply(self, axes: Axes, which: str) -> None:
        axis = axes.xaxis if which == "x" else axes.yaxis
        if self.names:
            stride = math.ceil(len(self.names) / MOST_TICKS)
            names = self.names[::stride]
            long = which == "x" and len(names) * max(map(len, names)) > 32
            axis.set_ticks(self.centres[::stride], names)
            for tick in axis.get_ticklabels() if long else []:
                tick.set(rotation=40, ha="right", rotation_mode="anchor")
        else:
            style.honour_spacing(axes, which, self.centres)
        axis.set_label_text(self.label)
        (axes.set_xlim if which == "x" else axes.set_ylim)(self.edges[0], self.edges[-1])


@dataclass(frozen=True)
class Layer:
    """One quantity, in each slice, under one colour scale."""

    name: str
    title: str
    label: str
    slices: list[xr.DataArray]
    limits: Limits | None = None

    @property
    def values(self) -> Array:
        return np.concatenate([part.values.ravel() for part in self.slices])


def edges_of(centres: Array) -> Array:
    if points.is_geometric(centres):
        edges: Array = np.sign(centres[0]) * np.exp(edges_between(np.log(np.abs(centres))))
        return edges
    return edges_between(centres)


def edges_between(centres: Array) -> Array:
    middles = (centres[1:] + centres[:-1]) / 2
    return np.concatenate([[2 * centres[0] - middles[0]], middles, [2 * centres[-1] - middles[-1]]])


def is_crowded(centres: Array) -> bool:
    """A long, even axis has small gaps too, but none far below the rest."""
    gaps = np.diff(centres)
    thin = gaps.min() <= min(THINNEST * gaps.sum(), gaps.mean() / 2)
    return bool(thin) and not points.is_geometric(centres)


def side_of(result: Result, dim: str, most: int) -> Side:
    values = points.positions(result, dim, most)
    order = np.argsort(values, kind="stable")
    label = "row" if dim == "row" else style.label(result.members[dim])
    few = len(values) <= (MOST_TICKS if dim == "row" else MOST_NAMED)
    if not few and (dim == "row" or not is_crowded(values[order])):
        return Side(dim, label, order, values[order], edges_of(values[order]))
    names = points.point_names(result, dim) if dim == "row" else points.number_names(values)
    places = np.arange(len(values))
    ticks = [style.plain(names[i]) for i in order]
    return Side(dim, "" if dim == "row" else label, order, places, edges_between(places), ticks)


def slices_of(result: Result, others: Sequence[str]) -> list[dict[str, int]]:
    """A few along the third axis, its ends included, with any others held at their middles."""
    if not others:
        return [{}]
    length = result.axes[others[0]]
    indices = np.linspace(0, length - 1, min(length, MOST_SLICES)).round()
    held = {dim: result.axes[dim] // 2 for dim in others[1:]}
    return [{others[0]: int(index)} | held for index in indices]


def describe(result: Result, dim: str, index: int) -> str:
    name = style.plain(points.point_names(result, dim)[index])
    return name if dim == "row" else f"{dim} = {name} {style.unit_of(result.members[dim])}".strip()


def layers_of(
    result: Result, names: Sequence[str], grids: Sequence[points.Points], limits: Limits | None
) -> list[Layer]:
    layers = []
    for name in names:
        title, label = style.outcome_at_points(result, name), style.label(result.members[name])
        values = [grid.values[name] for grid in grids]
        if not result.sampled or name in (*result.checks, *result.flags):
            layers.append(Layer(name, title, label, values, limits))
            continue
        spreads = [grid.deviations[name] for grid in grids if grid.deviations]
        layers.append(Layer(name, f"{title}: mean", f"mean {label}", values, limits))
        layers.append(Layer(name, f"{name}: standard deviation", f"std of {label}", spreads))
    if result.sampled and result.failures:
        shares = [100 * grid.failed for grid in grids]
        layers.append(Layer("", "share of the samples that failed", "failed [%]", shares))
    return layers


def norm_of(result: Result, layer: Layer) -> Normalize | None:
    if layer.name:
        return style.norm_of(result.members[layer.name], layer.values)
    return Normalize(0, layer.values.max())


def cells(values: xr.DataArray, x: Side, y: Side) -> Array:
    return np.asarray(values.transpose(y.dim, x.dim).values[np.ix_(y.order, x.order)])


def mark_failures(axes: Axes, shares: Array, x: Side, y: Side, shade: bool) -> None:
    """Grey, with crosses to catch the eye unless they would bury the map."""
    lost = shares == 1
    if shade and lost.any():
        grey = ListedColormap([style.GREY])
        axes.pcolormesh(x.edges, y.edges, np.where(lost, 1, np.nan), cmap=grey, rasterized=True)
    rows, columns = np.nonzero(lost)
    if shade and 0 < len(rows) <= MOST_CROSSES:
        size = np.clip(120 / max(shares.shape), 3, 8)
        axes.plot(x.centres[columns], y.centres[rows], "x", color=style.FAILED, ms=size, mew=0.8)


def mark_unmet(axes: Axes, result: Result, errors: Array, x: Side, y: Side) -> None:
    """Black where there is no estimate. A few small cells also get marks, to catch the eye."""
    over, unbounded = verification.is_over(result, errors), np.isinf(errors)
    if unbounded.any():
        black, shaded = ListedColormap([verification.UNBOUNDED]), np.where(unbounded, 1, np.nan)
        axes.pcolormesh(x.edges, y.edges, shaded, cmap=black, rasterized=True)
    if max(errors.shape) > MOST_PLAIN_CELLS and np.count_nonzero(over | unbounded) <= MOST_MARKS:
        for marked, marker in ((over, "o"), (unbounded, "^")):
            rows, columns = np.nonzero(marked)
            verification.draw_marks(axes, x.centres[columns], y.centres[rows], marker)


def draw_map(
    axes: Axes, values: Array, x: Side, y: Side, norm: Normalize | None, colours: Colormap | str
) -> QuadMesh:
    axes.grid(False)
    axes.spines[:].set_visible(True)
    x.apply(axes, "x")
    y.apply(axes, "y")
    if norm is None:
        style.say_empty(axes)
    elif isinstance(norm, LogNorm):  # or an error of 0 would leave a hole
        values = np.maximum(values, norm.vmin or 0)
    return axes.pcolormesh(x.edges, y.edges, values, norm=norm, cmap=colours, rasterized=True)


def categories_of(result: Result, layer: Layer) -> categories.Categories | None:
    """A mean over samples is whole only by chance."""
    if layer.limits or (result.sampled and layer.name not in result.flags):
        return None
    return categories.among(result.members[layer.name], layer.values)


def draw_categories(
    row: Sequence[Axes], layer: Layer, kinds: categories.Categories, x: Side, y: Side
) -> None:
    for axes, values in zip(row, layer.slices, strict=True):
        mesh = draw_map(axes, kinds.places(cells(values, x, y)), x, y, *kinds.colour_scale())
    kinds.name_ticks(row[0].figure.colorbar(mesh, ax=row, label=layer.label, pad=0.02 / len(row)))


def colour_scale(result: Result, layer: Layer) -> tuple[Normalize | None, Colormap | str]:
    if layer.limits:
        return Normalize(*layer.limits), style.LIMITED_MAP
    if verification.is_error(result, layer.name):
        return verification.colour_scale(result, layer.values)
    return norm_of(result, layer), style.COLOUR_MAP


def draw_scaled(result: Result, row: Sequence[Axes], layer: Layer, x: Side, y: Side) -> None:
    is_error = verification.is_error(result, layer.name)
    norm, colours = colour_scale(result, layer)
    for axes, values in zip(row, layer.slices, strict=True):
        mesh = draw_map(axes, cells(values, x, y), x, y, norm, colours)
        if is_error:
            mark_unmet(axes, result, cells(values, x, y), x, y)
    if norm is not None:
        bar = style.colour_bar(row, mesh, layer.label, layer.values)
        if is_error and result.tolerance:
            bar.ax.axhline(result.tolerance, color="black", linewidth=1.5)


def draw_layer(
    result: Result,
    row: Sequence[Axes],
    layer: Layer,
    failed: Sequence[xr.DataArray],
    x: Side,
    y: Side,
) -> None:
    if kinds := categories_of(result, layer):
        draw_categories(row, layer, kinds, x, y)
    else:
        draw_scaled(result, row, layer, x, y)
    for axes, shares in zip(row, failed, strict=True):
        mark_failures(axes, cells(shares, x, y), x, y, shade=bool(layer.name))


def unfired_keys(
    result: Result, names: Sequence[str], grids: Sequence[points.Points]
) -> list[Artist]:
    """For the cells that an event's column leaves blank, though their members did not fail."""
    awaited = [name for name in names if awaited_event(result.members[name])]
    # A deviation needs two samples, so it is blank wherever the mean is.
    blanks = (
        (g.deviations or g.values)[n].isnull() & (g.failed < 1) for g in grids for n in awaited
    )
    if not any(blank.any() for blank in blanks):
        return []
    text = "the event fired in too few samples" if result.sampled else "the event never fired"
    return [Patch(facecolor="white", edgecolor="black", label=text)]


def error_keys(result: Result, layers: Sequence[Layer]) -> list[Artist]:
    errors = np.array([one.values for one in layers if verification.is_error(result, one.name)])
    kinds = [
        (verification.is_over(result, errors), verification.UNMET, "not met"),
        (np.isinf(errors), verification.UNBOUNDED, "too large to estimate"),
    ]
    keys: list[Artist] = []
    if errors.size and result.tolerance:
        keys.append(Line2D([], [], color="black", label=f"tolerance of {result.tolerance:g}"))
    return keys + [Patch(color=colour, label=text) for found, colour, text in kinds if found.any()]


def failure_key(result: Result, thinned: bool) -> Line2D:
    text = "every sample failed" if result.sampled else "failed"
    text += " here, or at a point that is not drawn" if thinned else ""
    return Line2D([], [], color=style.GREY, lw=9, marker="x", mec=style.FAILED, label=text)


def fit_view(axes: Axes, x: Side, y: Side, placing: Placing) -> None:
    for side, scale in ((x, placing.x), (y, placing.y)):
        if side.names and scale.limits:
            raise InputError(f"{side.dim} is drawn as named cells, which take no limits")
    pairs.finish(axes, [(x.dim, y.dim)], placing)


def dimensions(result: Result, placing: Placing) -> tuple[list[str], list[str]]:
    """Across and up, which are the longest unless they are named; and the rest, longest first."""
    named = (*placing.x.names, *placing.y.names)
    ranked = sorted(result.axes, key=lambda dim: (dim not in named, -result.axes[dim]))
    sides = [dim for dim in result.axes if dim in ranked[:2]]
    if sides[1] in placing.x.names or sides[0] in placing.y.names:
        sides.reverse()
    return sides, ranked[2:]


def draw(
    figure: Figure, result: Result, named: Sequence[str] | None, placing: Placing | None = None
) -> None:
    across, others = dimensions(result, placing or Placing())
    if result.sampled:  # each takes two maps
        names = choose(result, named)[: None if named else 2] + unasked_checks(result, named)
    elif others:
        names = choose(result, named) + unasked_checks(result, named)
    else:
        names = choose_with_error(result, named)
    most = MOST_CELLS if others or result.sampled or len(names) > 1 else MOST_CELLS_ALONE
    slices = slices_of(result, others)
    first_marked = STATUSES.index("diverged") if result.undefined else FIRST_FAILURE
    grids = [points.read(result, names, most, fixed, first_marked) for fixed in slices]
    layers = layers_of(result, names, grids, placing.colour.limits if placing else None)
    failed = [grid.failed for grid in grids]
    x, y = (side_of(result, dim, most) for dim in across)

    count = len(slices)
    columns = count if others else min(2, len(layers)) if result.sampled else None
    panels = style.panels(figure, len(layers) * count, columns, width=3.8 if others else 4.8)
    for i, layer in enumerate(layers):
        row = panels[i * count : (i + 1) * count]
        draw_layer(result, row, layer, failed, x, y)
        for axes, fixed in zip(row, slices, strict=True):
            title = describe(result, others[0], fixed[others[0]]) if others else layer.title
            style.set_title(axes, title)
            if placing:
                fit_view(axes, x, y, placing)
    notes = [*grids[0].notes, *(f"at {describe(result, d, slices[0][d])}" for d in others[1:])]
    if others and count < result.axes[others[0]]:
        notes.append(f"{count} of the {result.axes[others[0]]:,} points of {others[0]} drawn")
    if result.sampled:
        notes.append(f"over {result.members.sizes['sample']:,} samples at each point")
    keys = error_keys(result, layers) + unfired_keys(result, names, grids)
    if any((shares == 1).any() for shares in failed):
        keys.append(failure_key(result, bool(grids[0].notes)))
    if result.undefined:
        text = f"invalid: {result.undefined[0]} has no value"
        keys.append(Patch(facecolor="white", edgecolor="black", label=text))
    style.legend_below(figure, keys)
    style.head_result(figure, result, notes)
