"""What the commands that are written in Python share."""

import argparse
import sys
from collections.abc import Callable
from typing import NoReturn

from ._errors import Error, InputError


class Parser(argparse.ArgumentParser):
    def __init__(self, command: str, description: str) -> None:
        super().__init__(f"teetotum {command}", description=description, allow_abbrev=False)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see '{self.prog} --help'")


def tell(message: object) -> None:
    print(f"teetotum: {message}", file=sys.stderr)


def exit_status(command: Callable[[], int]) -> int:
    """The command's own, or else that of its error, which is told in one line."""
    try:
        return command()
    except (Error, OSError, ImportError) as error:
        tell(error)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        tell("interrupted")
        return 130
