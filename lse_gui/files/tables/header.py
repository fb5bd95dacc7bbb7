"""Column names and units, from the rows above the data."""

import re
from collections.abc import Sequence

from lse_gui.files.tables.cell import Content, content
from lse_gui.files.tables.numbers import CURRENCY, UNIT
from lse_gui.files.tables.rows import Row

_UNIT_WORDS = (
    r"(?:milli|micro|centi|kilo)?(?:second|sec|minute|hour|day|week|month|year|yr|met(?:er|re)|gram|volt|amp"
    r"|watt|newton|joule|lit(?:er|re)|degree|dollar|euro|pound|inche|mile|count|unit|tonne|point|pixel)s?"
    r"|percent|pct|celsius|kelvin|feet|deg ?[CFT]|a\.?u\.?|arb\.?|pcs|px|hrs?|ts|rn"
)
_ONE_UNIT = rf"(?:{UNIT}|{CURRENCY}|[CF]|(?i:{_UNIT_WORDS}))(?:\^?-?\d|[²³])?"
_UNIT_CELL = re.compile(rf"\(.*\)|\[.*\]|(?:in )?(?:1/)?{_ONE_UNIT}(?:[/*· ]{_ONE_UNIT})*")


def is_units_row(cells: Sequence[str]) -> bool:
    kinds = [content(cell) for cell in cells]
    words = [cell for cell, kind in zip(cells, kinds, strict=True) if kind is Content.TEXT]
    units = sum(_UNIT_CELL.fullmatch(word) is not None for word in words)
    return Content.VALUE not in kinds and 2 * units > len(words)


def choose_names(block: Sequence[Row], value_columns: Sequence[int]) -> Row:
    """The row of names among adjacent rows of text: under any titles and group names, over any units."""

    def named(row: Row) -> int:
        return sum(column < len(row.cells) and bool(row.cells[column]) for column in value_columns)

    most = max(map(named, block))
    chosen = None
    for row in block:
        could_follow = chosen and sum(map(bool, chosen.cells)) >= sum(map(bool, row.cells))
        if chosen and could_follow and (is_units_row(row.cells) or is_failed_row(row, chosen, value_columns)):
            break
        # The first column is often left without a name, as an index.
        if named(row) == most or (named(row) == most - 1 > 1 and not row.cells[0]):
            chosen = row
    return chosen or block[-1]


def is_failed_row(row: Row, names: Row, value_columns: Sequence[int]) -> bool:
    """Whether a row without values, under these names, is data all the same: "ERR, ERR" or "Al, absent"."""
    distinct = len(set(names.cells) - {""}) == len(names.cells) == len(row.cells)
    if not distinct or is_units_row(row.cells) or names.cells[0].endswith(":"):
        return False
    cells = {row.cells[column] for column in value_columns if column < len(row.cells)}
    return (len(cells) == 1 and len(row.cells) > 1) or all(cell.startswith(("<", ">", "#")) for cell in cells)


def are_numbered_names(cells: Sequence[str], below: Sequence[Sequence[str]], fewest: int) -> bool:
    """Whether a row of numbers is a header: years in order over other values, or 0, 1, 2 over decimals."""
    columns = [column for column, cell in enumerate(cells) if content(cell) is Content.VALUE]
    names = [cells[column] for column in columns]
    values = [row[column] for row in below for column in columns if column < len(row) and row[column]]
    if len(names) < fewest or not values:
        return False
    if len(cells) > 2 and names == [str(position) for position in range(max(len(names), 2))]:
        return not any(value.lstrip("-").isdigit() for value in values)
    if len(names) == 1 and (columns == [0] or any(re.fullmatch(r"\d{3,4}", value) for value in values)):
        return False
    in_order = names in (sorted(set(names)), sorted(set(names), reverse=True))
    return in_order and all(map(_is_year, names)) and 10 * sum(map(_is_year, values)) < len(values)


def bare_unit(cell: str) -> str:
    return "" if content(cell) is Content.MISSING else re.sub(r"^[(\[]\s*(.*?)\s*[)\]]$", r"\1", cell)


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


def _is_year(text: str) -> bool:
    return re.fullmatch(r"(?:18|19|20)\d\d", text) is not None
