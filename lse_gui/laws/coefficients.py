"""Telling whether a typed formula is a polynomial, and which."""

from collections.abc import Sequence

import numpy as np
from gmpy2 import mpq

from lse_gui.arrays import Rationals
from lse_gui.laws.algebra import Ring
from lse_gui.laws.draws import NoClosedForm
from lse_gui.laws.expression import Symbol
from lse_gui.laws.formulas import formula
from lse_gui.laws.syntax import lone_term

_ALLOWANCE = 20_000


def coefficients_of(text: str, names: Sequence[str], most_degree: int) -> Rationals | None:
    """Constant first, where every name stands for the one variable. None if it is no such polynomial."""
    variable = Symbol()
    try:
        (found,) = Ring([variable], _ALLOWANCE).expand(
            [formula(lone_term(text), dict.fromkeys(names, variable))], {}
        )
    except NoClosedForm:
        return None
    by_power = {power: coefficient for (power,), coefficient in found.terms.items() if coefficient}
    if not all(0 <= power <= most_degree for power in by_power):
        return None
    return np.array([by_power.get(power, mpq(0)) for power in range(max(by_power, default=0) + 1)], object)
