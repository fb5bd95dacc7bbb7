"""Each fit as a curve with its name on it."""

import math
from bisect import bisect
from collections.abc import Callable
from functools import lru_cache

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
# In pixels: how far a chord may stray from its curve, and how far past the data a curve stays thick.
_STRAY, _OVERHANG = 0.15, 10
_NAMED_AT = (0.97, 0.88, 0.78, 0.66, 0.03, 0.14, 0.5)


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
    draw_function(
        stage,
        lambda x: _values(stage, fit, x)[:, target],
        role,
        text,
        known,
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
    faint: bool = False,
    jumps: bool = False,
) -> None:
    """Outside the `known` range of X the curve extrapolates, and is drawn thin."""
    view, theme = stage.viewport, stage.theme
    x, across = _columns(view)
    down = view.down(function(x))
    if jumps:
        _break_at_jumps(down)
    if not faint:
        stage.heights[role] = down
        if stage.share < 1 and role in stage.departure:
            blend = stage.share * down + (1 - stage.share) * stage.departure[role]
            down = np.where(np.isnan(blend), down, blend)
    pen = theme.pen(role, 6, opacity=0.22) if faint else theme.curve_pen(role, 5.5 if role == "mmse" else 2.6)
    thin, first, last = theme.curve_pen(role, 1.4, 0.55), 0, len(x) - 1
    if known is not None and known[0] < known[1]:
        left, right = view.across(known).tolist()
        first, last = (
            min(max(bisect(across, place) - 1, 0), last)
            for place in (left - theme.px(_OVERHANG), right + theme.px(_OVERHANG))
        )
    seen = ((down >= view.top) & (down <= view.top + view.height)).nonzero()[0].tolist()
    heights, step = down.tolist(), _longest_chord(down)
    for begin, end in [[0, len(x) - 1]] if len(seen) == len(x) else _runs_in_view(down, view):
        for start, stop, style in ((0, first, thin), (first, last, pen), (last, end, thin)):
            if (start := max(start, begin)) < (stop := min(stop, end)):
                corners = [(across[i], heights[i]) for i in (*range(start, stop, step), stop)]
                stage.drawing.polyline(corners, style)

    if seen and text:
        stage.labels.avoid(lambda: np.array([across, heights]).T[seen[::2]])
        inside = seen[bisect(seen, first - 1) : bisect(seen, last)]
        along = inside if len(inside) > 20 else seen
        anchors = [(across[i], heights[i]) for i in _named_at(along)]
        stage.name(text, text, np.array(anchors), role, 0.95 if faint else 1.08, not faint)


@lru_cache(2)
def _columns(view: Viewport) -> tuple[Floats, list[float]]:
    """The values of X at which curves are worked out, and their pixels."""
    x = np.linspace(*view.x_range, CURVE_POINTS)
    return x, view.across(x).tolist()


def _longest_chord(down: Floats) -> int:
    """How many steps of a curve one straight line can stand for."""
    slopes = down[1:] - down[:-1]
    bend = float(np.fmax.reduce(np.abs(slopes[1:] - slopes[:-1]), initial=1e-9))
    return max(1, int(math.sqrt(8 * _STRAY / bend)))


def _runs_in_view(down: Floats, view: Viewport) -> list[list[int]]:
    """The first and last point of each unbroken stretch. One that stays out of view is not worth dashing."""
    above, below = down < view.top - 20, down > view.top + view.height + 20
    drawn = np.zeros(len(down) + 1, bool)
    drawn[1:-1] = ~(above[1:] & above[:-1] | below[1:] & below[:-1] | np.isnan(down[1:] + down[:-1]))
    return (drawn[1:] != drawn[:-1]).nonzero()[0].reshape(-1, 2).tolist()


def _named_at(places: list[int]) -> list[int]:
    return [places[round(share * (len(places) - 1))] for share in _NAMED_AT]


def _draw_group_means(stage: Stage, fit: ConditionalFit, role: str, text: str, faint: bool) -> None:
    view, theme, drawing = stage.viewport, stage.theme, stage.drawing
    if isinstance(fit.means, GroupMeans):
        starts, stops = fit.means.spans()
        means = fit.means.means[:, stage.axes.y]
    else:
        starts = stops = (stage.analysis.truth or stage.analysis).values_of(fit)
        means = fit(starts[:, None])[:, stage.axes.y]
    left, right, down = view.across(starts), view.across(stops), view.down(means)
    centres, opacity = np.array([(left + right) / 2, down]).T, 0.3 if faint else 1.0
    in_view = view.holds(centres)
    if fit.means.grouping == "bins":
        risers = np.array([right[:-1], down[:-1], right[:-1], down[1:]]).T[stops[:-1] == starts[1:]]
        with drawing.crisp():
            drawing.lines(risers, theme.pen(role, 1, opacity=0.6))
        drawing.lines(np.array([left, down, right, down]).T, theme.pen(role, 3.4, opacity=opacity))
        stage.labels.avoid(
            lambda: np.column_stack([np.linspace(left, right, 5).ravel(), np.tile(down, 5)])[:600]
        )
    else:
        # The means exist only at the values of X. While they are few, a thin line leads the eye.
        seen = centres[in_view]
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
    if text and (groups := in_view.nonzero()[0].tolist()):
        stage.name(text, text, centres[_named_at(groups)], role, 0.95 if faint else 1.08, not faint)


def _near_view(view: Viewport, centres: Floats) -> Mask:
    """Which of the links between neighbouring centres reach into the view's span of X."""
    return (centres[1:, 0] >= view.left) & (centres[:-1, 0] <= view.left + view.width)


def _break_at_jumps(down: Floats) -> None:
    """A step far larger than both its neighbours is a jump, which no line should bridge."""
    steps = np.abs(np.diff(down))
    jumps = (steps[1:-1] > 8) & (steps[1:-1] > 8 * np.maximum(steps[:-2], steps[2:]))
    down[2:-1][jumps] = np.nan
