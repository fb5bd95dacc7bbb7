"""Which file the work belongs to: opening, saving, and never dropping unsaved work unasked."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from lse_gui.files.documents import load_document, save_document
from lse_gui.files.opening import Opened, Request, is_document, open_source
from lse_gui.files.tables import ImportOptions
from lse_gui.model.document import Document
from lse_gui.model.history import History, has_unsaved_work
from lse_gui.views.autosave import Autosave, Copy
from lse_gui.views.dialogs import ask_path, message_box, opened, warn
from lse_gui.views.session import Session
from lse_gui.views.state import preferences
from lse_gui.views.worker import Worker

_OPENABLE = [
    "Tables, models and documents (*.csv *.tsv *.txt *.dat *.xlsx *.xlsm *.xls *.ods *.model *.lse)",
    "All files (*)",
]
_MOST_RECENT = 8
_BUTTON = QMessageBox.StandardButton


def recent_files() -> list[Path]:
    return [Path(line) for line in str(preferences().value("recent", "")).splitlines()]


class Keeper(QObject):
    # The work was saved, or other work took its place.
    changed = Signal()
    replaced = Signal()
    recovered = Signal()

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        # The user's own work. A demo lends the session another history for a while.
        self.history = session.history
        self.path: Path | None = None
        self.origin: Opened | None = None
        self._saved: Document | None = session.document
        self._asked_about: set[str] = set()
        self.reader, self.writer = Worker(self), Worker(self)
        self.autosave = Autosave(self, lambda: self.history.document if self.unsaved else None)
        for worker in (self.reader, self.writer):
            worker.refused.connect(self._refused)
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
        self.when_safe(partial(self._adopt, document))

    def ask_to_open(self) -> None:
        ask_path(self._window, "Open", _OPENABLE, self.open)

    def open(self, source: Path | str, request: Request | None = None) -> None:
        """Reads first and asks afterwards, so a file that cannot be read costs nothing."""
        self.reader.start(partial(open_source, source, request or Request()), self._read)

    def ask_import_options(self, read: Opened | None = None) -> None:
        from lse_gui.views.import_dialog import ImportDialog

        if read := read or self.origin:
            dialog = ImportDialog(read.source, read.request.options, self._window)
            dialog.accepted.connect(lambda: self._read_again(read, dialog.options()))
            opened(dialog)

    def save(self, then: Callable[[], object] | None = None) -> None:
        if self.path:
            self._write(then, self.path)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        name = Path(self.history.document.title).stem.replace("/", " ") + ".lse"
        ask_path(self._window, "Save", ["lse-gui document (*.lse)"], partial(self._write, then), name)

    def recover(self, copy: Copy) -> None:
        def adopt(document: Document) -> None:
            self._adopt(document)
            self._saved = None
            self.autosave.adopt(copy)
            self.recovered.emit()
            self.changed.emit()

        self.reader.start(
            partial(load_document, copy.path), lambda document: self.when_safe(partial(adopt, document))
        )

    def when_safe(self, then: Callable[[], object]) -> None:
        self._session.flushing.emit()
        self.writer.finish()
        if not self.unsaved:
            then()
            return
        text = f"Save the changes to {self.history.document.title}?"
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

    def _read(self, read: Opened) -> None:
        if doubt := read.ambiguity(read.document):
            self._asked_about.add(doubt)
            self.ask_import_options(read)
        else:
            self.when_safe(partial(self._adopt, read.document, read))

    def _read_again(self, read: Opened, options: ImportOptions) -> None:
        chosen = (self.history.document if read is self.origin else read.document).variables
        self.open(
            read.source, replace(read.request, x=chosen.x, y=chosen.y, options=options, names_are_hints=True)
        )

    def _adopt(self, document: Document, read: Opened | None = None) -> None:
        source = read.source if read else None
        self.path = source if isinstance(source, Path) and is_document(source) else None
        self.origin = read if read and read.reading else None
        self.history, self._saved = History(document), document
        self._asked_about.clear()
        if isinstance(source, Path):
            _remember(source)
        self._session.use_history(self.history)
        self.replaced.emit()
        self.changed.emit()

    def _write(self, then: Callable[[], object] | None, path: Path) -> None:
        if path.suffix.lower() != ".lse":
            path = path.with_name(path.name + ".lse")
        self._session.flushing.emit()
        history, document = self.history, self.history.document

        def written(_: None) -> None:
            _remember(path)
            if history is self.history:
                self.path, self._saved = path, document
                self.autosave.schedule()
                self.changed.emit()
            if then:
                self.when_safe(then)

        self.writer.finish()
        self.writer.start(partial(save_document, document, path), written)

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


def _remember(path: Path) -> None:
    recent = dict.fromkeys([path.resolve(), *recent_files()])
    preferences().setValue("recent", "\n".join(map(str, list(recent)[:_MOST_RECENT])))
