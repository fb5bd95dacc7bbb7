"""The part of a model that a question needs: the observations, the targets and the draws behind them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lse_gui.arrays import Floats, Mask
from lse_gui.caching import cached_property
from lse_gui.laws.calculus import derivative
from lse_gui.laws.draws import Draw, draws_behind
from lse_gui.laws.expression import ONE, Expr, evaluate, parts
from lse_gui.laws.families import UNSPECIFIED


@dataclass(frozen=True, eq=False)
class System:
    x: tuple[Expr, ...]
    y: tuple[Expr, ...]
    names: tuple[str, ...]
    # The law is that of the draws, reweighted in proportion to this.
    weight: Expr = ONE

    @property
    def outputs(self) -> tuple[Expr, ...]:
        return self.x + self.y

    @cached_property
    def draws(self) -> list[Draw]:
        return draws_behind([*self.outputs, self.weight])

    @cached_property
    def formulas(self) -> list[Expr]:
        return [*self.outputs, self.weight, *(part for draw in self.draws for part in draw.parameters)]

    @cached_property
    def effort(self) -> float:
        """How much slower one outcome is to compute than in a small model."""
        return max(1.0, (sum(bool(part.symbols) for part in parts(self.formulas)) + 3 * len(self.draws)) / 30)

    @property
    def unspecified(self) -> bool:
        return any(draw.family is UNSPECIFIED for draw in self.draws)


def weight_of(outputs: Sequence[Expr], weights: Iterable[Expr]) -> Expr:
    """The product of those weights that bear on the outputs."""
    behind = set(draws_behind(outputs))
    product: Expr = ONE
    for weight in weights:
        if weight.symbols & behind:
            product *= weight
    return product


def columns(expressions: Sequence[Expr], values: Mapping[Any, Any], rows: int) -> Floats:
    """Shape (rows, expressions)."""
    table = np.empty((len(expressions), rows))
    for column, value in zip(table, evaluate(expressions, values), strict=True):
        column[:] = value
    return table.T


def on_atoms(expressions: Sequence[Expr], values: Mapping[Any, Any], rows: int) -> Mask:
    """Where no continuous draw moves the expressions, so that their value has a probability of its own."""
    slopes = [derivative(part, draw) for part in expressions for draw in continuous_draws(part)]
    if any(not slope.symbols and evaluate([slope], {})[0] for slope in slopes):
        return np.zeros(rows, bool)
    return np.count_nonzero(columns(slopes, values, rows), axis=1) == 0


def continuous_draws(expression: Expr) -> list[Draw]:
    return [draw for draw in draws_behind([expression]) if draw.continuous and draw in expression.symbols]


def draw_into(
    values: dict[Expr, Any], wanted: Sequence[Expr], generator: np.random.Generator, size: int
) -> None:
    """Add random values for those draws behind `wanted` that have none yet; NaN where there can be none."""
    for draw in draws_behind(wanted):
        if draw in values:
            continue
        parameters = evaluate(draw.parameters, values)
        possible = draw.possible(parameters) & np.ones(size, bool)
        kept = [parameter[possible] if np.ndim(parameter) else parameter for parameter in parameters]
        values[draw] = np.full(size, np.nan)
        values[draw][possible] = draw.family.draw(generator, int(possible.sum()), *kept)
