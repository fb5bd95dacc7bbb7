"""Long jobs off the interface thread. Only the latest job's result is delivered."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from lse_gui.errors import Cancelled, InputError

T = TypeVar("T")
Progress = Callable[[float], None]


class Worker(QObject):
    progressed = Signal(float)
    busy_changed = Signal(bool)
    refused = Signal(str)
    _ended = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._pool = ThreadPoolExecutor(1)
        self._generation = 0
        self._closed = False
        self._current: tuple[Future[Any], Callable[[Any], object]] | None = None
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._current is not None

    def start(self, job: Callable[[Progress], T], then: Callable[[T], object]) -> None:
        """Runs `job`, whose progress callback raises `Cancelled` once its result is no longer wanted."""
        if self._closed:
            return
        self._drop()
        generation = self._generation

        def progress(done: float) -> None:
            if generation != self._generation:
                raise Cancelled
            self.progressed.emit(done)

        future = self._pool.submit(job, progress)
        self._current = future, then
        future.add_done_callback(self._ended.emit)
        self.busy_changed.emit(True)

    def cancel(self) -> None:
        if self._current:
            self._drop()
            self.busy_changed.emit(False)

    def finish(self) -> None:
        """Waits for the job and delivers its result now."""
        while self._current:
            self._current[0].exception()
            self._deliver(self._current[0])

    def wait(self, seconds: float) -> None:
        """Delivers the result now, if the job ends within that time."""
        if self._current and wait([future := self._current[0]], seconds).done:
            self._deliver(future)

    def close(self) -> None:
        self._closed = True
        self.cancel()
        self._pool.shutdown()

    def _drop(self) -> None:
        self._generation += 1
        current, self._current = self._current, None
        if current:
            current[0].cancel()

    def _deliver(self, future: Future[Any]) -> None:
        if not self._current or future is not self._current[0]:
            return
        then, self._current = self._current[1], None
        self.busy_changed.emit(False)
        try:
            result = future.result()
        except InputError as error:
            self.refused.emit(str(error))
        else:
            then(result)
