"""The animation as a GIF."""

# Matplotlib's back ends have no types.
# mypy: allow-untyped-calls

import io
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from .. import _target
from .._errors import InputError
from .board import Board, new_figure
from .solution import Solution
from .subject import Subject

FRAMES_A_SECOND = 20
LAST_FRAME_SECONDS = 1


def check_target(path: Path, force: bool) -> None:
    if path.suffix.lower() != ".gif":
        raise InputError(f"{path}: the animation's name must end in .gif")
    _target.check(path, force)


def _picture(board: Board, time: float) -> Image.Image:
    board.time = time
    board.advance()
    return Image.fromarray(np.asarray(board.canvas.buffer_rgba())).convert("RGB")


def _frames(board: Board, times: list[float]) -> Iterator[Image.Image]:
    """They share a palette, so that nothing flickers and only what moves is stored."""
    samples = [_picture(board, times[i * (len(times) - 1) // 3]) for i in range(4)]
    sheet = Image.fromarray(np.concatenate([np.asarray(sample)[::2, ::2] for sample in samples]))
    palette = sheet.quantize(255, Image.Quantize.FASTOCTREE)
    for time in times:
        yield _picture(board, time).quantize(palette=palette, dither=Image.Dither.NONE)


def save(
    subject: Subject,
    values: Mapping[str, float],
    solution: Solution,
    path: Path,
    *,
    force: bool = False,
    like: Board | None = None,
) -> None:
    """`like` lends its point of view."""
    board = Board(FigureCanvasAgg(new_figure()), subject)
    if like:
        board.camera.azimuth, board.camera.elevation = like.camera.azimuth, like.camera.elevation
    board.show(values, solution)
    count = round(solution.play_seconds * FRAMES_A_SECOND) if solution.end else 0
    frames = _frames(board, np.linspace(0, solution.end, count + 1).tolist())
    pauses = [1000 // FRAMES_A_SECOND] * count + [1000 * LAST_FRAME_SECONDS]
    data = io.BytesIO()
    next(frames).save(data, "GIF", save_all=True, append_images=frames, duration=pauses, loop=0)
    _target.write(data.getvalue(), path, force)
