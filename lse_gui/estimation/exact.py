"""Passing between floats and exact rationals."""

import math
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from gmpy2 import mpfr, mpq, sqrt

from lse_gui.arrays import Floats, Rationals

# gmpy2.mpq: fractions.Fraction does the same sums, but too slowly for a drag frame.
Rational: TypeAlias = Any
EPSILON = float(np.finfo(float).eps)
_LARGEST_TYPED_DENOMINATOR = 10_000


def as_typed(value: float) -> Rational:
    """The shortest decimal that gives this float, which is what a person typed: 0.1 is 1/10."""
    return mpq(repr(float(value)))


def typed(values: Floats) -> Rationals:
    return np.array([mpq(repr(value)) for value in values.ravel().tolist()], object).reshape(values.shape)


def typed_weights(weights: Floats) -> Rationals:
    """Like `typed`, but the float nearest to a simple fraction, such as 1/3, is that fraction."""
    distinct, where = np.unique(weights, return_inverse=True)
    values = typed(distinct)
    for i, weight in enumerate(distinct.tolist()):
        if values[i].denominator > 10**12:
            simple = Fraction(weight).limit_denominator(_LARGEST_TYPED_DENOMINATOR)
            if float(simple) == weight:
                values[i] = mpq(simple)
    return values[where]


def rationals(values: Floats) -> Rationals:
    """The very values of the floats."""
    return np.array([mpq(value) for value in values.ravel().tolist()], object).reshape(values.shape)


def as_float(value: Rational) -> float:
    """The nearest float, infinite if there is none."""
    return float(mpfr(value))


def floats(values: Rationals) -> Floats:
    return np.array([as_float(value) for value in values.ravel()], float).reshape(values.shape)


def root(value: Rational) -> float:
    """The square root as a float, even of a value that no float can hold. Zero for a negative value."""
    return float(sqrt(mpfr(value))) if value > 0 else 0.0


def over_one_denominator(values: Rationals) -> tuple[Rationals, Rational]:
    """Integer numerators and their common denominator. Integers multiply far faster than fractions."""
    common = mpq(math.lcm(*{value.denominator for value in values.ravel()})).numerator
    numerators = [value.numerator * (common // value.denominator) for value in values.ravel()]
    return np.array(numerators, object).reshape(values.shape), common
