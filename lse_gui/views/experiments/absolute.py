"""Why squares: the median and the line of least absolute error beside the mean and the LLSE."""

import numpy as np
from PySide6.QtCore import QRectF

from lse_gui.model.analysis import Analysis
from lse_gui.model.equations import line_text
from lse_gui.model.numbers import located, number
from lse_gui.model.readout import fit_line
from lse_gui.views.chart import Chart
from lse_gui.views.drawing import Drawing
from lse_gui.views.experiments.page import Page
from lse_gui.views.session import Session


class AbsolutePage(Page):
    name = "absolute"
    plot_name = "What one error costs"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.lay_out(shares=(3, 2))

    def show_state(self, analysis: Analysis) -> str:
        best = analysis.absolute or analysis.fit_absolute()
        exact = analysis.sampled or analysis.atoms(10**6)
        digits, spread = (
            analysis.display.digits if exact else 2,
            analysis.estimates.target_moments.sd(analysis.variables.shown_y),
        )
        mean, line = (fit_line(analysis, key).equation.partition(" = ")[2] for key in ("mean", "llse"))
        median = located(best.median, digits, spread, analysis.dust if exact else 0.01 * spread)
        return (
            f"Least squared error:  mean {mean},  line {line}\n"
            f"Least absolute error:  median {median},  "
            f"line {analysis.say(line_text(analysis, best.coefficients, 0.0 if exact else 0.003))}\n"
            f"That line misses by {number(best.error, digits, analysis.dust)} on average."
            + "\nDrag one point far away, and see which line follows it."
            * (analysis.sampled is not None)
        )

    def paint(self, drawing: Drawing, area: QRectF, analysis: Analysis) -> None:
        errors = np.linspace(-3, 3, 31)
        chart = Chart(drawing, area, errors, errors**2, ("error", "what one error costs"))
        chart.line(errors, errors**2, "llse", "squared")
        chart.line(errors, np.abs(errors), "absolute", "absolute")
        chart.name_lines()
