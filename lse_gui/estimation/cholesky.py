"""Projection in long floats, for products that are themselves rounded.

Exact elimination lengthens its integers with each member of the basis, and takes a second for 66 of them.
"""

from collections.abc import Sequence
from operator import mul

import numpy as np
from gmpy2 import context, mpfr, mpq, sqrt

from lse_gui.arrays import Rationals
from lse_gui.estimation.exact import Rational, Real
from lse_gui.estimation.projection import Projection, Space, project

Floors = Sequence[Rational] | None
# In bits. The second serves a high degree far from zero, or a fit that is almost perfect.
_PRECISIONS = (256, 2048)


def project_closely(
    products: Rationals, basis: Sequence[int], targets: Sequence[int], floors: Floors
) -> Projection:
    """What `project` gives, to 38 digits or more."""
    return _in_floats(products, basis, targets, floors) or project(Space(products), basis, targets, floors)


def _in_floats(
    products: Rationals, basis: Sequence[int], targets: Sequence[int], floors: Floors
) -> Projection | None:
    for bits in _PRECISIONS:
        with context(precision=bits):
            if found := _by_cholesky(products.tolist(), basis, targets, floors, 2 ** ((bits - 128) // 2)):
                return found
    return None


def _by_cholesky(
    products: list[list[Rational]],
    basis: Sequence[int],
    targets: Sequence[int],
    floors: Floors,
    most_cancelled: int,
) -> Projection | None:
    """None if a squared distance is so far below its squared length that it might be rounding alone."""
    factor: list[list[Real]] = []
    kept: list[int] = []

    def split(generator: int) -> tuple[list[Real], Real]:
        """Its coordinates along the members kept so far, and the square of what is left."""
        along: list[Real] = []
        for place, row in zip(kept, factor, strict=True):
            along.append((products[generator][basis[place]] - sum(map(mul, along, row))) / row[-1])
        return along, mpfr(products[generator][generator]) - sum(map(mul, along, along))

    for place, member in enumerate(basis):
        (along, left), floor = split(member), floors[place] if floors else 0
        if max(left, floor) * most_cancelled <= products[member][member]:
            return None
        if left > floor:
            factor.append([*along, sqrt(left)])
            kept.append(place)
    coordinates, coefficients = [], np.full((len(targets), len(basis)), mpq(0), object)
    for target, solved in zip(targets, coefficients, strict=True):
        along, left = split(target)
        if left * most_cancelled <= products[target][target]:
            return None
        coordinates.append(along)
        for place, row in zip(reversed(kept), reversed(factor), strict=True):
            value = along[len(row) - 1] / row[-1]
            along = [rest - value * entry for rest, entry in zip(along, row, strict=False)]
            solved[place] = mpq(value)
    errors = [
        [
            mpq(products[i][j] - sum(map(mul, one, other)))
            for j, other in zip(targets, coordinates, strict=True)
        ]
        for i, one in zip(targets, coordinates, strict=True)
    ]
    redundant = tuple(place for place in range(len(basis)) if place not in kept)
    return Projection(coefficients, np.array(errors, object), redundant)


def is_positive_definite(products: Rationals) -> bool:
    """False also where it is too nearly singular to tell."""
    found = _in_floats(products, range(len(products)), [], None)
    return found is not None and not found.redundant
