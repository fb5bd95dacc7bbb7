"""Y above the plane that 1 and X span, where every line c + dX is a point."""

from lse_gui.estimation.exact import as_typed
from lse_gui.estimation.projection import Vector
from lse_gui.model.analysis import Analysis
from lse_gui.model.figures.figure import AXES, Builder, Figure, Framing
from lse_gui.model.numbers import number, round_step

# A mean of more standard deviations than this would shrink the triangle to a speck.
FAR_MEAN = 1.5


def legible_multiple(vector: Vector, wanted: float) -> float:
    """1, or else a round number that brings the vector to about the wanted length."""
    ratio = wanted / vector.length if vector.length and wanted else 1.0
    return 1.0 if 0.6 < ratio < 2.5 or not 1e-300 < ratio < 1e300 else round_step(ratio)


def times(multiple: float, name: str) -> str:
    if multiple == 1:
        return name
    return f"constant {number(multiple, 3)}" if name == "1" else f"{number(multiple, 3)} {name}"


def lines_figure(analysis: Analysis, framing: Framing | None) -> Figure:
    geometry, moments = analysis.geometry, analysis.moments
    best = geometry.vector(analysis.require("llse"))
    assert moments
    y, mean, one, x = geometry.y, geometry.mean, geometry.one, geometry.x()
    spread = (y - mean).length
    if framing is None:
        centred = mean.length > FAR_MEAN * spread > 0 or abs(moments.means[0]) > FAR_MEAN * moments.sd(0) > 0
        size = 0.8 * (spread if centred else y.length)
        framing = Framing(
            centred, tuple(legible_multiple(v, size) for v in (one, geometry.centred(x) if centred else x))
        )
    origin = mean if framing.centred else geometry.zero
    of_one, of_x = framing.multiples
    along_x = geometry.centred(x) * as_typed(of_x)

    build = Builder(analysis, origin, [along_x, one * as_typed(of_one), y - best])
    build.figure.framing = framing
    build.subspace(AXES[:2] if along_x.length else AXES[1], "linear functions of X", "llse")
    build.subspace(AXES[1], "constants", "mean")
    build.point(origin, "E[Y]" if framing.centred else "0", "mean")
    build.arrow(origin, origin + one * as_typed(of_one), times(of_one, "1"), "observation")
    if framing.centred:
        build.arrow(
            origin, origin + along_x, times(of_x, "X − E[X]" if of_x == 1 else "(X − E[X])"), "observation"
        )
    else:
        build.arrow(origin, x * as_typed(of_x), times(of_x, "X"), "observation")
    build.projection(origin, best, "L[Y|X]", "llse")
    if geometry.is_zero(best - origin):
        build.mark_if_right(best, best - one * as_typed(of_one), y, "llse")
    build.arrow(origin, y, "Y", "target")
    figure = build.figure
    error = geometry.y - best
    if figure.framing.centred:
        build.pythagoras(geometry.mean, best, geometry.y, ("var(Y)", "‖L[Y|X] − E[Y]‖²", "‖error‖²"))
        caption = "Centred on E[Y]: seen from 0, the means would crowd the picture."
    else:
        build.pythagoras(geometry.zero, best, geometry.y, ("E[Y²]", "‖L[Y|X]‖²", "‖error‖²"))
        caption = "Every line c + dX is a point of this plane, and L[Y|X] is the nearest to Y."
    build.check(error, geometry.one, "E[error]")
    build.check(error, geometry.x(), "E[error·X]")
    figure.caption = analysis.say(
        "A perfect fit: Y lies in the plane." if geometry.is_zero(error) else caption
    )
    return figure
