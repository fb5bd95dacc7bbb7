"""The cost of every constant, or of every line, with the guess as a ring that can be dragged over it."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QMouseEvent

from lse_gui.arrays import Floats
from lse_gui.errors import Undefined
from lse_gui.estimation.exact import rationals
from lse_gui.model.analysis import Analysis
from lse_gui.model.experiments.guess import Comparison, with_coefficients
from lse_gui.views.chart import Chart
from lse_gui.views.drawing import Drawing
from lse_gui.views.experiments.page import Plot
from lse_gui.views.session import Session

_LEVELS = (0.25, 0.5, 0.8, 1.15, 1.55)
Framing = Callable[[Floats, Floats, tuple[str, str]], Chart]


class CostMap(Plot):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "guess", self._draw_map)
        self.chart: Chart | None = None
        # What the chart frames, which holds still while the ring is dragged.
        self._framed: tuple[Floats, Floats] | None = None
        self._dragged_from: Analysis | None = None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        analysis, at = self.session.analysis, np.array(event.position().toTuple())
        movable = analysis.document is self.session.document and analysis.document.experiment.guess.handles
        if (
            movable
            and event.button() == Qt.MouseButton.LeftButton
            and self.chart
            and self.chart.viewport.holds(at)
        ):
            self._dragged_from = analysis
            self._move_to(at)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.session.history.in_gesture:
            self._move_to(np.array(event.position().toTuple()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        dragged, self._dragged_from = self._dragged_from, None
        if dragged and self.session.history.in_gesture:
            self.session.commit(self.session.document, "Move the guess")

    def _move_to(self, at: Floats) -> None:
        if (analysis := self._dragged_from) and self.chart:
            view, document = self.chart.viewport, analysis.document
            place = np.clip(view.data(at), *np.array([view.x_range, view.y_range]).T)
            coefficients = rationals(place[: len(document.experiment.guess.handles)])
            self.session.preview(with_coefficients(analysis, document, coefficients))

    def _draw_map(self, drawing: Drawing, area: QRectF, analysis: Analysis) -> None:
        def framing(x: Floats, y: Floats, titles: tuple[str, str]) -> Chart:
            if not (self._dragged_from and self._framed):
                self._framed = x, y
            self.chart = Chart(drawing, area, *self._framed, titles)
            return self.chart

        guess, self.chart = analysis.guess, None
        if analysis.hides_answers:
            raise Undefined("The map of the cost is hidden with the answers.")
        if not guess or guess.degree not in (0, 1):
            raise Undefined("The cost is mapped for a constant or a line.")
        (_constants if guess.degree == 0 else _lines)(drawing, framing, analysis, guess)


def _constants(drawing: Drawing, framing: Framing, analysis: Analysis, guess: Comparison) -> None:
    moments, target = analysis.estimates.target_moments, analysis.variables.shown_y
    mean, sd, mine = float(moments.means[target]), moments.sd(target), float(guess.function(np.zeros(1))[0])
    constants = mean + np.linspace(-1, 1, 41) * max(2 * sd, abs(mine - mean))
    costs = sd**2 + (constants - mean) ** 2
    chart = framing(constants, np.append(costs, 0), ("the constant a", "MSE"))
    chart.line(constants, costs, "mean")
    drawing.disc(chart.pixels(mean, sd**2), drawing.theme.px(4), None, drawing.theme.colour("mean"))
    chart.ring(mine, float(guess.mse), "guess")


def _lines(drawing: Drawing, framing: Framing, analysis: Analysis, guess: Comparison) -> None:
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
    titles = "intercept a", analysis.say("slope b, with contours of the MSE of a + bX")
    chart = framing(np.append(a + intercepts, mine[0]), np.append(b + slopes, mine[1]), titles)
    for ring in chart.pixels(a + intercepts, b + slopes):
        drawing.curve(ring, theme.pen("llse", 0, opacity=0.7))
    drawing.disc(chart.pixels(a, b), theme.px(4), None, theme.colour("llse"))
    chart.ring(mine[0], mine[1], "guess")
