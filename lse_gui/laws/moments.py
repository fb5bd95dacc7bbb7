"""Exact moments of polynomial models: multiply out, then average over each draw from last to first."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import combinations_with_replacement, product
from typing import Any

import numpy as np
from gmpy2 import mpq

from lse_gui.arrays import Floats, Rationals
from lse_gui.errors import Undefined
from lse_gui.estimation.exact import EPSILON, Rational, as_float
from lse_gui.estimation.source import Gram, Monomial, lowered, monomials
from lse_gui.laws.algebra import Poly, Powers, Ring
from lse_gui.laws.calculus import coefficients
from lse_gui.laws.draws import Continuous, Diverges, Draw, NoClosedForm
from lse_gui.laws.expression import ONE, Number, evaluate, parts
from lse_gui.laws.families import NORMAL, POSITION, UNSPECIFIED
from lse_gui.laws.means import ModelMean
from lse_gui.laws.system import System

NOT_NORMALISABLE = "The density's integral is infinite, so it cannot be normalised."
_MOST_CASES = 2000
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def gram_terms(system: System, degree: int) -> list[Monomial]:
    """The rows of a Gram matrix, as powers of the observations and targets together."""
    observations, targets = len(system.x), len(system.y)
    basis = [term + (0,) * targets for term in monomials(observations, degree)]
    return basis + [(0,) * observations + term for term in monomials(targets, 1)[1:]]


def products(system: System, degree: int, moment: Callable[[Monomial], Rational]) -> Rationals:
    terms = gram_terms(system, degree)
    matrix = np.empty((len(terms), len(terms)), object)
    # Squares come first: if they are finite so is the rest, and if not they are the ones to name.
    for i, j in sorted(combinations_with_replacement(range(len(terms)), 2), key=lambda at: at[0] != at[1]):
        matrix[i, j] = matrix[j, i] = moment(tuple(a + b for a, b in zip(terms[i], terms[j], strict=True)))
    return matrix


def moment_name(system: System, term: Monomial) -> str:
    powers = (
        name + str(k).translate(_SUPERSCRIPTS) * (k > 1)
        for name, k in zip(system.names, term, strict=True)
        if k
    )
    return f"E[{' '.join(powers)}]"


@dataclass
class _Case:
    """The model with every table row, choice and trapezoid decided."""

    outputs: list[Poly]
    parameters: dict[Draw, list[Any]]
    # Each product of outputs so far, times the case's probability and weight.
    powers: dict[Monomial, Poly]
    moments: dict[tuple[Draw, int], Any] = field(default_factory=dict)

    def power(self, term: Monomial) -> Poly:
        if term not in self.powers:
            variable = max(i for i, power in enumerate(term) if power)
            self.powers[term] = self.power(lowered(term, variable)) * self.outputs[variable]
        return self.powers[term]


class PolynomialMoments:
    """Everything here raises `NoClosedForm` if the model is not polynomial or the allowance runs out."""

    def __init__(self, system: System, allowance: float) -> None:
        self._system, self._allowance = system, allowance
        positions = [draw for draw in system.draws if draw.family is POSITION]
        self._draws = [draw for draw in system.draws if draw.family is not POSITION]
        # Irrational constants stay symbolic to the end, where even powers of a root turn out rational.
        self._constants = [p for p in parts(system.formulas) if isinstance(p, Number) and not p.exact]
        self._ring = Ring([*self._draws, *self._constants], allowance)
        self._picks = sorted(
            (p for p in parts(system.formulas) if p.operation == "pick"), key=lambda p: p.depth
        )
        self._known: dict[Monomial, tuple[Rational, bool]] = {}
        if math.prod(len(draw.parameters) for draw in positions) > _MOST_CASES:
            raise NoClosedForm
        self._cases = [
            self._case(dict(zip(positions, rows, strict=True)))
            for rows in product(*(range(len(draw.parameters)) for draw in positions))
        ]

    def gram(self, degree: int) -> Gram:
        self._ring.allowance = self._allowance
        total, exact = self._moment((0,) * len(self._system.outputs))

        def moment(term: Monomial) -> Rational:
            nonlocal exact
            value, known_exactly = self._moment(term)
            exact &= known_exactly
            return value / total

        matrix = products(self._system, degree, moment)
        return Gram(matrix, 0.0 if exact else EPSILON)

    def gaussian_gram(self) -> Gram:
        """The Gram matrix of degree 1, if the outputs are linear in normal draws, which are orthonormal."""
        if len(self._cases) > 1 or self._system.weight is not ONE:
            raise NoClosedForm
        count, none = len(self._draws), self._ring.no_powers
        loadings: list[dict[Draw | None, Poly]] = []
        for output in [self._ring.constant(1), *self._cases[0].outputs]:
            terms: dict[Draw | None, dict[Powers, Rational]] = {}
            for powers, coefficient in output.terms.items():
                used = [(draw, power) for draw, power in zip(self._draws, powers, strict=False) if power]
                if len(used) > 1 or any(draw.family is not NORMAL or power != 1 for draw, power in used):
                    raise NoClosedForm
                terms.setdefault(used[0][0] if used else None, {})[none[:count] + powers[count:]] = (
                    coefficient
                )
            loadings.append({draw: Poly(self._ring, part) for draw, part in terms.items()})
        self._ring.allowance, zero = self._allowance, self._ring.constant(0)
        found = [
            [self._value(sum((u[draw] * v[draw] for draw in u if draw in v), zero)) for v in loadings]
            for u in loadings
        ]
        table = np.array(found, object)
        return Gram(table[..., 0], 0.0 if table[..., 1].all() else EPSILON)

    def conditional_mean(self) -> ModelMean:
        """For an X that is one continuous draw, shifted and scaled: average over all the others."""
        self._ring.allowance = self._allowance
        (observed, *others), targets = self._system.x, range(1, len(self._system.outputs))
        draw = next(iter(observed.symbols), None)
        if (
            others
            or len(observed.symbols) != 1
            or self._system.weight is not ONE
            or not isinstance(draw, Draw)
        ):
            raise NoClosedForm
        line, family = coefficients(observed, draw), draw.family
        if line is None or len(line) != 2 or draw.ancestors or not isinstance(family, Continuous):
            raise NoClosedForm
        shift, scale = evaluate(line, {})
        if not scale:
            raise NoClosedForm
        curves, errors, exact = [], [], True
        for target in targets:
            term = tuple(int(i == target) for i in range(len(self._system.outputs)))
            curve = sum(
                (self._averaged(case.power(term), case, draw) for case in self._cases), self._ring.constant(0)
            )
            square, square_exact = self._moment(tuple(2 * power for power in term))
            explained, explained_exact = self._value(self._averaged(curve * curve, self._cases[0]))
            powers = curve.by_power(self._draws.index(draw))
            curves.append({k: as_float(self._value(part)[0]) for k, part in powers.items()})
            errors.append(max(square - explained, mpq(0)))
            exact &= square_exact and explained_exact

        def function(x: Floats) -> Floats:
            value = (x[:, 0] - shift) / scale
            inside = (family.low - 4 * EPSILON <= value) & (value <= family.high + 4 * EPSILON)
            means = [sum((c * value**k for k, c in curve.items()), 0 * value) for curve in curves]
            return np.where(inside, means, np.nan).T

        return ModelMean(function, np.array(errors, object), 0.0 if exact else EPSILON)

    def _case(self, rows: dict[Any, int]) -> _Case:
        system = self._system
        chances = [draw.parameters[row] for draw, row in rows.items()]
        arguments = [part for draw in self._draws for part in draw.parameters]
        picked = {pick: pick.arguments[1 + rows[pick.arguments[0]]] for pick in self._picks}
        expanded = iter(self._ring.expand([*system.outputs, *arguments, system.weight, *chances], picked))
        outputs = [next(expanded) for _ in system.outputs]
        parameters = {draw: [next(expanded).plain() for _ in draw.parameters] for draw in self._draws}
        return _Case(outputs, parameters, {(0,) * len(outputs): math.prod(expanded, start=next(expanded))})

    def _moment(self, term: Monomial) -> tuple[Rational, bool]:
        if term not in self._known:
            try:
                averages = [self._averaged(case.power(term), case) for case in self._cases]
            except Diverges:
                if not any(term):
                    raise Undefined(NOT_NORMALISABLE) from None
                raise Undefined(f"{moment_name(self._system, term)} is infinite.") from None
            self._known[term] = self._value(sum(averages[1:], averages[0]))
        return self._known[term]

    def _averaged(self, polynomial: Poly, case: _Case, but: Draw | None = None) -> Poly:
        unspecified = [i for i, draw in enumerate(self._draws) if draw.family is UNSPECIFIED]
        for position, draw in reversed(list(enumerate(self._draws))):
            if draw is but or not any(powers[position] for powers in polynomial.terms):
                continue
            if draw.family is UNSPECIFIED and any(
                sum(powers[i] if powers[i] >= 0 else 3 for i in unspecified) > 2
                for powers in polynomial.terms
            ):
                raise Undefined("Moments gives only means and covariances, and this needs higher moments.")
            groups, polynomial = polynomial.by_power(position), self._ring.constant(0)
            for power, rest in groups.items():
                if (draw, power) not in case.moments:
                    case.moments[draw, power] = draw.family.moment(power, *case.parameters[draw])
                polynomial += rest * case.moments[draw, power]
        return polynomial

    def _value(self, polynomial: Poly) -> tuple[Rational, bool]:
        """Of a polynomial in the irrational constants alone, and whether that is exact."""
        collected: dict[tuple[int, ...], Rational] = {}
        for powers, coefficient in polynomial.terms.items():
            left = []
            for constant, power in zip(self._constants, powers[len(self._draws) :], strict=True):
                self._ring.spend(abs(power))
                pairs = 0 if constant.square is None else power // 2
                coefficient *= constant.square**pairs if pairs and constant.square else 1
                left.append(power - 2 * pairs)
            collected[tuple(left)] = collected.get(tuple(left), 0) + coefficient
        value = sum(
            coefficient * math.prod(c.value**k for c, k in zip(self._constants, left, strict=True) if k)
            for left, coefficient in collected.items()
        )
        return mpq(value), not any(coefficient and any(left) for left, coefficient in collected.items())
