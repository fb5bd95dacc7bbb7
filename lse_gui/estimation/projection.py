"""Random variables as vectors, with ⟨U, V⟩ = E[UV], and projection on the span of some of them.

All of it is exact arithmetic on the products that a source supplies, so nothing cancels away.
"""

from collections.abc import Sequence
from operator import floordiv, mul
from typing import NamedTuple

import numpy as np
from gmpy2 import gcd, mpfr, mpq, mpz

from lse_gui.arrays import Rationals
from lse_gui.caching import cached_property
from lse_gui.estimation.exact import Rational, Real, integers, root

_ONE = mpfr(1)


class Space:
    """The span of some random variables, its generators, whose inner products are known."""

    def __init__(self, products: Rationals) -> None:
        self.size = size = len(products)
        numerators, self.denominator = integers(products.ravel().tolist())
        self.rows = [numerators[start : start + size] for start in range(0, size * size, size)]

    @cached_property
    def unit(self) -> Real:
        return _ONE / self.denominator

    def generator(self, index: int) -> "Vector":
        return self.vector([0] * index + [1], 1)

    def combination(self, coefficients: Rationals) -> "Vector":
        """The vector with these coefficients on the first generators."""
        return self.vector(*integers(coefficients.tolist()))

    def vector(self, numerators: list[Rational], denominator: Rational) -> "Vector":
        return Vector(self, numerators + [0] * (self.size - len(numerators)), denominator)


class Vector:
    """A combination of a space's generators, as integers over one denominator."""

    def __init__(self, space: Space, numerators: list[Rational], denominator: Rational) -> None:
        self.space, self.numerators, self.denominator = space, numerators, denominator
        self._unit = _ONE / denominator
        self._with_generators: list[Rational] | None = None
        self._square: Real | None = None
        # Vectors as keys would hold each other, and leave each frame's garbage for the collector to pause on.
        self._key = object()
        self._differences: dict[object, Vector] = {}

    def __add__(self, other: "Vector") -> "Vector":
        return self._plus(other, self.denominator)

    def __sub__(self, other: "Vector") -> "Vector":
        # A figure asks for the same few differences again and again.
        if other._key not in self._differences:
            self._differences[other._key] = self._plus(other, -self.denominator)
        return self._differences[other._key]

    def __mul__(self, factor: Rational) -> "Vector":
        top, bottom = mpq(factor).as_integer_ratio()
        return Vector(self.space, [n * top for n in self.numerators], self.denominator * bottom)

    def coefficient(self, generator: "Vector") -> Rational:
        return mpq(sum(map(mul, self.numerators, generator.numerators)), self.denominator)

    def dot(self, other: "Vector") -> Rational:
        return mpq(self._product(other), self.denominator * other.denominator * self.space.denominator)

    def inner(self, other: "Vector") -> Real:
        """The dot product, rounded after the sum so that zero stays zero. No fraction is reduced."""
        return self._unit * other._unit * self.space.unit * self._product(other)

    @property
    def square(self) -> Real:
        if self._square is None:
            self._square = self.inner(self)
        return self._square

    @property
    def length(self) -> float:
        return root(self.square)

    def _plus(self, other: "Vector", factor: Rational) -> "Vector":
        pairs = zip(self.numerators, other.numerators, strict=True)
        numerators = [mine * other.denominator + theirs * factor for mine, theirs in pairs]
        return Vector(self.space, numerators, self.denominator * other.denominator)

    def _product(self, other: "Vector") -> Rational:
        if self._with_generators is None:
            if other._with_generators is not None:
                return other._product(self)
            self._with_generators = [sum(map(mul, row, self.numerators)) for row in self.space.rows]
        return sum(map(mul, self._with_generators, other.numerators))


class Projection(NamedTuple):
    coefficients: Rationals  # (targets, basis); zero on a redundant member of the basis
    error_products: Rationals  # (targets, targets): E[error·error]
    redundant: tuple[int, ...]  # places in the basis of members that earlier ones already span


def project(
    space: Space, basis: Sequence[int], targets: Sequence[int], floors: Sequence[Rational] | None = None
) -> Projection:
    """Projects generators on the span of others, by Bareiss's elimination of the normal equations.

    A member of the basis is redundant if its squared distance from the earlier ones is at most its floor.
    """
    chosen, size = [*basis, *targets], len(basis)
    # Plain lists: numpy's handling of each call would outweigh the arithmetic of so small a matrix.
    matrix = [[space.rows[i][j] for j in chosen] for i in chosen]
    # Common factors would double the length of every number from here on.
    row_factors = [gcd(*row) or 1 for row in matrix]
    matrix = [[entry // factor for entry in row] for row, factor in zip(matrix, row_factors, strict=True)]
    column_factors = [gcd(*column) or 1 for column in zip(*matrix, strict=True)]
    matrix = [list(map(floordiv, row, column_factors)) for row in matrix]

    def product(i: int, j: int) -> Rational:
        """E[UV] of what is left of two generators after the projections so far."""
        return mpq(matrix[i][j] * row_factors[i] * column_factors[j], determinant * space.denominator)

    determinant, kept = mpz(1), []
    for step, pivot_row in enumerate(matrix[:size]):
        pivot = pivot_row[step]
        if pivot > 0 and not (floors and product(step, step) <= floors[step]):
            for row in matrix[step + 1 :]:
                pairs = zip(row[step + 1 :], pivot_row[step + 1 :], strict=True)
                row[step + 1 :] = [
                    (entry * pivot - row[step] * above) // determinant for entry, above in pairs
                ]
            determinant = pivot
            kept.append(step)

    def coefficients(target: int) -> list[Rational]:
        solved = [0] * size
        for step in reversed(kept):
            known = sum(map(mul, matrix[step][step + 1 : size], solved[step + 1 :]))
            solved[step] = (matrix[step][target] * determinant - known) // matrix[step][step]
        return [
            mpq(n * column_factors[target], determinant * column_factors[i]) for i, n in enumerate(solved)
        ]

    places = range(size, len(chosen))
    return Projection(
        coefficients=np.array([coefficients(target) for target in places], object),
        error_products=np.array([[product(i, j) for j in places] for i in places], object),
        redundant=tuple(step for step in range(size) if step not in kept),
    )
