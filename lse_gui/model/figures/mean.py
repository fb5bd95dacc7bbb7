"""Y beside the line of constants, on which E[Y] is the nearest point."""

from gmpy2 import mpq

from lse_gui.estimation.exact import as_typed
from lse_gui.model.analysis import Analysis
from lse_gui.model.figures.figure import AXES, Builder, Figure, Framing
from lse_gui.model.numbers import located, round_step


def mean_figure(analysis: Analysis, framing: Framing | None) -> Figure:
    geometry = analysis.geometry
    y, mean = geometry.y, geometry.mean
    build = Builder(analysis, mean, [geometry.one * mpq((y - mean).length or 1), geometry.zero, y - mean])
    build.figure.flat = True
    build.subspace(AXES[0], "constants", "mean")
    build.point(mean, "E[Y]", "mean")
    build.segment(mean, y, "error", "mean", "error")
    spread, value = (y - mean).length, float(mean.dot(geometry.one))
    if not (framing and framing.multiples):
        # Zero is the natural constant to compare with, unless it is too near or too far to see a triangle.
        step = round_step(spread / 2) if spread else 0.0
        use_zero = not step or 0.3 * spread < abs(value) < 3 * spread
        framing = Framing(
            multiples=(
                0.0 if use_zero else float(round(value / step - 1.3 * spread / step) * as_typed(step)),
            )
        )
    constant = framing.multiples[0]
    other = geometry.one * as_typed(constant)
    build.point(other, f"a = {located(constant, 4, spread)}" if constant else "0", "neutral")
    build.segment(other, mean, "vector", "mean")
    build.arrow(other, y, "Y", "target")
    build.mark_if_right(mean, other, y, "mean")
    names = ("E[(Y − a)²]", "(E[Y] − a)²", "var(Y)") if constant else ("E[Y²]", "E[Y]²", "var(Y)")
    build.pythagoras(other, mean, y, names)
    build.check(y - mean, geometry.one, "E[error]")
    build.figure.framing = framing
    start = ", so any other constant a is farther" if constant else ""
    build.figure.caption = analysis.say(f"E[Y] is the constant nearest to Y{start}.")
    return build.figure
