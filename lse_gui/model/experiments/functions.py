"""Any function of X, such as a typed guess, as a vector beside Y and its estimates."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING, cast

import numpy as np
from gmpy2 import mpq

from lse_gui.arrays import Floats, Rationals
from lse_gui.errors import Undefined
from lse_gui.estimation.estimates import ConditionalFit, Estimates, PolynomialFit
from lse_gui.estimation.exact import Rational
from lse_gui.estimation.geometry import Computed, Geometry
from lse_gui.estimation.groups import GroupMeans
from lse_gui.estimation.parts import Part, Rows
from lse_gui.estimation.pools import Pool
from lse_gui.estimation.projection import Vector
from lse_gui.laws import function_of
from lse_gui.laws.coefficients import coefficients_of
from lse_gui.model.settings import MOST_DEGREE, EstimatorKey
from lse_gui.model.table import LARGEST_VALUE

if TYPE_CHECKING:
    from lse_gui.laws.law import Law
    from lse_gui.model.analysis import Analysis

Function = Callable[[Floats], Floats]
# The app itself prints 0.8 X, so it must read that too.
_NUMBER_BEFORE_A_FACTOR = re.compile(r"(?<![\w.])((?>[\d.]+(?:[eE][-+]?\d+)?))\s*(?=[A-Za-z(])")


@dataclass(frozen=True, eq=False)
class Typed:
    """A typed function of X, and its exact coefficients if it is a polynomial."""

    text: str
    names: tuple[str, ...]
    function: Function
    coefficients: Rationals | None


def typed_function(analysis: Analysis, text: str) -> Typed:
    """X may be written as the letter on its axis, in either case, or by the variable's name."""
    letter = analysis.say("X")
    return _read(text, tuple(dict.fromkeys([letter, letter.lower(), analysis.variables.x_name])))


@lru_cache(16)
def _read(text: str, names: tuple[str, ...]) -> Typed:
    text = text.rpartition(" = ")[2] if text.count("=") == 1 else text
    text = _NUMBER_BEFORE_A_FACTOR.sub(r"\1*", text)
    function = function_of(text, names)
    return Typed(
        text, names, lambda x: function(*[x] * len(names)), coefficients_of(text, names, MOST_DEGREE)
    )


class Evaluation:
    """Y, some of its fits and a function of X in one space.

    A polynomial is in the span of the powers. Any other function joins the source as a second target.
    """

    def __init__(self, analysis: Analysis, keys: Sequence[EstimatorKey], typed: Typed) -> None:
        self._fits = {key: analysis.require(key) for key in keys}
        own = 0 if typed.coefficients is None else len(typed.coefficients) - 1
        degree = max(
            [own, int(analysis.moments is not None), *(analysis.degree_of(key) or 0 for key in keys)]
        )
        self._estimates = estimates = _estimates(analysis, typed, degree)
        self._target, conditional, computed = analysis.variables.shown_y, self._fits.get("mmse"), None
        assert conditional is None or isinstance(conditional, ConditionalFit)
        if conditional and analysis.sampled:
            conditional = estimates.conditional
        if typed.coefficients is None:
            last = estimates.targets - 1
            product = _error_product(estimates, conditional, self._target) if conditional else mpq(0)
            computed = Computed(last, product)
        self.geometry = geometry = Geometry(estimates, self._target, degree, conditional, computed)
        self.function = (
            geometry.space.generator(degree + estimates.targets)
            if typed.coefficients is None
            else geometry.space.combination(typed.coefficients)
        )

    def fit(self, key: EstimatorKey) -> Vector:
        fit = self._fits[key]
        if isinstance(fit, PolynomialFit):
            fit = self._estimates.polynomial(fit.degree, fit.intercept)
        return self.geometry.vector(fit)


def _estimates(analysis: Analysis, typed: Typed, degree: int) -> Estimates:
    targets, computed = len(analysis.variables.y), typed.coefficients is None
    if not analysis.sampled:
        return Estimates(_law_with(analysis.law, typed), 1, targets + 1) if computed else analysis.estimates
    samples = analysis.sampled.samples
    pool = Pool((samples.pool.summary(_Extended(typed)),)) if computed else samples.pool
    return Estimates(replace(samples, pool=pool, degree=max(degree, samples.degree)), 1, targets + computed)


@lru_cache(4)
def _law_with(law: Law, typed: Typed) -> Law:
    return law.with_function(typed.text, typed.names)


@dataclass(frozen=True)
class _Extended:
    """Rows with the function as one more target. As a summary it is kept, so a drag reuses its sums."""

    typed: Typed

    def of(self, rows: Rows) -> Part | Pool:
        values = self.typed.function(rows.x[:, 0])
        if not (np.abs(values) <= LARGEST_VALUE).all():
            raise Undefined("That function has no finite value at some values of the observation.")
        return Part((rows.x[:, 0],), (*rows.y.T, values), rows.weights)

    def merge(self, parts: Sequence[Part | Pool]) -> Pool:
        return Pool(tuple(parts))


def _error_product(estimates: Estimates, conditional: ConditionalFit, target: int) -> Rational:
    """E[(Y − E[Y|X]) · the last target]."""
    if isinstance(conditional.means, GroupMeans):
        return conditional.means.error_products[target, -1]
    moments, (x, y, weights) = estimates.target_moments, cast("Law", estimates.source).nodes()
    means = np.nan_to_num(conditional(x)[:, target], nan=float(moments.means[target]))
    error, function = y[:, target] - means, y[:, -1] - float(moments.means[-1])
    found, size = float(weights @ (error * function)), moments.sd(target) * moments.sd(-1)
    # The nodes' own error shows in how far they miss the covariance and the MSE, which are known better.
    missed = abs(
        weights @ ((y[:, target] - float(moments.means[target])) * function) - moments.covariance[target, -1]
    )
    missed += (
        abs(weights @ error**2 - conditional.errors[target]) * moments.sd(-1) / (moments.sd(target) or 1)
    )
    doubt = 4 * missed + size * math.sqrt(conditional.uncertainty + moments.noise(target) + moments.noise(-1))
    return mpq(found if abs(found) > doubt else 0)
