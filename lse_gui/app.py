"""Starting Qt and opening a window."""

import gc
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from lse_gui.errors import InputError
from lse_gui.files.opening import Request, apply_request
from lse_gui.model.document import Document
from lse_gui.model.example import blank, example
from lse_gui.system_libraries import missing_library

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

    from lse_gui.views.window import MainWindow

# Windows opened for a script, which would otherwise vanish when it drops its reference.
_open_windows: set["MainWindow"] = set()


def application(needs_display: bool = True) -> "QApplication":
    try:
        from lse_gui.views.starting import start_qt
    except ImportError as error:
        raise InputError(missing_library(str(error))) from None
    return start_qt(needs_display)


def open_window(document: Document, block: bool) -> "MainWindow":
    app = application()
    from PySide6.QtCore import QEventLoop

    from lse_gui.views.window import MainWindow

    window = MainWindow(document)
    _open_windows.add(window)
    window.closed.connect(lambda: _open_windows.discard(window))
    window.show()
    if block:
        waiting = QEventLoop(app)
        window.closed.connect(waiting.quit)
        waiting.exec()
    return window


def launch(source: Path | None, request: Request, demo: str | None, present: bool) -> None:
    """Runs the app on a file, a demo or the example, until its window closes."""
    gc.disable()
    app = application()
    from lse_gui.views.failures import report_failure
    from lse_gui.views.window import MainWindow

    window = MainWindow(blank() if source else apply_request(example(), request), remember=True)
    sys.excepthook = partial(report_failure, window)
    if source:
        window.keeper.open(source, request)
    window.show()
    if demo:
        window.player.play_demo(demo)
    if present:
        window.present(True)
    window.recovery.offer()
    # What was loaded stays, so the collector need not walk it at launch or in the middle of a drag.
    gc.freeze()
    gc.enable()
    app.exec()


def export_picture(
    document: Document,
    step: int | None,
    path: Path,
    view: str,
    size: tuple[int, int],
    present: bool,
    dark: bool,
) -> None:
    """With `view` "window", a step of the document's lesson is shown with its words."""
    application(needs_display=False)
    from PySide6.QtCore import QSize

    from lse_gui.views.appearance import presenting_scale
    from lse_gui.views.export import Picture, save_picture
    from lse_gui.views.snapshot import staged_window
    from lse_gui.views.theme import Theme

    if view == "window":
        with staged_window(document, step, size, present, dark) as picture:
            save_picture(picture, path)
    else:
        theme = Theme(dark, presenting_scale(*size) if present else 1.0, present)
        save_picture(Picture.of(document, theme, view, QSize(*size)), path)  # type: ignore[arg-type]


def show_message(text: str) -> None:
    """Says in a box what a launcher with no console cannot print."""
    application()
    from PySide6.QtCore import Qt
    from PySide6.QtWidgets import QMessageBox

    box = QMessageBox(QMessageBox.Icon.NoIcon, "lse-gui", text)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.exec()
