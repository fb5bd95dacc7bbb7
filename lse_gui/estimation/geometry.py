"""One target and its estimates as vectors: their lengths, their angles, and their places in 3-D."""

from collections.abc import Sequence
from operator import mul
from typing import NamedTuple

import numpy as np
from gmpy2 import mpfr, mpq, sqrt

from lse_gui.arrays import Floats, Rationals
from lse_gui.errors import Undefined
from lse_gui.estimation.estimates import ConditionalFit, Estimates, Fit, PolynomialFit
from lse_gui.estimation.exact import EPSILON, Rational, Real
from lse_gui.estimation.groups import GroupMeans
from lse_gui.estimation.projection import Space, Vector
from lse_gui.estimation.source import monomials

# With no intercept two real products may cancel, but only as far as long floats have solved for the fit.
_SOLVED_TO = 10**30


class Computed(NamedTuple):
    """A further target that is a function of X, worked out in floats."""

    target: int
    # With the error of the conditional mean.
    error_product: Rational


class Geometry:
    """The space spanned by the monomials up to `degree`, the targets, and the conditional mean's error."""

    def __init__(
        self,
        estimates: Estimates,
        target: int,
        degree: int,
        conditional: ConditionalFit | None = None,
        computed: Computed | None = None,
    ) -> None:
        gram = estimates.gram(degree)
        self._target, self._terms = target, len(monomials(estimates.observations, degree))
        products = gram.products
        self._variance = mpfr(estimates.target_moments.covariance[target, target])
        self._dust = mpfr(estimates.dust(target))
        if computed:
            self._dust += estimates.target_moments.rounding(computed.target) * sqrt(self._variance)
        self._exact, self._slack = gram.exact and not computed, gram.error * self._variance
        # The products come from numerical integration, so small lengths cannot be told from zero.
        self.blurred = gram.error > 0
        self._conditional_slack = mpfr(0)
        if conditional:
            products = self._with_error_of(conditional, products)
            if computed:
                place = self._terms + computed.target
                products[-1, place] = products[place, -1] = computed.error_product
            if not conditional.exact:
                error = conditional.errors[target]
                rounding = 256 * EPSILON * error + self._dust * sqrt(mpfr(error))
                self._conditional_slack = conditional.uncertainty * self._variance + rounding
        self._surely_not_zero = self._dust**2 + self._slack + self._conditional_slack
        self.space = Space(products)
        self._vectors: dict[Fit, Vector] = {}
        self.one = self.space.generator(0)
        self.zero = self.one * 0
        self.y = self.space.generator(self._terms + target)
        self.mean = self.one * estimates.target_moments.means[target]

    def x(self, observation: int = 0) -> Vector:
        if self._terms == 1:
            raise Undefined("X has no finite variance, so it is no vector of this space.")
        return self.space.generator(1 + observation)

    def centred(self, vector: Vector) -> Vector:
        return vector - self.one * self.one.dot(vector)

    def vector(self, fit: Fit) -> Vector:
        if fit not in self._vectors:
            self._vectors[fit] = (
                self.space.vector(*fit.polynomials[self._target].integers)
                if isinstance(fit, PolynomialFit)
                else self.y - self.space.generator(self.space.size - 1)
            )
        return self._vectors[fit]

    def is_zero(self, vector: Vector) -> bool:
        square = vector.square
        if square > self._surely_not_zero:
            return False
        return bool(square <= self._dust**2 + self._slack_of(vector))

    def are_orthogonal(self, first: Vector, second: Vector) -> bool:
        """Whether the inner product is zero, to within what the source can tell. Both in the units of Y."""
        return self._is_nothing(first.inner(second), max(first.square, second.square, 0), first, second)

    def product(self, error: Vector, other: Vector) -> Rational:
        """E[error·other] for `other` in any units; zero if the source cannot tell it from zero."""
        if self.is_zero(error):
            return mpq(0)
        if self._exact and not self._conditional_slack:
            return error.dot(other)
        # A large mean is set apart, or the doubt that it brings would hide a real product.
        mean = self.one.dot(other)
        about_mean = self._told(error, other - self.one * mean)
        whole = about_mean + mean * self._told(error, self.one)
        return whole if abs(whole) * _SOLVED_TO > abs(about_mean) else mpq(0)

    def _told(self, error: Vector, other: Vector) -> Rational:
        """As `are_orthogonal` would judge it, were `other` as long as Y's spread or the error."""
        if other.square <= 0:
            return mpq(0)
        square = max(self._variance, error.square)
        scaled = error.inner(other) * sqrt(square / other.square)
        return mpq(0) if self._is_nothing(scaled, square, error, other) else error.dot(other)

    def _is_nothing(self, product: Real, longer_square: Real, *vectors: Vector) -> bool:
        rounding = 0 if self._exact else self._dust * sqrt(longer_square)
        return bool(abs(product) <= rounding + self._slack_of(*vectors))

    def _slack_of(self, *vectors: Vector) -> Real:
        uses_conditional = self._conditional_slack and any(vector.numerators[-1] for vector in vectors)
        return self._slack + (self._conditional_slack if uses_conditional else 0)

    def _with_error_of(self, fit: ConditionalFit, products: Rationals) -> Rationals:
        wider = np.full((len(products) + 1,) * 2, mpq(0), object)
        wider[:-1, :-1] = products
        if isinstance(fit.means, GroupMeans) and fit.means.grouping == "bins":
            wider[-1, : self._terms] = fit.means.error_times_powers(self._target)[: self._terms]
        wider[-1, [self._terms + self._target, -1]] = fit.errors[self._target]
        wider[:, -1] = wider[-1]
        return wider


class Frame:
    """Coordinates in the span of up to three vectors, from the Cholesky factor of their Gram matrix.

    Axis i belongs to vector i. One that adds no new direction leaves its axis unused.
    """

    def __init__(self, geometry: Geometry, spanning: Sequence[Vector]) -> None:
        self._axes: list[tuple[int, Vector, list[Real], Real]] = []
        for axis, vector in enumerate(spanning):
            along = self._along(vector)
            left = vector.square - sum(map(mul, along, along))
            if not geometry.is_zero(vector) and left > 1e-13 * vector.square:
                self._axes.append((axis, vector, along, sqrt(left)))

    def place(self, vector: Vector) -> Floats:
        position = [0.0] * 3
        for (axis, _, _, _), coordinate in zip(self._axes, self._along(vector), strict=True):
            position[axis] = float(coordinate)
        return np.array(position)

    def _along(self, vector: Vector) -> list[Real]:
        found: list[Real] = []
        for _, spanning, earlier, length in self._axes:
            known = sum(map(mul, earlier, found))
            found.append((spanning.inner(vector) - known) / length)
        return found
