"""The Lesson tab: scenes become steps, which are written up, ordered and saved with the document."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QListWidget, QPlainTextEdit

from lse_gui.model.analysis import Analysis
from lse_gui.model.document import Step
from lse_gui.model.lessons import QUOTABLE, add_step, change_step, move_step, scene_of
from lse_gui.views.session import Session
from lse_gui.views.widgets import STRETCH, SessionView, button, column, holding, named, row, scrolling


class LessonTab(SessionView):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.list = named(QListWidget(), "Steps")
        self.list.currentRowChanged.connect(self.refresh_if_visible)
        self.lines = {part: QLineEdit() for part in ("headline", "prompt", "reveal")}
        for part, line in self.lines.items():
            line.textEdited.connect(partial(self._write, part))
        self.text = named(QPlainTextEdit(tabChangesFocus=True, undoRedoEnabled=False), "Text")
        self.text.setMinimumHeight(40)
        self.text.setPlaceholderText(
            "Mathematics goes between dollar signs, as in $E[Y|X]$. {llse.mse} quotes the scene."
        )
        self.text.setToolTip(f"<p>{QUOTABLE}</p>")
        self.text.textChanged.connect(self._text_typed)
        self.conceal = QCheckBox("Keep the fits hidden until the reveal")
        self.conceal.clicked.connect(self._conceal)
        form = QFormLayout()
        form.setContentsMargins(8, 6, 8, 6)
        for name, field in zip(
            ("Headline", "Text", "To try", "Reveal"),
            (self.lines["headline"], self.text, self.lines["prompt"], self.lines["reveal"]),
            strict=True,
        ):
            form.addRow(name, field)
        self.show_scene = button(
            "Show its scene", self._show_scene, "Put this step's scene on the plots, to change it"
        )
        self.use_scene = button(
            "Use this scene", self._use_scene, "Give this step the scene that is on the plots"
        )
        form.addRow(row(self.conceal, STRETCH, self.show_scene, self.use_scene))
        self._form = holding(form)
        self.add = button("Add this scene", self._add)
        self.up, self.down = button("Up", partial(self._move, -1)), button("Down", partial(self._move, 1))
        self.remove = button("Remove", self._remove)
        self.play = button("Play", self._play)
        self.corner = holding(row(self.add, self.play))
        layout = row(column(self.list, row(self.up, self.down, self.remove), margin=6), scrolling(self._form))
        layout.setStretch(0, 1)
        layout.setStretch(1, 3)
        self.setLayout(layout)

    def refresh(self, analysis: Analysis) -> None:
        if analysis.before_gesture:
            return
        steps, index = self.session.document.steps, self.list.currentRow()
        index = min(max(index, 0), len(steps) - 1)
        with QSignalBlocker(self.list):
            self.list.clear()
            self.list.addItems([f"{i + 1}. {step.headline}" for i, step in enumerate(steps)])
            self.list.setCurrentRow(index)
        for widget in (self._form, self.up, self.down, self.remove, self.play):
            widget.setEnabled(bool(steps))
        step = steps[index] if steps else Step("", "", "", "", analysis.document)
        for part, line in self.lines.items():
            if line.text() != getattr(step, part):
                line.setText(getattr(step, part))
        if self.text.toPlainText() != step.text:
            with QSignalBlocker(self.text):
                self.text.setPlainText(step.text)
        self.conceal.setChecked(bool(step.reveals))

    def _write(self, part: str, text: str) -> None:
        index = self.list.currentRow()
        changed = change_step(self.session.document, index, lambda step: replace(step, **{part: text}))  # type: ignore[arg-type]
        self.session.commit(changed, "Write the step", run=(self, index, part))

    def _text_typed(self) -> None:
        self._write("text", self.text.toPlainText())

    def _conceal(self, on: bool) -> None:
        self.session.edit(
            "Hide the fits",
            change_step,
            self.list.currentRow(),
            lambda step: replace(step, reveals=step.scene.fits.shown if on else frozenset()),
        )

    def _add(self) -> None:
        if self.session.edit("Add a step", add_step):
            self.refresh(self.session.analysis)
            self.list.setCurrentRow(self.list.count() - 1)
            self.lines["headline"].setFocus()
            self.lines["headline"].selectAll()

    def _move(self, by: int) -> None:
        index = self.list.currentRow()
        if 0 <= index + by < self.list.count() and self.session.edit(
            "Move a step", move_step, index, index + by
        ):
            self.list.setCurrentRow(index + by)

    def _remove(self) -> None:
        self.session.edit("Remove a step", change_step, self.list.currentRow(), lambda step: None)

    def _show_scene(self) -> None:
        scene = self.session.document.steps[self.list.currentRow()].scene.with_display(tab="lesson")
        self.session.edit(
            "Show a step", lambda document: replace(scene, steps=document.steps, title=document.title)
        )

    def _use_scene(self) -> None:
        scene = scene_of(self.session.document)
        self.session.edit(
            "Change a step's scene",
            change_step,
            self.list.currentRow(),
            lambda step: replace(step, scene=scene),
        )

    def _play(self) -> None:
        self.session.play_requested.emit(self.list.currentRow())
