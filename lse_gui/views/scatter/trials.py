"""What the experiments add to the scatter."""

from functools import partial

import numpy as np

from lse_gui.model.estimators import ESTIMATORS
from lse_gui.model.experiments.guess import with_handle
from lse_gui.model.experiments.sampling import other_fits
from lse_gui.model.settings import EstimatorKey
from lse_gui.views.scatter.curves import draw_fit, draw_function
from lse_gui.views.scatter.points import dot_radius
from lse_gui.views.scatter.stage import Handle, Stage

_MOST_HELD_OUT = 1500


def draw_truth(stage: Stage) -> None:
    """Under a sample's fits: the model's own, and the fits of other samples."""
    analysis, view = stage.analysis, stage.viewport
    if not (truth := analysis.truth):
        return
    if analysis.document.experiment.name == "sampling":
        for fits in other_fits(analysis):
            for key in analysis.fits:
                if (degree := analysis.degree_of(key)) in fits:
                    x = np.linspace(*view.x_range, 2 if degree < 2 else 17 if degree < 3 else 80)
                    stage.drawing.curve(
                        view.pixels(x, fits[degree](x[:, None])[:, 0]),
                        stage.theme.pen(key, 0, opacity=0.45),
                    )
    keys: list[EstimatorKey] = (
        ["mmse"] if analysis.document.experiment.name == "overfit" else list(truth.fits)
    )
    for key in keys:
        if not isinstance(fit := truth.fit(key), Exception):
            draw_fit(stage, fit, key, f"true {ESTIMATORS[key].name}", faint=True)


def draw_held_out(stage: Stage) -> None:
    sampled = stage.analysis.sampled
    if sampled and sampled.held_out.count:
        pixels = stage.axes.dots(sampled.held_out.span(0, _MOST_HELD_OUT).parts()).pixels
        stage.drawing.discs(
            pixels, dot_radius(stage.theme, len(pixels)), stage.theme.pen("neutral", 0, opacity=0.6)
        )


def draw_newest(stage: Stage) -> None:
    sampled = stage.analysis.sampled
    if stage.analysis.document.experiment.name == "online" and sampled and sampled.count:
        pool = sampled.at_rest
        newest = stage.axes.dots(pool.span(pool.count - 1, pool.count).parts()).pixels
        stage.drawing.discs(newest, stage.theme.px(9), stage.theme.pen("accent", 2.2))


def draw_absolute(stage: Stage) -> None:
    if best := stage.analysis.absolute:
        draw_function(stage, lambda x: np.full(len(x), best.median), "median", "median")
        draw_function(stage, best.line, "absolute", "least absolute error")


def draw_guess(stage: Stage) -> None:
    analysis, theme = stage.analysis, stage.theme
    if not (guess := analysis.guess):
        return
    draw_function(
        stage,
        guess.function,
        "guess",
        "your guess",
        jumps=guess.degree is None,
    )
    for index, (x, y) in enumerate(analysis.document.experiment.guess.handles):
        place = stage.viewport.pixels(x, y)
        stage.drawing.disc(place, theme.px(7), theme.pen("guess", 2.4), theme.colour("paper"))
        stage.labels.avoid(np.tile(place, (8, 1)))
        stage.handles.append(Handle("Move the guess", x, y, partial(with_handle, analysis, index), 14))
