"""Runs of rows, held by column as Arrow strings. Text, workbooks and the clipboard all come to this form."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, zip_longest
from typing import Protocol, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lse_gui.arrays import Floats, Indices, Mask
from lse_gui.files.tables.options import ImportOptions
from lse_gui.files.tables.rows import Row, StoredNumber


@dataclass(frozen=True)
class Cells:
    """One column of a batch."""

    text: pa.StringArray
    # The cells as floats, when every one is spelt as a program would print it. Large files mostly are.
    plain: Floats | None
    # Which cells a workbook holds as numbers.
    stored: Mask | None = None

    @classmethod
    def of(cls, text: pa.StringArray, stored: Mask | None = None) -> Self:
        return cls(text, cast_all(text, pa.float64()), stored)

    def matching(self, pattern: str) -> Mask:
        return pc.match_substring_regex(self.text, pattern).to_numpy(zero_copy_only=False)

    def equal_to(self, text: str) -> Mask:
        return pc.equal(self.text, text).to_numpy(zero_copy_only=False)

    def at(self, rows: Indices) -> list[str]:
        return [cell.strip() for cell in self.text.take(rows).to_pylist()]

    def only(self, keep: Mask) -> "Cells":
        return Cells.of(self.text.filter(keep), None if self.stored is None else self.stored[keep])


@dataclass(frozen=True)
class Batch:
    lines: NDArray[np.int32]
    columns: list[Cells]
    # By position, the rows that had too few or too many cells, as they were.
    ragged: dict[int, list[str]] = field(default_factory=dict)

    @classmethod
    def of(cls, rows: Sequence[Row], width: int, from_workbook: bool = False) -> Self:
        # The row of blanks in front makes every column exist.
        transposed = zip_longest([""] * width, *(row.cells for row in rows), fillvalue="")
        columns = []
        for _, *cells in islice(transposed, width):
            stored = np.array([type(cell) is StoredNumber for cell in cells], bool) if from_workbook else None
            columns.append(Cells.of(pa.array(cells, pa.string()), stored))
        ragged = {position: row.cells for position, row in enumerate(rows) if len(row.cells) != width}
        return cls(np.array([row.line for row in rows], np.int32), columns, ragged)

    def rows(self, positions: Indices) -> Iterator[tuple[int, list[str]]]:
        """Each position with its cells."""
        if len(positions):
            by_column = [column.at(positions) for column in self.columns]
            for position, *cells in zip(positions.tolist(), *by_column, strict=True):
                yield position, self.ragged.get(position, cells)

    def only(self, keep: Mask) -> "Batch":
        return self if keep.all() else Batch(self.lines[keep], [column.only(keep) for column in self.columns])


class Grid(Protocol):
    """A source of rows in which a table is yet to be found."""

    head: list[Row]  # enough of the first rows to find it
    options: ImportOptions  # with what the source has settled filled in
    sheets: tuple[str, ...]
    notes: tuple[str, ...]
    ambiguity: str  # why the rows could be split in two ways, if they could

    def batches(self, width: int) -> Iterator[tuple[Batch, float]]:
        """Every row from the first, with the share of the source read so far: 1 only for the last batch."""


def cast_all(text: pa.StringArray, kind: pa.DataType) -> NDArray[np.float64] | None:
    """Arrow's reading of every cell, or None if it cannot read one."""
    try:
        # A cast that fails is slow, so try a few cells first.
        text[:8].cast(kind)
        return text.cast(kind).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None
