"""Rows from a sheet of an xlsx, xls, xlsb or ods workbook."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from dataclasses import replace
from datetime import date, time, timedelta
from io import BytesIO
from itertools import islice
from threading import Thread
from typing import TypeVar

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from lse_gui.errors import InputError
from lse_gui.files.tables.batch import Batch
from lse_gui.files.tables.layout import find_layout, head_of
from lse_gui.files.tables.limits import check_size
from lse_gui.files.tables.options import ImportOptions
from lse_gui.files.tables.rows import Row, StoredNumber

_BATCH_CELLS = 30_000
Result = TypeVar("Result")


class SheetGrid:
    def __init__(self, data: bytes, options: ImportOptions, tick: Callable[[], None]) -> None:
        book = _patiently(lambda: CalamineWorkbook.from_filelike(BytesIO(data)), tick)
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.sheets = tuple(sheet.name for sheet in sheets)
        if options.sheet is not None:
            name = self._named(options.sheet)
            self._open(book, name, options, tick)
        else:
            sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
            name = self._open_first_table(book, [sheet.name for sheet in sheets], options, tick)
        self.options = replace(options, sheet=name, separator=None, encoding=None)
        self.notes: tuple[str, ...] = ()
        self.ambiguity = ""
        if options.sheet is None and len(sheets) > 1:
            self.notes = (f"Read sheet {name!r} of {len(sheets)}; --sheet chooses another.",)

    def batches(self, width: int) -> Iterator[tuple[Batch, float]]:
        rows, left = self._rows(), self._height
        size = max(_BATCH_CELLS // width, 100)
        while left:
            # A short tail joins the batch before it, so that a table's footer is seen whole.
            count = size if left > 1.5 * size else left
            left -= count
            yield Batch.of(list(islice(rows, count)), width, from_workbook=True), 1 - left / self._height

    def _named(self, sheet: str | int) -> str:
        positions = {str(position): name for position, name in enumerate(self.sheets, 1)}
        folded = {name.strip().casefold(): name for name in self.sheets}
        if isinstance(sheet, str) and (name := folded.get(sheet.strip().casefold())):
            return name
        if name := positions.get(str(sheet)):
            return name
        raise InputError(f"There is no sheet {sheet!r}. The sheets are: {', '.join(self.sheets)}.")

    def _open_first_table(
        self, book: CalamineWorkbook, names: list[str], options: ImportOptions, tick: Callable[[], None]
    ) -> str:
        """Opens the first sheet with two columns of values, passing over covers and notes."""
        if not names:
            raise InputError("The workbook has no sheet of cells.")
        lesser = []
        for name in names:
            self._open(book, name, options, tick)
            try:
                layout = find_layout(self.head, options.header_row, None)
            except InputError:
                continue
            height = self._height - layout.first_line + 1
            if len(layout.value_columns) > 1 and height > 1:
                return name
            lesser.append((height, name))
        name = max(lesser, key=lambda sheet: sheet[0])[1] if lesser else names[0]
        self._open(book, name, options, tick)
        return name

    def _open(
        self, book: CalamineWorkbook, name: str, options: ImportOptions, tick: Callable[[], None]
    ) -> None:
        self._sheet: CalamineSheet = _patiently(
            lambda: book.get_sheet_by_name(name, load_merged_cells=False), tick
        )
        self._height = self._sheet.end[0] + 1 if self._sheet.end else 0
        check_size(self._height, self._sheet.width)
        self.head = head_of(self._rows(), options.header_row)

    def _rows(self) -> Iterator[Row]:
        if self._height:
            rows: Iterator[Sequence[object]] = self._sheet.iter_rows(preserve_errors=True)
            for line, cells in enumerate(rows, 1):
                yield Row(line, [_spelt(cell) for cell in cells])


def _spelt(cell: object) -> str:
    match cell:
        case bool():
            return str(cell).upper()
        case float() | int():
            return StoredNumber(repr(cell).removesuffix(".0"))
        case date() | time():
            return cell.isoformat()
        case timedelta() if cell >= timedelta(0):
            minutes, rest = divmod(cell, timedelta(minutes=1))
            return f"{minutes // 60}:{minutes % 60:02}:{rest.total_seconds():09.6f}"
        case CellError():
            return cell.value
    return str(cell).strip()


def _patiently(load: Callable[[], Result], tick: Callable[[], None]) -> Result:
    """Runs one long call of the library on a thread that `tick` can abandon, by raising."""
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(load())
        except BaseException as error:  # a panic in the library is not an Exception
            problem = f"The workbook may be damaged, locked or too large ({error})."
            outcome.set_exception(InputError(problem))

    Thread(target=run, daemon=True).start()
    while not wait([outcome], timeout=0.05).done:
        tick()
    return outcome.result()
