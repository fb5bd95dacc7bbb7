"""Formulas multiplied out as polynomials in the draws, with exact coefficients and any whole powers."""

import operator
from collections.abc import Mapping, Sequence
from typing import Any

from gmpy2 import mpq

from lse_gui.estimation.exact import Rational
from lse_gui.laws.draws import NoClosedForm
from lse_gui.laws.expression import Expr, Number, fold
from lse_gui.laws.operations import bits

_HIGHEST_POWER = 400
_BITS_A_STEP = 400
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}

Powers = tuple[int, ...]


class Ring:
    """The polynomials in some generators, and an allowance of work that keeps them from running away."""

    def __init__(self, generators: Sequence[Expr], allowance: float) -> None:
        self.generators = list(generators)
        self.allowance = allowance
        self.no_powers = (0,) * len(generators)

    def spend(self, steps: int) -> None:
        self.allowance -= (steps + 2) * (1 + len(self.generators) / 12)
        if self.allowance < 0:
            raise NoClosedForm

    def constant(self, value: Any) -> "Poly":
        if isinstance(value, Poly):
            return value
        return Poly(self, {self.no_powers: mpq(value)} if value else {})

    def expand(self, expressions: Sequence[Expr], picked: Mapping[Expr, Expr]) -> list["Poly"]:
        """Multiply out. `picked` gives the option that each pick takes, inner picks first."""
        known: dict[Expr, Any] = {}
        for i, generator in enumerate(self.generators):
            known[generator] = Poly(self, {(*self.no_powers[:i], 1, *self.no_powers[i + 1 :]): mpq(1)})

        def step(part: Expr, arguments: list[Poly]) -> Poly:
            if isinstance(part, Number):
                return self.constant(part.value)
            if part.operation in _ARITHMETIC:
                return _ARITHMETIC[part.operation](*arguments)
            if part.operation == "^":
                exponent = arguments[1].plain()
                if not isinstance(exponent, Poly) and exponent.denominator == 1:
                    return arguments[0] ** int(exponent)
            raise NoClosedForm

        for pick, option in picked.items():
            known[pick] = fold(option, known, step)
        results = [fold(expression, known, step) for expression in expressions]
        self.spend(len(known))
        return results


def _longest(terms: dict[Powers, Rational]) -> int:
    """The bits in the longest coefficient, judged from the first and last, where powers pile up."""
    ends = (next(iter(terms.values())), next(reversed(terms.values()))) if terms else ()
    return max(map(bits, ends), default=0)


class Poly:
    def __init__(self, ring: Ring, terms: dict[Powers, Rational]) -> None:
        self.ring, self.terms = ring, terms

    def plain(self) -> Any:
        """A rational if it is constant, which is much quicker to work with. Otherwise itself."""
        constant = self.terms.keys() <= {self.ring.no_powers}
        return self.terms.get(self.ring.no_powers, mpq(0)) if constant else self

    def __add__(self, other: Any) -> "Poly":
        terms, more = dict(self.terms), self.ring.constant(other).terms
        self.ring.spend(len(more))
        for powers, coefficient in more.items():
            terms[powers] = terms.get(powers, 0) + coefficient
        return self.like(terms)

    def __sub__(self, other: Any) -> "Poly":
        return self + other * -1

    def __rsub__(self, other: Any) -> "Poly":
        return self * -1 + other

    def __mul__(self, other: Any) -> "Poly":
        factor = self.ring.constant(other).terms
        length = _longest(self.terms) + _longest(factor)
        self.ring.spend(len(self.terms) * len(factor) * (1 + length // _BITS_A_STEP))
        terms: dict[Powers, Rational] = {}
        for left, a in self.terms.items():
            for right, b in factor.items():
                powers = tuple(map(operator.add, left, right))
                terms[powers] = terms.get(powers, 0) + a * b
        return self.like(terms)

    def __truediv__(self, other: Any) -> "Poly":
        return self * self.ring.constant(other) ** -1

    def __rtruediv__(self, other: Any) -> "Poly":
        return self**-1 * other

    def __pow__(self, exponent: int) -> "Poly":
        if abs(exponent) > _HIGHEST_POWER or (exponent < 0 and len(self.terms) != 1):
            raise NoClosedForm
        if len(self.terms) == 1:
            ((powers, coefficient),) = self.terms.items()
            self.ring.spend(abs(exponent) * bits(coefficient) // 8)
            return Poly(self.ring, {tuple(power * exponent for power in powers): coefficient**exponent})
        result = self.ring.constant(1)
        for _ in range(exponent):
            result *= self
        return result

    __radd__ = __add__
    __rmul__ = __mul__

    def like(self, terms: dict[Powers, Rational]) -> "Poly":
        return Poly(self.ring, {powers: coefficient for powers, coefficient in terms.items() if coefficient})

    def by_power(self, position: int) -> dict[int, "Poly"]:
        """The coefficient of each power of one generator."""
        self.ring.spend(len(self.terms))
        groups: dict[int, dict[Powers, Rational]] = {}
        for powers, coefficient in self.terms.items():
            rest = (*powers[:position], 0, *powers[position + 1 :])
            groups.setdefault(powers[position], {})[rest] = coefficient
        if any(abs(power) > _HIGHEST_POWER for power in groups):
            raise NoClosedForm
        return {power: Poly(self.ring, terms) for power, terms in groups.items()}
