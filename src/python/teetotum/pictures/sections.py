"""Saved firings as dots: a Poincaré section, or a bifurcation diagram."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from . import firings, pairs, projection, style
from .choice import check_known
from .firings import Firings
from .pairs import dot_size, draw_dots, key
from .placing import Placing
from .result import Array, Result

COLOURS = style.CATEGORY_COLOURS
INK = "#14314f"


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


def suits(result: Result, placing: Placing) -> bool:
    """Whether the axes are those of the first event's firings, rather than of the members."""
    saved = set(next(iter(result.firings.values()), ()))
    sides = {*placing.x.names, *placing.y.names}
    if not sides <= {*saved, *result.swept, *result.inputs}:
        return False
    return bool(saved and (sides & saved or (len(sides) < 2 and len(result.swept) < 2)))


def chosen_pairs(found: Firings, named: Sequence[str] | None, placing: Placing) -> list[pairs.Pair]:
    check_known([*placing.x.names, *placing.y.names], found.names, "saved or varied quantity")
    check_known(placing.colour.names, list(dict.fromkeys([*found.names, *found.members])), "column")
    across, up = projection.choose(found, named or placing.y.names[:1] or None)
    return placing.pairs(across, across if up in placing.x.names else up)


def sound_column(found: Firings, fired: Array, name: str) -> pairs.Column:
    values, label = found.read(name)
    variable = (found.saved if name in found.saved.data_vars else found.result.members)[name]
    return pairs.Column(np.where(fired & ~found.failed[:, None], values, np.nan), label, variable)


def draw_pair(axes: Axes, found: Firings, pair: pairs.Pair, fired: Array) -> list[Artist]:
    (x, x_label), (y, y_label) = map(found.read, pair)
    y, size = np.where(fired, y, np.nan), dot_size(fired)
    axes.set(xlabel=x_label, ylabel=y_label)
    draw_sound = draw_orbits if pair[0] in found.saved.data_vars else draw_branches
    return draw_sound(axes, found, x, y, size) + draw_failed(axes, found, x, y, size)


def draw(
    figure: Figure, result: Result, named: Sequence[str] | None, event: str | None, placing: Placing
) -> None:
    found = firings.select(result, event)
    chosen = chosen_pairs(found, named, placing)
    fired = np.isfinite(found.read("t")[0])
    count = int(np.count_nonzero(fired))
    (axes,) = style.panels(figure, 1, width=5, height=3.6)
    if count and (len(chosen) > 1 or placing.colour.names):
        keys = pairs.draw(axes, partial(sound_column, found, fired), chosen, placing, joined=False)
    else:
        keys = draw_pair(axes, found, chosen[0], fired)
    if placing.names:
        pairs.finish(axes, chosen, placing)
    style.set_title(axes, title(found, *chosen[0], count), width=80)
    style.legend_below(figure, keys, columns=3)
    notes = list(found.notes)
    if count == 0:
        style.say_empty(axes, f"{found.event} never fired")
    elif idle := np.count_nonzero(~fired.any(axis=1)):
        notes.append(f"it never fired for {idle:,} of the {len(fired):,}")
    style.head_result(figure, result, notes)
