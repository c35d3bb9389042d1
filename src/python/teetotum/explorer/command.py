"""`teetotum explore`."""

import warnings

from .._command import Parser, exit_status, tell
from .._errors import FailureWarning, InputError, RunWarning
from .session import explore

MEMBER_FAILED = 3


def _parser() -> Parser:
    parser = Parser("explore", "Animates one member of a study, beside sliders that change it.")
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


def _slider(word: str) -> tuple[str, tuple[str, str] | None]:
    name, equals, ends = word.partition("=")
    low, colon, high = ends.partition(":")
    if not name or (equals and not colon):
        raise InputError(f"--slider needs NAME or NAME=LOW:HIGH, not '{word}'")
    return name, (low, high) if equals else None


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


def _run(argv: list[str]) -> int:
    heard: list[Warning | str] = []

    def hear(message: Warning | str, *_: object, **__: object) -> None:
        heard.append(message)
        tell(message)

    with warnings.catch_warnings():
        warnings.simplefilter("always", RunWarning)
        warnings.showwarning = hear
        _explore(argv)
    return MEMBER_FAILED if any(isinstance(w, FailureWarning) for w in heard) else 0


def main(argv: list[str]) -> int:
    return exit_status(lambda: _run(argv))
