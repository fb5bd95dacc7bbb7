"""Starting Qt and opening a window."""

import logging
import os
import sys
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING

from lse_gui.errors import InputError
from lse_gui.files.opening import Request, apply_request
from lse_gui.model.document import Document
from lse_gui.model.example import blank, example

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

    from lse_gui.views.window import MainWindow

# Windows opened for a script, which would otherwise vanish when it drops its reference.
_open_windows: set["MainWindow"] = set()


def application(needs_display: bool = True) -> "QApplication":
    try:
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise InputError(
            f"Qt could not be loaded ({error}). The README lists the system libraries it needs."
        ) from None
    if isinstance(running := QApplication.instance(), QApplication):
        return running
    arguments = ["lse-gui"]
    if sys.platform not in ("win32", "darwin"):
        if not needs_display:
            arguments += ["-platform", "offscreen"]
        elif not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
            raise InputError(
                "There is no display to open a window on. `lse-gui fit` and `lse-gui export` need none."
            )
    app = QApplication(arguments)
    app.setStyle("Fusion")
    return app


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
    app = application()
    from lse_gui.views.window import MainWindow

    window = MainWindow(blank() if source else apply_request(example(), request), remember=True)
    sys.excepthook = lambda *failure: _report(window, *failure)
    if source:
        window.keeper.open(source, request)
    window.show()
    if demo:
        window.player.play_demo(demo)
    if present:
        window.present(True)
    window.recovery.offer()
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


def _report(
    window: "MainWindow", kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    """An unexpected error: keep the work, log the details, and tell the user once."""
    from PySide6.QtWidgets import QMessageBox

    from lse_gui.views.dialogs import warn
    from lse_gui.views.state import state_folder

    sys.__excepthook__(kind, error, trace)
    if issubclass(kind, KeyboardInterrupt):
        window.close()
        return
    log, logger = state_folder() / "errors.log", logging.getLogger("lse_gui")
    with suppress(OSError):
        if not logger.handlers:
            log.parent.mkdir(parents=True, exist_ok=True)
            logger.addHandler(logging.FileHandler(log, encoding="utf-8"))
        logger.error("Unexpected error", exc_info=(kind, error, trace))
    window.keeper.autosave.save_now()
    if not any(box.isVisible() for box in window.findChildren(QMessageBox)):
        warn(
            window,
            f"Something went wrong ({kind.__name__}: {error}).\n\n"
            f"Your work is kept, and Undo may get you past it. The details are in {log}.",
        )
