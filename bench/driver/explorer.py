"""How soon the explorer draws a slider's new solution, in a real window."""

# Matplotlib's back ends have no types.
# mypy: allow-untyped-calls

import statistics
import sys
import time

from . import report
from .report import Goal
from .session import BENCH, Session

EXAMPLES = BENCH.parent / "examples"
# The example, and the slider that is moved.
CASES = {
    "`top`": ("top_sweep", "psi_dot_0"),
    "`rigid_body`": ("tennis_racket", "omega_x_0"),
    "`flight`": ("sounding_rocket", "wind_x"),
    "typed double pendulum": ("flip_map", "b_0"),
    "typed top": ("top_lagrangian", "psi_dot_0"),
}
SECONDS_BETWEEN_MOVES = 0.1


def time_moves(study: str, name: str, moves: int) -> list[float]:
    """Runs where the package is installed. The animation plays throughout."""
    from teetotum.explorer.source import Source
    from teetotum.explorer.subject import prepare
    from teetotum.explorer.window import Window

    subject = prepare(Source(study, {}), 0, {})
    window = Window(subject)
    board, widget = window.explorer.board, window.canvas.get_tk_widget()
    control = next(control for control in subject.controls if control.name == name)
    times: list[float] = []

    def move() -> None:
        x, y = board.sliders.pixel_of(control, (len(times) + 1) / (moves + 1))
        before, began = board.solution, time.perf_counter()
        for event in ("<ButtonPress-1>", "<ButtonRelease-1>"):
            widget.event_generate(event, x=round(x), y=widget.winfo_height() - round(y))
        while board.solution is before or board.solution is None:
            window.root.tk.dooneevent()
        window.root.update_idletasks()
        window.root.winfo_pointerxy()  # a round trip, after which the X server has drawn
        times.append(time.perf_counter() - began)
        pause = round(1000 * SECONDS_BETWEEN_MOVES)
        window.root.after(pause, move if len(times) < moves else window.root.quit)

    window.root.after(1000, move)
    window.run()
    return times


def measure(session: Session, example: str, slider: str, moves: int) -> list[float]:
    python = str(session.build / "venv" / "bin" / "python")
    words = [str(EXAMPLES / f"{example}.yaml"), slider, str(moves)]
    screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1280x800x24"]
    outcome = session.measure(
        [*screen, python, "-m", __name__, *words], TEETOTUM_CACHE=str(session.scratch / "cache")
    )
    return [float(word) for word in outcome.output.split()]


def run(session: Session) -> None:
    moves = 2 if session.quick else 30
    cases = list(CASES.items())[: 1 if session.quick else None]
    times = {model: measure(session, *case, moves) for model, case in cases}
    report.paragraph("## The explorer")
    report.paragraph(
        f"From a press on a slider until the X server has the new picture, for {moves} places "
        "along it, in a Tk window under Xvfb."
    )
    report.table(
        ["model", "study", "median ms", "slowest ms"],
        (
            [model, f"`{case[0]}`"]
            + [report.figure(1e3 * pick(times[model])) for pick in (statistics.median, max)]
            for model, case in cases
        ),
    )
    report.goals(Goal(f"Slowest s for {m}", max(t), 0.2, at_most=True) for m, t in times.items())


if __name__ == "__main__":
    print(*time_moves(sys.argv[1], sys.argv[2], int(sys.argv[3])))
