"""A top or a body in three dimensions."""

from dataclasses import replace

import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.text import Text

from .._attitude import EULER_ANGLES, QUATERNION, from_euler, from_quaternion
from . import solids, space, style
from .scenery import Ground, Scenery, sphere
from .solids import Solid
from .solution import Solution
from .style import Array, Box
from .subject import Subject
from .trace import add_trace, is_sparse, join

REACH = 1.22  # of the view, in radii of the sphere that holds the motion
FREE_SIZE = 0.2  # of a free body, likewise
# What is drawn over what.
SCENERY, WHOLE_TRACE, BEHIND, SOLID, IN_FRONT, LABELS = range(6)


class Scene:
    """A solid that turns, and the trace of a point. Subclasses say which, and what is around."""

    def __init__(self, figure: Figure, box: Box, subject: Subject, camera: space.Camera) -> None:
        self.units = subject.units
        self.camera = camera
        self.stage = stage = figure.add_axes(box, xlim=(-REACH, REACH), ylim=(-REACH, REACH))
        self.axes = [stage]
        stage.set_title("", y=1)
        stage.set_axis_off()
        stage.set_aspect("equal")
        self.rules = LineCollection([], colors=style.RULE, linewidths=0.7, zorder=SCENERY)
        self.skin = PolyCollection([], linewidths=0.5, zorder=SOLID, joinstyle="round")
        for collection in (self.rules, self.skin):
            stage.add_collection(collection, autolim=False)
        self.whole = add_trace(stage, style.PALE_BLUE, 1, WHOLE_TRACE, animated=True)
        self.behind = add_trace(stage, style.BLUE, 1.4, BEHIND, animated=True)
        self.in_front = add_trace(stage, style.BLUE, 1.4, IN_FRONT, animated=True)
        self.caption = stage.text(0, -REACH, "", color=style.GREY, ha="center", va="top")
        self.labels: list[Text] = []
        self._scenery_for: space.Camera | None = None
        self.solid = solids.top()
        self.attitudes: Array = np.eye(3)[None]
        self.centres: Array = np.zeros((1, 3))
        self.trace: Array = np.zeros((1, 3))

    def show(self, solution: Solution) -> None:
        self.take(solution)
        self._scenery_for = None
        for line in (self.whole, self.behind, self.in_front):
            join(line, not is_sparse(self.trace))

    def take(self, solution: Solution) -> None:
        raise NotImplementedError

    def scenery(self) -> Scenery:
        return sphere()

    def overlays(self, row: int) -> list[Artist]:
        return []

    def pose(self, row: int) -> list[Artist]:
        if self._scenery_for != self.camera:
            self._scenery_for = replace(self.camera)
            self._set_scenery()
        artists = [self.rules, *self.labels, *self._set_solid(row), *self.overlays(row)]
        for artist in artists:
            artist.set_animated(True)
            artist.set_clip_on(False)
        return sorted(artists, key=Artist.get_zorder)

    def _set_scenery(self) -> None:
        scenery = self.scenery()
        self.rules.set_segments([self.camera.see(line)[:, :2] for line in scenery.lines])
        while len(self.labels) < len(scenery.labels):
            self.labels.append(self.add_label("", style.GREY, SCENERY))
        for label in self.labels:
            label.set_text("")
        for label, (point, text) in zip(self.labels, scenery.labels, strict=False):
            label.set(position=self.camera.see(point)[:2], text=text)

    def _set_solid(self, row: int) -> list[Artist]:
        faces = self.camera.see(self.solid.faces @ self.attitudes[row].T + self.centres[row])
        lit = space.shade(Solid(faces, self.solid.colours))
        self.skin.set(verts=lit.faces[..., :2], facecolor=lit.colours, edgecolor=lit.colours)
        trace = self.camera.see(self.trace)
        self.whole.set_data(trace.T[:2])
        so_far = trace[: row + 1]
        self.behind.set_data(so_far.T[:2])
        nearer = so_far[:, 2] > self.front_of(faces)
        self.in_front.set_data(np.where(nearer, so_far.T[:2], np.nan))
        return [self.whole, self.behind, self.skin, self.in_front]

    def front_of(self, faces: Array) -> float:
        """The trace is on a sphere around the solid, so its nearer half is in front."""
        return 0

    def add_label(self, text: str, colour: str, zorder: int) -> Text:
        label = self.stage.text(0, 0, text, color=colour, zorder=zorder, parse_math=False)
        label.set(ha="center", va="center", fontsize=8)
        return label


class Top(Scene):
    def __init__(self, figure: Figure, box: Box, subject: Subject, camera: space.Camera) -> None:
        super().__init__(figure, box, subject, camera)
        self.stand = add_trace(self.stage, style.GREY, 3, BEHIND, animated=True)
        self.caption.set_text("The trace is of the top's axis. Its shape is not to scale.")

    def take(self, solution: Solution) -> None:
        self.attitudes = from_euler(*(solution.columns[n] for n in EULER_ANGLES))
        self.trace = self.attitudes[:, :, 2]
        self.centres = np.zeros_like(self.trace)

    def overlays(self, row: int) -> list[Artist]:
        self.stand.set_data(self.camera.see(np.array([[0, 0, -1.0], [0, 0, 0]])).T[:2])
        leans_away = (self.camera.see(self.trace[row] * [1, 1, 0]))[2] < 0
        self.stand.set_zorder(IN_FRONT if leans_away and self.trace[row, 2] < 0 else BEHIND)
        return [self.stand]


class PivotedBody(Scene):
    size = 1.0

    def __init__(self, figure: Figure, box: Box, subject: Subject, camera: space.Camera) -> None:
        super().__init__(figure, box, subject, camera)
        colours = style.AXIS_COLOURS
        self.spokes = [add_trace(self.stage, c, 1.6, BEHIND, animated=True) for c in colours]
        self.letters = [self.add_label(n, c, LABELS) for n, c in zip("xyz", colours, strict=True)]
        for letter in self.letters:  # it may lie over a face of its own colour
            letter.set_bbox({"boxstyle": "circle,pad=0.12", "color": "white", "alpha": 0.8})
        self.surface = np.zeros(3)

    def take_body(self, solution: Solution) -> None:
        assert solution.inertia is not None
        box = solids.box(solution.inertia)
        self.solid = Solid(self.size * box.faces, box.colours)
        self.attitudes = from_quaternion(*(solution.columns[n] for n in QUATERNION))
        middles = self.solid.faces.mean(axis=1)
        # How far each axis runs before it leaves the box.
        self.surface = 1 / (middles / (middles**2).sum(axis=1, keepdims=True)).max(axis=0)

    def take(self, solution: Solution) -> None:
        self.take_body(solution)
        axis = self._telling_axis(solution)
        self.trace = self.attitudes[:, :, axis]
        self.centres = np.zeros_like(self.trace)
        self.caption.set_text(
            f"A uniform box of the same inertia, and the trace of its {'xyz'[axis]} axis"
        )

    def _telling_axis(self, solution: Solution) -> int:
        """The one that it is spun about, unless that stands still."""
        spins = [abs(solution.columns[f"omega_{n}"][0]) for n in "xyz"]
        moves = np.ptp(self.attitudes, axis=0).max(axis=0) > 1e-9
        return max(range(3), key=lambda axis: (moves[axis], spins[axis], axis))

    def overlays(self, row: int) -> list[Artist]:
        centre = self.camera.see(self.centres[row])
        directions = self.camera.see(self.attitudes[row].T)
        for axis, direction in enumerate(directions):
            ends = centre + np.outer([self.surface[axis], self.size], direction)
            self.spokes[axis].set_data(ends.T[:2])
            self.spokes[axis].set_zorder(IN_FRONT if direction[2] > 0 else BEHIND)
            self.letters[axis].set_position(tuple((ends[1] + 0.06 * direction)[:2]))
            self.letters[axis].set_zorder(LABELS if direction[2] > 0 else BEHIND)
        return [*self.spokes, *self.letters]


class FreeBody(PivotedBody):
    size = FREE_SIZE

    def __init__(self, figure: Figure, box: Box, subject: Subject, camera: space.Camera) -> None:
        super().__init__(figure, box, subject, camera)
        self.shadow = add_trace(self.stage, "#a9b0b9", 1, SCENERY, animated=True)
        self.plumb = add_trace(self.stage, "#a9b0b9", 0.8, SCENERY, animated=True)
        self.plumb.set_linestyle(":")
        self.caption.set_text(
            "The path is to scale. The body is a uniform box of the same inertia."
        )

    def take(self, solution: Solution) -> None:
        self.take_body(solution)
        path = np.stack([solution.columns[n] for n in "xyz"], axis=1)
        self.ground = Ground(path, [self.units[n] for n in "xyz"])
        self.centres = self.trace = self.ground.place(path)
        join(self.shadow, not is_sparse(self.trace))

    def scenery(self) -> Scenery:
        return self.ground.scenery(self.camera)

    def front_of(self, faces: Array) -> float:
        return float(faces[..., 2].max())

    def overlays(self, row: int) -> list[Artist]:
        below = self.trace * [1, 1, 0] + self.ground.place(self.ground.low) * [0, 0, 1]
        self.shadow.set_data(self.camera.see(below).T[:2])
        self.plumb.set_data(self.camera.see(np.array([below[row], self.trace[row]])).T[:2])
        return [self.shadow, self.plumb, *super().overlays(row)]
