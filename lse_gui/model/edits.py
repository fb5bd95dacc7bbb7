"""Changes to a document's data. Each returns a new document; rows are ascending row numbers."""

from dataclasses import replace

import numpy as np

from lse_gui.arrays import Floats, Indices
from lse_gui.errors import InputError
from lse_gui.model.document import Document, Grip, Held
from lse_gui.model.rows import RowChoice, used_rows
from lse_gui.model.table import LARGEST_VALUE, Origin, RowState, Table

NO_ROWS: Indices = np.empty(0, np.intp)


def placed_rows(document: Document, rows: Indices) -> Indices:
    """Those of the rows that have a value for every chosen variable, and so a place on the scatter."""
    if not len(rows):
        return rows
    lacking = [np.isnan(document.table.cells(i, rows)) for i in RowChoice.of(document).needed]
    return rows[~np.any(lacking, axis=0)]


def hold(document: Document, grip: Grip, x: Floats, y: Floats) -> Document:
    """The gripped rows at new positions on the axes or, if the grip is empty, new points there."""
    table, chosen = document.table, document.variables
    values = {} if len(grip.rows) else {i: np.full(len(x), value) for i, value in _new_row(document).items()}
    for name, position in ((chosen.x_name, x), (chosen.y_name, y)):
        if (column := table.column(name)).kind == "text":
            position = np.clip(position.round(), 0, len(column.labels) - 1)
        values[table.index(name)] = np.minimum(np.maximum(position, -LARGEST_VALUE), LARGEST_VALUE) + 0.0
    return replace(document, held=Held(grip, values))


def put_down(document: Document) -> Document:
    held, table = document.held, document.table
    if held is None:
        return document
    rows = held.grip.rows
    if len(rows):
        changed = {i: new for i, new in held.values.items() if (new != table.cells(i, rows)).any()}
        table = table.with_cells(rows, changed) if changed else table
    elif held.count:
        table = table.with_rows(held.count, held.values)
    return replace(document, table=table, held=None)


def set_state(document: Document, rows: Indices, state: RowState) -> Document:
    table = document.table.with_state(rows, state)
    return document if table is document.table else replace(document, table=table)


def include_all(document: Document) -> Document:
    rows = np.flatnonzero(RowState.EXCLUDED.among(document.table.states()))
    return set_state(document, rows, RowState.INCLUDED)


def set_cell(document: Document, row: int, column: int, value: float) -> Document:
    """The row after the last one is a new row."""
    table = document.table
    if row == table.size:
        blank = {i: np.array([cell]) for i, cell in _new_row(document).items()}
        return replace(document, table=table.with_rows(1, blank | {column: np.array([value])}))
    if row in table.columns[column].unread:
        unread = {other: text for other, text in table.columns[column].unread.items() if other != row}
        table = _with_column(table, column, unread=unread)
    elif np.array_equal(table.cells(column, np.array([row])), [value], equal_nan=True):
        return document
    return replace(document, table=table.with_cells(np.array([row]), {column: np.array([value])}))


def set_label(document: Document, row: int, column: int, label: str) -> Document:
    labels = document.table.columns[column].labels
    if label and label not in labels:
        labels = (*labels, label)
        document = replace(document, table=_with_column(document.table, column, labels=labels))
    return set_cell(document, row, column, labels.index(label) if label else np.nan)


def rename(document: Document, column: int, name: str) -> Document:
    old, chosen, name = document.table.columns[column].name, document.variables, name.strip()
    if name == old:
        return document
    if not name or name in (other.name for other in document.table.columns):
        raise InputError("A column needs a name of its own.")
    table = _with_column(document.table, column, name=name)
    # Blocks remember why their rows were left out, by column name.
    table = replace(table, blocks=tuple(replace(block) for block in table.blocks))
    return replace(document, table=table).with_variables(
        x=tuple(name if used == old else used for used in chosen.x),
        y=tuple(name if used == old else used for used in chosen.y),
        weights=name if chosen.weights == old else chosen.weights,
        filter_column=name if chosen.filter_column == old else chosen.filter_column,
    )


def clear(document: Document) -> Document:
    if not document.table.size:
        return document
    columns = tuple(replace(column, unread={}) for column in document.table.columns)
    return replace(document, table=Table(columns, origin=Origin()))


def choose_variables(document: Document, x: tuple[str, ...], y: tuple[str, ...]) -> Document:
    before = document.variables
    shown_x = x.index(before.x_name) if before.x_name in x else 0
    shown_y = y.index(before.y_name) if before.y_name in y else 0
    document = document.with_variables(x=x, y=y, shown_x=shown_x, shown_y=shown_y)
    if x != before.x:
        document = document.with_fits(grouping="auto", round_x=False).with_display(predict_at=None)
    return _reframed(document, x_too=x[shown_x] != before.x_name, y_too=y[shown_y] != before.y_name)


def show_variable(document: Document, x: int | None = None, y: int | None = None) -> Document:
    """Puts another of the chosen observations or targets on the axes."""
    chosen = document.variables
    shown = document.with_variables(
        shown_x=chosen.shown_x if x is None else min(x, len(chosen.x) - 1),
        shown_y=chosen.shown_y if y is None else min(y, len(chosen.y) - 1),
    )
    return _reframed(
        shown, x_too=shown.variables.x_name != chosen.x_name, y_too=shown.variables.y_name != chosen.y_name
    )


def observe_earlier(document: Document) -> Document:
    """Moves the shown observation one place up the order."""
    names, place = list(document.variables.x), document.variables.shown_x
    names.insert(max(0, place - 1), names.pop(place))
    return choose_variables(document, tuple(names), document.variables.y)


def weigh_by(document: Document, name: str | None) -> Document:
    if name is not None:
        index = document.table.index(name)
        if any(
            (block.cells[index] < 0)[~RowState.ERASED.among(block.states)].any()
            for block in document.table.blocks
        ):
            raise InputError(f"{name} has negative values, so it cannot be a weight.")
    return document.with_variables(weights=name)


def filter_by(document: Document, name: str | None) -> Document:
    labels = () if name is None else document.table.column(name).labels[:1]
    return document.with_variables(filter_column=name, filter_labels=labels)


def toggle_label(document: Document, label: str) -> Document:
    return document.with_variables(filter_labels=tuple(sorted({*document.variables.filter_labels} ^ {label})))


def swap(document: Document) -> Document:
    if any(document.axis(name).kind == "text" for name in document.variables.x):
        raise InputError("Text can be observed but not estimated, so it cannot become Y.")
    display = document.display
    swapped = choose_variables(document, document.variables.y, document.variables.x)
    return swapped.with_display(x_range=display.y_range, y_range=display.x_range)


def _reframed(document: Document, x_too: bool, y_too: bool) -> Document:
    display = document.display
    return document.with_display(
        x_range=None if x_too else display.x_range, y_range=None if y_too else display.y_range
    )


def _new_row(document: Document) -> dict[int, float]:
    """The cells that let a new point count: a label that passes the filter, and a typical weight."""
    choice, cells = RowChoice.of(document), {}
    if choice.filter_column is not None and choice.filter_codes:
        cells[choice.filter_column] = float(choice.filter_codes[0])
    if choice.weights is not None:
        first = next(used_rows(document.table, choice).pool.parts(), None)
        weights = first.rows().weights if first else None
        cells[choice.weights] = 1.0 if weights is None else float(np.sort(weights)[len(weights) // 2])
    return cells


def _with_column(table: Table, index: int, **changes: object) -> Table:
    columns = list(table.columns)
    columns[index] = replace(columns[index], **changes)  # type: ignore[arg-type]
    return replace(table, columns=tuple(columns))
