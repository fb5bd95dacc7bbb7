"""The scatter's picture: pyqtgraph's axes and view box, with every layer in one drawing."""

import html
from collections.abc import Callable
from functools import lru_cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QGraphicsItem, QWidget

from lse_gui.arrays import Floats
from lse_gui.estimation.pools import Pool
from lse_gui.model.analysis import Analysis
from lse_gui.model.ranges import drawable
from lse_gui.model.readout import scatter_description
from lse_gui.model.table import Column
from lse_gui.model.ticks import Ticks, ticks
from lse_gui.views.drawing import Drawing
from lse_gui.views.easing import Glide
from lse_gui.views.labels import Labels
from lse_gui.views.scatter.cloud import Axes, Dots, joined
from lse_gui.views.scatter.layers import OVER_POINTS, UNDER_POINTS
from lse_gui.views.scatter.points import MOST_SHAPES, Points, draw_dots
from lse_gui.views.scatter.stage import Stage
from lse_gui.views.scatter.tracing import Tracer
from lse_gui.views.scatter.viewport import Viewport
from lse_gui.views.session import Session
from lse_gui.views.theme import Theme

_MOST_MASSES = 300
_EMPTY_POOL = Pool(())
# The same one serves from frame to frame, with what it has worked out.
_viewport = lru_cache(2)(Viewport)


class _Sheet(QWidget):
    """Covers the view box, so that a frame repaints neither the axes nor pyqtgraph's scene."""

    def __init__(self, parent: QWidget, drawing: Drawing) -> None:
        super().__init__(parent)
        self._drawing = drawing
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def show_drawing(self, drawing: Drawing, area: QRectF) -> None:
        self._drawing = drawing
        self.setGeometry(area.toRect())
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self._drawing.theme.colour("paper"))
            painter.translate(-self.pos())
            self._drawing.paint(painter)


class ScatterPlot(pg.PlotWidget):
    """For a file, `as_shapes` draws everything at once and every dot as a shape."""

    def __init__(self, session: Session, as_shapes: bool = False) -> None:
        super().__init__(enableMenu=False)
        self.session = session
        self.stage: Stage | None = None
        self.all_points = [Points(self, role, as_shapes) for role in ("points", "accent", "error")]
        self.resting, self._in_hand, self._excluded = self.all_points
        self._tracer = Tracer(self, at_once=as_shapes)
        self._sheet = _Sheet(self.viewport(), Drawing(session.theme))
        self._memory: dict[str, int] = {}
        self._axes_for: object = None
        self._ticks: tuple[Ticks, ...] = ()
        self._busy = False
        self.pointer: Floats | None = None
        self._glide_due = False
        self._departure: dict[str, Floats] = {}
        self._glide = Glide(self, self.redraw, 450)
        self.setAccessibleName("Scatter")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setMinimumSize(280, 200)
        self.plotItem.hideButtons()
        self.plotItem.layout.setContentsMargins(4, 10, 14, 4)
        self.box = self.plotItem.vb
        self.box.disableAutoRange()
        for side in ("left", "bottom"):
            self.plotItem.getAxis(side).enableAutoSIPrefix(False)
            self.plotItem.getAxis(side).setCacheMode(
                QGraphicsItem.CacheMode.NoCache
                if as_shapes
                else QGraphicsItem.CacheMode.DeviceCoordinateCache
            )
        self.box.sigRangeChanged.connect(self._range_moved)
        for signal in (
            self.box.sigResized,
            *(each.sharpened for each in self.all_points),
            self._tracer.sharpened,
        ):
            signal.connect(self.redraw)
        for signal in (
            session.changed,
            session.panned,
            session.theme_changed,
            session.selection_changed,
            session.highlight_changed,
        ):
            signal.connect(self.redraw)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.redraw()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DevicePixelRatioChange:
            self.redraw()
        return super().event(event)

    def glide_from_here(self) -> None:
        """The curves of the next picture will grow out of those now on screen."""
        self._glide_due = True

    def redraw(self) -> None:
        if self._busy or not self.isVisible():
            return
        self._busy = True
        try:
            self._draw(self.session.analysis)
        finally:
            self._busy = False

    def paint_into(self, painter: QPainter) -> None:
        self.scene().render(painter, QRectF(self.rect()), QRectF(self.rect()))
        if self.stage:
            self.stage.drawing.paint(painter)

    def draw_overlay(self, stage: Stage) -> None:
        """Whatever the pointer adds, over the layers and under their labels."""

    def _draw(self, analysis: Analysis) -> None:
        chosen, before = analysis.variables, self.stage
        axes = Axes(self._arrange_axes(analysis), chosen.shown_x, chosen.shown_y)
        if before and (before.analysis.variables.x_name, before.analysis.variables.y_name) != (
            chosen.x_name,
            chosen.y_name,
        ):
            for points in self.all_points:
                points.forget()
        if self._glide_due and before and before.analysis is not analysis:
            self._glide_due, self._departure = False, before.heights
            self._glide.restart()
        area, drawing = axes.viewport.area, Drawing(self.session.theme)
        labels = Labels(
            drawing, area.adjusted(2, 2, -2, -2), self._memory, analysis.before_gesture is not None
        )
        dots, draw_points = self._points(analysis, axes)
        grid = self._ticks[0].grid, self._ticks[1].grid
        stage = self.stage = Stage(
            analysis, drawing, labels, axes, grid, dots, self.session.selection, self._tracer
        )
        stage.highlight, stage.pointer = self.session.highlight, self.pointer
        stage.departure, stage.share = self._departure, self._glide.share
        if dots is not None:
            # Among a few points, hiding one matters more than hiding a bit of line.
            labels.avoid(
                lambda: np.repeat(
                    dots.pixels[:: len(dots.y) // 150 + 1], 5 if len(dots.y) < 60 else 1, axis=0
                )
            )
        with drawing.clipped(area):
            drawing.include(_grid(axes.viewport, self._ticks, analysis.display.snap, drawing.theme))
            for layer in (*UNDER_POINTS, draw_points, *OVER_POINTS, self.draw_overlay):
                layer(stage)
            for put_label in stage.pending:
                put_label()
        self._sheet.show_drawing(drawing, area)
        if not analysis.before_gesture and not (before and before.analysis.fits is analysis.fits):
            self.setAccessibleDescription(scatter_description(analysis))

    def _points(self, analysis: Analysis, axes: Axes) -> tuple[Dots | None, Callable[[Stage], None]]:
        if not (sampled := analysis.sampled):
            return _masses(analysis, axes), lambda stage: None
        in_hand, excluded, view = sampled.in_hand or _EMPTY_POOL, sampled.excluded, axes.viewport
        resting, few = self.resting.update(sampled.at_rest, axes), in_hand.count <= MOST_SHAPES
        moving = axes.dots(in_hand.parts()) if few else self._in_hand.update(in_hand, axes)
        if few:
            self._in_hand.forget()
        self._excluded.update(excluded, axes) if excluded.count else self._excluded.forget()
        dots = None if resting is None or moving is None else joined([resting, moving])
        count = sampled.count if dots is None else len(dots.y)

        def draw(stage: Stage) -> None:
            self._excluded.draw(stage.drawing, view, sampled.count + excluded.count, shade=resting is None)
            self.resting.draw(stage.drawing, view, count)
            self._in_hand.draw(stage.drawing, view, count)
            if few and moving is not None and len(moving.y):
                heaviest = None if dots is None or dots.weights is None else float(dots.weights.max())
                draw_dots(stage.drawing, moving, count, heaviest)

        return dots, draw

    def _arrange_axes(self, analysis: Analysis) -> Viewport:
        document, theme = analysis.document, self.session.theme
        x_range, y_range = (
            drawable(*(span or (0, 1))) for span in (document.display.x_range, document.display.y_range)
        )
        titles = [analysis.axis_title(letter) for letter in "XY"]
        key = (
            x_range,
            y_range,
            titles,
            document.x_axis.labels,
            document.x_axis.kind,
            document.y_axis.kind,
            theme,
            self.size(),
        )
        if key != self._axes_for:
            self._axes_for = key
            self.setBackground(theme.colour("paper"))
            self.box.setRange(xRange=x_range, yRange=y_range, padding=0)
            self._ticks = (
                self._arrange_axis(
                    "bottom", x_range, document.x_axis, titles[0], self.width() - theme.px(70)
                ),
                self._arrange_axis("left", y_range, document.y_axis, titles[1], self.height() - theme.px(55)),
            )
            self.plotItem.layout.activate()
        area = self.box.mapRectToScene(self.box.rect())
        left, top, width, height = area.getRect()
        return _viewport(left, top, max(width, 8), max(height, 8), x_range, y_range)

    def _arrange_axis(
        self, side: str, span: tuple[float, float], column: Column, title: str, length: float
    ) -> Ticks:
        theme, axis = self.session.theme, self.plotItem.getAxis(side)
        found = ticks(
            *span,
            column,
            length / theme.px((95 if column.kind == "text" else 68) if side == "bottom" else 40),
        )
        metrics = theme.metrics(0.95)
        title = theme.metrics(1.05).elidedText(title, Qt.TextElideMode.ElideRight, 0.7 * length)
        title += f"   ({found.note})" if found.note else ""
        if (html.escape(title), theme) != (axis.labelText, axis.property("theme")):
            axis.setProperty("theme", theme)
            axis.setPen(theme.pen("neutral", 1))
            axis.setTextPen(theme.colour("neutral"))
            axis.setStyle(
                tickFont=theme.font(0.95),
                tickLength=round(theme.px(4)),
                hideOverlappingLabels=False,
                textFillLimits=[(0, 9)],
            )
            axis.label.setFont(theme.font(1.05))
            axis.setLabel(html.escape(title), color=theme.colour("ink").name(), **{"white-space": "pre"})
        axis.setTicks([list(found.marks)])
        if side == "left":
            widest = max((metrics.horizontalAdvance(text) for _, text in found.marks), default=0)
            axis.setWidth(np.ceil(widest / 16) * 16 + 1.3 * metrics.height() + 14)
        else:
            axis.setHeight(round(2.4 * metrics.height()) + 10)
        return found

    def _range_moved(self) -> None:
        """The wheel, or a script, has changed the view box."""
        x_range, y_range = (drawable(float(low), float(high)) for low, high in self.box.viewRange())
        if not self._busy and self.stage:
            self._axes_for = None
            self.session.pan(x_range, y_range)


@lru_cache(1)
def _grid(view: Viewport, both: tuple[Ticks, ...], snapping: bool, theme: Theme) -> Drawing:
    x, y = (
        np.arange(np.ceil(low / found.grid), high / found.grid) * found.grid
        if snapping and (high - low) / found.grid < 200
        else np.array([value for value, _ in found.marks])
        for found, (low, high) in zip(both, (view.x_range, view.y_range), strict=True)
    )
    lines = [(at, view.top, at, view.top + view.height) for at in view.across(x).tolist()]
    lines += [(view.left, at, view.left + view.width, at) for at in view.down(y).tolist()]
    drawing = Drawing(theme)
    with drawing.crisp():
        drawing.lines(np.array(lines).reshape(-1, 4), theme.pen("grid", 0))
    return drawing


def _masses(analysis: Analysis, axes: Axes) -> Dots:
    """A finite law's outcomes, which have residuals as rows do."""
    rows = analysis.atoms(_MOST_MASSES)
    if rows is None:
        return joined([])
    y = rows.y[:, axes.y]
    return Dots(np.arange(len(y)), rows.x, y, rows.weights, axes.viewport.pixels(rows.x[:, axes.x], y))
