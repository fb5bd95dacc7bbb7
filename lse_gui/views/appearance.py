"""Light or dark, the size of everything, and presentation mode, remembered between runs."""

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QMenu, QWidget

from lse_gui.views.session import Session
from lse_gui.views.state import preferences
from lse_gui.views.theme import Theme

_ZOOMS = (0.7, 3.0)
# Presenting, type is this much larger on a screen 768 pixels high, and grows with the screen.
_PRESENTING, _SMALL_SCREEN = 1.38, (1024, 768)


class Appearance(QObject):
    def __init__(self, window: QWidget, session: Session, remember: bool) -> None:
        super().__init__(window)
        self._window, self._session, self._remember = window, session, remember
        self._zooms = {False: 1.0, True: 1.0}
        if remember:
            saved = preferences()
            self._zooms[False] = min(
                _ZOOMS[1], max(_ZOOMS[0], float(str(saved.value("zoom", 1.0, float)) or 1))
            )
            self._apply(dark=bool(saved.value("dark", False, bool)))
        session.theme_changed.connect(self._restyle)
        self._restyle()

    def set_dark(self, dark: bool) -> None:
        self._apply(dark=dark)
        self._store("dark", dark)

    def set_presenting(self, presenting: bool) -> None:
        self._apply(presenting=presenting)

    def zoom(self, factor: float | None) -> None:
        """None goes back to the usual size."""
        mode = self._session.theme.presenting
        self._zooms[mode] = min(_ZOOMS[1], max(_ZOOMS[0], self._zooms[mode] * factor)) if factor else 1.0
        self._apply()
        self._store("zoom", self._zooms[False])

    def follow_size(self) -> None:
        self._apply()

    def _apply(self, **changes: bool) -> None:
        theme = self._session.theme._replace(**changes)
        scale = self._zooms[theme.presenting]
        if theme.presenting:
            scale *= presenting_scale(self._window.width(), self._window.height())
        self._session.set_theme(theme._replace(scale=round(scale, 2)))

    def _store(self, key: str, value: object) -> None:
        if self._remember:
            preferences().setValue(key, value)

    def _restyle(self) -> None:
        theme: Theme = self._session.theme
        for popup in self._window.findChildren(QMenu):
            popup.setAttribute(Qt.WidgetAttribute.WA_WindowPropagation)
        self._window.setPalette(theme.palette())
        self._window.setFont(theme.font())


def presenting_scale(width: int, height: int) -> float:
    return max(1.0, _PRESENTING * min(width / _SMALL_SCREEN[0], height / _SMALL_SCREEN[1]))
