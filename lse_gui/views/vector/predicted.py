"""With many observations: each actual value against its prediction."""

import numpy as np
from PySide6.QtCore import QRectF

from lse_gui.model.analysis import Analysis
from lse_gui.model.estimators import ESTIMATORS
from lse_gui.views.chart import Chart
from lse_gui.views.drawing import Drawing
from lse_gui.views.scatter.points import dot_radius
from lse_gui.views.session import Session
from lse_gui.views.vector.caption import draw_caption, points_to_plot
from lse_gui.views.widgets import Canvas


class PredictedCanvas(Canvas):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setAccessibleName("Actual values against their predictions")

    def draw(self, drawing: Drawing, analysis: Analysis) -> None:
        theme, target, fits = drawing.theme, analysis.variables.shown_y, analysis.fits
        rows, how_many = points_to_plot(analysis)
        key = (
            analysis.display.residuals_of if analysis.display.residuals_of in fits else next(iter(fits), None)
        )
        if rows is None or key is None:
            drawing.text(
                QRectF(self.rect()),
                "There are no points to plot." if key else "No fit is showing.",
                "neutral",
            )
            return
        caption = f"Actual against the {ESTIMATORS[key].name} from all the observations{how_many}."
        self.setAccessibleDescription(caption)
        area = draw_caption(drawing, QRectF(self.rect()), caption)
        predicted, actual = fits[key](rows.x)[:, target], rows.y[:, target]
        predicted, actual = predicted[~np.isnan(predicted)], actual[~np.isnan(predicted)]
        both = np.append(predicted, actual)
        chart = Chart(
            drawing, area, both, both, (analysis.say(analysis.symbol(key)), analysis.axis_title("Y"))
        )
        points = chart.pixels(predicted, actual)
        if analysis.display.residuals != "none":
            drawing.lines(
                np.hstack([points, chart.pixels(predicted, predicted)]), theme.pen(key, 0, opacity=0.6)
            )
        drawing.discs(points, dot_radius(theme, len(points)), None, theme.colour("points", 0.65))
        chart.labels.avoid(points[:300])
        chart.line(np.array(chart.viewport.x_range), np.array(chart.viewport.x_range), key, "no error")
        chart.name_lines()
