"""Lines to cells. Arrow takes the chunks that are a perfect grid; the csv module takes anything."""

import csv
import io
import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.csv

from lse_gui.files.tables.aligned import AlignedColumns
from lse_gui.files.tables.batch import Cells
from lse_gui.files.tables.rows import Row

# A serial monitor puts the time and an arrow before each line that it receives.
_TIME_STAMP = re.compile(r"^(\d\d:\d\d:\d\d\.\d+) -> ")


def lines_of(chunk: bytes) -> list[str]:
    # Files joined end to end keep a byte-order mark each, and DOS ended a file with Ctrl+Z.
    return io.StringIO(chunk.decode().replace("\ufeff", "").rstrip("\x1a"), newline=None).readlines()


class Splitter:
    def __init__(self, separator: str, head: Sequence[str]) -> None:
        self.separator = separator
        self._stamped = any(map(_TIME_STAMP.match, head))
        self._aligned = AlignedColumns(self._without_arrows(head)) if separator == " " else None

    def rows(self, lines: Sequence[str], first_line: int) -> list[Row]:
        lines = self._without_arrows(lines)
        if self._aligned:
            return [Row(number, self._aligned.split(line)) for number, line in enumerate(lines, first_line)]
        rows: list[Row] = []
        done = 0
        while done < len(lines):
            start = done
            remaining = map(lines.__getitem__, range(start, len(lines)))
            reader = csv.reader(remaining, delimiter=self.separator, skipinitialspace=True, strict=True)
            try:
                for cells in reader:
                    rows.append(Row(first_line + done, [cell.strip() for cell in cells]))
                    done = start + reader.line_num
            except csv.Error:
                # A quote that is never closed must not swallow the lines below it.
                rows.append(Row(first_line + done, self._misquoted(lines[done])))
                done += 1
        return rows

    def grid(self, chunk: bytes, width: int) -> list[Cells] | None:
        """The columns, if each line is one row of this width. Releases the GIL."""
        quoted = b'"' in chunk
        if (
            self._stamped
            or not self.separator.isascii()
            or (quoted and f'{self.separator} "'.encode() in chunk)
        ):
            return None
        if self._aligned:
            chunk = _single_spaced(chunk)
        names = [str(column) for column in range(width)]
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(chunk),
                pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(chunk) + 1),
                pyarrow.csv.ParseOptions(delimiter=self.separator, ignore_empty_lines=False),
                pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
            )
        except pa.ArrowInvalid:
            return None
        if quoted and table.num_rows != len(chunk.splitlines()):
            return None
        return [Cells.of(text.chunk(0)) for text in table.combine_chunks().columns]

    def _without_arrows(self, lines: Sequence[str]) -> Sequence[str]:
        if not self._stamped:
            return lines
        return [_TIME_STAMP.sub(lambda stamp: stamp[1] + self.separator, line) for line in lines]

    def _misquoted(self, line: str) -> list[str]:
        if line.count('"') % 2 == 0 and len(line) < csv.field_size_limit():
            cells = next(csv.reader([line], delimiter=self.separator, skipinitialspace=True))
        else:
            cells = line.split(self.separator)
        return [cell.strip() for cell in cells]


def _single_spaced(chunk: bytes) -> bytes:
    """The text with one space between words and none at either end of a line."""
    text = np.frombuffer(chunk.replace(b"\t", b" "), np.uint8)
    text = text[(text != ord(" ")) | np.append(text[1:] > ord(" "), False)]
    return text[(text != ord(" ")) | np.append(False, text[:-1] > ord(" "))].tobytes()
