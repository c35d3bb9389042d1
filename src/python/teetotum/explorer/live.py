"""The explorer on an interactive canvas: the mouse, the keys and the clock."""

import itertools
import os
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from pathlib import Path
from typing import Any

from matplotlib.backend_bases import MouseButton
from matplotlib.backends.backend_agg import FigureCanvasAgg

from .._errors import Error
from . import film
from .board import Board
from .ranges import Control
from .scenes import Scene
from .solution import Solution
from .solver import Solver
from .subject import Subject

TICK_MILLISECONDS = 10
PATIENCE = 0.25  # seconds that the window waits for a solution, before it says that it is solving
RADIANS_A_PIXEL = 0.01
WHEEL_NOTCH = 0.01  # of a slider's length


class Explorer:
    """Events only note what is wanted, and the next tick does it, so a drag leaves no backlog."""

    def __init__(
        self, canvas: FigureCanvasAgg, subject: Subject, frames_a_second: float, loops: bool
    ) -> None:
        self.subject, self.loops, self.frame_seconds = subject, loops, 1 / frames_a_second
        self.board = Board(canvas, subject)
        self.solver = Solver(subject)
        self.values = subject.start
        self.playing = True
        self.play_button = self.board.add_button(0.04, "Pause")
        self.buttons = {
            self.play_button: self.toggle,
            self.board.add_button(0.097, "Reset"): self.reset,
            self.board.add_button(0.163, "Save GIF"): self.ask_to_save,
        }
        self.board.footer.set_text(self._hint())
        self._asked: dict[str, float] | None = None
        self._pending: Future[Solution] | None = None
        self._drag: Callable[[Any], None] | None = None
        self._frame_due = self._saving = self._ticking = False
        self._painted = time.monotonic()
        self.timer = canvas.new_timer(TICK_MILLISECONDS, [(self.tick, (), {})])
        # Matplotlib holds a method weakly. In a notebook, only the canvas keeps the explorer.
        canvas.mpl_connect("button_press_event", lambda event: self._on_press(event))
        canvas.mpl_connect("motion_notify_event", self._on_motion)
        canvas.mpl_connect("button_release_event", self._on_release)
        canvas.mpl_connect("scroll_event", self._on_scroll)
        canvas.mpl_connect("key_press_event", self._on_key)

    def _hint(self) -> str:
        hint = "Drag the scene to turn it, or" if isinstance(self.board.scene, Scene) else "Drag"
        more = self.subject.without_slider
        return f"{hint} a plot on the right to set the time." + (
            f" --slider NAME adds any of {more} more values." if more else ""
        )

    def wake(self) -> None:
        if not self._ticking:
            self._ticking, self._painted = True, time.monotonic()
            self.timer.start()

    def close(self) -> None:
        self.timer.stop()
        self.solver.close()

    # ---- The clock ----

    def tick(self) -> None:
        if self.values != self._asked:
            self._ask()
        elif self._pending:
            if self._pending.done():
                self._show(self._pending.result())
        elif self._saving:
            self._save()
        elif self._frame_due or (self.playing and self.board.solution):
            self._animate()
        elif not self.loops:  # a window goes on ticking, to hear Ctrl-C
            self._ticking = False
            self.timer.stop()

    def _ask(self) -> None:
        patience = 0 if self._pending else PATIENCE
        self._asked = dict(self.values)
        self._pending = self.solver.submit(self.values)
        self.board.footer.set_text(self._hint())
        if wait([self._pending], patience).done:
            self._show(self._pending.result())
        else:
            self.board.show(self.values, None)

    def _show(self, solution: Solution) -> None:
        self._pending = None
        self.board.time = min(self.board.time, solution.end)
        self.board.show(self.values, solution)
        self._painted = time.monotonic()

    def _animate(self) -> None:
        now, solution = time.monotonic(), self.board.solution
        if now - self._painted < self.frame_seconds:
            return
        if self.playing and solution:
            self.board.time += (now - self._painted) * solution.end / solution.play_seconds
            if self.board.time >= solution.end:
                self.board.time = 0 if self.loops else solution.end
                self._play(self.loops)
        self._painted, self._frame_due = now, False
        self.board.advance()

    # ---- The buttons ----

    def _play(self, playing: bool) -> None:
        if playing != self.playing:
            self.playing, self._painted = playing, time.monotonic()
            self.play_button.set_text("Pause" if playing else "Play")
            self.board.redraw()

    def toggle(self) -> None:
        if self.board.solution and self.board.time >= self.board.solution.end:
            self.board.time = 0
        self._play(not self.playing)

    def reset(self) -> None:
        self.values = self.subject.start

    def ask_to_save(self) -> None:
        self._saving = True
        self._say("Saving…")

    def _save(self) -> None:
        self._saving = False
        if not self.board.solution:
            self._say("There is no motion to save.")
            return
        names = (Path(f"teetotum-{n}.gif") for n in itertools.count(1))
        path = next(name for name in names if not os.path.lexists(name))
        try:
            film.save(self.subject, self.values, self.board.solution, path, like=self.board)
            self._say(f"Saved {path.absolute()}")
        except (Error, OSError) as error:
            self._say(f"Not saved: {error}")
        self._painted = time.monotonic()

    def _say(self, words: str) -> None:
        self.board.footer.set_text(words)
        self.board.redraw()

    # ---- The mouse and the keys ----

    def _on_press(self, event: Any) -> None:
        if event.button != MouseButton.LEFT:
            return
        for button, act in self.buttons.items():
            if button.get_window_extent().padded(6).contains(event.x, event.y):
                act()
        self._drag = self._grip(event)
        self._on_motion(event)
        self.wake()

    def _grip(self, press: Any) -> Callable[[Any], None] | None:
        """What a drag from this press does."""
        if control := self.board.sliders.control_at(press.x, press.y):
            return lambda event: self._slide(control, self.board.sliders.share_at(event.x))
        if press.inaxes in self.board.plots.axes:
            return self._seek
        if press.inaxes in self.board.scene.axes:
            self._held = (press.x, press.y)
            return self._turn
        return None

    def _on_motion(self, event: Any) -> None:
        if self._drag:
            self._drag(event)
            self.wake()

    def _on_release(self, _event: Any) -> None:
        self._drag = None

    def _on_scroll(self, event: Any) -> None:
        if control := self.board.sliders.control_at(event.x, event.y):
            share = control.share(self.values[control.key])
            self._slide(control, share + (WHEEL_NOTCH if event.step > 0 else -WHEEL_NOTCH))
            self.wake()

    def _on_key(self, event: Any) -> None:
        if event.key == " ":
            self.toggle()
            self.wake()

    def _slide(self, control: Control, share: float) -> None:
        self.values[control.key] = control.value_at(share)

    def _seek(self, event: Any) -> None:
        time = self.board.plots.axes[0].transData.inverted().transform((event.x, 0))[0]
        self.board.time, self._frame_due = max(float(time), 0), True
        self._play(False)

    def _turn(self, event: Any) -> None:
        right, up = event.x - self._held[0], event.y - self._held[1]
        self.board.camera.turn(RADIANS_A_PIXEL * right, RADIANS_A_PIXEL * up)
        self._held, self._frame_due = (event.x, event.y), True
