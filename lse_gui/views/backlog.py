"""Strokes that wait their turn while the worker is busy, and that nothing else may overtake."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from PySide6.QtCore import QCoreApplication, QEvent, QEventLoop, QObject, Qt
from PySide6.QtGui import QKeyEvent

from lse_gui.views.worker import Worker

T = TypeVar("T")
Act = Callable[[], object]
# In seconds: how long the window waits for a job before it goes on without it.
PATIENCE = 0.03
# A widget with this property takes presses at once, even while strokes are waiting.
ALWAYS_LIVE = "always live"
_PRESSES = {QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick}
_OTHER_INPUT = {QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress, QEvent.Type.Wheel}


class _Entry(NamedTuple):
    in_full: Act
    in_passing: Act | None
    begins: bool


class Backlog(QObject):
    def __init__(self, worker: Worker) -> None:
        super().__init__(worker)
        self._worker = worker
        self._entries: deque[_Entry] = deque()
        self._running = self._watching = False
        # Whether the worker's job is a part of a stroke.
        self.working = False
        worker.busy_changed.connect(self._job_replaced)

    @property
    def is_behind(self) -> bool:
        return self.working or bool(self._entries)

    def add(self, act: Act, in_passing: Act | None = None, begins: bool = False) -> None:
        """Of several in a row that can be done in passing, as a pointer's moves can, only the last is not."""
        self._entries.append(_Entry(act, in_passing, begins))
        self.run()

    def work(self, job: Callable[[], T], then: Callable[[T], object]) -> None:
        """Runs a part of a stroke on the worker."""

        def done(result: T) -> None:
            then(result)
            self.run()

        self._worker.start(lambda progress: job(), done)
        self.working = self._worker.busy
        self._worker.wait(PATIENCE)
        self._watch()

    def run(self) -> None:
        if self._running:
            return
        self._running = True
        try:
            while self._entries and not self._worker.busy:
                in_full, in_passing, _ = self._entries.popleft()
                overtaken = self._entries and self._entries[0].in_passing
                (in_passing if overtaken and in_passing else in_full)()
        finally:
            self._running = False
            self._watch()

    def catch_up(self) -> None:
        """Returns when every stroke is done. Meanwhile the window paints, and keeps new input for later."""
        while self.is_behind and not self._running:
            self._worker.wait(PATIENCE)
            self.run()
            if self.is_behind:
                QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)

    def clear(self) -> None:
        self._entries.clear()

    def drop_last_stroke(self) -> bool:
        """False if it has already begun."""
        waiting = any(entry.begins for entry in self._entries)
        while waiting and not self._entries.pop().begins:
            pass
        return waiting

    def eventFilter(self, target: QObject, event: QEvent) -> bool:
        kind = event.type()
        if not target.isWidgetType() or not (
            kind in _OTHER_INPUT or (kind in _PRESSES and not target.property(ALWAYS_LIVE))
        ):
            return False
        if isinstance(event, QKeyEvent) and (event.isAutoRepeat() or event.key() == Qt.Key.Key_Escape):
            # A key that is held down would pile up work faster than it is done.
            return event.isAutoRepeat()
        self.catch_up()
        return False

    def _job_replaced(self) -> None:
        self.working = False

    def _watch(self) -> None:
        """Every event of the program passes the filter, so it is there only while it is needed."""
        if self.is_behind != self._watching and (application := QCoreApplication.instance()):
            self._watching = self.is_behind
            (application.installEventFilter if self._watching else application.removeEventFilter)(self)
