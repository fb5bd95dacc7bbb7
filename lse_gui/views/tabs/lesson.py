"""The Lesson tab: scenes become steps, which are written up, ordered and saved with the document."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QListWidget, QPlainTextEdit, QStackedLayout

from lse_gui.model.analysis import Analysis
from lse_gui.model.lessons import QUOTABLE, add_step, change_step, move_step, with_scene
from lse_gui.views.session import Session
from lse_gui.views.widgets import (
    STRETCH,
    Choice,
    SessionView,
    button,
    column,
    holding,
    label,
    named,
    row,
    scrolling,
)

_UNDER_THE_PLOTS = [
    ("none", "No tab"),
    *((name.lower(), f"{name} tab") for name in ("Fits", "Working", "Data", "Model", "Experiments")),
]
_HOW_TO_START = (
    "A lesson is a row of scenes with your words over them, saved in one file to hand out.\n\n"
    "Set up the plots as the class should see them, then press Add this scene."
)


class LessonTab(SessionView):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.list = named(QListWidget(), "Steps")
        self.list.currentRowChanged.connect(self.refresh_if_visible)
        self.lines = {part: QLineEdit() for part in ("headline", "prompt", "reveal")}
        self.lines["prompt"].setPlaceholderText("A question, or something to drag")
        self.lines["reveal"].setPlaceholderText("The answer, which the next click shows")
        for part, line in self.lines.items():
            line.setAccessibleName(part.capitalize())
            line.textEdited.connect(partial(self._write, part))
        self.text = named(QPlainTextEdit(tabChangesFocus=True, undoRedoEnabled=False), "Text")
        self.text.setMinimumHeight(40)
        self.text.setPlaceholderText(
            "Mathematics goes between dollar signs, as in $E[Y|X]$. {llse.mse} quotes the scene."
        )
        self.text.setToolTip(f"<p>{QUOTABLE}</p>")
        self.text.textChanged.connect(self._text_typed)
        self.conceal = QCheckBox("Hide the fits until the reveal")
        self.under = Choice("What the step shows under the plots", self._set_tab, _UNDER_THE_PLOTS)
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
        form.addRow(row(self.under, self.conceal, STRETCH, self.show_scene, self.use_scene))
        self.add = button("Add this scene", self._add)
        self.up, self.down = button("Up", partial(self._move, -1)), button("Down", partial(self._move, 1))
        self.remove = button("Remove", self._remove)
        self.play = button("Play", self._play, "Play the lesson from the chosen step")
        self.corner = holding(row(self.add, self.play))
        layout = row(
            column(self.list, row(self.up, self.down, self.remove), margin=6), scrolling(holding(form))
        )
        layout.setStretch(0, 1)
        layout.setStretch(1, 3)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(scrolling(holding(column(label(_HOW_TO_START, wrap=True), STRETCH, margin=14))))
        self._pages.addWidget(holding(layout))
        session.trailing.connect(self.refresh_if_visible)

    def refresh(self, analysis: Analysis) -> None:
        if self.session.history.in_gesture:
            return
        steps, index = self.session.document.steps, self.list.currentRow()
        index = min(max(index, 0), len(steps) - 1)
        with QSignalBlocker(self.list):
            self.list.clear()
            self.list.addItems([f"{i + 1}. {step.headline}" for i, step in enumerate(steps)])
            self.list.setCurrentRow(index)
        self._pages.setCurrentIndex(int(bool(steps)))
        self.play.setEnabled(bool(steps))
        if not steps:
            return
        step = steps[index]
        self.up.setEnabled(index > 0)
        self.down.setEnabled(index + 1 < len(steps))
        self.under.set_value(step.scene.display.tab)
        self.conceal.setEnabled(bool(step.reveal))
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

    def _set_tab(self, tab: str) -> None:
        self.session.edit(
            "Change a step's tab",
            change_step,
            self.list.currentRow(),
            lambda step: replace(step, scene=step.scene.with_display(tab=tab)),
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
        document = self.session.document
        self.session.edit(
            "Change a step's scene",
            change_step,
            self.list.currentRow(),
            lambda step: with_scene(step, document),
        )

    def _play(self) -> None:
        self.session.play_requested.emit(self.list.currentRow())
