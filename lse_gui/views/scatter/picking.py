"""Finding the rows under the pointer or inside a box."""

from collections.abc import Iterator

import numpy as np

from lse_gui.arrays import Floats, Indices
from lse_gui.estimation.pools import Part
from lse_gui.model.analysis import Analysis
from lse_gui.model.edits import NO_ROWS
from lse_gui.views.scatter.stage import Stage


def drawn_rows(analysis: Analysis) -> Indices:
    return _ascending([part.row_numbers(np.arange(part.count)) for part in _parts(analysis)])


def rows_in_box(stage: Stage, first: Floats, second: Floats) -> Indices:
    """The ascending rows between two pixel corners."""
    x, y = map(np.sort, stage.viewport.data(np.array([first, second])))
    rows = []
    for part in _parts(stage.analysis):
        across, down = stage.axes.columns(part)
        rows.append(
            part.row_numbers(
                np.flatnonzero((across >= x[0]) & (across <= x[1]) & (down >= y[0]) & (down <= y[1]))
            )
        )
    return _ascending(rows)


def _ascending(runs: list[Indices]) -> Indices:
    rows = np.concatenate([NO_ROWS, *runs])
    rows.sort(kind="stable")
    return rows


def rows_near(stage: Stage, start: Floats, end: Floats, reach: float) -> tuple[Indices, Floats]:
    """The ascending rows within reach of a stroke between two pixels, and their distances from it."""
    rows, view = (
        rows_in_box(stage, np.minimum(start, end) - reach, np.maximum(start, end) + reach),
        stage.viewport,
    )
    x, y = positions(stage, rows)
    x, y, (run, rise) = view.across(x) - start[0], view.down(y) - start[1], end - start
    share = np.clip((x * run + y * rise) / (run**2 + rise**2 or 1), 0, 1)
    distances = np.sqrt((x - share * run) ** 2 + (y - share * rise) ** 2)
    return rows[distances <= reach], distances[distances <= reach]


def positions(stage: Stage, rows: Indices, in_hand: slice | None = None) -> tuple[Floats, Floats]:
    """Where rows are drawn, in the data's units. With `in_hand`, where those of the held rows are."""
    document = stage.analysis.document
    table, chosen = document.table, document.variables
    if not stage.analysis.sampled:
        return np.empty(0), np.empty(0)
    x, y = (
        document.held.values[i][in_hand] if in_hand and document.held else table.cells(i, rows)
        for i in map(table.index, (chosen.x_name, chosen.y_name))
    )
    if (bins := stage.analysis.bins) and document.fits.round_x:
        x = np.where(np.isnan(x), np.nan, bins.centre(bins.index(np.nan_to_num(x))))
    return x, y


def _parts(analysis: Analysis) -> Iterator[Part]:
    if sampled := analysis.sampled:
        yield from sampled.at_rest.parts()
        yield from sampled.excluded.parts()
        yield from sampled.held_out.parts()
