"""`teetotum explore`."""

import argparse
import ctypes
import sys
import warnings
from typing import NoReturn

from .._errors import Error, FailureWarning, InputError, RunWarning
from .._library import encode, library
from .session import explore

MEMBER_FAILED = 3


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see 'teetotum explore --help'")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="teetotum explore",
        description="Animates one member of a study, beside sliders that change it.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("study", metavar="STUDY")
    add("-o", dest="output", metavar="FILE.gif", help="save the animation, and open no window")
    add("--force", action="store_true", help="replace an existing GIF")
    add("--member", type=int, default=0, metavar="K", help="start from this member, and not 0")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="as for run")
    add(
        "--slider",
        action="append",
        default=[],
        metavar="NAME[=LOW:HIGH]",
        help="give a value a slider, or a slider its ends: 'theta_0=5 deg:60 deg'",
    )
    return parser


def _setting(word: str) -> tuple[str, str]:
    key, equals, value = word.partition("=")
    if not key or not equals:
        raise InputError(f"--set needs KEY=VALUE, not '{word}'")
    return key, value


def _evaluate(expression: str, name: str) -> float:
    value = ctypes.c_double()
    if library().tt_evaluate(encode(expression), ctypes.byref(value), None):
        raise InputError(
            f"--slider {name}: '{expression}' is not a number or a constant expression"
        )
    return value.value


def _slider(word: str) -> tuple[str, tuple[float, float] | None]:
    name, equals, ends = word.partition("=")
    low, colon, high = ends.partition(":")
    if not name or (equals and not colon):
        raise InputError(f"--slider needs NAME or NAME=LOW:HIGH, not '{word}'")
    return name, (_evaluate(low, name), _evaluate(high, name)) if equals else None


def _explore(argv: list[str]) -> None:
    arguments = _parser().parse_args(argv)
    explore(
        arguments.study,
        set=dict(map(_setting, arguments.set)),
        member=arguments.member,
        sliders=dict(map(_slider, arguments.slider)),
        output=arguments.output,
        force=arguments.force,
    )


def main(argv: list[str]) -> int:
    heard: list[Warning | str] = []

    def tell(message: Warning | str, *_: object, **__: object) -> None:
        heard.append(message)
        print(f"teetotum: {message}", file=sys.stderr)

    with warnings.catch_warnings():
        warnings.simplefilter("always", RunWarning)
        warnings.showwarning = tell
        try:
            _explore(argv)
        except (Error, OSError) as error:
            tell(str(error))
            return 2 if isinstance(error, InputError) else 1
    return MEMBER_FAILED if any(isinstance(w, FailureWarning) for w in heard) else 0
