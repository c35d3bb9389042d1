"""The live explorer: sliders beside an animation of one member."""

from .command import main
from .session import explore

__all__ = ["explore", "main"]
