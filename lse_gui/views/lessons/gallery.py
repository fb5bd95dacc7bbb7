"""The demos as thumbnails, in teaching order."""

from collections.abc import Callable

from PySide6.QtCore import QSize
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from lse_gui.files.demos import demos
from lse_gui.views.dialogs import Form, opened
from lse_gui.views.widgets import column, label, named

_THUMBNAIL = QSize(168, 112)


def show_gallery(parent: QWidget, play: Callable[[str], object]) -> None:
    shelf, about, listed = (
        named(QListWidget(), "Demos"),
        label(wrap=True),
        list(demos().values()),
    )
    shelf.setWordWrap(True)
    shelf.setViewMode(QListWidget.ViewMode.IconMode)
    shelf.setMovement(QListWidget.Movement.Static)
    shelf.setResizeMode(QListWidget.ResizeMode.Adjust)
    shelf.setIconSize(_THUMBNAIL)
    shelf.setGridSize(_THUMBNAIL + QSize(14, 2 * shelf.fontMetrics().height() + 16))
    shelf.setMinimumSize(5 * shelf.gridSize().width() + 30, 520)
    shelf.setMouseTracking(True)
    for number, demo in enumerate(listed, start=1):
        picture = QPixmap()
        picture.loadFromData(demo.thumbnail.read_bytes())
        QListWidgetItem(QIcon(picture), f"{number}. {demo.title}", shelf).setSizeHint(
            shelf.gridSize() - QSize(4, 4)
        )
    shelf.currentRowChanged.connect(lambda row: about.setText(listed[row].summary))
    shelf.itemEntered.connect(shelf.setCurrentItem)
    shelf.setCurrentRow(0)
    dialog = Form(parent, "Demos", column(shelf, about), lambda: play(listed[shelf.currentRow()].name))
    shelf.itemClicked.connect(dialog.accept)
    opened(dialog)
