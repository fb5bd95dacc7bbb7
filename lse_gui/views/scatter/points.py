"""Drawing rows: a cached picture of those at rest, under the few that move."""

import math
from functools import partial
from operator import methodcaller

import numpy as np
from PySide6.QtCore import QObject, QPointF, QRectF, Signal
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QWidget

from lse_gui.arrays import Floats, Indices
from lse_gui.estimation.pools import Pool
from lse_gui.views.drawing import Drawing
from lse_gui.views.scatter.cloud import CELL, Axes, Change, Cloud, Dots
from lse_gui.views.scatter.viewport import Viewport
from lse_gui.views.theme import Theme
from lse_gui.views.worker import Worker

# Counting more rows than this would drop a frame, so it is done in the background.
_ROWS_A_FRAME = 400_000
_FORMAT = QImage.Format.Format_ARGB32_Premultiplied
_MOST_LONE = 1500
# More dots than this are quicker to stamp than to draw.
MOST_SHAPES = 600


def dot_radius(theme: Theme, count: int) -> float:
    return theme.px(5.0 if count <= 20 else 4.2 if count <= 100 else 3.2 if count <= 600 else 2.2)


def draw_dots(drawing: Drawing, dots: Dots, count: int, heaviest: float | None) -> None:
    """A weight shows as the area of its dot."""
    radius: float | Floats = dot_radius(drawing.theme, count)
    if dots.weights is not None and heaviest:
        radius = np.clip(2.4 * radius * np.sqrt(dots.weights / heaviest), 1.5, 5 * radius)
    drawing.discs(dots.pixels, radius, None, drawing.theme.colour("points", 0.8 if count <= 100 else 0.55))


def _stamp_dots(drawing: Drawing, dots: Dots, count: int, pixel_ratio: float) -> None:
    """Copies one picture of a dot to each place, which is many times quicker than drawing each."""
    reach, dot = math.ceil(dot_radius(drawing.theme, count)) + 1, Drawing(drawing.theme)
    draw_dots(dot, dots._replace(pixels=np.full((1, 2), float(reach))), count, None)
    stamp = dot.rendered(QRectF(0, 0, 2 * reach, 2 * reach), pixel_ratio)
    corners = [QPointF(x, y) for x, y in (dots.pixels - reach).tolist()]
    drawing.add(lambda painter: [painter.drawImage(corner, stamp) for corner in corners])


def shaded(levels: Indices, opacities: Floats, colour: QColor) -> QImage:
    """An image in one colour, where each level has its opacity. Higher levels take the last."""
    channels = np.outer(opacities, [colour.blue(), colour.green(), colour.red(), 255]).astype(np.uint32)
    shades = (channels << np.array([0, 8, 16, 24], np.uint32)).sum(axis=1, dtype=np.uint32)
    pixels = np.ascontiguousarray(shades.take(levels, mode="clip"))
    return QImage(pixels.data, levels.shape[1], levels.shape[0], _FORMAT).copy()


def draw_counts(drawing: Drawing, counts: Indices, viewport: Viewport, role: str) -> None:
    """Darker where there are more, by the logarithm. A point with few neighbours is drawn as a dot."""
    most = max(int(counts.max()), 4)
    levels = np.arange(min(most, 65_535) + 1)
    opacity = np.where(levels > 0, 0.3 + 0.55 * np.log(np.maximum(levels, 1)) / np.log(levels[-1]), 0)
    rows, columns = counts.shape
    area = QRectF(viewport.left, viewport.top, CELL * columns, CELL * rows)
    drawing.image(area, shaded(counts, opacity, drawing.theme.colour(role)))

    nearby = np.add.reduceat(np.add.reduceat(counts, np.arange(0, rows, 8)), np.arange(0, columns, 8), axis=1)
    sparse = (nearby <= 3).repeat(8, axis=0).repeat(8, axis=1)[:rows, :columns]
    down, across = np.divmod(np.flatnonzero(sparse & (counts > 0))[:_MOST_LONE], columns)
    centres = (np.column_stack([across, down]) + 0.5) * CELL + [viewport.left, viewport.top]
    drawing.discs(centres, drawing.theme.px(1.8), None, drawing.theme.colour(role, 0.6))


def draw_cloud(
    drawing: Drawing, cloud: Cloud, count: int, pixel_ratio: float | None, role: str, shade: bool
) -> None:
    """Rows whose role is "error" are excluded ones, and are drawn as rings."""
    dots, theme = cloud.dots, drawing.theme
    if dots is None or (shade and cloud.counts is not None):
        assert cloud.counts is not None
        draw_counts(drawing, cloud.counts, cloud.axes.viewport, role)
    elif role == "error":
        pen = theme.pen("neutral", 1.2 if len(dots.y) < 200 else 0, opacity=0.8)
        drawing.discs(dots.pixels, dot_radius(theme, count), pen)
    elif pixel_ratio and dots.weights is None and len(dots.y) > MOST_SHAPES:
        _stamp_dots(drawing, dots, count, pixel_ratio)
    else:
        draw_dots(drawing, dots, count, None if dots.weights is None else float(dots.weights.max(initial=0)))


class Points(QObject):
    """Keeps the picture of some rows. While a new one is being counted, the last is stretched.

    For a file, `as_shapes` counts at once and draws every dot as a shape.
    """

    sharpened = Signal()

    def __init__(self, parent: QWidget, role: str, as_shapes: bool) -> None:
        super().__init__(parent)
        self._widget, self._role, self._as_shapes = parent, role, as_shapes
        self.cloud: Cloud | None = None
        self.worker = Worker(self)
        self._wanted: tuple[Pool, Axes] | None = None
        self.picture = QImage()
        self._pictured: object = None

    def update(self, pool: Pool, axes: Axes) -> Dots | None:
        """Returns the dots, if there are few enough and they are up to date."""
        if (pool, axes) != self._wanted:
            self._wanted, change = (pool, axes), Change.to(pool, axes, self.cloud)
            if self._as_shapes or change.gone.count + change.added.count <= _ROWS_A_FRAME:
                self.worker.cancel()
                self.cloud = Cloud.of(change)
            else:
                self.worker.start(partial(Cloud.of, change), self._arrived)
        return self.cloud.dots if self.cloud and not self.worker.busy else None

    def forget(self) -> None:
        self.worker.cancel()
        self.cloud = self._wanted = self._pictured = None

    def draw(self, drawing: Drawing, viewport: Viewport, count: int, shade: bool = False) -> None:
        """A dot has the size for `count` of them. With `shade`, even a few among many are no dots."""
        if not (cloud := self.cloud):
            return
        if self._as_shapes:
            draw_cloud(drawing, cloud, count, None, self._role, shade)
            return
        theme, was, pixel_ratio = drawing.theme, cloud.axes.viewport, self._widget.devicePixelRatioF()
        if self._pictured != (key := (cloud, theme, pixel_ratio, dot_radius(theme, count), shade)):
            draw_cloud(shapes := Drawing(theme), cloud, count, pixel_ratio, self._role, shade)
            self._pictured, self.picture = key, shapes.rendered(was.area, pixel_ratio)
        if was == viewport:
            drawing.add(methodcaller("drawImage", QPointF(was.left, was.top), self.picture))
        else:
            corners = viewport.pixels(np.array(was.x_range), np.array(was.y_range[::-1]))
            drawing.image(QRectF(QPointF(*corners[0]), QPointF(*corners[1])), self.picture)

    def _arrived(self, cloud: Cloud) -> None:
        self.cloud = cloud
        self.sharpened.emit()
