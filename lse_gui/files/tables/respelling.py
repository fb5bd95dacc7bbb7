"""Spellings that only a whole column can show, rewritten as ones that a single cell can.

Alone, 20240105 is a whole number and 2000-01 a month. Among their like they are a day and a season.
"""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import pyarrow.compute as pc

from lse_gui.files.tables.batch import Cells
from lse_gui.files.tables.cell import MISSING_MARKS
from lse_gui.files.tables.dates import MONTH_NAME

_YEAR = r"((?:1[7-9]|20)\d\d)"
_MONTH = r"(0[1-9]|1[0-2])"
_DAY = r"(0[1-9]|[12]\d|3[01])"
_HOUR = rf"((?:19|20)\d\d){_MONTH}{_DAY}([01]\d|2[0-3])"
_NAMES_A_DATE = re.compile(r"(?i)dat(?:e|um)|month|monat|period|yyyy")
_MAY_BE_A_DATE = re.compile(rf"{_YEAR}\d{{2,8}}|\d\d?\.{_YEAR}")
_SHARE_THAT_FITS = 0.9
_WITNESSES = 500


class Respelling(NamedTuple):
    rewrites: dict[str, str]  # patterns for a whole cell, each with its replacement
    reading: str  # completes "has cells such as …, read as"
    # Given the distinct cells that fit, in order, and the column's name.
    is_meant: Callable[[list[str], str], bool] = lambda cells, name: True
    days_in_cycle: int = 0  # for dates that have no year

    def applied(self, cells: Cells) -> Cells:
        text = cells.text
        for pattern, replacement in self.rewrites.items():
            text = pc.replace_substring_regex(text, rf"^\s*{pattern}\s*$", replacement)
        return Cells.of(text, cells.stored)


def _beyond_chance(fewest: int) -> Callable[[list[str], str], bool]:
    return lambda cells, name: len(cells) >= fewest or bool(_NAMES_A_DATE.search(name))


def _are_seasons(cells: list[str], name: str) -> bool:
    return len(cells) > 1 and all((int(cell[:4]) + 1) % 100 == int(cell[-2:]) for cell in cells)


def _are_months(cells: list[str], name: str) -> bool:
    """No decimal is padded with a zero."""
    return any(cell.startswith("0") for cell in cells) or bool(_NAMES_A_DATE.search(name))


def _end_in_years(cells: list[str], name: str) -> bool:
    """Jan-20 is a month before Feb-20, but a day before Jan-21 unless no other month comes."""
    same_month = [a[:3] == b[:3] for a, b in pairwise(cells)]
    if not all(1 <= int(cell[-2:]) <= 31 for cell in cells):
        return True
    return 2 * sum(same_month) < len(same_month) or (all(same_month) and "-" in cells[0])


def _has_leap_day(cells: list[str], name: str) -> bool:
    return any(re.fullmatch(r"(?i)29\.0?2\.|29\W+feb\w*|feb\w*\W+29", cell) for cell in cells)


def _without_year(year: int) -> dict[str, str]:
    return {
        r"(\d\d?\.\d\d?\.)": rf"\1{year}",
        rf"(\d\d?[- ]{MONTH_NAME}|{MONTH_NAME}[- ]\d\d?)": rf"\1 {year}",
    }


_RESPELLINGS = (
    Respelling({_YEAR + _MONTH: r"\1-\2-01"}, "months", _beyond_chance(6)),
    Respelling({_YEAR + _MONTH + _DAY: r"\1-\2-\3"}, "dates", _beyond_chance(3)),
    Respelling(
        {_HOUR: r"\1-\2-\3 \4:00", _HOUR + r":?([0-5]\d)": r"\1-\2-\3 \4:\5"}, "dates", _beyond_chance(25)
    ),
    Respelling({rf"(0?[1-9]|1[0-2])\.{_YEAR}": r"\1/\2"}, "months", _are_months),
    Respelling({rf"{_YEAR}[-/–](?:\d\d)?\d\d": r"\1"}, "the first of their two years", _are_seasons),
    Respelling({rf"{_YEAR}/{_MONTH}": r"\1-\2-01"}, "months"),
    Respelling({rf"({MONTH_NAME})[- ]'?(\d\d)": r"1 \1 \2"}, "months from 1969 to 2068", _end_in_years),
    Respelling(_without_year(1972), "days of 1972, for want of a year", _has_leap_day, 366),
    Respelling(_without_year(1970), "days of 1970, for want of a year", days_in_cycle=365),
    Respelling(
        {rf"(-?[\d.,]+){suffix}": rf"\1{power}" for suffix, power in (("", ""), ("k", "e3"), ("M", "e6"))},
        "numbers with k for a thousand and M for a million",
        lambda cells, name: any(cell.endswith("k") for cell in cells),
    ),
)


def respelling_of(cells: Cells, name: str) -> tuple[Respelling, str] | None:
    """The spelling that nearly all these cells share, with one of them to show."""
    # A quick way out for ordinary numbers.
    if cells.plain is not None and not any(map(_MAY_BE_A_DATE.fullmatch, cells.text[:1].to_pylist())):
        return None
    distinct = map(str.strip, pc.unique(cells.text)[:_WITNESSES].to_pylist())
    filled = [cell for cell in distinct if cell.lower() not in MISSING_MARKS]
    for way in _RESPELLINGS:
        fitting = _fits(way, filled) if _fits(way, filled[:3]) else []
        # Among numbers, one that is no date shows that none is.
        needed = len(filled) * (_SHARE_THAT_FITS if cells.plain is None else 1)
        if fitting and len(fitting) >= needed and way.is_meant(fitting, name):
            return way, max(fitting, key=lambda cell: cell.endswith("k"))
    return None


def _fits(way: Respelling, cells: list[str]) -> list[str]:
    return list(filter(re.compile("|".join(way.rewrites), re.ASCII).fullmatch, cells))
