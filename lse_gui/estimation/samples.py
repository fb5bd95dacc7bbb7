"""K samples as a joint law: the one that gives each row its share of the weight."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from lse_gui.arrays import Floats, Indices, Rationals
from lse_gui.caching import cached_property
from lse_gui.errors import Undefined
from lse_gui.estimation.bins import Bins
from lse_gui.estimation.cholesky import is_positive_definite
from lse_gui.estimation.exact import rationals
from lse_gui.estimation.groups import MOST_CANCELLED, Grouped, GroupMeans, distinct_rows
from lse_gui.estimation.parts import Rows
from lse_gui.estimation.pools import Pool
from lse_gui.estimation.source import Gram, monomials
from lse_gui.estimation.sums import exact_sums, rounded_sums, typed_sums

# Up to this many rows every sum is exact.
EXACT_ROWS = 5000
# X counts as discrete with at most this many values.
FEW_VALUES = 200
MOST_VALUES = 5000
_HANDFUL = 8


@dataclass(frozen=True)
class Sums:
    degree: int
    exact: bool

    def of(self, rows: Rows) -> Rationals:
        return (typed_sums if self.exact else rounded_sums)(*rows, self.degree)

    def merge(self, parts: Sequence[Rationals]) -> Rationals:
        return sum(parts[1:], parts[0])

    def without(self, whole: Rationals, part: Rationals, handled: Rationals) -> Rationals | None:
        """The digits are kept if no combination of the terms has lost most of its sum of squares."""
        left = whole - part
        if self.exact:
            return left
        return left if is_positive_definite(MOST_CANCELLED * left - handled) else None


@dataclass(frozen=True)
class Extent:
    """The least and the greatest value of each observation and then each target, shaped (2, variables)."""

    def of(self, rows: Rows) -> Floats:
        return np.array([[column.min(), column.max()] for column in (*rows.x.T, *rows.y.T)]).T

    def merge(self, parts: Sequence[Floats]) -> Floats:
        both = np.concatenate(parts)
        return np.array([both.min(axis=0), both.max(axis=0)])

    def without(self, whole: Floats, part: Floats, handled: Floats) -> Floats | None:
        return whole if (whole != part).all() else None


@dataclass(frozen=True)
class Values:
    """Each distinct value of X and then how many rows have it, or None if there are more than `limit`."""

    limit: int

    def of(self, rows: Rows) -> Floats | None:
        # A short stretch usually settles that X is continuous.
        for column in (*rows.x[: 2 * self.limit].T, *rows.x.T):
            values, counts = np.unique(column, return_counts=True)
            if len(values) > self.limit:
                return None
        if rows.x.shape[1] == 1:
            return np.column_stack([values, counts])
        return self.merge([np.column_stack([rows.x, np.ones(len(rows.x))])])

    def merge(self, parts: Sequence[Floats | None]) -> Floats | None:
        known = [part for part in parts if part is not None]
        if len(known) < len(parts):
            return None
        together = np.concatenate(known)
        values, where = distinct_rows(together[:, :-1])
        counts = np.bincount(where, together[:, -1])
        return np.column_stack([values, counts])[counts > 0] if len(values) <= self.limit else None

    def without(self, whole: Floats | None, part: Floats | None, handled: Floats | None) -> Floats | None:
        return None if part is None else self.merge([whole, np.column_stack([part[:, :-1], -part[:, -1]])])


def is_discrete(pool: Pool, weighted: bool) -> bool:
    """Whether the rows say something about the mean of Y at each value of X."""
    values = pool.summary(Values(FEW_VALUES))
    return values is not None and (weighted or pool.count >= 2 * len(values) or pool.count <= _HANDFUL)


@dataclass(frozen=True, eq=False)
class Samples:
    pool: Pool
    exact: bool
    # What the conditional mean groups by: these bins, or else the values of X.
    bins: Bins | None = None
    # The highest degree that will be asked for: one pass over the rows then serves every fit.
    degree: int = 0
    _grams: dict[int, Gram] = field(default_factory=dict, init=False, repr=False)

    def gram(self, degree: int) -> Gram:
        self._require_rows()
        top = max(degree, self.degree)
        if top not in self._grams:
            values = None if self.exact else self.pool.summary(Values(FEW_VALUES))
            if values is not None and len(values) <= top:
                sums = self._sums_over_values(top)
            else:
                sums = self.pool.summary(Sums(top, self.exact))
            self._grams[top] = Gram(sums / sums[0, 0], rounded=not self.exact)
        whole = self._grams[top]
        if degree == top:
            return whole
        wanted = _lower_places(self._observations, degree, top, len(whole.products))
        return Gram(whole.products.take(wanted), rounded=whole.rounded)

    def conditional_mean(self) -> GroupMeans:
        self._require_rows()
        if not self.bins and all(self.pool.summary(Values(n)) is None for n in (FEW_VALUES, MOST_VALUES)):
            raise Undefined(
                f"The observation takes over {MOST_VALUES} values, too many to group by. Use bins."
            )
        kind = Grouped(self.bins, self.exact, self.degree if self.bins else 0)
        return GroupMeans(self.pool.summary(kind), kind)

    @cached_property
    def extent(self) -> Floats:
        self._require_rows()
        return self.pool.summary(Extent())

    @cached_property
    def _observations(self) -> int:
        return len(next(self.pool.parts()).x)

    def _sums_over_values(self, degree: int) -> Rationals:
        """With too few values of X some powers are redundant, and only exact powers show which."""
        groups = self.pool.summary(Grouped(None, exact=False))
        sums = exact_sums(
            rationals(groups.keys), rationals(groups.means), rationals(groups.powers[:, 0]), degree
        )
        targets = len(groups.within)
        sums[-targets:, -targets:] += rationals((groups.within + groups.within.T) / 2)
        return sums

    def _require_rows(self) -> None:
        if not self.pool.count:
            raise Undefined("There are no points yet.")


@cache
def _lower_places(observations: int, degree: int, top: int, size: int) -> Indices:
    """Where the products for a lower degree stand among those for the top one."""
    wanted = np.r_[: len(monomials(observations, degree)), len(monomials(observations, top)) : size]
    return size * wanted[:, None] + wanted
