"""Least squares from its definition, in fractions. It shares no code with the app."""

from collections import defaultdict
from fractions import Fraction

from hypothesis import strategies as st


def exact(value):
    """A float as the decimal that was typed, and any rational as itself."""
    if isinstance(value, float):
        return Fraction(repr(float(value)))
    return Fraction(int(value.numerator), int(value.denominator))


class Outcomes:
    """A finite law. A random variable is the list of its values."""

    def __init__(self, count, weights=None):
        weights = [Fraction(1)] * count if weights is None else [*map(exact, weights)]
        total = sum(weights)
        self.chances, self.one = [weight / total for weight in weights], [Fraction(1)] * count

    def inner(self, u, v):
        return sum(p * a * b for p, a, b in zip(self.chances, u, v, strict=True))

    def mean(self, u):
        return self.inner(u, self.one)

    def covariance(self, u, v):
        return self.inner(u, v) - self.mean(u) * self.mean(v)

    def mse(self, u, v):
        return self.inner(error := minus(u, v), error)

    def projection(self, y, basis):
        """By Gram–Schmidt."""
        axes, found = [], [0] * len(y)
        for vector in basis:
            for axis in axes:
                vector = minus(vector, self._along(vector, axis))
            if any(vector):
                axes.append(vector)
                found = [a + b for a, b in zip(found, self._along(y, vector), strict=True)]
        return found

    def polynomial(self, x, y, degree, intercept=True):
        return self.projection(y, [[v**k for v in x] for k in range(not intercept, degree + 1)])

    def conditional(self, groups, y):
        totals, masses = defaultdict(int), defaultdict(int)
        for group, value, chance in zip(groups, y, self.chances, strict=True):
            totals[group] += chance * value
            masses[group] += chance
        return [totals[group] / masses[group] for group in groups]

    def _along(self, vector, axis):
        share = self.inner(vector, axis) / self.inner(axis, axis)
        return [share * value for value in axis]


def minus(u, v):
    return [a - b for a, b in zip(u, v, strict=True)]


def columns(*arrays):
    return [[exact(float(value)) for value in array] for array in arrays]


def values_at(coefficients, x):
    return [sum(exact(c) * v**k for k, c in enumerate(coefficients)) for v in x]


decimals = st.integers(-3000, 3000).map(lambda n: n / 100)


def scatters(x=None, fewest=1, most=14):
    """Lists of x and of y. By default the values of x often repeat."""
    points = st.tuples(st.integers(-4, 5).map(lambda n: n / 2) if x is None else x, decimals)
    return st.lists(points, min_size=fewest, max_size=most).map(
        lambda rows: [*map(list, zip(*rows, strict=True))]
    )
