"""The CSV that a replay writes."""

import csv
import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ._library import STATUSES

_TEXT_COLUMNS = ("label", "name", "case", "id", "notes")
_FORMULA_GUARD = re.compile(r"^'(?='*[ \t\r\n]*[-=+@])")


def _constant(name: str, cell: str) -> object:
    if name in _TEXT_COLUMNS:
        return _FORMULA_GUARD.sub("", cell)
    return int(cell) if name == "member" else float(cell)


def read(path: Path) -> tuple[dict[str, object], dict[str, NDArray[np.float64]]]:
    """The columns before `status`, which are the same in every row, and then the rest."""
    with path.open(encoding="utf-8", errors="replace", newline="") as file:
        rows = csv.reader(file)
        names, first = next(rows), next(rows)
    split = names.index("status")
    numbers = np.loadtxt(
        path,
        delimiter=",",
        quotechar='"',
        comments=None,
        skiprows=1,
        usecols=range(split, len(names)),
        converters={split: STATUSES.index},
        ndmin=2,
        encoding="latin-1",
    )
    constants = {name: _constant(name, first[i]) for i, name in enumerate(names[:split])}
    return constants, dict(zip(names[split:], numbers.T.copy(), strict=True))
