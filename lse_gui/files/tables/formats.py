"""What a column's cells say about its format."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lse_gui.arrays import Indices, Mask
from lse_gui.files.tables.batch import Cells
from lse_gui.files.tables.cell import MISSING_MARKS, is_date, is_number, is_time, quoted
from lse_gui.files.tables.dates import parse_date
from lse_gui.files.tables.numbers import is_currency, parse_flagged, without_flags

Kind = Literal["number", "date", "time", "text"]
_SAMPLE = 200
_VOTERS = 15


class Doubt(NamedTuple):
    """A cell that the two conventions read differently."""

    line: int
    text: str


@dataclass(frozen=True)
class Question:
    """A choice between two conventions, which a column makes once."""

    flag: str
    answers: tuple[str, str]
    read: Callable[[str, str], float | None]
    show: Callable[[float], str]
    # Patterns that pick out the cells worth reading: those that it bears on, and those that leave it open.
    concerned: str
    undecided: str

    def poll(self, cells: Cells, lines: NDArray[np.int32]) -> tuple[str | None, Doubt | None]:
        """The answer that most cells allow alone, and the first cell that needs one."""
        concerned = cells.matching(self.concerned)
        if cells.stored is not None:
            concerned &= ~cells.stored
        if not concerned.any():
            return None, None
        undecided = cells.matching(self.undecided)
        rows = np.union1d(_spread(concerned & undecided, _VOTERS), _spread(concerned & ~undecided, _VOTERS))
        votes, doubt = Counter[str](), None
        for row, text in zip(rows, cells.at(rows), strict=True):
            values = {
                answer: value for answer in self.answers if (value := self.read(text, answer)) is not None
            }
            if len(values) == 1:
                votes.update(list(values))
                if cells.plain is not None:
                    break  # every cell can be read with a point, so all would vote alike
            elif len(set(values.values())) == 2:
                doubt = doubt or Doubt(int(lines[row]), text)
        return (max(self.answers, key=votes.__getitem__) if votes else None), doubt

    def reading(self, doubt: Doubt, answer: str) -> str:
        return self.show(self.read(doubt.text, answer) or 0)

    def describe(self, doubt: Doubt, name: str) -> str:
        ways = " or ".join(f"{self.reading(doubt, answer)} ({self.flag} {answer})" for answer in self.answers)
        return f"Line {doubt.line}: {quoted(doubt.text)} in column {quoted(name)} could be {ways}."


def number_in(text: str, decimal: str) -> float | None:
    number = parse_flagged(text, decimal)
    return number.value if number else None


DECIMAL = Question(
    "--decimal", (".", ","), number_in, "{:.15g}".format, r"[.,．，]", r"^[^\d.,]*[1-9]\d{0,2}[.,]\d{3}\D*$"
)
DATE_ORDER = Question(
    "--date-order",
    ("dmy", "mdy"),
    parse_date,
    lambda days: str(date(1970, 1, 1) + timedelta(days // 1)),
    r"^\s*\d\d?[-/.]\d\d?[-/.]",
    r"^\s*(?:0?(\d)|1[012])[-/.](?:0?\d|1[012])[-/.]",
)
QUESTIONS: dict[Kind | None, Question] = {"number": DECIMAL, "date": DATE_ORDER}


def kind_and_unit(cells: Cells) -> tuple[Kind | None, str]:
    """The kind of at least half the cells, or else text. None if they are all missing."""
    if cells.plain is not None and np.isfinite(cells.plain).any():
        return "number", ""
    # Marks for missing values have no letters or are short, and must not crowd the rest out of the sample.
    rows = _spread(~cells.matching(r"(?i)^\s*(?:[^\pL\pN]*|n/?a|nan|null|none|#n/a)\s*$"), _SAMPLE)
    sample = [text for text in cells.at(rows) if without_flags(text).lower() not in MISSING_MARKS]
    # Error values and infinities come from numbers, whatever their share.
    sample = [text for text in sample if not _is_failed_number(text)]
    if not sample:
        return None, ""
    tests: dict[Kind, Callable[[str], bool]] = {"number": is_number, "date": is_date, "time": is_time}
    for kind, test in tests.items():
        if 2 * sum(map(test, sample)) >= len(sample):
            return kind, _unit(sample) if kind == "number" else ""
    return "text", ""


def _unit(sample: list[str]) -> str:
    numbers = [parse_flagged(text, ".") or parse_flagged(text, ",") for text in sample]
    units = Counter(number.unit for number in numbers if number)
    # A currency sign is often written on the first row alone.
    if any(map(is_currency, units)):
        del units[""]
    return units.most_common(1)[0][0]


def _is_failed_number(text: str) -> bool:
    return text.lower().lstrip("+-") in ("inf", "infinity", "∞") or (text[0] == "#" and text[-1] in "!?")


def _spread(mask: Mask, count: int) -> Indices:
    """Up to `count` of the marked rows, evenly spaced from the first."""
    rows = np.flatnonzero(mask)
    return rows if len(rows) <= count else rows[np.linspace(0, len(rows) - 1, count).astype(np.intp)]
