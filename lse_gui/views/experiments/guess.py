"""Your guess: its shape, how it is marked, and the cost over every line."""

import msgspec
import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QCheckBox, QLineEdit

from lse_gui.errors import Undefined
from lse_gui.model.analysis import Analysis
from lse_gui.model.equations import trusted_digits
from lse_gui.model.experiments.guess import Comparison
from lse_gui.model.experiments.marking import guess_text, verdict
from lse_gui.model.experiments.setup import with_guess_shape
from lse_gui.model.numbers import number
from lse_gui.views.chart import Chart
from lse_gui.views.drawing import Drawing
from lse_gui.views.experiments.page import Page
from lse_gui.views.session import Session
from lse_gui.views.widgets import STRETCH, Choice, named, row

_SHAPES = [("constant", "A constant"), ("line", "A line"), ("parabola", "A parabola"), ("typed", "Type it")]
_LEVELS = (0.25, 0.5, 0.8, 1.15, 1.55)


class GuessPage(Page):
    name = "guess"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.shape = Choice("The shape of the guess", self._reshape, _SHAPES)
        self.formula = named(QLineEdit(placeholderText="1 + 2*X"), "Your guess as a formula")
        self.formula.textEdited.connect(self._typed)
        self.hide_answers = QCheckBox("Hide answers")
        self.hide_answers.clicked.connect(self._hide)
        self.lay_out(row(self.shape, self.formula, self.hide_answers, STRETCH), shares=(3, 2))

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
        cost = f"{guess_text(analysis, guess)} has MSE {number(guess.mse, digits)}{best}."
        return f"{cost}\n{verdict(analysis, guess)}"

    def paint(self, drawing: Drawing, area: QRectF, analysis: Analysis) -> None:
        guess = analysis.guess
        if analysis.hides_answers or not guess or guess.degree not in (0, 1):
            raise Undefined(
                "The map of the cost is hidden with the answers."
                if analysis.hides_answers
                else "The cost is mapped for a constant or a line."
            )
        (_constants if guess.degree == 0 else _lines)(drawing, area, analysis, guess)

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


def _constants(drawing: Drawing, area: QRectF, analysis: Analysis, guess: Comparison) -> None:
    moments, target = analysis.estimates.target_moments, analysis.variables.shown_y
    mean, sd, mine = float(moments.means[target]), moments.sd(target), float(guess.function(np.zeros(1))[0])
    constants = mean + np.linspace(-1, 1, 41) * max(2 * sd, abs(mine - mean))
    costs = sd**2 + (constants - mean) ** 2
    chart = Chart(drawing, area, constants, np.append(costs, 0), ("the constant a", "MSE"))
    chart.line(constants, costs, "mean")
    drawing.disc(chart.pixels(mean, sd**2), drawing.theme.px(4), None, drawing.theme.colour("mean"))
    chart.ring(mine, float(guess.mse), "guess")


def _lines(drawing: Drawing, area: QRectF, analysis: Analysis, guess: Comparison) -> None:
    """The cost is the least cost plus a quadratic form, so its contours are ellipses."""
    moments, theme = analysis.estimates.moments, drawing.theme
    if not guess.polynomial or not moments.sd(0) or not moments.sd(analysis.y_index):
        raise Undefined("The cost has no single lowest point here.")
    (a, b), mine = (
        [float(c) for c in polynomial.coefficients]
        for polynomial in (
            analysis.estimates.polynomial(1).polynomials[analysis.variables.shown_y],
            guess.polynomial,
        )
    )
    turn, sizes = np.linspace(0, 2 * np.pi, 49), np.array(_LEVELS)[:, None] * moments.sd(analysis.y_index)
    slopes = sizes * np.sin(turn) / moments.sd(0)
    intercepts = sizes * np.cos(turn) - slopes * float(moments.means[0])
    titles = "intercept a", analysis.say("slope b: contours of the MSE of a + bX")
    chart = Chart(drawing, area, np.append(a + intercepts, mine[0]), np.append(b + slopes, mine[1]), titles)
    for ring in chart.pixels(a + intercepts, b + slopes):
        drawing.curve(ring, theme.pen("llse", 0, opacity=0.7))
    drawing.disc(chart.pixels(a, b), theme.px(4), None, theme.colour("llse"))
    chart.ring(mine[0], mine[1], "guess")
