"""The conditional mean of samples: the mean of Y in each group of rows that share a value or bin of X."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lse_gui.arrays import Floats, Indices, Rationals
from lse_gui.estimation.bins import Bins
from lse_gui.estimation.exact import as_typed, floats, rationals, typed, typed_weights
from lse_gui.estimation.pools import Rows

# Floats, or rationals when the sums are exact: the same code serves both.
Numbers = NDArray[Any]


class GroupSums(NamedTuple):
    """For g groups and m targets, with t the position of X across the bins, from −1 to 1."""

    keys: Floats  # (g, observations): the value of X, or the number of the bin
    counts: Floats  # (g,)
    means: Numbers  # (g, m)
    powers: Numbers  # (g, degree + 1): Σ weight·tᵏ, so the first column is the group's weight
    within: Numbers  # (m, m): Σ weight·error·error
    leaks: Numbers  # (degree + 1, m): Σ weight·tᵏ·error


@dataclass(frozen=True)
class Grouped:
    """The summary of rows by value of X, or by bin."""

    bins: Bins | None
    exact: bool
    degree: int = 0

    def of(self, rows: Rows) -> GroupSums:
        y = typed(rows.y) if self.exact else rows.y
        powers = np.ones((self.degree + 1, len(y)), y.dtype)
        if rows.weights is not None:
            powers[0] = typed_weights(rows.weights) if self.exact else rows.weights
        if self.bins and self.degree:
            middle, reach = _frame(self.bins)
            t = (
                (typed(rows.x) - as_typed(middle)) / as_typed(reach)
                if self.exact
                else (rows.x - middle) / reach
            )
            for k in range(self.degree):
                powers[k + 1] = powers[k] * t[:, 0]
        if self.bins:
            index = self.bins.index(rows.x[:, 0])
            keys, where = np.arange(index.min(), index.max() + 1.0)[:, None], index - index.min()
        else:
            keys, where = distinct_rows(rows.x)
        return _pooled(keys, where, None, y, powers.T)

    def merge(self, parts: Sequence[GroupSums]) -> GroupSums:
        keys, counts, means, powers = (np.concatenate([part[i] for part in parts]) for i in range(4))
        merged = _pooled(*distinct_rows(keys), counts, means, powers)
        return merged._replace(
            within=merged.within + sum(part.within for part in parts),
            leaks=merged.leaks + sum(part.leaks for part in parts),
        )


def distinct_rows(x: Floats) -> tuple[Floats, Indices]:
    """The distinct rows in order, and which of them each row is."""
    if x.shape[1] == 1:
        values = np.unique(x[:, 0])
        return values[:, None], np.searchsorted(values, x[:, 0])
    values, where = np.unique(x + 0.0, axis=0, return_inverse=True)
    return values, where.ravel()


def _pooled(keys: Floats, where: Indices, counts: Floats | None, y: Numbers, powers: Numbers) -> GroupSums:
    """Groups items that are rows, or that are groups themselves with `y` for their means."""

    def total(values: Numbers) -> Numbers:
        sums = np.zeros((values.shape[1], len(keys)), values.dtype)
        for into, column in zip(sums, values.T, strict=True):
            np.add.at(into, where, column)
        return sums.T

    sizes = np.bincount(where, counts, len(keys)).astype(float)
    present = sizes > 0
    weights, totals = powers[:, :1], total(powers)
    # Averaging differences from one member keeps a large common offset from costing digits.
    pivot = y[0]
    means = total(weights * (y - pivot)) / np.where(present[:, None], totals[:, :1], 1) + pivot
    errors = y - means[where]
    within, leaks = (weights * errors).T @ errors, powers.T @ errors
    return GroupSums(keys[present], sizes[present], means[present], totals[present], within, leaks)


def _frame(bins: Bins) -> tuple[float, float]:
    return (bins.low + bins.high) / 2, bins.high - (bins.low + bins.high) / 2 or bins.high - bins.low


@dataclass(frozen=True, eq=False)
class GroupMeans:
    """E[Y|X] of samples, or E[Y | bin of X]."""

    sums: GroupSums
    kind: Grouped

    @property
    def grouping(self) -> Literal["values", "bins"]:
        return "bins" if self.kind.bins else "values"

    @property
    def error(self) -> float:
        return 0.0

    @cached_property
    def mse(self) -> Rationals:
        return self.rational(self.sums.within).diagonal() / self._weight

    @cached_property
    def means(self) -> Floats:
        return floats(self.sums.means) if self.kind.exact else self.sums.means

    def spans(self) -> tuple[Floats, Floats]:
        """Where each group starts and ends along the first observation."""
        keys = self.sums.keys[:, 0]
        if bins := self.kind.bins:
            return bins.edge(keys.astype(np.intp)), bins.edge(keys.astype(np.intp) + 1)
        return keys, keys

    def group_of(self, x: Floats) -> Indices:
        """The group of each point, or −1 where there is none."""
        known = self.sums.keys
        if bins := self.kind.bins:
            x = bins.index(np.nan_to_num(x, nan=np.inf)).astype(float)
        values, where = distinct_rows(np.concatenate([known, x]))
        group = np.full(len(values), -1)
        group[where[: len(known)]] = np.arange(len(known))
        return group[where[len(known) :]]

    def __call__(self, x: Floats) -> Floats:
        group = self.group_of(x)
        return np.where(group[:, None] >= 0, self.means[group], np.nan)

    def error_times_powers(self) -> Rationals:
        """E[error·Xᵏ], shaped (degree + 1, targets). Within a bin X still varies, so these are not zero."""
        assert self.kind.bins
        middle, reach = map(as_typed, _frame(self.kind.bins))
        leaks = self.rational(self.sums.leaks) / self._weight
        leaks[0] *= int(self.kind.exact)  # in floats E[error] is only rounding, which a far-off X magnifies
        return np.array(
            [
                sum(math.comb(k, j) * middle ** (k - j) * reach**j * leaks[j] for j in range(k + 1))
                for k in range(len(leaks))
            ]
        )

    def rational(self, values: Numbers) -> Rationals:
        return values if self.kind.exact else rationals(values)

    @cached_property
    def _weight(self) -> Any:
        return self.rational(self.sums.powers[:, :1].sum(axis=0))[0]
