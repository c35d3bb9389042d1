"""The `teetotum` command: pictures and the explorer here, and all else in the C program."""

import os
import signal
import sys
from importlib import import_module

from ._errors import Error, InputError
from ._locate import command_path

SUBPACKAGES = {"plot": "teetotum.pictures", "explore": "teetotum.explorer"}


def dispatch(words: list[str]) -> int:
    if words and words[0] in SUBPACKAGES:
        return int(import_module(SUBPACKAGES[words[0]]).main(words[1:]))
    # Python ignores SIGPIPE, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(command_path(), ["teetotum", *words])


def main() -> int:
    try:
        return dispatch(sys.argv[1:])
    except (Error, OSError, ImportError) as error:
        print(f"teetotum: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        print("teetotum: interrupted", file=sys.stderr)
        return 130


if __name__ == "__main__":
    sys.exit(main())
