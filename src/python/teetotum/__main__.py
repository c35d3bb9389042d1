"""The `teetotum` command: pictures and the explorer here, and all else in the C program."""

import os
import signal
import sys
from importlib import import_module

from ._command import exit_status
from ._locate import command_path

SUBPACKAGES = {"plot": "teetotum.pictures", "explore": "teetotum.explorer"}


def dispatch(words: list[str]) -> int:
    if words and words[0] in SUBPACKAGES:
        return int(import_module(SUBPACKAGES[words[0]]).main(words[1:]))
    # Python ignores SIGPIPE, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(command_path(), ["teetotum", *words])


def main() -> int:
    return exit_status(lambda: dispatch(sys.argv[1:]))


if __name__ == "__main__":
    sys.exit(main())
