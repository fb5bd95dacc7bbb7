"""Bins of equal width over X."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from gmpy2 import mpq

from lse_gui.arrays import Floats, Indices
from lse_gui.estimation.exact import EPSILON, as_float, as_typed

MOST_BINS = 1000
# The grid goes on this far each way, for points dragged past the ends while the edges hold still.
_SPARE = 60
# For more values than this, arithmetic finds the bins sooner than a search does.
_FEW = 500


def usual_bin_count(rows: int) -> int:
    """Grows as the cube root of the rows, the rate that balances a step's bias against its noise."""
    return min(50, max(2, round(1.7 * rows ** (1 / 3))))


@dataclass(frozen=True)
class Bins:
    """Each bin holds its left edge, and the last its right edge too. Needs low < high."""

    low: float
    high: float
    count: int

    @property
    def width(self) -> float:
        return (self.high - self.low) / self.count

    def index(self, x: Floats) -> Indices:
        """The bin of each value, counted from 0 at `low`."""
        if len(x) <= _FEW:
            return self._by_edges(x)
        edges = self._halves[::2]
        place = x.clip(edges[0], edges[-2] / 2 + edges[-1] / 2) - edges[0]
        place /= (span := edges[-1] - edges[0])
        place *= len(edges) - 1
        index = place.astype(np.intp)
        # Rounding can put a value on the wrong side of an edge, so near one the edges themselves decide.
        doubt = 8 * len(edges) * (EPSILON + math.ulp(max(-edges[0], edges[-1])) / span)
        place -= index
        near = ((place < doubt) | (place > 1 - doubt)).nonzero()[0]
        index -= _SPARE
        index[near] = self._by_edges(x[near])
        return index

    def _by_edges(self, x: Floats) -> Indices:
        index = self._halves[2:-2:2].searchsorted(x, "right") - _SPARE
        index[x == self.high] = self.count - 1
        return index

    def edge(self, index: Indices) -> Floats:
        return self._halves[2 * (index + _SPARE)]

    def centre(self, index: Indices) -> Floats:
        return self._halves[2 * (index + _SPARE) + 1]

    @property
    def _halves(self) -> Floats:
        return _edges_and_centres(self)


@lru_cache(16)
def _edges_and_centres(bins: Bins) -> Floats:
    """In turn, from the typed decimals, so that 0.3 is an edge of 0 to 0.9 in three bins."""
    low = as_typed(bins.low)
    step = (as_typed(bins.high) - low) / mpq(2 * bins.count)
    return np.array([as_float(low + i * step) for i in range(-2 * _SPARE, 2 * (bins.count + _SPARE) + 1)])
