"""The column of sliders. They share one axes, since each of Matplotlib's would add to a drawing."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from . import style
from .ranges import Control
from .style import Box

ROOMY = 12  # the rows that a full column holds, before they must close up
TRACK = 0.72  # how far down its row
MARGIN = 0.04  # beyond a track's ends, in which a press still counts


class Sliders:
    def __init__(self, figure: Figure, box: Box, controls: Sequence[Control]) -> None:
        self.controls = controls
        rows = max(len(controls), ROOMY)
        self.axes = axes = figure.add_axes(box, xlim=(-MARGIN, 1 + MARGIN), ylim=(rows, 0))
        axes.set_axis_off()
        axes.set_title("", y=1)  # or its place is worked out at each drawing
        self.levels = np.arange(len(controls)) + TRACK
        axes.hlines(self.levels, 0, 1, colors=style.RULE, linewidths=3, capstyle="round")
        starts = [control.share(control.start) for control in controls]
        axes.plot(starts, self.levels, "|", color=style.GREY, markersize=7)
        self.fills = LineCollection([], colors=style.PALE_BLUE, linewidths=3, capstyle="round")
        axes.add_collection(self.fills, autolim=False)
        (self.handles,) = axes.plot([], [], "o", color=style.BLUE, markersize=min(9, 150 / rows))
        self.readings = []
        for level, control in zip(self.levels - 0.22, controls, strict=True):
            axes.text(0, level, control.name, fontsize=min(9, 190 / rows))
            self.readings.append(axes.text(1, level, "", ha="right", fontsize=min(9, 190 / rows)))

    def show(self, values: Mapping[str, float]) -> None:
        shares = [control.share(values[control.key]) for control in self.controls]
        self.handles.set_data(shares, self.levels)
        self.fills.set_segments(
            [np.array([(0, y), (x, y)]) for x, y in zip(shares, self.levels, strict=True)]
        )
        for reading, control in zip(self.readings, self.controls, strict=True):
            reading.set_text(control.text(values[control.key]))

    def control_at(self, x: float, y: float) -> Control | None:
        row = round(float(self.axes.transData.inverted().transform((x, y))[1]) - TRACK + 0.1)
        inside = self.axes.bbox.contains(x, y) and 0 <= row < len(self.controls)
        return self.controls[row] if inside else None

    def share_at(self, x: float) -> float:
        return float(self.axes.transData.inverted().transform((x, 0))[0])

    def pixel_of(self, control: Control, share: float) -> tuple[float, float]:
        x, y = self.axes.transData.transform((share, self.levels[self.controls.index(control)]))
        return x, y
