"""Passing between floats and exact rationals."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from operator import mul
from typing import Any, TypeAlias

import numpy as np
from gmpy2 import denom, lcm, mpfr, mpq, numer, sqrt

from lse_gui.arrays import Floats, Rationals

# gmpy2.mpq: fractions.Fraction does the same sums, but too slowly for a drag frame.
Rational: TypeAlias = Any
# gmpy2.mpfr: a float's digits with no practical limit on the exponent, so squares never overflow.
Real: TypeAlias = Any
EPSILON = float(np.finfo(float).eps)
_LARGEST_TYPED_DENOMINATOR = 10_000


# A drag and its release read the same few thousand values again.
@lru_cache(1 << 15)
def as_typed(value: float) -> Rational:
    """The shortest decimal that gives this float, which is what a person typed: 0.1 is 1/10."""
    return mpq(repr(float(value)))


def typed(values: Floats) -> Rationals:
    return _shaped(map(as_typed, values.ravel().tolist()), values)


def typed_weights(weights: Floats) -> Rationals:
    """Like `typed`, but the float nearest to a simple fraction, such as 1/3, is that fraction."""
    return _shaped(map(_typed_weight, weights.tolist()), weights)


@lru_cache(1 << 13)
def _typed_weight(weight: float) -> Rational:
    if as_typed(weight).denominator > 10**12:
        simple = Fraction(weight).limit_denominator(_LARGEST_TYPED_DENOMINATOR)
        if float(simple) == weight:
            return mpq(simple)
    return as_typed(weight)


def rationals(values: Floats) -> Rationals:
    """The very values of the floats."""
    return _shaped(map(mpq, values.ravel().tolist()), values)


def as_float(value: Rational) -> float:
    """The nearest float, infinite if there is none."""
    return float(mpfr(value))


def floats(values: Rationals) -> Floats:
    return np.array([as_float(value) for value in values.ravel()], float).reshape(values.shape)


def root(value: Rational) -> float:
    """The square root as a float, even of a value that no float can hold. Zero for a negative value."""
    return float(sqrt(value)) if value > 0 else 0.0


def integers(values: Sequence[Rational]) -> tuple[list[Rational], Rational]:
    """Integer numerators and their common denominator. Integers multiply far faster than fractions."""
    denominators = list(map(denom, values))
    common = lcm(1, *denominators)
    return list(map(mul, map(numer, values), map(common.__floordiv__, denominators))), common


def over_one_denominator(values: Rationals) -> tuple[Rationals, Rational]:
    """The same for an array."""
    numerators, common = integers(values.ravel().tolist())
    return _shaped(numerators, values), common


def _shaped(items: Iterable[Rational], like: Floats | Rationals) -> Rationals:
    return np.fromiter(items, object, like.size).reshape(like.shape)
