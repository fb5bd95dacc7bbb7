"""The scatter's layers, from the bottom up. A new one is a function of the stage and a line here."""

from collections.abc import Callable

from lse_gui.views.scatter import curves, marks, residuals
from lse_gui.views.scatter.stage import Stage

Layer = Callable[[Stage], None]

UNDER_POINTS: tuple[Layer, ...] = (residuals.draw_residuals, marks.draw_excluded)
OVER_POINTS: tuple[Layer, ...] = (
    curves.draw_fits,
    marks.draw_centre,
    marks.draw_selection,
    marks.draw_prediction,
)
