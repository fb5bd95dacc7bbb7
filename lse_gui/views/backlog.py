"""Input that waits its turn while a worker is busy, so that the window never has to."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from lse_gui.views.worker import Worker

Act = Callable[[], object]


class _Entry(NamedTuple):
    in_full: Act
    in_passing: Act | None


class Backlog:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._entries: deque[_Entry] = deque()
        self.running = False

    def __len__(self) -> int:
        return len(self._entries)

    def add(self, act: Act, in_passing: Act | None = None) -> None:
        """Of several in a row that can be done in passing, as a pointer's moves can, only the last is not."""
        self._entries.append(_Entry(act, in_passing))
        self.run()

    def clear(self) -> None:
        self._entries.clear()

    def run(self) -> None:
        if self.running:
            return
        self.running = True
        try:
            while self._entries and not self._worker.busy:
                in_full, in_passing = self._entries.popleft()
                overtaken = self._entries and self._entries[0].in_passing
                (in_passing if overtaken and in_passing else in_full)()
        finally:
            self.running = False
