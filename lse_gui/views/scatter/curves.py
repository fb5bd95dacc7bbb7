"""Each fit as a curve with its name on it."""

from collections.abc import Callable

import numpy as np

from lse_gui.arrays import Floats, Mask
from lse_gui.estimation.estimates import ConditionalFit, Fit, PolynomialFit
from lse_gui.estimation.groups import GroupMeans
from lse_gui.model.analysis import Analysis
from lse_gui.model.estimators import ESTIMATORS
from lse_gui.model.settings import EstimatorKey
from lse_gui.model.slicing import CURVE_POINTS
from lse_gui.views.scatter.stage import Stage
from lse_gui.views.scatter.viewport import Viewport

_MOST_JOINED = 30
_NAMED_AT = np.array([0.97, 0.88, 0.78, 0.66, 0.03, 0.14, 0.5])


def draw_fits(stage: Stage) -> None:
    analysis = stage.analysis
    if analysis.hides_answers:
        return
    # A continuous conditional mean goes underneath and wider, so that a line on top of it still shows.
    names = _names(analysis)
    for key, fit in sorted(analysis.fits.items(), key=lambda item: not _is_continuous(item[1])):
        draw_fit(stage, fit, key, names.get(key, ""))


def _names(analysis: Analysis) -> dict[EstimatorKey, str]:
    """Curves that coincide share the label of the simplest."""
    names: dict[EstimatorKey, str] = {}
    curves: list[EstimatorKey] = []
    for key, fit in analysis.fits.items():
        name, is_curve = ESTIMATORS[key].name, isinstance(fit, PolynomialFit) or _is_continuous(fit)
        if same := next((other for other in curves if is_curve and analysis.coincide(other, key)), None):
            names[same] += f" = {name}"
        else:
            names[key] = name
            curves += [key] * is_curve
    return names


def draw_fit(stage: Stage, fit: Fit, role: str, text: str, faint: bool = False) -> None:
    target, analysis = stage.axes.y, stage.analysis
    if isinstance(fit, ConditionalFit) and not _is_continuous(fit):
        if not analysis.document.is_vector:
            _draw_group_means(stage, fit, role, text, faint)
        return
    known = (
        None if analysis.extent is None or not analysis.sampled or faint else analysis.extent[:, stage.axes.x]
    )
    straight = isinstance(fit, PolynomialFit) and fit.degree <= 1
    draw_function(
        stage,
        lambda x: _values(stage, fit, x)[:, target],
        role,
        text,
        known,
        straight,
        faint,
        jumps=_is_continuous(fit),
    )


def _is_continuous(fit: Fit) -> bool:
    return isinstance(fit, ConditionalFit) and fit.means.grouping == "continuous"


def _values(stage: Stage, fit: Fit, x: Floats) -> Floats:
    if isinstance(fit, ConditionalFit) and not stage.analysis.document.is_vector:
        return stage.tracer.values(fit.means, stage.viewport.x_range)
    return fit(stage.observations(x))


def draw_function(
    stage: Stage,
    function: Callable[[Floats], Floats],
    role: str,
    text: str,
    known: Floats | None = None,
    straight: bool = False,
    faint: bool = False,
    jumps: bool = False,
) -> None:
    """Outside the `known` range of X the curve extrapolates, and is drawn thin."""
    view, theme = stage.viewport, stage.theme
    x = np.linspace(*view.x_range, CURVE_POINTS)
    across, down = view.across(x), view.down(function(x))
    if jumps:
        _break_at_jumps(down)
    if not faint:
        stage.heights[role] = down
        if stage.share < 1 and role in stage.departure:
            blend = stage.share * down + (1 - stage.share) * stage.departure[role]
            down = np.where(np.isnan(blend), down, blend)
    pen = theme.pen(role, 6, opacity=0.22) if faint else theme.curve_pen(role, 5.5 if role == "mmse" else 2.6)
    first, last = view.across(known) if known is not None and known[0] < known[1] else (across[0], across[-1])
    first, last = max(first - theme.px(10), across[0]), min(last + theme.px(10), across[-1])
    thin = theme.curve_pen(role, 1.4, 0.55)
    for start, stop, style in (
        (across[0], min(first, across[-1]), thin),
        (first, last, pen),
        (max(last, across[0]), across[-1], thin),
    ):
        if start < stop:
            stage.drawing.curve(np.array(_stretch(stage, across, down, start, stop, straight)).T, style)

    seen = np.column_stack([across, down])
    seen = seen[view.holds(seen)]
    if len(seen) and text:
        stage.labels.avoid(seen[::2])
        inside = seen[(seen[:, 0] >= first) & (seen[:, 0] <= last)]
        along = inside if len(inside) > 20 else seen
        anchors = along[(_NAMED_AT * (len(along) - 1)).astype(int)]
        stage.name(text, text, anchors, role, 0.95 if faint else 1.08, not faint)


def _stretch(
    stage: Stage, across: Floats, down: Floats, start: float, stop: float, straight: bool
) -> tuple[Floats, Floats]:
    """The part of a curve between two pixel columns, with no more corners than it needs."""
    inner = slice(across.searchsorted(start, "right"), across.searchsorted(stop))
    x = np.concatenate([[start], across[inner], [stop]])
    y = np.interp(x, across, down)
    top, bottom = stage.viewport.top - 20, stage.viewport.top + stage.viewport.height + 20
    whole = top <= y.min() and y.max() <= bottom
    if not whole:
        # A stretch that stays out of view is not worth dashing.
        for outside in (y < top, y > bottom):
            y[1:-1][outside[:-2] & outside[1:-1] & outside[2:]] = np.nan
    elif straight and stage.share == 1:
        return x[[0, -1]], y[[0, -1]]
    if len(y) > 8 and whole and np.abs(y[3:-1] - 2 * y[2:-2] + y[1:-3]).max() < 0.06:
        return x[some := [*range(0, len(x) - 1, 5), -1]], y[some]
    return x, y


def _draw_group_means(stage: Stage, fit: ConditionalFit, role: str, text: str, faint: bool) -> None:
    view, theme, drawing = stage.viewport, stage.theme, stage.drawing
    if isinstance(fit.means, GroupMeans):
        starts, stops = fit.means.spans()
        means = fit.means.means[:, stage.axes.y]
    else:
        starts = stops = (stage.analysis.truth or stage.analysis).values_of(fit)
        means = fit(starts[:, None])[:, stage.axes.y]
    left, right, down = view.across(starts), view.across(stops), view.down(means)
    centres, opacity = np.column_stack([(left + right) / 2, down]), 0.3 if faint else 1.0
    if fit.means.grouping == "bins":
        joined = np.flatnonzero(stops[:-1] == starts[1:])
        with drawing.crisp():
            drawing.lines(
                np.column_stack([right[joined], down[joined], right[joined], down[joined + 1]]),
                theme.pen(role, 1, opacity=0.6),
            )
        drawing.lines(np.column_stack([left, down, right, down]), theme.pen(role, 3.4, opacity=opacity))
        stage.labels.avoid(
            lambda: np.column_stack([np.linspace(left, right, 5).ravel(), np.tile(down, 5)])[:600]
        )
    else:
        # The means exist only at the values of X. While they are few, a thin line leads the eye.
        seen = centres[view.holds(centres)]
        few = len(seen) <= _MOST_JOINED
        if few and not stage.analysis.has_text_x:
            drawing.lines(
                np.hstack([centres[:-1], centres[1:]])[_near_view(view, centres)],
                theme.pen(role, 1.6, opacity=0.75 * opacity),
            )
            stage.labels.avoid(lambda: np.linspace(seen[:-1], seen[1:], 9).reshape(-1, 2))
        stage.labels.avoid(seen[:300])
        size = theme.px(7 if few else 5 if len(seen) <= 80 else 3.8)
        drawing.diamonds(seen, size, theme.colour(role, opacity))
    seen = centres[view.holds(centres)]
    if len(seen) and text:
        stage.name(
            text,
            text,
            seen[(_NAMED_AT * (len(seen) - 1)).round().astype(int)],
            role,
            0.95 if faint else 1.08,
            not faint,
        )


def _near_view(view: Viewport, centres: Floats) -> Mask:
    """Which of the links between neighbouring centres reach into the view's span of X."""
    return (centres[1:, 0] >= view.left) & (centres[:-1, 0] <= view.left + view.width)


def _break_at_jumps(down: Floats) -> None:
    """A step far larger than both its neighbours is a jump, which no line should bridge."""
    steps = np.abs(np.diff(down))
    jumps = (steps[1:-1] > 8) & (steps[1:-1] > 8 * np.maximum(steps[:-2], steps[2:]))
    down[2:-1][jumps] = np.nan
