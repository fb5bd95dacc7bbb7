"""A small pair of axes inside a drawing, for the experiments' plots."""

import math

import numpy as np
from PySide6.QtCore import QRectF

from lse_gui.arrays import Floats
from lse_gui.model.numbers import number
from lse_gui.model.ranges import around
from lse_gui.model.table import Column
from lse_gui.model.ticks import Ticks, ticks
from lse_gui.views.drawing import LEFT, RIGHT, Drawing
from lse_gui.views.labels import Labels
from lse_gui.views.scatter.viewport import Viewport

_SIZE = 0.85


class Chart:
    """Frames the given values. On a logarithmic axis, values that are not positive are not drawn."""

    def __init__(
        self,
        drawing: Drawing,
        area: QRectF,
        x: Floats,
        y: Floats,
        titles: tuple[str, str],
        logs: tuple[bool, bool] = (False, False),
    ) -> None:
        theme, self.drawing, self._logs = drawing.theme, drawing, logs
        x_range, y_range = (_frame(self._scaled(values, axis)) for axis, values in enumerate((x, y)))
        line = theme.measure("0", _SIZE)[1]
        # A low chart has its title beside the axis, where it costs no height.
        beside = theme.measure(titles[0], 0.92)[0] + theme.px(22)
        plain = not _ticks(x_range, logs[0], 4).note
        beside *= plain and area.height() < 12 * line and beside < area.width() / 3
        top, height = area.top() + 1.9 * line, max(area.height() - (3.3 if beside else 4.4) * line, 8)
        up = _ticks(y_range, logs[1], height / (1.7 * line))
        left = (
            area.left()
            + max([theme.px(26), *(theme.measure(text, _SIZE)[0] for _, text in up.marks)])
            + theme.px(10)
        )
        width = max(area.right() - left - theme.px(16) - beside, 8)
        along = _ticks(x_range, logs[0], width / theme.px(60))
        view = self.viewport = Viewport(left, top, width, height, x_range, y_range)
        self.labels = Labels(drawing, view.area, {})
        self._names: list[tuple[str, Floats, str]] = []

        for value, text in along.marks:
            room = theme.measure(text, _SIZE)[0]
            place = QRectF(float(view.across(value)) - room / 2, top + height + 2, room, line)
            drawing.text(place, text, "neutral", _SIZE)
        for value, text in up.marks:
            room = theme.measure(text, _SIZE)[0]
            place = QRectF(left - theme.px(5) - room, float(view.down(value)) - line / 2, room, line)
            drawing.text(place, text, "neutral", _SIZE)
        rules = [
            (left, at, left + width, at)
            for at in view.down(np.array([value for value, _ in up.marks])).tolist()
        ]
        with drawing.crisp():
            drawing.lines(np.array(rules).reshape(-1, 4), theme.pen("grid", 0))
            drawing.curve(
                np.array([[left, top], [left, top + height], [left + width, top + height]]),
                theme.pen("neutral", 0),
            )
        under = (
            QRectF(left + width + theme.px(18), top + height - line / 2, beside - theme.px(12), line)
            if beside
            else QRectF(left, top + height + line + 2, width, line)
        )
        for place, title, found, align in (
            (under, titles[0], along, LEFT if beside else RIGHT),
            (
                QRectF(area.left() + theme.px(6), area.top() + 2, area.width() - theme.px(12), line),
                titles[1],
                up,
                LEFT,
            ),
        ):
            text = f"{title}  ({found.note})" if found.note else title
            drawing.text(place, text, "ink", drawing.size_to_fit(text, place.width(), 0.92), align=align)

    def pixels(self, x: Floats | float, y: Floats | float) -> Floats:
        return self.viewport.pixels(self._scaled(x, 0), self._scaled(y, 1))

    def line(
        self, x: Floats, y: Floats, role: str, name: str = "", dashed: bool = False, dots: bool = False
    ) -> None:
        theme, pixels = self.drawing.theme, self.pixels(x, y)
        seen = pixels[self.viewport.holds(pixels)]
        with self.drawing.clipped(self.viewport.area):
            self.drawing.curve(pixels, theme.pen(role, 1.4, (4.0, 3.0)) if dashed else theme.pen(role, 2))
        if dots:
            self.drawing.discs(seen, theme.px(3), None, theme.colour(role))
        if len(seen):
            self.labels.avoid(lambda: np.linspace(seen[:-1], seen[1:], 2 + 60 // len(seen)).reshape(-1, 2))
            if name:
                anchors = (
                    np.linspace(seen[-1], seen[0], 5)
                    if len(seen) == 2
                    else seen[np.linspace(len(seen) - 1, 0, 5).astype(int)]
                )
                self._names.append((name, anchors, role))

    def name_lines(self) -> None:
        """After the last line is drawn, so that no name lands on one."""
        for name, anchors, role in self._names:
            self.labels.put(name, name, anchors, role, 0.9)

    def ring(self, x: float, y: float, role: str) -> None:
        if self.viewport.holds(place := self.pixels(x, y)):
            self.drawing.disc(place, self.drawing.theme.px(6.5), self.drawing.theme.pen(role, 2.2))
            self.labels.avoid(np.tile(place, (6, 1)))

    def _scaled(self, values: Floats | float, axis: int) -> Floats:
        values = np.asarray(values, float)
        return np.log10(np.where(values > 0, values, np.nan)) if self._logs[axis] else values


def _frame(values: Floats) -> tuple[float, float]:
    values = values[np.isfinite(values)]
    return around(float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)


def _ticks(span: tuple[float, float], log: bool, most: float) -> Ticks:
    if not log:
        return ticks(*span, Column(""), most)
    powers = range(math.floor(span[0]), math.floor(span[1]) + 1)
    firsts = (1, 2, 5) if 3 * (span[1] - span[0]) <= max(most, 3) else (1,)
    marks = [
        (p + math.log10(f), number(float(f"{f}e{p}"), 2).removeprefix("1×"))
        for p in powers
        for f in firsts
        if abs(p) < 300
    ]
    marks = [mark for mark in marks if span[0] <= mark[0] <= span[1]]
    return Ticks(tuple(marks[:: max(1, math.ceil(len(marks) / max(most, 2)))]), 1.0)
