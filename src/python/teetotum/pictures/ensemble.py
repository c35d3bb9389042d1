"""An ensemble on the axes that the user chose: as maps if they are the grid's, or else as dots."""

import numpy as np
import xarray as xr
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .._library import FIRST_FAILURE
from . import pairs, style
from .choice import check_known, choose
from .curves import is_ragged
from .placing import Placing, Scale
from .result import Array, Result, spread

MOST_DOTS = 250_000
MOST_LINES = 40


def is_map(result: Result, placing: Placing) -> bool:
    sides = (*placing.x.names, *placing.y.names)
    single = len(placing.x.names) <= 1 and len(placing.y.names) <= 1
    on_grid = len(set(sides) & set(result.axes)) == len(sides)
    # An input that is constant along some dimension has no value for each cell.
    partial = {"member", *result.swept, *result.inputs} - set(result.fields)
    return single and on_grid and len(result.axes) >= 2 and partial.isdisjoint(placing.colour.names)


def chosen_pairs(result: Result, placing: Placing) -> list[pairs.Pair]:
    """An axis with no name gets an input, unless it is y and no colour shows an output."""
    inputs = [*sorted(result.swept, key=lambda dim: -result.axes[dim]), *result.inputs]
    if placing.x.names and placing.y.names:
        return placing.pairs("", "")
    outputs = choose(result, None)
    used = set(placing.names)
    across = next((name for name in (*inputs, *outputs) if name not in used), "member")
    used |= set() if placing.x.names else {across}
    spare = [*inputs, *outputs] if placing.colour.names else outputs
    return placing.pairs(across, next((name for name in spare if name not in used), outputs[0]))


def line_dimension(result: Result, across: str) -> str | None:
    """The grid's axis along which neighbours may be joined."""
    dims = result.members[across].dims if len(result.axes) > 1 else tuple(result.axes)
    if result.sampled or len(dims) != 1 or dims[0] not in result.swept:
        return None
    return str(dims[0]) if result.size <= MOST_LINES * result.axes[str(dims[0])] else None


class Members:
    """Their columns, with a row for each line that could be drawn."""

    def __init__(self, result: Result, along: str | None) -> None:
        self.result, self.part = result, result.thinned(MOST_DOTS)
        self.like = self.part["status"].load().transpose(..., *([along] if along else []))
        self.order = np.argsort(self.part[along].values) if along else slice(None)
        self.failed = self.arranged(self.like) >= FIRST_FAILURE

    def arranged(self, variable: xr.DataArray) -> Array:
        return spread(variable, self.like).reshape(-1, self.like.shape[-1])[:, self.order]

    def is_input(self, name: str) -> bool:
        return name not in (*self.result.outputs, *self.result.checks)

    def values(self, name: str) -> Array:
        return self.arranged(self.part[name]).astype(float)

    def read(self, name: str) -> pairs.Column:
        values = np.where(self.failed, np.nan, self.values(name))
        return pairs.Column(values, style.label(self.part[name]), self.part[name])


def mark_failures(axes: Axes, members: Members, across: str, up: str) -> list[Artist]:
    """As far as their inputs place them."""
    if not members.failed.any() or not members.is_input(across):
        return []
    x = members.values(across)[members.failed]
    y = members.values(up)[members.failed] if members.is_input(up) else None
    if not np.isfinite(x if y is None else x + y).any():
        return []
    if y is None:
        style.mark_foot(axes, np.unique(x))
    else:
        axes.plot(x, y, "x", color=style.FAILED, ms=3, mew=0.7, rasterized=True)
    return [pairs.key(style.FAILED, "failed", "x")]


def draw(figure: Figure, result: Result, placing: Placing) -> None:
    known = ["member", *result.swept, *result.inputs, *result.outputs, *result.checks]
    check_known(placing.names, known, "column")
    chosen = chosen_pairs(result, placing)
    (across, up), along = chosen[0], line_dimension(result, chosen[0][0])
    members = Members(result, along)
    others = [dim for dim in result.swept if dim != along]
    if along and len(others) == 1 and len(chosen) == 1 and not placing.colour.names:
        placing = Placing(placing.x, placing.y, Scale((others[0],)))
    names = dict.fromkeys(name for pair in chosen for name in pair)
    joined = bool(along) and not any(
        name in result.flags or any(map(is_ragged, members.read(name).values)) for name in names
    )
    joined = joined and not (members.is_input(up) and placing.colour.names)
    (axes,) = style.panels(figure, 1, width=5, height=3.6)
    keys = pairs.draw(axes, members.read, chosen, placing, joined)
    for which, side in zip("xy", zip(*chosen, strict=True), strict=True):
        if len(set(side)) == 1 and side[0] in result.swept:
            style.honour_spacing(axes, which, np.sort(result.members[side[0]].values))
    keys += mark_failures(axes, members, across, up)
    pairs.finish(axes, chosen, placing)
    style.legend_below(figure, keys)
    drawn = members.like.size
    style.head_result(figure, result, [f"{drawn:,} of the members drawn"] * (drawn < result.size))
