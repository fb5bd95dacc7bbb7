"""Where the app keeps its preferences, autosaves and log between runs."""

import os
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths


def state_folder() -> Path:
    usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(os.environ.get("LSE_GUI_STATE") or Path(usual) / "lse-gui")


def preferences() -> QSettings:
    return QSettings(str(state_folder() / "preferences.ini"), QSettings.Format.IniFormat)
