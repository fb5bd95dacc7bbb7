"""Formulas as shared trees. Equal formulas are the same object, and constants are worked out at once."""

from collections.abc import Callable, Container, Iterable, Mapping
from typing import Any
from weakref import WeakValueDictionary

import gmpy2
from gmpy2 import mpfr, mpq

from lse_gui.estimation.exact import Rational, as_float
from lse_gui.laws.operations import MOST_BITS, OPERATIONS, bits

# Irrational constants carry far more digits than a float, so that cancellation leaves enough.
_PRECISION = 256
LARGEST = mpq(10) ** 300


class Expr:
    """An operation applied to arguments. Build one with `apply` or the arithmetic operators."""

    def __init__(self, operation: str, arguments: tuple["Expr", ...] = ()) -> None:
        self.operation = operation
        self.arguments = arguments
        self.symbols: frozenset[Symbol] = frozenset().union(*(part.symbols for part in arguments))
        self.size: int = 1 + sum(part.size for part in arguments)
        self.depth: int = 1 + max((part.depth for part in arguments), default=0)

    def __add__(self, other: Any) -> "Expr":
        return apply("+", self, other)

    def __sub__(self, other: Any) -> "Expr":
        return apply("-", self, other)

    def __rsub__(self, other: Any) -> "Expr":
        return apply("-", other, self)

    def __mul__(self, other: Any) -> "Expr":
        return apply("*", self, other)

    def __truediv__(self, other: Any) -> "Expr":
        return apply("/", self, other)

    def __rtruediv__(self, other: Any) -> "Expr":
        return apply("/", other, self)

    def __pow__(self, other: Any) -> "Expr":
        return apply("^", self, other)

    def __neg__(self) -> "Expr":
        return apply("*", -1, self)

    __radd__ = __add__
    __rmul__ = __mul__


class Symbol(Expr):
    """A quantity whose value is supplied from outside."""

    def __init__(self) -> None:
        super().__init__("symbol")
        self.symbols = frozenset([self])


class Number(Expr):
    """A constant. `square` is its exact square where that is rational, which keeps sqrt(2)^2 exact."""

    def __init__(self, value: Rational, exact: bool, square: Rational | None) -> None:
        super().__init__("number")
        self.value, self.exact, self.square = value, exact, square
        self.rounded = as_float(value)


_known: WeakValueDictionary[Any, Any] = WeakValueDictionary()


def number(value: Any, exact: bool = True, square: Rational | None = None) -> Number:
    value = mpq(value)
    key = (value, exact, square)
    return _known.get(key) or _known.setdefault(key, Number(value, exact, value**2 if exact else square))


ZERO, ONE = number(0), number(1)
PI = number(gmpy2.const_pi(_PRECISION), exact=False)
# What 1/0, log(−1) and 10^1000 come to. Anything built from it is the same.
NO_NUMBER = Expr("no number")


def apply(operation: str, *given: Any) -> Expr:
    arguments = tuple(part if isinstance(part, Expr) else number(part) for part in given)
    if NO_NUMBER in arguments or (operation == "/" and arguments[1] is ZERO):
        return NO_NUMBER
    first, last = arguments[0], arguments[-1]
    if operation == "pick" and isinstance(first, Number):
        return arguments[1 + int(first.value)]
    constants = [part for part in arguments if isinstance(part, Number)]
    if len(constants) == len(arguments):
        return _folded(operation, constants)
    if (
        (last is ZERO and operation in ("+", "-"))
        or (last is ONE and operation in ("*", "/", "^"))
        or (first is ZERO and operation in ("*", "/"))
    ):
        return first
    if (
        (first is ZERO and operation == "+")
        or (operation == "*" and (first is ONE or last is ZERO))
        or (operation == "pick" and len(set(arguments[1:])) == 1)
    ):
        return last
    key = (operation, arguments)
    return _known.get(key) or _known.setdefault(key, Expr(operation, arguments))


def _folded(operation: str, arguments: list[Number]) -> Expr:
    first, last = arguments[0], arguments[-1]
    exact = all(part.exact for part in arguments)
    with gmpy2.context(precision=_PRECISION):
        try:
            value = OPERATIONS[operation].on_rationals(*(part.value for part in arguments))
        except ZeroDivisionError:
            return NO_NUMBER
        if not gmpy2.is_finite(mpfr(value)) or abs(value) > LARGEST:
            return NO_NUMBER
        if isinstance(value, mpq) and exact and bits(value) <= MOST_BITS:
            return number(value)
        if abs(value) * LARGEST < 1:
            return number(0, exact=value == 0 and ZERO in arguments)
        square = None
        if operation == "sqrt" and exact:
            square = first.value
        elif operation in ("*", "/") and first.square is not None and last.square is not None:
            square = OPERATIONS[operation].on_rationals(first.square, last.square)
        elif operation == "^" and first.square is not None and last.exact:
            square = OPERATIONS["^"].on_rationals(first.square, last.value)
        if not isinstance(square, mpq) or bits(square) > MOST_BITS:
            return number(mpfr(value), exact=False)
        root = gmpy2.sign(value) * OPERATIONS["sqrt"].on_rationals(square)
        return number(root) if isinstance(root, mpq) else number(root, False, square)


def fold(expression: Expr, known: dict[Expr, Any], step: Callable[[Expr, list[Any]], Any]) -> Any:
    """Work a result up from the leaves, once for each shared part. `known` gains every part's result."""
    if expression not in known:
        known[expression] = step(expression, [fold(part, known, step) for part in expression.arguments])
    return known[expression]


def evaluate(expressions: Iterable[Expr], values: Mapping[Any, Any]) -> list[Any]:
    """In floats, given an array for each symbol, or for parts that hold it. A constant gives a float."""

    def step(part: Expr, arguments: list[Any]) -> Any:
        if arguments:
            return OPERATIONS[part.operation].on_floats(*arguments)
        return part.rounded if isinstance(part, Number) else values[part]

    known: dict[Expr, Any] = {NO_NUMBER: float("nan"), **values}
    return [fold(expression, known, step) for expression in expressions]


def substitute(expression: Expr, symbol: Symbol, replacement: Expr) -> Expr:
    def step(part: Expr, arguments: list[Expr]) -> Expr:
        return apply(part.operation, *arguments) if symbol in part.symbols else part

    return fold(expression, {symbol: replacement}, step)


def parts(expressions: Iterable[Expr], closed: Container[Expr] = ()) -> list[Expr]:
    """Every distinct part, in a repeatable order, without looking inside those that are `closed`."""
    found: dict[Expr, None] = {}
    waiting = list(expressions)
    while waiting:
        part = waiting.pop()
        if part not in found:
            found[part] = None
            if part not in closed:
                waiting.extend(part.arguments)
    return list(found)
