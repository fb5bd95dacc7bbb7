"""Jointly Gaussian variables, for which the means and covariances settle everything."""

from dataclasses import replace
from functools import cache

import numpy as np
from gmpy2 import mpq

from lse_gui.arrays import Floats
from lse_gui.estimation.exact import EPSILON, Rational, floats
from lse_gui.estimation.projection import Space, project
from lse_gui.estimation.source import Gram, Monomial, lowered
from lse_gui.laws.expression import number
from lse_gui.laws.families import NORMAL
from lse_gui.laws.joint import correlated
from lse_gui.laws.means import ModelMean
from lse_gui.laws.moments import products
from lse_gui.laws.system import System

# An observation this close to what the others force it to be, as a share of its size, agrees with them.
_AGREEMENT = 1e-9


class JointGaussian:
    def __init__(self, system: System, linear: Gram) -> None:
        """`linear` is the Gram matrix of degree 1."""
        self._system, self._linear = system, linear
        self._means = linear.products[0, 1:]
        self._covariance = linear.products[1:, 1:] - np.outer(self._means, self._means)

    def gram(self, degree: int) -> Gram:
        @cache
        def moment(term: Monomial) -> Rational:
            """By Stein's lemma: E[V·f] = E[V] E[f] + Σ cov(V, W) E[∂f/∂W]."""
            if not any(term):
                return mpq(1)
            variable = next(i for i, power in enumerate(term) if power)
            rest = lowered(term, variable)
            slopes = (
                self._covariance[variable, i] * k * moment(lowered(rest, i)) for i, k in enumerate(rest) if k
            )
            return self._means[variable] * moment(rest) + sum(slopes)

        return Gram(products(self._system, degree, moment), self._linear.error)

    def conditional_mean(self) -> ModelMean:
        """The projection on the observations, wherever those that are redundant agree with the rest."""
        count, variances = len(self._system.x), self._covariance.diagonal()
        floors = [variance * mpq(self._linear.error * EPSILON) for variance in variances[:count]]
        found = project(Space(self._covariance), range(count), range(len(variances)), floors)
        means, slopes = floats(self._means), floats(found.coefficients)

        def function(x: Floats) -> Floats:
            fitted = means + (x - means[:count]) @ slopes.T
            size = np.abs(means) + (np.abs(x) + np.abs(means[:count])) @ np.abs(slopes.T)
            possible = (np.abs(fitted[:, :count] - x) <= _AGREEMENT * size[:, :count]).all(axis=1)
            return np.where(possible[:, None], fitted[:, count:], np.nan)

        errors = np.maximum(found.error_products.diagonal()[count:], mpq(0))
        return ModelMean(function, errors, self._linear.error)

    def simplified(self) -> System:
        """The same law from as few draws as it needs."""
        exact = not self._linear.error
        covariance = [[number(entry, exact) for entry in row] for row in self._covariance]
        outputs = correlated([number(mean, exact) for mean in self._means], covariance, NORMAL)
        count = len(self._system.x)
        return replace(self._system, x=tuple(outputs[:count]), y=tuple(outputs[count:]))
