"""A last row of totals that has no label, and is known only by its arithmetic."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lse_gui.arrays import Floats
from lse_gui.model.table import Column, Origin, SkippedLines

_FEWEST_ROWS = 3
# In a short table a whole row can be the sum of the others by chance, as 6 is after 1, 2 and 3.
_ROWS_BEYOND_CHANCE = 6


def without_totals(
    columns: Sequence[Column], values: list[Floats], origin: Origin
) -> tuple[list[Floats], Origin]:
    """Leaves out a last row that adds up the others or, if it might be data, notes it."""
    last = len(origin.lines) - 1
    if last < _FEWEST_ROWS or any(last in column.unread for column in columns):
        return values, origin
    filled = [i for i, cells in enumerate(values) if not math.isnan(cells[-1])]
    if not filled or not all(columns[i].kind == "number" and _ends_in_sum(values[i]) for i in filled):
        return values, origin
    nonzero = [i for i in filled if values[i][-1]]
    if not nonzero:
        return values, origin
    line = int(origin.lines[-1])
    has_gap = any(math.isnan(cells[-1]) and not np.isnan(cells[:-1]).any() for cells in values)
    set_apart = any(run.last == line - 1 and run.reason in ("empty", "ruled line") for run in origin.skipped)
    # In a series that doubles, every value is the sum of those before it.
    telling = [i for i in nonzero if not _ends_in_sum(values[i][:-1])]
    if not (has_gap or set_apart or (last >= _ROWS_BEYOND_CHANCE and len(telling) > 1)):
        note = f"Line {line} is the sum of the rows above it. It was kept; exclude it if it is a total."
        return values, replace(origin, notes=(*origin.notes, note))
    skipped = (*origin.skipped, SkippedLines(line, line, "the sum of the rows above"))
    origin = Origin(origin.lines[:-1], tuple(sorted(skipped, key=lambda run: run.first)), origin.notes)
    return [cells[:-1] for cells in values], origin


def _ends_in_sum(cells: Floats) -> bool:
    above = cells[:-1]
    total = above.sum()
    return math.isclose(np.nansum(above) if math.isnan(total) else total, cells[-1], rel_tol=1e-9)
