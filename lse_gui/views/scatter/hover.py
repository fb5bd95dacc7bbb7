"""What the pointer is on: a row and its residual, or a group mean and the count behind it."""

from functools import partial
from typing import NamedTuple

import numpy as np

from lse_gui.arrays import Floats
from lse_gui.estimation.estimates import ConditionalFit
from lse_gui.estimation.groups import GroupMeans
from lse_gui.model.numbers import counted, number, value_text
from lse_gui.views.scatter.residuals import shown_errors
from lse_gui.views.scatter.stage import Stage

_REACH = 9


class Hover(NamedTuple):
    place: Floats
    text: str
    # The estimate whose error this is part of, and the pixel height of its value.
    role: str | None = None
    fitted: float | None = None


def hover_at(stage: Stage, pointer: Floats) -> Hover | None:
    found = [hover for hover in (_group_mean(stage, pointer), _row(stage, pointer)) if hover]
    if len(found) == 2 and np.abs(found[0].place - found[1].place).max() < stage.theme.px(_REACH):
        return found[1]._replace(text=f"{found[1].text}\n{found[0].text}")
    return min(found, key=lambda hover: float(np.abs(hover.place - pointer).max()), default=None)


def draw_hover(stage: Stage, hover: Hover) -> None:
    theme = stage.theme
    if hover.role and hover.fitted is not None:
        stage.drawing.line(hover.place, (hover.place[0], hover.fitted), theme.pen(hover.role, 3))
    stage.drawing.disc(hover.place, theme.px(8), theme.pen("ink", 1.4))
    stage.pending.append(
        partial(stage.labels.put, "hover", hover.text, hover.place[None], "ink", 0.95, boxed=True)
    )


def _row(stage: Stage, pointer: Floats) -> Hover | None:
    dots, analysis = stage.dots, stage.analysis
    if dots is None or not len(dots.y):
        return None
    distances = np.hypot(*(dots.pixels - pointer).T)
    nearest = int(distances.argmin())
    if distances[nearest] > stage.theme.px(_REACH):
        return None
    document, (across, down) = analysis.document, stage.viewport.per_pixel
    x, y = float(dots.x[nearest, stage.axes.x]), float(dots.y[nearest])
    text = f"({value_text(x, document.x_axis, 6, 100 * across)}, "
    text += f"{value_text(y, document.y_axis, 6, 100 * down)})"
    if errors := shown_errors(stage):
        role, estimate = errors
        fitted = float(estimate(dots.x[nearest : nearest + 1])[0])
        if np.isfinite(fitted):
            text += f"\nresidual {number(y - fitted, 3, analysis.dust)}, one part of the error vector"
            return Hover(dots.pixels[nearest], text, role, float(stage.viewport.down(fitted)))
    return Hover(dots.pixels[nearest], text)


def _group_mean(stage: Stage, pointer: Floats) -> Hover | None:
    analysis, view = stage.analysis, stage.viewport
    fit = analysis.fits.get("mmse")
    if not isinstance(fit, ConditionalFit) or not isinstance(fit.means, GroupMeans):
        return None
    if analysis.hides_answers or analysis.document.is_vector:
        return None
    (starts, stops), means = fit.means.spans(), fit.means.means[:, stage.axes.y]
    places = np.column_stack([np.clip(pointer[0], view.across(starts), view.across(stops)), view.down(means)])
    distances = np.hypot(*(places - pointer).T)
    group = int(distances.argmin())
    if distances[group] > stage.theme.px(_REACH):
        return None
    document, digits, (across, down) = analysis.document, analysis.display.digits, view.per_pixel
    start, stop = (
        value_text(float(x[group]), document.x_axis, digits, 100 * across) for x in (starts, stops)
    )
    where = analysis.say("X") + (f" from {start} to {stop}" if analysis.bins else f" = {start}")
    mean = value_text(float(means[group]), document.y_axis, digits, 100 * down, analysis.dust)
    return Hover(
        places[group], f"mean {mean} of {counted(int(fit.means.sums.counts[group]), 'row')}\nwith {where}"
    )
