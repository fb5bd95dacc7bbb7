"""X as a multiple of Y plus noise at right angles to it, and the two similar triangles that follow."""

from gmpy2 import mpq

from lse_gui.errors import Undefined
from lse_gui.model.analysis import Analysis
from lse_gui.model.figures.figure import AXES, Builder, Figure, Framing


def signal_figure(analysis: Analysis, framing: Framing | None) -> Figure:
    geometry = analysis.geometry
    best = geometry.vector(analysis.require("llse"))
    y, origin = geometry.y, geometry.mean
    signal, observed = y - origin, geometry.centred(geometry.x())
    if geometry.is_zero(signal) or not observed.square:
        raise Undefined("Both X and Y must vary for one to carry the other.")
    carries = not geometry.is_zero(best - origin)
    gain = observed.dot(signal) / signal.dot(signal) if carries else mpq(observed.length / signal.length)
    # Dividing by the gain puts X in the units of Y, so that its signal part is Y itself.
    x = origin + observed * (1 / gain)

    build = Builder(analysis, origin, [x - origin, geometry.zero, y - best])
    build.subspace(AXES[0], "multiples of X", "llse")
    centred = bool(origin.square or (geometry.x() - observed).square)
    build.point(origin, "E[Y]" if centred else "0", "mean")
    build.arrow(origin, x, "X" if gain == 1 else "X/α" if carries else "X, scaled", "observation")
    build.arrow(origin, best, "L[Y|X]", "llse")
    build.arrow(origin, y, "Y", "target")
    build.segment(best, y, "error", "llse", "error")
    build.mark_if_right(best, origin if carries else x, y, "llse")
    build.pythagoras(origin, best, y, ("var(Y)", "‖L[Y|X] − E[Y]‖²", "‖error‖²"))
    caption = "X carries none of Y, so it is all noise and the estimate ignores it."
    if carries:
        build.segment(y, x, "gap", "observation", "noise" if gain == 1 else "noise/α")
        build.mark_if_right(y, origin, x, "observation")
        noise = x - y
        ratio = "∞" if geometry.is_zero(noise) else build.number(signal.dot(signal) / noise.dot(noise))
        build.figure.checks += [f"α = {build.number(gain)}", f"SNR = {ratio}"]
        caption = "X = αY + noise" + ", less their means" * centred + ". The two right triangles are similar."
    build.figure.caption, build.figure.flat = analysis.say(caption), True
    return build.figure
