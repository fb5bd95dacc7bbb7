"""Import options beside a live preview of the table that they give."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import (
    QAbstractItemView,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QMessageBox,
    QPlainTextEdit,
    QSpinBox,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from lse_gui.files.tables import ImportOptions, Reading, read_table
from lse_gui.files.tables.options import SEPARATOR_NAMES
from lse_gui.model.numbers import cell_text
from lse_gui.model.table import SkippedLines, Table
from lse_gui.views.dialogs import message_box, opened
from lse_gui.views.widgets import Choice, column, label, row
from lse_gui.views.wording import in_words
from lse_gui.views.worker import Worker

PREVIEW_ROWS = 50
PREVIEW_COLUMNS = 40
_LISTED_AT_MOST = 20
_AUTOMATIC_HEADER = -1
_SEPARATORS = {mark: name.capitalize() for name, mark in SEPARATOR_NAMES.items()}
# By field of ImportOptions: its title, and its usual values with their names.
_CHOICES: dict[str, tuple[str, dict[Any, str]]] = {
    "sheet": ("&Sheet", {}),
    "separator": ("Se&parator", _SEPARATORS),
    "decimal": ("&Decimal mark", {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}),
    "date_order": ("Da&te order", {"dmy": "Day first: 31/12/2025", "mdy": "Month first: 12/31/2025"}),
    "encoding": (
        "&Encoding",
        {
            "utf-8": "UTF-8",
            "utf-16": "UTF-16",
            "cp1252": "Western",
            "cp1250": "Central European",
            "cp1251": "Cyrillic",
            "cp1253": "Greek",
            "cp1254": "Turkish",
            "cp932": "Japanese",
            "gb18030": "Chinese, simplified",
            "cp950": "Chinese, traditional",
            "cp949": "Korean",
            "mac-roman": "Mac Roman",
        },
    ),
}


def offer_import_options(parent: QWidget, refusal: str, show_options: Callable[[], object]) -> None:
    """Says why a table was refused. Another header row, separator or sheet may be all that it needs."""
    box = message_box(parent, QMessageBox.Icon.Warning, in_words(refusal))
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Ok))
    options = box.addButton("Import Options…", QMessageBox.ButtonRole.ActionRole)
    box.setEscapeButton(QMessageBox.StandardButton.Ok)
    box.finished.connect(lambda: box.clickedButton() is options and show_options())
    opened(box)


class ImportDialog(QDialog):
    def __init__(self, source: Path | str, options: ImportOptions, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Import {'pasted cells' if isinstance(source, str) else source.name}")
        self._source, self._options = source, options
        self._sheets: tuple[str, ...] = ()
        self._worker = Worker(self)
        self._worker.refused.connect(self._show_refusal)

        self._header = QSpinBox(minimum=_AUTOMATIC_HEADER, maximum=1_000_000)
        self._header.setSpecialValueText("Automatic")
        self._header.setToolTip("The line that holds the column names, or 0 if there is none")
        self._header.setValue(_AUTOMATIC_HEADER if options.header_row is None else options.header_row)
        self._header.valueChanged.connect(self._choose_header)
        self._form = QFormLayout()
        self._form.addRow("&Header row", self._header)
        self._choices: dict[str, Choice] = {}
        for field, (title, _) in _CHOICES.items():
            choice = self._choices[field] = Choice(title.replace("&", ""), partial(self._choose, field))
            choice.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            choice.setMinimumContentsLength(22)
            self._form.addRow(title, choice)

        self._preview = QTableWidget()
        self._preview.setTabKeyNavigation(False)
        self._preview.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self._preview.setWordWrap(False)
        self._preview.horizontalHeader().setMaximumSectionSize(220)
        self._preview.horizontalHeader().setMinimumSectionSize(72)
        self._problem = label(wrap=True)
        self._problem.setStyleSheet("font-weight: bold")
        self._report = QPlainTextEdit(readOnly=True)
        self._report.setFixedHeight(8 * self.fontMetrics().lineSpacing())
        self._preview.setAccessibleName("Preview")
        self._report.setAccessibleName("Rows read and lines skipped")
        named = {
            "header_row": self._header,
            "preview": self._preview,
            "report": self._report,
            "problem": self._problem,
        }
        for name, widget in (named | self._choices).items():
            widget.setObjectName(name)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self._import = buttons.addButton("Import", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)

        body = row(self._form, column(self._preview, self._report))
        body.setSpacing(12)
        body.setStretch(1, 1)
        self.setLayout(column(body, self._problem, buttons, margin=12, spacing=10))
        self._import.setDefault(True)
        self.resize(900, 540)
        self._offer(ImportOptions())
        self._read()

    def options(self) -> ImportOptions:
        """What the user chose. Fields left at Automatic are None."""
        return self._options

    def done(self, result: int) -> None:
        self._worker.close()
        super().done(result)

    def _choose_header(self, line: int) -> None:
        self._choose("header_row", None if line == _AUTOMATIC_HEADER else line)

    def _choose(self, field: str, value: Any) -> None:
        self._options = replace(self._options, **{field: value})
        self._read()

    def _read(self) -> None:
        self._report.setPlainText("Reading…")
        self._worker.start(partial(read_table, self._source, self._options, preview=True), self._show)

    def _show(self, reading: Reading) -> None:
        self._sheets = reading.sheets
        self._offer(reading.options)
        self._fill_preview(reading.table)
        self._report.setPlainText(in_words("\n".join(_account(reading))))
        doubts = [in_words(doubt) for doubt in list(reading.ambiguities.values())[:3]]
        self._problem.setText("\n".join([*doubts, "Choose between them in the options."] if doubts else []))
        self._import.setEnabled(not doubts)
        if not reading.complete:
            # Later rows may settle an ambiguity, or raise one.
            self._worker.start(partial(read_table, self._source, self._options), self._show)

    def _show_refusal(self, message: str) -> None:
        self._offer(ImportOptions())
        self._preview.setRowCount(0)
        self._preview.setColumnCount(0)
        self._report.clear()
        self._problem.setText(in_words(message))
        self._import.setEnabled(False)

    def _offer(self, settled: ImportOptions) -> None:
        """Lists each option's values, with what Automatic came to."""
        for field, choice in self._choices.items():
            names = {name: name for name in self._sheets} if field == "sheet" else _CHOICES[field][1]
            chosen, found = getattr(self._options, field), getattr(settled, field)
            automatic = "Automatic"
            if chosen is None and found is not None:
                automatic += f" ({names.get(found, found).partition(':')[0]})"
            unlisted = {} if chosen is None or chosen in names else {chosen: str(chosen)}
            choice.offer(({None: automatic} | names | unlisted).items())
            choice.set_value(chosen)
        if self._options.header_row is None and not self._header.lineEdit().isModified():
            found = {None: "", 0: " (none)"}.get(settled.header_row, f" ({settled.header_row})")
            with QSignalBlocker(self._header):
                self._header.setSpecialValueText("Automatic" + found)
            if self._header.hasFocus():
                self._header.selectAll()
        is_workbook = bool(self._sheets) or self._options.sheet is not None
        self._form.setRowVisible(self._choices["sheet"], is_workbook)
        self._form.setRowVisible(self._choices["separator"], not self._sheets)
        self._form.setRowVisible(
            self._choices["encoding"], not self._sheets and isinstance(self._source, Path)
        )

    def _fill_preview(self, table: Table) -> None:
        rows, columns = np.arange(min(table.size, PREVIEW_ROWS)), table.columns[:PREVIEW_COLUMNS]
        self._preview.setRowCount(len(rows))
        self._preview.setColumnCount(len(columns))
        self._preview.setHorizontalHeaderLabels(
            [f"{shown.name}\n{shown.unit or shown.kind}" for shown in columns]
        )
        self._preview.setVerticalHeaderLabels([str(line) for line in table.origin.lines[rows]])
        for position, shown in enumerate(columns):
            side = Qt.AlignmentFlag.AlignLeft if shown.kind == "text" else Qt.AlignmentFlag.AlignRight
            for index, value in enumerate(table.cells(position, rows).tolist()):
                item = QTableWidgetItem(shown.unread.get(index) or cell_text(value, shown))
                item.setTextAlignment(side | Qt.AlignmentFlag.AlignVCenter)
                if index in shown.unread:
                    item.setForeground(self.palette().brush(QPalette.ColorRole.PlaceholderText))
                self._preview.setItem(index, position, item)
        self._preview.resizeColumnsToContents()


def _account(reading: Reading) -> list[str]:
    table = reading.table
    size = f"Rows: {table.size:,}{'' if reading.complete else ' so far'}. Columns: {len(table.columns):,}."
    unread = [
        f"Unread cells in {shown.name}: {len(shown.unread):,}, the first on line "
        f"{table.origin.lines[min(shown.unread)]}."
        for shown in table.columns
        if shown.unread
    ]
    skipped = [_skipped(run) for run in table.origin.skipped[:_LISTED_AT_MOST]]
    if len(table.origin.skipped) > _LISTED_AT_MOST:
        skipped.append("More lines are skipped further down.")
    return [size, *table.origin.notes, *skipped, *unread[:_LISTED_AT_MOST]]


def _skipped(run: SkippedLines) -> str:
    lines = f"Line {run.first}" if run.first == run.last else f"Lines {run.first}–{run.last}"
    return f"{lines} skipped: {run.reason}."
