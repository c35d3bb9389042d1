"""`teetotum plot`."""

import argparse
import io
import os
import shutil
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from matplotlib.figure import Figure

from .. import Error, InputError
from .sources import draw

FORMATS = (".png", ".svg", ".pdf")
DOTS_PER_INCH = 150


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see teetotum plot --help")


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = Parser(
        prog="teetotum plot",
        description="Draws the picture that suits a result.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("source", metavar="RESULT.nc", type=Path, help="or converge's .csv, or the benchmarks' .md")
    add("-o", metavar="FILE", type=Path, help=".png, .svg or .pdf; the default is RESULT.png")
    add("--force", action="store_true", help="replace an existing picture")
    add("--outputs", metavar="A,B", action="append", help="the outputs to show")
    add("--member", metavar="K", type=int, help="replay one member, and draw it against time")
    return parser.parse_args(argv)


def check_target(target: Path, force: bool) -> None:
    if target.suffix.lower() not in FORMATS:
        raise InputError(f"{target}: a picture's name ends in .png, .svg or .pdf")
    if not target.parent.is_dir():
        raise InputError(f"{target}: there is no folder {target.parent}")
    if os.path.lexists(target):
        if not target.is_file():
            raise InputError(f"{target}: not a regular file")
        if not force:
            raise InputError(f"{target}: the file exists; --force replaces it")
        if not os.access(target, os.W_OK):
            raise InputError(f"{target}: the file is write-protected")
    if not os.access(target.resolve().parent, os.W_OK):
        raise InputError(f"{target}: the folder cannot be written")


def save(figure: Figure, target: Path, force: bool) -> None:
    """Writes aside and renames, so that a full disk costs no earlier picture."""
    picture = io.BytesIO()
    figure.savefig(picture, format=target.suffix[1:].lower(), dpi=DOTS_PER_INCH)
    real = target.resolve()
    aside = real.with_name(f"teetotum-plot.{os.getpid()}.part")
    try:
        aside.write_bytes(picture.getvalue())
        check_target(target, force)  # a file may have appeared while we drew
        if real.exists():
            shutil.copymode(real, aside)
        aside.replace(real)
    except OSError as error:
        raise OSError(f"{target}: {error.strerror}") from error
    finally:
        aside.unlink(missing_ok=True)


def default_target(source: Path, member: int | None) -> Path:
    part = "" if member is None else f".member{member}"
    return source.parent / f"{source.stem}{part}.png"


def run(arguments: argparse.Namespace) -> None:
    target = arguments.o or default_target(arguments.source, arguments.member)
    check_target(target, arguments.force)
    outputs = arguments.outputs and ",".join(arguments.outputs).replace(",", " ").split()
    figure = Figure()  # not pyplot's, which would look for a display
    with warnings.catch_warnings(record=True) as caught:
        draw(figure, arguments.source, outputs, arguments.member)
        save(figure, target, arguments.force)
    for message in dict.fromkeys(str(warning.message) for warning in caught):
        print(f"teetotum: warning: {message}", file=sys.stderr)
    print(f"Wrote {target}")


def main(argv: Sequence[str] | None = None) -> int:
    """Returns the exit status."""
    try:
        run(parse(argv))
    except (Error, OSError) as error:
        print(f"teetotum: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        return 130
    return 0
