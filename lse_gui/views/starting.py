"""Making the Qt application, or saying what it lacks. Left to itself, Qt would abort the process."""

import os
import re
import sys
from pathlib import Path

from PySide6.QtCore import QLibrary, QLibraryInfo, qInstallMessageHandler
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QApplication

from lse_gui.errors import InputError
from lse_gui.system_libraries import missing_library

_WITHOUT_DISPLAY = "`lse-gui fit` and `lse-gui export` need no display."


def start_qt(needs_display: bool) -> QApplication:
    if isinstance(running := QApplication.instance(), QApplication):
        return running
    if sys.platform in ("win32", "darwin"):
        app = QApplication(["lse-gui"])
    else:
        app = _start_on(_display_platforms() if needs_display else ["offscreen"])
    app.setStyle("Fusion")
    # A frame waits this long for a worker each time that it needs the interpreter back.
    sys.setswitchinterval(0.0005)
    return app


def _display_platforms() -> list[str]:
    if chosen := os.environ.get("QT_QPA_PLATFORM"):
        return chosen.split(";")
    offered = {"wayland": "WAYLAND_DISPLAY", "xcb": "DISPLAY"}
    if platforms := [name for name, variable in offered.items() if os.environ.get(variable)]:
        return platforms
    raise InputError(f"There is no display to open a window on. Start it from a desktop. {_WITHOUT_DISPLAY}")


def _start_on(platforms: list[str]) -> QApplication:
    # Qt takes the first platform that works, and "minimal" always does: to land there is to have failed.
    # Its own complaints are dropped, since they blame libxcb-cursor whatever the cause.
    usual_handler = qInstallMessageHandler(lambda *message: None)
    try:
        app = QApplication(["lse-gui", "-platform", ";".join([*platforms, "minimal"])])
    finally:
        qInstallMessageHandler(usual_handler)
    if app.platformName() == "minimal":
        problem = _why_not(platforms[-1])
    elif not QFontMetrics(app.font()).inFont("a"):
        problem = "No font is installed. On Debian or Ubuntu: sudo apt-get install fonts-dejavu-core"
    else:
        return app
    app.shutdown()
    raise InputError(problem)


def _why_not(platform: str) -> str:
    plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))
    plugin = QLibrary(str(plugins / "platforms" / f"libq{platform}.so"))
    if Path(plugin.fileName()).exists() and not plugin.load():
        return missing_library(re.sub(r"^Cannot load library .*?: ", "", plugin.errorString()))
    settings = ", ".join(
        f"{name}={value}"
        for name in ("QT_QPA_PLATFORM", "WAYLAND_DISPLAY", "DISPLAY")
        if (value := os.environ.get(name))
    )
    return (
        f"The display does not answer ({settings}). Correct that setting, or start it from a desktop. "
        + _WITHOUT_DISPLAY
    )
