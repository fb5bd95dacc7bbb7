"""A short glide from one picture to the next."""

from collections.abc import Callable

from PySide6.QtCore import QEasingCurve, QObject, QVariantAnimation


class Glide(QVariantAnimation):
    def __init__(self, parent: QObject, redraw: Callable[[], object], milliseconds: int) -> None:
        super().__init__(parent)
        self.setStartValue(0.0)
        self.setEndValue(1.0)
        self.setDuration(milliseconds)
        self.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self._redraw = redraw
        self.valueChanged.connect(self._step)

    @property
    def share(self) -> float:
        """How far along it is; 1 when it is not running."""
        return self.currentValue() if self.state() == QVariantAnimation.State.Running else 1.0

    def restart(self) -> None:
        self.blockSignals(True)
        self.stop()
        self.start()
        self.blockSignals(False)

    def _step(self) -> None:
        self._redraw()
