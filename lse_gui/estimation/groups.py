"""The conditional mean of samples: the mean of Y in each group of rows that share a value or bin of X."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from lse_gui.arrays import Floats, Indices, Rationals
from lse_gui.caching import cached_property
from lse_gui.estimation.bins import Bins
from lse_gui.estimation.exact import (
    Rational,
    as_typed,
    floats,
    over_one_denominator,
    rationals,
    typed,
    typed_weights,
)
from lse_gui.estimation.parts import Rows
from lse_gui.estimation.source import monomials, recentre

# Floats, or rationals when the sums are exact: the same code serves both.
Numbers = NDArray[Any]
# Subtraction may magnify the rounding of a sum of squares this many times, and that of a group's mean.
MOST_CANCELLED, _MOST_THINNED = 3, 100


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
        if self.bins:
            where = self.bins.index(rows.x[:, 0])
            keys = np.arange(first := where.min(), where.max() + 1.0)[:, None]
            where -= first
        else:
            keys, where = distinct_rows(rows.x)
        # Exact sums run on integers, and are divided by their denominators at the end.
        y, unit = over_one_denominator(typed(rows.y)) if self.exact else (rows.y, 1)
        powers, units = np.empty((self.degree + 1, len(y)), y.dtype), [1]
        powers[0] = 1
        if rows.weights is not None:
            powers[0], units[0] = (
                over_one_denominator(typed_weights(rows.weights)) if self.exact else (rows.weights, 1)
            )
        if self.bins:
            t, step = self._across(rows.x[:, 0], self.bins)
            for k in range(self.degree):
                np.multiply(powers[k], t, out=powers[k + 1])
                units.append(units[k] * step)
        sums = _pooled(keys, where, None, y, powers.T, rows.weights is not None)
        if not self.exact:
            return sums
        shares = np.array([1 / mpq(each) for each in units], object)
        return sums._replace(
            means=sums.means * mpq(1, unit),
            powers=sums.powers * shares,
            within=sums.within * shares[0] / unit**2,
            leaks=sums.leaks * shares[:, None] / unit,
        )

    def _across(self, x: Floats, bins: Bins) -> tuple[Numbers, Any]:
        """t, times the second value."""
        middle, reach = _frame(bins)
        if not self.exact:
            return (x - middle) / reach, 1
        both, unit = over_one_denominator(typed(np.append(x, middle)))
        return both[:-1] - both[-1], unit * as_typed(reach)

    def merge(self, parts: Sequence[GroupSums]) -> GroupSums:
        *groups, within, leaks = zip(*parts, strict=True)
        keys, counts, means, powers = map(np.concatenate, groups)
        merged = _pooled(*distinct_rows(keys), counts, means, powers, weighted=True)
        return GroupSums(*merged[:4], sum(within, merged.within), sum(leaks, merged.leaks))

    def without(self, whole: GroupSums, part: GroupSums, handled: GroupSums) -> GroupSums | None:
        """The digits are kept if much of the squares is left, and of each group a fair part or nothing."""
        opposite = GroupSums(part.keys, -part.counts, part.means, -part.powers, -part.within, -part.leaks)
        # A weight that cancels to nothing fails the test below.
        with np.errstate(all="ignore"):
            left = self.merge([whole, opposite])
        if self.exact:
            return left
        _, where = distinct_rows(np.concatenate([left.keys, handled.keys]))
        weights = handled.powers[where[: len(left.keys)], 0]
        thick = (_MOST_THINNED * left.powers[:, 0] >= weights).all()
        return left if thick and (MOST_CANCELLED * _squares(left) >= _squares(handled)).all() else None


def _squares(sums: GroupSums) -> Floats:
    """For each target, Σ weight·error² and Σ weight·y². A mean's rounding passes into the errors."""
    with np.errstate(over="ignore"):
        return np.array([sums.within.diagonal(), sums.within.diagonal() + sums.powers[:, 0] @ sums.means**2])


def distinct_rows(x: Floats) -> tuple[Floats, Indices]:
    """The distinct rows in order, and which of them each row is."""
    if x.shape[1] == 1:
        ordered = np.sort(x[:, 0])
        values = np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])
        return values[:, None], values.searchsorted(x[:, 0])
    values, where = np.unique(x + 0.0, axis=0, return_inverse=True)
    return values, where.ravel()


def _pooled(
    keys: Floats, where: Indices, counts: Floats | None, y: Numbers, powers: Numbers, weighted: bool
) -> GroupSums:
    """Groups items that are rows, or that are groups themselves with `y` for their means."""
    sizes = np.bincount(where, counts, len(keys)).astype(float)
    if len(where) == 1:
        # The point in hand, in every frame of a drag: a group with no error.
        nothing = y * 0
        return GroupSums(keys, sizes, y, powers, nothing.T * nothing, powers.T * nothing)
    present = sizes.nonzero()[0]

    def total(values: Numbers) -> Numbers:
        sums = np.zeros((values.shape[1], len(keys)), values.dtype)
        for place in range(len(sums)):
            np.add.at(sums[place], where, values[:, place])
        return sums.T[present]

    # Differences from one member of each group keep a large mean from costing digits.
    member, places = np.zeros(len(keys), np.intp), np.arange(len(where))
    if weighted and y.dtype != object:
        # The heaviest, since a light one may lie very far from the mean.
        np.maximum.at(most := np.zeros(len(keys)), where, powers[:, 0])
        places = places[powers[:, 0] == most[where]]
    member[where[places] if len(places) < len(where) else where] = places
    pivots = y[member]
    offsets = y - pivots.take(where, axis=0)
    pulls = powers[:, :1] * offsets
    totals, shifts = total(powers), total(pulls)
    steps = shifts / (totals[:, :1] * mpq(1) if y.dtype == object else totals[:, :1])
    within, leaks = (
        _products(pulls, offsets) - shifts.T @ steps,
        _products(powers, offsets) - totals.T @ steps,
    )
    return GroupSums(keys[present], sizes[present], pivots[present] + steps, totals, within, leaks)


def _products(first: Numbers, second: Numbers) -> Numbers:
    """Of their columns. BLAS would wait on its threads for longer than these take."""
    return np.einsum("ri,rj->ij", first, second)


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
        return np.maximum(self.error_products.diagonal(), mpq(0))

    @cached_property
    def error_products(self) -> Rationals:
        """E[error·error] for each two targets."""
        return self.rational(self.sums.within) / self._weight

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

    def error_times_powers(self, target: int) -> list[Rational]:
        """E[error·Xᵏ] for k up to the degree. Within a bin X still varies, so these are not zero."""
        assert self.kind.bins
        middle, reach = map(as_typed, _frame(self.kind.bins))
        leaks = self.sums.leaks[:, target].tolist()
        products = [mpq(leak) / self._weight * reach**k for k, leak in enumerate(leaks)]
        products[0] *= self.kind.exact  # in floats E[error] is only rounding, which a far-off X magnifies
        for lower, higher, shift in recentre(monomials(1, len(leaks) - 1), [middle]):
            products[higher] += shift * products[lower]
        return products

    def rational(self, values: Numbers) -> Rationals:
        return values if self.kind.exact else rationals(values)

    @cached_property
    def _weight(self) -> Rational:
        return mpq(self.sums.powers[:, 0].sum())
