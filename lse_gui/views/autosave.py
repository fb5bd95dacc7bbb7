"""A copy of each window's unsaved work, left behind only by a crash."""

import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from lse_gui.files.documents import save_document
from lse_gui.model.document import Document
from lse_gui.views.state import state_folder
from lse_gui.views.worker import Worker

_SOONEST_MS = 1000
# A large table waits longer between copies: one more millisecond for each this many cells.
_CELLS_A_MS = 1000


class Copy:
    """An autosave file and its lock. The lock of a process that has died can be taken."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.lock = QLockFile(str(path.with_suffix(".lock")))
        self.lock.setStaleLockTime(0)

    def empty(self) -> None:
        with suppress(OSError):
            for leftover in (self.path, *self.path.parent.glob(f".{self.path.name}.*.part")):
                leftover.unlink(missing_ok=True)

    def remove(self) -> None:
        self.empty()
        self.lock.unlock()


def orphans() -> Iterator[Copy]:
    """The copies that no living window owns, newest first. Each comes locked."""
    folder = state_folder() / "recovery"
    with suppress(OSError):
        # A crash during a window's first autosave leaves half a file and no copy.
        for lock in folder.glob("*.lock"):
            if (copy := Copy(lock.with_suffix(".lse"))).lock.tryLock(0):
                copy.lock.unlock() if copy.path.exists() else copy.remove()
        for path in sorted(folder.glob("*.lse"), key=lambda p: -p.stat().st_mtime):
            if (copy := Copy(path)).lock.tryLock(0):
                yield copy


class Autosave(QObject):
    def __init__(self, parent: QObject, unsaved: Callable[[], Document | None]) -> None:
        super().__init__(parent)
        self.worker = Worker(self)
        self._unsaved = unsaved
        self._copy = Copy(state_folder() / "recovery" / f"{uuid.uuid4().hex}.lse")
        self._written: Document | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.save_now)

    def schedule(self) -> None:
        if not self._timer.isActive() and (document := self._unsaved()) is not self._written:
            cells = document.table.size * len(document.table.columns) if document else 0
            self._timer.start(_SOONEST_MS + cells // _CELLS_A_MS)

    def save_now(self) -> None:
        if self.worker.busy:
            self._timer.start(_SOONEST_MS)
            return
        document = self._written = self._unsaved()
        copy = self._copy
        if document is None:
            self.worker.start(lambda progress: copy.empty(), lambda _: None)
            return
        with suppress(OSError):
            self._copy.path.parent.mkdir(parents=True, exist_ok=True)
        if not self._copy.lock.isLocked():
            self._copy.lock.tryLock(0)
        self.worker.start(partial(save_document, document, copy.path), lambda _: None)

    def adopt(self, copy: Copy) -> None:
        """Takes over a recovered copy, so that its work is on the disk at every moment."""
        self.worker.finish()
        self._copy.remove()
        self._copy = copy
        self.schedule()

    def close(self) -> None:
        self._timer.stop()
        self.worker.close()
        self._copy.remove()
