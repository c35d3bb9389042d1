"""Pictures of results, of `converge` and of the benchmarks. docs/pictures.md has them all."""

from .command import main
from .sources import plot

__all__ = ["main", "plot"]
