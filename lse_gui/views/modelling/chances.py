"""A model's Table as a grid of probabilities with its marginals. Editing a cell rewrites the text."""

from fractions import Fraction
from typing import Any

from gmpy2 import mpq
from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt

from lse_gui.errors import InputError
from lse_gui.estimation.exact import Rational
from lse_gui.model.modelling import typed_model
from lse_gui.model.numbers import number
from lse_gui.model.shapes import Shape
from lse_gui.views.session import Session
from lse_gui.views.tabs.cells import Index

_ROLE, _FLAG = Qt.ItemDataRole, Qt.ItemFlag
_ROOT = QModelIndex()


class Chances(QAbstractTableModel):
    """X runs along the top and Y down the side. Each ends in a blank for a new value, then the sums."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._shape: Shape | None = None
        self._x: list[Rational] = []
        self._y: list[Rational] = []

    def show(self, shape: Shape) -> None:
        x, y = sorted({row[0] for row in shape.rows}), sorted({row[1] for row in shape.rows}, reverse=True)
        resized = (len(x), len(y)) != (len(self._x), len(self._y))
        if resized:
            self.beginResetModel()
        self._shape, self._x, self._y = shape, x, y
        if resized:
            self.endResetModel()
        self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, self.columnCount() - 1))

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self._y) + 3

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self._x) + 3

    def flags(self, index: Index) -> Qt.ItemFlag:
        row, column = index.row(), index.column()
        inside = row <= len(self._y) + (not column) and column <= len(self._x) + (not row) and (row or column)
        return _FLAG.ItemIsEnabled | (
            _FLAG.ItemIsSelectable | _FLAG.ItemIsEditable if inside else _FLAG.NoItemFlags
        )

    def data(self, index: Index, role: int = _ROLE.DisplayRole) -> Any:
        row, column, theme = index.row(), index.column(), self._session.theme
        if role in (_ROLE.DisplayRole, _ROLE.EditRole):
            text = self._text(row, column)
            return "" if role == _ROLE.EditRole and text == "+" else text
        if role == _ROLE.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        if role == _ROLE.BackgroundRole and not (row and column):
            return theme.colour("chrome")
        if role == _ROLE.FontRole and not (row and column):
            return theme.font(bold=True)
        if role == _ROLE.ForegroundRole and (row > len(self._y) or column > len(self._x)):
            return theme.colour("neutral")
        return None

    def setData(self, index: Index, value: Any, role: int = _ROLE.EditRole) -> bool:
        text = str(value).strip()
        if not self._shape or text == self.data(index, _ROLE.EditRole):
            return False
        shape = self._shape
        return self._session.edit(
            "Edit the table",
            lambda document: typed_model(document, shape.written(self._edited(shape, index, text))),
        )

    def _edited(self, shape: Shape, index: Index, text: str) -> list[list[Rational]]:
        """A blank probability is zero; a blank value removes its row or column."""
        row, column, value = index.row() - 1, index.column() - 1, _rational(text) if text else None
        if row >= 0 and column >= 0:
            place = [self._x[column], self._y[row]]
            first = next((i for i, entry in enumerate(shape.rows) if entry[:2] == place), len(shape.rows))
            others = [entry for entry in shape.rows if entry[:2] != place]
            return [*others[:first], [*place, value or mpq(0)], *others[first:]]
        axis, values, at = (0, self._x, column) if row < 0 else (1, self._y, row)
        if at == len(values):
            return [*shape.rows, [value, self._y[0], mpq(0)] if axis == 0 else [self._x[0], value, mpq(0)]]
        rows = [
            [value if i == axis and cell == values[at] else cell for i, cell in enumerate(entry)]
            for entry in shape.rows
        ]
        if not (rows := [entry for entry in rows if entry[axis] is not None]):
            raise InputError("A table needs at least one entry.")
        return rows

    def _text(self, row: int, column: int) -> str:
        say = self._session.analysis.say
        if not self._shape or not (row or column):
            return say("Y \\ X")
        if not (row and column):
            values, place, margin = (self._x, column - 1, "P(Y)") if not row else (self._y, row - 1, "P(X)")
            return (
                _written(values[place])
                if place < len(values)
                else "+"
                if place == len(values)
                else say(margin)
            )
        if row == len(self._y) + 1 or column == len(self._x) + 1:
            return ""
        x, y = self._x[column - 1 : column] or self._x, self._y[row - 1 : row] or self._y
        return _written(sum((p for a, b, p in self._shape.rows if a in x and b in y), mpq(0)))


def _written(value: Rational) -> str:
    return (
        str(value)
        if value.denominator < 20 or 10**6 % value.denominator
        else number(value, 15).replace("−", "-")
    )


def _rational(text: str) -> Rational:
    try:
        if len(text) > 40 or "e" in text.lower():
            raise ValueError
        return mpq(Fraction(text.replace("−", "-").replace(",", ".").replace(" ", "")))
    except (ValueError, ZeroDivisionError):
        raise InputError(f"“{text}” is no number or fraction.") from None
