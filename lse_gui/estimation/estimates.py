"""The estimates of Y that one source gives: projections on polynomials, and the conditional mean."""

import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from gmpy2 import mpq

from lse_gui.arrays import Floats, Rationals
from lse_gui.caching import cached_property
from lse_gui.errors import Undefined
from lse_gui.estimation.cholesky import project_closely
from lse_gui.estimation.exact import EPSILON, Rational, root
from lse_gui.estimation.polynomial import Polynomial
from lse_gui.estimation.projection import Projection, Space, project
from lse_gui.estimation.source import ConditionalMean, Gram, Monomial, Source, monomials

MOST_TERMS = 91
# Up to here exact elimination is also the quickest.
_FEW_TERMS = 3
# No offset, however large, makes more than this share of a variable's spread count as rounding.
_MOST_ROUNDING = 1e-7
# What a float factorisation of a block of rows can be off by: with tied values its errors all lean one way.
_FACTORING_ERROR = 2e-12


@dataclass(frozen=True, eq=False)
class Fit:
    """An estimate of every target, as a function of the observations."""

    errors: Rationals  # each target's mean squared error
    variances: Rationals
    exact: bool
    # How far a mean square may be off, as a share of var(Y).
    uncertainty: float

    @property
    def mse(self) -> Rational:
        return self.errors.sum()

    @property
    def r2(self) -> Rational | None:
        variance = self.variances.sum()
        return 1 - self.mse / variance if variance else None

    def __call__(self, x: Floats) -> Floats:
        """From shape (points, observations) to (points, targets)."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class PolynomialFit(Fit):
    polynomials: tuple[Polynomial, ...]
    error_products: Rationals
    # Terms that add nothing to the earlier ones. Their coefficients are zero.
    redundant: tuple[Monomial, ...]
    degree: int
    intercept: bool

    def __call__(self, x: Floats) -> Floats:
        return np.array([polynomial(x) for polynomial in self.polynomials]).T


@dataclass(frozen=True, eq=False)
class ConditionalFit(Fit):
    means: ConditionalMean

    def __call__(self, x: Floats) -> Floats:
        return self.means(x)


@dataclass(frozen=True, eq=False)
class Moments:
    """The means and covariances of some variables."""

    means: Rationals
    covariance: Rationals
    gram: Gram

    @classmethod
    def of(cls, gram: Gram) -> "Moments":
        means = gram.products[0, 1:]
        return cls(means, gram.products[1:, 1:] - means[:, None] * means, gram)

    def sd(self, variable: int) -> float:
        return self._sds[variable]

    @cached_property
    def _sds(self) -> list[float]:
        return [root(variance) for variance in self.covariance.diagonal()]

    def correlation(self, first: int, second: int) -> float | None:
        both = self.covariance[first, first] * self.covariance[second, second]
        together = self.covariance[first, second]
        return math.copysign(root(together**2 / both), 1 if together >= 0 else -1) if both > 0 else None

    def rounding(self, variable: int) -> float:
        """The share of a variable's spread that the rounding of its floats could account for."""
        return self._roundings[variable]

    @cached_property
    def _roundings(self) -> list[float]:
        factoring = _FACTORING_ERROR * self.gram.rounded
        return [
            min(_MOST_ROUNDING, 4 * EPSILON * (1 + abs(float(mean)) / sd) + factoring) if sd else 0.0
            for mean, sd in zip(self.means, self._sds, strict=True)
        ]

    def noise(self, variable: int) -> float:
        """Like `rounding`, with the error of any numerical integration."""
        return self.rounding(variable) + self.gram.error

    def clean_mean(self, variable: int) -> Rational:
        """The mean, or zero if it cannot be told from zero."""
        mean = self.means[variable]
        return mean if abs(mean) > self.noise(variable) * self.sd(variable) else mpq(0)

    def clean_covariance(self, first: int, second: int) -> Rational:
        tell = abs(self.correlation(first, second) or 0) > self.noise(first) + self.noise(second)
        return self.covariance[first, second] if tell or first == second else mpq(0)


class Estimates:
    """Works out each fit when it is first asked for. Anything here may raise `Undefined`."""

    def __init__(self, source: Source, observations: int, targets: int) -> None:
        self.source, self.observations, self.targets = source, observations, targets
        self._grams: dict[int, Gram] = {}
        self._partial: dict[tuple[int, ...], Projection] = {}
        self._fits: dict[tuple[int, bool], PolynomialFit] = {}

    def gram(self, degree: int) -> Gram:
        if degree not in self._grams:
            if (terms := math.comb(self.observations + degree, degree)) > MOST_TERMS and degree > 1:
                raise Undefined(f"It would have {terms} terms, and the limit is {MOST_TERMS}.")
            self._grams[degree] = self.source.gram(degree)
        return self._grams[degree]

    @cached_property
    def moments(self) -> Moments:
        """Of the observations and then the targets."""
        return Moments.of(self.gram(1))

    @cached_property
    def target_moments(self) -> Moments:
        return Moments.of(self.gram(0))

    def polynomial(self, degree: int, intercept: bool = True) -> PolynomialFit:
        if (degree, intercept) not in self._fits:
            self._fits[degree, intercept] = self._project(degree, intercept)
        return self._fits[degree, intercept]

    @cached_property
    def conditional(self) -> ConditionalFit:
        means, gram = self.source.conditional_mean(), self.gram(0)
        variances = self.target_moments.covariance.diagonal()
        uncertainty = max(means.error, gram.error)
        return ConditionalFit(means.mse, variances, gram.exact and not uncertainty, uncertainty, means)

    def dust(self, target: int) -> float:
        """The length below which a vector in the units of Y is only the rounding of the data's floats."""
        return self._dusts[target]

    @cached_property
    def _dusts(self) -> list[float]:
        moments, share = self.target_moments, 0.0
        with suppress(Undefined):
            share = max(map(self.moments.rounding, range(self.observations)))
        return [(share + moments.rounding(i)) * moments.sd(i) for i in range(self.targets)]

    def on_observations(self, chosen: Iterable[int]) -> Projection:
        """Every observation and then every target, projected on 1 and the chosen observations.

        The coefficients are on 1 and all the observations, with zeros for those not chosen.
        """
        key = tuple(chosen)
        if key not in self._partial:
            products, terms = self.gram(1).products, monomials(self.observations, 1)
            basis = [0, *(1 + i for i in key)]
            found = project(
                Space(products), basis, range(1, len(products)), [self._floor(terms[i]) for i in basis]
            )
            self._partial[key] = found._replace(coefficients=_widened(found.coefficients, basis, len(terms)))
        return self._partial[key]

    def _project(self, degree: int, intercept: bool) -> PolynomialFit:
        gram, terms = self.gram(degree), monomials(self.observations, degree)
        basis = [i for i in range(0 if intercept else 1, len(terms)) if i not in gram.redundant]
        floors = [self._floor(terms[i]) for i in basis] if self.observations > 1 and degree else None
        targets = range(len(terms), len(gram.products))
        if gram.rounded and len(basis) > _FEW_TERMS:
            found = project_closely(gram.products, basis, targets, floors)
        else:
            found = project(Space(gram.products), basis, targets, floors)
        coefficients = _widened(found.coefficients, basis, len(terms))
        redundant = sorted({*gram.redundant, *(basis[i] for i in found.redundant)})
        return PolynomialFit(
            errors=np.maximum(found.error_products.diagonal(), mpq(0)),
            variances=self.target_moments.covariance.diagonal(),
            exact=gram.exact,
            uncertainty=gram.error,
            polynomials=tuple(Polynomial(terms, row) for row in coefficients),
            error_products=found.error_products,
            redundant=tuple(terms[i] for i in redundant),
            degree=degree,
            intercept=intercept,
        )

    def _floor(self, term: Monomial) -> Rational:
        """A column computed from others differs from their span by rounding alone, whatever its units."""
        size = math.prod(self.moments.covariance[i, i] ** power for i, power in enumerate(term) if power)
        return size * mpq(8 * max(self._blurs[i] if power else 0 for i, power in enumerate(term))) ** 2

    @cached_property
    def _blurs(self) -> list[float]:
        """For each observation, the rounding in it and in its best combination of the earlier ones."""
        moments, count = self.moments, self.observations
        own = [moments.rounding(i) for i in range(count)]
        if max(own) <= 16 * min(filter(None, own), default=0):
            return [max(own)] * count
        space, blurs = Space(moments.covariance), own[:1]
        for i in range(1, count):
            floors = [moments.covariance[j, j] * mpq(8 * blurs[j]) ** 2 for j in range(i)]
            (slopes,) = project(space, range(i), [i], floors).coefficients
            borrowed = sum(abs(slope) * moments.sd(j) * own[j] for j, slope in enumerate(slopes))
            blurs.append(min(_MOST_ROUNDING, own[i] + float(borrowed / (moments.sd(i) or 1))))
        return blurs


def _widened(coefficients: Rationals, basis: list[int], terms: int) -> Rationals:
    """From coefficients on the basis, those on all the terms."""
    if basis == list(range(terms)):
        return coefficients
    wide = np.full((len(coefficients), terms), mpq(0), object)
    wide[:, basis] = coefficients
    return wide
