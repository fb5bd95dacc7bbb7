"""The scatter as an editor: mouse and key events become gestures."""

from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QDragEnterEvent, QFocusEvent, QKeyEvent, QMouseEvent, QWheelEvent

from lse_gui.arrays import Floats
from lse_gui.model.example import EXAMPLE_TITLE
from lse_gui.views.backlog import ALWAYS_LIVE
from lse_gui.views.scatter.gestures import Gesture, Pan
from lse_gui.views.scatter.hover import Hover, draw_hover, hover_at
from lse_gui.views.scatter.keys import Keys
from lse_gui.views.scatter.picking import drawn_rows
from lse_gui.views.scatter.plot import ScatterPlot
from lse_gui.views.scatter.stage import Stage
from lse_gui.views.scatter.tools import TOOLS, Press, Toolbox, handle_at, reshape_model
from lse_gui.views.session import Session


class ScatterEditor(ScatterPlot):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setObjectName("scatter")
        self.setAcceptDrops(False)
        self.viewport().setProperty(ALWAYS_LIVE, True)
        self.toolbox, self._keys = Toolbox(), Keys(self)
        self._gesture: Gesture | None = None
        self._button = Qt.MouseButton.NoButton
        self._hover: Hover | None = None
        session.changed.connect(self._drop_stale_state)
        session.gesture_cancelled.connect(self._drop_gesture)

    def use_tool(self, name: str) -> None:
        self.toolbox.tool = name
        self.viewport().setCursor(TOOLS[name].cursor)
        self.redraw()

    def draw_overlay(self, stage: Stage) -> None:
        theme, tool = stage.theme, TOOLS[self.toolbox.tool]
        if self._gesture:
            self._gesture.draw(stage.drawing)
        elif self._hover and self.pointer is not None and (hover := hover_at(stage, self.pointer)):
            draw_hover(stage, hover)
        if tool.round and self.pointer is not None:
            # The paler ring shows where the points are thick.
            for pen in (theme.pen("paper", 3.2, opacity=0.7), theme.pen("neutral", 1.2)):
                stage.drawing.disc(self.pointer, self.toolbox.radius, pen)
        self._keys.draw(stage)
        if (
            stage.analysis.document.title == EXAMPLE_TITLE
            and not self.session.history.undo_label
            and not self._gesture
        ):
            corner = np.array([[stage.viewport.left, stage.viewport.top]])
            hint = "Try it: drag any point\nup or down. The right\nangles survive."
            stage.labels.put("hint", hint, corner, "accent", 1.05, boxed=True)
        if stage.analysis.document.is_vector and not stage.analysis.has_text_x:
            corner = np.array([[stage.viewport.left, stage.viewport.top]])
            stage.labels.put(
                "others", "Curves hold the other observations at their means.", corner, "neutral", 0.92
            )
        sampled = stage.analysis.sampled
        if sampled and not sampled.count and not sampled.left_out:
            stage.drawing.text(
                stage.viewport.area, "Draw with Point or Brush, or drop a file here", "neutral", 1.2
            )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        adding = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
        press = partial(self._press, _place(event), event.button(), adding, self._picture())
        self.session.backlog.add(press, begins=True)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointer, stage, backlog = _place(event), self.stage, self.session.backlog
        if self._gesture or backlog.is_behind:
            backlog.add(
                partial(self._move, self.pointer, event.modifiers()), partial(self._pass, self.pointer)
            )
        if self.stage is not stage or not stage:
            return
        if self._gesture or TOOLS[self.toolbox.tool].round:
            self.redraw()
        elif self.toolbox.tool == "move" and not backlog.is_behind:
            self._hover_over(stage, self.pointer)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.pointer is None or (_place(event) != self.pointer).any():
            self.mouseMoveEvent(event)
        self.session.backlog.add(partial(self._finish, event.button()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not self._gesture and not self.session.backlog.is_behind:
            super().wheelEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self.pointer = self._hover = None
        self.session.set_highlight(None)
        self.redraw()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        # The release may never come, and what has been drawn so far must not be lost.
        if self._gesture or self.session.backlog.is_behind:
            self.session.backlog.add(self._finish)
        super().focusOutEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, session, backlog = Qt.Key(event.key()), self.session, self.session.backlog
        if key == Qt.Key.Key_Escape and (self._gesture or backlog.is_behind):
            if not backlog.drop_last_stroke():
                session.cancel_gesture()
        elif not self.stage or self._gesture:
            event.ignore()
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and TOOLS[self.toolbox.tool].adds_points:
            backlog.add(self._add_in_the_middle)
        elif act := self._keys.act(key, event.modifiers()):
            backlog.add(act)
        else:
            event.ignore()

    def select_all(self) -> None:
        session = self.session
        session.backlog.add(
            lambda: session.backlog.work(partial(drawn_rows, session.analysis), session.select)
        )

    def _add_in_the_middle(self) -> None:
        assert self.stage
        self._gesture = self._begin(np.array(self.stage.viewport.area.center().toTuple()), False)
        self._finish()
        self.session.backlog.add(self._choose_newest)

    def _choose_newest(self) -> None:
        if self.session.analysis.sampled and (size := self.session.document.table.size):
            self.session.select(np.array([size - 1]))

    def _picture(self) -> object:
        """What gives a pixel its meaning."""
        if not self.stage:
            return None
        document = self.stage.analysis.document
        return self.stage.viewport, document.variables, document.table.origin

    def _press(self, at: Floats, button: Qt.MouseButton, adding: bool, aimed_at: object) -> None:
        if self._gesture or not self.stage or not self.stage.viewport.holds(at):
            return
        if aimed_at != self._picture():
            self.session.said.emit("That stroke was left out, as the picture changed while it waited.")
            return
        self._button, self._hover, self._keys.handle, self.pointer = button, None, None, at
        self.session.set_highlight(None)
        left = button == Qt.MouseButton.LeftButton
        self._gesture = self._begin(at, adding) if left else Pan(self.session, self.stage, at)

    def _move(self, to: Floats, modifiers: Qt.KeyboardModifier) -> None:
        if self._gesture:
            self._gesture.move(to, modifiers)

    def _pass(self, through: Floats) -> None:
        if self._gesture:
            self._gesture.pass_through(through)

    def _begin(self, at: Floats, adding: bool) -> Gesture | None:
        assert self.stage
        tool = TOOLS[self.toolbox.tool]
        self.session.flushing.emit()
        self.session.worker.finish()
        if self.stage.analysis is not self.session.analysis:
            # What has just arrived is shown in another plot.
            return None
        press = Press(self.session, self.stage, at, self.toolbox, adding)
        if not self.stage.analysis.sampled and (tool.adds_points or tool.round):
            reshape_model(press, tool)
            return None
        chosen = self.session.document.variables
        if tool.adds_points and len(chosen.x) + len(chosen.y) > 2:
            self.session.said.emit("A new point would lack the other variables. Add a row in the Data tab.")
            return None
        return tool.begin(press)

    def _finish(self, button: Qt.MouseButton | None = None) -> None:
        if (gesture := self._gesture) and button in (None, self._button):
            self._gesture, stage = None, self.stage
            gesture.finish()
            if self.stage is stage:
                self.redraw()

    def _drop_gesture(self) -> None:
        self._gesture = None

    def _drop_stale_state(self) -> None:
        """Undo, or a file opening, may have taken the document from under a gesture."""
        session = self.session
        if self._gesture and not session.history.in_gesture and self._gesture.is_stale():
            self._gesture = None

    def _hover_over(self, stage: Stage, pointer: Floats) -> None:
        before, self._hover = self._hover, hover_at(stage, pointer)
        grabbable = handle_at(stage, pointer) or (self._hover and self._hover.role)
        self.viewport().setCursor(Qt.CursorShape.OpenHandCursor if grabbable else Qt.CursorShape.ArrowCursor)
        self.session.set_highlight(self._hover.role if self._hover else None)
        if (before and before.text) != (self._hover and self._hover.text) and self.stage is stage:
            self.redraw()


def _place(event: QMouseEvent) -> Floats:
    return np.array(event.position().toTuple(), float)
