"""A table view to type into, as in a spreadsheet."""

from PySide6.QtCore import QAbstractItemModel, QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QTableView, QWidget

_COMMAND_KEYS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
_HINT = QAbstractItemDelegate.EndEditHint


class CellGrid(QTableView):
    """Tab moves on to the next cell only while one is being edited, so the keyboard can leave."""

    def __init__(self, name: str, cells: QAbstractItemModel) -> None:
        super().__init__(wordWrap=False, cornerButtonEnabled=False)
        self.setTabKeyNavigation(False)
        self.setAccessibleName(name)
        self.setModel(cells)
        # The line that is being filled in with Tab, and the column where that began.
        self._tabbed_from = -1, 0

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """Enter moves down a line, back to the column where the typing began."""
        line, column = self.currentIndex().row(), self.currentIndex().column()
        first = self._tabbed_from[1] if self._tabbed_from[0] == line else column
        self._tabbed_from = (line if hint == _HINT.EditNextItem else -1), first
        super().closeEditor(editor, hint)
        below = self.model().index(line + 1, first)
        if hint == _HINT.SubmitModelCache and below.isValid() and below.flags() & Qt.ItemFlag.ItemIsEditable:
            self.setCurrentIndex(below)

    def event(self, event: QEvent) -> bool:
        # A digit or a letter starts an edit here, though elsewhere it switches a fit or a tool.
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            typed = event.text()
            if typed and typed.isprintable() and not event.modifiers() & _COMMAND_KEYS:
                event.accept()
                return True
        return super().event(event)
