"""Which rows of a table are used, as parts that every analysis of those rows shares."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from lse_gui.arrays import Floats, Indices, Mask
from lse_gui.estimation.bins import Bins
from lse_gui.estimation.parts import Part
from lse_gui.estimation.pools import Pool
from lse_gui.model.document import Document, Grip, Held
from lse_gui.model.table import BLOCK_ROWS, Block, Column, RowState, Table, split_by_block

T = TypeVar("T")
_CHOICES_KEPT = 5
_STILL_DRAWN = ("excluded", "held out")


@dataclass(frozen=True)
class RowChoice:
    """The document's variables as positions in its table."""

    x: tuple[int, ...]
    y: tuple[int, ...]
    weights: int | None = None
    filter_column: int | None = None
    filter_codes: tuple[int, ...] = ()
    rounding: Bins | None = None
    # Fit on these rows alone, and hold the others out.
    training: frozenset[int] | None = None

    @classmethod
    def of(cls, document: Document) -> "RowChoice":
        table, chosen = document.table, document.variables
        weights = None if chosen.weights is None else table.index(chosen.weights)
        choice = cls(tuple(map(table.index, chosen.x)), tuple(map(table.index, chosen.y)), weights)
        if chosen.filter_column is None:
            return choice
        labels = table.column(chosen.filter_column).labels
        codes = tuple(code for code, label in enumerate(labels) if label in chosen.filter_labels)
        return replace(choice, filter_column=table.index(chosen.filter_column), filter_codes=codes)

    @property
    def needed(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys([*self.x, *self.y, *([] if self.weights is None else [self.weights])]))

    def trains(self, rows: Indices) -> Mask:
        return np.ones(len(rows), bool) if self.training is None else np.isin(rows, list(self.training))

    def part(
        self, cells: Sequence[Floats] | dict[int, Floats], keep: Mask | None, first_row: int = 0
    ) -> Part:
        x, y = (tuple(cells[i] for i in columns) for columns in (self.x, self.y))
        weights = None if self.weights is None else cells[self.weights]
        return Part(x, y, weights, None if keep is None or keep.all() else keep, self.rounding, first_row)


def reasons_to_leave_out(
    block: Block, number: int, choice: RowChoice, columns: Sequence[Column]
) -> Iterator[tuple[str, Mask]]:
    """Each reason with its rows. A row counts under the first that applies, and an erased one under none."""

    def tests() -> Iterator[tuple[str, Mask]]:
        if choice.filter_column is not None:
            yield "filtered out", ~np.isin(block.cells[choice.filter_column], choice.filter_codes)
        for i in choice.needed:
            yield f"with no {columns[i].name}", np.isnan(block.cells[i])
        if choice.weights is not None:
            yield "with zero weight", block.cells[choice.weights] == 0
            yield "with negative weight", block.cells[choice.weights] < 0
        yield "excluded", RowState.EXCLUDED.among(block.states)
        if choice.training is not None:
            yield "held out", ~choice.trains(number * BLOCK_ROWS + np.arange(len(block.states)))

    remaining = ~RowState.ERASED.among(block.states)
    for reason, applies in tests():
        applies &= remaining
        if applies.any():
            remaining &= ~applies
            yield reason, applies


@dataclass(frozen=True, eq=False)
class UsedRows:
    """The used rows of a table, one part for each block, and a count of the others by reason."""

    pool: Pool
    left_out: Counter[str]
    excluded: Pool
    held_out: Pool


def used_rows(table: Table, choice: RowChoice) -> UsedRows:
    if choice not in table.cache:
        blocks = [_used_in(block, number, choice, table.columns) for number, block in enumerate(table.blocks)]
        left_out: Counter[str] = Counter()
        for _, counts, _ in blocks:
            if counts:
                left_out.update(counts)
        excluded, held_out = (
            Pool(tuple(aside[why] for _, _, aside in blocks if why in aside)) for why in _STILL_DRAWN
        )
        pool, parent = Pool(tuple(part for part, _, _ in blocks)), table.parent and table.parent()
        if parent and len(blocks) > 1 and (earlier := parent.cache.get(choice)):
            pool = pool.after(earlier.pool)
        _remember(table.cache, choice, UsedRows(pool, left_out, excluded, held_out))
    return table.cache[choice]


def rows_at_rest(table: Table, choice: RowChoice, grip: Grip | None) -> UsedRows:
    """Without the rows that the grip holds."""
    used = used_rows(table, choice)
    if grip is None or not len(grip.rows):
        return used
    if (choice, grip) not in table.cache:
        lifted = {number * BLOCK_ROWS: local for number, local, _ in split_by_block(grip.rows)}
        pool, excluded = (_without(each, lifted) for each in (used.pool, used.excluded))
        _remember(table.cache, (choice, grip), replace(used, pool=pool.after(used.pool), excluded=excluded))
    return table.cache[choice, grip]


def _without(pool: Pool, lifted: dict[int, Indices | slice]) -> Pool:
    """`lifted` holds rows within each block, by the block's first row."""
    parts = []
    for part in pool.members:
        assert isinstance(part, Part)
        if part.first_row in lifted:
            keep = np.ones(len(part.y[0]), bool) if part.keep is None else part.keep.copy()
            keep[lifted[part.first_row]] = False
            part = part if np.count_nonzero(keep) == part.count else replace(part, keep=keep)
        parts.append(part)
    return Pool(tuple(parts))


def rows_in_hand(table: Table, choice: RowChoice, held: Held) -> Pool:
    parts = []
    for start in range(0, held.count, BLOCK_ROWS):
        span = slice(start, start + BLOCK_ROWS)
        rows = held.grip.rows[span]
        cells = {i: held.values[i][span] if i in held.values else table.cells(i, rows) for i in choice.needed}
        keep = RowState.INCLUDED.among(table.states(rows)) & choice.trains(rows) if len(rows) else None
        if choice.weights is not None:
            # The column of weights may be one of those on the axes.
            keep = (cells[choice.weights] > 0) & (True if keep is None else keep)
        parts.append(choice.part(cells, keep, start))
    return Pool(tuple(parts))


def _used_in(
    block: Block, number: int, choice: RowChoice, columns: Sequence[Column]
) -> tuple[Part, dict[str, int], dict[str, Part]]:
    if choice not in block.cache:
        reasons = dict(reasons_to_leave_out(block, number, choice, columns))
        keep = ~RowState.ERASED.among(block.states)
        for rows in reasons.values():
            keep &= ~rows
        counts = {reason: int(np.count_nonzero(rows)) for reason, rows in reasons.items()}
        first = number * BLOCK_ROWS
        aside = {why: choice.part(block.cells, reasons[why], first) for why in _STILL_DRAWN if why in reasons}
        _remember(block.cache, choice, (choice.part(block.cells, keep, first), counts, aside))
    return block.cache[choice]


def _remember(cache: dict[Any, T], key: object, value: T) -> None:
    for old in list(cache)[: -_CHOICES_KEPT or None]:
        cache.pop(old, None)
    cache[key] = value
