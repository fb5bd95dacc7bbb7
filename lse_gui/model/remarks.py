"""Plain sentences about rows that were left out and about degenerate data."""

from collections.abc import Iterator

import numpy as np

from lse_gui.errors import Undefined
from lse_gui.estimation.estimates import PolynomialFit
from lse_gui.model.analysis import Analysis
from lse_gui.model.numbers import cell_text, counted
from lse_gui.model.rows import reasons_to_leave_out
from lse_gui.model.settings import EstimatorKey
from lse_gui.model.table import BLOCK_ROWS, Column, Table


def rows_summary(analysis: Analysis) -> str:
    if not (sampled := analysis.sampled):
        return "A known distribution"
    if not sampled.left_out:
        return counted(sampled.count, "row") + " used"
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in sampled.left_out.items())
    return f"{sampled.count:,} of {sampled.count + sampled.left_out.total():,} rows used ({reasons})"


def rows_left_out(analysis: Analysis) -> Iterator[str]:
    """Every line of the file and every row of the table that is not in the fits, with the reason."""
    if not analysis.sampled:
        return
    table, choice = analysis.document.table, analysis.sampled.choice
    for run in table.origin.skipped:
        lines = f"Line {run.first}" if run.first == run.last else f"Lines {run.first} to {run.last}"
        yield f"{lines}: {run.reason}"
    if not analysis.sampled.left_out:
        return
    missing = {f"with no {table.columns[i].name}": table.columns[i] for i in choice.needed}
    for number, block in enumerate(table.blocks):
        reasons = reasons_to_leave_out(block, number, choice, table.columns)
        found = [(row, reason) for reason, rows in reasons for row in np.flatnonzero(rows).tolist()]
        for local, reason in sorted(found):
            row = number * BLOCK_ROWS + local
            if (column := missing.get(reason)) and row in column.unread:
                reason = f"“{column.unread[row]}” is no value of {column.name}"
            yield f"{_place(table, row)}: {reason.removeprefix('with ')}"


def degeneracy(analysis: Analysis) -> str | None:
    """The one thing to know about data that leaves the estimators little to do."""
    sampled, moments, say = analysis.sampled, analysis.moments, analysis.say
    if sampled and sampled.count == 0:
        return "No row has all the values needed." if sampled.left_out else "There are no points yet."
    if sampled and sampled.count == 1:
        return say("With one point every estimate is that point's Y, and there is no error.")
    try:
        variance = analysis.variance
    except Undefined as reason:
        return str(reason)
    if not variance:
        return f"{analysis.variables.y_name} " + say(
            "never varies, so every estimate is Y itself and R² has no value."
        )
    if moments and not analysis.document.is_vector and not moments.covariance[0, 0]:
        return f"{analysis.variables.x_name} " + say(
            "never varies, so it tells nothing: every estimate is E[Y]."
        )
    return None


def redundancy(analysis: Analysis, key: EstimatorKey) -> str | None:
    """Why a fit has fewer free coefficients than terms."""
    fit = analysis.fit(key)
    if not isinstance(fit, PolynomialFit) or not fit.redundant or not analysis.moments:
        return None
    if analysis.document.is_vector:
        return _redundant_observations(analysis, fit) if key == "llse" else None
    values = sum(fit.redundant[0])
    if values == 1 and fit.intercept:
        return None
    taken = counted(values, "value") if fit.intercept else counted(values - 1, "non-zero value")
    symbol = analysis.say(analysis.symbol(key))
    return f"{analysis.variables.x_name} takes only {taken}, so {symbol} stops at degree {values - 1}."


def notes(analysis: Analysis) -> list[str]:
    """Everything that a reader of the numbers should know."""
    found = [degeneracy(analysis), *(redundancy(analysis, key) for key in analysis.shown)]
    for column in map(analysis.document.axis, analysis.variables.x + analysis.variables.y):
        if column.kind in ("date", "time"):
            unit = "days" if column.kind == "date" else "hours"
            found.append(f"In the equations, {column.name} counts {unit} from {cell_text(0, column)}.")
    if analysis.sampled:
        table = analysis.document.table
        found += [_unread_cells(table, table.columns[i]) for i in analysis.sampled.choice.needed]
        found += table.origin.notes
    return list(dict.fromkeys(note for note in found if note))


def _place(table: Table, row: int) -> str:
    return f"Line {table.origin.lines[row]}" if row < len(table.origin.lines) else f"Row {row + 1}"


def _unread_cells(table: Table, column: Column) -> str | None:
    if not column.unread:
        return None
    row, text = next(iter(column.unread.items()))
    return (
        f"{column.name} has {counted(len(column.unread), 'unread cell')}, counted as missing: "
        f"{_place(table, row).lower()} holds “{text if len(text) <= 40 else text[:39] + '…'}”."
    )


def _redundant_observations(analysis: Analysis, fit: PolynomialFit) -> str:
    assert analysis.moments
    reasons = []
    for term in fit.redundant:
        i = term.index(1)
        why = (
            "is a linear function of the observations before it"
            if analysis.moments.covariance[i, i]
            else "never varies"
        )
        reasons.append(f"{analysis.variables.x[i]} {why}")
    return "; ".join(reasons) + ". The estimate is unique all the same, and gives that a coefficient of 0."
