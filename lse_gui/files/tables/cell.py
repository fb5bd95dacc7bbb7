"""What a single cell holds."""

import math
import re
from enum import Enum, auto
from functools import lru_cache

from lse_gui.errors import InputError
from lse_gui.files.tables.dates import parse_date, parse_time
from lse_gui.files.tables.numbers import parse_number, without_flags
from lse_gui.model.table import LARGEST_VALUE, Column

MISSING_MARKS = frozenset(
    {
        "",
        "na",
        "n/a",
        "n.a.",
        "n.a",
        "#n/a",
        "#na",
        "#nv",
        "<na>",
        "nan",
        "-nan",
        "nat",
        "null",
        "none",
        "nil",
    }
    | {"missing", "n.d.", "k.a.", r"\n", "?", ":", "…", "–", "—", "−"}
    | {mark * count for mark in "-*." for count in range(1, 9)}
)


class Content(Enum):
    BLANK = auto()
    MISSING = auto()
    VALUE = auto()
    TEXT = auto()


@lru_cache(maxsize=1 << 16)
def content(text: str) -> Content:
    """What stripped text is, before its column's format is known."""
    if not text:
        return Content.BLANK
    if len(text) < 30 and text.isascii() and text.removeprefix("-").replace(".", "", 1).isdigit():
        return Content.VALUE  # by far the commonest case
    if text.lower() in MISSING_MARKS:
        return Content.MISSING
    if is_year(without_flags(text)):
        return Content.TEXT  # with a footnote, it is as likely to be a name
    return Content.VALUE if is_number(text) or is_date(text) or is_time(text) else Content.TEXT


def is_number(text: str) -> bool:
    text = without_flags(text)
    return bool(parse_number(text, ".") or parse_number(text, ","))


def is_year(text: str) -> bool:
    return re.fullmatch(r"(?:18|19|20)\d\d", text) is not None


def is_date(text: str) -> bool:
    return any(parse_date(text, order) is not None for order in ("dmy", "mdy"))


def is_time(text: str) -> bool:
    return parse_time(text) is not None


def read_number(text: str) -> float:
    """A typed number, or NaN for a blank or a missing mark. Either decimal mark will do."""
    text = text.strip()
    if text.lower() in MISSING_MARKS:
        return math.nan
    point, comma = parse_number(text, "."), parse_number(text, ",")
    if point and comma and point != comma and "," in text:
        raise InputError(f"{text} could be {point.value:.15g} or {comma.value:.15g}. Type one of those.")
    if number := point or comma:
        return number.value
    raise InputError(f"{quoted(text)} is not a number between −{LARGEST_VALUE:g} and {LARGEST_VALUE:g}.")


def read_cell(text: str, column: Column) -> float:
    """A typed entry as the float that this column stores for it."""
    text = text.strip()
    if column.kind == "text" and text in column.labels:
        return float(column.labels.index(text))
    if column.kind == "number" or text.lower() in MISSING_MARKS:
        return read_number(text.removesuffix(column.unit) or text)
    if column.kind == "text":
        raise InputError(f"{quoted(text)} is not one of the values of {column.name}.")
    value = parse_date(text, None) if column.kind == "date" else parse_time(text)
    if value is None:
        example = "2025-03-31" if column.kind == "date" else "14:30"
        raise InputError(f"{quoted(text)} is not a {column.kind} such as {example}.")
    return value


def quoted(text: str) -> str:
    """Users' text, cut short enough for a message."""
    return repr(text if len(text) <= 40 else text[:39] + "…")
