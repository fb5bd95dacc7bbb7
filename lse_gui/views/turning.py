"""A canvas that shows something in 3-D and is turned with the mouse or the arrow keys."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from lse_gui.views.session import Session
from lse_gui.views.widgets import Canvas

_KEY_TURNS = {
    Qt.Key.Key_Left: (-6, 0),
    Qt.Key.Key_Right: (6, 0),
    Qt.Key.Key_Up: (0, -6),
    Qt.Key.Key_Down: (0, 6),
}
_DEGREES_A_PIXEL = 0.45


class TurningCanvas(Canvas):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._pointer: QPointF | None = None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setStatusTip(
            "Drag or use the arrow keys to turn it. Double-click or press Home to turn it back."
        )

    def angles(self) -> tuple[float, float]:
        raise NotImplementedError

    def turn_to(self, angles: tuple[float, float] | None) -> None:
        """None asks for the default view."""
        raise NotImplementedError

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pointer is not None:
            moved, self._pointer = (event.position() - self._pointer) * _DEGREES_A_PIXEL, event.position()
            self._turn(moved.x(), moved.y())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._pointer = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.turn_to(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _KEY_TURNS:
            self._turn(*_KEY_TURNS[Qt.Key(event.key())])
        elif event.key() == Qt.Key.Key_Home:
            self.turn_to(None)
        else:
            super().keyPressEvent(event)

    def _turn(self, sideways: float, upwards: float) -> None:
        azimuth, elevation = self.angles()
        self.turn_to(((azimuth + sideways + 180) % 360 - 180, max(-90.0, min(90.0, elevation + upwards))))
