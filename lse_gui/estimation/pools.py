"""Parts taken together, whose summaries follow an edit at the cost of the rows that it changed."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, TypeVar, runtime_checkable

import numpy as np

from lse_gui.caching import cached_property
from lse_gui.estimation.parts import Part, Remembering, Rows, Summary

T = TypeVar("T")
# So few parts are summed afresh, which leaves no trace of the rows that have gone.
_FEW_PARTS = 3
_PACKED_ROWS = 32_768


@runtime_checkable
class Reversible(Protocol[T]):
    """A summary from which that of some of its rows can be taken again."""

    def without(self, whole: T, part: T, handled: T) -> T | None:
        """None if that would cost digits. Rounding is in proportion to `handled`: every row ever summed."""


@dataclass(frozen=True, eq=False)
class Pool(Remembering):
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

    def change_from(self, earlier: "Pool") -> "tuple[Pool, Pool] | None":
        """The rows that have gone and those that have come, unless they are too many to be a short cut."""
        gone, added = earlier.less(self), self.less(earlier)
        return (gone, added) if gone.count + added.count < self.count else None

    def packed(self) -> "Pool":
        """The same rows in as few parts as suit the cache, since each part has a cost of its own."""
        if not self.count:
            return self
        x, y, weights = self.rows()
        whole = Part(tuple(x.T), tuple(y.T), weights)
        starts = range(0, self.count, _PACKED_ROWS)
        return Pool(tuple(whole.sliced(slice(start, start + _PACKED_ROWS)) for start in starts))

    @cached_property
    def _packed_change(self) -> "tuple[Pool, Pool] | None":
        assert self.earlier
        change = self.change_from(Pool(self.earlier.members))
        return (change[0].packed(), change[1].packed()) if change else None

    def _revised(self, kind: Summary[T], earlier: "Earlier") -> T | None:
        known = earlier.summaries.get(kind)
        if known is None or not self._packed_change:
            return None
        gone, added = self._packed_change
        unknown = sum(not part.knows(kind) for part in self.parts())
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
        if len(self.members) > _FEW_PARTS and 0 < self.count <= _PACKED_ROWS:
            return self.packed().summary(kind)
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
