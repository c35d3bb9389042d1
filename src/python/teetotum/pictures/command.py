"""`teetotum plot`."""

import argparse
import io
import warnings
from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from .. import _target
from .._command import Parser, exit_status, tell
from .._errors import InputError
from .placing import names_in, placing_of
from .sources import draw

FORMATS = (".png", ".svg", ".pdf")
DOTS_PER_INCH = 150


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = Parser("plot", "Draws the picture that suits a result.")
    add = parser.add_argument
    add("source", metavar="RESULT.nc", type=Path, help="or converge's .csv, or the benchmarks' .md")
    add("-o", metavar="FILE", type=Path, help=".png, .svg or .pdf; the default is RESULT.png")
    add("--force", action="store_true", help="replace an existing picture")
    add(
        "--outputs",
        metavar="A,B",
        action="append",
        help="what to show: outputs, estimated_error, steps_tried",
    )
    add("--member", metavar="K", type=int, help="replay one member, and draw its motion")
    add("--event", metavar="NAME", help="draw this event's saved firings")
    for flags, meaning in (
        (["--x"], "what goes across: an input, an output, or t; A=LOW:HIGH also sets the limits"),
        (["--y"], "what goes up; several names share the panel, or pair up with those of --x"),
        (["--colour", "--color"], "what colours the cells, dots or lines"),
    ):
        add(*flags, metavar="A,B", action="append", help=meaning)
    return parser.parse_args(argv)


def check_target(target: Path, force: bool) -> None:
    if target.suffix.lower() not in FORMATS:
        raise InputError(f"{target}: a picture's name ends in .png, .svg or .pdf")
    _target.check(target, force)


def save(figure: Figure, target: Path, force: bool) -> None:
    picture = io.BytesIO()
    figure.savefig(picture, format=target.suffix[1:].lower(), dpi=DOTS_PER_INCH)
    _target.write(picture.getvalue(), target, force)


def default_target(source: Path, member: int | None, event: str | None) -> Path:
    part = "" if member is None else f".member{member}"
    part += "" if event is None else f".{event}"
    return source.parent / f"{source.stem}{part}.png"


def run(arguments: argparse.Namespace) -> int:
    target = arguments.o or default_target(arguments.source, arguments.member, arguments.event)
    check_target(target, arguments.force)
    outputs = arguments.outputs and names_in(arguments.outputs)
    placing = placing_of(arguments.x, arguments.y, arguments.colour)
    figure = Figure()  # not pyplot's, which would look for a display
    with warnings.catch_warnings(record=True) as caught:
        draw(figure, arguments.source, outputs, arguments.member, arguments.event, placing)
        save(figure, target, arguments.force)
    for message in dict.fromkeys(str(warning.message) for warning in caught):
        tell(f"warning: {message}")
    print(f"Wrote {target}")
    return 0


def main(argv: Sequence[str] | None = None) -> int:
    return exit_status(lambda: run(parse(argv)))
