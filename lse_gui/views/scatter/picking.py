"""Finding the rows under the pointer or inside a box."""

from collections.abc import Iterator

import numpy as np

from lse_gui.arrays import Floats, Indices
from lse_gui.estimation.pools import Part
from lse_gui.model.edits import NO_ROWS
from lse_gui.views.scatter.stage import Stage


def rows_in_box(stage: Stage, first: Floats, second: Floats) -> tuple[Indices, Floats]:
    """The ascending rows between two pixel corners, and their pixels."""
    x, y = map(np.sort, stage.viewport.data(np.array([first, second])))
    rows, pixels = [NO_ROWS], [np.empty((0, 2))]
    for part in _parts(stage):
        across, down = stage.axes.columns(part)
        inside = np.flatnonzero((across >= x[0]) & (across <= x[1]) & (down >= y[0]) & (down <= y[1]))
        if len(inside):
            rows.append(part.row_numbers(inside))
            pixels.append(stage.viewport.pixels(across[inside], down[inside]))
    found = np.concatenate(rows)
    order = np.argsort(found, kind="stable")
    return found[order], np.concatenate(pixels)[order]


def rows_near(stage: Stage, start: Floats, end: Floats, reach: float) -> tuple[Indices, Floats]:
    """The ascending rows within reach of a stroke between two pixels, and their distances from it."""
    rows, pixels = rows_in_box(stage, np.minimum(start, end) - reach, np.maximum(start, end) + reach)
    along = end - start
    share = np.clip((pixels - start) @ along / (along @ along or 1), 0, 1)
    distances = np.hypot(*(pixels - start - share[:, None] * along).T)
    return rows[distances <= reach], distances[distances <= reach]


def _parts(stage: Stage) -> Iterator[Part]:
    if sampled := stage.analysis.sampled:
        yield from sampled.at_rest.parts()
        yield from sampled.excluded.parts()
        yield from sampled.held_out.parts()
