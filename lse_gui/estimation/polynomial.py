"""Polynomials with exact coefficients, evaluated without cancellation."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from gmpy2 import mpfr, mpq

from lse_gui.arrays import Floats, Rationals
from lse_gui.caching import cached_property
from lse_gui.estimation.exact import Rational, as_float, integers, typed
from lse_gui.estimation.source import Monomial, recentre

_EXACT_POINTS = 16
_MOST_CANCELLED = 1e6


@dataclass(frozen=True, eq=False)
class Polynomial:
    terms: tuple[Monomial, ...]
    coefficients: Rationals

    @cached_property
    def integers(self) -> tuple[list[Rational], Rational]:
        """The coefficients' numerators over their common denominator."""
        return integers(self.coefficients.tolist())

    def at(self, point: Rationals) -> Rational:
        numerators, denominator = self.integers
        total = sum(c * _power(point, term) for c, term in zip(numerators, self.terms, strict=True))
        return mpq(total) / denominator

    def about(self, centre: Rationals) -> Rationals:
        """The coefficients of the same function in powers of (x − centre)."""
        return np.array(self._shifted(centre.tolist()), object) * mpq(1, self.integers[1])

    def __call__(self, x: Floats) -> Floats:
        """From shape (points, observations) to (points,). A point that is not finite gives NaN."""
        if not (finite := np.isfinite(x)).all():
            values, known = np.full(len(x), np.nan), finite.all(axis=1)
            values[known] = self(x[known])
            return values
        if len(x) <= _EXACT_POINTS:
            return np.array([as_float(self.at(point)) for point in typed(x)], float)
        centre = [sorted(probe)[len(probe) // 2] for probe in x[:: len(x) // 32 + 1].T.tolist()]
        offsets = x - centre
        scale = [math.ldexp(1.0, math.frexp(reach)[1]) for reach in np.abs(offsets).max(axis=0).tolist()]
        offsets /= scale
        sizes, denominator = list(map(mpfr, scale)), self.integers[1]
        shifted = zip(self._shifted(list(map(mpq, centre))), self.terms, strict=True)
        local = [float(mpfr(numerator) / denominator * _power(sizes, term)) for numerator, term in shifted]
        with np.errstate(over="ignore", invalid="ignore"):
            if x.shape[1] == 1:
                values = _horner(local, offsets[:, 0])
                return values if len(local) <= 3 else self._mended(values, x, local, offsets[:, 0])
            parts = (c * _power(offsets.T, term) for c, term in zip(local, self.terms, strict=True))
            return sum(parts, np.zeros(len(x)))

    def _shifted(self, centre: list[Rational]) -> list[Rational]:
        numerators = list(self.integers[0])
        for lower, higher, shift in reversed(recentre(self.terms, centre)):
            numerators[lower] += shift * numerators[higher]
        return numerators

    def _mended(self, values: Floats, x: Floats, local: list[float], offsets: Floats) -> Floats:
        """Works out again, about a nearer centre, each value whose terms cancelled most of its digits."""
        typical = np.median(np.abs(values[:: len(values) // 31 + 1]))
        doubtful = _horner(list(map(abs, local)), np.abs(offsets)) > _MOST_CANCELLED * (
            typical + np.abs(values)
        )
        for side in (doubtful & (offsets < 0), doubtful & (offsets > 0)):
            if side.any():
                values[side] = self(x[side])
        return values


def _horner(coefficients: list[float], x: Floats) -> Floats:
    values = np.full(len(x), coefficients[-1])
    for coefficient in coefficients[-2::-1]:
        values *= x
        values += coefficient
    return values


def _power(point: Iterable[Any], term: Monomial) -> Any:
    return math.prod([value**k for value, k in zip(point, term, strict=True) if k])
