"""A Monte Carlo run or a long table: a row of panels for each thing that the result holds."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from . import bands, histograms, scatter, sensitivity, style
from .choice import choose
from .result import SUBSAMPLE, Result

Panel = Callable[[Axes], None]
MOST_COLUMNS = 4


def rows_of(result: Result, named: Sequence[str] | None) -> list[list[Panel]]:
    names = choose(result, named)[: None if named else MOST_COLUMNS]
    columns = min(MOST_COLUMNS, max(2, len(names)))
    failures: list[Panel] = [partial(scatter.draw_failures, result)] if result.failures else []
    if result.failures == result.size:
        return [failures]
    pairs = scatter.choose_pairs(result, names)[: columns - len(failures)]
    spreads: list[Panel] = [partial(histograms.draw, result, name) for name in names]
    clouds: list[Panel] = [*(partial(scatter.draw, result, pair) for pair in pairs), *failures]
    over_time: list[Panel] = [
        partial(bands.draw, result, name) for name in bands.choose(result, names)[:columns]
    ]
    indices: list[Panel] = [
        partial(sensitivity.draw, result, name) for name in sensitivity.choose(result, named)
    ]
    rows = [spreads, clouds, over_time, indices]
    if len(names) == 1:  # too little of each to fill a row
        rows = [[panel for row in rows for panel in row]]
    return [row[i : i + columns] for row in rows for i in range(0, len(row), columns)]


def draw(figure: Figure, result: Result, named: Sequence[str] | None) -> None:
    rows = rows_of(result, named)
    columns = max(map(len, rows))
    figure.set_size_inches(max(7, style.WIDTH * columns), style.HEIGHT * len(rows) + style.HEADING)
    grid = figure.add_gridspec(len(rows), columns)
    for i, row in enumerate(rows):
        span = math.floor(columns / len(row))
        for j, panel in enumerate(row):
            panel(style.dress(figure.add_subplot(grid[i, j * span : (j + 1) * span])))
    notes = ["failures are in no statistic"] if result.failures else []
    if result.size > SUBSAMPLE:
        notes.append(f"dots are a subsample of {len(result.subsample['status']):,}")
    style.head_result(figure, result, notes)
