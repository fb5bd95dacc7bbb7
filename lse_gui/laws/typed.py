"""One formula typed on its own, such as a guess at an estimator."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from lse_gui.arrays import Floats, Rationals
from lse_gui.errors import InputError
from lse_gui.laws.algebra import Ring
from lse_gui.laws.draws import NoClosedForm
from lse_gui.laws.expression import Expr, Number, Symbol, evaluate, parts
from lse_gui.laws.formulas import Scope, formula
from lse_gui.laws.operations import quietly
from lse_gui.laws.syntax import ModelError, lone_term

_ALLOWANCE = 20_000


def function_of(text: str, names: Sequence[str]) -> Callable[..., Floats]:
    """The formula as a function of one array for each name. It gives NaN or ±inf where it has no value."""
    symbols = [Symbol() for _ in names]
    expression = _read(text, dict(zip(names, symbols, strict=True)))

    @quietly
    def function(*arrays: Any) -> Floats:
        columns = np.broadcast_arrays(*(np.asarray(array, float) for array in arrays))
        (values,) = evaluate([expression], dict(zip(symbols, columns, strict=True)))
        return values + np.zeros(columns[0].shape if columns else ())

    return function


def polynomial_of(text: str, names: Sequence[str], most_degree: int) -> Rationals | None:
    """The exact coefficients, constant first, in the one variable that all the names stand for.

    None unless the formula is a polynomial with rational coefficients, of at most that degree.
    """
    symbol = Symbol()
    expression = _read(text, dict.fromkeys(names, symbol))
    if any(isinstance(part, Number) and not part.exact for part in parts([expression])):
        return None
    ring = Ring([symbol], _ALLOWANCE)
    try:
        powers = ring.expand([expression], {})[0].by_power(0)
    except NoClosedForm:
        return None
    if not all(0 <= power <= most_degree for power in powers):
        return None
    zero = ring.constant(0)
    return np.array([powers.get(k, zero).plain() for k in range(max(powers, default=0) + 1)], object)


def _read(text: str, scope: Scope) -> Expr:
    try:
        return formula(lone_term(text), scope)
    except ModelError as error:
        raise InputError(error.reason) from None
