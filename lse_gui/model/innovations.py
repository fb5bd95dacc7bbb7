"""Several observations taken one at a time: what is new in each, and what that adds to the estimate."""

from typing import NamedTuple

from gmpy2 import mpq

from lse_gui.estimation.exact import Rational
from lse_gui.estimation.projection import Vector
from lse_gui.model.analysis import Analysis
from lse_gui.model.numbers import subscript


class Innovation(NamedTuple):
    # The observation less its own LLSE from the earlier ones; zero if it is redundant.
    news: Vector
    # The LLSE of the target from the observations up to this one, and the variance that this one adds.
    estimate: Vector
    gain: Rational


def innovations(analysis: Analysis) -> list[Innovation]:
    """Raises `Undefined` where there is no LLSE."""
    analysis.require("llse")
    geometry, estimates, found = analysis.geometry, analysis.estimates, []
    count, target = estimates.observations, analysis.variables.shown_y
    redundant = {term.index(1) for term in estimates.polynomial(1).redundant}
    steps = [estimates.on_observations(range(known)) for known in range(count + 1)]
    for i in range(count):
        news = geometry.x(i) - geometry.space.combination(steps[i].coefficients[i])
        before, after = (step.error_products[count + target, count + target] for step in steps[i : i + 2])
        estimate = geometry.space.combination(steps[i + 1].coefficients[count + target])
        gain = drop if (drop := before - after) > analysis.dust**2 else mpq(0)
        found.append(Innovation(geometry.zero if i in redundant else news, estimate, gain))
    return found


def letters(count: int) -> str:
    """The first so many observations."""
    names = [f"X{subscript(i + 1)}" for i in range(count)]
    return ", ".join(names) if count <= 2 else f"{names[0]}…{names[-1]}"
