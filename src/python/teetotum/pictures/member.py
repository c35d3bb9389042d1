"""One member against time, beside the trace of its axis or its path."""

import math
import warnings
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure, FigureBase

from .._attitude import QUATERNION
from .._errors import InputError
from .._library import FIRST_FAILURE, STATUSES, STOPPED
from .._replay import replay
from . import categories, flight, pairs, sphere, style, timeline
from .choice import (
    check_known,
    checked,
    exponents_and_observables,
    has_energy,
    shared_out,
    state_and_observables,
)
from .columns import flag_names, is_first_order, is_of_events
from .placing import Placing
from .result import is_check

FEWEST_STEPS, FILLED_ROWS, MOST_ROWS = 100, 600, 20_000
MOST_PANELS = 10
MOST_COORDINATES = 8  # that get a panel each
MOST_PIXELS = 2000  # along the time of their image
MOST_INPUTS = 12  # in the heading
TIMELINE, COORDINATES = "(events)", "(coordinates)"  # panels, under names that no output can have
VECTORS = {
    "quaternion": QUATERNION,
    "omega": ("omega_x", "omega_y", "omega_z"),
    "position": ("x", "y", "z"),
    "velocity": ("vx", "vy", "vz"),
    "L": ("Lx", "Ly", "Lz"),
}


def replayed(source: Path | xr.Dataset, number: int, plan: Mapping[str, Any]) -> xr.Dataset:
    if not {"step", "duration"} <= plan.keys():
        raise InputError("the Dataset has lost the attributes that a replay needs")
    with warnings.catch_warnings(action="ignore"):  # the second replay gives them
        # A member that stops may take a small part of the duration.
        ends = replay(source, number, every=abs(plan["duration"]))["time"].values
    span, step = float(abs(ends[-1] - ends[0])), float(plan["step"])
    if "step_expression" in plan and span > 0:  # the plan's step is that of the longest member
        step = span / max(plan.get("most_given_steps", 0), plan.get("steps", 1))
    steps = max(1, span / step)
    if steps < FEWEST_STEPS:  # partial steps fill in what would be a polygon
        every = step / math.ceil(FILLED_ROWS / steps)
    else:
        every = step * math.ceil(steps / MOST_ROWS)
    return replay(source, number, every=every)


def with_tilt(path: xr.Dataset) -> xr.Dataset:
    """A quaternion is hard to read, and this angle has no poles."""
    if "tilt" in path or not set(QUATERNION) <= set(path):
        return path
    tilt = 2 * np.arctan2(np.hypot(path["qx"], path["qy"]), np.hypot(path["qw"], path["qz"]))
    attributes = {"units": "rad", "long_name": "angle of the body's z axis from the vertical"}
    return path.assign(tilt=("time", np.asarray(tilt), attributes))


def coordinates_in(state: Sequence[str]) -> list[str]:
    return [name for name in state if f"{name}_dot" in state]


def usual_panels(path: xr.Dataset, outputs: Sequence[str]) -> list[str]:
    state, observables = state_and_observables(path, outputs)
    added = [name for name in state if is_first_order(path[name])]
    state = [name for name in state if name not in added]
    parts: set[str] = set()
    if "qw" in state:
        vectors = [name for name, parts in VECTORS.items() if set(parts) <= set(outputs)]
        parts = {part for name in vectors for part in VECTORS[name]}
        motion = ["tilt", *(name for name in vectors if name != "L")]
        observables = [n for n in (*vectors, *observables) if n not in (*parts, *motion)]
    else:
        coordinates = coordinates_in(state)
        motion = coordinates if len(coordinates) > 2 else state
        motion = [COORDINATES] if len(coordinates) > MOST_COORDINATES else motion
    events = [TIMELINE] if timeline.events_of(path) else []
    energy = [name for name in ("energy", "energy_error") if name in outputs and has_energy(path)]
    # Where energy is conserved, its own curve is the error.
    if len(energy) == 2 and np.ptp(path["energy"].values) <= 10 * path["energy_error"].max():
        energy.pop()
    # The checks are of the whole run, and the same in every row.
    observables = [name for name in observables if name not in path or not is_check(path[name])]
    asked = [
        [n for n in kind if n in observables] for kind in exponents_and_observables(path, outputs)
    ]
    return shared_out([*asked, [*motion, *added], events, energy, observables], MOST_PANELS)


def draw_coordinates(axes: Axes, path: xr.Dataset, names: Sequence[str]) -> None:
    """Too many for a panel each. As the rows of an image, they show the waves along a chain."""
    stride = math.ceil(path.sizes["time"] / MOST_PIXELS)
    values = np.array([path[name].values[::stride] for name in names])
    time, rows = path["time"].values[::stride], np.arange(len(names))
    axes.grid(False)
    mesh = axes.pcolormesh(time, rows, values, cmap=style.COLOUR_MAP, rasterized=True)
    ticks = np.linspace(0, len(names) - 1, 4).round().astype(int)
    axes.set_yticks(ticks, [names[row] for row in ticks])
    style.colour_bar([axes], mesh, "", values)
    style.set_title(axes, f"the {len(names)} coordinates")


def draw_quantity(axes: Axes, path: xr.Dataset, name: str) -> None:
    variable, values = path[name], path[name].values
    title, label = style.meaning(variable), None
    start = f"{values[0]:.6g} {style.unit_of(variable)}".strip()
    if not np.isfinite(values).any():
        style.say_empty(axes, "it has no value")
    elif np.ptp(values) == 0:
        title = f"{name} stays exactly at {start}"
        axes.set_yticks([values[0]], [f"{values[0]:.4g}"])
    elif abs(values[0]) > 100 * np.ptp(values):  # conserved, so that the change is the news
        title, values, label = f"{name}, less its start of {start}", values - values[0], "change"
    elif name == "energy_error":
        title = "error in energy, now or at an earlier check"
    axes.plot(path["time"].values, values, color=style.BLUE, linewidth=0.9)
    axes.set_ylabel(style.label(variable, label))
    style.set_title(axes, title)


def draw_event_column(axes: Axes, path: xr.Dataset, name: str) -> None:
    """It changes only at firings, and may have no value before the first."""
    variable, time = path[name], path["time"].values
    values = categories.along(axes, "y", variable, variable.values)
    axes.plot(time, values, color=style.BLUE, linewidth=0.9, drawstyle="steps-post")
    axes.plot(time[-1], values[-1], ".", color=style.BLUE, clip_on=False, in_layout=False)
    if np.isnan(values).all():
        style.say_empty(axes, "it never fired")
        axes.set_yticks([])
    axes.set_ylabel(style.label(variable))
    style.set_title(axes, style.meaning(variable))


def draw_vector(axes: Axes, path: xr.Dataset, name: str) -> None:
    for part, colour in zip(VECTORS[name], style.COLOURS, strict=False):
        axes.plot(path["time"].values, path[part].values, color=colour, linewidth=0.9, label=part)
    axes.set_ylabel(style.label(path[VECTORS[name][0]], name))
    axes.legend(
        loc="lower center",
        bbox_to_anchor=(0.5, 0.98),
        ncols=4,
        fontsize=style.SMALL,
        frameon=False,
        handlelength=1,
        columnspacing=1,
    )


def draw_panel(axes: Axes, path: xr.Dataset, name: str, known: Sequence[str]) -> None:
    if name == TIMELINE:
        timeline.draw(axes, path)
    elif name not in known:
        draw_vector(axes, path, name)
    elif is_of_events(path[name]):
        draw_event_column(axes, path, name)
    else:
        draw_quantity(axes, path, name)


def draw_plane(axes: Axes, path: xr.Dataset, x: str, y: str) -> None:
    """For a system with no axis to follow."""
    axes.plot(path[x].values, path[y].values, color=style.BLUE, linewidth=0.7)
    axes.plot(path[x].values[0], path[y].values[0], "o", color=style.ORANGE, label="start")
    axes.set(xlabel=style.label(path[x]), ylabel=style.label(path[y]), box_aspect=1)
    if (x, y) == ("x", "y"):
        axes.set_aspect("equal", adjustable="datalim")
    axes.legend(loc="upper right", fontsize=style.SMALL)
    style.set_title(axes, f"{y} against {x}")


def column(path: xr.Dataset, name: str) -> pairs.Column:
    variable = path[name]
    return pairs.Column(variable.values[None, :].astype(float), style.label(variable), variable)


def draw_side(side: FigureBase, path: xr.Dataset, state: Sequence[str]) -> None:
    axes = side.add_subplot()
    orbits = [(x, f"y{x[1:]}") for x in coordinates_in(state) if x.startswith("x")]
    orbits = [pair for pair in orbits if pair[1] in state]
    if (trace := sphere.trace_of(path)) is not None:
        sphere.draw(axes, path["time"].values, trace)
    elif len(orbits) > 1:
        keys = pairs.draw(style.dress(axes), partial(column, path), orbits, Placing(), joined=True)
        axes.set(box_aspect=1, aspect="equal", adjustable="datalim")
        style.legend_below(side, keys, columns=3)
    else:
        draw_plane(style.dress(axes), path, *state[:2])


def ending(path: xr.Dataset) -> str:
    status, end = int(path["status"].values.flat[-1]), float(path["time"][-1])
    if status >= FIRST_FAILURE:
        return f"FAILED ({STATUSES[status]}) at {end:.6g} s"
    if status != STOPPED:
        return ""
    causes = flag_names(path["stopped_by"]) if "stopped_by" in path else []
    by = f" by {causes[int(path['stopped_by'][-1])]}" if causes else ""
    return f"stopped{by} at {end:.6g} s"


def why_still(path: xr.Dataset) -> str:
    if path.sizes["time"] == 0:
        return "the Dataset has no times"
    status, time = STATUSES[int(path["status"].values.flat[0])], float(path["time"][0])
    if time == 0:
        return f"it is {status} from the start"
    return f"its only point is at t = {time:g} s, where it is {status}"


def head(figure: Figure, path: xr.Dataset) -> None:
    model, number = style.plain(path.attrs.get("model", "result")), path["member"].values.flat[0]
    parts = [f"{model}: member {number}", *style.plan_of(path), ending(path)]
    inputs = [
        f"{name} = {float(value):.4g} {style.unit_of(path[name])}".strip()
        for name, value in path.variables.items()
        if value.ndim == 0 and value.dtype.kind == "f"
    ]
    if len(inputs) > MOST_INPUTS:
        inputs[MOST_INPUTS:] = [f"and {len(inputs) - MOST_INPUTS} more"]
    style.set_heading(figure, ", ".join(filter(None, parts)), ", ".join(inputs))


def draw_panels(
    figure: Figure, path: xr.Dataset, names: Sequence[str], known: Sequence[str], state: list[str]
) -> None:
    columns = 1 if len(names) <= 3 else 2
    rows = math.ceil(len(names) / columns)
    width = 7.0 if columns == 1 else 9.0
    widths = [width, 4.4] if len(state) >= 2 else [width]
    flies = flight.has_flight(path) and len(state) >= 2
    widths += [4.4] * flies
    figure.set_size_inches(sum(widths), max(6 if flies else 4.4, 2.1 * rows) + style.HEADING)
    halves = figure.add_gridspec(1, len(widths), width_ratios=widths)
    left, *beside = (figure.add_subfigure(halves[i]) for i in range(len(widths)))
    grid = left.add_gridspec(rows, columns)
    for i, name in enumerate(names):
        axes = style.dress(left.add_subplot(grid[i % rows, i // rows]))
        if name == COORDINATES:
            draw_coordinates(axes, path, coordinates_in(state))
        else:
            draw_panel(axes, path, name, known)
        axes.set_xlim(path["time"].values.min(), path["time"].values.max())
        if i % rows == rows - 1 or i == len(names) - 1:
            axes.set_xlabel("time [s]")
    if flies:
        flight.draw(beside.pop(0), path)
    for right in beside:
        draw_side(right, path, state)


def draw_placed(figure: Figure, path: xr.Dataset, placing: Placing, first: str) -> None:
    chosen = placing.pairs("t" if "t" in path else "time", first)
    (axes,) = style.panels(figure, 1, width=5, height=3.6)
    style.legend_below(
        figure, pairs.draw(axes, partial(column, path), chosen, placing, joined=True)
    )
    if chosen[0][0] in ("t", "time"):
        axes.margins(x=0)
    pairs.finish(axes, chosen, placing)


def draw(
    figure: Figure, path: xr.Dataset, named: Sequence[str] | None, placing: Placing | None = None
) -> None:
    number = int(path["member"].values.flat[0])
    if path.sizes["time"] < 2:
        raise InputError(f"member {number} has no motion to draw: {why_still(path)}")
    outputs = [str(n) for n, v in path.data_vars.items() if v.dtype.kind == "f" and v.ndim == 1]
    state = state_and_observables(path, outputs)[0]
    path = with_tilt(path)
    extra = [name for name in ("tilt", "stopped_by") if name in path and path[name].ndim == 1]
    known = list(dict.fromkeys([*outputs, *extra]))
    if placing:
        check_known(placing.names, [*known, "time"])
        spare = (name for name in (*state, *known) if name not in placing.names)
        draw_placed(figure, path, placing, next(spare, "time"))
    else:
        names = usual_panels(path, outputs) if named is None else checked(named, known)
        draw_panels(figure, path, names, known, state)
    head(figure, path)
