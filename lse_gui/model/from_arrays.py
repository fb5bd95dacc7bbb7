"""A document from the arrays of a Python caller."""

import numpy as np
from numpy.typing import ArrayLike

from lse_gui.arrays import Floats
from lse_gui.errors import InputError
from lse_gui.model.document import Document
from lse_gui.model.settings import MOST_VARIABLES, Variables
from lse_gui.model.table import LARGEST_VALUE, Column, Table

_PIECE = 1024


def from_arrays(x: ArrayLike, y: ArrayLike, weights: ArrayLike | None = None) -> Document:
    """The arrays are copied, so later changes to them change nothing here."""
    given = {"x": x, "y": y} | ({} if weights is None else {"weights": weights})
    groups = {name: _columns(values, name) for name, values in given.items()}
    lengths = {name: columns.shape[1] for name, columns in groups.items()}
    if len(set(lengths.values())) > 1:
        raise InputError(
            "The lengths differ: " + ", ".join(f"{name} has {n}" for name, n in lengths.items()) + "."
        )
    if weights is not None and (len(groups["weights"]) > 1 or (groups["weights"] < 0).any()):
        raise InputError("weights must be one number for each row, and none negative.")
    names = {
        name: (name,) if len(columns) == 1 else tuple(f"{name}{i + 1}" for i in range(len(columns)))
        for name, columns in groups.items()
    }
    table = Table.of(
        [Column(name) for group in names.values() for name in group],
        [column for columns in groups.values() for column in columns],
    )
    variables = Variables(names["x"], names["y"], None if weights is None else "weights")
    return Document(table, variables=variables, title="Arrays")


def _columns(values: ArrayLike, name: str) -> Floats:
    """Shaped (variables, rows), with NaN for None and for masked values."""
    try:
        array = np.asanyarray(values)
        if array.dtype.kind in "cMm":
            raise TypeError(f"it holds {array.dtype}")
        array = np.ma.filled(array.astype(float), np.nan) if isinstance(array, np.ma.MaskedArray) else array
        columns = _transposed(np.asarray(array, float))
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must be real numbers: {error}.") from None
    if columns.ndim not in (1, 2) or (columns.ndim == 2 and not 1 <= len(columns) <= MOST_VARIABLES):
        raise InputError(
            f"{name} must be shaped (rows,) or (rows, up to {MOST_VARIABLES}), not {array.shape}."
        )
    if columns.size and max(np.fmax.reduce(columns, None), -np.fmin.reduce(columns, None)) > LARGEST_VALUE:
        raise InputError(f"{name} holds an infinite value, or one beyond ±{LARGEST_VALUE:g}.")
    return np.atleast_2d(columns)


def _transposed(rows: Floats) -> Floats:
    """A copy. It is made a cache's worth at a time, which is several times quicker for many columns."""
    if rows.ndim != 2:
        return rows.copy()
    columns = np.empty(rows.shape[::-1])
    for start in range(0, len(rows), _PIECE):
        columns[:, start : start + _PIECE] = rows[start : start + _PIECE].T
    return columns
