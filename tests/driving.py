"""Real mouse and key events for the window, shared by the tests and the benchmarks."""

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

LEFT, NO_BUTTON = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton
NO_KEYS = Qt.KeyboardModifier.NoModifier


class Mouse:
    """Positions are the widget's pixels, and may be fractions of one."""

    def __init__(self, widget):
        self.widget, self.held, self.keys = widget, NO_BUTTON, NO_KEYS

    def press(self, at, button=LEFT):
        self.held = button
        self._send(QEvent.Type.MouseButtonPress, at, button)

    def move(self, to):
        self._send(QEvent.Type.MouseMove, to, NO_BUTTON)

    def release(self, at):
        button, self.held = self.held, NO_BUTTON
        self._send(QEvent.Type.MouseButtonRelease, at, button)

    def click(self, at):
        self.press(at)
        self.release(at)

    def drag(self, start, end, button=LEFT, steps=4, let_go=True):
        self.press(start, button)
        for step in range(1, steps + 1):
            self.move([a + (b - a) * step / steps for a, b in zip(start, end, strict=True)])
        if let_go:
            self.release(end)

    def _send(self, kind, at, button):
        place = QPointF(*at)
        event = QMouseEvent(kind, place, self.widget.mapToGlobal(place), button, self.held, self.keys)
        QApplication.sendEvent(self.widget, event)
        QApplication.processEvents()


def pixel_of(window, x, y):
    """By pyqtgraph's own mapping, so that the app's is checked against it."""
    place = window.scatter.plotItem.vb.mapViewToScene(QPointF(x, y))
    return window.scatter.viewportTransform().map(place).toTuple()
