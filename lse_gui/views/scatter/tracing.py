"""A model's E[Y|X] across the view. After a pan or zoom the last curve serves until a worker has the new."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from lse_gui.arrays import Floats
from lse_gui.estimation.source import ConditionalMean
from lse_gui.model.settings import Range
from lse_gui.model.slicing import CURVE_POINTS, conditional_curve
from lse_gui.views.worker import Worker


class Tracer(QObject):
    sharpened = Signal()

    def __init__(self, parent: QObject, at_once: bool) -> None:
        super().__init__(parent)
        self._at_once, self._worker = at_once, Worker(self)
        self._means: ConditionalMean | None = None
        self._wanted: Range = (0, 0)
        self._known: tuple[Range, Floats] = (0, 0), np.empty((0, 1))

    def values(self, means: ConditionalMean, span: Range) -> Floats:
        """At evenly spaced x, shaped (points, targets)."""
        if means is not self._means or self._at_once:
            self._worker.cancel()
            self._means, self._known = means, (span, conditional_curve(means, *span))
        elif span != self._wanted:
            self._worker.start(lambda progress: (span, conditional_curve(means, *span)), self._arrived)
        self._wanted, (traced, values) = span, self._known
        if traced == span:
            return values
        now, then = (np.linspace(*ends, CURVE_POINTS) for ends in (span, traced))
        return np.column_stack([np.interp(now, then, column, np.nan, np.nan) for column in values.T])

    def _arrived(self, known: tuple[Range, Floats]) -> None:
        self._known = known
        self.sharpened.emit()
