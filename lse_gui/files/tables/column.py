"""One column, from its batches of cells to its floats."""

import re
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from lse_gui.arrays import Floats
from lse_gui.files.tables.batch import Cells
from lse_gui.files.tables.cell import MISSING_MARKS, quoted
from lse_gui.files.tables.converting import completed, plain_dates, plain_numbers
from lse_gui.files.tables.cycles import unwound
from lse_gui.files.tables.dates import parse_date, parse_time
from lse_gui.files.tables.formats import QUESTIONS, Doubt, Kind, kind_and_unit
from lse_gui.files.tables.numbers import parse_number, without_flags
from lse_gui.files.tables.options import ImportOptions
from lse_gui.files.tables.respelling import Respelling, respelling_of
from lse_gui.model.table import Column

# Codes that stand for a missing value in many archives, but could be real.
_SENTINELS = (-99.0, -99.9, -99.99, -999.0, -999.9, -999.99, -999.25, -9999.0, -99999.0)


class ColumnReader:
    """The first cells with anything in them fix the kind.

    The decimal mark or date order may take longer. From the first cell that needs it, batches wait as text
    until some cell settles it, or the file ends.
    """

    def __init__(self, name: str, options: ImportOptions, tick: Callable[[], None]) -> None:
        self._name = name
        self._respelling: Respelling | None = None
        self._tick = tick
        self.kind: Kind | None = None
        self.answer: str | None = None
        self.doubt: Doubt | None = None
        self._given = {"number": options.decimal, "date": options.date_order}
        self._unit = ""
        self._labels: dict[str, int] = {}
        self._unread: dict[int, str] = {}
        self._waiting: list[Cells] = []
        self._values = np.empty(0)
        self._expected_rows = 0
        self._rows = 0
        self._oddities: dict[str, str] = {}

    def add(self, cells: Cells, lines: NDArray[np.int32], expected_rows: int) -> None:
        self._expected_rows = expected_rows
        if self.kind is None and (found := respelling_of(cells, self._name)):
            self._respelling, example = found
            self._oddities[f"has cells such as {{}}, read as {self._respelling.reading}."] = example
        if self._respelling:
            cells = self._respelling.applied(cells)
        if self.kind is None:
            self.kind, self._unit = kind_and_unit(cells)
            self.answer = self._given.get(self.kind or "")
            if not self._respelling:
                self._look_for_oddities(cells)
        if self.kind == "date" and self._respelling:
            self.answer = None  # --date-order does not apply, and other columns learn nothing
        elif self.answer is None and (question := QUESTIONS.get(self.kind)):
            self.answer, doubt = question.poll(cells, lines)
            self.doubt = self.doubt or doubt
        self._waiting.append(cells)
        if self.answer or not self.doubt:
            self.convert(self.answer)

    def convert(self, answer: str | None) -> None:
        """Converts the waiting batches."""
        while self._waiting:
            self._tick()
            values, unread = self._floats(self._waiting.pop(0), answer)
            self._unread |= {self._rows + row: text for row, text in unread.items()}
            self._append(values)

    def groups_thousands(self, mark: str) -> bool:
        """Whether the cells in doubt stand among whole hundreds, as 1.102 does after 850 and 987."""
        first, _ = self._floats(self._waiting[0], mark)
        sizes = np.abs(np.append(self._values[: self._rows][-len(first) :], first))
        sizes = sizes[(sizes > 0) & (sizes != 999)]  # 999 is often a code
        whole, marked = sizes[sizes % 1 == 0], sizes[sizes % 1 > 0]
        if not len(whole) or not len(marked) or whole.max() >= 1000:
            return False
        return bool(np.median(whole) >= max(100, 4 * np.median(marked)))

    @property
    def is_empty(self) -> bool:
        return self.kind is None and not self._unread

    def finish(self, name: str, unit: str, missing_code: float | None) -> tuple[Column, Floats, list[str]]:
        """The column, its floats, and notes on what may surprise in them."""
        values = self._through_cycles(self._values[: self._rows])
        notes = [
            f"Column {quoted(name)} {remark.format(quoted(text))}" for remark, text in self._oddities.items()
        ]
        if self.kind == "number" and missing_code and np.fmin.reduce(values) == missing_code:
            values[values == missing_code] = np.nan
            notes.append(f"In column {quoted(name)}, {missing_code:g} is a missing value, as the file says.")
        if self.kind == "number" and (lowest := np.fmin.reduce(values)) in _SENTINELS:
            notes.append(f"Column {quoted(name)} holds {lowest:g}, read as a number; it may mean 'missing'.")
        if self.kind == "number" and re.fullmatch(r"(?i)dat(?:e|um)", name) and 20_000 < lowest < 60_000:
            notes.append(
                f"Column {quoted(name)} may hold a spreadsheet's day numbers; they were kept as numbers."
            )
        column = Column(name, self.kind or "number", self._unit or unit, tuple(self._labels), self._unread)
        return column, values, notes

    def _through_cycles(self, values: Floats) -> Floats:
        cycle = 24 if self.kind == "time" else self._respelling and self._respelling.days_in_cycle
        if not cycle or (counted_on := unwound(values, cycle)) is None:
            return values
        turn = "midnight" if self.kind == "time" else "New Year"
        # Over several days, the time of day may be just what is wanted.
        if np.nanmax(counted_on) - np.nanmin(counted_on) > cycle:
            self._oddities[f"starts again at each {turn}, so it does not measure the time elapsed."] = ""
            return values
        self._oddities[f"runs past {turn}, and was counted on from there."] = ""
        return counted_on

    def _append(self, values: Floats) -> None:
        end = self._rows + len(values)
        if end > len(self._values):
            # Room that is never written costs nothing, whereas joining batches at the end doubles the memory.
            larger = np.empty(max(end, self._expected_rows) * 5 // 4)
            larger[: self._rows] = self._values[: self._rows]
            self._values = larger
        self._values[self._rows : end] = values
        self._rows = end

    def _floats(self, cells: Cells, answer: str | None) -> tuple[Floats, dict[int, str]]:
        read: Callable[[str], float | None]
        bulk = None
        if self.kind == "date":
            order = answer or "dmy"
            bulk, read = plain_dates(cells, order), partial(parse_date, order=order)
        elif self.kind in ("number", None):
            decimal = answer or "."
            bulk = None if self._unit == "%" else plain_numbers(cells, decimal)
            read = partial(self._number, decimal=decimal)
        else:
            read = parse_time if self.kind == "time" else self._label
        return completed(np.full(len(cells.text), np.nan) if bulk is None else bulk, cells, read, self._tick)

    def _number(self, text: str, decimal: str) -> float | None:
        number = parse_number(text, decimal)
        # Beside a unit, letters are more likely another unit than a flag.
        if number is None and not (self._unit and text[-1].isalpha()):
            if (bare := without_flags(text)).lower() in MISSING_MARKS:
                return np.nan
            if number := parse_number(bare, decimal):
                self._oddities.setdefault("has flagged numbers such as {}, read without the flags.", text)
        if number is None:
            return None
        # Among percentages, a bare 0.5 could be a half or half a percent.
        bare_is_clear = self._unit != "%" or number.value == 0
        return number.value if number.unit == self._unit or (not number.unit and bare_is_clear) else None

    def _label(self, text: str) -> float:
        return self._labels.setdefault(text, len(self._labels))

    def _look_for_oddities(self, cells: Cells) -> None:
        for text in cells.at(np.arange(min(len(cells.text), 20))):
            if self.kind == "number" and re.fullmatch(r"-?[0-9]{16,150}", text) and int(text) != float(text):
                self._oddities.setdefault("has more digits than are kept, as in {}: about 16.", text)
            elif self.kind == "date" and re.match(r"\d\d?[-/. ]\w+[-/. ]\d\d(?!\d)", text):
                self._oddities.setdefault(
                    "has dates such as {}, read as ending in a year from 1969 to 2068.", text
                )
            elif self.kind == "date" and re.search(r":\d\d(?:\.\d+)? ?[-+]\d\d", text):
                self._oddities.setdefault("has times with a zone, such as {}, converted to UTC.", text)
