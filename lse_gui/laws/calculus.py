"""Derivatives, solutions and rough places of formulas: what integration needs to know of their shape."""

import math
from collections.abc import Iterable, Mapping
from itertools import zip_longest
from typing import Any

import numpy as np

from lse_gui.laws.expression import (
    NO_NUMBER,
    ONE,
    ZERO,
    Expr,
    Number,
    Symbol,
    apply,
    evaluate,
    fold,
    number,
    parts,
)
from lse_gui.laws.operations import COMPARISONS

MOST_STEPS = 300


def derivative(expression: Expr, symbol: Symbol) -> Expr:
    """The slope between jumps and corners."""

    def step(part: Expr, slopes: list[Expr]) -> Expr:
        if all(slope is ZERO for slope in slopes):
            return ZERO
        a, b, da, db = part.arguments[0], part.arguments[-1], slopes[0], slopes[-1]
        match part.operation:
            case "+" | "-":
                return apply(part.operation, da, db)
            case "*":
                return da * b + a * db
            case "/":
                return (da - part * db) / b
            case "^":
                return b * a ** (b - 1) * da + (ZERO if db is ZERO else part * apply("log", a) * db)
            case "min" | "max":
                first_wins = apply("<=" if part.operation == "min" else ">=", a, b)
                return first_wins * da + (1 - first_wins) * db
            case "abs":
                return apply("sign", a) * da
            case "sqrt":
                return da / (2 * part)
            case "exp":
                return part * da
            case "log":
                return da / a
            case "sin":
                return apply("cos", a) * da
            case "cos":
                return -apply("sin", a) * da
            case "pick":
                return apply("pick", a, *slopes[1:])
        return ZERO

    return fold(expression, {symbol: ONE}, step)


def coefficients(expression: Expr, symbol: Symbol) -> list[Expr] | None:
    """Those of 1, symbol and symbol², as far as needed. None unless the formula is such a polynomial."""

    def step(part: Expr, polynomials: list[list[Expr] | None]) -> list[Expr] | None:
        if symbol not in part.symbols:
            return [part]
        a, b = polynomials[0], polynomials[-1]
        if a is None or b is None:
            return None
        if part.operation in ("+", "-"):
            return [apply(part.operation, *pair) for pair in zip_longest(a, b, fillvalue=ZERO)]
        if part.operation == "/" and len(b) == 1:
            return [term / b[0] for term in a]
        if part.operation == "^" and isinstance(b[0], Number) and len(b) == 1 and b[0].value == 2:
            b = a
        elif part.operation != "*":
            return None
        if len(a) + len(b) > 4:
            return None
        product: list[Expr] = [ZERO] * (len(a) + len(b) - 1)
        for i, j in np.ndindex(len(a), len(b)):
            product[i + j] += a[i] * b[j]
        return product

    return fold(expression, {symbol: [ZERO, ONE]}, step)


def solutions(expression: Expr, symbol: Symbol, target: Expr = ZERO) -> list[Expr] | None:
    """Formulas among which is every value of the symbol that makes the expression equal the target.

    Some may be false solutions. None if there is no formula.
    """
    match coefficients(expression, symbol):
        case [_]:
            return []
        case [c, b]:
            return [root for root in [(target - c) / b] if root is not NO_NUMBER]
        case [c, b, a]:
            # The form of the quadratic formula that loses no digits.
            reach = apply("sqrt", b * b - 4 * a * (c - target))
            half = (b + (2 * apply(">=", b, 0) - 1) * reach) / -2
            return [root for root in [half / a, (c - target) / half] if root is not NO_NUMBER]
    equations = _undone(expression, symbol, target)
    if equations is None:
        return None
    found: list[Expr] = []
    for inner, value in equations:
        roots = solutions(inner, symbol, value)
        if roots is None or len(found) > 16:
            return None
        found += roots
    return list(dict.fromkeys(found))


def _undone(expression: Expr, symbol: Symbol, target: Expr) -> list[tuple[Expr, Expr]] | None:
    """Simpler equations, from undoing the outermost operation."""
    a, b, operation = expression.arguments[0], expression.arguments[-1], expression.operation
    if operation in ("min", "max"):
        return [(a, target), (b, target)]
    if operation == "pick":
        return [(option, target) for option in expression.arguments[1:]]
    if len(expression.arguments) == 2 and symbol in a.symbols and symbol in b.symbols:
        return None
    first = symbol in a.symbols
    match operation:
        case "+":
            return [(a, target - b) if first else (b, target - a)]
        case "-":
            return [(a, target + b) if first else (b, a - target)]
        case "*":
            return [(a, target / b) if first else (b, target / a)]
        case "/":
            return [(a, target * b) if first else (b, a / target)]
        case "^" if first:
            root = apply("abs", target) ** (1 / b)
            return [(a, root), (a, -root)]
        case "^":
            return [(b, apply("log", target) / apply("log", a))]
        case "abs":
            return [(a, target), (a, -target)]
        case "sqrt":
            return [(a, target * target)]
        case "exp" | "log":
            return [(a, apply("log" if operation == "exp" else "exp", target))]
    return None


def switches(expressions: Iterable[Expr], typical: Mapping[Any, Any] | None = None) -> list[Expr]:
    """Formulas that are zero wherever the expressions may jump, bend or blow up.

    The steps of `floor` are endless: they are listed only around the `typical` values of the symbols.
    """
    found: list[Expr] = []
    for part in parts(expressions):
        if not part.arguments:
            continue
        a, b = part.arguments[0], part.arguments[-1]
        whole_power = isinstance(b, Number) and b.value >= 0 and b.value.denominator == 1
        if part.operation in (*COMPARISONS, "min", "max"):
            found.append(a - b)
        elif part.operation in ("abs", "sign", "sqrt", "log", "/"):
            found.append(b)
        elif part.operation == "^" and not whole_power:
            found.append(a)
        elif part.operation == "floor" and typical is not None:
            found += [a - step for step in _steps(evaluate([a], typical)[0])]
    return [switch for switch in dict.fromkeys(found) if switch.symbols and not _one_plus_square(switch)]


def _one_plus_square(expression: Expr) -> bool:
    if expression.operation != "+" or expression.arguments[0] is not ONE:
        return False
    rest = expression.arguments[1]
    return rest.operation == "^" and rest.arguments[1] is number(2)


def _steps(values: Any) -> range:
    low, high = np.min(values), np.max(values)
    if not high - low < MOST_STEPS:
        return range(0)
    margin = min(2 * (high - low), (MOST_STEPS - (high - low)) / 2)
    return range(math.floor(low - margin), math.ceil(high + margin) + 1)
