"""Sobol indices as bars, with their intervals."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from . import style
from .result import Result

MOST_INPUTS = 10


def choose(result: Result, named: Sequence[str] | None) -> list[str]:
    stored = result.groups.get("sensitivity")
    names = [str(name) for name in stored["output"].values] if stored else []
    return [name for name in names if named is None or name in named]


def draw(result: Result, name: str, axes: Axes) -> None:
    stored = result.groups["sensitivity"].sel(output=name)
    shown = stored.isel(input=np.argsort(-stored["total"].values)[:MOST_INPUTS])
    places = np.arange(shown.sizes["input"])
    for index, shift, colour in (("first_order", -0.2, style.BLUE), ("total", 0.2, style.ORANGE)):
        axes.barh(
            places + shift,
            shown[index].values,
            height=0.38,
            xerr=shown[f"{index}_interval"].values,
            color=colour,
            error_kw={"linewidth": 1, "capsize": 2},
            label=index.replace("_", " "),
        )
    axes.set_yticks(places, shown["input"].values)
    axes.set_ylim(len(places) - 0.5, -0.5)
    axes.set_xlim(min(0, axes.get_xlim()[0]), max(1, axes.get_xlim()[1]))
    axes.grid(False, axis="y")
    axes.set_xlabel("share of the variance, with its 95% interval")
    axes.legend(loc="lower right", fontsize=style.SMALL)
    title = f"Sobol indices of {name}"
    if len(places) < stored.sizes["input"]:
        title += f", the largest {len(places)} of {stored.sizes['input']}"
    if (lost := result.size - int(stored["n"])) > 0:
        title += f"; biased, since {lost:,} samples had a failure"
    if np.isnan(shown["total"].values).all():
        style.say_empty(axes, "none could be found")
    style.set_title(axes, title)
