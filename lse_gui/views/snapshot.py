"""The whole window, staged off screen for a picture of it."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QCoreApplication, QEvent, Qt

from lse_gui.model.document import Document
from lse_gui.views.easing import Glide
from lse_gui.views.export import WindowPicture
from lse_gui.views.window import MainWindow
from lse_gui.views.worker import Worker


@contextmanager
def staged_window(
    document: Document, step: int | None, size: tuple[int, int], present: bool, dark: bool
) -> Iterator[WindowPicture]:
    window = MainWindow(document)
    try:
        window.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        window.setFixedSize(*size)
        window.appearance.set_dark(dark)
        window.present(present, full_screen=False)
        window.show()
        if step is not None:
            window.player.steps = document.steps
            window.player.go_to(step, reveal=True)
        settle(window)
        yield WindowPicture(window)
    finally:
        window.close_now()
        window.deleteLater()
        QCoreApplication.sendPostedEvents(window, QEvent.Type.DeferredDelete)


def settle(window: MainWindow) -> None:
    """Returns once every layout, background job and glide has come to its end."""
    quiet = 0
    while quiet < 3:
        QCoreApplication.processEvents()
        workers = [worker for worker in window.findChildren(Worker) if worker.busy]
        glides = [glide for glide in window.findChildren(Glide) if glide.share < 1]
        quiet = 0 if workers or glides else quiet + 1
        for worker in workers:
            worker.finish()
        for glide in glides:
            glide.setCurrentTime(glide.duration())
