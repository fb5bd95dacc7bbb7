"""A table kept as its difference from another, so that an undo step holds only the rows that it changed."""

from dataclasses import replace
from typing import Any, NamedTuple
from weakref import ref

import numpy as np
from numpy.typing import NDArray

from lse_gui.model.table import Block, Table

Array = NDArray[Any]


class _Sparse(NamedTuple):
    """The entries in which an array differs from another. A block's rows can be counted in 16 bits."""

    places: NDArray[np.uint16]
    values: Array


# For each column and then the states: None where it is the other block's own array.
_Arrays = tuple[Array | _Sparse | None, ...]


class Patch(NamedTuple):
    # While the table lives on elsewhere, as the one last saved does, it comes back as itself.
    original: "ref[Table]"
    same: bool
    empty: Table
    blocks: tuple[_Arrays | None, ...]

    @classmethod
    def of(cls, table: Table, base: Table) -> "Patch":
        others = [*base.blocks, *[None] * len(table.blocks)]
        blocks = tuple(map(_differences, table.blocks, others))
        return cls(ref(table), table is base, Table(table.columns, origin=table.origin), blocks)

    def applied_to(self, base: Table) -> Table:
        if table := self.original():
            return table
        if self.same:
            return base
        others = [*base.blocks, *[None] * len(self.blocks)]
        return replace(self.empty, blocks=tuple(map(_rebuilt, self.blocks, others)), parent=ref(base))


def _arrays(block: Block | None, count: int) -> tuple[Array | None, ...]:
    return (*block.cells, block.states) if block and len(block.cells) + 1 == count else (None,) * count


def _differences(block: Block, other: Block | None) -> _Arrays | None:
    if block is other:
        return None
    arrays: tuple[Array, ...] = (*block.cells, block.states)
    return tuple(map(_difference, arrays, _arrays(other, len(arrays))))


def _difference(array: Array, other: Array | None) -> Array | _Sparse | None:
    if array is other:
        return None
    if other is None or len(other) != len(array):
        return array
    # As bits, a missing value equals itself.
    bits = f"u{array.itemsize}"
    places = (array.view(bits) != other.view(bits)).nonzero()[0]
    sparse = _Sparse(places.astype(np.uint16), array[places])
    return sparse if sparse.places.nbytes + sparse.values.nbytes < array.nbytes else array


def _rebuilt(differences: _Arrays | None, other: Block | None) -> Block:
    if differences is None:
        assert other
        return other
    *cells, states = map(_restored, differences, _arrays(other, len(differences)))
    return Block(tuple(cells), states)


def _restored(difference: Array | _Sparse | None, other: Array | None) -> Array:
    if isinstance(difference, np.ndarray):
        return difference
    assert other is not None
    if difference is None:
        return other
    array = other.copy()
    array[difference.places] = difference.values
    return array
