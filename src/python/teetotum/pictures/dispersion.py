"""A Monte Carlo run or a long table: a row of panels for each thing that the result holds."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from . import bands, histograms, landing, scatter, sensitivity, style, verification
from .choice import choose, unasked_checks
from .result import ERROR, SUBSAMPLE, Result

Panel = Callable[[Axes], None]
MOST_COLUMNS = 4


def rows_of(
    result: Result, named: Sequence[str] | None, checks: Sequence[str]
) -> list[list[Panel]]:
    chosen = choose(result, named)[: None if named else MOST_COLUMNS]
    names = [name for name in chosen if name not in checks]
    verified = verification.panels(result, checks)
    columns = min(MOST_COLUMNS, max(2, len(names), len(verified)))
    failures: list[Panel] = [partial(scatter.draw_failures, result)] if result.failures else []
    if result.failures == result.size:
        return [failures]
    pairs = scatter.choose_pairs(result, names)
    pairs = [pair for pair in pairs if named or pair != landing.pair_of(result)]
    pairs = pairs[: columns - len(failures)]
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
    rows.append(verified)
    return [row[i : i + columns] for row in rows for i in range(0, len(row), columns)]


def draw(figure: Figure, result: Result, named: Sequence[str] | None) -> None:
    checks = [name for name in result.checks if name in (named or unasked_checks(result, named))]
    rows = rows_of(result, named, checks)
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
    if ERROR in checks and result.failures < result.size:
        errors = result.checked_dots[ERROR]
        style.legend_below(figure, verification.keys(result, errors))
        if added := len(errors) - len(result.valid(ERROR)):
            notes.append(f"the panels of error and steps add {added:,} that miss the tolerance")
    style.head_result(figure, result, notes)
