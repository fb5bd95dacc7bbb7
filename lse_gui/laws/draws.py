"""A draw: one random value from a standard law. Every variable of a model is a formula in draws.

A family's `moment` uses only + − × ÷, so its parameters may be numbers, formulas or
polynomials.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import count
from typing import Any

from lse_gui.laws.expression import Expr, Symbol

Formula = Callable[..., Any]


class NoClosedForm(Exception):
    """An exact method does not apply, or would take too long."""


class Diverges(Exception):
    """A moment is infinite."""


@dataclass(frozen=True, eq=False)
class Continuous:
    moment: Formula  # (order, *parameters)
    draw: Formula  # (generator, count, *parameters)
    density: Formula  # (value, *parameters), within the bounds
    # Both tails are carried, since 1 − p loses the far end.
    tails: Formula  # (value, *parameters) -> probability below, probability above
    quantile: Formula  # (below, above, *parameters)
    low: float = -math.inf
    high: float = math.inf
    corners: tuple[int, ...] = ()
    # What is integrated against it is known to lie far from both ends.
    central: bool = False
    allows: Formula = lambda *parameters: True
    slow: bool = False


@dataclass(frozen=True, eq=False)
class Discrete:
    """A law on whole numbers."""

    moment: Formula
    draw: Formula
    density: Formula  # (value, *parameters), within the bounds
    quantile: Formula  # (below, above, *parameters)
    bounds: Formula  # (*parameters) -> the least and greatest value
    window: Formula  # (*parameters) -> bounds that leave out a negligible probability
    exact_mass: Formula | None = None  # like density, in rationals
    allows: Formula = lambda *parameters: True
    slow: bool = False


_serial = count()


class Draw(Symbol):
    """One random value from a family, independent of earlier draws except through its parameters."""

    def __init__(self, family: Continuous | Discrete, *parameters: Expr) -> None:
        super().__init__()
        self.family, self.parameters = family, parameters
        self.order = next(_serial)
        self.ancestors: frozenset[Draw] = frozenset(draws_behind(parameters))
        self.continuous = isinstance(family, Continuous)

    def possible(self, parameters: list[Any]) -> Any:
        """Where the family has a law with these values of the parameters."""
        return self.family.allows(*parameters) if self.ancestors else True


def draws_behind(expressions: Iterable[Expr]) -> list[Draw]:
    """Every draw that the expressions depend on, earliest first."""
    direct = {symbol for part in expressions for symbol in part.symbols if isinstance(symbol, Draw)}
    return sorted(direct.union(*(draw.ancestors for draw in direct)), key=lambda draw: draw.order)
