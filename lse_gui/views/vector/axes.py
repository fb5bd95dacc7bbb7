"""The names and numbers along the edges of the 3-D plot's box, on the outside of it."""

import numpy as np
from PySide6.QtCore import QRectF

from lse_gui.arrays import Floats, Indices
from lse_gui.model.analysis import Analysis
from lse_gui.model.numbers import value_text
from lse_gui.model.ticks import ticks
from lse_gui.views.drawing import Drawing
from lse_gui.views.labels import Labels

_UP, _LEFT = np.array([0.0, -1.0]), np.array([-1.0, 0.0])


def name_axes(
    drawing: Drawing,
    labels: Labels,
    area: QRectF,
    edges: Floats,
    directions: Indices,
    analysis: Analysis,
    spans: Floats,
) -> None:
    """`edges` are the box's, in pixels, and `directions` says which axis each runs along."""
    theme, chosen = drawing.theme, analysis.variables
    taken: list[QRectF] = []

    def write(text: str, at: Floats, away: Floats, gap: float, role: str, size: float) -> None:
        """Beside a point, unless other words are there."""
        size = drawing.size_to_fit(text, area.width() / 2, size)
        half = np.array(theme.measure(text, size)) / 2
        left, top = (at + away * (theme.px(gap) + np.abs(away) @ half) - half).tolist()
        place = QRectF(0, 0, *(2 * half).tolist())
        place.moveTo(
            max(area.left() + 2, min(left, area.right() - place.width() - 2)),
            max(area.top(), min(top, area.bottom() - place.height())),
        )
        if not any(map(place.intersects, taken)):
            drawing.text(place, text, role, size)
            taken.append(place.adjusted(-2, 0, 2, 0))
            labels.reserve(place)

    # The target is named on the leftmost edge, and each observation on its lowest.
    sides = []
    for axis in range(3):
        parallel = edges[directions == axis]
        middles = parallel.mean(axis=1)
        start, end = parallel[middles[:, 0].argmin() if axis == 2 else middles[:, 1].argmax()]
        away = np.array([end[1] - start[1], start[0] - end[0]]) / (np.hypot(*(end - start)) or 1)
        away *= np.sign(away @ ((start + end) / 2 - middles.mean(axis=0))) or 1
        sides.append((start, end, _LEFT if axis == 2 else away))
    write(analysis.axis_title("Y"), sides[2][1], _UP, 8, "ink", 1)
    for axis, (start, end, away) in enumerate(sides[:2]):
        write(analysis.axis_title("X", axis), (start + end) / 2, away, 24, "ink", 1)
    for name, (low, high), (start, end, away) in zip(
        (*chosen.x, chosen.y_name), spans.tolist(), sides, strict=True
    ):
        column = analysis.document.axis(name)
        marks = ticks(low, high, column, 5)
        for value, text in marks.marks:
            at = start + (value - low) / (high - low) * (end - start)
            drawing.line(at, at + theme.px(3) * away, theme.pen("neutral", 1))
            write(
                value_text(value, column, 4, high - low) if marks.note else text, at, away, 5, "neutral", 0.85
            )
