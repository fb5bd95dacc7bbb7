"""Y and two estimates, measured from E[Y]: the smaller one is the larger one's projection too."""

from itertools import combinations

from gmpy2 import mpq

from lse_gui.estimation.projection import Vector
from lse_gui.model.analysis import Analysis
from lse_gui.model.estimators import ESTIMATORS
from lse_gui.model.figures.figure import AXES, Builder, Figure, Framing
from lse_gui.model.figures.mean import mean_figure
from lse_gui.model.ladder import by_size, nested, why_not_nested
from lse_gui.model.settings import EstimatorKey


def pairs(analysis: Analysis) -> list[tuple[EstimatorKey, EstimatorKey]]:
    return list(combinations(by_size(analysis), 2))


def chosen_estimates(analysis: Analysis) -> tuple[EstimatorKey, ...]:
    """The user's pair if both are showing, else the two ends of the ladder."""
    wanted = analysis.display.pair
    for pair in pairs(analysis):
        if wanted and set(pair) == set(wanted):
            return pair
    keys = nested(analysis) or by_size(analysis)
    return tuple(dict.fromkeys([*keys[:1], *keys[-1:]]))


def nested_figure(analysis: Analysis, framing: Framing | None) -> Figure:
    geometry, keys = analysis.geometry, chosen_estimates(analysis)
    if not keys:
        return mean_figure(analysis, framing)
    y, origin = geometry.y, geometry.mean
    vectors = [geometry.vector(analysis.require(key)) for key in keys]
    inner, outer = vectors[0], vectors[-1]
    along, across = _directions(analysis, inner - origin, outer - inner)
    build = Builder(analysis, origin, [along, across, y - outer])
    labels = [analysis.symbol(key) for key in keys]
    obstacles = [reason for key in keys if (reason := why_not_nested(analysis, key))]

    build.point(origin, "E[Y]", "mean")
    for key, vector, label in zip(keys, vectors, labels, strict=True):
        build.projection(origin, vector, label, key)
        if geometry.is_zero(vector - origin):
            build.mark_if_right(origin, origin - along, y, key)
    build.arrow(origin, y, "Y", "target")
    build.segment(inner, outer, "gap", keys[-1])

    if obstacles:
        for key, vector in zip(keys, vectors, strict=True):
            build.line_through(vector, "", key)
    else:
        build.subspace(AXES[:2], _span(analysis, keys[-1]), keys[-1])
        if len(keys) == 2:
            build.subspace(AXES[0], _span(analysis, keys[0]), keys[0])
        # On the far side of the inner estimate, clear of the mark that its error makes.
        build.mark_if_right(inner, inner + (inner - origin), outer, keys[0])

    short = labels[-1]
    build.pythagoras(origin, outer, y, ("var(Y)", f"‖{short} − E[Y]‖²", "‖error‖²"))
    build.check(y - outer, geometry.one, "E[error]")
    if analysis.moments:
        build.check(y - outer, geometry.x(analysis.x_index), "E[error·X]")
    build.figure.caption = analysis.say(obstacles[0] if obstacles else _caption(analysis, keys, vectors))
    return build.figure


def _directions(analysis: Analysis, first: Vector, second: Vector) -> tuple[Vector, Vector]:
    """The subspace's two axes. Where an estimate gives none, X and then 1 lie in the subspace too."""
    geometry = analysis.geometry
    if not geometry.is_zero(first):
        return first, second
    x = (
        geometry.centred(geometry.x(analysis.x_index))
        if analysis.moments and analysis.fits.keys() - {"mean", "mmse"}
        else geometry.zero
    )
    spare = x if x.square else geometry.one
    return spare * mpq((geometry.y - geometry.mean).length / spare.length), second


def _span(analysis: Analysis, key: EstimatorKey) -> str:
    binned = key == "mmse" and analysis.bins and not analysis.document.fits.round_x
    return "functions of the bin" if binned else ESTIMATORS[key].span


def _caption(analysis: Analysis, keys: tuple[EstimatorKey, ...], vectors: list[Vector]) -> str:
    geometry, symbols = analysis.geometry, [analysis.symbol(key) for key in keys]
    for symbol, vector in zip(symbols, vectors, strict=True):
        if geometry.is_zero(geometry.y - vector):
            return f"A perfect fit: {symbol} is Y itself, so its error has no length."
    if geometry.is_zero(vectors[-1] - geometry.mean):
        return "X is of no help here: the best estimate is the constant E[Y]."
    if len(keys) == 2 and geometry.is_zero(vectors[1] - vectors[0]):
        return f"The two estimates coincide: {symbols[1]} can do no better than {symbols[0]}."
    if geometry.is_zero(vectors[0] - geometry.mean):
        return f"{symbols[0]} is just E[Y], yet X does help: {symbols[-1]} comes closer."
    return "Drawn to scale from E[Y]. Each length is a root mean square."
