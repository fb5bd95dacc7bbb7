"""Column names and units, from the rows above the data."""

import re
from collections.abc import Sequence

from lse_gui.files.tables.cell import Content, content, is_date, is_number, is_year
from lse_gui.files.tables.numbers import CURRENCY, UNIT
from lse_gui.files.tables.rows import Row, filled_width

_UNIT_WORDS = (
    r"(?:milli|micro|centi|kilo)?(?:second|sec|minute|hour|day|week|month|year|yr|met(?:er|re)|gram|volt|amp"
    r"|watt|newton|joule|lit(?:er|re)|degree|dollar|euro|pound|inche|mile|count|unit|tonne|point|pixel)s?"
    r"|percent|pct|celsius|kelvin|feet|deg ?[CFT]|a\.?u\.?|arb\.?|pcs|px|hrs?|ts|rn"
)
_ONE_UNIT = rf"(?:{UNIT}|{CURRENCY}|[CF]|(?i:{_UNIT_WORDS}))(?:\^?-?\d|[²³])?"
_TYPE = r"<[a-z]+\d*>"
_COMPOUND_UNIT = rf"(?:1/|10\^-?\d+ )?(?:sq )?{_ONE_UNIT}(?:[/*· ]{_ONE_UNIT})*"
_UNIT_CELL = re.compile(rf"(?:in )?(?:\(.*\)|\[.*\]|{_COMPOUND_UNIT})|\d{{4}} ?= ?100|YYYY|MM|DD|{_TYPE}")


def is_units_row(cells: Sequence[str]) -> bool:
    kinds = [content(cell) for cell in cells]
    words = [cell for cell, kind in zip(cells, kinds, strict=True) if kind is Content.TEXT]
    units = sum(_UNIT_CELL.fullmatch(word) is not None for word in words)
    return Content.VALUE not in kinds and 2 * units > len(words)


def choose_names(block: Sequence[Row], value_columns: Sequence[int], context: Sequence[Row]) -> Row:
    """The row of names among adjacent rows of text: under any titles and group names, over any units.

    The rows of `context` show what stands under each.
    """

    def named(row: Row) -> int:
        return sum(column < len(row.cells) and bool(row.cells[column]) for column in value_columns)

    most = max(map(named, block))
    chosen = None
    for row in block:
        below = next((other.cells for other in context if other.line > row.line), [])
        could_follow = chosen and sum(map(bool, chosen.cells)) >= sum(map(bool, row.cells))
        if (
            chosen
            and could_follow
            and (_describes(row, chosen, below) or is_failed_row(row, chosen, value_columns))
        ):
            break
        # The first column is often left without a name, as an index.
        if named(row) == most or (named(row) == most - 1 > 1 and not row.cells[0]):
            chosen = row
    return chosen or block[-1]


def _describes(row: Row, names: Row, below: list[str]) -> bool:
    """Whether the row adds to the names above it: units, symbols over units, or what the columns share."""
    if is_units_row(row.cells):
        return True
    if len(row.cells) != len(names.cells) or has_repeats(names.cells):
        return False
    if filled_width(below) == 1 < len(below):  # the name of an index, which pandas puts under all others
        return len(set(row.cells[1:])) == 1
    shorter = all(len(cell) <= min(len(name), 4) for cell, name in zip(row.cells, names.cells, strict=True))
    return shorter and is_units_row(below)


def has_repeats(cells: Sequence[str]) -> bool:
    filled = list(filter(None, cells))
    return len(set(filled)) < len(filled)


def is_failed_row(row: Row, names: Row, value_columns: Sequence[int]) -> bool:
    """Whether a row without values, under these names, is data all the same: "ERR, ERR" or "Al, absent"."""
    distinct = len(set(names.cells) - {""}) == len(names.cells) == len(row.cells)
    if not distinct or is_units_row(row.cells) or names.cells[0].endswith(":"):
        return False
    cells = {row.cells[column] for column in value_columns if column < len(row.cells)}
    return (len(cells) == 1 and len(row.cells) > 1) or all(cell.startswith(("<", ">", "#")) for cell in cells)


def are_numbered_names(cells: Sequence[str], below: Sequence[Sequence[str]], fewest: int) -> bool:
    """Whether a row of values is a header: dates or years over other numbers, or 0, 1, 2 over decimals."""
    columns = [column for column, cell in enumerate(cells) if content(cell) is Content.VALUE]
    names = [cells[column] for column in columns]
    values = [row[column] for row in below for column in columns if column < len(row) and row[column]]
    if len(names) < fewest or not values:
        return False
    if all(map(is_date, names)):
        return columns != [0] and 2 * sum(map(is_number, values)) > len(values)
    if len(cells) > 2 and names == [str(position) for position in range(max(len(names), 2))]:
        return not any(value.lstrip("-").isdigit() for value in values)
    if len(names) == 1 and (columns == [0] or any(re.fullmatch(r"\d{3,4}", value) for value in values)):
        return False
    in_order = names in (sorted(set(names)), sorted(set(names), reverse=True))
    return in_order and all(map(is_year, names)) and 10 * sum(map(is_year, values)) < len(values)


def bare_unit(cell: str) -> str:
    if content(cell) is Content.MISSING or re.fullmatch(_TYPE, cell):
        return ""
    return re.sub(r"^(?:in )?[(\[]\s*(.*?)\s*[)\]]$", r"\1", cell)


def unique_names(names: Sequence[str]) -> list[str]:
    """Blank names become "Column 3", and repeats become "x (2)"."""
    names = [" ".join(name.split()) for name in names]
    taken, unique = set(names), dict[str, None]()
    for position, given in enumerate(names, 1):
        name = stem = given or f"Column {position}"
        copy = 1
        while name in unique or (name != given and name in taken):
            copy += 1
            name = f"{stem} ({copy})"
        unique[name] = None
    return list(unique)
