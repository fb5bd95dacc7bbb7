"""The figure, its caption and its footer, with a camera that holds still during a drag."""

import numpy as np
from gmpy2 import mpq
from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QMouseEvent

from lse_gui.arrays import Floats
from lse_gui.model.analysis import Analysis
from lse_gui.model.experiments.guess import with_coefficients
from lse_gui.model.figures.catalogue import current_view, figure_of
from lse_gui.model.figures.figure import Figure, Lever
from lse_gui.views.drawing import Drawing
from lse_gui.views.easing import Glide
from lse_gui.views.panel.camera import FACE_ON, USUAL_ANGLES, Camera, clearest_angles
from lse_gui.views.panel.footer import draw_footer, footer_height
from lse_gui.views.panel.scene import Scene
from lse_gui.views.session import Session
from lse_gui.views.turning import TurningCanvas

_TOP_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop


class FigureCanvas(TurningCanvas):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setAccessibleName("Projection")
        self.setMouseTracking(True)
        self.setMinimumSize(240, 200)
        self.scene = Scene(Figure())
        self.camera = self._goal = self._departure = Camera(USUAL_ANGLES)
        self._drawn: Analysis | None = None
        self._area = QRectF()
        self._pulling: tuple[Analysis, list[Lever], Floats, Camera] | None = None
        self._memory: dict[str, int] = {}
        self._glide = Glide(self, self.refresh_if_visible, 320)
        for signal in (session.highlight_changed, session.turned):
            signal.connect(self.refresh_if_visible)

    def draw(self, drawing: Drawing, analysis: Analysis) -> None:
        theme = drawing.theme
        page = QRectF(self.rect()).adjusted(theme.px(10), theme.px(2), -theme.px(10), -theme.px(4))
        caption = QRectF(page.left(), page.top(), page.width(), theme.px(32))
        footer = QRectF(page.left(), page.bottom() - footer_height(theme), page.width(), footer_height(theme))
        area = QRectF(caption.bottomLeft(), footer.topRight()).adjusted(
            -theme.px(6), 0, theme.px(6), -theme.px(4)
        )
        if analysis is not self._drawn or area != self._area:
            self._follow(analysis, area)
        figure = self.scene.figure
        self.camera = (
            self._departure.towards(self._goal, self._glide.share) if self._glide.share < 1 else self._goal
        )
        if figure.points:
            hold = analysis.before_gesture is not None
            size = drawing.size_to_fit(figure.caption, 1.8 * page.width(), 0.95)
            drawing.text(caption, figure.caption, "neutral", size, align=_TOP_LEFT, wrap=True)
            self.scene.draw(drawing, self.camera, area, self._memory, self.session.highlight, hold)
            draw_footer(drawing, footer, figure, analysis)
        else:
            drawing.text(page, figure.caption, "neutral", 1.1, wrap=True)
        if self.hasFocus() and self.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange):
            drawing.box(QRectF(self.rect()).adjusted(1, 1, -1, -1), theme.pen("accent", 1.5))

    def angles(self) -> tuple[float, float]:
        return self._goal.angles

    def turn_to(self, angles: tuple[float, float] | None) -> None:
        self.session.turn(angles)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at, figure, analysis = np.array(event.position().toTuple()), self.scene.figure, self.session.analysis
        rings = (self.camera(point.position) for point in figure.points if point.role == "guess")
        if figure.levers and any(np.linalg.norm(ring - at) < self.session.theme.px(14) for ring in rings):
            self._pulling = analysis, figure.levers, at, self.camera
        else:
            super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if self._pulling and self.session.history.in_gesture:
            self.session.commit(self.session.document, "Move the guess")
        self._pulling = None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pulling:
            self._pull_guess(np.array(event.position().toTuple()))
        elif event.buttons():
            super().mouseMoveEvent(event)
        else:
            self.session.set_highlight(self._error_at(np.array(event.position().toTuple())))

    def leaveEvent(self, event: QEvent) -> None:
        self.session.set_highlight(None)

    def _pull_guess(self, pointer: Floats) -> None:
        """Moves the guess within its subspace to the point under the pointer."""
        assert self._pulling
        analysis, levers, start, camera = self._pulling
        if (
            analysis.document.table is self.session.document.table
            and analysis.guess
            and analysis.guess.polynomial
        ):
            steps = np.array([camera.turned(lever.step) * camera.scale for lever in levers]).T
            amounts = np.linalg.lstsq(steps, pointer - start, rcond=0.05)[0].tolist()
            change = sum(lever.change * mpq(amount) for lever, amount in zip(levers, amounts, strict=True))
            self.session.preview(
                with_coefficients(
                    analysis, analysis.document, analysis.guess.polynomial.coefficients + change
                )
            )

    def _follow(self, analysis: Analysis, area: QRectF) -> None:
        before, resized = self._drawn, area != self._area
        same_view = before is not None and current_view(before) == current_view(analysis)
        dragging = same_view and analysis.before_gesture is not None and bool(self.scene.figure.segments)
        self.scene = Scene(figure_of(analysis, self.scene.figure.framing if dragging else None))
        self._drawn, self._area = analysis, area
        if not dragging:
            self.setAccessibleDescription(self.scene.figure.describe())

        px, figure, chosen = self.session.theme.px, self.scene.figure, analysis.display.camera
        room = area.adjusted(px(12), px(22), -px(12), -px(20))
        if dragging and not resized:
            self._glide.stop()
            self._goal = self.camera.keeping(self.scene.positions, room)
            return
        turned_back = before is not None and before.display.camera is not None
        now = self._goal.angles if same_view and not turned_back and self._goal.angles != FACE_ON else None
        angles = chosen or (
            FACE_ON if figure.flat else clearest_angles(self.scene.vectors(), self.scene.bounds, room, now)
        )
        goal = Camera(angles).fitted(self.scene.bounds, room)
        by_hand = (
            chosen is not None and before is not None and chosen != before.display.camera and self.hasFocus()
        )
        if resized or by_hand or not 0.25 < goal.scale / self.camera.scale < 4:
            self._glide.stop()
        elif goal != self._goal:
            self._departure = self.camera
            self._glide.restart()
        self._goal = goal

    def _error_at(self, pointer: Floats) -> str | None:
        nearest, reach = None, self.session.theme.px(7)
        for segment in self.scene.figure.segments:
            start, along = self.camera(segment.start), self.camera(segment.end) - self.camera(segment.start)
            if segment.kind == "error" and along @ along:
                share = np.clip((pointer - start) @ along / (along @ along), 0, 1)
                if (distance := float(np.linalg.norm(start + share * along - pointer))) < reach:
                    nearest, reach = segment.role, distance
        return nearest
