"""The figures for several observations: Y over any two of them, and adding one at a time."""

from lse_gui.estimation.exact import as_typed
from lse_gui.model.analysis import Analysis
from lse_gui.model.figures.figure import AXES, Builder, Figure, Framing
from lse_gui.model.figures.lines import legible_multiple, times
from lse_gui.model.innovations import innovations, letters
from lse_gui.model.numbers import subscript


def shown_pair(analysis: Analysis) -> tuple[int, int]:
    first, count = analysis.variables.shown_x, len(analysis.variables.x)
    second = analysis.display.second_x % count
    second = second if second != first else (first + 1) % count
    return min(first, second), max(first, second)


def observations_figure(analysis: Analysis, framing: Framing | None) -> Figure:
    analysis.require("llse")
    geometry, pair = analysis.geometry, shown_pair(analysis)
    y, origin, names = geometry.y, geometry.mean, [f"X{subscript(i + 1)}" for i in pair]
    found = analysis.estimates.on_observations(pair)
    best = geometry.space.combination(found.coefficients[analysis.y_index])
    centred = [geometry.centred(geometry.x(i)) for i in pair]
    framing = framing or Framing(multiples=tuple(legible_multiple(x, (y - origin).length) for x in centred))
    arrows = [x * as_typed(multiple) for x, multiple in zip(centred, framing.multiples, strict=True)]

    build = Builder(analysis, origin, [*arrows, y - best])
    build.figure.framing = framing
    build.subspace(AXES[:2], f"span of {names[0]} and {names[1]}", "llse")
    build.point(origin, "E[Y]", "mean")
    for arrow, multiple, name in zip(arrows, framing.multiples, names, strict=True):
        build.arrow(origin, origin + arrow, times(multiple, name), "observation")
    symbol = f"L[Y|{names[0]}, {names[1]}]"
    build.projection(origin, best, symbol, "llse")
    build.arrow(origin, y, "Y", "target")
    build.pythagoras(origin, best, y, ("var(Y)", f"‖{symbol} − E[Y]‖²", "‖error‖²"))
    for x, name in zip(centred, names, strict=True):
        build.check(y - best, x, f"E[error·{name}]")
    moments = analysis.estimates.moments
    correlation = moments.correlation(*pair)
    if correlation and not moments.clean_covariance(*pair):
        correlation = 0
    angle = (
        "One of the two never varies."
        if correlation is None
        else f"Their correlation, {build.number(correlation)}, is the cosine of their angle."
    )
    build.figure.caption = f"Each variable is drawn less its mean. {angle}"
    return build.figure


def innovation_figure(analysis: Analysis, framing: Framing | None) -> Figure:
    steps, place, geometry = innovations(analysis), analysis.variables.shown_x, analysis.geometry
    y, origin, step = geometry.y, geometry.mean, steps[place]
    before, name = steps[place - 1].estimate if place else origin, f"X{subscript(place + 1)}"
    size = (y - origin).length
    framing = framing or Framing(multiples=(legible_multiple(step.news, 0.6 * size),))
    news = step.news * as_typed(framing.multiples[0])

    build = Builder(analysis, origin, [before - origin, news, y - step.estimate])
    build.figure.framing = framing
    symbol = f"L[Y|{letters(place + 1)}]"
    build.subspace(AXES[:2], f"span of {letters(place + 1)}", "llse")
    build.point(origin, "E[Y]", "mean")
    if place:
        build.subspace(AXES[0], "", "mean")
        build.arrow(origin, before, f"L[Y|{letters(place)}]", "mean")
        build.mark_if_right(origin, before, origin + news, "observation")
    build.arrow(origin, origin + news, f"innovation of {name}", "observation")
    build.segment(before, step.estimate, "gap", "llse", "adds")
    build.projection(origin, step.estimate, symbol, "llse")
    build.arrow(origin, y, "Y", "target")
    build.pythagoras(before, step.estimate, y, ("MSE before", "added", "MSE after"))
    build.check(y - step.estimate, geometry.one, "E[error]")
    build.check(y - step.estimate, geometry.x(place), f"E[error·{name}]")
    known = f"L[{name}|{letters(place)}]" if place else f"E[{name}]"
    caption = (
        f"The innovation {name} − {known} is the part of {name} that is new. Its arrow is scaled to fit."
    )
    build.figure.caption = analysis.say(
        caption if step.news.square else f"{name} holds nothing new, so it adds nothing."
    )
    return build.figure
