"""An immutable table of float columns, cut into blocks so that an edit copies little.

Rows keep their number for life: erasing one only marks it.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Any, Literal, Self
from weakref import ref

import numpy as np
from numpy.typing import NDArray

from lse_gui.arrays import Floats, Indices, Mask
from lse_gui.caching import cached_property
from lse_gui.errors import InputError

BLOCK_ROWS = 32_768
# Squares and products of cells must stay finite.
LARGEST_VALUE = 1e150


class RowState(IntEnum):
    INCLUDED = 0
    EXCLUDED = 1
    ERASED = 2

    def among(self, states: NDArray[np.uint8]) -> Mask:
        """Which of the states are this one. Compared with the member itself, numpy would widen them all."""
        return states == self.value


@dataclass(frozen=True)
class Column:
    """How to read a column's floats. NaN is a missing value in every kind.

    A date is days since 1970-01-01, a time is hours since midnight, and text is an index into `labels`.
    """

    name: str
    kind: Literal["number", "date", "time", "text"] = "number"
    unit: str = ""
    labels: tuple[str, ...] = ()
    # By row, the text of cells that held neither a value of this kind nor a usual mark for a missing one.
    unread: Mapping[int, str] = field(default_factory=dict)

    @property
    def unit_suffix(self) -> str:
        """The unit in brackets, to follow the name, unless the name already gives it."""
        return f" ({self.unit})" if self.unit and f"{self.unit})" not in self.name else ""


@dataclass(frozen=True)
class SkippedLines:
    """A run of lines in the file, counted from 1, that are not rows of the table."""

    first: int
    last: int
    reason: str


@dataclass(frozen=True, eq=False)
class Origin:
    """Where a table's rows stood in its file. Rows added later have no line."""

    lines: NDArray[np.int32] = field(default_factory=lambda: np.empty(0, np.int32))
    skipped: tuple[SkippedLines, ...] = ()
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Block:
    cells: tuple[Floats, ...]
    states: NDArray[np.uint8]
    # Results derived from this block alone; they stay true because the block never changes.
    cache: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def remaining(self) -> int:
        """How many of its rows are not erased."""
        return len(self.states) - int(np.count_nonzero(RowState.ERASED.among(self.states)))

    @property
    def has_erased(self) -> bool:
        return self.remaining < len(self.states)


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    blocks: tuple[Block, ...] = ()
    origin: Origin = field(default_factory=Origin)
    # The table that this is an edit of, while anything else keeps that alive.
    parent: "ref[Table] | None" = field(default=None, repr=False)
    cache: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(
        cls,
        columns: Sequence[Column],
        cells: Sequence[Floats],
        origin: Origin | None = None,
        states: NDArray[np.uint8] | None = None,
    ) -> Self:
        """A table over equally long arrays, one for each column. They are shared, not copied."""
        states = np.zeros(len(cells[0]), np.uint8) if states is None else states
        return cls(tuple(columns), _cut(cells, states), origin or Origin())

    @cached_property
    def size(self) -> int:
        """The number of rows, erased ones included."""
        return sum(len(block.states) for block in self.blocks)

    def index(self, name: str) -> int:
        """A control may still offer the columns of the table before this one, so a wrong name is no bug."""
        if name not in self._positions:
            raise InputError(f"There is no longer anything named {name}.")
        return self._positions[name]

    def column(self, name: str) -> Column:
        return self.columns[self.index(name)]

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {column.name: i for i, column in enumerate(self.columns)}

    def cells(self, column: int, rows: Indices | None = None) -> Floats:
        """A whole column, or its cells in the given ascending rows."""
        return self._gather(lambda block: block.cells[column], rows, np.float64)

    def states(self, rows: Indices | None = None) -> NDArray[np.uint8]:
        return self._gather(lambda block: block.states, rows, np.uint8)

    def with_cells(self, rows: Indices, values: Mapping[int, Floats]) -> Self:
        """The table with new values, given by column, in the ascending rows."""
        blocks = list(self.blocks)
        for number, local, span in split_by_block(rows):
            cells = list(blocks[number].cells)
            for column, new in values.items():
                cells[column] = cells[column].copy()
                cells[column][local] = new[span]
            blocks[number] = Block(tuple(cells), blocks[number].states)
        return self._with_blocks(blocks)

    def with_state(self, rows: Indices, state: RowState) -> Self:
        """An erased row stays erased. If no row changes, it is this same table."""
        blocks = list(self.blocks)
        for number, local, _ in split_by_block(rows):
            block = blocks[number]
            states = block.states.copy()
            states[local] = state
            if block.has_erased and state != RowState.ERASED:
                states[RowState.ERASED.among(block.states)] = RowState.ERASED
            if not np.array_equal(states, block.states):
                blocks[number] = Block(block.cells, states)
        return self if blocks == list(self.blocks) else self._with_blocks(blocks)

    def remaining(self, rows: Indices) -> Indices:
        """Those of the ascending rows that are in the table and not erased."""
        rows = rows[: rows.searchsorted(self.size)]
        return rows[~RowState.ERASED.among(self.states(rows))] if self.has_erased else rows

    @cached_property
    def has_erased(self) -> bool:
        return any(block.has_erased for block in self.blocks)

    def with_rows(self, count: int, values: Mapping[int, Floats]) -> Self:
        """The table with `count` more rows. Columns that `values` does not name are missing in them."""
        cells = [np.array(values.get(i, np.full(count, np.nan)), float) for i in range(len(self.columns))]
        states = np.zeros(count, np.uint8)
        if self.blocks:
            last = self.blocks[-1]
            cells = [np.concatenate(pair) for pair in zip(last.cells, cells, strict=True)]
            states = np.concatenate([last.states, states])
        return self._with_blocks(self.blocks[:-1] + _cut(cells, states))

    def _with_blocks(self, blocks: Sequence[Block]) -> Self:
        return replace(self, blocks=tuple(blocks), parent=ref(self))

    def _gather(self, of: Callable[[Block], NDArray[Any]], rows: Indices | None, dtype: type) -> NDArray[Any]:
        if rows is None:
            pieces = list(map(of, self.blocks))
        else:
            pieces = [of(self.blocks[number])[local] for number, local, _ in split_by_block(rows)]
        return np.concatenate(pieces) if pieces else np.empty(0, dtype)


def split_by_block(rows: Indices) -> Iterator[tuple[int, Indices | slice, slice]]:
    """For each block that the ascending rows touch: its number, the rows within it, and their span."""
    start = 0
    while start < len(rows):
        number, first = divmod(int(rows[start]), BLOCK_ROWS)
        stop = int(rows.searchsorted((number + 1) * BLOCK_ROWS))
        unbroken = rows[stop - 1] - rows[start] == stop - 1 - start
        local = slice(first, first + stop - start) if unbroken else rows[start:stop] - number * BLOCK_ROWS
        yield number, local, slice(start, stop)
        start = stop


def _cut(cells: Sequence[Floats], states: NDArray[np.uint8]) -> tuple[Block, ...]:
    spans = [slice(start, start + BLOCK_ROWS) for start in range(0, len(states), BLOCK_ROWS)]
    return tuple(Block(tuple(column[span] for column in cells), states[span]) for span in spans)
