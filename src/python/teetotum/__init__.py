"""Ensembles of mechanical systems, by batched variational integrators."""

from importlib import import_module
from typing import TYPE_CHECKING

from ._errors import Error, FailureWarning, InputError, MachineError, RunWarning

__all__ = [
    "Error",
    "FailureWarning",
    "InputError",
    "MachineError",
    "Prepared",
    "RunWarning",
    "explore",
    "open",
    "plot",
    "prepare",
    "replay",
    "run",
    "summary",
]

if TYPE_CHECKING:
    from ._prepared import Prepared, prepare
    from ._replay import replay
    from ._results import open, summary
    from ._run import run
    from .explorer import explore
    from .pictures import plot
else:
    # Loaded at first use, so that the command does not wait for xarray or Matplotlib.
    _HOMES = {
        "Prepared": "._prepared",
        "explore": ".explorer",
        "open": "._results",
        "plot": ".pictures",
        "prepare": "._prepared",
        "replay": "._replay",
        "run": "._run",
        "summary": "._results",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'teetotum' has no attribute '{name}'")
        return getattr(import_module(_HOMES[name], __name__), name)

    def __dir__() -> list[str]:
        return list(__all__)
