"""Colours, and the manner of every plot."""

import re

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator
from matplotlib.transforms import ScaledTranslation
from numpy.typing import NDArray

from .._units import unit_text

Array = NDArray[np.float64]
Box = tuple[float, float, float, float]  # left, bottom, width and height, as shares of the figure

INK = "#22262b"
GREY = "#6b7480"
RULE = "#d5d9de"
BLUE = "#1f66b3"
PALE_BLUE = "#b4cde8"
ORANGE = "#e07b00"
ALARM = "#c0281c"
AXIS_COLOURS = ("#d55e00", "#009e73", "#0072b2")  # of a body's x, y and z

# Laid over Matplotlib's defaults. Names and units are users' text, in which $ is only a character.
SETTINGS = {
    "font.size": 9,
    "text.color": INK,
    "text.parse_math": False,
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelsize": 8,
    "ytick.labelsize": 8,
}


def label(name: str, unit: str) -> str:
    return f"{name} [{unit_text(unit)}]" if unit_text(unit) else name


def number(value: float, _position: int | None = None) -> str:
    text = re.sub(r"e\+?(-?)0*", r"e\1", f"{value:.5g}")
    return text.replace("-", "\N{MINUS SIGN}")


def tick_sparsely(axes: Axes, across: int, up: int) -> None:
    """Ticks are dear to draw, and dearer if titles and labels must be placed clear of them."""
    inches = axes.figure.dpi_scale_trans
    axes.set_title("", y=1)
    axes.xaxis.set_label_coords(0.5, 0, axes.transAxes + ScaledTranslation(0, -0.25, inches))
    axes.yaxis.set_label_coords(0, 0.5, axes.transAxes + ScaledTranslation(-0.46, 0, inches))
    for axis, most in ((axes.xaxis, across), (axes.yaxis, up)):
        axis.set_major_locator(MaxNLocator(most, steps=[1, 2, 5, 10]))
        axis.set_major_formatter(FuncFormatter(number))


def limits(values: Array) -> tuple[float, float]:
    """With a margin, and wide enough for the ticks' labels to differ."""
    finite = values[np.isfinite(values)]  # an observable need not be
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0, 0)
    margin = max(0.07 * (high - low), 1e-3 * max(abs(low), abs(high))) or 1
    return low - margin, high + margin
