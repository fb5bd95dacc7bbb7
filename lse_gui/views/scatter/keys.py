"""The scatter without a mouse: choosing a point or a handle, moving it, panning and zooming."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt

from lse_gui.arrays import Floats
from lse_gui.model import edits
from lse_gui.views.backlog import Act
from lse_gui.views.scatter.gestures import MANY_ROWS, MoveHandle, MoveRows, Pan
from lse_gui.views.scatter.plot import ScatterPlot
from lse_gui.views.scatter.stage import Handle, Stage

_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_CHOOSERS = {Qt.Key.Key_Period: 1, Qt.Key.Key_Comma: -1}
_ZOOMS = {Qt.Key.Key_Plus: 0.8, Qt.Key.Key_Equal: 0.8, Qt.Key.Key_Minus: 1.25}
_NO_KEYS = Qt.KeyboardModifier.NoModifier


class Keys:
    def __init__(self, plot: ScatterPlot) -> None:
        self._plot, self._session = plot, plot.session
        # The handle that is chosen, where no row is.
        self.handle: int | None = None

    def act(self, key: Qt.Key, modifiers: Qt.KeyboardModifier) -> Act | None:
        """What the key does, if it is one of these."""
        if key == Qt.Key.Key_Escape and (len(self._session.selection) or self.handle is not None):
            return self._choose_nothing
        if key in _CHOOSERS:
            return partial(self._choose_next, _CHOOSERS[key])
        if key in _ARROWS:
            far = modifiers & Qt.KeyboardModifier.ShiftModifier
            return partial(self._nudge, np.array(_ARROWS[key], float), 30 if far else 5)
        return partial(self._plot.box.scaleBy, (_ZOOMS[key],) * 2) if key in _ZOOMS else None

    def draw(self, stage: Stage) -> None:
        if handle := self._chosen_handle(stage):
            place = stage.viewport.pixels(handle.x, handle.y)
            stage.drawing.disc(place, stage.theme.px(12), stage.theme.pen("accent", 2))

    def _chosen_handle(self, stage: Stage) -> Handle | None:
        return (
            None if self.handle is None or self.handle >= len(stage.handles) else stage.handles[self.handle]
        )

    def _choose_nothing(self) -> None:
        self.handle = None
        self._session.select(edits.NO_ROWS)

    def _choose_next(self, step: int) -> None:
        """Steps through the handles and then the rows in view, from left to right."""
        stage = self._plot.stage
        assert stage
        dots, handles = stage.dots, len(stage.handles)
        rows = edits.NO_ROWS
        if dots is not None and stage.analysis.sampled:
            seen = stage.viewport.holds(dots.pixels)
            rows = dots.rows[seen][np.lexsort(dots.pixels[seen].T[::-1])]
        elif not handles:
            self._session.said.emit("Zoom in, or use the Data tab, to choose one point among so many.")
        if not handles + len(rows):
            return
        places = np.flatnonzero(np.isin(rows, self._session.selection[:1])) + handles
        now = self.handle if self.handle is not None else next(iter(places), -1 if step > 0 else 0)
        new = int(now + step) % (handles + len(rows))
        self.handle = new if new < handles else None
        self._session.select(edits.NO_ROWS if new < handles else rows[[new - handles]])

    def _nudge(self, direction: Floats, pixels: float) -> None:
        session, stage, origin = self._session, self._plot.stage, np.zeros(2)
        if not stage or stage.analysis is not session.analysis:
            return
        snapping = stage.analysis.display.snap or stage.analysis.has_text_x
        moved = direction * (np.array(stage.grid) / stage.viewport.per_pixel if snapping else pixels)
        if handle := self._chosen_handle(stage):
            gesture = MoveHandle(session, stage, origin, handle)
            gesture.move(moved, _NO_KEYS)
            gesture.finish()
        elif len(leaders := edits.placed_rows(session.document, session.selection[:MANY_ROWS])):
            dragging = MoveRows(session, stage, origin, session.selection, int(leaders[0]))
            dragging.shift(moved, pull=1)
            session.backlog.add(dragging.finish)
        else:
            Pan(session, stage, origin).move(-8 * pixels * direction, _NO_KEYS)
