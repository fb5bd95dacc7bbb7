"""Placing labels where they cover neither each other nor the lines, and where they stay put."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRectF

from lse_gui.arrays import Floats
from lse_gui.views.drawing import Drawing

_TURNS = np.radians([45, 0, 90, 135, -45, -90, 180, -135])
_DIRECTIONS = np.column_stack([np.cos(_TURNS), -np.sin(_TURNS)])
_GAPS = np.repeat([7.0, 20.0, 42.0], len(_TURNS))
# A slot is a place beside an anchor: a gap in some direction, and the side of the label that faces it.
_AWAY, _SIDE = _GAPS[:, None] * np.tile(_DIRECTIONS, (3, 1)), np.tile(_DIRECTIONS.round(), (3, 1))
_SLOTS = np.hstack([_AWAY, _SIDE]).tolist()
# What counts against a slot, beside two points for each bit of line that it covers.
_OVERLAP, _PER_PIXEL_AWAY, _MOVING = 400.0, 0.16, 4.0


class Labels:
    """Labels for one frame. `memory` lasts across frames, and holds the slot that each label last had.

    With `hold`, as in a drag, a label keeps its slot unless another label is in the way.
    """

    def __init__(self, drawing: Drawing, area: QRectF, memory: dict[str, int], hold: bool = False) -> None:
        self._drawing, self._area, self._memory, self._hold = drawing, area, memory, hold
        self._taken: list[QRectF] = []
        self._marks = np.empty((0, 2))
        self._unread: list[Callable[[], Floats]] = []

    def avoid(self, points: Floats | Callable[[], Floats]) -> None:
        self._unread.append(points if callable(points) else lambda: points)

    def avoid_line(self, start: Floats, end: Floats) -> None:
        step = self._drawing.theme.px(6)
        self.avoid(lambda: np.linspace(start, end, int(min(120, np.abs(end - start).max() / step)) + 2))

    def reserve(self, area: QRectF) -> None:
        self._taken.append(area)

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
        drawing, theme = self._drawing, self._drawing.theme
        size = drawing.size_to_fit(text, self._area.width() - 12, size, bold)
        padding = theme.px(10 if boxed else 2)
        width, height = (length + padding for length in theme.measure(text, size, bold))
        slot = self._memory.get(key, -1)
        known = 0 <= slot < len(anchors) * len(_SLOTS)
        area = self._place(anchors, slot, width, height) if known and self._hold else None
        if area is None or any(map(area.intersects, self._taken)):
            cost = self._costs(anchors, np.array([width, height]) / 2)
            cost[slot if known else 0] -= _MOVING * known
            slot = self._memory[key] = int(cost.argmin())
            area = self._place(anchors, slot, width, height)

        x, y = anchor = anchors[slot // len(_SLOTS)].tolist()
        edge = min(max(x, area.left()), area.right()), min(max(y, area.top()), area.bottom())
        if math.dist(anchor, edge) > theme.px(30) and not boxed:
            drawing.line(anchor, edge, theme.pen(role, 1, opacity=0.5))
        if boxed:
            drawing.box(area, theme.pen("rule", 1), theme.colour("paper"), theme.px(4))
        else:
            drawing.fill(area, theme.colour("paper", 0.6))
        drawing.text(area, text, role, size, bold)
        self.reserve(area)

    def _place(self, anchors: Floats, slot: int, width: float, height: float) -> QRectF:
        (x, y), (away_x, away_y, side_x, side_y) = (
            anchors[slot // len(_SLOTS)].tolist(),
            _SLOTS[slot % len(_SLOTS)],
        )
        scale, bounds = self._drawing.theme.scale, self._area
        left, top = (
            x + scale * away_x + (side_x - 1) * width / 2,
            y + scale * away_y + (side_y - 1) * height / 2,
        )
        left = max(min(left, bounds.right() - width), bounds.left())
        return QRectF(left, max(min(top, bounds.bottom() - height), bounds.top()), width, height)

    def _costs(self, anchors: Floats, half: Floats) -> Floats:
        scale, (left, top, right, bottom) = self._drawing.theme.scale, _sides(self._area)
        wanted = (anchors[:, None] + scale * _AWAY + _SIDE * half).reshape(-1, 2)
        centres = np.maximum(
            np.minimum(wanted, np.array([right, bottom]) - half), np.array([left, top]) + half
        )
        slots = np.arange(len(wanted))
        cost = _PER_PIXEL_AWAY * (np.abs(centres - wanted).sum(axis=1) + _GAPS[slots % len(_SLOTS)])
        cost += slots // len(_SLOTS) * 0.6 + slots % len(_TURNS) * 0.03

        self._marks, self._unread = np.concatenate([self._marks, *(read() for read in self._unread)]), []
        low, high = centres - half - 2 * scale, centres + half + 2 * scale
        x, y = self._marks[((self._marks > low.min(axis=0)) & (self._marks < high.max(axis=0))).all(axis=1)].T
        cost += 2 * ((x > low[:, :1]) & (x < high[:, :1]) & (y > low[:, 1:]) & (y < high[:, 1:])).sum(axis=1)
        for left, top, right, bottom in map(_sides, self._taken):
            cost += _OVERLAP * (
                (low[:, 0] < right) & (high[:, 0] > left) & (low[:, 1] < bottom) & (high[:, 1] > top)
            )
        return cost


def _sides(area: QRectF) -> tuple[float, float, float, float]:
    return area.left(), area.top(), area.right(), area.bottom()
