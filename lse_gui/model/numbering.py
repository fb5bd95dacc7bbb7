"""Lines against rows. A line is a place in a list on screen, where erased rows leave no gaps."""

from bisect import bisect

import numpy as np

from lse_gui.arrays import Indices
from lse_gui.model.edits import NO_ROWS
from lse_gui.model.table import BLOCK_ROWS, RowState, Table, split_by_block


class Numbering:
    """Works block by block, so that a screenful costs the same in any table."""

    def __init__(self, table: Table) -> None:
        self._blocks = table.blocks
        self._starts: list[int] = np.cumsum([0, *(block.remaining for block in table.blocks)]).tolist()
        self._last: tuple[int, Indices] = -1, NO_ROWS
        self.count = self._starts[-1]

    def row_at(self, line: int) -> int:
        number = bisect(self._starts, line) - 1
        return int(self._rows_of(number)[line - self._starts[number]])

    def rows_at(self, lines: Indices) -> Indices:
        """For ascending lines. Those past the end have no row."""
        runs = enumerate(np.split(lines, lines.searchsorted(self._starts[1:]))[:-1])
        return np.concatenate(
            [NO_ROWS, *(self._rows_of(n)[run - self._starts[n]] for n, run in runs if len(run))]
        )

    def lines_of(self, rows: Indices) -> Indices:
        """For ascending rows."""
        runs = (
            self._starts[n] + self._rows_of(n).searchsorted(rows[span]) for n, _, span in split_by_block(rows)
        )
        return np.concatenate([NO_ROWS, *runs])

    def _rows_of(self, number: int) -> Indices:
        if self._last[0] != number:
            kept = ~RowState.ERASED.among(self._blocks[number].states)
            self._last = number, number * BLOCK_ROWS + kept.nonzero()[0]
        return self._last[1]
