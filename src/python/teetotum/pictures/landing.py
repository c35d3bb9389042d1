"""Where the members came down, with those that violate a check and the dispersion ellipses."""

from collections.abc import Sequence

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .._library import FIRST_FAILURE, STOPPED
from . import scatter, style
from .result import Array, Result, spread

PLACE = ("x", "y")
ELLIPSES = {0.5: "-", 0.95: "--", 0.99: ":"}
VIOLATOR = "#e7298a"  # apart from the red of a failure
MOST_VIOLATORS = 2000  # that are marked


def pair_of(result: Result) -> scatter.Pair | None:
    """The outputs of the study's ellipse; or else the place of a body, if any member stopped."""
    if stored := result.groups.get("statistics/ellipse"):
        across, up = stored["output"].values
        return str(across), str(up)
    return PLACE if {"qw", *PLACE} <= set(result.outputs) and result.counts[STOPPED] else None


def violators(result: Result, pair: scatter.Pair, names: Sequence[str]) -> tuple[Array, int]:
    """Their places and their number. All the members are searched, since they may be few."""
    places, count = [np.empty((0, 2))], 0
    for slab in result.slabs():
        like = slab["status"]
        violates = np.logical_or.reduce([spread(slab[name], like) == 0 for name in names])
        if violates.any() and count < MOST_VIOLATORS:
            places.append(np.column_stack([spread(slab[name], like)[violates] for name in pair]))
        count += int(np.count_nonzero(violates))
    return np.concatenate(places)[:MOST_VIOLATORS], count


def mark_violators(result: Result, pair: scatter.Pair, axes: Axes) -> None:
    if not (names := result.requirements):
        return
    places, count = violators(result, pair, names)
    what = style.plain(names[0]) if len(names) == 1 else "a check"
    label = f"{count:,} violate{'s' * (count == 1)} {what}"
    label += f" ({len(places):,} marked)" if len(places) < count else ""
    size = 5 if count < 200 else 2.5
    axes.plot(*places.T, "D", color=VIOLATOR, mec="black", mew=0.4, ms=size, label=label)


def ellipse_from(stored: xr.Dataset, share: float) -> Array:
    level = stored.sel(probability=share)
    turn = np.linspace(0, 2 * np.pi, 181)
    major, minor = float(level["semi_major"]), float(level["semi_minor"])
    upright = major * np.cos(turn) + 1j * minor * np.sin(turn)
    turned = upright * np.exp(1j * float(stored["angle"]))
    outline: Array = stored["centre"].values + np.column_stack([turned.real, turned.imag])
    return outline


def outlines(result: Result, pair: scatter.Pair) -> dict[float, Array]:
    """Unless the study asks for them, only one cloud of draws has any."""
    if stored := result.groups.get("statistics/ellipse"):
        return {share: ellipse_from(stored, share) for share in ELLIPSES}
    if not result.sampled or result.axes:
        return {}
    mean, covariance = scatter.moments(result, pair)
    if not (np.isfinite(covariance).all() and np.diag(covariance).prod() > 0):
        return {}
    return {share: scatter.ellipse(mean, covariance, share) for share in ELLIPSES}


def draw(result: Result, pair: scatter.Pair, axes: Axes) -> None:
    x, y = (result.valid(name) for name in pair)
    lands = pair == PLACE and "qw" in result.outputs and result.counts[STOPPED] > 0
    status = result.subsample["status"]
    aloft = lands & (status[status < FIRST_FAILURE] != STOPPED)
    scatter.draw_dots(axes, x[~aloft], y[~aloft], style.BLUE)
    if aloft.any():
        scatter.draw_dots(axes, x[aloft], y[aloft], "grey", "not stopped")
    mark_violators(result, pair, axes)
    for share, outline in outlines(result, pair).items():
        label = f"{share:.0%} if normal"
        axes.plot(*outline.T, ELLIPSES[share], color="black", linewidth=1, label=label)
    across, up = (result.members[name] for name in pair)
    axes.set(xlabel=style.label(across), ylabel=style.label(up))
    axes.set_aspect("equal", adjustable="datalim")
    title = "where the members stopped" if lands else f"{pair[1]} against {pair[0]}"
    if (stored := result.groups.get("statistics/ellipse")) and np.isfinite(stored["cep"]):
        title += f"; CEP {float(stored['cep']):.4g} {style.unit_of(across)}"
    style.set_title(axes, title)
    if axes.get_legend_handles_labels()[0]:
        axes.legend(loc="best", fontsize=8)


def add_beside(figure: Figure, result: Result) -> None:
    """To a finished picture, whose own panels keep their size."""
    if not (pair := pair_of(result)) or result.failures == result.size:
        return
    width, height = figure.get_size_inches()
    added, tall = min(max(height, 4.6), 2 * style.HEIGHT), max(height, 4.6)
    whole = width + added
    figure.set_size_inches(whole, tall)
    figure.set_layout_engine("constrained", h_pad=0.08, w_pad=0.08, rect=(0, 0, width / whole, 1))
    # In inches, clear of its own labels, the legend below and the heading.
    left, bottom, across, up = width + 0.9, 0.9, added - 1.1, min(tall - 2, added)
    axes = figure.add_axes(
        (left / whole, (tall - 2 - up + bottom) / tall, across / whole, up / tall)
    )
    draw(result, pair, style.dress(axes))
