"""Random variables as vectors, with ⟨U, V⟩ = E[UV], and projection on the span of some of them.

All of it is exact arithmetic on the products that a source supplies, so nothing cancels away.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from gmpy2 import gcd, mpfr, mpq, mpz

from lse_gui.arrays import Rationals
from lse_gui.estimation.exact import Rational, Real, over_one_denominator, root


class Space:
    """The span of some random variables, its generators, whose inner products are known."""

    def __init__(self, products: Rationals) -> None:
        self.products = products
        self.numerators, self.denominator = over_one_denominator(products)

    def generator(self, index: int) -> "Vector":
        return self.combination([0] * index + [1])

    def combination(self, coefficients: Sequence[Rational] | Rationals) -> "Vector":
        """The vector with these coefficients on the first generators."""
        padded = np.full(len(self.products), mpq(0), object)
        padded[: len(coefficients)] = [mpq(value) for value in coefficients]
        return Vector(self, *over_one_denominator(padded))


@dataclass(frozen=True, eq=False)
class Vector:
    space: Space
    numerators: Rationals
    denominator: Rational

    def __add__(self, other: "Vector") -> "Vector":
        if self.denominator == other.denominator:
            return Vector(self.space, self.numerators + other.numerators, self.denominator)
        numerators = self.numerators * other.denominator + other.numerators * self.denominator
        return Vector(self.space, numerators, self.denominator * other.denominator)

    def __sub__(self, other: "Vector") -> "Vector":
        return self + Vector(other.space, -other.numerators, other.denominator)

    def __mul__(self, factor: Rational) -> "Vector":
        factor = mpq(factor)
        return Vector(self.space, self.numerators * factor.numerator, self.denominator * factor.denominator)

    def coefficient(self, generator: "Vector") -> Rational:
        return mpq(self.numerators @ generator.numerators, self.denominator)

    def dot(self, other: "Vector") -> Rational:
        return mpq(*self._product(other))

    def inner(self, other: "Vector") -> Real:
        """The dot product rounded once, so zero stays zero. Quicker, as no fraction is reduced."""
        numerator, denominator = self._product(other)
        return mpfr(numerator, 53) / mpfr(denominator, 53)

    @cached_property
    def square(self) -> Real:
        return self.inner(self)

    @property
    def length(self) -> float:
        return root(self.square)

    def _product(self, other: "Vector") -> tuple[Rational, Rational]:
        scale = self.denominator * other.denominator * self.space.denominator
        return self._with_generators @ other.numerators, scale

    @cached_property
    def _with_generators(self) -> Rationals:
        return self.space.numerators @ self.numerators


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
    matrix = space.numerators[np.ix_(chosen, chosen)]
    # Common factors would double the length of every number from here on.
    row_factors = np.array([gcd(*row) or 1 for row in matrix], object)[:, None]
    matrix //= row_factors
    column_factors = np.array([gcd(*column) or 1 for column in matrix.T], object)
    matrix //= column_factors
    units = row_factors * column_factors * mpq(1, space.denominator)

    determinant, kept = mpz(1), []
    for step in range(size):
        pivot, rest = matrix[step, step], slice(step + 1, None)
        if pivot > (floors[step] * determinant / units[step, step] if floors else 0):
            cross = np.outer(matrix[rest, step], matrix[step, rest])
            matrix[rest, rest] = (matrix[rest, rest] * pivot - cross) // determinant
            determinant = pivot
            kept.append(step)

    solved = np.full((size, len(targets)), mpz(0), object)
    for step in reversed(kept):
        known = matrix[step, step + 1 : size] @ solved[step + 1 :]
        solved[step] = (matrix[step, size:] * determinant - known) // matrix[step, step]
    return Projection(
        coefficients=solved.T * column_factors[size:, None] * mpq(1, determinant) / column_factors[:size],
        error_products=matrix[size:, size:] * units[size:, size:] / determinant,
        redundant=tuple(step for step in range(size) if step not in kept),
    )
