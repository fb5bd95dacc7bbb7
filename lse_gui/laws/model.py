"""A parsed model: its variables as formulas, from which come samples and joint laws."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from lse_gui.arrays import Floats
from lse_gui.errors import InputError
from lse_gui.laws.expression import Expr
from lse_gui.laws.operations import quietly
from lse_gui.laws.system import System, columns, draw_into, weight_of

if TYPE_CHECKING:
    from lse_gui.laws.law import Law

_PILOT = 1 << 16
_MOST_PROPOSALS = 200_000_000


@dataclass(frozen=True)
class Parameter:
    name: str
    value: float
    line: int


@dataclass(frozen=True, eq=False)
class Model:
    formulas: Mapping[str, Expr]
    # One for each Density or Region.
    weights: tuple[Expr, ...]
    parameters: tuple[Parameter, ...]

    @property
    def variables(self) -> tuple[str, ...]:
        return tuple(self.formulas)

    def law(self, x: tuple[str, ...], y: tuple[str, ...], quick: bool = False) -> Law:
        """The joint law of observations `x` and targets `y`. `quick` trades accuracy for speed."""
        from lse_gui.laws.law import Law

        for name in (*x, *y):
            if name not in self.formulas:
                raise InputError(f"The model has no variable {name}. It has {', '.join(self.variables)}.")
        if not x or not y:
            raise InputError("Choose at least one observation and one target.")
        observed, wanted = (tuple(self.formulas[name] for name in names) for names in (x, y))
        return Law(System(observed, wanted, (*x, *y), weight_of(observed + wanted, self.weights)), quick)

    @quietly
    def sample(self, count: int, seed: int | None = None) -> dict[str, Floats]:
        """Independent outcomes of every variable."""
        outputs = tuple(self.formulas.values())
        if System((), outputs, self.variables).unspecified:
            raise InputError("Moments gives only means and covariances, so there is no law to sample from.")
        if count < 0 or (seed is not None and seed < 0):
            raise InputError("The number of samples and the seed cannot be negative.")
        generator = np.random.default_rng(seed)
        values: dict[Expr, Any] = {}
        for weight in self.weights:
            values |= _by_rejection(weight, generator, count)
        draw_into(values, outputs, generator, count)
        table = columns(outputs, values, count)
        for name, column in zip(self.variables, table.T, strict=True):
            if not np.isfinite(column).all():
                raise InputError(
                    f"{name} has no value in some samples: a formula or an argument is out of range."
                )
        return dict(zip(self.variables, table.T, strict=True))


def _by_rejection(weight: Expr, generator: np.random.Generator, count: int) -> dict[Expr, Any]:
    """Values of the draws behind a weight, each kept with a probability in proportion to it."""
    batches: list[dict[Expr, Any]] = []
    ceiling, found = 0.0, 0
    while not batches or found < count:
        values: dict[Expr, Any] = {}
        draw_into(values, [weight], generator, _PILOT)
        heights = columns([weight], values, _PILOT)[:, 0]
        ceiling = ceiling or 1.25 * float(np.nanmax(heights))
        if not count * ceiling < _MOST_PROPOSALS * np.nanmean(heights):
            raise InputError("The density is too concentrated for so many samples. Try a tighter box.")
        kept = generator.random(_PILOT) * ceiling < heights
        batches.append({draw: column[kept] for draw, column in values.items()})
        found += int(kept.sum())
    return {draw: np.concatenate([batch[draw] for batch in batches])[:count] for draw in batches[0]}
