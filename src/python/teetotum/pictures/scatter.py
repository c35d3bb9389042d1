"""Members as dots: two quantities with their dispersion ellipses, and where the failures lie."""

import itertools
import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from .._library import FIRST_FAILURE, STATUSES
from . import style
from .choice import correlation
from .columns import awaited_event
from .result import Array, Result

Pair = tuple[str, str]
ELLIPSES = {0.5: "-", 0.95: "--"}  # the share of a normal distribution that each holds


def differs(result: Result, name: str) -> bool:
    values = result.valid(name)
    return np.unique(values[np.isfinite(values)]).size > 1


def paired(result: Result, pair: Pair) -> Array:
    """Which dots have both values. An event's columns have none until it fires."""
    both: Array = np.isfinite(result.valid(pair[0])) & np.isfinite(result.valid(pair[1]))
    return both


def influence(result: Result, cause: str, name: str) -> float:
    """A check may be violated at both ends of an input, which no correlation shows."""
    stored = result.groups.get("statistics/checks")
    if stored and name in result.requirements and cause in stored.coords.get("input", ()):
        return float(stored["anderson_darling"].sel(check=name, input=cause))
    return correlation(result.valid(cause), result.valid(name))


def choose_pairs(result: Result, names: Sequence[str]) -> list[Pair]:
    """One pair of outputs, each output against the input that moves it most, and then the rest."""
    names = [name for name in names if name not in result.flags and differs(result, name)]
    numbers = [name for name in names if name not in result.requirements]
    pairs = sorted(itertools.combinations(numbers, 2), key=lambda pair: pair != ("x", "y"))
    pairs = [pair for pair in pairs if paired(result, pair).any()]
    ranked = [
        sorted(
            ((cause, name) for cause in result.inputs if differs(result, cause)),
            key=lambda pair: -influence(result, *pair),
        )
        for name in names
    ]
    first, later = [c[0] for c in ranked if c], [pair for c in ranked for pair in c[1:]]
    return [*pairs[:1], *first, *pairs[1:], *later[: 2 if len(names) == 1 else None]]


def moments(result: Result, pair: Pair) -> tuple[Array, Array]:
    """The mean and covariance: of all the members if they are stored, or else of the dots."""
    stored = result.groups.get("statistics")
    if stored and set(pair) <= set(result.outputs):
        part = stored.sel(output=list(pair), other_output=list(pair))
        return part["mean"].values, part["covariance"].values
    dots = np.array([result.valid(name) for name in pair])
    with np.errstate(all="ignore"):
        return dots.mean(axis=1), np.cov(dots)


def ellipse(mean: Array, covariance: Array, share: float) -> Array:
    """By the correlation, since eigenvectors lose the lesser of two very unequal scales."""
    deviations = np.sqrt(np.diag(covariance))
    lag = math.acos(np.clip(covariance[0, 1] / deviations.prod(), -1, 1))
    turn = np.linspace(0, 2 * math.pi, 181)
    radius = math.sqrt(-2 * math.log(1 - share))
    outline: Array = mean + radius * deviations * np.cos(np.column_stack([turn, turn - lag]))
    return outline


def draw_dots(axes: Axes, x: Array, y: Array, colour: str, label: str | None = None) -> None:
    size, alpha = (3.2, 0.4) if len(x) > 1000 else (5, 0.6)
    axes.plot(x, y, ".", color=colour, ms=size, mew=0, alpha=alpha, rasterized=True, label=label)


def draw(result: Result, pair: Pair, axes: Axes) -> None:
    x, y = pair
    draw_dots(axes, result.valid(x), result.valid(y), style.BLUE)
    axes.set(xlabel=style.label(result.members[x]), ylabel=style.label(result.members[y]))
    events = dict.fromkeys(filter(None, (awaited_event(result.members[n]) for n in pair)))
    some = events and not paired(result, pair).all()
    where = f", where {' and '.join(events)} fired" if some else ""
    style.set_title(axes, f"{y} against {x}{where}")
    if pair == ("x", "y") and result.members[x].attrs.get("units") == "m":
        axes.set_aspect("equal", adjustable="datalim")
    if not result.sampled or x in result.inputs or some:  # not a whole cloud of outcomes
        return
    mean, covariance = moments(result, pair)
    if np.isfinite(covariance).all() and np.diag(covariance).prod() > 0:
        for share, dashes in ELLIPSES.items():
            outline = ellipse(mean, covariance, share).T
            axes.plot(*outline, dashes, color="black", linewidth=1, label=f"{share:.0%} if normal")
        axes.legend(loc="best", fontsize=style.SMALL)


def draw_counts(result: Result, axes: Axes) -> None:
    bars = axes.barh(STATUSES[FIRST_FAILURE:], result.counts[FIRST_FAILURE:], color=style.FAILED)
    axes.bar_label(bars, fmt="{:,.0f}", padding=3, fontsize=style.SMALL)
    axes.set_yticks(range(len(bars)), STATUSES[FIRST_FAILURE:])
    axes.margins(x=0.2)
    axes.set_xlabel("members")
    style.set_title(axes, "failures")


def draw_failures(result: Result, axes: Axes) -> None:
    """Over the two inputs that set them apart most. Their outputs mean nothing."""
    dots = result.subsample
    failed = dots["status"] >= FIRST_FAILURE
    if not failed.any() or not result.inputs:
        draw_counts(result, axes)
        return
    x, *others = sorted(result.inputs, key=lambda name: -correlation(dots[name], 1.0 * failed))
    y = dots[others[0]] if others else np.arange(len(failed))
    draw_dots(axes, dots[x][~failed], y[~failed], "grey")
    axes.plot(dots[x][failed], y[failed], "x", color=style.FAILED, ms=3, mew=0.7, rasterized=True)
    axes.set_xlabel(style.label(result.members[x]))
    axes.set_ylabel(style.label(result.members[others[0]]) if others else "order of the dots")
    style.set_title(axes, "members that failed (red crosses)")
