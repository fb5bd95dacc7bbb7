"""Which rows are data. Each of the others is recorded with its reason."""

import re

import numpy as np

from lse_gui.arrays import Mask
from lse_gui.files.tables.batch import Batch, Cells
from lse_gui.files.tables.cell import Content, content
from lse_gui.files.tables.dates import PERIODS, period_of
from lse_gui.files.tables.layout import Layout
from lse_gui.files.tables.rows import filled_width, filler, has_comment_mark, holds_value, is_word
from lse_gui.model.table import SkippedLines

_TOTAL = (
    r"(?:grand |sub-? ?)?(?:totals?|totale|totaal|sum|summe|somme|suma|gesamt|insgesamt|σ|合计|合計|итого)"
)
_STATISTIC = (
    r"means?|averages?|avg|median|mittelwert|durchschnitt|moyenne|promedio|overall|minimum|maximum"
    r"|std?\.? ?(?:dev|err)\w*|standard (?:deviation|error)|sd|std|variance|count|slope|intercept"
)
_SUMMARY = re.compile(rf"(?:{_TOTAL}|{_STATISTIC}|min|max)\b", re.IGNORECASE)
# In a column of labels, "Max" or "Mean Girls" is more likely a name than a summary.
SUMMARY_LABEL = re.compile(rf"{_TOTAL}\b.*|(?:{_STATISTIC})\W*(?:\(.*\))?", re.IGNORECASE)
_NOTE = re.compile(r"(?:(?:data )?sources?|notes?|quelle|last updated) ?:|©|\*+ ?\w", re.IGNORECASE)
_SUSPICIOUS_START = rf"(?i)^\s*(?:#|%|//|```|{_TOTAL}|{_STATISTIC}|min|max)"
_LONGEST_FOOTER = 100
_EXTRA_TEXT = "Text to the right of the table was ignored, first on line {}."
_KEPT_TOTAL = "Line {} is labelled as a total but stands among the rows, so it was kept."
_WORDS_AT_FOOT = "From line {} on, rows have words in a column of values, and were left out as summaries."
_OTHER_PERIODS = "Periods of another length than the first rows' were left out, first on line {}."
_JOINED = "The header comes again on line {}; the rows under it were added to the same table."


class Screen:
    """Takes a table's batches in order."""

    def __init__(self, layout: Layout) -> None:
        self.skipped: list[SkippedLines] = []
        self._layout = layout
        self._noted: dict[str, int] = {}
        self._last_gap = -1
        self._next_table: str | None = None

    @property
    def notes(self) -> list[str]:
        notes = [note.format(line) for note, line in self._noted.items()]
        if self._next_table:
            notes.append(f"What follows the table was left out: {self._next_table}.")
        return notes

    def data_in(self, batch: Batch, last: bool) -> Batch:
        reasons: dict[int, str] = {}
        for position, cells in batch.rows(np.flatnonzero(self._suspects(batch))):
            if self._next_table:
                break
            if reason := self._reason(int(batch.lines[position]), cells):
                reasons[position] = reason
        if self._next_table:
            start = max((position for position in reasons), default=0)
            reasons |= dict.fromkeys(range(start, len(batch.lines)), self._next_table)
            reasons |= self._footer(batch, reasons, start)
        elif last:
            reasons |= self._footer(batch, reasons, len(batch.lines))
        keep = np.ones(len(batch.lines), bool)
        for position in sorted(reasons):
            keep[position] = False
            self._skip(int(batch.lines[position]), reasons[position])
        if _KEPT_TOTAL in self._noted and self._noted[_KEPT_TOTAL] in batch.lines[~keep]:
            del self._noted[_KEPT_TOTAL]
        return batch.only(keep)

    def _suspects(self, batch: Batch) -> Mask:
        """A quick cut, so that only a few rows need a closer look."""
        layout, first = self._layout, batch.columns[0]
        suspects = batch.lines < layout.first_line
        suspects[list(batch.ragged)] = True
        if layout.value_columns:
            left, right = (batch.columns[layout.value_columns[end]] for end in (0, -1))
            suspects |= _not_numeric(left) & _not_numeric(right)
            if left is not first and left.plain is None:
                suspects |= left.matching(_SUSPICIOUS_START)
        if first.plain is None:
            suspects |= first.matching(_SUSPICIOUS_START)
            if layout.period:
                suspects |= ~first.matching(rf"^\s*{PERIODS[layout.period]}\s*$")
        # A repeated header may be mostly numbers, as years are.
        if first.plain is None and layout.names[0]:
            suspects |= first.equal_to(layout.names[0])
        return suspects

    def _reason(self, line: int, cells: list[str]) -> str | None:
        layout = self._layout
        if line == layout.header_line:
            return "header"
        if reason := filler(cells):
            # A label may start with #, as a colour or a rank does.
            labelled = 0 not in layout.value_columns and len(cells) == layout.width and holds_value(cells[1:])
            if line < layout.first_line or not labelled:
                self._last_gap = line
                return reason
        if line < layout.first_line:
            return "under the header" if 0 < layout.header_line < line else "above the table"
        if has_comment_mark(cells) and 0 in layout.value_columns:
            return "comment"
        if any(_same_cells(cells, heading) for heading in layout.headings):
            self._noted.setdefault(_JOINED, line)
            return "repeats the header"
        if layout.period and period_of(cells[0]) not in (None, layout.period):
            self._noted.setdefault(_OTHER_PERIODS, line)
            return f"not one of the table's {layout.period}"
        if line == self._last_gap + 1 and layout.width > 1 and layout.starts_table(cells):
            self._next_table = f"another table starts at line {line}, which --header-row {line} reads"
            return self._next_table
        return self._misfit(line, cells)

    def _misfit(self, line: int, cells: list[str]) -> str | None:
        layout = self._layout
        column, label = _label(cells)
        if column in layout.value_columns and _SUMMARY.match(label):
            return "summary row"
        if re.match(r"sub-? ?total", label, re.IGNORECASE):
            return "summary row"
        alone = layout.width > 1 and filled_width(cells) == 1 and 0 in layout.value_columns
        if label and not holds_value(cells) and (alone or len(cells) != layout.width):
            return "text, not a row of the table"
        if (beyond := cells[layout.width :]) and any(beyond):
            # A remark after a whole row leaves it sound; a further value may mean that cells have shifted.
            remark = content(next(filter(None, beyond))) is Content.TEXT
            if not remark or layout.count(cells, Content.TEXT):
                return f"has more than the table's {layout.width} cells"
            self._noted.setdefault(_EXTRA_TEXT, line)
        if layout.exact_width and len(cells) < layout.width:
            return f"has fewer than the table's {layout.width} cells"
        if re.fullmatch(_TOTAL, label, re.IGNORECASE):
            self._noted.setdefault(_KEPT_TOTAL, line)
        return None

    def _footer(self, batch: Batch, reasons: dict[int, str], end: int) -> dict[int, str]:
        """The notes and summaries that close the table, found from the bottom up."""
        tail = list(batch.rows(np.arange(max(end - _LONGEST_FOOTER, 0), end)))
        footer: dict[int, str] = {}
        # Rows that are a footer only if a summary or an empty line stands above them.
        unsure: dict[int, str] = {}
        for position, cells in reversed(tail):
            label = _label(cells)[1]
            if position in reasons:
                footer |= unsure
            # A label that recurs is a category, as Total is beside Male and Female.
            elif SUMMARY_LABEL.fullmatch(label) and not _recurs(label, tail) and self._leads(cells):
                footer |= unsure | {position: "summary row"}
            elif _NOTE.match(cells[0]):
                footer |= unsure | {position: "below the table"}
            elif self._could_be_footer(cells, label):
                unsure[position] = "below the table"
            else:
                rows = [row for row in tail if row[0] not in reasons and row[0] not in footer]
                return footer | self._worded_foot(batch, rows, position)
        # Without a row of data above them, they are the data.
        return footer if tail and tail[0][0] else {}

    def _could_be_footer(self, cells: list[str], label: str) -> bool:
        if label.lower() in ("min", "max", "n") or (label and not holds_value(cells)):
            return True
        column = _label(cells)[0]
        return column in self._layout.value_columns and not any(cells[:column])

    def _worded_foot(self, batch: Batch, rows: list[tuple[int, list[str]]], last_sure: int) -> dict[int, str]:
        """Last rows that have words of their own, in any language, in a column that has none above them."""
        # One or two letters may go on from numbers, as they do for chromosomes.
        labels = {
            position: _label(cells) for position, cells in rows if position > last_sure and holds_value(cells)
        }
        start = next((row for row, (_, label) in labels.items() if is_word(label) and len(label) > 2), None)
        if start is None or len(set(labels.values())) < len(labels):
            return {}
        column = labels[start][0]
        if any(
            is_word(cells[column]) for position, cells in rows if position < start and column < len(cells)
        ):
            return {}
        self._noted[_WORDS_AT_FOOT] = int(batch.lines[start])
        return {position: "summary row" for position, _ in rows if position >= start}

    def _leads(self, cells: list[str]) -> bool:
        """Whether the row's label is its only text, and comes before its values."""
        words = sum(content(cell) is Content.TEXT for cell in cells)
        return words == 1 and not holds_value(cells[: _label(cells)[0]])

    def _skip(self, line: int, reason: str) -> None:
        if reason == "header":
            return
        if self.skipped and (run := self.skipped[-1]).reason == reason and run.last == line - 1:
            self.skipped[-1] = SkippedLines(run.first, line, reason)
        else:
            self.skipped.append(SkippedLines(line, line, reason))


def _not_numeric(cells: Cells) -> Mask:
    return ~cells.matching(r"^\PL*\d") if cells.plain is None else np.zeros(len(cells.plain), bool)


def _label(cells: list[str]) -> tuple[int, str]:
    """The first cell of text, with its column."""
    return next(((i, cell) for i, cell in enumerate(cells) if content(cell) is Content.TEXT), (-1, ""))


def _recurs(label: str, rows: list[tuple[int, list[str]]]) -> bool:
    return sum(label in cells and _label(cells)[1] == label for _, cells in rows) > 1


def _same_cells(cells: list[str], other: list[str]) -> bool:
    return list(filter(None, cells)) == list(filter(None, other))
