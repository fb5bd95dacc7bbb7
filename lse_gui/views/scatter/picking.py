"""Finding the rows under the pointer or inside a box."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from lse_gui.arrays import Floats, Indices
from lse_gui.estimation.parts import Part, Rows
from lse_gui.model.analysis import Analysis
from lse_gui.model.edits import NO_ROWS
from lse_gui.views.scatter.stage import Stage

# In pixels.
_HEAD_START = 2


def drawn_rows(analysis: Analysis) -> Indices:
    return _ascending([part.row_numbers() for part in _parts(analysis)])


def rows_in_box(stage: Stage, first: Floats, second: Floats) -> Indices:
    """The ascending rows between two pixel corners."""
    return _ascending([_in_box(stage, part, first, second)[0] for part in _parts(stage.analysis)])


def nearest_row(stage: Stage, place: Floats, reach: float) -> int | None:
    """The row that a press on a pixel takes, if any is within reach. A selected one has a head start."""
    best, least, selection = None, np.inf, stage.selection
    for part in _parts(stage.analysis):
        rows, x, y = _pixels_around(stage, part, place[None], reach)
        if len(rows):
            distances = np.hypot(x - place[0], y - place[1])
            selected = selection.searchsorted(rows, "right") > selection.searchsorted(rows)
            scores = np.where(distances <= reach, distances - _HEAD_START * selected, np.inf)
            if scores.min() < least:
                best, least = int(rows[scores.argmin()]), float(scores.min())
                reach = min(reach, least + _HEAD_START * bool(len(selection)))
    return best


def rows_along(stage: Stage, path: Floats, reach: float) -> Indices:
    """The ascending rows within reach of a stroke through some pixels, shaped (points, 2)."""
    taken = []
    for part in _parts(stage.analysis):
        rows, x, y = _pixels_around(stage, part, path, reach)
        near = np.zeros(len(rows), bool)
        for start, end in pairwise(path) if len(rows) else ():
            near |= _square_distances(x, y, start, end) <= reach**2
        taken.append(rows[near])
    return _ascending(taken)


def _square_distances(x: Floats, y: Floats, start: Floats, end: Floats) -> Floats:
    x, y, (run, rise) = x - start[0], y - start[1], (end - start).tolist()
    if square := run**2 + rise**2:
        share = (x * (run / square) + y * (rise / square)).clip(0, 1)
        x -= share * run
        y -= share * rise
    return x * x + y * y


def _pixels_around(stage: Stage, part: Part, path: Floats, reach: float) -> tuple[Indices, Floats, Floats]:
    """The part's rows in the box that holds the path and its reach, and their pixels."""
    axes, view = stage.axes, stage.viewport
    numbers, rows = _in_box(stage, part, path.min(axis=0) - reach, path.max(axis=0) + reach)
    return numbers, view.across(rows.x[:, axes.x]), view.down(rows.y[:, axes.y])


def _in_box(stage: Stage, part: Part, first: Floats, second: Floats) -> tuple[Indices, Rows]:
    x, y = (sorted(ends.tolist()) for ends in stage.viewport.data(np.array([first, second])))
    return part.within(stage.axes.x, stage.axes.y, (x[0], x[1]), (y[0], y[1]))


def _ascending(runs: list[Indices]) -> Indices:
    rows = np.concatenate([NO_ROWS, *runs])
    rows.sort(kind="stable")
    return rows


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
