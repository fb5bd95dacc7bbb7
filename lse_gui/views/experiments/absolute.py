"""Why squares: the median and the line of least absolute error beside the mean and the LLSE."""

import numpy as np
from PySide6.QtCore import QRectF

from lse_gui.model.analysis import Analysis
from lse_gui.model.readout import absolute_lines, fit_line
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
        median, best = absolute_lines(analysis, analysis.absolute or analysis.fit_absolute()).values()
        mean, line = (fit_line(analysis, key).equation.partition(" = ")[2] for key in ("mean", "llse"))
        return (
            f"Least squared error:  mean {mean},  line {line}\n"
            f"Least absolute error:  median {median.equation},  line {best.equation}\n"
            f"That line misses by {best.mse} on average."
            + "\nDrag one point far away, and see which line follows it."
            * (analysis.sampled is not None)
        )

    def paint(self, drawing: Drawing, area: QRectF, analysis: Analysis) -> None:
        errors = np.linspace(-3, 3, 31)
        chart = Chart(drawing, area, errors, errors**2, ("error", "what one error costs"))
        chart.line(errors, errors**2, "llse", "squared")
        chart.line(errors, np.abs(errors), "absolute", "absolute")
        chart.name_lines()
