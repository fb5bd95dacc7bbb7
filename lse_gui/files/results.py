"""Results out: the rows with their fitted values as CSV, and the equations as LaTeX."""

import codecs
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from lse_gui.arrays import Floats
from lse_gui.errors import InputError
from lse_gui.estimation.estimates import PolynomialFit
from lse_gui.files.saving import replacing
from lse_gui.model.analysis import Analysis
from lse_gui.model.equations import equation
from lse_gui.model.formula import latex
from lse_gui.model.numbers import cell_text
from lse_gui.model.rows import reasons_to_leave_out
from lse_gui.model.table import BLOCK_ROWS, Column, RowState, Table
from lse_gui.model.working import working

# A spreadsheet runs a cell that starts with one of these as a formula.
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
Batch = list[tuple[str, Any]]


def as_plain_text(text: str) -> str:
    return "'" + text if text.lstrip(" ").startswith(_FORMULA_STARTS) else text


def equations_latex(analysis: Analysis) -> str:
    lines = [
        analysis.say(f"{analysis.symbol(key)} &= {equation(analysis, fit).latex()}").replace("|", r" \mid ")
        for key, fit in analysis.fits.items()
        if isinstance(fit, PolynomialFit)
    ]
    if not lines:
        raise InputError("No fit with an equation is switched on.")
    return "\\begin{aligned}\n" + " \\\\\n".join(lines) + "\n\\end{aligned}"


def working_latex(analysis: Analysis) -> str:
    blocks = [
        f"\\paragraph{{{section.title}}}\n"
        + "\n".join(f"\\[ {latex(line, analysis.say)} \\]" for line in section.lines)
        for section in working(analysis)
    ]
    return "\n\n".join(blocks)


def save_fitted(
    analysis: Analysis, path: Path, progress: Callable[[float], None] = lambda done: None
) -> None:
    """Every row that is not erased, then each fit's values and residuals, then why a row was left out."""
    batches = _table_batches(analysis, progress) if analysis.sampled else _model_batches(analysis)
    write_csv(batches, path)


def write_csv(batches: Iterator[Batch], path: Path) -> None:
    import pyarrow as pa
    from pyarrow import csv

    with replacing(path) as file:
        for number, batch in enumerate(batches):
            names = [as_plain_text(name) for name, _ in batch]
            # Excel reads a file as UTF-8 only if it starts with this mark.
            if not number and any(not name.isascii() or isinstance(cells, list) for name, cells in batch):
                file.write(codecs.BOM_UTF8)
            arrays = [
                pa.array(cells, pa.string() if isinstance(cells, list) else None, from_pandas=True)
                for _, cells in batch
            ]
            csv.write_csv(pa.table(arrays, names), file, csv.WriteOptions(include_header=not number))


def _table_batches(analysis: Analysis, progress: Callable[[float], None]) -> Iterator[Batch]:
    assert analysis.sampled
    table, choice = analysis.document.table, analysis.sampled.choice
    if not table.size:
        yield [(column.name, np.empty(0)) for column in table.columns]
    for number, block in enumerate(table.blocks):
        progress(number / len(table.blocks))
        kept = np.flatnonzero(block.states != RowState.ERASED)
        batch = [
            (column.name, _cells(table, i, number * BLOCK_ROWS + kept))
            for i, column in enumerate(table.columns)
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
            for reason, rows in reasons_to_leave_out(block, number, choice, table.columns):
                reasons[rows] = reason.removeprefix("with ")
            batch.append(("left out", reasons[kept].tolist()))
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


def _cells(table: Table, index: int, rows: Any) -> Floats | list[str | None]:
    column, values = table.columns[index], table.cells(index, rows)
    if not column.unread:
        return _written(values, column)
    return [
        as_plain_text(column.unread[row]) if row in column.unread else _text(value, column)
        for row, value in zip(rows.tolist(), values.tolist(), strict=True)
    ]


def _written(values: Floats, column: Column) -> Floats | list[str | None]:
    return values if column.kind == "number" else [_text(value, column) for value in values.tolist()]


def _text(value: float, column: Column) -> str | None:
    text = cell_text(value, column)
    return (as_plain_text(text) if column.kind == "text" else text) or None
