"""Energy, its error, and the model's observables and states, against time."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from . import style
from .solution import Solution
from .style import Array, Box
from .subject import Subject

MOST_PLOTS = 5
FEWEST_PLOTS = 4  # the state makes up the number
STEADY = 1e-2  # a quantity that changes by less than this share is shown as its change


def choose(subject: Subject) -> list[str]:
    energy = [] if subject.kind == "states" else ["energy_error", "energy"]
    names = [*energy, *subject.observables, *subject.states][:MOST_PLOTS]
    if subject.coordinates or subject.kind == "top":
        return names + list(subject.coordinates or ["theta"])[: max(0, FEWEST_PLOTS - len(names))]
    return (
        names
        if subject.observables or subject.states
        else [*names, "omega_x", "omega_y", "omega_z"]
    )


class Plot:
    def __init__(self, axes: Axes, name: str, unit: str) -> None:
        self.axes, self.name, self.unit = axes, name, unit
        style.tick_sparsely(axes, across=5, up=3)
        colour = style.ORANGE if name == "energy_error" else style.BLUE
        (self.line,) = axes.plot([], [], color=colour, linewidth=1)
        self.cursor = axes.axvline(0, color=style.INK, linewidth=0.8, animated=True)
        self.title = axes.text(0, 1.04, "", transform=axes.transAxes, va="bottom")
        self.flat = axes.text(0.5, 0.58, "exactly 0", transform=axes.transAxes, color=style.GREY)
        self.flat.set(ha="center", fontsize=8)

    def show(self, times: Array, values: Array, end: float) -> None:
        title = style.label(self.name, self.unit)
        if self.name == "energy_error":
            title += ", the largest so far"
            values = np.maximum.accumulate(values)
        elif np.ptp(values) < STEADY * abs(values[0]):
            title = f"Δ{title} from {style.number(values[0])}"
            values = values - values[0]
        self.title.set_text(title)
        self.flat.set_visible(bool((values == 0).all()))
        self.line.set_data(times, values)
        self.axes.set_xlim(0, end)
        self.axes.set_ylim(style.limits(values))


class Plots:
    def __init__(self, figure: Figure, box: Box, subject: Subject) -> None:
        names = choose(subject)
        left, bottom, width, height = box
        pitch = height / len(names)
        self.plots = []
        for i, name in enumerate(names):
            axes = figure.add_axes((left, bottom + height - (i + 1) * pitch, width, pitch - 0.055))
            axes.xaxis.set_visible(name == names[-1])
            self.plots.append(Plot(axes, name, subject.units[name]))
        self.plots[-1].axes.set_xlabel("t [s]")
        self.axes = [plot.axes for plot in self.plots]

    def show(self, solution: Solution) -> None:
        for plot in self.plots:
            plot.show(solution.times, solution.columns[plot.name], solution.times[-1] or 1)

    def pose(self, time: float) -> list[Artist]:
        for plot in self.plots:
            plot.cursor.set_xdata([time, time])
        return [plot.cursor for plot in self.plots]
