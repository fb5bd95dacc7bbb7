"""The demos as thumbnails, in teaching order."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from lse_gui.files.demos import demos
from lse_gui.views.dialogs import Form, opened
from lse_gui.views.widgets import column, label, named

_THUMBNAIL, _COLUMNS = QSize(162, 108), 5


def show_gallery(parent: QWidget, play: Callable[[str], object]) -> None:
    shelf, about, listed = named(QListWidget(), "Demos"), label(wrap=True), list(demos().values())
    titles = [f"{number}. {demo.title}" for number, demo in enumerate(listed, start=1)]
    font = parent.font()
    font.setPixelSize(round(0.92 * font.pixelSize()))
    shelf.setFont(font)
    metrics = shelf.fontMetrics()
    cell = QSize(
        max(_THUMBNAIL.width(), *map(metrics.horizontalAdvance, titles)) + 12,
        _THUMBNAIL.height() + metrics.height() + 18,
    )
    shelf.setViewMode(QListWidget.ViewMode.IconMode)
    shelf.setMovement(QListWidget.Movement.Static)
    shelf.setResizeMode(QListWidget.ResizeMode.Adjust)
    shelf.setIconSize(_THUMBNAIL)
    shelf.setGridSize(cell)
    shelf.setMouseTracking(True)
    for title, demo in zip(titles, listed, strict=True):
        picture = QPixmap()
        picture.loadFromData(demo.thumbnail.read_bytes())
        icon = QIcon(picture)
        icon.addPixmap(picture, QIcon.Mode.Selected)
        item = QListWidgetItem(icon, title, shelf)
        item.setSizeHint(cell - QSize(4, 8))
        item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, demo.summary)
    shelf.currentRowChanged.connect(lambda row: about.setText(listed[row].summary))
    shelf.itemEntered.connect(shelf.setCurrentItem)
    shelf.setCurrentRow(0)
    dialog = Form(
        parent, "Demos", column(shelf, about), lambda: play(listed[shelf.currentRow()].name), "Start"
    )
    rows = -(-len(listed) // _COLUMNS)
    dialog.ask_for(QSize(_COLUMNS * cell.width() + 50, rows * cell.height() + 3 * metrics.height() + 60))
    shelf.itemClicked.connect(dialog.accept)
    opened(dialog)
