"""What a press, its moves and its release do. Each gesture is at most one undo step."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt

from lse_gui.arrays import Floats, Indices
from lse_gui.caching import cached_property
from lse_gui.errors import InputError
from lse_gui.estimation.samples import FEW_VALUES, Values
from lse_gui.model import edits
from lse_gui.model.cost import is_wide
from lse_gui.model.document import Document, Grip
from lse_gui.model.numbers import counted
from lse_gui.model.ranges import drawable
from lse_gui.model.table import RowState
from lse_gui.views.drawing import Drawing
from lse_gui.views.scatter.cloud import MOST_DOTS
from lse_gui.views.scatter.picking import nearest_row, rows_along, rows_in_box
from lse_gui.views.scatter.stage import Handle, Stage
from lse_gui.views.session import Session

T = TypeVar("T")
# In pixels: a press that strays less than this is a click, and a discrete X holds a point this strongly.
_CLICK, _PULL = 3, 8
# A gesture that may take more rows than this is worked out on the worker.
MANY_ROWS = 20_000


class Gesture:
    def __init__(self, session: Session, stage: Stage, start: Floats) -> None:
        self.session, self.stage, self.start = session, stage, start
        self.before = session.document
        self.heavy = self.before.table.size > MANY_ROWS or is_wide(self.before)

    def move(self, pointer: Floats, modifiers: Qt.KeyboardModifier) -> None:
        """The pointer has moved with the button down."""

    def pass_through(self, pointer: Floats) -> None:
        """It was here on its way, while an earlier frame was being worked out."""

    def finish(self) -> None:
        """The button has come up."""

    def draw(self, drawing: Drawing) -> None:
        """Anything that shows only while the gesture lasts."""

    def is_stale(self) -> bool:
        return (
            self.session.document.table is not self.before.table
            or self.session.document.variables != self.before.variables
        )

    def placed(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        view, grid = self.stage.viewport, self.stage.grid if self.before.display.snap else (None, None)
        return view.tidy(x, 0, grid[0]), view.tidy(y, 1, grid[1])

    def work(self, job: Callable[[], T], then: Callable[[T], object]) -> None:
        if self.heavy:
            self.session.backlog.work(job, then)
        else:
            then(job())

    def preview(self, make: Callable[[], Document]) -> None:
        if self.heavy:
            self.session.preview_slowly(make)
        elif (document := make()) is not self.session.document:
            self.session.preview(document)

    def commit(self, label: str) -> None:
        if self.session.history.in_gesture:
            done = edits.put_down(self.session.document)
            if label:
                self.session.commit(done, label)
            else:
                self.session.history.cancel()
                self.session.amend(done)


class MoveRows(Gesture):
    """Drags the rows by the one that was pressed. Shift keeps to the nearer axis."""

    def __init__(self, session: Session, stage: Stage, start: Floats, rows: Indices, pressed: int) -> None:
        super().__init__(session, stage, start)
        self._rows, self._pressed, self._columns = rows, pressed, _discrete_values(stage)

    @cached_property
    def _taken(self) -> tuple[Grip, Floats, Floats]:
        """The rows that have a place on the axes, and those places."""
        rows, table, chosen = (
            edits.placed_rows(self.before, self._rows),
            self.before.table,
            self.before.variables,
        )
        x, y = (table.cells(table.index(name), rows) for name in (chosen.x_name, chosen.y_name))
        return Grip(rows), x, y

    def move(self, pointer: Floats, modifiers: Qt.KeyboardModifier) -> None:
        moved = pointer - self.start
        if np.abs(moved).max() < _CLICK and not self.session.history.in_gesture:
            return
        if modifiers & Qt.KeyboardModifier.ShiftModifier:
            moved[np.abs(moved).argmin()] = 0
        self.shift(moved)

    def shift(self, pixels: Floats, pull: float = _PULL) -> None:
        self.preview(partial(self._shifted, pixels, pull))
        # Lifting an outlier may cost a pass over the rest. After that, a frame costs only the rows in hand.
        self.heavy = len(self._rows) > MOST_DOTS or is_wide(self.before)

    def finish(self) -> None:
        if self.session.history.in_gesture:
            label = "Move " + counted(len(self._taken[0].rows), "point")
            self.work(
                partial(edits.put_down, self.session.document), lambda done: self.session.commit(done, label)
            )

    def _shifted(self, pixels: Floats, pull: float) -> Document:
        (grip, xs, ys), (across, down) = self._taken, self.stage.viewport.per_pixel
        lead = int(grip.rows.searchsorted(self._pressed))
        x, y = self.placed(xs[lead : lead + 1] + pixels[0] * across, ys[lead : lead + 1] - pixels[1] * down)
        if len(self._columns):
            nearest = self._columns[np.abs(self._columns - x).argmin()]
            x = np.where(np.abs(nearest - x) < pull * across, nearest, x)
        x = _carried(xs, lead, float(x[0])) if pixels[0] else xs
        y = _carried(ys, lead, float(y[0])) if pixels[1] else ys
        return edits.hold(self.before, grip, x, y)


class MoveHandle(Gesture):
    def __init__(self, session: Session, stage: Stage, start: Floats, handle: Handle) -> None:
        super().__init__(session, stage, start)
        self._handle = handle

    def move(self, pointer: Floats, modifiers: Qt.KeyboardModifier) -> None:
        handle, moved, (across, down) = self._handle, pointer - self.start, self.stage.viewport.per_pixel
        x, y = np.array([handle.x + moved[0] * across]), np.array([handle.y - moved[1] * down])
        x, y = self.placed(x, y) if handle.snaps else (x, y)
        # A place that the model refuses, such as one where edges cross, leaves the last good one standing.
        with suppress(InputError):
            self.session.preview(
                handle.moved(
                    self.before, float(x[0]) if moved[0] else handle.x, float(y[0]) if moved[1] else handle.y
                )
            )

    def finish(self) -> None:
        self.commit(self._handle.label)


class SelectBox(Gesture):
    def __init__(self, session: Session, stage: Stage, start: Floats, adding: bool) -> None:
        super().__init__(session, stage, start)
        self._end, self._kept = start, session.selection if adding else edits.NO_ROWS

    def move(self, pointer: Floats, modifiers: Qt.KeyboardModifier) -> None:
        self._end = pointer

    def finish(self) -> None:
        self.work(self._chosen, self.session.select)

    def _chosen(self) -> Indices:
        rows = rows_in_box(self.stage, self.start, self._end)
        return np.union1d(self._kept, rows) if len(self._kept) else rows

    def draw(self, drawing: Drawing) -> None:
        area = QRectF(QPointF(*self.start), QPointF(*self._end)).normalized()
        with drawing.crisp():
            drawing.box(area, drawing.theme.pen("accent", 1), drawing.theme.colour("accent", 0.08))


class Grab(Gesture):
    """Drags the row under the press, with any others selected, or a box if there is none."""

    def __init__(self, session: Session, stage: Stage, start: Floats, reach: float, adding: bool) -> None:
        super().__init__(session, stage, start)
        self._adding, self._rest = adding, Gesture(session, stage, start)
        self.work(partial(nearest_row, stage, start, reach), self._take)

    def move(self, pointer: Floats, modifiers: Qt.KeyboardModifier) -> None:
        self._rest.move(pointer, modifiers)

    def finish(self) -> None:
        self._rest.finish()

    def draw(self, drawing: Drawing) -> None:
        self._rest.draw(drawing)

    def _take(self, row: int | None) -> None:
        session, others = self.session, self.session.selection
        if row is None:
            self._rest = SelectBox(session, self.stage, self.start, self._adding)
            return
        place = int(others.searchsorted(row))
        selected = place < len(others) and others[place] == row
        if self._adding:
            session.select(np.delete(others, place) if selected else np.insert(others, place, row))
            return
        if not selected:
            session.select(np.array([row]))
        self._rest = MoveRows(session, self.stage, self.start, session.selection, row)


class AddPoint(Gesture):
    """The new point follows the pointer until it is let go."""

    def __init__(self, session: Session, stage: Stage, start: Floats) -> None:
        super().__init__(session, stage, start)
        self._grip = Grip(edits.NO_ROWS)
        self.move(start, Qt.KeyboardModifier.NoModifier)

    def move(self, pointer: Floats, modifiers: Qt.KeyboardModifier) -> None:
        x, y = self.placed(*self.stage.viewport.data(pointer[None]))
        columns = _discrete_values(self.stage)
        if len(columns) and np.abs(columns - x).min() < _PULL * self.stage.viewport.per_pixel[0]:
            x = columns[[np.abs(columns - x).argmin()]]
        self.session.preview(edits.hold(self.before, self._grip, x, y))

    def finish(self) -> None:
        self.commit("Add a point")


class Spray(Gesture):
    """Scatters `density` points for each brush radius that the pointer travels."""

    def __init__(self, session: Session, stage: Stage, start: Floats, radius: float, density: int) -> None:
        super().__init__(session, stage, start)
        self._grip, self._radius, self._density = Grip(edits.NO_ROWS), radius, density
        self._random, self._last, self._owed = np.random.default_rng(), start, float(density)
        self._x = self._y = np.empty(0)
        self.move(start, Qt.KeyboardModifier.NoModifier)

    def move(self, pointer: Floats, modifiers: Qt.KeyboardModifier) -> None:
        self.pass_through(pointer)
        held = self.session.document.held
        if len(self._x) > (held.count if held else 0):
            self.session.preview(edits.hold(self.before, self._grip, self._x, self._y))

    def pass_through(self, pointer: Floats) -> None:
        self._owed += self._density * float(np.linalg.norm(pointer - self._last)) / self._radius
        count, self._owed = int(self._owed), self._owed % 1
        along, distance, turn = self._random.random((3, count, 1))
        offsets = (
            self._radius * np.sqrt(distance) * np.hstack([np.cos(2 * np.pi * turn), np.sin(2 * np.pi * turn)])
        )
        pixels, self._last = self._last + along * (pointer - self._last) + offsets, pointer
        pixels = pixels[self.stage.viewport.holds(pixels)]
        if len(pixels):
            x, y = self.placed(*self.stage.viewport.data(pixels))
            self._x, self._y = np.append(self._x, x), np.append(self._y, y)

    def finish(self) -> None:
        self.commit("Brush")


class Erase(Gesture):
    def __init__(self, session: Session, stage: Stage, start: Floats, radius: float) -> None:
        super().__init__(session, stage, start)
        self._radius, self._path = radius, [start]
        self.move(start, Qt.KeyboardModifier.NoModifier)

    def move(self, pointer: Floats, modifiers: Qt.KeyboardModifier) -> None:
        document, path, self._path = self.session.document, np.array([*self._path, pointer]), [pointer]
        self.preview(
            lambda: edits.set_state(document, rows_along(self.stage, path, self._radius), RowState.ERASED)
        )

    def pass_through(self, pointer: Floats) -> None:
        # Each corner costs a pass over the rows nearby, and those closer than this hardly change the stroke.
        if np.linalg.norm(pointer - self._path[-1]) > self._radius / 3:
            self._path.append(pointer)

    def finish(self) -> None:
        self.commit("Erase")


class Pan(Gesture):
    def move(self, pointer: Floats, modifiers: Qt.KeyboardModifier) -> None:
        view = self.stage.viewport
        x, y = (pointer - self.start) * view.per_pixel
        self.session.pan(
            x_range=drawable(float(view.x_range[0] - x), float(view.x_range[1] - x)),
            y_range=drawable(float(view.y_range[0] + y), float(view.y_range[1] + y)),
        )


def _carried(values: Floats, lead: int, to: float) -> Floats:
    """All the values, moved as far as takes the leading one to `to`."""
    if len(values) == 1:
        return np.array([to])
    moved = values + (to - values[lead])
    # Rows in line with the leader stay in line, and sums such as 0.1 + 0.2 stay tidy.
    size = np.abs([to, values[lead]]).max()
    moved = (
        moved.round(13 - int(np.log10(size)))
        if 1e-8 < size < 1e8 and np.abs(moved).max() < 10 * size
        else moved
    )
    return np.where(values == values[lead], to, moved)


def _discrete_values(stage: Stage) -> Floats:
    """The values of an X that repeats, which a dragged point clings to."""
    sampled = stage.analysis.sampled
    if sampled and sampled.count and not stage.analysis.bins and not stage.analysis.document.is_vector:
        values = sampled.samples.pool.summary(Values(FEW_VALUES))
        if (
            values is not None
            and sampled.count >= 2 * len(values)
            and len(values) * 3 * _PULL < stage.viewport.width
        ):
            return values[:, 0]
    return np.empty(0)
