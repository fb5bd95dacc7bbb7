"""Bins of equal width over X."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from gmpy2 import mpq

from lse_gui.arrays import Floats, Indices
from lse_gui.estimation.exact import as_float, as_typed

MOST_BINS = 1000
# The grid goes on this far each way, for points dragged past the ends while the edges hold still.
_SPARE = 60


def usual_bin_count(rows: int) -> int:
    """Grows as the cube root of the rows, the rate that balances a step's bias against its noise."""
    return min(50, max(2, round(1.7 * rows ** (1 / 3))))


@dataclass(frozen=True)
class Bins:
    """Each bin holds its left edge, and the last its right edge too. Needs low < high."""

    low: float
    high: float
    count: int

    def index(self, x: Floats) -> Indices:
        """The bin of each value, counted from 0 at `low`."""
        edges = self._halves[::2]
        inside = np.minimum(np.maximum(x, edges[0]), edges[-2])
        index = np.minimum(
            (inside - self.low) / (self.high - self.low) * self.count + _SPARE, len(edges) - 2
        ).astype(np.intp)
        # Rounding can put a value on the wrong side of an edge, so the edges themselves decide.
        index -= inside < edges[index]
        index += inside >= edges[index + 1]
        index[x == self.high] = _SPARE + self.count - 1
        return np.minimum(index, len(edges) - 2) - _SPARE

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
