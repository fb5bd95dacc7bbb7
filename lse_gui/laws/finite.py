"""Models with finitely many outcomes, listed with exact values and probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from gmpy2 import mpq

from lse_gui.arrays import Rationals
from lse_gui.caching import cached_property
from lse_gui.estimation.exact import Rational, floats
from lse_gui.estimation.source import Gram
from lse_gui.estimation.sums import exact_sums
from lse_gui.laws.draws import Discrete, NoClosedForm
from lse_gui.laws.expression import LARGEST, Expr, Number, fold, parts
from lse_gui.laws.means import ModelMean, lookup
from lse_gui.laws.operations import MOST_BITS, OPERATIONS, bits
from lse_gui.laws.system import System

# A probability this long costs as much as one more outcome.
_BITS_AN_OUTCOME = 100


@dataclass(frozen=True, eq=False)
class MeanTable:
    """For each value of the observations, in order: its probability and E[Y|X] there."""

    x: Rationals  # (values, observations)
    probabilities: Rationals  # (values,)
    means: Rationals  # (values, targets)


@dataclass(frozen=True, eq=False)
class Atoms:
    """The distinct outcomes of positive probability, in order."""

    x: Rationals  # (atoms, observations)
    y: Rationals  # (atoms, targets)
    probabilities: Rationals  # (atoms,)

    def gram(self, degree: int) -> Gram:
        return Gram(exact_sums(self.x, self.y, self.probabilities, degree))

    @cached_property
    def table(self) -> MeanTable:
        starts = np.flatnonzero([True, *(self.x[1:] != self.x[:-1]).any(axis=1)])
        chances = np.add.reduceat(self.probabilities, starts)
        totals = np.add.reduceat(self.y * self.probabilities[:, None], starts)
        return MeanTable(self.x[starts], chances, totals / chances[:, None])

    def conditional_mean(self) -> ModelMean:
        table = self.table
        mse = self.probabilities @ self.y**2 - table.probabilities @ table.means**2
        return ModelMean(lookup(floats(table.x), floats(table.means)), mse, 0.0, "values")


def atoms_of(system: System, allowance: float) -> Atoms:
    """Raises `NoClosedForm` if the outcomes are irrational, or more than the allowance.

    After each draw, outcomes that agree on all that is still needed are merged. So a sum of twenty dice
    keeps a hundred partial sums, not 6²⁰ sequences.
    """
    families = [draw.family for draw in system.draws if isinstance(draw.family, Discrete)]
    if len(families) < len(system.draws) or not all(family.exact_mass for family in families):
        raise NoClosedForm
    needed: Sequence[Expr] = ()
    outcomes: dict[tuple[Rational, ...], Rational] = {(): mpq(1)}
    for step, (draw, family) in enumerate(zip(system.draws, families, strict=True)):
        assert family.exact_mass
        known = _known(needed, list(outcomes))
        rows, chances = [], []
        for (state, chance), given in zip(
            outcomes.items(), _rows(draw.parameters, known, len(outcomes)), strict=True
        ):
            low, high = map(int, family.bounds(*given))
            if not family.allows(*given) or high - low > allowance:
                raise NoClosedForm
            for value in range(low, high + 1):
                mass = chance * family.exact_mass(value, *given)
                allowance -= 1 + mass.denominator.bit_length() // _BITS_AN_OUTCOME
                if allowance < 0:
                    raise NoClosedForm
                if mass:
                    rows.append((*state, mpq(value)))
                    chances.append(mass)
        known, later = _known([*needed, draw], rows), system.draws[step + 1 :]
        wanted = [*system.outputs, *(part for other in later for part in other.parameters)]
        settled = {part for part in parts(wanted) if part.symbols.isdisjoint(later)}
        needed = [part for part in parts(wanted, settled) if part in settled and part.symbols]
        outcomes = _merged(_rows(needed, known, len(rows)), chances)
    final = _rows(system.outputs, _known(needed, list(outcomes)), len(outcomes))
    merged = _merged(final, list(outcomes.values()))
    table = np.array(sorted((*row, chance) for row, chance in merged.items()), object)
    return Atoms(table[:, : len(system.x)], table[:, len(system.x) : -1], table[:, -1])


def _known(expressions: Sequence[Expr], rows: list[tuple[Rational, ...]]) -> dict[Expr, Any]:
    return dict(zip(expressions, zip(*rows, strict=True), strict=True))


def _rows(expressions: Sequence[Expr], known: dict[Expr, Any], count: int) -> list[tuple[Rational, ...]]:
    def step(part: Expr, arguments: list[Any]) -> list[Rational]:
        if isinstance(part, Number) and part.exact:
            return [part.value] * count
        if not arguments:
            raise NoClosedForm
        try:
            values = list(map(OPERATIONS[part.operation].on_rationals, *arguments))
        except ZeroDivisionError:
            raise NoClosedForm from None
        if not all(isinstance(v, mpq) and bits(v) <= MOST_BITS and abs(v) < LARGEST for v in set(values)):
            raise NoClosedForm
        return values

    if not expressions:
        return [()] * count
    return list(zip(*(fold(expression, known, step) for expression in expressions), strict=True))


def _merged(
    rows: list[tuple[Rational, ...]], chances: list[Rational]
) -> dict[tuple[Rational, ...], Rational]:
    merged: dict[tuple[Rational, ...], Rational] = {}
    for row, chance in zip(rows, chances, strict=True):
        merged[row] = merged.get(row, 0) + chance
    return merged
