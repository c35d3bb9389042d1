"""What the package raises, and what it warns of."""

import sys
import warnings


class Error(Exception):
    """The base of Teetotum's exceptions."""


class InputError(Error, ValueError):
    """The study, a file or an option is at fault."""


class MachineError(Error, RuntimeError):
    """The machine failed: memory, disk, device or compiler."""


class RunWarning(UserWarning):
    """Something that the library has to say about a run."""


class FailureWarning(RunWarning):
    """Some members failed. Their rows are there, but are not solutions."""


def warn(warning: RunWarning) -> None:
    """Attributes the warning to the nearest caller outside the package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("teetotum."):
        frame, level = frame.f_back, level + 1
    warnings.warn(warning, stacklevel=level)
