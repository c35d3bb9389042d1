"""One member's motion, and what is to be said about it."""

import math
import textwrap
from dataclasses import dataclass, field

import numpy as np

from .style import Array

# A motion plays in real time if it lasts between these seconds.
SHORTEST_PLAY, LONGEST_PLAY = 4, 15
MESSAGE_WIDTH = 72


@dataclass(frozen=True)
class Solution:
    """A failed one holds only the rows before its failure, which may be none."""

    columns: dict[str, Array] = field(default_factory=lambda: {"t": np.zeros(0)})
    inertia: Array | None = None
    message: str = ""
    failed: bool = False

    @property
    def times(self) -> Array:
        return self.columns["t"]

    @property
    def end(self) -> float:
        return float(self.times[-1]) if len(self.times) else 0

    @property
    def play_seconds(self) -> float:
        return min(max(self.end, SHORTEST_PLAY), LONGEST_PLAY)

    def row_at(self, time: float) -> int:
        return int(np.abs(self.times - time).argmin())

    def time_text(self, time: float) -> str:
        """With a fixed number of decimals, so that a running clock does not jump about."""
        return f"{time:.{max(0, 3 - math.floor(math.log10(self.end or 1)))}f}"

    def wrapped_message(self) -> str:
        return textwrap.fill(self.message, MESSAGE_WIDTH)
