"""Weighted sums of products over rows: the unnormalised Gram matrix of the monomials and targets.

The sums are rationals, so those of several sets of rows add with no loss.
Shapes: x is (rows, observations), y is (rows, targets), weights is (rows,) or None for all ones.
"""

import math
from functools import cache
from operator import add, mul

import numpy as np
from gmpy2 import mpq

from lse_gui.arrays import Floats, Indices, Mask, Rationals
from lse_gui.estimation.exact import integers, over_one_denominator, rationals, typed, typed_weights
from lse_gui.estimation.factoring import is_conditioned, triangular_factor
from lse_gui.estimation.source import Monomial, lowered, monomials, recentre

_FEW_ROWS = 8
# Rows this many typical spreads from the middle would swamp the others' digits in one factorisation.
_FAR = 64
_DEEPEST_SPLIT, _DEEPEST_HALVING = 6, 40
# The condition number at which a factor has about nine digits left.
_ILL = 1e7


def exact_sums(x: Rationals, y: Rationals, weights: Rationals | None, degree: int) -> Rationals:
    """The sums over rows of rationals, exactly."""
    variables = list(map(integers, x.T.tolist() + y.T.tolist()))
    steps, products, positions = _products(x.shape[1], y.shape[1], degree)
    powers = [([1] * len(x), 1) if weights is None else integers(weights.tolist())]
    for lower, variable in steps:
        (numerators, denominator), (factors, scale) = powers[lower], variables[variable]
        powers.append((list(map(mul, numerators, factors)), denominator * scale))
    totals = [mpq(sum(powers[place][0]), powers[place][1]) for place in products]
    return np.fromiter(totals, object)[positions]


def typed_sums(x: Floats, y: Floats, weights: Floats | None, degree: int) -> Rationals:
    """The exact sums, reading each float as the decimal that was typed."""
    return exact_sums(typed(x), typed(y), None if weights is None else typed_weights(weights), degree)


def rounded_sums(x: Floats, y: Floats, weights: Floats | None, degree: int, depth: int = 0) -> Rationals:
    """The exact sums of rows within rounding of the given ones, from a factorisation in floats."""
    if len(x) <= _FEW_ROWS:
        return exact_sums(rationals(x), rationals(y), None if weights is None else rationals(weights), degree)

    def apart(some: Mask) -> Rationals:
        sides = [
            (x[rows], y[rows], None if weights is None else weights[rows])
            for rows in (some, ~some)
            if rows.any()
        ]
        return np.add.reduce([rounded_sums(*side, degree, depth + 1) for side in sides])

    terms = _terms(x.shape[1], y.shape[1], degree)
    design, (variables, steps) = np.empty((len(terms), len(x))), _recipe(terms)
    columns = [*x.T, *y.T]
    probe = np.sort([column[:: max(1, len(x) // 64)] for column in columns], axis=1)
    middle, reach = probe[:, probe.shape[1] // 2], np.zeros(len(columns))
    for variable, row in variables:
        centred = np.subtract(columns[variable], middle[variable], out=design[row])
        reach[variable] = max(centred.max(), -centred.min())
    usual = np.sort(np.abs(probe - middle[:, None]), axis=1)[:, probe.shape[1] * 3 // 4]
    limit = np.where(usual > 0, _FAR * usual, np.inf)
    if depth < _DEEPEST_SPLIT and (reach > limit).any():
        return apart(np.any([np.abs(design[row]) > limit[variable] for variable, row in variables], axis=0))
    scale = np.ldexp(1.0, np.frexp(reach)[1])
    for variable, row in variables:
        design[row] /= scale[variable]
    design[0] = 1
    for row, first, second in steps:
        np.multiply(design[first], design[second], out=design[row])
    if weights is not None:
        design *= np.sqrt(weights)
    factor = triangular_factor(design)
    if x.shape[1] == 1 and degree > 1 and reach[0] and depth < _DEEPEST_HALVING:
        # Clusters of X on very different scales keep their digits only about centres of their own.
        is_ill = not is_conditioned(factor[: degree + 1, : degree + 1], _ILL)
        if is_ill and (upper := x[:, 0] > x.min() / 2 + x.max() / 2).any():
            return apart(upper)
    numerators, denominator = over_one_denominator(_uncentred(rationals(factor), terms, middle, scale))
    return numerators.T @ numerators * mpq(1, denominator**2)


def _uncentred(factor: Rationals, terms: tuple[Monomial, ...], middle: Floats, scale: Floats) -> Rationals:
    """Columns for the plain monomials, from columns for the monomials of (variable − middle) / scale."""
    scales = rationals(scale)
    sizes = [math.prod(s**k for s, k in zip(scales, term, strict=True) if k) for term in terms]
    columns = [column * size for column, size in zip(factor.T, sizes, strict=True)]
    for lower, higher, shift in recentre(terms, rationals(middle)):
        columns[higher] = columns[higher] + shift * columns[lower]
    return np.array(columns, object).T


@cache
def _terms(observations: int, targets: int, degree: int) -> tuple[Monomial, ...]:
    """The monomials and then the targets, as powers of all the variables."""
    basis = [term + (0,) * targets for term in monomials(observations, degree)]
    return (*basis, *[(0,) * observations + term for term in monomials(targets, 1)[1:]])


@cache
def _products(
    observations: int, targets: int, degree: int
) -> tuple[list[tuple[int, int]], list[int], Indices]:
    """How to build the products of two terms, and which of them stands at each place of the matrix.

    Starting from the constant, each step multiplies an earlier monomial by a variable.
    """
    terms = _terms(observations, targets, degree)
    built, steps = {terms[0]: 0}, []

    def build(term: Monomial) -> int:
        if term not in built:
            variable, lower = _peel(term)
            steps.append((build(lower), variable))
            built[term] = len(steps)
        return built[term]

    places = [[build(tuple(map(add, left, right))) for right in terms] for left in terms]
    products, positions = np.unique(places, return_inverse=True)
    return steps, products.tolist(), positions.reshape(len(terms), -1)


@cache
def _recipe(terms: tuple[Monomial, ...]) -> tuple[list[tuple[int, int]], list[tuple[int, int, int]]]:
    """Each variable with its place among the terms, and each higher term with the places of two factors."""
    places = {term.index(1): place for place, term in enumerate(terms) if sum(term) == 1}
    higher = [(place, *_peel(term)) for place, term in enumerate(terms) if sum(term) > 1]
    return list(places.items()), [
        (place, places[variable], terms.index(lower)) for place, variable, lower in higher
    ]


def _peel(term: Monomial) -> tuple[int, Monomial]:
    variable = max(i for i, power in enumerate(term) if power)
    return variable, lowered(term, variable)
