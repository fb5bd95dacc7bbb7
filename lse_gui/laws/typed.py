"""One formula typed on its own, such as a guess at an estimator."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from lse_gui.arrays import Floats
from lse_gui.errors import InputError
from lse_gui.laws.expression import Expr, Symbol, evaluate
from lse_gui.laws.formulas import formula
from lse_gui.laws.operations import quietly
from lse_gui.laws.syntax import ModelError, lone_term


def expression_of(text: str, meanings: dict[str, Expr]) -> Expr:
    try:
        return formula(lone_term(text), meanings)
    except ModelError as error:
        raise InputError(error.reason) from None


def function_of(text: str, names: Sequence[str]) -> Callable[..., Floats]:
    """The formula as a function of one array for each name. It gives NaN or ±inf where it has no value."""
    symbols = [Symbol() for _ in names]
    expression = expression_of(text, dict(zip(names, symbols, strict=True)))

    @quietly
    def function(*arrays: Any) -> Floats:
        columns = np.broadcast_arrays(*(np.asarray(array, float) for array in arrays))
        (values,) = evaluate([expression], dict(zip(symbols, columns, strict=True)))
        return values + np.zeros(columns[0].shape if columns else ())

    return function
