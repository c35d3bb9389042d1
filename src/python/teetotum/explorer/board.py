"""The whole picture. A solution is drawn once, and each frame is painted over a copy of that."""

# Matplotlib's back ends have no types.
# mypy: allow-untyped-calls

from collections.abc import Mapping

from matplotlib import style as styles
from matplotlib.artist import Artist
from matplotlib.backend_bases import Event
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text

from . import scenes, style
from .lettering import cache_text
from .plots import Plots
from .portraits import Portraits
from .sliders import Sliders
from .solution import Solution
from .space import Camera
from .subject import Subject

INCHES, DPI = (11.2, 6.4), 100
LONGEST_NAME = 22  # of a model, before it would meet the status
SLIDERS = (0.012, 0.085, 0.2, 0.82)
SCENE = (0.225, 0.085, 0.475, 0.82)
PLOTS = (0.765, 0.085, 0.22, 0.845)
SCENES = {"top": scenes.Top, "pivot": scenes.PivotedBody, "free": scenes.FreeBody}
BUTTON = {"boxstyle": "round,pad=0.45", "facecolor": "#eef1f4", "edgecolor": style.RULE}


def new_figure() -> Figure:
    with styles.context("default"):
        return Figure(INCHES, DPI)


class Board:
    def __init__(self, canvas: FigureCanvasAgg, subject: Subject) -> None:
        self.canvas, figure = canvas, canvas.figure
        self.camera = Camera()
        with styles.context(["default", style.SETTINGS]):
            self.sliders = Sliders(figure, SLIDERS, subject.controls)
            self.scene: scenes.Scene | Portraits = (
                SCENES[subject.kind](figure, SCENE, subject, self.camera)
                if subject.kind in SCENES
                else Portraits(figure, SCENE, subject)
            )
            self.plots = Plots(figure, PLOTS, subject)
            name = (
                subject.model
                if len(subject.model) <= LONGEST_NAME
                else f"{subject.model[: LONGEST_NAME - 1]}…"
            )
            figure.text(0.02, 0.955, name, fontsize=12, weight="bold")
            figure.text(0.02, 0.925, f"by {subject.method}", color=style.GREY)
            self.status = figure.text(0.4625, 0.975, "", ha="center", va="top")
            self.notice = figure.text(0.4625, 0.55, "", ha="center", va="center", fontsize=11)
            self.footer = figure.text(0.25, 0.018, "", color=style.GREY, fontsize=8)
            self.clock = figure.text(0.985, 0.955, "", ha="right", fontsize=11, animated=True)
        self.solution: Solution | None = None
        self.time = 0.0
        self._still: object = None
        canvas.mpl_connect("draw_event", self._on_draw)

    def add_button(self, left: float, text: str) -> Text:
        figure = self.canvas.figure
        return figure.text(left, 0.025, text, ha="center", bbox=BUTTON, color=style.INK, fontsize=9)

    def show(self, values: Mapping[str, float], solution: Solution | None) -> None:
        """The sliders and the picture change together, so that they never disagree."""
        self.sliders.show(values)
        self.solution = solution if solution and len(solution.times) else None
        for axes in (*self.scene.axes, *self.plots.axes):
            axes.set_visible(self.solution is not None)
        words = solution.wrapped_message() if solution else "Solving…"
        colour = style.ALARM if solution and solution.failed else style.GREY
        self.status.set(text=words if self.solution else "", color=colour)
        self.notice.set(text="" if self.solution else words, color=colour)
        if self.solution:
            self.scene.show(self.solution)
            self.plots.show(self.solution)
        self.redraw()

    def redraw(self) -> None:
        self._pose()  # which marks what moves as animated, to keep it out of the copy
        cache_text(self.canvas.get_renderer())  # which is a new one after a change of size
        self.canvas.draw()

    def advance(self) -> None:
        """Paints the frame at `time`."""
        if self._still is None:
            self.redraw()
            return
        self.canvas.restore_region(self._still)
        self._paint()
        self.canvas.blit(self.canvas.figure.bbox)

    def _on_draw(self, _event: Event) -> None:
        if self.canvas.is_saving():  # at another size, and with what moves already in it
            self._still = None
            return
        self._still = self.canvas.copy_from_bbox(self.canvas.figure.bbox)
        self._paint()

    def _paint(self) -> None:
        for artist in self._pose():
            self.canvas.figure.draw_artist(artist)

    def _pose(self) -> list[Artist]:
        if not self.solution:
            return []
        row = self.solution.row_at(self.time)
        time = float(self.solution.times[row])
        self.clock.set_text(f"t = {self.solution.time_text(time)} s")
        return [*self.scene.pose(row), *self.plots.pose(time), self.clock]
