"""From a source to a table: find it, screen its rows, and read its columns."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import BinaryIO

import numpy as np

from lse_gui.errors import InputError
from lse_gui.files.tables.batch import Grid
from lse_gui.files.tables.cell import quoted
from lse_gui.files.tables.column import ColumnReader
from lse_gui.files.tables.formats import QUESTIONS, Kind
from lse_gui.files.tables.header import unique_names
from lse_gui.files.tables.layout import find_layout
from lse_gui.files.tables.limits import check_size
from lse_gui.files.tables.options import ImportOptions, Reading
from lse_gui.files.tables.screening import Screen
from lse_gui.model.table import Origin, Table

# A zip archive (xlsx, xlsb, ods) and a compound document (xls).
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_READING_SHARE = 0.95


def open_grid(stream: BinaryIO, options: ImportOptions, progress: Callable[[float], None]) -> Grid:
    """Goes by content, since exports often carry the wrong extension."""
    is_workbook = stream.read(4) in _WORKBOOK_SIGNATURES
    stream.seek(0)
    # Each library takes time to import, and a file needs only one of them.
    if is_workbook:
        from lse_gui.files.tables.workbook import SheetGrid

        return SheetGrid(stream.read(), options, lambda: progress(0.0))
    from lse_gui.files.tables.text import TextGrid

    return TextGrid(stream, options)


def assemble(grid: Grid, progress: Callable[[float], None], first_rows_only: bool) -> Reading:
    layout = find_layout(grid.head, grid.options.header_row, grid.options.separator)
    screen = Screen(layout)
    readers = [ColumnReader(grid.options) for _ in range(layout.width)]
    lines, rows, share = [], 0, 1.0
    for batch, share in grid.batches(layout.width):
        data = screen.data_in(batch, last=share == 1)
        lines.append(data.lines)
        rows += len(data.lines)
        # Later rows may be longer than the first, so a forecast refuses only what is far past a limit.
        check_size(max(rows, int(rows / share / 2) if rows > 1_000_000 else 0), layout.width)
        for reader, cells in zip(readers, data.columns, strict=True):
            reader.add(cells, data.lines)
            progress(_READING_SHARE * share)
        if first_rows_only and rows:
            break
    kept = [column for column, reader in enumerate(readers) if layout.names[column] or not reader.is_empty]
    if not rows or not kept:
        raise InputError("No table found: there are no rows of data.")
    readers = [readers[column] for column in kept]
    names = unique_names([layout.names[column] for column in kept])
    notes = [*grid.notes, *layout.notes, *screen.notes]
    columns, values, ambiguities = [], [], {}
    agreed = {kind: _agreed(readers, kind) for kind in QUESTIONS}
    for position, (reader, name) in enumerate(zip(readers, names, strict=True)):
        if doubt := reader.doubt:
            question = QUESTIONS[reader.kind]
            answer = reader.answer or agreed[reader.kind] or _customary(reader, grid.options.separator)
            if answer is None:
                ambiguities[position] = question.describe(doubt, name)
                answer = question.answers[grid.options.separator == ";" and reader.kind == "number"]
            elif not reader.answer and (
                "." not in doubt.text or answer != "." or grid.options.separator != ","
            ):
                reading = question.reading(doubt, answer)
                notes.append(f"In column {quoted(name)}, {quoted(doubt.text)} was read as {reading}.")
            reader.convert(answer, lambda: progress(_READING_SHARE))
        column, floats, remarks = reader.finish(name, layout.units[kept[position]])
        columns.append(column)
        values.append(floats)
        notes += remarks
        progress(_READING_SHARE + (1 - _READING_SHARE) * (position + 1) / len(readers))
    origin = Origin(np.concatenate(lines), tuple(screen.skipped), tuple(notes))
    settled = replace(
        grid.options,
        header_row=layout.header_line,
        decimal=grid.options.decimal or agreed["number"],
        date_order=grid.options.date_order or agreed["date"],
    )
    return Reading(Table.of(columns, values, origin), settled, grid.sheets, ambiguities, complete=share == 1)


def _agreed(readers: Sequence[ColumnReader], kind: Kind | None) -> str | None:
    """The convention of every column of this kind that shows one."""
    answers = {reader.answer for reader in readers if reader.kind == kind and reader.answer}
    return answers.pop() if len(answers) == 1 else None


def _customary(reader: ColumnReader, separator: str | None) -> str | None:
    """What a doubtful cell with dots means by custom: 1.234 is a decimal, and 03.04.2025 is in April."""
    text = reader.doubt.text if reader.doubt else ""
    if reader.kind == "date":
        return "dmy" if "." in text[:3] else None
    # Semicolons are the custom where a dot marks thousands.
    return "." if "." in text and separator != ";" else None
