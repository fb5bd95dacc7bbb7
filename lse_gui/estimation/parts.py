"""Some rows of shared columns, which remember their summaries."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np

from lse_gui.arrays import Floats, Indices, Mask
from lse_gui.caching import cached_property
from lse_gui.estimation.bins import Bins

T = TypeVar("T")
Span = tuple[float, float]
_SUMMARIES_KEPT = 24
_UNKNOWN: Any = object()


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


@dataclass(frozen=True, eq=False)
class Remembering:
    _summaries: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    def summary(self, kind: Summary[T]) -> T:
        if (result := self._summaries.get(kind, _UNKNOWN)) is _UNKNOWN:
            if len(self._summaries) >= _SUMMARIES_KEPT:
                self._summaries.clear()
            result = self._summaries[kind] = self._summarise(kind)
        return result

    def knows(self, kind: Hashable) -> bool:
        return kind in self._summaries

    def _summarise(self, kind: Summary[T]) -> T:
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Part(Remembering):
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


def _matrix(columns: list[Floats]) -> Floats:
    return columns[0][:, None] if len(columns) == 1 else np.array(columns).T
