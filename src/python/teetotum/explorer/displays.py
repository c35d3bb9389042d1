"""Where the explorer appears. Neither way uses pyplot, or depends on its back end."""

import sys
from collections.abc import Callable
from importlib import import_module

import matplotlib

from .._errors import MachineError
from .board import new_figure
from .live import Explorer
from .subject import Subject

OTHERWISE = "or save the animation with -o FILE.gif (in Python, output='FILE.gif')"

Display = Callable[[Subject], None]


def find() -> Display:
    """Fails now, before anyone has waited for a pilot or a compiler."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return _notebook() if hasattr(shell, "kernel") else _window()


def _notebook() -> Display:
    backend = matplotlib.get_backend()
    try:
        ipympl = import_module("ipympl.backend_nbagg")
    except ImportError:
        raise MachineError(
            f"sliders in a notebook need ipympl; `pip install ipympl` and restart Jupyter, "
            f"{OTHERWISE}"
        ) from None
    if matplotlib.get_backend() != backend:  # importing ipympl turns every plot into a widget
        matplotlib.use(backend)

    class Canvas(ipympl.Canvas):  # type: ignore[misc, name-defined]
        def get_diff_image(self) -> object:
            """Sends whole frames. A busy browser drops some, and differences would then smear."""
            self._force_full = True
            return super().get_diff_image()

    def show(subject: Subject) -> None:
        canvas = Canvas(new_figure())
        canvas.header_visible = canvas.footer_visible = canvas.toolbar_visible = False
        ipympl.FigureManager(canvas, 0)
        # Each frame is sent to the browser, and a cell has no end. So it plays once, and slowly.
        explorer = Explorer(canvas, subject, frames_a_second=12, loops=False)
        explorer.tick()
        import_module("IPython.display").display(canvas)
        explorer.wake()

    return show


def _window() -> Display:
    try:
        import tkinter

        from .window import Window
    except ImportError:
        raise MachineError(
            f"a window needs Python's tkinter (on Debian, python3-tk); install it, {OTHERWISE}"
        ) from None
    try:
        tkinter.Tk().destroy()
    except tkinter.TclError as error:
        raise MachineError(
            f"cannot open a window ({error}); use a desktop, `ssh -X` or Jupyter, {OTHERWISE}"
        ) from None
    return lambda subject: Window(subject).run()
