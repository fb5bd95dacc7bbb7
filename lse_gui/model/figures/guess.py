"""The guess as a point of its subspace, making a right triangle with Y and the best estimate."""

import numpy as np
from gmpy2 import mpq

from lse_gui.errors import Undefined
from lse_gui.estimation.projection import Vector
from lse_gui.model.analysis import Analysis
from lse_gui.model.estimators import ESTIMATORS
from lse_gui.model.experiments.guess import Comparison
from lse_gui.model.figures.figure import AXES, Builder, Figure, Framing, Lever


def guess_figure(analysis: Analysis, framing: Framing | None) -> Figure:
    if not (found := analysis.guess):
        raise Undefined(str(analysis.guess_or_reason))
    geometry, key, hidden = found.geometry, found.best_key, analysis.hides_answers
    y, best, guess, mean = geometry.y, found.best, found.guess, geometry.mean
    directions = _directions(found, framing)
    build = Builder(analysis, mean, [*directions, y - best], geometry)
    figure, symbol = build.figure, ESTIMATORS[key].symbol
    figure.flat = found.degree == 0
    if found.comparable:
        build.subspace(AXES[0] if figure.flat else AXES[:2], ESTIMATORS[key].span, key)
    if not hidden:
        if not figure.flat:
            build.point(mean, "E[Y]", "mean")
        build.point(best, symbol, key)
        build.segment(best, y, "error", key, "best error")
        build.segment(best, guess, "gap", "guess", "gap")
        build.mark_if_right(best, guess, y, key)
    build.point(guess, "your guess", "guess")
    build.point(y, "Y", "target")
    build.segment(guess, y, "error", "guess", "your error")
    if geometry.is_zero(guess - best) and found.comparable:
        for direction in directions:
            build.mark_if_right(guess, guess - direction, y, "guess")
    if hidden:
        figure.identity = "MSE(guess)", build.square(y - guess)
    else:
        build.pythagoras(y, best, guess, ("MSE(guess)", f"MSE({symbol})", "gap²"))
    figure.checks = [
        f"{analysis.say(name)} = {build.number(value)}" for name, value in found.conditions()[:2]
    ]
    figure.caption = "Your error meets the subspace at a right angle only at the best estimate."
    if not found.comparable:
        figure.caption = "The guess is not a line, so nothing makes this angle right."
    elif analysis.document.experiment.guess.shape != "typed":
        figure.levers = [_lever(build, found, direction) for direction in directions if direction.square]
        figure.framing = Framing(directions=tuple(lever.change for lever in figure.levers))
        figure.caption += " Drag the ring."
    return figure


def _directions(found: Comparison, framing: Framing | None) -> list[Vector]:
    """Two directions of the subspace that, from E[Y], span the best and the guess. About sd(Y) long."""
    geometry, size = found.geometry, (found.geometry.y - found.geometry.mean).length or 1.0

    def sized(vector: Vector) -> Vector:
        return vector * mpq(size / vector.length) if not geometry.is_zero(vector) else geometry.zero

    if found.degree == 0:
        return [geometry.one * mpq(size), geometry.zero]
    if found.degree == 1:
        x = geometry.centred(geometry.x())
        return [x * mpq(size / x.length) if x.length else geometry.zero, geometry.one * mpq(size)]
    first, second = found.best - geometry.mean, found.guess - found.best
    if not geometry.is_zero(first):
        second -= first * (second.dot(first) / first.dot(first))
    second = sized(second) if not geometry.is_zero(second) else geometry.one * mpq(size)
    if framing and len(framing.directions) == 2 and len(framing.directions[1]) == (found.degree or 0) + 1:
        # The same side as in the last frame, so that a guess dragged across the axis does not bounce.
        second *= -1 if second.inner(geometry.space.combination(framing.directions[1])) < 0 else 1
    return [sized(first), second]


def _lever(build: Builder, found: Comparison, direction: Vector) -> Lever:
    assert found.degree is not None
    space = found.geometry.space
    change = np.array([direction.coefficient(space.generator(k)) for k in range(found.degree + 1)], object)
    return Lever(build.place(found.geometry.mean + direction), change)
