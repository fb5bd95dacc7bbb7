"""Rows from text, whether a file's or the clipboard's."""

import os
import re
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import replace
from typing import BinaryIO

import numpy as np

from lse_gui.errors import InputError
from lse_gui.files.tables.batch import Batch, Cells
from lse_gui.files.tables.cell import Content, content, quoted
from lse_gui.files.tables.decoding import Chunks
from lse_gui.files.tables.layout import find_layout, head_of
from lse_gui.files.tables.limits import check_size, most_rows
from lse_gui.files.tables.options import ImportOptions
from lse_gui.files.tables.rows import filled_width, filler, holds_value
from lse_gui.files.tables.splitting import Splitter, lines_of

# In order of preference: commas and spaces also occur within cells.
_SEPARATORS = "\t;|, "
_WORKERS = min(4, os.cpu_count() or 1)
_FEWEST_LINES = 14
# The share of a long file's filled lines that are taken to be rows before they have been read.
_SURELY_ROWS = 0.98
_TWO_INTEGERS = re.compile(r"-?[0-9]+,(?:0|[1-9][0-9]*)")
_MARKUP = re.compile(r'\s*(?:\[?\s*\{\s*"|<\?xml|<!doctype|<html|<table)', re.IGNORECASE)


class TextGrid:
    def __init__(self, stream: BinaryIO, options: ImportOptions, tick: Callable[[], None]) -> None:
        self.sheets: tuple[str, ...] = ()
        self.notes: tuple[str, ...] = ()
        self._tick = tick
        self._source = Chunks(stream, options.encoding)
        self._chunks = iter(self._source)
        self._lines: list[str] = []
        self._share = 1.0
        for chunk, share in self._chunks:
            self._share = share
            self._lines += lines_of(chunk)
            if len(self._lines) >= _FEWEST_LINES + (options.header_row or 0):
                break
        if not any(map(str.strip, self._lines)):
            raise InputError("It is empty.")
        if _MARKUP.match("".join(self._lines[:2])):
            raise InputError("It holds JSON, HTML or XML, not a table. Save it as CSV or xlsx.")
        declared = re.fullmatch(r'"?sep=([^"\0])"?[,;\s]*', self._lines[0].rstrip("\n"), re.IGNORECASE)
        if declared:
            self._lines[0] = "# " + self._lines[0]
        given = options.separator or (declared and declared[1])
        self._splitter = self._choose(given, options)
        self._rows = self._splitter.rows(self._lines, 1)
        self.head = head_of(self._rows, options.header_row)
        self.ambiguity = "" if given or options.decimal else self._comma_in_doubt()
        self.options = replace(options, separator=self._splitter.separator, encoding=self._source.encoding)

    def batches(self, width: int) -> Iterator[tuple[Batch, float]]:
        self._refuse_early(width)
        # Each batch costs a little for every column, so wide tables take longer chunks.
        self._source.chunk_bytes *= min(1 + width // 250, 8)
        yield Batch.of(self._rows, width), self._share
        line = len(self._lines) + 1
        for chunk, columns, share in self._split_ahead(width):
            if columns:
                count = len(columns[0].text)
                yield Batch(np.arange(line, line + count, dtype=np.int32), columns), share
            else:
                lines = lines_of(chunk)
                count = len(lines)
                yield Batch.of(self._splitter.rows(lines, line), width), share
            line += count
        self.options = replace(self.options, encoding=self._source.encoding or "utf-8")

    def _refuse_early(self, width: int) -> None:
        """Counts the lines of a file that looks too long, so as not to read it up to the limit first."""
        if self._share < 1 and len(self._lines) / self._share > most_rows(width):
            filled = sum(any(row.cells) for row in self._rows) / len(self._lines)
            check_size(int(_SURELY_ROWS * filled * self._source.count_lines(self._tick)), width)

    def _split_ahead(self, width: int) -> Iterator[tuple[bytes, list[Cells] | None, float]]:
        """The remaining chunks in order, split on every core."""
        waiting: deque[tuple[bytes, Future[list[Cells] | None], float]] = deque()
        with ThreadPoolExecutor(_WORKERS) as pool:
            for chunk, share in self._chunks:
                self._tick()
                waiting.append((chunk, pool.submit(self._splitter.grid, chunk, width), share))
                while len(waiting) > (2 * _WORKERS if share < 1 else 0):
                    oldest, columns, reached = waiting.popleft()
                    while not wait([columns], timeout=0.05).done:
                        self._tick()
                    yield oldest, columns.result(), reached

    def _choose(self, separator: str | None, options: ImportOptions) -> Splitter:
        start = max((options.header_row or 0) - 1, 0)
        sample = _first_lines(self._lines[start:])
        if separator:
            return Splitter(separator, sample)
        text = "".join(sample)
        present = [mark for mark in _SEPARATORS if mark in text]
        # A separator that never occurs stands for a table of one column.
        absent = [mark for mark in _SEPARATORS if mark not in text][:1]

        def merit(splitter: Splitter) -> float:
            self._tick()
            return _merit(splitter, sample, start + 1, options.header_row)

        return max((Splitter(mark, sample) for mark in present + absent), key=merit)

    def _comma_in_doubt(self) -> str:
        """Under one line of text, "1,9" is a decimal with a name, or two whole numbers with a title."""
        rows = [row for row in self.head if holds_value(row.cells) and not filler(row.cells)]
        if not rows or self._splitter.separator == ",":
            return ""
        if not all(len(row.cells) == 1 and _TWO_INTEGERS.fullmatch(row.cells[0]) for row in rows):
            return ""
        line, [text] = rows[0]
        return f"Line {line}: {quoted(text)} could be one number (--decimal ,) or two (--separator comma)."


def _first_lines(lines: list[str]) -> list[str]:
    """The lines down to a fair sample of those that are mostly digits, so as to pass any preamble."""
    digits = 0
    for count, line in enumerate(lines, 1):
        found = sum(map(line.count, "0123456789"))
        digits += found if 4 * found > len(line.replace(" ", "")) else found // 4
        if digits > 5000 and count >= _FEWEST_LINES // 2:
            return lines[:count]
    return lines


def _merit(splitter: Splitter, lines: list[str], first_line: int, header_row: int | None) -> float:
    """How many digits this way of splitting puts into the values of a table, above all of one with names."""
    rows = splitter.rows(lines, first_line)
    try:
        layout = find_layout(rows, header_row, splitter.separator)
    except InputError:
        return 0
    digits = sum(
        sum(map(str.isdigit, cell))
        for row in rows
        if row.line >= layout.first_line and filled_width(row.cells) <= layout.width
        for cell in row.cells
        if content(cell) is Content.VALUE
    )
    named = layout.header_line > 0 and all(layout.names[column] for column in layout.value_columns if column)
    if layout.width == 1:
        # Over a single column, a title looks just like a name, unless it stands apart.
        adjacent = layout.first_line == layout.header_line + 1
        return digits * (2 if named and adjacent and "," not in layout.names[0] else 0.5)
    return digits * (4 if named else 1) * (0.6 if splitter.separator == " " else 1)
