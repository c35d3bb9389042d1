"""Saved firings as dots: a Poincaré section, or a bifurcation diagram."""

from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from . import firings, projection, style
from .firings import Firings
from .result import Array, Result

COLOURS = style.CATEGORY_COLOURS
INK = "#14314f"


def draw_dots(axes: Axes, x: Array, y: Array, colour: str, size: float) -> None:
    there = np.isfinite(x) & np.isfinite(y)
    axes.plot(x[there], y[there], "o", color=colour, ms=size, mew=0, rasterized=True)


def dot_size(count: int) -> float:
    """The more there are, the finer the structure that they can show."""
    return float(np.clip(200 / np.sqrt(max(count, 1)), 0.8, 5))


def key(colour: str, text: str, marker: str = "o") -> Line2D:
    return Line2D([], [], color=colour, marker=marker, ls="", label=text)


def member_name(found: Firings, index: int) -> str:
    """By its values, if few enough of them vary."""
    names = [*found.result.swept, *found.result.inputs]
    values = [f"{name} = {found.members[name][index]:.4g}" for name in names]
    return ", ".join(values) if 1 <= len(names) <= 2 else f"member {found.members['member'][index]}"


def draw_orbits(axes: Axes, found: Firings, x: Array, y: Array, size: float) -> list[Artist]:
    """The colours go round, which is enough to tell a curve from its neighbours."""
    sound = np.flatnonzero(~found.failed).tolist()
    for first, colour in enumerate(COLOURS[: len(sound)]):
        rows = sound[first :: len(COLOURS)]
        draw_dots(axes, x[rows], y[rows], colour, size)
    if not 1 < len(sound) <= len(COLOURS):
        return []
    return [key(colour, member_name(found, i)) for i, colour in zip(sound, COLOURS, strict=False)]


def draw_branches(axes: Axes, found: Firings, x: Array, y: Array, size: float) -> list[Artist]:
    """The axis spans the whole sweep, so that the members that never fired leave a gap."""
    draw_dots(axes, x[~found.failed], y[~found.failed], INK, size)
    values = np.unique(x[np.isfinite(x[:, 0]), 0])
    style.honour_spacing(axes, "x", values)
    axes.update_datalim(np.column_stack([values, values]), updatey=False)
    if not found.failed.any():
        return []
    style.mark_foot(axes, x[found.failed, 0])
    return [key(style.FAILED, "failed", "x")]


def draw_failed(axes: Axes, found: Firings, x: Array, y: Array, size: float) -> list[Artist]:
    """Their firings came before the failure. They may be far out, so the others set the view."""
    fired = np.asarray((np.isfinite(x) & np.isfinite(y)).any(axis=1))
    if not fired[found.failed].any():
        return []
    if fired[~found.failed].any():
        axes.set(xlim=axes.get_xlim(), ylim=axes.get_ylim())
    draw_dots(axes, x[found.failed], y[found.failed], style.FAILED, size)
    return [key(style.FAILED, "of a member that later failed")]


def title(found: Firings, across: str, up: str, count: int) -> str:
    what = f"{count:,} firing{'' if count == 1 else 's'} of {found.event}"
    if across in found.state and up in found.state:
        return f"Poincaré section: {what}"
    is_diagram = across == projection.swept_parameter(found) and up in found.state
    return f"bifurcation diagram: {what}" if is_diagram else what


def draw(figure: Figure, result: Result, named: Sequence[str] | None, event: str | None) -> None:
    found = firings.select(result, event)
    across, up = projection.choose(found, named)
    (x, x_label), (y, y_label) = found.read(across), found.read(up)
    fired = np.isfinite(found.read("t")[0])
    count, y = int(np.count_nonzero(fired)), np.where(fired, y, np.nan)
    (axes,) = style.panels(figure, 1, width=5, height=3.6)
    draw_sound = draw_orbits if across in found.saved.data_vars else draw_branches
    keys = draw_sound(axes, found, x, y, dot_size(count))
    keys += draw_failed(axes, found, x, y, dot_size(count))
    axes.set(xlabel=x_label, ylabel=y_label)
    style.set_title(axes, title(found, across, up, count), width=80)
    style.legend_below(figure, keys, columns=3)
    notes = list(found.notes)
    if count == 0:
        style.say_empty(axes, f"{found.event} never fired")
    elif idle := np.count_nonzero(~fired.any(axis=1)):
        notes.append(f"it never fired for {idle:,} of the {len(fired):,}")
    style.head_result(figure, result, notes)
