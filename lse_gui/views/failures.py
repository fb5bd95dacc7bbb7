"""An unexpected error: keep the work, log the details, and tell the user once."""

import sys
import traceback
from datetime import datetime
from types import TracebackType

from PySide6.QtWidgets import QMessageBox

from lse_gui.views.dialogs import warn
from lse_gui.views.state import state_folder
from lse_gui.views.window import MainWindow


def report_failure(
    window: MainWindow, kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    """With its window bound, this is a `sys.excepthook`."""
    if issubclass(kind, KeyboardInterrupt):
        window.close()
        return
    sys.__excepthook__(kind, error, trace)
    details = _log(error)
    window.keeper.autosave.save_now()
    if not any(box.isVisible() for box in window.findChildren(QMessageBox)):
        warn(
            window,
            f"Something went wrong ({kind.__name__}: {error}).\n\n"
            f"Your work is kept, and Undo may get you past it. {details}",
        )


def _log(error: BaseException) -> str:
    """Returns a sentence that says where the details went."""
    path = state_folder() / "errors.log"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a", encoding="utf-8", errors="backslashreplace") as log:
            print(f"{datetime.now():%Y-%m-%d %H:%M:%S}", file=log)
            traceback.print_exception(error, file=log)
    except OSError as refusal:
        return f"The details could not be written to {path}: {refusal.strerror}."
    return f"The details are in {path}."
