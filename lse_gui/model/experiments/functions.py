"""Any functions of X, such as a typed guess, as vectors beside Y and its estimates."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from lse_gui.arrays import Floats, Rationals
from lse_gui.errors import Undefined
from lse_gui.estimation.estimates import Estimates, PolynomialFit
from lse_gui.estimation.geometry import Geometry
from lse_gui.estimation.projection import Vector
from lse_gui.estimation.source import ConditionalMean, Gram
from lse_gui.estimation.sums import rounded_sums
from lse_gui.laws import function_of
from lse_gui.laws.coefficients import coefficients_of
from lse_gui.model.settings import MOST_DEGREE, EstimatorKey
from lse_gui.model.table import LARGEST_VALUE

if TYPE_CHECKING:
    from lse_gui.model.analysis import Analysis

Function = Callable[[Floats], Floats]
# What a quadrature rule that knows nothing of the function can promise, as a share of the spreads.
_QUADRATURE_ERROR = 1e-3


@dataclass(frozen=True, eq=False)
class Typed:
    """A typed function of X, and its exact coefficients if it is a polynomial."""

    function: Function
    coefficients: Rationals | None


def typed_function(analysis: "Analysis", text: str) -> Typed:
    """X may be written as the letter on its axis, in either case, or by the variable's name."""
    letter = analysis.say("X")
    return _read(text, tuple(dict.fromkeys([letter, letter.lower(), analysis.variables.x_name])))


@lru_cache(16)
def _read(text: str, names: tuple[str, ...]) -> Typed:
    text = text.rpartition(" = ")[2] if text.count("=") == 1 else text
    function = function_of(text, names)
    return Typed(lambda x: function(*[x] * len(names)), coefficients_of(text, names, MOST_DEGREE))


@dataclass(frozen=True, eq=False)
class _Evaluated:
    """A source whose targets are Y and then the functions, evaluated at the rows or nodes."""

    sums: Rationals
    degree: int
    error: float

    def gram(self, degree: int) -> Gram:
        wanted = np.r_[: degree + 1, self.degree + 1 : len(self.sums)]
        return Gram(self.sums[np.ix_(wanted, wanted)] / self.sums[0, 0], self.error, rounded=True)

    def conditional_mean(self) -> ConditionalMean:
        raise NotImplementedError


class Evaluation:
    """Y, some fits and some functions of X in one space, from one pass over the rows or nodes."""

    def __init__(
        self, analysis: "Analysis", keys: Sequence[EstimatorKey], functions: Sequence[Function]
    ) -> None:
        target, self._fits = analysis.variables.shown_y, {key: analysis.require(key) for key in keys}
        degree = max([1, *(analysis.degree_of(key) or 0 for key in keys)])
        sums = []
        for x, y, weights in analysis.weighted_points():
            columns = [y[:, target], *(function(x[:, 0]) for function in functions)]
            if not all((np.abs(column) <= LARGEST_VALUE).all() for column in columns):
                raise Undefined("That function has no finite value at some values of the observation.")
            if "mmse" in keys:
                means = self._fits["mmse"](x)[:, target]
                columns.append(np.where(np.isnan(means), y[:, target], means))
            sums.append(rounded_sums(x, np.column_stack(columns), weights, degree))
        error = 0.0 if analysis.sampled or analysis.atoms(10**6) else _QUADRATURE_ERROR
        self._target, self._first = target, degree + 2
        self.estimates = Estimates(_Evaluated(np.add.reduce(sums), degree, error), 1, len(columns))
        self.geometry = Geometry(self.estimates, 0, degree)

    def function(self, index: int) -> Vector:
        return self.geometry.space.generator(self._first + index)

    def fit(self, key: EstimatorKey) -> Vector:
        fit = self._fits[key]
        if isinstance(fit, PolynomialFit):
            return self.geometry.space.combination(fit.polynomials[self._target].coefficients)
        return self.geometry.space.generator(len(self.geometry.space.products) - 1)
