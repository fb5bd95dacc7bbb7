"""The scatter's layers, from the bottom up. A new one is a function of the stage and a line here."""

from collections.abc import Callable

from lse_gui.views.scatter import curves, law, marks, residuals, trials
from lse_gui.views.scatter.stage import Stage

Layer = Callable[[Stage], None]

UNDER_POINTS: tuple[Layer, ...] = (
    law.draw_law,
    trials.draw_truth,
    residuals.draw_residuals,
    trials.draw_held_out,
)
OVER_POINTS: tuple[Layer, ...] = (
    law.draw_slice,
    trials.draw_absolute,
    curves.draw_fits,
    trials.draw_newest,
    marks.draw_centre,
    marks.draw_selection,
    marks.draw_prediction,
    trials.draw_guess,
)
