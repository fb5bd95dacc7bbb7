"""A ring that follows the pointer, so that the back row can find it."""

from PySide6.QtCore import QPointF, Qt, QTimer
from PySide6.QtGui import QCursor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from lse_gui.views.session import Session

_RADIUS, _FRAME_MS = 22, 16


class PointerRing(QWidget):
    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._session = session
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._clock = QTimer(self, interval=_FRAME_MS)
        self._clock.timeout.connect(self._follow)
        self.hide()

    def toggle(self) -> None:
        self.setVisible(self.isHidden())
        self._clock.start() if self.isVisible() else self._clock.stop()
        self._follow()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, centre = self._session.theme, QPointF(self.width() / 2, self.height() / 2)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.pen("warning", 2.5, opacity=0.8))
            painter.setBrush(theme.colour("mmse", 0.18))
            painter.drawEllipse(centre, theme.px(_RADIUS), theme.px(_RADIUS))

    def _follow(self) -> None:
        reach, place = round(self._session.theme.px(_RADIUS + 3)), self.window().mapFromGlobal(QCursor.pos())
        self.setGeometry(place.x() - reach, place.y() - reach, 2 * reach, 2 * reach)
        if self.window().children()[-1] is not self:
            self.raise_()
