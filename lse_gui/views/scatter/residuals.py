"""The vertical errors of one estimate, as sticks or as true squares."""

from collections.abc import Callable

import numpy as np

from lse_gui.arrays import Floats
from lse_gui.views.scatter.stage import Stage
from lse_gui.views.scatter.viewport import Viewport

_MOST_SQUARES = 2000
# Beyond this many, squares are outlines: so many fills would only make one blot.
_MOST_FILLED = 300


def shown_errors(stage: Stage) -> tuple[str, Callable[[Floats], Floats]] | None:
    """The estimate whose residuals are on show: its role, and its values at rows of observations."""
    analysis = stage.analysis
    if (guess := analysis.guess) and stage.highlight in (None, "guess"):
        return "guess", lambda x: guess.function(x[:, 0])
    fits = {} if analysis.hides_answers else analysis.fits
    for key in (stage.highlight, analysis.display.residuals_of, *fits):
        if key in fits:
            fit = fits[key]
            return key, lambda x: fit(x)[:, stage.axes.y]  # noqa: B023
    return None


def draw_residuals(stage: Stage) -> None:
    style = stage.analysis.display.residuals
    if stage.highlight and stage.pointer is None and style == "none":
        style = "sticks"
    if style == "none" or not (errors := shown_errors(stage)):
        return
    view, theme, dots = stage.viewport, stage.theme, stage.dots
    if dots is None:
        stage.name(
            "residuals", "Zoom in to see the residuals", np.array([view.left + 2, view.top + 2]), "neutral"
        )
        return
    if not len(dots.y):
        return
    role, estimate = errors
    across, down, fitted = *dots.pixels.T, view.down(estimate(dots.x))
    known = ~np.isnan(fitted)
    across, down, fitted = across[known], down[known], fitted[known]
    few = len(across) <= _MOST_FILLED
    with stage.drawing.crisp():
        if style == "squares" and len(across) <= _MOST_SQUARES:
            side = np.abs(down - fitted)
            left = np.where(across + side > view.left + view.width, across - side, across)
            squares = np.column_stack([left, np.minimum(down, fitted), side, side])
            stage.drawing.boxes(
                squares,
                theme.pen(role, 0, opacity=0.55 if few else 0.3),
                theme.colour(role, _fill_opacity(side, view)) if few else None,
            )
        if few or style == "sticks" or len(across) > _MOST_SQUARES:
            pen = theme.pen(role, 1.6 if few else 0, opacity=0.75 if few else 0.5)
            stage.drawing.lines(np.column_stack([across, down, across, fitted]), pen)


def _fill_opacity(sides: Floats, view: Viewport) -> float:
    """Fainter where the squares lie many deep, so that the points still show through."""
    depth = float(np.minimum(sides, view.height) @ np.minimum(sides, view.width)) / (view.width * view.height)
    return max(0.01, round(0.11 / max(1.0, 2 * depth), 2))
