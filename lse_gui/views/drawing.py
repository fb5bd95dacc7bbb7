"""A picture as a list of painter calls in pixels.

All the arithmetic happens while the list is built: an exception inside a paint event would crash Qt.
The same list paints the screen, a PNG, an SVG and a PDF.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import starmap
from operator import methodcaller as _call
from typing import cast

import numpy as np
from pyqtgraph.functions import arrayToQPolygonF
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPen, QPolygonF

from lse_gui.arrays import Floats
from lse_gui.views.theme import Theme

Place = Sequence[float] | Floats
Places = Sequence[Place] | Floats
_NO_PEN, _NO_BRUSH = _call("setPen", QPen(Qt.PenStyle.NoPen)), _call("setBrush", QBrush())
_SMOOTH, _SHARP = (_call("setRenderHint", QPainter.RenderHint.Antialiasing, on) for on in (True, False))
_HINTS = QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing
_CENTRE = Qt.AlignmentFlag.AlignCenter
_UNCLIPPED, _WRAPPED = Qt.TextFlag.TextDontClip.value, Qt.TextFlag.TextWordWrap.value
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Drawing:
    def __init__(self, theme: Theme) -> None:
        self.theme = theme
        self.texts: list[tuple[str, QRectF]] = []
        self._calls: list[Callable[[QPainter], object]] = []

    def paint(self, painter: QPainter) -> None:
        painter.save()
        painter.setRenderHints(_HINTS)
        for call in self._calls:
            call(painter)
        painter.restore()

    def rendered(self, area: QRectF, pixel_ratio: float) -> QImage:
        """That area of the picture, on a clear background."""
        image = QImage((area.size() * pixel_ratio).toSize(), QImage.Format.Format_ARGB32_Premultiplied)
        image.setDevicePixelRatio(pixel_ratio)
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            painter.translate(-area.topLeft())
            self.paint(painter)
        return image

    def add(
        self, call: Callable[[QPainter], object], pen: QPen | None = None, fill: QColor | None = None
    ) -> None:
        brush = _NO_BRUSH if fill is None else _call("setBrush", fill)
        self._calls += _NO_PEN if pen is None else _call("setPen", pen), brush, call

    def include(self, other: "Drawing") -> None:
        self._calls += other._calls
        self.texts += other.texts

    @contextmanager
    def clipped(self, area: QRectF) -> Iterator[None]:
        self._calls += [
            QPainter.save,
            _call("setClipRect", area, Qt.ClipOperation.IntersectClip),
        ]
        yield
        self._calls.append(QPainter.restore)

    @contextmanager
    def crisp(self) -> Iterator[None]:
        """Without antialiasing: sharper and many times quicker for lines along the axes."""
        self._calls.append(_SHARP)
        yield
        self._calls.append(_SMOOTH)

    def line(self, start: Place, end: Place, pen: QPen) -> None:
        self._calls += _call("setPen", pen), _call("drawLine", QLineF(*start, *end))

    def lines(self, ends: Floats, pen: QPen) -> None:
        """Separate lines, from rows of (x₁, y₁, x₂, y₂)."""
        lines = list(starmap(QLineF, ends.tolist()))
        if lines:
            self.add(_call("drawLines", lines), pen)

    def polyline(self, corners: Places, pen: QPen) -> None:
        if len(corners) == 2:
            # Qt draws a line five times faster than the same polyline.
            self.line(corners[0], corners[1], pen)
        else:
            self.add(_call("drawPolyline", _polygon(corners)), pen)

    def curve(self, points: Floats, pen: QPen) -> None:
        """A line through rows of (x, y), broken where y is NaN."""
        x, y = points.T
        gaps = np.flatnonzero(np.isnan(y)).tolist()
        for start, stop in zip([-1, *gaps], [*gaps, len(y)], strict=True):
            if stop - start > 2:
                run = arrayToQPolygonF(x[start + 1 : stop], y[start + 1 : stop])
                self.add(_call("drawPolyline", run), pen)

    def polygon(self, corners: Places, pen: QPen | None, fill: QColor | None = None) -> None:
        self.add(_call("drawPolygon", _polygon(corners)), pen, fill)

    def fill(self, area: QRectF, colour: QColor) -> None:
        self._calls.append(_call("fillRect", area.toRect(), colour))

    def box(self, area: QRectF, pen: QPen | None, fill: QColor | None = None, rounding: float = 0) -> None:
        if rounding:
            self.add(_call("drawRoundedRect", area, rounding, rounding), pen, fill)
        else:
            self.add(_call("drawRect", area), pen, fill)

    def boxes(self, areas: Floats, pen: QPen | None, fill: QColor | None) -> None:
        """From rows of (left, top, width, height)."""
        boxes = [QRectF(*row) for row in areas.tolist()]
        if boxes:
            self.add(_call("drawRects", boxes), pen, fill)

    def discs(
        self, centres: Floats, radius: float | Floats, pen: QPen | None, fill: QColor | None = None
    ) -> None:
        radii = radius.tolist() if isinstance(radius, np.ndarray) else [radius] * len(centres)
        areas = [
            QRectF(x - r, y - r, 2 * r, 2 * r) for (x, y), r in zip(centres.tolist(), radii, strict=True)
        ]
        self.add(lambda painter: list(map(painter.drawEllipse, areas)), pen, fill)

    def disc(self, centre: Place, radius: float, pen: QPen | None, fill: QColor | None = None) -> None:
        area = QRectF(float(centre[0]) - radius, float(centre[1]) - radius, 2 * radius, 2 * radius)
        self.add(_call("drawEllipse", area), pen, fill)

    def diamonds(self, centres: Floats, reach: float, fill: QColor) -> None:
        side = reach * 2**0.5
        turned = centres @ np.array([[1, -1], [1, 1]]) / 2**0.5 - side / 2
        self._calls += [QPainter.save, _call("rotate", 45)]
        self.boxes(np.column_stack([turned, np.full_like(turned, side)]), None, fill)
        self._calls.append(QPainter.restore)

    def image(self, area: QRectF, image: QImage, smooth: bool = False) -> None:
        self._calls += (
            _call("setRenderHint", QPainter.RenderHint.SmoothPixmapTransform, smooth),
            _call("drawImage", area, image),
        )

    def text(
        self,
        area: QRectF,
        text: str,
        role: str = "ink",
        size: float = 1.0,
        bold: bool = False,
        align: Qt.AlignmentFlag = _CENTRE,
        wrap: bool = False,
    ) -> None:
        face, pen = self.theme.face(size, bold), self.theme.pen(role, 1)
        width, height = face.measure(text)
        left, top, room_across, room_down = cast("tuple[float, ...]", area.getRect())
        # Qt takes three times as long to align a line in a box as to draw it at a point.
        across, down = _shares(align)
        left, top = left + across * (room_across - width), top + down * (room_down - height)
        if "\n" in text or (wrap and width > room_across):
            # A word joiner keeps L[Y|X] on one line.
            joined = text.replace("|", "|\u2060") if wrap else text
            put = _call("drawText", area, align.value | _UNCLIPPED | _WRAPPED * wrap, joined)
        elif words := face.laid_out(text):
            put = _call("drawStaticText", QPointF(left, top), words)
        else:
            put = _call("drawText", QPointF(left, top + face.ascent), text)
        self._calls += _call("setPen", pen), _call("setFont", face.font), put
        self.texts.append((text, area))

    def size_to_fit(self, text: str, width: float, size: float = 1.0, bold: bool = False) -> float:
        """The type size, at most `size`, at which the text is no wider than `width`."""
        while size > 0.5 and self.theme.measure(text, size, bold)[0] > width:
            size -= 0.05
        return size


def between(start: Place, end: Place, share: float) -> tuple[float, float]:
    return start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])


def _polygon(corners: Places) -> QPolygonF:
    return QPolygonF(list(starmap(QPointF, corners)))


@cache
def _shares(align: Qt.AlignmentFlag) -> tuple[float, float]:
    """How much of the spare room goes to the left of a text, and how much above it."""
    flag = Qt.AlignmentFlag
    across = 1 if align & flag.AlignRight else 0.5 if align & flag.AlignHCenter else 0
    return across, 1 if align & flag.AlignBottom else 0.5 if align & flag.AlignVCenter else 0
