"""Placing labels where they cover neither each other nor the lines, and where they stay put."""

import numpy as np
from PySide6.QtCore import QRectF

from lse_gui.arrays import Floats
from lse_gui.views.drawing import Drawing

_TURNS = np.radians([45, 0, 90, 135, -45, -90, 180, -135])
_DIRECTIONS = np.column_stack([np.cos(_TURNS), -np.sin(_TURNS)])
_GAPS = np.array([7.0, 20.0, 42.0])
# What counts against a place, beside one point for each bit of line that it covers.
_OVERLAP, _PER_PIXEL_AWAY, _MOVING = 400.0, 0.16, 4.0


class Labels:
    """Labels for one frame. `memory` lasts across frames, and holds where each label last stood."""

    def __init__(self, drawing: Drawing, area: QRectF, memory: dict[str, int]) -> None:
        self._drawing, self._memory = drawing, memory
        self._low, self._high = np.array([area.left(), area.top()]), np.array([area.right(), area.bottom()])
        self._marks = np.empty((0, 2))
        self._taken = np.empty((0, 4))

    def avoid(self, points: Floats) -> None:
        self._marks = np.concatenate([self._marks, points])

    def avoid_line(self, start: Floats, end: Floats) -> None:
        steps = int(min(80, np.abs(end - start).max() / self._drawing.theme.px(7))) + 2
        self.avoid(start + np.arange(steps)[:, None] / (steps - 1) * (end - start))

    def reserve(self, area: QRectF) -> None:
        self._taken = np.vstack([self._taken, [area.left(), area.top(), area.right(), area.bottom()]])

    def put(
        self,
        key: str,
        text: str,
        anchors: Floats,
        role: str,
        size: float = 1.0,
        bold: bool = False,
        boxed: bool = False,
    ) -> None:
        """Draws the text beside one of the anchors, shaped (count, 2), of which the first are preferred."""
        theme = self._drawing.theme
        size = self._drawing.size_to_fit(
            max(text.split("\n"), key=len), self._high[0] - self._low[0] - 12, size, bold
        )
        measured = theme.metrics(size, bold).size(0, text)
        half = np.array([measured.width(), measured.height()]) / 2 + theme.px(5 if boxed else 1)
        offsets = (theme.px(1) * _GAPS[:, None, None] * _DIRECTIONS + _DIRECTIONS.round() * half).reshape(
            -1, 2
        )
        wanted = (anchors[:, None] + offsets).reshape(-1, 2)
        centres = np.maximum(np.minimum(wanted, self._high - half), self._low + half)
        cost = _PER_PIXEL_AWAY * (
            np.abs(centres - wanted).sum(axis=1) + np.tile(np.repeat(_GAPS, 8), len(anchors))
        )
        cost += np.arange(len(cost)) // len(offsets) * 0.6 + np.arange(len(cost)) % 8 * 0.03
        cost += self._covered(centres, half + theme.px(2))
        if self._memory.get(key, len(cost)) < len(cost):
            cost[self._memory[key]] -= _MOVING
        best = self._memory[key] = int(cost.argmin())

        area = QRectF(*(centres[best] - half), *(2 * half))
        if best % len(offsets) >= 16:
            anchor = anchors[best // len(offsets)]
            edge = np.clip(anchor, centres[best] - half, centres[best] + half)
            self._drawing.line(anchor, edge, theme.pen(role, 1, opacity=0.5))
        if boxed:
            self._drawing.box(area, theme.pen("rule", 1), theme.colour("paper"), theme.px(4))
        else:
            self._drawing.box(area, None, theme.colour("paper", 0.6), theme.px(3))
        self._drawing.text(area, text, role, size, bold)
        self.reserve(area)

    def _covered(self, centres: Floats, half: Floats) -> Floats:
        low, high = centres - half, centres + half
        marks = self._marks[((self._marks > low.min(axis=0)) & (self._marks < high.max(axis=0))).all(axis=1)]
        x, y = marks.T
        inside = (x > low[:, :1]) & (x < high[:, :1]) & (y > low[:, 1:]) & (y < high[:, 1:])
        shared = np.minimum(high[:, None], self._taken[:, 2:]) - np.maximum(low[:, None], self._taken[:, :2])
        return 2.0 * np.count_nonzero(inside, axis=1) + _OVERLAP * (shared > 0).all(axis=2).sum(axis=1)
