"""From a source to a table: find it, screen its rows, and read its columns."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import BinaryIO, NamedTuple

import numpy as np

from lse_gui.errors import InputError
from lse_gui.files.tables.batch import Grid
from lse_gui.files.tables.cell import quoted
from lse_gui.files.tables.column import ColumnReader
from lse_gui.files.tables.formats import DATE_ORDER, QUESTIONS, Doubt, Kind
from lse_gui.files.tables.header import unique_names
from lse_gui.files.tables.layout import find_layout
from lse_gui.files.tables.limits import check_size
from lse_gui.files.tables.options import ImportOptions, Reading
from lse_gui.files.tables.screening import Screen
from lse_gui.files.tables.totals import Parts, without_counts, without_summaries
from lse_gui.model.table import Origin, Table

# A zip archive (xlsx, xlsb, ods) and a compound document (xls).
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_READING_SHARE = 0.95


class _Resolution(NamedTuple):
    answer: str
    ambiguity: str = ""
    note: str = ""


def open_grid(stream: BinaryIO, options: ImportOptions, progress: Callable[[float], None]) -> Grid:
    """Goes by content, since exports often carry the wrong extension."""
    is_workbook = stream.read(4) in _WORKBOOK_SIGNATURES
    stream.seek(0)
    # Each library takes time to import, and a file needs only one of them.
    if is_workbook:
        from lse_gui.files.tables.workbook import SheetGrid

        return SheetGrid(stream.read(), options, lambda: progress(0.0))
    from lse_gui.files.tables.text import TextGrid

    return TextGrid(stream, options, lambda: progress(0.0))


def assemble(grid: Grid, progress: Callable[[float], None], first_rows_only: bool) -> Reading:
    progress(0.0)
    layout = find_layout(grid.head, grid.options.header_row, grid.options.separator)
    screen = Screen(layout)
    lines, rows, share = [], 0, 0.0

    def tick() -> None:
        progress(_READING_SHARE * share)

    readers = [ColumnReader(name, grid.options, tick) for name in layout.names]
    for batch, share in grid.batches(layout.width):
        tick()
        data = screen.data_in(batch, last=share == 1)
        lines.append(data.lines)
        rows += len(data.lines)
        expected = rows if first_rows_only else int(rows / share)
        # Later rows may be longer than the first, so a forecast refuses only what is far past a limit.
        check_size(max(rows, expected // 3), layout.width)
        for reader, cells in zip(readers, data.columns, strict=True):
            reader.add(cells, data.lines, expected)
            tick()
        if first_rows_only and rows:
            break

    kept = [column for column, reader in enumerate(readers) if layout.names[column] or not reader.is_empty]
    if not rows or not kept:
        raise InputError("No table found: there are no rows of data.")
    # Only the margins go: an empty column inside the table holds the positions of those after it.
    kept = list(range(kept[0], kept[-1] + 1))
    readers = [readers[column] for column in kept]
    names = unique_names([layout.names[column] for column in kept])
    options = replace(
        grid.options,
        header_row=layout.header_line,
        decimal=grid.options.decimal or _agreed(readers, "number"),
        date_order=grid.options.date_order or _agreed(readers, "date"),
    )
    notes = [*grid.notes, *layout.notes, *screen.notes]

    columns, values, ambiguities = [], [], dict[int, str]()
    for position, (reader, name) in enumerate(zip(readers, names, strict=True)):
        if reader.doubt and not reader.answer:
            answer, ambiguity, note = _resolve(reader, reader.doubt, name, options)
            reader.convert(answer)
            ambiguities |= {position: ambiguity} if ambiguity else {}
            notes += [note] if note else []
        column, floats, remarks = reader.finish(name, layout.units[kept[position]], layout.missing_code)
        columns.append(column)
        values.append(floats)
        notes += remarks
        tick()
    progress(1.0)
    origin = Origin(np.concatenate(lines), tuple(screen.skipped), tuple(notes))
    parts = Parts(columns, values, origin)
    if share == 1:
        parts = without_summaries(parts if layout.header_line else without_counts(parts))
    if grid.ambiguity:
        ambiguities[0] = grid.ambiguity
    return Reading(Table.of(*parts), options, grid.sheets, ambiguities, complete=share == 1)


def _agreed(readers: Sequence[ColumnReader], kind: Kind) -> str | None:
    """The convention of every column of this kind that shows one."""
    answers = {reader.answer for reader in readers if reader.kind == kind and reader.answer}
    return answers.pop() if len(answers) == 1 else None


def _resolve(reader: ColumnReader, doubt: Doubt, name: str, options: ImportOptions) -> _Resolution:
    """How to read a column that its own cells leave in doubt: as the other columns are, or else by custom."""
    question = QUESTIONS[reader.kind]
    dotted = "." in doubt.text.partition(":")[0]
    if question is DATE_ORDER:
        answer, likelier = options.date_order or ("dmy" if dotted else None), "dmy"
    else:
        # Semicolons are the custom where the comma is the decimal mark, so there 1.234 may be a thousand.
        likelier = "," if options.separator == ";" else "."
        answer = options.decimal or ("." if dotted and likelier == "." else None)
        mark, other = (".", ",") if dotted else (",", ".")
        if not options.decimal and reader.groups_thousands(mark):
            # That settles it, unless the separator speaks for a decimal.
            likelier = other
            answer = None if options.separator == ("," if dotted else ";") else other
    # The note outlasts the question, in a document saved before the column is ever used.
    reading = question.reading(doubt, answer or likelier)
    note = f"In column {quoted(name)}, {quoted(doubt.text)} was read as {reading}."
    if answer is None:
        return _Resolution(likelier, question.describe(doubt, name), note)
    if dotted and answer == "." and (options.separator == "," or options.decimal):
        return _Resolution(answer)
    return _Resolution(answer, note=note)
