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
_UNKNOWN: Any = object()
_FEW_PARTS = 3
_PACKED_ROWS = 32_768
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

    def without(self, whole: T, part: T, handled: T) -> T | None:
        """None if that would cost digits. Rounding is in proportion to `handled`: every row ever summed."""


@dataclass(frozen=True, eq=False)
class _Remembering:
    _summaries: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    def summary(self, kind: Summary[T]) -> T:
        if (result := self._summaries.get(kind, _UNKNOWN)) is _UNKNOWN:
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
        return self.sliced(slice(first, last + 1))

    def sliced(self, rows: slice) -> "Part":
        x, y = (tuple(column[rows] for column in columns) for columns in (self.x, self.y))
        weights = None if self.weights is None else self.weights[rows]
        keep = None if self.keep is None else self.keep[rows]
        return Part(x, y, weights, keep, self.rounding, self.first_row + rows.start)

    def less(self, other: "Part | None") -> "Part":
        """The rows that the other does not keep, in the same places and with the same values."""
        if other is None or self._form != other._form:
            return self
        size = min(len(self.y[0]), len(other.y[0]))
        same = np.zeros(len(self.y[0]), bool)
        same[:size] = True if other.keep is None else other.keep[:size]
        for mine, theirs in zip(self._columns, other._columns, strict=True):
            if mine is not theirs:
                same[:size] &= mine[:size] == theirs[:size]
        return replace(self, keep=~same if self.keep is None else ~same & self.keep)

    @property
    def _columns(self) -> tuple[Floats, ...]:
        return self.x + self.y + (() if self.weights is None else (self.weights,))

    @property
    def _form(self) -> object:
        return len(self.x), len(self.y), self.weights is None, self.rounding

    def _kept(self) -> Indices | slice:
        return slice(None) if self.keep is None else self.keep.nonzero()[0]

    def _summarise(self, kind: Summary[T]) -> T:
        return kind.of(self.rows())


@dataclass(frozen=True, eq=False)
class Pool(_Remembering):
    """Parts and other pools taken together. An empty pool has no summaries."""

    members: tuple["Part | Pool", ...]
    earlier: "Earlier | None" = None
    # For each summary that came by subtraction, that of every row which has gone into it or out.
    _handled: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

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

    def after(self, earlier: "Pool") -> "Pool":
        """This pool of parts, free to get its summaries from an earlier one's and from the difference."""
        return Pool(self.members, Earlier(earlier.members, earlier._summaries, earlier._handled))

    def less(self, other: "Pool") -> "Pool":
        """For pools of parts of one table or its edits: the rows that the other lacks."""
        theirs = {part.first_row: part for part in other.parts()}
        pairs = ((part, theirs.get(part.first_row)) for part in self.parts())
        lacking = (mine.less(their) for mine, their in pairs if mine is not their)
        return Pool(tuple(part for part in lacking if part.count))

    def packed(self) -> "Pool":
        """The same rows in as few parts as suit the cache, since each part has a cost of its own."""
        if not self.count:
            return self
        x, y, weights = self.rows()
        whole = Part(tuple(x.T), tuple(y.T), weights)
        starts = range(0, self.count, _PACKED_ROWS)
        return Pool(tuple(whole.sliced(slice(start, start + _PACKED_ROWS)) for start in starts))

    @cached_property
    def _difference(self) -> "tuple[Pool, Pool] | None":
        """The rows that have gone and those that have come, unless they are too many to be a short cut."""
        assert self.earlier
        before = Pool(self.earlier.members)
        gone, added = before.less(self), self.less(before)
        return (gone.packed(), added.packed()) if gone.count + added.count < self.count else None

    def _revised(self, kind: Summary[T], earlier: "Earlier") -> T | None:
        known = earlier.summaries.get(kind)
        if known is None or not self._difference:
            return None
        gone, added = self._difference
        unknown = sum(kind not in part._summaries for part in self.parts())
        if gone.count and (unknown <= _FEW_PARTS or not isinstance(kind, Reversible)):
            return None
        come, went = ([pool.summary(kind)] if pool.count else [] for pool in (added, gone))
        whole = kind.merge([known, *come]) if come else known
        if not went and kind not in earlier.handled:
            return whole
        assert isinstance(kind, Reversible)
        handled = kind.merge([earlier.handled.get(kind, known), *come, *went])
        left = kind.without(whole, went[0], handled) if went else whole
        if left is not None:
            self._handled[kind] = handled
        return left

    def _summarise(self, kind: Summary[T]) -> T:
        if self.earlier and (revised := self._revised(kind, self.earlier)) is not None:
            return revised
        found = []
        for member in self.members:
            if member.count:
                found.append(member.summary(kind))
                if found[-1] is None:
                    return found[-1]
        return found[0] if len(found) == 1 else kind.merge(found)


class Earlier(NamedTuple):
    """What is kept of an earlier pool. The pool itself would hold on to all those before it."""

    members: tuple[Part | Pool, ...]
    summaries: dict[Hashable, Any]
    handled: dict[Hashable, Any]


def _matrix(columns: list[Floats]) -> Floats:
    return columns[0][:, None] if len(columns) == 1 else np.array(columns).T
