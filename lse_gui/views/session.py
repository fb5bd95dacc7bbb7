"""The one path from a gesture to the screen: edit, new document, analysis, one signal."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Signal, SignalInstance

from lse_gui.arrays import Indices
from lse_gui.errors import InputError
from lse_gui.model.analysis import Analysis, analyse
from lse_gui.model.cost import is_slow
from lse_gui.model.document import Document
from lse_gui.model.edits import NO_ROWS
from lse_gui.model.estimators import ESTIMATORS
from lse_gui.model.experiments.setup import in_step
from lse_gui.model.history import History, Steps, same_work
from lse_gui.model.preparing import prepared
from lse_gui.model.ranges import framed
from lse_gui.model.settings import EstimatorKey, Range
from lse_gui.views.backlog import PATIENCE, Act, Backlog
from lse_gui.views.theme import Theme
from lse_gui.views.worker import Worker


class Session(QObject):
    """`analysis` is what the views show. It trails `document` while a slow one is being worked out."""

    changed = Signal()
    # Only the scatter's ranges, or only the panel's camera, have changed.
    panned = Signal()
    turned = Signal()
    theme_changed = Signal()
    selection_changed = Signal()
    highlight_changed = Signal()
    # A short sentence on why something was not done.
    said = Signal(str)
    # Editors that wait for a pause in the typing should commit now.
    flushing = Signal()
    gesture_cancelled = Signal()
    # The document has changed, and its analysis will take a while.
    trailing = Signal()
    # A view wants another document to take this one's place.
    start_requested = Signal(object)
    # A view wants the document's own lesson played from a step.
    play_requested = Signal(int)
    worker_added = Signal(object)

    def __init__(self, document: Document, theme: Theme, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.history, self.theme = History(document), theme
        self.selection: Indices = NO_ROWS
        # The estimator whose error the pointer is on, in either plot.
        self.highlight: str | None = None
        # Fits that a lesson is about to reveal, for which the read-out keeps room.
        self.expected_fits: frozenset[EstimatorKey] = frozenset()
        self.worker = Worker(self)
        self.backlog = Backlog(self.worker)
        self.flushing.connect(self.backlog.catch_up)
        # What reverses the change that the views are waiting for.
        self._take_back: Act | None = None
        self.analysis = analyse(document)
        self._show(self.analysis)

    @property
    def document(self) -> Document:
        return self.history.document

    def commit(self, document: Document, label: str, run: object = None) -> None:
        if self.backlog.working:
            return
        before = self.history.before_gesture or self.document
        if ready := self._in_step(document):
            self.history.commit(ready, label, run)
        self._publish(None if same_work(before, self.document) else self.history.undo)

    def edit(self, label: str, change: Callable[..., Document], *arguments: Any) -> bool:
        """Commits `change(document, *arguments)`, or says why that cannot be done."""
        self.flushing.emit()
        if self.history.in_gesture:
            return False
        if len(self.selection) and self.analysis.document.table.origin is not self.document.table.origin:
            self.said.emit("The selected rows belong to data that is being replaced.")
            return False
        try:
            document = in_step(self.document, change(self.document, *arguments))
        except InputError as error:
            self.said.emit(str(error))
            return False
        self.commit(document, label)
        return True

    def set_fits(self, label: str, **changes: Any) -> None:
        self.edit(label, lambda document: document.with_fits(**changes))

    def toggle_fit(self, key: EstimatorKey, *_: object) -> None:
        self.set_fits(f"Switch {ESTIMATORS[key].name}", shown=self.document.fits.shown ^ {key})

    def abandon(self) -> None:
        """Gives up on a slow job, on the change that asked for it, and on any strokes that wait for it."""
        self.backlog.clear()
        if self.backlog.working or self.history.in_gesture:
            self.cancel_gesture()
        elif self.worker.busy and (take_back := self._take_back):
            self._take_back = None
            take_back()
            self._publish()

    def preview(self, document: Document) -> None:
        if not self.backlog.working and (ready := self._in_step(document)):
            self.history.preview(ready)
            self._publish()

    def preview_slowly(self, make: Callable[[], Document]) -> None:
        """A frame of a gesture on many rows. It is made and analysed on the worker."""
        self.history.preview(self.document)
        before = self.history.before_gesture

        def show(analysis: Analysis) -> None:
            self.history.preview(analysis.document)
            self._show(analysis)

        self.backlog.work(lambda: prepared(analyse(make(), before)), show)

    def cancel_gesture(self) -> None:
        self.backlog.clear()
        self.history.cancel()
        self.gesture_cancelled.emit()
        self._publish()

    def look(self, **display: Any) -> None:
        self.backlog.catch_up()
        self.amend(self.document.with_display(**display))

    def pan(self, x_range: Range, y_range: Range) -> None:
        self._shift(self.panned, x_range=x_range, y_range=y_range)

    def turn(self, camera: Range | None) -> None:
        self._shift(self.turned, camera=camera)

    def amend(self, document: Document) -> None:
        """A change that is no undo step."""
        if not self.backlog.working:
            self.history.amend(document)
            self._publish()

    def watch(self, worker: Worker) -> None:
        """Has the status bar show a view's own long job, and offer to cancel it."""
        self.worker_added.emit(worker)

    def undo(self) -> None:
        self.flushing.emit()
        if self.history.in_gesture:
            self.cancel_gesture()
        else:
            self._travel(self.history.past, self.history.undo, self.history.redo)

    def redo(self) -> None:
        self.backlog.catch_up()
        self._travel(self.history.future, self.history.redo, self.history.undo)

    def use_history(self, history: History) -> None:
        self.backlog.catch_up()
        self.history, self.selection, self._take_back = history, NO_ROWS, None
        self._publish()

    def select(self, rows: Indices) -> None:
        self.selection = rows
        self.selection_changed.emit()

    def set_highlight(self, role: str | None) -> None:
        if role != self.highlight:
            self.highlight = role
            self.highlight_changed.emit()

    def set_theme(self, theme: Theme) -> None:
        if theme != self.theme:
            self.theme = theme
            self.theme_changed.emit()

    def _travel(self, towards: Steps, go: Act, come_back: Act) -> None:
        def arrive(_: object = None) -> None:
            go()
            self._publish(come_back)

        if (unpack := towards.unpacking()) and not self.history.in_gesture:
            self.backlog.work(unpack, arrive)
        else:
            arrive()

    def _shift(self, signal: SignalInstance, **display: Any) -> None:
        if self.analysis.document is not self.document or self.worker.busy:
            self.look(**display)
            return
        self.history.amend(self.document.with_display(**display))
        self.analysis = self.analysis.seen_as(self.document)
        signal.emit()

    def _in_step(self, document: Document) -> Document | None:
        try:
            return in_step(self.history.before_gesture or self.document, document)
        except InputError as error:
            self.said.emit(str(error))
            return None

    def _publish(self, take_back: Act | None = None) -> None:
        self._take_back = take_back or self._take_back
        analysis = analyse(self.document, self.history.before_gesture)
        if not self.history.in_gesture and is_slow(self.analysis, self.document):
            self.worker.start(lambda progress: prepared(analysis), self._show)
            if self.document.model is None:
                self.worker.wait(PATIENCE)
            if self.worker.busy:
                self.trailing.emit()
        else:
            self.worker.cancel()
            self._show(analysis)

    def _show(self, analysis: Analysis) -> None:
        if not (analysis.display.x_range and analysis.display.y_range):
            self.history.amend(framed(analysis))
            analysis = analysis.seen_as(self.document)
        before, table = self.analysis.document.table, analysis.document.table
        self.analysis, self._take_back = analysis, None
        if len(self.selection) and table is not before:
            self.selection = table.remaining(self.selection) if table.origin is before.origin else NO_ROWS
        self.changed.emit()
        self.backlog.run()
