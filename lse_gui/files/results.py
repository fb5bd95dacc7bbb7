"""The rows with their fitted values, as CSV. The window imports this late, as Arrow is slow to load."""

import codecs
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from lse_gui.arrays import Floats, Indices
from lse_gui.errors import InputError
from lse_gui.files.saving import replacing
from lse_gui.model.analysis import Analysis
from lse_gui.model.numbers import cell_text
from lse_gui.model.rows import reasons_to_leave_out
from lse_gui.model.table import BLOCK_ROWS, Column, RowState

# A spreadsheet runs a cell that starts with one of these as a formula.
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
# Named columns, each of floats or of Arrow strings.
Batch = list[tuple[str, Any]]
_MS_A_DAY = 86_400_000
# The years 1 to 9999, in days from 1970.
_CALENDAR = (-719_162, 2_932_896)


def as_plain_text(text: str) -> str:
    return "'" + text if text.lstrip(" ").startswith(_FORMULA_STARTS) else text


def save_fitted(
    analysis: Analysis, path: Path, progress: Callable[[float], None] = lambda done: None
) -> None:
    """Every row that is not erased, then each fit's values and residuals, then why a row was left out."""
    batches = _table_batches(analysis, progress) if analysis.sampled else _model_batches(analysis)
    write_csv(batches, path)


def write_csv(batches: Iterator[Batch], path: Path) -> None:
    with replacing(path) as file:
        for number, batch in enumerate(batches):
            names = [as_plain_text(name) for name, _ in batch]
            arrays = [
                pa.array(cells, from_pandas=True) if isinstance(cells, np.ndarray) else cells
                for _, cells in batch
            ]
            # Excel reads a file as UTF-8 only if it starts with this mark.
            if not number and not (
                "".join(names).isascii() and all(cells.type != pa.string() for cells in arrays)
            ):
                file.write(codecs.BOM_UTF8)
            csv.write_csv(pa.table(arrays, names), file, csv.WriteOptions(include_header=not number))


def _table_batches(analysis: Analysis, progress: Callable[[float], None]) -> Iterator[Batch]:
    assert analysis.sampled
    table, choice = analysis.document.table, analysis.sampled.choice
    if not table.size:
        yield [(_heading(column), np.empty(0)) for column in table.columns]
    unread = [np.fromiter(column.unread, np.intp) for column in table.columns]
    for number, block in enumerate(table.blocks):
        progress(number / len(table.blocks))
        kept = np.flatnonzero(~RowState.ERASED.among(block.states))
        rows = number * BLOCK_ROWS + kept
        batch = [
            (_heading(column), _cells(cells[kept], column, rows, unread_rows))
            for column, cells, unread_rows in zip(table.columns, block.cells, unread, strict=True)
        ]
        x, y = (np.column_stack([block.cells[i][kept] for i in columns]) for columns in (choice.x, choice.y))
        if (bins := analysis.bins) and analysis.document.fits.round_x:
            x = np.where(np.isnan(x), np.nan, bins.centre(bins.index(np.nan_to_num(x))))
        for name, key, target, fitted in _fitted(analysis, x):
            axis = analysis.document.axis(analysis.variables.y[target])
            batch += [
                (f"{key} fit{name}", _written(fitted, axis)),
                (f"{key} residual{name}", y[:, target] - fitted),
            ]
        if analysis.sampled.left_out:
            reasons = np.full(len(block.states), None, object)
            for reason, marked in reasons_to_leave_out(block, number, choice, table.columns):
                reasons[marked] = reason.removeprefix("with ")
            batch.append(("left out", pa.array(reasons[kept], pa.string())))
        yield batch


def _model_batches(analysis: Analysis) -> Iterator[Batch]:
    if analysis.document.is_vector or analysis.extent is None:
        raise InputError(
            "A model with several observations has no rows to export. Draw a sample from it first."
        )
    x = (
        analysis.x_values()
        if len(analysis.x_values())
        else np.linspace(analysis.extent[0, 0], analysis.extent[1, 0], 201)
    )
    fits = [(f"{key} fit{name}", fitted) for name, key, _, fitted in _fitted(analysis, x[:, None])]
    yield [(analysis.variables.x_name, x), *fits]


def _fitted(analysis: Analysis, x: Floats) -> Iterator[tuple[str, str, int, Floats]]:
    targets, known = analysis.variables.y, ~np.isnan(x).any(axis=1)
    for key, fit in analysis.fits.items():
        values = np.full((len(x), len(targets)), np.nan)
        values[known] = fit(x[known])
        for target, name in enumerate(targets):
            yield f" of {name}" if len(targets) > 1 else "", key, target, values[:, target]


def _cells(values: Floats, column: Column, rows: Indices, unread_rows: Indices) -> Any:
    """A column's cells in these rows. One that was not read keeps its text."""
    written = _written(values, column)
    if not column.unread:
        return written
    unread = np.isin(rows, unread_rows)
    texts = [as_plain_text(column.unread[row]) for row in rows[unread].tolist()]
    others = pa.array(written, from_pandas=True).cast(pa.string())
    return pc.replace_with_mask(others, unread, pa.array(texts, pa.string()))


def _written(values: Floats, column: Column) -> Any:
    if column.kind == "number":
        return values
    if column.kind == "date" and not ((values < _CALENDAR[0]) | (values > _CALENDAR[1])).any():
        # Times of day seldom repeat, and Arrow spells them without holding up the window's thread.
        moments = pa.array(np.rint(values * _MS_A_DAY), from_pandas=True).cast(pa.int64())
        texts = moments.cast(pa.timestamp("ms")).cast(pa.string())
        return pc.replace_substring_regex(texts, r"( 00:00:00)?\.000$", "")
    distinct, places = np.unique(values, return_inverse=True)
    return pa.array([_text(value, column) for value in distinct.tolist()], pa.string()).take(places)


def _text(value: float, column: Column) -> str | None:
    text = cell_text(value, column)
    return (as_plain_text(text) if column.kind == "text" else text) or None


def _heading(column: Column) -> str:
    return column.name + column.unit_suffix
