"""Your guess: its shape, how it is marked, and the cost over every line."""

import msgspec
from PySide6.QtWidgets import QCheckBox, QLineEdit

from lse_gui.model.analysis import Analysis
from lse_gui.model.equations import trusted_digits
from lse_gui.model.experiments.marking import guess_text, verdict
from lse_gui.model.experiments.setup import with_guess_shape
from lse_gui.model.numbers import number
from lse_gui.views.experiments.cost_map import CostMap
from lse_gui.views.experiments.page import Page
from lse_gui.views.session import Session
from lse_gui.views.widgets import STRETCH, Choice, named, row

_SHAPES = [("constant", "A constant"), ("line", "A line"), ("parabola", "A parabola"), ("typed", "Type it")]


class GuessPage(Page):
    name = "guess"
    plot_name = "The cost of every guess"

    def __init__(self, session: Session) -> None:
        super().__init__(session, CostMap(session))
        self.shape = Choice("The shape of the guess", self._reshape, _SHAPES)
        self.formula = named(QLineEdit(placeholderText="1 + 2 X"), "Your guess as a formula")
        self.formula.textEdited.connect(self._typed)
        self.hide_answers = QCheckBox("Hide answers")
        self.hide_answers.clicked.connect(self._hide)
        controls = row(self.shape, self.formula, self.hide_answers, STRETCH)
        controls.setStretch(1, 1)
        self.lay_out(controls, shares=(3, 2))

    def show_state(self, analysis: Analysis) -> str:
        experiment = self.session.document.experiment
        self.shape.set_value(experiment.guess.shape)
        self.formula.setVisible(experiment.guess.shape == "typed")
        if self.formula.text() != experiment.guess.text:
            self.formula.setText(experiment.guess.text)
        self.hide_answers.setChecked(experiment.hide_answers)
        if not (guess := analysis.guess):
            return str(analysis.guess_or_reason)
        digits = trusted_digits(analysis, 1e-3 if guess.geometry.blurred else 0)
        best = "" if analysis.hides_answers else f", and the best has {number(guess.best_mse, digits)}"
        written = guess_text(analysis, guess)
        subject = written if experiment.guess.shape == "typed" else f"Your guess, {written},"
        cost = f"{subject} has MSE {number(guess.mse, digits)}{best}."
        return f"{cost}\n{verdict(analysis, guess)}"

    def _reshape(self, shape: str) -> None:
        self.session.edit("Shape of the guess", with_guess_shape, shape)
        if shape == "typed":
            self.formula.setFocus()

    def _typed(self, text: str) -> None:
        document = self.session.document
        guess = msgspec.structs.replace(document.experiment.guess, text=text)
        self.session.commit(document.with_experiment(guess=guess), "Type a guess", run=self)

    def _hide(self, on: bool) -> None:
        self.change("Hide answers", hide_answers=on)
