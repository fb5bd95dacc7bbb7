"""Where the table is among the first rows of a file.

The rows with values show its shape. Its header is then the nearest text above the first row of that shape.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import median_low

from lse_gui.errors import InputError
from lse_gui.files.tables.cell import Content, content
from lse_gui.files.tables.dates import period_of
from lse_gui.files.tables.header import (
    are_numbered_names,
    bare_unit,
    choose_names,
    has_repeats,
    is_failed_row,
    is_units_row,
)
from lse_gui.files.tables.limits import check_size
from lse_gui.files.tables.rows import (
    Row,
    filled_width,
    filler,
    has_comment_mark,
    holds_value,
    is_word,
    without_comment_mark,
)

_HEAD_VALUES = 3000
_HEAD_ROWS = 5000
_MISSING_CODE = re.compile(r"(?i)\bmissing\b[^\d.]{0,40}(-99+(?:\.\d+)?|-9\.99+)(?!\d)")


@dataclass(frozen=True)
class Shape:
    width: int
    value_columns: tuple[int, ...]
    # Between runs of spaces a missing cell leaves no trace, so a short row cannot be trusted.
    exact_width: bool

    def count(self, cells: Sequence[str], kind: Content) -> int:
        """The cells of this kind in the columns that hold values."""
        return sum(content(cells[column]) is kind for column in self.value_columns if column < len(cells))

    def could_name(self, cells: list[str], share: float = 0.5) -> bool:
        """Whether the row spans the table, with text over at least this share of the value columns."""
        shortest = max(self.width - 1, min(self.width, 2)) if self.exact_width else min(self.width, 2)
        if len(cells) < shortest or (self.exact_width and len(cells) > self.width):
            return False
        return self.count(cells, Content.TEXT) >= max(share * len(self.value_columns), 1)

    def is_setting(self, cells: list[str]) -> bool:
        """Whether the row has a word where the table starts with a value, as "Samples, 100" has."""
        return 0 in self.value_columns and bool(cells) and is_word(cells[0])

    def starts_table(self, cells: list[str]) -> bool:
        return self.could_name(cells, 0.6) and not holds_value(cells)


@dataclass(frozen=True)
class Layout(Shape):
    header_line: int  # 0 for none
    first_line: int
    names: list[str]
    units: list[str]
    # The rows from the header to the data, to know them if they come again.
    headings: list[list[str]]
    notes: tuple[str, ...]
    period: str | None  # what the first column counts, if years, quarters or months
    missing_code: float | None  # as declared above the table


@dataclass
class _Section:
    """A possible table, by positions among the rows."""

    heading: int | None = None
    data: list[int] = field(default_factory=list)


def head_of(rows: Iterable[Row], header_row: int | None) -> list[Row]:
    """Enough of the first rows to find the table in."""
    head, values, counted = [], 0, 0
    for row in rows:
        head.append(row)
        if row.line > (header_row or 0):
            counted += 1
            values += sum(content(cell) is Content.VALUE for cell in row.cells)
        if counted > _HEAD_ROWS or (values > _HEAD_VALUES and counted > 7):
            break
    return head


def find_layout(rows: Sequence[Row], header_row: int | None, separator: str | None) -> Layout:
    if header_row and not any(row.line == header_row and any(row.cells) for row in rows):
        raise InputError(f"Line {header_row} cannot be the header row: there is nothing on it.")
    below = [row for row in rows if row.line > (header_row or 0) and not filler(row.cells)]
    data = [row for row in below if holds_value(row.cells)]
    if not data:
        raise InputError("No table found: there are no rows with numbers or dates.")
    shape = _shape_of([row.cells for row in data], exact_width=separator == " ")
    if header_row is None:
        header, first = _find_header(rows, shape)
    else:
        header = next((_uncommented(row, shape) for row in rows if row.line == header_row), None)
        if header and _is_title(header):
            data = [row for row in data if not shape.is_setting(row.cells)] or data
        first = data[0].line if header else below[0].line
    return _lay_out(rows, shape, header, first, trusted=header_row is not None)


def _shape_of(data: list[list[str]], exact_width: bool) -> Shape:
    check_size(1, median_low(map(filled_width, data)))
    kinds = [[content(cell) for cell in cells] for cells in data]
    widths = Counter(len(row) for row in kinds for kind in row if kind is Content.VALUE)
    [(width, _)] = widths.most_common(1)
    columns = [Counter(column) for column in zip(*(row for row in kinds if len(row) == width), strict=True)]
    some = [position for position, count in enumerate(columns) if count[Content.VALUE]]
    mostly = [
        position for position in some if columns[position][Content.VALUE] >= columns[position][Content.TEXT]
    ]
    return Shape(width, tuple(mostly or some), exact_width)


def _find_header(rows: Sequence[Row], shape: Shape) -> tuple[Row | None, int]:
    """The header, if there is one, and the first line of data."""
    # Details such as "Samples, 100" can pass for a short table, so prefer one with length and names.
    section = max(
        _sections(rows, shape),
        key=lambda found: min(len(found.data), 10) * (1 if found.heading is None else 2),
    )
    if not section.data:
        # No row is quite of the table's shape, so any with a value must do.
        start = next(i for i, row in enumerate(rows) if holds_value(row.cells) and not filler(row.cells))
        headed = start and not filler(rows[start - 1].cells) and shape.could_name(rows[start - 1].cells)
        section = _Section(start - 1 if headed else None, [start])
    first, *later = section.data
    fewest = 1 if section.heading is None else 3
    if are_numbered_names(rows[first].cells, [rows[i].cells for i in later], fewest):
        return rows[first], rows[first].line + 1
    if section.heading is not None:
        return _header_near(section.heading, first, rows, shape)
    # Rows with gaps may come before the first full one.
    while first and holds_value(above := rows[first - 1].cells) and not filler(above):
        labelled = shape.count(above, Content.TEXT) and not holds_value(above[:1])
        if labelled or not 1 < len(above) <= shape.width:
            break
        first -= 1
    return _unusual_header(rows[:first], shape), rows[first].line


def _header_near(heading: int, first: int, rows: Sequence[Row], shape: Shape) -> tuple[Row | None, int]:
    """The header and the first line of data, given the positions of the last text and the first full row."""
    top = heading
    while top and not holds_value(rows[top - 1].cells) and not filler(rows[top - 1].cells):
        top -= 1
    block = [row for row in rows[top : heading + 1] if shape.could_name(row.cells, 0)]
    # Between spaces, any title of the right number of words looks like longer names.
    names = choose_names(block, shape.value_columns, [] if shape.exact_width else rows[top:first])
    start = next(i for i in range(heading + 1, first + 1) if holds_value(rows[i].cells))
    above = rows[top - 1].cells if top and shape.is_setting(rows[top - 1].cells) else []
    # Channels may go by number, over units that could not tell them apart.
    if is_units_row(names.cells) and has_repeats(names.cells) and filled_width(above) == shape.width:
        return rows[top - 1], rows[start].line
    # Between settings, or after them with nothing to say of the columns, it is one more setting.
    title = next((row for row in rows[:first] if _is_title(row) and len(row.cells) == shape.width), None)
    settings = [i for i in range(heading + 1, first) if shape.is_setting(rows[i].cells)]
    keys = {rows[i].cells[0] for i in settings}
    if (holds_value(above) or title) and (len(keys) > 1 or filled_width(names.cells) == 1 < shape.width):
        return title, rows[settings[-1] + 1 if settings else start].line
    return names, rows[start].line


def _is_title(row: Row) -> bool:
    """Whether the row gives a title to each series, in a list of facts about them."""
    return len(row.cells) > 1 and row.cells[0].lower() == "title" and all(row.cells)


def _sections(rows: Sequence[Row], shape: Shape) -> list[_Section]:
    counts = [shape.count(row.cells, Content.VALUE) for row in rows]
    usual = median_low([count for count in counts if count] or [1])
    sections, after_gap = [_Section()], False
    for position, (_, cells) in enumerate(rows):
        if filler(cells):
            after_gap = True
            continue
        current = sections[-1]
        if not holds_value(cells):
            if not current.data:
                current.heading = position if shape.could_name(cells) else current.heading
            elif shape.starts_table(cells) and (
                current.heading is None or (after_gap and cells != rows[current.heading].cells)
            ):
                sections.append(_Section(position))
        elif (
            2 * counts[position] >= usual
            and filled_width(cells) <= shape.width
            and not shape.count(cells, Content.TEXT)
            and not cells[0].endswith((":", "="))
        ):
            current.data.append(position)
        after_gap = False
    return sections


def _unusual_header(above: Sequence[Row], shape: Shape) -> Row | None:
    """Names just above the data that are partly numbers, or are written as a comment."""
    comments: list[Row] = []
    for row in reversed(above):
        if has_comment_mark(row.cells):
            names = _uncommented(row, shape)
            if len(names.cells) == shape.width and shape.starts_table(names.cells):
                comments.insert(0, names)
            elif comments or any(names.cells):
                break
        elif not filler(row.cells):
            spans = shape.width - 1 <= len(row.cells) and sum(map(bool, row.cells)) > shape.width / 2
            if spans and not comments and shape.could_name(row.cells, 0):
                return row
            break
    return choose_names(comments, shape.value_columns, []) if comments else None


def _uncommented(row: Row, shape: Shape) -> Row:
    if not has_comment_mark(row.cells):
        return row
    first, *rest = without_comment_mark(row.cells)
    if first:
        return Row(row.line, [first, *rest])
    # A bare # is either a mark or the name of a column of row numbers.
    return Row(row.line, rest) if len(row.cells) > shape.width else row


def _lay_out(rows: Sequence[Row], shape: Shape, header: Row | None, first: int, trusted: bool) -> Layout:
    data = [
        row.cells for row in rows if row.line >= first and holds_value(row.cells) and not filler(row.cells)
    ]
    width, names, units, headings, notes = shape.width, [], [], [], []
    if header:
        under = [row for row in rows if header.line < row.line < first]
        if not (_is_title(header) and 0 in shape.value_columns):
            first = next((row.line for row in under if _is_data(row, header, shape)), first)
        headings = [_uncommented(row, shape).cells for row in under if row.line < first and any(row.cells)]
        names, units = header.cells, [bare_unit(cell) for cell in next(filter(is_units_row, headings), [])]
        headings.append(names)
        names = _tidied(names, [] if _is_title(header) else headings[:-1], shape)
        if len(names) < width and any(len(cells) == len(names) for cells in data):
            width = len(names)
        elif len(names) == width - 1 and all(cells[-1] for cells in data) and _are_row_names(data, shape):
            names, units = ["", *names], ["", *units]
            notes.append(f"Line {header.line} has one name too few, so the first column was left unnamed.")
        elif len(names) < median_low(map(filled_width, data or [[]])) and not trusted:
            raise InputError(
                f"Line {header.line} names {len(names)} columns, but the rows below have {width}. "
                f"If that is right, choose --header-row {header.line}; otherwise check --separator."
            )
        width = max(width, filled_width(names))
        if holds_value(names) and not trusted:
            notes.append(f"Line {header.line} was read as names, though it has numbers; see --header-row.")
    elif len(data) == 1 and not trusted and not all(filler(row.cells) or row.cells in data for row in rows):
        raise InputError("No table found: only one line has numbers, and nothing names them.")
    check_size(1, width)
    return Layout(
        width=width,
        value_columns=tuple(column for column in shape.value_columns if column < width),
        exact_width=shape.exact_width,
        header_line=header.line if header else 0,
        first_line=first,
        names=(names + [""] * width)[:width],
        units=(units + [""] * width)[:width],
        headings=headings,
        notes=tuple(notes),
        period=_first_period(data),
        missing_code=_missing_code([row for row in rows if row.line < first]),
    )


def _tidied(names: list[str], under: list[list[str]], shape: Shape) -> list[str]:
    # Under names in several rows, pandas gives the first column's name a row of its own.
    if len(under) > 1 and len(under[-1]) > 1 == filled_width(under[-1]) and shape.is_setting(under[-1]):
        names = [under[-1][0], *names[1:]]
    return [name.removesuffix(",") for name in names] if shape.exact_width else names


def _first_period(data: list[list[str]]) -> str | None:
    periods = Counter(period_of(cells[0]) for cells in data if holds_value(cells[1:]))
    return next((period for period, count in periods.items() if count > 2), None)


def _missing_code(above: Sequence[Row]) -> float | None:
    declared = (_MISSING_CODE.search(" ".join(row.cells)) for row in above)
    return next((float(found[1]) for found in declared if found), None)


def _is_data(row: Row, header: Row, shape: Shape) -> bool:
    """Whether a row with no values, just under the header, is the first row of data."""
    if filler(row.cells) or len(row.cells) != shape.width:
        return False
    if set(row.cells) <= {"", "-"}:
        return False  # units, of quantities that have none
    return not shape.count(row.cells, Content.TEXT) or is_failed_row(row, header, shape.value_columns)


def _are_row_names(data: list[list[str]], shape: Shape) -> bool:
    """Whether the first column is one that R or pandas would write without a name."""
    labels = [cells[0] for cells in data]
    counted = labels in ([str(n) for n in range(start, start + len(labels))] for start in (0, 1))
    return len(set(labels)) == len(labels) and (shape.exact_width or counted or 0 not in shape.value_columns)
