"""The operators and functions of the language, each on arrays of floats and on one exact rational."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import gmpy2
import numpy as np
from gmpy2 import mpfr, mpq

from lse_gui.estimation.exact import Rational

# Longer fractions than this would make exact sums crawl.
MOST_BITS = 4000
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")

# Overflow and 0/0 are looked for in the results, so numpy need not warn of them.
quietly = np.errstate(all="ignore")


@dataclass(frozen=True)
class Operation:
    on_floats: Callable[..., Any]
    # Gives a gmpy2.mpfr where the result is irrational or too long.
    on_rationals: Callable[..., Any]


def bits(value: Rational) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _product(left: Any, right: Any) -> Any:
    """Zero times anything is zero, so that a comparison can guard a formula: (X > 0)*log(X)."""
    product = np.multiply(left, right)
    return np.where((left == 0) | (right == 0), 0.0, product) if np.isnan(product).any() else product


def _power(base: Rational, exponent: Rational) -> Any:
    top, bottom = exponent.numerator, exponent.denominator
    if bits(base) * abs(top) <= MOST_BITS * bottom and bottom <= 64 and (bottom == 1 or base >= 0):
        roots = [gmpy2.iroot(abs(part), bottom) for part in (base.numerator, base.denominator)]
        if all(whole for _, whole in roots):
            return (gmpy2.sign(base) * mpq(roots[0][0], roots[1][0])) ** top
    return mpfr(base) ** mpfr(exponent)


def _float_power(base: Any, exponent: Any) -> Any:
    if np.ndim(exponent) == 0 and exponent in (3, 4):  # numpy's general power is ten times slower
        return base * base * (base if exponent == 3 else base * base)
    return np.asarray(base) ** exponent


def _pick(index: Any, *options: Any) -> Any:
    whole = np.asarray(index).astype(np.intp)
    if not any(np.ndim(option) for option in options):
        return np.array(options)[whole]
    whole, *spread = np.broadcast_arrays(whole, *options)
    return np.take_along_axis(np.array(spread), whole[None], axis=0)[0]


def _comparison(holds: Callable[[Any, Any], Any]) -> Operation:
    return Operation(lambda a, b: np.asarray(holds(a, b), float), lambda a, b: mpq(int(holds(a, b))))


def _transcendental(name: str, at: int, value: int) -> Operation:
    """A function whose only rational value at a rational point is the one given."""
    return Operation(getattr(np, name), lambda a: mpq(value) if a == at else getattr(gmpy2, name)(mpfr(a)))


OPERATIONS = {
    "+": Operation(np.add, operator.add),
    "-": Operation(np.subtract, operator.sub),
    "*": Operation(_product, operator.mul),
    "/": Operation(np.divide, operator.truediv),
    "^": Operation(_float_power, _power),
    "<": _comparison(operator.lt),
    "<=": _comparison(operator.le),
    ">": _comparison(operator.gt),
    ">=": _comparison(operator.ge),
    "==": _comparison(operator.eq),
    "!=": _comparison(operator.ne),
    "min": Operation(np.minimum, min),
    "max": Operation(np.maximum, max),
    "abs": Operation(np.abs, abs),
    "sqrt": Operation(np.sqrt, lambda a: _power(a, mpq(1, 2))),
    "exp": _transcendental("exp", 0, 1),
    "log": _transcendental("log", 1, 0),
    "sin": _transcendental("sin", 0, 0),
    "cos": _transcendental("cos", 0, 1),
    "floor": Operation(np.floor, lambda a: mpq(a.numerator // a.denominator)),
    "sign": Operation(np.sign, lambda a: mpq(gmpy2.sign(a))),
    # pick(k, a, b, ...) is the option at position k. Choices, tables and regions are built from it.
    "pick": Operation(_pick, lambda index, *options: options[int(index)]),
}
