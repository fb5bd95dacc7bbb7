"""Where the app keeps its preferences, autosaves and log between runs."""

import os
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths

_MOST_RECENT = 8


def state_folder() -> Path:
    usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(os.environ.get("LSE_GUI_STATE") or Path(usual) / "lse-gui")


def preferences() -> QSettings:
    return QSettings(str(state_folder() / "preferences.ini"), QSettings.Format.IniFormat)


def recent_files() -> list[Path]:
    return [Path(line) for line in str(preferences().value("recent", "")).splitlines()]


def remember_file(path: Path) -> None:
    recent = dict.fromkeys([path.resolve(), *recent_files()])
    preferences().setValue("recent", "\n".join(map(str, list(recent)[:_MOST_RECENT])))
