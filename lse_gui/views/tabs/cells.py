"""The document's table as a Qt item model. The line after the last row takes a new one."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt

from lse_gui.arrays import Indices
from lse_gui.files.tables import read_cell
from lse_gui.model import edits
from lse_gui.model.document import Document
from lse_gui.model.numbering import Numbering
from lse_gui.model.numbers import cell_text, subscript
from lse_gui.model.table import BLOCK_ROWS, RowState
from lse_gui.views.drawing import RIGHT
from lse_gui.views.session import Session

Index = QModelIndex | QPersistentModelIndex
_ROLE = Qt.ItemDataRole
_TEXT_ROLES = {int(role) for role in (_ROLE.DisplayRole, _ROLE.EditRole, _ROLE.AccessibleTextRole)}
_FOREGROUND, _BACKGROUND, _ALIGNMENT = map(
    int, (_ROLE.ForegroundRole, _ROLE.BackgroundRole, _ROLE.TextAlignmentRole)
)
_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable
_ROOT = QModelIndex()


class Cells(QAbstractTableModel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._document = Document()
        self.lines = Numbering(self._document.table)
        # Rows to tint, when the selection is too large for the view to hold.
        self.tinted = edits.NO_ROWS

    def show(self, document: Document) -> None:
        before, table = self._document, document.table
        lines = self.lines if table is before.table else Numbering(table)
        same_source = table.origin is before.table.origin and len(table.columns) == len(before.table.columns)
        if same_source and lines.count > self.lines.count:
            self.beginInsertRows(_ROOT, self.lines.count + 1, lines.count)
            self._document, self.lines = document, lines
            self.endInsertRows()
        elif not same_source or lines.count < self.lines.count:
            self.beginResetModel()
            self._document, self.lines = document, lines
            self.endResetModel()
        self._document, self.lines = document, lines
        if document.held and len(document.held.grip.rows):
            first, last = lines.lines_of(document.held.grip.rows[[0, -1]]).tolist()
            for column in document.held.values:
                self.dataChanged.emit(self.index(first, column), self.index(last, column))
        elif table is not before.table or before.held or document.variables != before.variables:
            self.dataChanged.emit(self.index(0, 0), self.index(self.lines.count, len(table.columns) - 1))
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(table.columns) - 1)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return self.lines.count + 1

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self._document.table.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FLAGS

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _ROLE.DisplayRole) -> Any:
        if role != _ROLE.DisplayRole:
            return None
        if orientation == Qt.Orientation.Vertical:
            return "+" if section >= self.lines.count else str(self._row(section) + 1)
        column, chosen = self._document.table.columns[section], self._document.variables
        parts = [
            letter + subscript(names.index(column.name) + 1) * (len(names) > 1)
            for letter, names in (("X", chosen.x), ("Y", chosen.y))
            if column.name in names
        ]
        part = (
            self._session.analysis.say(f"{', '.join(parts)} = ")
            if parts and column.name.upper() not in parts
            else ""
        )
        return part + column.name + (f" ({column.unit})" if column.unit else "")

    def data(self, index: Index, role: int = _ROLE.DisplayRole) -> Any:
        if role in _TEXT_ROLES:
            return self._text(self._row(index.row()), index.column())
        if role == _ALIGNMENT:
            return (
                Qt.AlignmentFlag.AlignCenter
                if self._document.table.columns[index.column()].kind == "text"
                else RIGHT
            )
        if role == _FOREGROUND and (row := self._row(index.row())) < (table := self._document.table).size:
            if row in table.columns[index.column()].unread:
                return self._session.theme.colour("warning")
            if self._is_set_aside(row):
                return self._session.theme.blend("ink", 0.45)
        if role == _BACKGROUND and _place(self.tinted, self._row(index.row())) is not None:
            return self._session.theme.colour("accent", 0.25)
        return None

    def setData(self, index: Index, value: Any, role: int = _ROLE.EditRole) -> bool:
        row, column, text = self._row(index.row()), index.column(), str(value).strip()
        # An editor may outlive the table that it was opened on.
        now = self._session.document.table
        if text == self._text(row, column) or now.origin is not self._document.table.origin or row > now.size:
            return False

        def change(document: Document) -> Document:
            kind = document.table.columns[column]
            if kind.kind == "text":
                return edits.set_label(document, row, column, text)
            return _showing(edits.set_cell(document, row, column, read_cell(text, kind)), row)

        edited = self._session.edit("Edit a cell", change)
        # The analysis may take a while, and the cursor needs the next new line now.
        self.show(self._session.document)
        return edited

    def _is_set_aside(self, row: int) -> bool:
        table, chosen = self._document.table, self._document.variables
        return table.blocks[row // BLOCK_ROWS].states[row % BLOCK_ROWS] == RowState.EXCLUDED or (
            chosen.filter_column is not None
            and self._text(row, table.index(chosen.filter_column)) not in chosen.filter_labels
        )

    def _row(self, line: int) -> int:
        return self.lines.row_at(line) if line < self.lines.count else self._document.table.size

    def _text(self, row: int, index: int) -> str:
        table, held = self._document.table, self._document.held
        if row >= table.size:
            return ""
        column = table.columns[index]
        if held and index in held.values and (place := _place(held.grip.rows, row)) is not None:
            return cell_text(float(held.values[index][place]), column)
        value = float(table.blocks[row // BLOCK_ROWS].cells[index][row % BLOCK_ROWS])
        return cell_text(value, column) or column.unread.get(row, "")


def _showing(document: Document, row: int) -> Document:
    """The axes are fitted afresh if the typed point lies beyond them."""
    table, chosen, display = document.table, document.variables, document.display
    point = [table.cells(table.index(name), np.array([row]))[0] for name in (chosen.x_name, chosen.y_name)]
    spans = zip(point, (display.x_range, display.y_range), strict=True)
    if np.isnan(point).any() or all(not span or span[0] <= value <= span[1] for value, span in spans):
        return document
    return document.with_display(x_range=None, y_range=None)


def _place(rows: Indices, row: int) -> int | None:
    place = int(rows.searchsorted(row)) if len(rows) else 0
    return place if place < len(rows) and rows[place] == row else None
