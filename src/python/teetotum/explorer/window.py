"""The explorer in a Tk window."""

# Matplotlib's back ends have no types.
# mypy: allow-untyped-calls

import tkinter

from matplotlib.backends.backend_tkagg import FigureCanvasTkAgg
from matplotlib.transforms import BboxBase

from .board import new_figure
from .live import Explorer
from .subject import Subject

SMALLEST = (960, 560)


class Canvas(FigureCanvasTkAgg):
    def blit(self, bbox: BboxBase | None = None) -> None:
        """Tk would put off showing it until it is idle, which may be after a long task."""
        super().blit(bbox)
        self.get_tk_widget().update_idletasks()


class Window:
    def __init__(self, subject: Subject) -> None:
        self.root = root = tkinter.Tk(className="teetotum")
        root.title(f"{subject.model} - teetotum explore")
        root.minsize(*SMALLEST)
        self.canvas = Canvas(new_figure(), root)
        self.canvas.get_tk_widget().pack(fill="both", expand=True)
        self.explorer = Explorer(self.canvas, subject, frames_a_second=30, loops=True)
        self._raised: BaseException | None = None
        root.report_callback_exception = self._give_up
        root.protocol("WM_DELETE_WINDOW", root.quit)
        root.bind("q", lambda _: root.quit())

    def _give_up(self, _kind: object, error: BaseException, _traceback: object) -> None:
        """Tk would print an exception, Ctrl-C too, and go on with a picture that may be stale."""
        self._raised = error
        self.root.quit()

    def run(self) -> None:
        """Until it is closed."""
        try:
            self.explorer.wake()
            self.root.mainloop()
        finally:
            self.explorer.close()
            self.root.destroy()
        if self._raised:
            raise self._raised
