"""Rows that are known for summaries only by their arithmetic: totals and means below, counts above."""

import math
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from lse_gui.arrays import Floats
from lse_gui.files.tables.screening import SUMMARY_LABEL
from lse_gui.model.table import Column, Origin, SkippedLines

_FEWEST_ROWS = 3
_MOST_SUMMARIES = 12
_SAMPLE = 1000
# In a short table a whole row can be the sum of the others by chance, as 6 is after 1, 2 and 3.
_ROWS_BEYOND_CHANCE = 6
# How often a row of data would come as close to the mean.
_RARELY, _HARDLY_EVER = 0.01, 1e-4
_KEPT = "It was kept; exclude it if it is not data."


class Parts(NamedTuple):
    columns: list[Column]
    values: list[Floats]
    origin: Origin

    def noting(self, note: str) -> "Parts":
        return self._replace(origin=replace(self.origin, notes=(*self.origin.notes, note)))

    def only(self, start: int, end: int, reason: str) -> "Parts":
        """The table cut to these rows, with the others recorded as skipped."""
        lines = self.origin.lines
        cut = [SkippedLines(line, line, reason) for line in np.append(lines[:start], lines[end:]).tolist()]
        skipped = tuple(sorted([*self.origin.skipped, *cut], key=lambda run: run.first))
        values = [cells[start:end] for cells in self.values]
        columns = [
            replace(
                column,
                # Labels are numbered as they first appear.
                labels=column.labels and column.labels[: int(np.fmax.reduce(cells, initial=0)) + 1],
                unread={row - start: text for row, text in column.unread.items() if start <= row < end},
            )
            for column, cells in zip(self.columns, values, strict=True)
        ]
        return Parts(columns, values, Origin(lines[start:end], skipped, self.origin.notes))


def without_summaries(table: Parts) -> Parts:
    """Leaves out last rows that are statistics of the others or, if they might be data, notes them."""
    foot, note = _Foot(table), ""
    for start in foot.rows:
        for row in range(start, foot.rows.stop):
            if not (found := foot.summary(row, start)):
                continue
            name, sure = found
            line = table.origin.lines[row]
            if sure:
                alone = start == foot.rows[-1]
                return table.only(0, start, f"the {name} of the rows above" if alone else "summary row")
            if row == start == foot.rows[-1]:
                note = f"Line {line} is the {name} of the rows above it. {_KEPT}"
    if not note and (labelled := [row for row in foot.rows if foot.is_called_a_summary(row)]):
        opening = f"Line {table.origin.lines[labelled[0]]} is labelled"
        noted = any(other.startswith(opening) for other in table.origin.notes)
        note = "" if noted else f"{opening} like a summary. {_KEPT}"
    return table.noting(note) if note else table


def without_counts(table: Parts) -> Parts:
    """Leaves out a first row that gives the size of the table or, if it might be data, notes it."""
    rows, line = len(table.origin.lines) - 1, table.origin.lines[0]
    first = [cells[0] for cells in table.values if not math.isnan(cells[0])]
    if rows < _ROWS_BEYOND_CHANCE or rows not in first or any(value % 1 for value in first):
        return table
    fractional = [np.mean(cells[1:_SAMPLE] % 1 > 0) > 0.8 for cells in table.values]
    is_size = sorted(first) == sorted([rows, len(table.values)])
    if all(fractional) or (is_size and any(fractional)) or len(first) == 1 < len(table.values):
        return table.only(1, rows + 1, "counts the rows below")
    note = f"Line {line} may give the size of the table. {_KEPT}"
    return table.noting(note) if is_size else table


class _Foot:
    """The last rows of a table. Each question is of a row, as a summary of those before `start`."""

    def __init__(self, table: Parts) -> None:
        self._columns, self._values, self._origin = table
        size = len(self._origin.lines)
        self.rows = range(max(size - _MOST_SUMMARIES, _FEWEST_ROWS), size)
        self._filled = {row: self._filled_in(row) for row in self.rows}
        self._bodies: dict[int, tuple[float, int]] = {}

    def summary(self, row: int, start: int) -> tuple[str, bool] | None:
        """Which of sum and mean the row looks like, and whether all from `start` are surely summaries."""
        filled = self._filled[row]
        if not any(self._values[i][row] for i in filled):
            return None
        if not all(self._is_sum(i, row, start) or self._is_mean(i, row, start) for i in filled):
            return None
        others = [other for other in range(start, self.rows.stop) if other != row]
        sums = [i for i in filled if self._is_sum(i, row, start)]
        if sums == filled:
            # In a series that doubles, every value is the sum of those before it.
            telling = [i for i in sums if self._values[i][row] and not self._is_sum(i, start - 1, start - 1)]
            then_mean = any(all(self._is_mean(i, other, start) for i in filled) for other in others)
            beyond_chance = len(telling) > 1 and (start >= _ROWS_BEYOND_CHANCE or then_mean)
            name, sure = "sum", beyond_chance or self._is_marked(row, start)
        else:
            chance = math.prod(self._chance(i, row, start) for i in filled)
            if chance >= _RARELY and not self.is_called_a_summary(row):
                return None
            beyond_chance = chance < _HARDLY_EVER or self._is_marked(row, start)
            name, sure = "mean", start >= _ROWS_BEYOND_CHANCE and beyond_chance
        if self.is_called_a_summary(row):
            # Whatever has a label of its own under a true total or mean is a footer too.
            sure, others = True, [other for other in others if other < row or not self._label(other)]
        return name, sure and all(self._is_statistic(other, start) for other in others)

    def is_called_a_summary(self, row: int) -> bool:
        return bool(SUMMARY_LABEL.fullmatch(self._label(row)))

    def _label(self, row: int) -> str:
        """The row's first text, unless an earlier row has it too."""
        for column, cells in zip(self._columns, self._values, strict=True):
            if column.kind == "text" and not math.isnan(cells[row]):
                return "" if cells[row] in cells[:row][-_SAMPLE:] else column.labels[int(cells[row])]
        return ""

    def _filled_in(self, row: int) -> list[int]:
        kinds = (column.kind for column in self._columns)
        return [i for i, kind in enumerate(kinds) if kind != "text" and not math.isnan(self._values[i][row])]

    def _is_marked(self, row: int, start: int) -> bool:
        """Whether the row has a gap in a full column, or the summaries are set apart."""
        line = self._origin.lines[start]
        if any(
            run.last == line - 1 and run.reason in ("empty", "ruled line") for run in self._origin.skipped
        ):
            return True
        return any(math.isnan(cells[row]) and not np.isnan(cells[:start]).any() for cells in self._values)

    def _sum_and_count(self, column: int, start: int) -> tuple[float, int]:
        cells, split = self._values[column], self.rows.start - 1
        if column not in self._bodies:  # the one pass over a long column
            self._bodies[column] = _sum_and_count(cells[:split])
        (total, count), (more, further) = self._bodies[column], _sum_and_count(cells[split:start])
        return total + more, count + further

    def _is_sum(self, column: int, row: int, start: int) -> bool:
        total, _ = self._sum_and_count(column, start)
        return self._columns[column].kind == "number" and math.isclose(total, self._values[column][row])

    def _is_mean(self, column: int, row: int, start: int) -> bool:
        total, count = self._sum_and_count(column, start)
        is_number = self._columns[column].kind == "number"
        return is_number and count > 0 and _rounds_to(total / count, self._values[column][row])

    def _chance(self, column: int, row: int, start: int) -> float:
        """Roughly how often a cell of data would match as closely as this one."""
        above = self._values[column][:start][-_SAMPLE:]
        known = above[~np.isnan(above)]
        spread = float(known.std()) if len(known) else 0
        return min(_last_place(self._values[column][row]) / spread, 1) if spread else 1

    def _is_statistic(self, row: int, start: int) -> bool:
        return all(
            any(_rounds_to(value, self._values[i][row]) for value in _statistics(self._values[i][:start]))
            for i in self._filled[row]
        )


def _sum_and_count(cells: Floats) -> tuple[float, int]:
    if math.isnan(total := cells.sum()):
        cells = cells[~np.isnan(cells)]
        total = cells.sum()
    return float(total), len(cells)


def _statistics(cells: Floats) -> list[float]:
    cells = cells[~np.isnan(cells)]
    if len(cells) < 2:
        return []
    deviations = cells.std(), cells.std(ddof=1)
    spreads = [value for s in deviations for value in (s, s * s, s / math.sqrt(len(cells)))]
    quartiles = np.quantile(cells, [0, 0.25, 0.5, 0.75, 1])
    return [cells.sum(), cells.mean(), len(cells), np.ptp(cells), *quartiles, *spreads]


def _last_place(shown: float) -> float:
    """What the last digit of the number is worth."""
    return 10.0 ** min(int(Decimal(f"{shown:.10g}").as_tuple().exponent), 0)


def _rounds_to(value: float, shown: float) -> bool:
    return not math.isnan(shown) and math.isclose(value, shown, abs_tol=0.501 * _last_place(shown))
