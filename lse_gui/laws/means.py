"""A model's E[Y|X], and the grouping of outcomes by value that leads to it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from lse_gui.arrays import Floats, Indices, Rationals
from lse_gui.estimation.groups import distinct_rows
from lse_gui.laws.operations import quietly


@dataclass(frozen=True, eq=False)
class ModelMean:
    function: Callable[[Floats], Floats]
    mse: Rationals
    error: float
    grouping: Literal["values", "continuous"] = "continuous"
    gauge: Callable[[Floats], Floats] | None = None

    @quietly
    def errors_at(self, x: Floats) -> Floats:
        return self.gauge(np.asarray(x, float)) if self.gauge else np.full(len(x), self.error)

    @quietly
    def __call__(self, x: Floats) -> Floats:
        values = self.function(np.asarray(x, float))
        return np.where(np.isfinite(values), values, np.nan)


class Groups(NamedTuple):
    """The values of a discrete X, and what `pooled` gives for them."""

    x: Floats
    masses: Floats
    means: Floats
    scatter: Floats


def grouping(rows: Floats) -> tuple[Indices, Indices]:
    """Which group of equal rows each row is in, but for rounding, and a member of each group."""
    group, count = np.zeros(len(rows), np.intp), min(len(rows), 1)
    for column in rows.T:
        codes, size = _numbered(column)
        group, count = _numbered((group * size + codes).astype(float)) if count > 1 else (codes, size)
    member = np.zeros(count, np.intp)
    member[group] = np.arange(len(rows))
    return group, member


def _numbered(values: Floats) -> tuple[Indices, int]:
    """Each value's rank among the distinct ones, and how many those are. Counts need no sorting."""
    if len(values) and np.ptp(values) < 8 * len(values) and (values == np.floor(values)).all():
        offsets = (values - values.min()).astype(np.intp)
        ranks = np.cumsum(np.bincount(offsets) > 0)
        return ranks[offsets] - 1, int(ranks[-1])
    distinct, where = distinct_rows(snapped(values)[:, None])
    return where, len(distinct)


def snapped(values: Floats) -> Floats:
    """Without the last few bits, so that 0.1 + 0.2 and 0.3 are one value. Whole numbers are kept."""
    fraction, exponent = np.frexp(values)
    return np.where(values == np.floor(values), values, np.ldexp(np.round(fraction * 2.0**42), exponent - 42))


def position_among(known: Floats, x: Floats) -> Indices:
    """The row of `known` that each row of `x` is, but for rounding; −1 where there is none."""
    found = np.full(len(x), -1)
    for key in (snapped, lambda values: values):
        values, where = distinct_rows(key(np.concatenate([known, np.nan_to_num(x, nan=np.inf)])))
        row = np.full(len(values), -1)
        row[where[: len(known)]] = np.arange(len(known))
        found = np.where(row[where[len(known) :]] >= 0, row[where[len(known) :]], found)
    return found


def lookup(known: Floats, means: Floats) -> Callable[[Floats], Floats]:
    padded = np.concatenate([means, np.full((1, means.shape[1]), np.nan)])
    return lambda x: padded[position_among(known, x)]


def pooled(group: Indices, groups: int, y: Floats, weights: Floats) -> tuple[Floats, Floats, Floats]:
    """Each group's weight, its means of the columns of y (NaN if it is empty), and its Σ weight·error²."""
    mass = np.bincount(group, weights, groups).astype(float)
    means = np.array([np.bincount(group, weights * column, groups) / mass for column in y.T]).T
    errors = np.nan_to_num(y - means[group])
    scatter = [np.bincount(group, weights * column**2, groups) for column in errors.T]
    return mass, means, np.array(scatter, float).T
