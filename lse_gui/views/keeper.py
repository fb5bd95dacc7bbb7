"""Which file the work belongs to: opening, saving, and never dropping unsaved work unasked."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import msgspec
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from lse_gui.errors import InputError
from lse_gui.files.documents import load_document, save_document
from lse_gui.files.opening import Ambiguous, Opened, Request, is_document, is_table, open_source
from lse_gui.files.saving import name_for
from lse_gui.model.document import Document
from lse_gui.model.history import History, has_unsaved_work
from lse_gui.views.autosave import Autosave, Copy
from lse_gui.views.dialogs import ask_path, message_box, opened, warn
from lse_gui.views.import_dialog import ImportDialog, offer_import_options
from lse_gui.views.session import Session
from lse_gui.views.state import remember_file
from lse_gui.views.worker import Progress, Worker

_OPENABLE = [
    "Tables, models and documents (*.csv *.tsv *.txt *.dat *.xlsx *.xlsm *.xls *.ods *.model *.lse)",
    "All files (*)",
]
_BUTTON = QMessageBox.StandardButton


class Keeper(QObject):
    # The work was saved, or other work took its place.
    changed = Signal()
    replaced = Signal()
    recovered = Signal()
    # The work is the same lesson, with another scene.
    restaged = Signal()

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        # The user's own work. A demo lends the session another history for a while.
        self.history = session.history
        self.path: Path | None = None
        self.origin: Opened | None = None
        self._saved: Document | None = session.document
        # Tells whether the file has been written by anything else since it was opened or saved here.
        self._stamp: tuple[int, int] | None = None
        self._asked_about: set[str] = set()
        self._after_writing: deque[Callable[[], object]] = deque()
        self.reader, self.writer = Worker(self), Worker(self)
        self.autosave = Autosave(self, lambda: self.history.document if self.unsaved else None)
        for worker in (self.reader, self.writer):
            worker.refused.connect(self._refused)
        self.writer.busy_changed.connect(self._resume, Qt.ConnectionType.QueuedConnection)
        self.autosave.worker.refused.connect(self._autosave_failed)
        session.changed.connect(self._follow)
        session.start_requested.connect(self.start)

    @property
    def unsaved(self) -> bool:
        return self._saved is None or has_unsaved_work(
            self.history.document, self._saved, self.path is not None
        )

    def start(self, document: Document) -> None:
        """Begins other work, once the present work is safe."""
        self._go_on_to(document)

    def keep(self, document: Document) -> None:
        """Like `start`, for work that the user has had a hand in and that no file holds."""
        self._go_on_to(document, unsaved=True)

    def ask_to_open(self) -> None:
        ask_path(self._window, "Open", _OPENABLE, self.open)

    def open(self, source: Path | str, request: Request | None = None) -> None:
        """Reads first and asks afterwards, so a file that cannot be read costs nothing."""
        asked = request or Request()

        def read(progress: Progress) -> Opened | InputError:
            try:
                return open_source(source, asked, progress)
            except InputError as error:
                return error

        self.reader.start(read, partial(self._read, source, asked))

    def ask_import_options(self) -> None:
        """Reads the table again in another way, keeping the choice of columns and fits."""
        if self.origin:
            now = self.history.document
            chosen, fits = now.variables, msgspec.structs.asdict(now.fits)
            request = Request(
                chosen.x, chosen.y, chosen.weights, self.origin.request.options, fits, names_are_hints=True
            )
            self._ask_how_to_read(self.origin.source, request)

    def save(self, then: Callable[[], object] | None = None) -> None:
        if self._put_off(partial(self.save, then)):
            return
        if not self.path:
            self.save_as(then)
        elif _stamp_of(self.path) in (self._stamp, None):
            self._write(then, self.path)
        else:
            self._ask_to_replace(f"{self.path.name} has been changed outside this window.", then, self.path)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        name = self.path.name if self.path else name_for(self.history.document.title) + ".lse"
        ask_path(self._window, "Save", ["lse-gui document (*.lse)"], partial(self._save_to, then), name)

    def recover(self, copy: Copy) -> None:
        def adopt(document: Document) -> None:
            self._adopt(document, unsaved=True)
            self.autosave.adopt(copy)
            self.recovered.emit()

        self.reader.start(
            partial(load_document, copy.path), lambda document: self.when_safe(partial(adopt, document))
        )

    def write(self, job: Callable[[Progress], None], then: Callable[[], object]) -> None:
        """Runs a job that writes a file, in the background, after any that is under way."""

        def written(_: None) -> None:
            then()
            self._resume()

        if not self._put_off(partial(self.write, job, then)):
            self.writer.start(job, written)

    def when_safe(self, then: Callable[[], object]) -> None:
        if self._put_off(partial(self.when_safe, then)):
            return
        self._session.flushing.emit()
        if not self.unsaved:
            then()
            return
        own = self.history.document
        text = f"Save the changes to {own.title}{' and its lesson' * bool(own.steps)}?"
        box = message_box(self._window, QMessageBox.Icon.Question, text, "They will be lost otherwise.")
        box.setStandardButtons(_BUTTON.Save | _BUTTON.Discard | _BUTTON.Cancel)
        box.setDefaultButton(_BUTTON.Save)

        def answered(answer: int) -> None:
            if answer == _BUTTON.Save:
                self.save(then)
            elif answer == _BUTTON.Discard:
                then()

        box.finished.connect(answered)
        opened(box)

    def _put_off(self, action: Callable[[], object]) -> bool:
        """Whether a file is being written, in which case the action waits its turn."""
        if self.writer.busy:
            self._after_writing.append(action)
        return self.writer.busy

    def _resume(self) -> None:
        while self._after_writing and not self.writer.busy:
            self._after_writing.popleft()()

    def _read(self, source: Path | str, request: Request, read: Opened | InputError) -> None:
        if isinstance(read, Opened) and not read.ambiguity(read.document):
            self._go_on_to(read.document, read)
        elif isinstance(read, Opened | Ambiguous):
            self._ask_how_to_read(source, request)
        elif is_table(source) and (isinstance(source, str) or source.is_file()):
            offer_import_options(self._window, str(read), partial(self._ask_how_to_read, source, request))
        else:
            self._refused(str(read))

    def _ask_how_to_read(self, source: Path | str, request: Request) -> None:
        dialog = ImportDialog(source, request.options, self._window)
        dialog.accepted.connect(
            lambda: self.open(source, replace(request, options=dialog.options(), names_are_hints=True))
        )
        opened(dialog)

    def _go_on_to(self, document: Document, read: Opened | None = None, unsaved: bool = False) -> None:
        afresh = partial(self.when_safe, partial(self._adopt, document, read, unsaved))
        self._session.flushing.emit()
        if not self.history.document.steps or document.steps or (read and is_document(read.source)):
            afresh()
            return
        text, more = (
            "Use this as a scene for your lesson?",
            "Its steps stay, and Undo brings back the present scene.",
        )
        box = message_box(self._window, QMessageBox.Icon.Question, text, more)
        within = box.addButton("Keep the Lesson", QMessageBox.ButtonRole.AcceptRole)
        apart = box.addButton("Start Afresh", QMessageBox.ButtonRole.ActionRole)
        box.addButton(_BUTTON.Cancel)
        box.setDefaultButton(within)
        within.clicked.connect(partial(self._restage, document, read))
        apart.clicked.connect(lambda: afresh())
        opened(box)

    def _restage(self, scene: Document, read: Opened | None, *_: object) -> None:
        own = self.history.document
        self.origin = read if read and read.reading else None
        self.history.commit(replace(scene, steps=own.steps, title=own.title), "Another scene")
        self.restaged.emit()
        self._session.use_history(self.history)
        self.changed.emit()

    def _adopt(self, document: Document, read: Opened | None = None, unsaved: bool = False) -> None:
        source = read.source if read else None
        self.path = source if isinstance(source, Path) and is_document(source) else None
        self.origin = read if read and read.reading else None
        self.history, self._saved = History(document), None if unsaved else document
        self._stamp = _stamp_of(self.path) if self.path else None
        self._asked_about.clear()
        if isinstance(source, Path):
            remember_file(source)
        self._session.use_history(self.history)
        self.replaced.emit()
        self.changed.emit()

    def _save_to(self, then: Callable[[], object] | None, chosen: Path) -> None:
        path = chosen if is_document(chosen) else chosen.with_name(chosen.name + ".lse")
        # The file dialog has asked only about the name as it was typed.
        if path != chosen and _stamp_of(path):
            self._ask_to_replace(f"{path.name} already exists.", then, path)
        else:
            self._write(then, path)

    def _ask_to_replace(self, why: str, then: Callable[[], object] | None, path: Path) -> None:
        box = message_box(
            self._window, QMessageBox.Icon.Warning, why, "Replacing it loses what it holds now."
        )
        elsewhere = box.addButton("Save As…", QMessageBox.ButtonRole.AcceptRole)
        overwrite = box.addButton("Replace", QMessageBox.ButtonRole.DestructiveRole)
        box.addButton(_BUTTON.Cancel)
        box.setDefaultButton(elsewhere)

        def answered() -> None:
            if box.clickedButton() is elsewhere:
                self.save_as(then)
            elif box.clickedButton() is overwrite:
                self._write(then, path)

        box.finished.connect(answered)
        opened(box)

    def _write(self, then: Callable[[], object] | None, path: Path) -> None:
        self._session.flushing.emit()
        history, document = self.history, self.history.document

        def written() -> None:
            remember_file(path)
            if history is self.history:
                self.path, self._saved, self._stamp = path, document, _stamp_of(path)
                self.autosave.schedule()
                self.changed.emit()
            self._session.said.emit(f"Saved {path.name}.")
            if then:
                self.when_safe(then)

        self.write(partial(save_document, document, path), written)

    def _follow(self) -> None:
        self.autosave.schedule()
        if self.origin and not self.history.in_gesture and self._session.history is self.history:
            doubt = self.origin.ambiguity(self.history.document)
            if doubt and doubt not in self._asked_about:
                self._asked_about.add(doubt)
                self.ask_import_options()

    def _refused(self, reason: str) -> None:
        warn(self._window, reason)

    def _autosave_failed(self, reason: str) -> None:
        self._session.said.emit(f"Autosave failed, so save your work soon. {reason}")


def _stamp_of(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
