"""What all pictures share: panels, labels, scales and colours."""

import math
import textwrap
from collections.abc import Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
import xarray as xr
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.colorbar import Colorbar
from matplotlib.colors import LogNorm, Normalize, SymLogNorm
from matplotlib.figure import Figure, FigureBase
from matplotlib.ticker import Formatter, LogLocator, MaxNLocator, NullFormatter, NullLocator

from .._library import FIRST_FAILURE, STATUSES, STOPPED
from .._units import unit_text
from .choice import recorded
from .columns import awaited_event, is_derivative, is_exponent, is_of_events
from .points import is_geometric
from .result import PLAN, Array, Result, is_check

# After Okabe and Ito, whose colours stay apart for colour-blind readers.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#444444")
CATEGORY_COLOURS = (*COLOURS[:5], "#8c510a", "#5e3c99", "#b5c918")
BLUE, ORANGE = COLOURS[:2]
FAILED, GREY = "#c8102e", "#d9d9d9"
COLOUR_MAP = "viridis"
# Between limits that the user gave, so that what lies beyond them stands apart.
LIMITED_MAP = mpl.colormaps[COLOUR_MAP].with_extremes(under="#f4bfd8", over="#c4601c")
WIDTH, HEIGHT, HEADING = 4.4, 3.3, 0.6  # inches
SMALL = 9  # points


def plain(text: object) -> str:
    """Keeps Matplotlib from reading a user's dollars as mathematics."""
    return str(text).replace("$", r"\$")


def unit_of(variable: xr.DataArray) -> str:
    return plain(unit_text(str(variable.attrs.get("units", ""))))


def label(variable: xr.DataArray, name: str | None = None) -> str:
    unit = unit_of(variable)
    return (name or plain(variable.name)) + (f" [{unit}]" if unit else "")


def set_title(axes: Axes, text: str, width: int = 48) -> None:
    axes.set_title(textwrap.fill(text, width, max_lines=2, placeholder=" …"), fontsize=10)


def meaning(variable: xr.DataArray) -> str:
    text = variable.attrs.get("long_name", "")
    return plain(variable.name if text in ("", "coordinate", "observable", "state") else text)


def outcome(variable: xr.DataArray) -> str:
    """An ensemble holds the state and the observables only as each member ended."""
    whole_run = variable.name in ("t", "energy_error") or recorded(variable) or is_check(variable)
    whole_run = whole_run or is_of_events(variable) or is_exponent(variable)
    return meaning(variable) + ("" if whole_run else ", at the end")


def outcome_at_points(result: Result, name: str) -> str:
    text = (meaning if name in result.inputs else outcome)(result.members[name])
    if not result.sampled:
        return text
    if name in result.checks:
        return f"{text}: the largest of the samples"
    if name in result.flags:
        return f"{text}: the commonest among the samples"
    return f"{text}, in the samples where it did" if awaited_event(result.members[name]) else text


class WholeNumbers(Formatter):
    """Each tick has its whole value, since an offset in the corner is easily missed."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        return f"{x:.12g}"

    def format_ticks(self, values: Sequence[float]) -> list[str]:
        largest, spacing = max(map(abs, values), default=0), np.abs(np.diff(values))
        if largest == 0 or spacing.size == 0 or spacing.min() == 0:
            return [self(value) for value in values]
        places = 1 - math.floor(math.log10(spacing.min()))
        style = "f" if 1e-3 <= largest < 1e6 else "e"
        return [self.text(round(float(value), places) + 0.0, style) for value in values]

    def text(self, value: float, style: str) -> str:
        if style == "f" or value == 0:
            return self.fix_minus(np.format_float_positional(value, trim="-"))
        text = np.format_float_scientific(value, trim="-", exp_digits=1)
        return self.fix_minus(text.replace("+", ""))


def number_ticks(axis: Axis, most: int = 5) -> None:
    axis.set_major_locator(MaxNLocator(most, steps=[1, 2, 2.5, 5, 10]))
    axis.set_major_formatter(WholeNumbers())


def dress(axes: Axes) -> Axes:
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(which="both", labelsize=SMALL)
    axes.grid(color="#ebebeb")
    axes.set_axisbelow(True)
    number_ticks(axes.xaxis)
    number_ticks(axes.yaxis, 6)
    return axes


def panels(figure: Figure, count: int, columns: int | None = None, **size: float) -> list[Axes]:
    """In reading order. A lone panel is larger."""
    columns = columns or (count if count <= 3 else 2 if count == 4 else 3 if count <= 9 else 4)
    rows, scale = math.ceil(count / columns), 1.7 if count == 1 else 1
    width, height = size.get("width", WIDTH), size.get("height", HEIGHT)
    figure.set_size_inches(scale * width * columns, scale * height * rows + HEADING)
    grid = figure.add_gridspec(rows, columns, wspace=0.05)
    return [dress(figure.add_subplot(grid[divmod(i, columns)])) for i in range(count)]


def set_log(axes: Axes, which: str, values: Array) -> None:
    """The values have one sign."""
    set_scale = axes.set_xscale if which == "x" else axes.set_yscale
    if values.max() < 0:
        set_scale("symlog", linthresh=-values.max() / 10)
        return
    set_scale("log")
    axis, ratio = axes.xaxis if which == "x" else axes.yaxis, values.max() / values.min()
    if ratio < 50:  # too few powers of ten to go by
        axis.set_major_locator(
            LogLocator(subs=(1, 2, 5)) if ratio > 6 else MaxNLocator(4, steps=[1, 2, 5, 10])
        )
        axis.set_major_formatter("{x:g}")
        axis.set_minor_formatter(NullFormatter())
    elif ratio > 500:  # they would crowd, and take longer to lay out than all the rest
        axis.set_minor_locator(NullLocator())


def honour_spacing(axes: Axes, which: str, points: Array) -> None:
    if is_geometric(points):
        set_log(axes, which, points)


def wants_log(variable: xr.DataArray, values: Array) -> bool:
    """For errors and costs, which run over decades. Zeros have no place on such a scale."""
    finite = values[np.isfinite(values)]
    if not (variable.name == "energy_error" or is_check(variable)) or finite.size == 0:
        return False
    return bool(0 < 30 * finite.min() < finite.max())


def norm_of(variable: xr.DataArray, values: Array) -> Normalize | None:
    finite = values[np.isfinite(values)]
    if finite.size == 0:
        return None
    positive = finite[finite > 0]
    if wants_log(variable, positive):
        return LogNorm(positive.min(), positive.max())
    usual = float(np.median(np.abs(finite)))
    if (
        is_derivative(variable) and 0 < 100 * usual < np.abs(finite).max()
    ):  # as instability makes it
        return SymLogNorm(10 ** round(math.log10(usual)), vmin=finite.min(), vmax=finite.max())
    return Normalize(finite.min(), finite.max())


def colour_bar(row: Sequence[Axes], scale: ScalarMappable, text: str, values: Array) -> Colorbar:
    """It is pointed at an end that some values pass."""
    finite = values[np.isfinite(values)]
    below, above = (finite < scale.norm.vmin).any(), (finite > scale.norm.vmax).any()
    extend = ("both" if above else "min") if below else ("max" if above else "neither")
    bar = row[0].figure.colorbar(scale, ax=row, label=text, extend=extend, pad=0.02 / len(row))
    bar.ax.tick_params(which="both", labelsize=SMALL)
    if not isinstance(scale.norm, LogNorm | SymLogNorm):
        number_ticks(bar.ax.yaxis, 6)
    return bar


def say_empty(axes: Axes, text: str = "no member has a value") -> None:
    axes.text(0.5, 0.5, text, ha="center", va="center", transform=axes.transAxes)


def mark_foot(axes: Axes, x: Array, colour: str = FAILED) -> None:
    """Crosses for failures, which have no height."""
    foot = axes.get_xaxis_transform()
    (line,) = axes.plot(x, np.zeros(len(x)), "x", color=colour, ms=5, mew=1.3, transform=foot)
    line.set(clip_on=False, in_layout=False, rasterized=len(x) > 2000, zorder=3)


def legend_below(
    figure: FigureBase, handles: Sequence[Artist], columns: int = 6, **options: Any
) -> None:
    if handles:
        figure.legend(
            handles=handles,
            loc="outside lower center",
            ncols=min(len(handles), columns),
            frameon=False,
            fontsize=SMALL,
            **options,
        )


def plan_of(data: xr.Dataset) -> list[str]:
    """Its method and step, where the Dataset still has them."""
    if not PLAN.issubset(data.attrs):
        return []
    method, step, duration = (data.attrs[name] for name in ("method", "step", "duration"))
    equal = step > 0 and not data.attrs.get("adaptive")
    # Each member shortens the study's step to divide its own duration.
    most = "up to " if "duration_expression" in data.attrs else ""
    step = data.attrs.get("asked_step", step) if most else step
    lasts = plain(data.attrs.get("duration_expression", f"{duration:g} s"))
    length = plain(data.attrs.get("step_expression", f"{most}{step:.4g} s"))
    return [f"{lasts} by {method}" + (f" in steps of {length}" if equal else "")]


def set_heading(figure: Figure, *lines: str) -> None:
    width = int(11 * figure.get_figwidth())
    figure.suptitle("\n".join(textwrap.fill(line, width) for line in lines if line), fontsize=11)


def head_result(figure: Figure, result: Result, notes: Sequence[str] = ()) -> None:
    """Every picture of an ensemble counts its failures, whatever else it shows of them."""
    counts, model = result.counts, plain(result.members.attrs.get("model", "result"))
    parts = [f"{model}: {result.size:,} members", *plan_of(result.members)]
    parts += [f"{counts[STOPPED]:,} stopped"] if counts[STOPPED] else []
    kinds = list(zip(counts, STATUSES, strict=True))[FIRST_FAILURE:]
    failed = ", ".join(f"{count:,} {status}" for count, status in kinds if count)
    if result.undefined and result.failures == counts[FIRST_FAILURE]:  # as its study expects
        parts.append(failed)
    else:
        parts.append(f"{result.failures:,} FAILED ({failed})" if failed else "none failed")
    if result.unmet:
        parts.append(f"tolerance of {result.tolerance:g} NOT met by {result.unmet:,}")
    held = [
        f"{label(value)} = {float(value):g}"
        for value in result.members.coords.values()
        if value.ndim == 0 and value.dtype.kind == "f"
    ]
    set_heading(figure, ", ".join(parts), "; ".join([*held, *notes]))
