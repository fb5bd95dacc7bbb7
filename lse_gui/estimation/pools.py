"""Sets of rows that remember their summaries, so that an edit costs what it changed."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Protocol, TypeVar, runtime_checkable

import numpy as np

from lse_gui.arrays import Floats, Indices, Mask
from lse_gui.caching import cached_property
from lse_gui.estimation.bins import Bins

T = TypeVar("T")
_SUMMARIES_KEPT = 24
_FEW_PARTS = 3
Span = tuple[float, float]


class Rows(NamedTuple):
    """x is (rows, observations), y is (rows, targets), and no weights means equal ones."""

    x: Floats
    y: Floats
    weights: Floats | None = None


class Summary(Hashable, Protocol[T]):
    """Something worked out from rows, whose results for disjoint sets of rows can be merged.

    A result of None, for any of the rows, is that of them all.
    """

    def of(self, rows: Rows) -> T: ...

    def merge(self, parts: Sequence[T]) -> T: ...


@runtime_checkable
class Reversible(Protocol[T]):
    """A summary from which that of some of its rows can be taken again."""

    def without(self, whole: T, part: T) -> T: ...


class Change(NamedTuple):
    """How a pool differs from an earlier one, whose summaries are `known`."""

    known: dict[Hashable, Any]
    rows: "Pool"
    removed: bool


@dataclass(frozen=True, eq=False)
class _Remembering:
    _summaries: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    def summary(self, kind: Summary[T]) -> T:
        try:
            return self._summaries[kind]
        except KeyError:
            if len(self._summaries) >= _SUMMARIES_KEPT:
                self._summaries.clear()
            result = self._summaries[kind] = self._summarise(kind)
            return result

    def _summarise(self, kind: Summary[T]) -> T:
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Part(_Remembering):
    """The rows of some shared columns that `keep` marks, or all of them."""

    x: tuple[Floats, ...]
    y: tuple[Floats, ...]
    weights: Floats | None = None
    keep: Mask | None = None
    # Replace X by the centre of its bin.
    rounding: Bins | None = None
    first_row: int = 0

    @cached_property
    def count(self) -> int:
        return len(self.y[0]) if self.keep is None else int(np.count_nonzero(self.keep))

    def rows(self, picked: Indices | slice | None = None) -> Rows:
        """The kept rows, or those `picked` by their places in the columns."""
        picked = self._kept() if picked is None else picked
        x, y = [column[picked] for column in self.x], [column[picked] for column in self.y]
        if self.rounding:
            x[0] = self.rounding.centre(self.rounding.index(x[0]))
        return Rows(_matrix(x), _matrix(y), None if self.weights is None else self.weights[picked])

    def every(self, step: int) -> Rows:
        kept = self._kept()
        return self.rows(slice(None, None, step) if isinstance(kept, slice) else kept[::step])

    def within(self, x: int, y: int, x_span: Span, y_span: Span) -> tuple[Indices, Rows]:
        """The rows with that observation and that target in the spans, after the table's numbers for them."""
        across, down, slack = self.x[x], self.y[y], self.rounding.width if self.rounding else 0
        near = (across >= x_span[0] - slack) & (across <= x_span[1] + slack)
        near &= (down >= y_span[0]) & (down <= y_span[1])
        places = (near if self.keep is None else near & self.keep).nonzero()[0]
        if self.rounding:
            centres = self.rows(places).x[:, x]
            places = places[(centres >= x_span[0]) & (centres <= x_span[1])]
        return self.first_row + places, self.rows(places)

    def row_numbers(self) -> Indices:
        """The table's numbers for the kept rows."""
        if self.keep is None:
            return np.arange(self.first_row, self.first_row + self.count)
        return self.first_row + self.keep.nonzero()[0]

    def parts(self) -> Iterator["Part"]:
        if self.count:
            yield self

    def span(self, start: int, stop: int) -> "Part":
        if stop - start == self.count:
            return self
        first, last = (self.row_numbers()[[start, stop - 1]] - self.first_row).tolist()
        rows = slice(first, last + 1)
        x, y = (tuple(column[rows] for column in columns) for columns in (self.x, self.y))
        weights = None if self.weights is None else self.weights[rows]
        return Part(
            x,
            y,
            weights,
            None if self.keep is None else self.keep[rows],
            self.rounding,
            self.first_row + first,
        )

    def less(self, other: "Part") -> "Part":
        """The rows that this keeps and the other, of the same columns, does not."""
        gone = np.zeros(len(self.y[0]), bool) if other.keep is None else ~other.keep
        return replace(self, keep=gone if self.keep is None else gone & self.keep)

    def _kept(self) -> Indices | slice:
        return slice(None) if self.keep is None else self.keep.nonzero()[0]

    def _summarise(self, kind: Summary[T]) -> T:
        return kind.of(self.rows())


@dataclass(frozen=True, eq=False)
class Pool(_Remembering):
    """Parts and other pools taken together. An empty pool has no summaries."""

    members: tuple["Part | Pool", ...]
    change: Change | None = None

    @cached_property
    def count(self) -> int:
        return sum(member.count for member in self.members)

    def parts(self) -> Iterator[Part]:
        for member in self.members:
            yield from member.parts()

    def rows(self) -> Rows:
        xs, ys, weights = zip(*(part.rows() for part in self.parts()), strict=True)
        return Rows(
            np.concatenate(xs), np.concatenate(ys), None if weights[0] is None else np.hstack(weights)
        )

    def span(self, start: int, stop: int) -> "Pool":
        """The rows from one place up to another."""
        parts, first = [], 0
        for part in self.parts():
            if max(start, first) < min(stop, first + part.count):
                parts.append(part.span(max(0, start - first), min(part.count, stop - first)))
            first += part.count
        return Pool(tuple(parts))

    def grown_from(self, earlier: "Pool", added: "Pool") -> "Pool":
        """This pool, known to be the rows of the other two. What the earlier has summed stays summed."""
        return Pool(self.members, Change(earlier._summaries, added, removed=False))

    def shrunk_from(self, earlier: "Pool") -> "Pool":
        """This pool, known to be the earlier's parts with fewer rows kept.

        If many parts changed, what has gone is subtracted. That can cost digits, so it is only for a preview.
        """
        pairs = [(old, new) for old, new in zip(earlier.members, self.members, strict=True) if old is not new]
        if len(pairs) <= _FEW_PARTS and not earlier.change:
            return self
        gone = Pool(
            tuple(old.less(new) for old, new in pairs if isinstance(old, Part) and isinstance(new, Part))
        )
        if not gone.count:
            return self
        x, y, weights = gone.rows()
        together = Pool((Part(tuple(x.T), tuple(y.T), weights),))
        return Pool(self.members, Change(earlier._summaries, together, removed=True))

    def is_within(self, other: "Pool") -> bool:
        """For pools of the same columns' parts: whether the other keeps every row that this does."""
        pairs = zip(self.members, other.members, strict=True)
        return not any(
            mine is not theirs
            and isinstance(mine, Part)
            and isinstance(theirs, Part)
            and mine.less(theirs).count
            for mine, theirs in pairs
        )

    def removed_since(self, earlier: "Pool") -> "Pool | None":
        """The rows by which this pool is less than that one, if it is known to be."""
        change = self.change
        return change.rows if change and change.removed and change.known is earlier._summaries else None

    def _summarise(self, kind: Summary[T]) -> T:
        if (change := self.change) and kind in change.known:
            if not change.removed:
                return kind.merge([change.known[kind], change.rows.summary(kind)])
            if isinstance(kind, Reversible):
                return kind.without(change.known[kind], change.rows.summary(kind))
        found = []
        for member in self.members:
            if member.count:
                found.append(member.summary(kind))
                if found[-1] is None:
                    return found[-1]
        return found[0] if len(found) == 1 else kind.merge(found)


def _matrix(columns: list[Floats]) -> Floats:
    return columns[0][:, None] if len(columns) == 1 else np.array(columns).T
