"""Placing labels where they cover neither each other nor the lines, and where they stay put."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF

from lse_gui.arrays import Floats, Indices
from lse_gui.views.drawing import Drawing, Place, Places

_TURNS = np.radians([45, 0, 90, 135, -45, -90, 180, -135])
_DIRECTIONS = np.column_stack([np.cos(_TURNS), -np.sin(_TURNS)])
_GAPS = np.repeat([7.0, 20.0, 42.0], len(_TURNS))
# A slot is a place beside an anchor: a gap in some direction, and the side of the label that faces it.
_AWAY, _SIDE = _GAPS[:, None] * np.tile(_DIRECTIONS, (3, 1)), np.tile(_DIRECTIONS.round(), (3, 1))
_SLOTS = np.hstack([_AWAY, _SIDE]).tolist()
# What counts against a slot, beside two points for each bit of line that it covers.
_OVERLAP, _PER_PIXEL_AWAY, _MOVING = 400.0, 0.16, 4.0
# Left, top, right and bottom.
_Sides = tuple[float, float, float, float]


class Labels:
    """Labels for one frame. `memory` lasts across frames, and holds the slot that each label last had.

    With `hold`, as in a drag, a label keeps its slot unless another label is in the way.
    """

    def __init__(self, drawing: Drawing, area: QRectF, memory: dict[str, int], hold: bool = False) -> None:
        self._drawing, self._bounds, self._memory, self._hold = drawing, _sides(area), memory, hold
        self._taken: list[_Sides] = []
        self._marks = np.empty((2, 0))
        self._unread: list[Callable[[], Floats]] = []

    def avoid(self, points: Floats | Callable[[], Floats]) -> None:
        self._unread.append(points if callable(points) else lambda: points)

    def avoid_line(self, start: Place, end: Place) -> None:
        self._unread.append(partial(_marks_along, start, end, self._drawing.theme.px(6)))

    def reserve(self, area: QRectF) -> None:
        self._taken.append(_sides(area))

    def put(
        self,
        key: str,
        text: str,
        anchors: Places,
        role: str,
        size: float = 1.0,
        bold: bool = False,
        boxed: bool = False,
    ) -> None:
        """Draws the text beside one of the anchors, of which the first are preferred."""
        drawing, theme = self._drawing, self._drawing.theme
        size = drawing.size_to_fit(text, self._bounds[2] - self._bounds[0] - 12, size, bold)
        padding, (width, height) = theme.px(10 if boxed else 2), theme.measure(text, size, bold)
        width, height = width + padding, height + padding
        slot = self._memory.get(key, -1)
        known = 0 <= slot < len(anchors) * len(_SLOTS)
        place = self._place(anchors, slot, width, height) if known and self._hold else None
        if place is None or self._overlaps(*place):
            costs = partial(self._costs, np.array(anchors), np.array([width, height]) / 2)
            # If no other slot could be enough better to move to, none need be tried.
            if not known or costs(np.array([slot]))[0] - _MOVING > _PER_PIXEL_AWAY * _GAPS[0]:
                cost = costs(np.arange(len(anchors) * len(_SLOTS)))
                cost[slot if known else 0] -= _MOVING * known
                slot = self._memory[key] = int(cost.argmin())
            place = self._place(anchors, slot, width, height)
        self._taken.append(place)

        left, top, right, bottom = place
        x, y = anchor = anchors[slot // len(_SLOTS)]
        edge = min(max(x, left), right), min(max(y, top), bottom)
        if math.dist(anchor, edge) > theme.px(30) and not boxed:
            drawing.line(anchor, edge, theme.pen(role, 1, opacity=0.5))
        area = QRectF(left, top, width, height)
        if boxed:
            drawing.box(area, theme.pen("rule", 1), theme.colour("paper"), theme.px(4))
        else:
            drawing.fill(area, theme.colour("paper", 0.6))
        drawing.text(area, text, role, size, bold)

    def _overlaps(self, left: float, top: float, right: float, bottom: float) -> bool:
        for other in self._taken:
            if left < other[2] and right > other[0] and top < other[3] and bottom > other[1]:
                return True
        return False

    def _place(self, anchors: Places, slot: int, width: float, height: float) -> _Sides:
        x, y = anchors[slot // len(_SLOTS)]
        away_x, away_y, side_x, side_y = _SLOTS[slot % len(_SLOTS)]
        scale, bounds = self._drawing.theme.scale, self._bounds
        left = max(min(x + scale * away_x + (side_x - 1) * width / 2, bounds[2] - width), bounds[0])
        top = max(min(y + scale * away_y + (side_y - 1) * height / 2, bounds[3] - height), bounds[1])
        return left, top, left + width, top + height

    def _costs(self, anchors: Floats, half: Floats, slots: Indices) -> Floats:
        scale, bounds = self._drawing.theme.scale, np.reshape(self._bounds, (2, 2))
        anchor, way = np.divmod(slots, len(_SLOTS))
        wanted = anchors[anchor] + scale * _AWAY[way] + _SIDE[way] * half
        centres = np.maximum(np.minimum(wanted, bounds[1] - half), bounds[0] + half)
        cost = _PER_PIXEL_AWAY * (np.abs(centres - wanted).sum(axis=1) + _GAPS[way])
        cost += anchor * 0.6 + way % len(_TURNS) * 0.03

        if self._unread:
            self._marks = np.concatenate([self._marks, *[read().T for read in self._unread]], axis=1)
            self._unread.clear()
        (left, top), (right, bottom) = (
            (centres + side * (half + 2 * scale)).T[:, :, None] for side in (-1, 1)
        )
        x, y = self._marks
        cost += 2 * ((x > left) & (x < right) & (y > top) & (y < bottom)).sum(axis=1)
        if self._taken:
            taken = np.array(self._taken).T
            overlaps = (left < taken[2]) & (right > taken[0]) & (top < taken[3]) & (bottom > taken[1])
            cost += _OVERLAP * overlaps.sum(axis=1)
        return cost


def _sides(area: QRectF) -> _Sides:
    return area.left(), area.top(), area.right(), area.bottom()


def _marks_along(start: Place, end: Place, step: float) -> Floats:
    along = np.subtract(end, start)
    gaps = int(min(120, np.abs(along).max() / step)) + 1
    return np.arange(gaps + 1)[:, None] * (along / gaps) + start
