"""Where a formula is zero along one draw, for many values of the other draws at once."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from lse_gui.arrays import Floats
from lse_gui.laws.calculus import MOST_STEPS, derivative, solutions
from lse_gui.laws.draws import Continuous, Draw
from lse_gui.laws.expression import Expr, Symbol, evaluate, parts
from lse_gui.laws.system import columns

_TAIL = 10.0 ** np.array([-30, -16, -10, -6, -4, -3, -2])
# Probabilities at which to look for changes of sign. Uneven, so as not to fall in step with a period.
_SCAN = np.concatenate([_TAIL, np.linspace(0.02, 0.5, 20)[:-1] ** 1.01])
_BELOW, _ABOVE = np.concatenate([_SCAN, 1 - _SCAN[::-1]]), np.concatenate([1 - _SCAN, _SCAN[::-1]])
_MOST_SECANTS = 60
_LONGEST_STAIRCASE = 20_000


class Roots:
    def __init__(self, expression: Expr, draw: Draw) -> None:
        self.expression, self.draw = expression, draw
        self.formulas = solutions(expression, draw)

    def __call__(self, values: Mapping[Any, Any], rows: int) -> Floats:
        """Shape (rows, some number), padded with NaN. Some may be jumps or false solutions."""
        if self.formulas is not None:
            return columns(self.formulas, values, rows)
        family = self.draw.family
        assert isinstance(family, Continuous)
        parameters = [np.reshape(part, (-1, 1)) for part in evaluate(self.draw.parameters, values)]
        grid = np.atleast_2d(family.quantile(_BELOW, _ABOVE, *parameters))
        # Two roots can hide between neighbouring points, but not once the turning points are among them.
        turns = self._scan(derivative(self.expression, self.draw), values, grid)
        grid = np.broadcast_to(grid, (len(turns), grid.shape[1]))
        found = self._scan(self.expression, values, np.sort(np.hstack([grid, turns]), axis=1))
        return np.broadcast_to(found, (rows, found.shape[1]))

    def _scan(self, expression: Expr, values: Mapping[Any, Any], grid: Floats) -> Floats:
        others = {symbol: values[symbol] for symbol in expression.symbols - {self.draw}}
        (heights,) = evaluate([expression], {**{s: v[:, None] for s, v in others.items()}, self.draw: grid})
        heights, grid = np.broadcast_arrays(heights, grid)
        negative, positive = heights < 0, heights >= 0
        crossing = (negative[:, :-1] & positive[:, 1:]) | (positive[:, :-1] & negative[:, 1:])
        row, cell = np.nonzero(crossing)
        a, b, at_a, at_b = grid[row, cell], grid[row, cell + 1], heights[row, cell], heights[row, cell + 1]
        given = {symbol: value[row] for symbol, value in others.items()}
        # The Illinois method: secants that keep the root bracketed.
        for _ in range(_MOST_SECANTS):
            guess = b - at_b * (b - a) / (at_b - at_a)
            guess = np.where(np.isfinite(guess), guess, (a + b) / 2)
            if np.all(np.abs(guess - b) <= 4e-16 * np.abs(b)):
                break
            (at_guess,) = evaluate([expression], {**given, self.draw: guess})
            crossed = (at_guess < 0) != (at_b < 0)
            a, at_a, b, at_b = np.where(crossed, b, a), np.where(crossed, at_b, at_a / 2), guess, at_guess
        slot = np.cumsum(crossing, axis=1)[row, cell] - 1
        found = np.full((len(grid), slot.max(initial=-1) + 1), np.nan)
        found[row, slot] = b
        return found


class _Staircase(Roots):
    """Where a formula in one draw passes each of many whole numbers."""

    def __init__(self, expression: Expr, draw: Draw, steps: Floats) -> None:
        self.expression, self.draw, self._step, self._steps = expression, draw, Symbol(), steps
        self.formulas = solutions(expression, draw, self._step)

    def __call__(self, values: Mapping[Any, Any], rows: int) -> Floats:
        places = columns(self.formulas or [], {self._step: self._steps}, len(self._steps)).ravel()
        return np.broadcast_to(places, (rows, len(places)))


def staircases(expressions: Iterable[Expr], draw: Draw, typical: Mapping[Any, Any] | None) -> list[Roots]:
    """The steps of each `floor` of this draw alone that has too many for `switches`, as a quantiser does."""
    found: list[Roots] = []
    for part in parts(expressions):
        if part.operation == "floor" and part.symbols == {draw} and typical is not None:
            (values,) = evaluate(part.arguments, typical)
            if MOST_STEPS <= (span := np.ptp(values)) < _LONGEST_STAIRCASE:
                steps = np.arange(np.floor(values.min() - span), values.max() + span)
                found.append(_Staircase(part.arguments[0], draw, steps))
    return found
