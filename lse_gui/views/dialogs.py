"""Small dialogs. None of them blocks the event loop: each reports back through a callback."""

import re
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QGridLayout,
    QLayout,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QWidget,
)

from lse_gui.errors import InputError
from lse_gui.files.tables import read_cell
from lse_gui.model.numbers import cell_text, magnitude
from lse_gui.model.ranges import drawable
from lse_gui.model.remarks import rows_left_out, rows_summary
from lse_gui.model.settings import Range
from lse_gui.model.table import Column
from lse_gui.views.session import Session
from lse_gui.views.state import preferences
from lse_gui.views.widgets import column, label, named

D = TypeVar("D", bound=QDialog)
_BUTTON = QDialogButtonBox.StandardButton
_MOST_LISTED = 20_000
# Windows allows none of these in a file's name.
_NOT_IN_NAMES = re.compile(r'[<>:"/\\|?*]')


def opened(dialog: D, modal: bool = True) -> D:
    # A window takes its parent's colours and size of type only when told to.
    dialog.setAttribute(Qt.WidgetAttribute.WA_WindowPropagation)
    if parent := dialog.parentWidget():
        dialog.setPalette(parent.window().palette())
        dialog.setFont(parent.window().font())
    dialog.finished.connect(dialog.deleteLater)
    dialog.open() if modal else dialog.show()
    return dialog


def message_box(parent: QWidget, icon: QMessageBox.Icon, text: str, more: str = "") -> QMessageBox:
    box = QMessageBox(icon, "lse-gui", text + (f"\n\n{more}" if more else ""), parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    return box


def warn(parent: QWidget, text: str) -> None:
    opened(message_box(parent, QMessageBox.Icon.Warning, text))


class Form(QDialog):
    """OK calls `accepted`; if that raises `InputError`, the dialog says why and stays."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        body: QLayout,
        accepted: Callable[[], object] | None,
        verb: str = "",
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self._accepted, self.problem = accepted, label(wrap=True)
        self.problem.hide()
        buttons = QDialogButtonBox(_BUTTON.Ok | _BUTTON.Cancel if accepted else _BUTTON.Close)
        if verb:
            buttons.button(_BUTTON.Ok).setText(verb)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.setLayout(column(body, self.problem, buttons, margin=12, spacing=10))

    def ask_for(self, size: QSize) -> None:
        """Takes this size, or as much of it as the screen has."""
        self.resize(size.boundedTo(self.screen().availableSize() - QSize(16, 48)))

    def accept(self) -> None:
        try:
            if self._accepted:
                self._accepted()
        except InputError as error:
            self.problem.setText(str(error))
            self.problem.show()
        else:
            super().accept()


def ask_ranges(
    parent: QWidget,
    title: str,
    axes: Sequence[Column],
    now: Sequence[Range],
    then: Callable[[Range, Range], object],
) -> None:
    grid, fields = QGridLayout(), []
    for line, (axis, span) in enumerate(zip(axes, now, strict=True)):
        axis = Column(axis.name) if axis.kind == "text" else axis
        places = 3 - magnitude(span[1] - span[0])
        ends = [
            named(QLineEdit(cell_text(round(end, places), axis)), f"{axis.name} {word}")
            for end, word in zip(span, ("from", "to"), strict=True)
        ]
        for place, widget in enumerate((label(f"{axis.name} from"), ends[0], label("to"), ends[1])):
            grid.addWidget(widget, line, place)
        for end in ends:
            end.setCursorPosition(0)
        fields.append((axis, ends))

    def read(axis: Column, ends: list[QLineEdit]) -> Range:
        low, high = (read_cell(end.text(), axis) for end in ends)
        if not low < high:
            raise InputError(f"{axis.name} must run from a smaller value to a larger one.")
        return drawable(low, high)

    opened(Form(parent, title, grid, lambda: then(read(*fields[0]), read(*fields[1]))))


def ask_path(
    parent: QWidget, title: str, kinds: Sequence[str], then: Callable[[Path], object], save_as: str = ""
) -> None:
    """Asks for a file to open or, given a name to suggest, for one to write."""
    dialog = QFileDialog(parent, title, str(preferences().value("folder", "")))
    dialog.setNameFilters(kinds)
    if save_as:

        def use_suffix_of(kind: str) -> None:
            dialog.setDefaultSuffix(kind.rpartition("*.")[2].rstrip(")"))

        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.filterSelected.connect(use_suffix_of)
        use_suffix_of(kinds[0])
        dialog.selectFile(_NOT_IN_NAMES.sub("", save_as))
    else:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)

    def chosen() -> None:
        path = Path(dialog.selectedFiles()[0])
        preferences().setValue("folder", str(path.parent))
        then(path)

    dialog.accepted.connect(chosen)
    opened(dialog)


def show_left_out(parent: QWidget, session: Session) -> None:
    lines = list(islice(rows_left_out(session.analysis), _MOST_LISTED + 1))
    if len(lines) > _MOST_LISTED:
        lines[-1] = "… and more. File > Export > Data gives the reason for every row."
    listing = named(
        QPlainTextEdit("\n".join(lines) or "Nothing is left out.", readOnly=True), "Rows left out"
    )
    listing.setMinimumSize(480, 260)
    opened(
        Form(parent, "Rows left out", column(label(rows_summary(session.analysis), wrap=True), listing), None)
    )
