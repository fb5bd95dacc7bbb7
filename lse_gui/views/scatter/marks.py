"""Marks over the points: the selection, the point of means, and the prediction."""

import numpy as np

from lse_gui.model.document import Document
from lse_gui.model.numbers import value_text
from lse_gui.model.readout import NO_VALUE, prediction_text
from lse_gui.views.scatter.picking import positions
from lse_gui.views.scatter.points import dot_radius
from lse_gui.views.scatter.stage import Handle, Stage

_MOST_RINGS = 400


def draw_selection(stage: Stage) -> None:
    document, rows, sampled = stage.analysis.document, stage.selection, stage.analysis.sampled
    if not len(rows) or not sampled:
        return
    held = document.held if document.held and len(document.held.grip.rows) else None
    rows = held.grip.rows if held else rows
    some = slice(None, None, -(-len(rows) // _MOST_RINGS))
    x, y = positions(stage, rows[some], some if held else None)
    seen, theme = stage.viewport.shows(x, y), stage.theme
    pixels, radius = stage.viewport.pixels(x[seen], y[seen]), dot_radius(theme, sampled.count)
    if len(rows) <= 30:
        stage.drawing.discs(pixels, radius + theme.px(3), theme.pen("accent", 2))
    else:
        stage.drawing.discs(pixels, radius + 0.5, None, theme.colour("accent"))


def draw_centre(stage: Stage) -> None:
    analysis, theme = stage.analysis, stage.theme
    if (
        not (moments := analysis.moments)
        or analysis.hides_answers
        or not {"mean", "llse"} & set(analysis.shown)
    ):
        return
    centre = stage.viewport.pixels(
        float(moments.means[analysis.x_index]), float(moments.means[analysis.y_index])
    )
    (x, y), reach = centre.tolist(), theme.px(8)
    arms = np.array([[x - reach, y, x + reach, y], [x, y - reach, x, y + reach]])
    stage.drawing.lines(arms, theme.pen("paper", 4.5))
    stage.drawing.lines(arms, theme.pen("ink", 2))
    stage.labels.avoid(lambda: np.repeat(arms.reshape(-1, 2), 2, axis=0))
    stage.name("centre", analysis.say("(E[X], E[Y])"), centre, "neutral", 0.92)


def draw_prediction(stage: Stage) -> None:
    analysis, view, theme = stage.analysis, stage.viewport, stage.theme
    if (point := analysis.prediction_point) is None:
        return
    x = float(point[stage.axes.x])
    across, bottom = float(view.across(x)), view.top + view.height
    stage.drawing.line((across, view.top), (across, bottom), theme.pen("neutral", 1.2, (4.0, 3.0)))
    tab = np.array([[-7, 0], [7, 0], [7, -8], [0, -15], [-7, -8]]) * theme.px(1) + [across, bottom]
    stage.drawing.polygon(tab, None, theme.colour("neutral"))
    stage.labels.avoid_line(np.array([across, view.top]), np.array([across, bottom]))

    def moved(document: Document, to: float, _: float) -> Document:
        to = analysis.nearest_possible_x(to)
        return document.with_display(
            predict_at=(*point[: stage.axes.x].tolist(), to, *point[stage.axes.x + 1 :].tolist())
        )

    stage.handles.append(
        Handle("", x, float(view.data(np.array([across, bottom - theme.px(7)]))[1]), moved, 14)
    )
    where = f"{analysis.say('X')} = {value_text(x, analysis.document.x_axis, 6, 0)}"
    where += ", extrapolated" if analysis.extrapolates(point) else ""
    stage.name(
        "prediction",
        where,
        np.array([across, bottom - theme.px(10)]),
        "warning" if analysis.extrapolates(point) else "neutral",
    )
    named = {NO_VALUE}
    for key, fit in {} if analysis.hides_answers else analysis.fits.items():
        if (text := prediction_text(analysis, key, point)) not in named:
            named.add(text)
            place = view.pixels(x, float(fit(point[None])[0, stage.axes.y]))
            fill = "paper" if analysis.extrapolates(point) else key
            stage.drawing.disc(place, theme.px(4.5), theme.pen(key, 2), theme.colour(fill))
            stage.name(f"prediction {key}", text, place, key)
