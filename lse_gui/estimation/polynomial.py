"""Polynomials with exact coefficients, evaluated without cancellation."""

import math
from dataclasses import dataclass

import numpy as np
from gmpy2 import mpq

from lse_gui.arrays import Floats, Rationals
from lse_gui.caching import cached_property
from lse_gui.estimation.exact import Rational, as_float, floats, over_one_denominator, typed
from lse_gui.estimation.source import Monomial, recentre

_EXACT_POINTS = 16
_MOST_CANCELLED = 1e6


@dataclass(frozen=True, eq=False)
class Polynomial:
    terms: tuple[Monomial, ...]
    coefficients: Rationals

    def at(self, point: Rationals) -> Rational:
        numerators, denominator = self._integers
        total = sum(c * _power(point, term) for c, term in zip(numerators, self.terms, strict=True))
        return mpq(total) / denominator

    def about(self, centre: Rationals) -> Rationals:
        """The coefficients of the same function in powers of (x − centre)."""
        numerators, denominator = self._integers
        shifted = list(numerators)
        for lower, higher, shift in reversed(recentre(self.terms, centre)):
            shifted[lower] = shifted[lower] + shift * shifted[higher]
        return np.array(shifted, object) * mpq(1, denominator)

    def __call__(self, x: Floats) -> Floats:
        """From shape (points, observations) to (points,). A point that is not finite gives NaN."""
        finite = np.isfinite(x).all(axis=1)
        if not finite.all():
            values = np.full(len(x), np.nan)
            values[finite] = self(x[finite])
            return values
        if len(x) <= _EXACT_POINTS:
            return np.array([as_float(self.at(point)) for point in typed(x)], float)
        probe = np.sort(x[:: max(1, len(x) // 31)], axis=0)
        centre = probe[len(probe) // 2]
        offsets = x - centre
        scale = np.ldexp(1.0, np.frexp(np.abs(offsets).max(axis=0))[1])
        sizes = np.array([_power(np.array([mpq(s) for s in scale]), term) for term in self.terms], object)
        local = floats(self.about(np.array([mpq(c) for c in centre], object)) * sizes)
        offsets /= scale
        with np.errstate(over="ignore", invalid="ignore"):
            if x.shape[1] == 1:
                values = np.polyval(local[::-1], offsets[:, 0])
                return values if len(local) <= 3 else self._mended(values, x, local, offsets[:, 0])
            parts = (c * _power(offsets.T, term) for c, term in zip(local, self.terms, strict=True))
            return sum(parts, np.zeros(len(x)))

    def _mended(self, values: Floats, x: Floats, local: Floats, offsets: Floats) -> Floats:
        """Works out again, about a nearer centre, each value whose terms cancelled most of its digits."""
        typical = np.median(np.abs(values[:: len(values) // 31 + 1]))
        doubtful = np.polyval(np.abs(local[::-1]), np.abs(offsets)) > _MOST_CANCELLED * (
            typical + np.abs(values)
        )
        for side in (doubtful & (offsets < 0), doubtful & (offsets > 0)):
            if side.any():
                values[side] = self(x[side])
        return values

    @cached_property
    def _integers(self) -> tuple[Rationals, Rational]:
        return over_one_denominator(self.coefficients)


def _power(point: Rationals, term: Monomial) -> Rational:
    return math.prod(value**k for value, k in zip(point, term, strict=True) if k)
