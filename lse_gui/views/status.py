"""The status bar: which rows are used, a hint or a message, and the progress of a long job."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QToolButton

from lse_gui.model.analysis import Analysis
from lse_gui.model.numbers import counted
from lse_gui.model.remarks import rows_summary
from lse_gui.views.backlog import ALWAYS_LIVE
from lse_gui.views.dialogs import show_left_out
from lse_gui.views.drawing import RIGHT
from lse_gui.views.session import Session
from lse_gui.views.widgets import Line, SessionView, button, holding, label, row
from lse_gui.views.worker import Worker

_MESSAGE_MS, _PATIENCE_MS = 7000, 100


class Status(SessionView):
    def __init__(self, session: Session, workers: Mapping[str, Worker]) -> None:
        super().__init__(session)
        self._workers: dict[Worker, str] = {}
        self._hint = ""
        self._shown: object = None
        self.rows = QToolButton(autoRaise=True)
        self.rows.setToolTip("List the rows that are left out")
        self.rows.clicked.connect(self._list_rows)
        self.message = Line()
        self.message.setAlignment(RIGHT)
        self._doing, self.bar = label(), QProgressBar(textVisible=False)
        self.bar.setMaximumSize(160, 14)
        self.cancel = button("Cancel", self._cancel)
        self.cancel.setFlat(True)
        self.cancel.setProperty(ALWAYS_LIVE, True)
        self.progress = holding(row(self._doing, self.bar, self.cancel))
        # It asks for no height, or the plots would shift each time that it appears.
        self.progress.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self.progress.hide()
        layout = row(self.rows, self.message, self.progress)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setContentsMargins(2, 0, 8, 0)

        self._expiry = QTimer(self, singleShot=True, interval=_MESSAGE_MS)
        self._expiry.timeout.connect(self._show_hint)
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(self.progress.show)
        self._idle = QTimer(self, singleShot=True, interval=0)
        self._idle.timeout.connect(self._hide_progress)
        session.said.connect(self.say)
        session.selection_changed.connect(self.refresh_if_visible)
        session.worker_added.connect(self._watch)
        for name, worker in workers.items():
            self._watch(worker, name)

    def refresh(self, analysis: Analysis) -> None:
        selected = len(self.session.selection)
        text = rows_summary(analysis) + (f" · {counted(selected, 'row')} selected" if selected else "")
        if analysis.document.draft is not None:
            text = "Out of date: the model's text has a mistake"
        if (text, self.width(), self.session.theme) != self._shown:
            self._shown = text, self.width(), self.session.theme
            text = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, round(0.6 * self.width()))
            self.rows.setText(text.replace("&", "&&"))

    def hint(self, text: str) -> None:
        self._hint = text
        if not self._expiry.isActive():
            self._show_hint()

    def say(self, text: str) -> None:
        self.message.setForegroundRole(QPalette.ColorRole.Link)
        self.message.set_text(text)
        self._expiry.start()

    def _watch(self, worker: Worker, name: str = "Working") -> None:
        self._workers[worker] = name
        worker.busy_changed.connect(self._follow_workers)
        worker.progressed.connect(self._show_progress)

    def _show_hint(self) -> None:
        self.message.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        self.message.set_text(self._hint)

    def _list_rows(self, *_: object) -> None:
        show_left_out(self, self.session)

    def _follow_workers(self) -> None:
        if doing := next((name for worker, name in self._workers.items() if worker.busy), None):
            self._doing.setText(doing)
            self.bar.setRange(0, 0)
            self._idle.stop()
            if not self._patience.isActive():
                self._patience.start()
        else:
            # The frames of a slow drag follow each other closely, and the bar should not flicker.
            self._idle.start()

    def _hide_progress(self) -> None:
        self._patience.stop()
        self.progress.hide()

    def _show_progress(self, done: float) -> None:
        self.bar.setRange(0, 1000 if done else 0)
        self.bar.setValue(round(1000 * done))

    def _cancel(self) -> None:
        for worker in self._workers:
            if worker is self.session.worker:
                self.session.abandon()
            else:
                worker.cancel()
