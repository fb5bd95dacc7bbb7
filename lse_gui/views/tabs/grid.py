"""A table view to type into, as in a spreadsheet."""

from PySide6.QtCore import QAbstractItemModel, QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QTableView

_COMMAND_KEYS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier


class CellGrid(QTableView):
    """Tab moves on to the next cell only while one is being edited, so the keyboard can leave."""

    def __init__(self, name: str, cells: QAbstractItemModel) -> None:
        super().__init__(wordWrap=False, cornerButtonEnabled=False)
        self.setTabKeyNavigation(False)
        self.setAccessibleName(name)
        self.setModel(cells)

    def event(self, event: QEvent) -> bool:
        # A digit or a letter starts an edit here, though elsewhere it switches a fit or a tool.
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            typed = event.text()
            if typed and typed.isprintable() and not event.modifiers() & _COMMAND_KEYS:
                event.accept()
                return True
        return super().event(event)
