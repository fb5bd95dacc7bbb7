"""One row of cells, and the kinds of row that hold no data."""

import re
from typing import NamedTuple

from lse_gui.files.tables.cell import Content, content

# A # that starts a spreadsheet's error value, or a % that starts a name, opens no comment.
# Plotting programs write their directives after an @.
_COMMENT = re.compile(r"#(?!N/?A\b|NV\b|[A-Z/0]+[!?])#*|%+(?!\w)|//+|```|@[A-Z]*(?:\s|$)")
_RULE = re.compile(r"[-=_+:| ]*[-=_]{3}[-=_+:| ]*")


class Row(NamedTuple):
    line: int
    cells: list[str]  # stripped


class StoredNumber(str):
    """The text of a cell that a workbook holds as a number, to which no decimal mark applies."""


def filled_width(cells: list[str]) -> int:
    return next((width for width in range(len(cells), 0, -1) if cells[width - 1]), 0)


def holds_value(cells: list[str]) -> bool:
    return any(content(cell) is Content.VALUE for cell in cells)


def is_word(cell: str) -> bool:
    """Whether the cell is text that cannot be a value in some unknown spelling, as 2019-20 or <5 may be."""
    return cell[:1].isalpha() and content(cell) is Content.TEXT


def has_comment_mark(cells: list[str]) -> bool:
    return bool(cells and _COMMENT.match(cells[0]))


def without_comment_mark(cells: list[str]) -> list[str]:
    return [_COMMENT.sub("", cells[0], count=1).strip(), *cells[1:]]


def filler(cells: list[str]) -> str | None:
    """What the row is, if it is plainly neither names nor data."""
    if not any(cells):
        return "empty"
    # "#12, 3.5" may be a row with a label.
    if has_comment_mark(cells) and not (re.fullmatch(r"#\w+", cells[0]) and holds_value(cells)):
        return "comment"
    if all(_RULE.fullmatch(cell) for cell in cells if cell):
        return "ruled line"
    return None
