"""Changes to a model's text that leave its other lines and its comments as they were."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from gmpy2 import mpq

from lse_gui.errors import InputError
from lse_gui.estimation.exact import Rational, as_typed
from lse_gui.laws.expression import Number
from lse_gui.laws.formulas import Scope, formula
from lse_gui.laws.parsing import is_plain_number, region_corners, table_rows
from lse_gui.laws.syntax import ModelError, Statement, statements

_LINE_WIDTH = 72

Rows = tuple[tuple[Rational, ...], ...]


def with_parameter(text: str, name: str, value: float | Rational) -> str:
    for statement in statements(text):
        if statement.names == (name,) and not statement.random and is_plain_number(statement.term):
            return text[: statement.term.start] + _written(value, decimal=True) + text[statement.term.end :]
    raise InputError(f"No line sets {name} to a plain number.")


def table_of(text: str) -> Rows | None:
    """The rows (x, y, probability) of the first Table, whatever they sum to. None if none can be read."""
    return _read(text, "Table", table_rows)


def region_of(text: str) -> Rows | None:
    """The corners of the first Region. None if none can be read."""
    return _read(text, "Region", region_corners)


def names_of(text: str, law: str) -> tuple[str, ...] | None:
    """The variables of the first statement with this law, in the order of its columns."""
    with suppress(ModelError):
        if statement := _first(text, law):
            return statement.names
    return None


def with_table(text: str, rows: Sequence[Sequence[Any]]) -> str:
    """Replace the first Table's rows, or add a Table of X and Y if there is none."""
    return _rewritten(text, "Table", rows)


def with_region(text: str, corners: Sequence[Sequence[Any]]) -> str:
    """Replace the first Region's corners, or add a Region of X and Y if there is none."""
    return _rewritten(text, "Region", corners)


def normalised(text: str) -> str:
    """Scale the probabilities of every Table so that they sum to 1."""
    found = statements(text)
    for statement in reversed(found):
        if statement.term.text == "Table" and statement.random:
            chances = [row[-1].value for row in table_rows(statement, _constants(found))]
            total = sum(chances)
            if total <= 0:
                raise ModelError("No outcome has a positive probability.", statement.line)
            for row, chance in zip(reversed(statement.term.parts), reversed(chances), strict=True):
                if total != 1:
                    text = text[: row.parts[-1].start] + str(chance / total) + text[row.parts[-1].end :]
    return text


def _first(text: str, law: str) -> Statement | None:
    calls = (found for found in statements(text) if found.random and found.term.kind == "call")
    return next((found for found in calls if found.term.text == law), None)


def _constants(found: list[Statement]) -> Scope:
    scope: Scope = {}
    for statement in found:
        with suppress(ModelError):
            if not statement.random:
                scope[statement.names[0]] = formula(statement.term, scope)
    return scope


def _read(text: str, law: str, reader: Callable[[Statement, Scope], list[list[Number]]]) -> Rows | None:
    with suppress(ModelError):
        if statement := _first(text, law):
            rows = reader(statement, _constants(statements(text)))
            return tuple(tuple(e.value if e.exact else as_typed(e.rounded) for e in row) for row in rows)
    return None


def _rewritten(text: str, law: str, rows: Sequence[Sequence[Any]]) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    cells = [
        [_written(entry, decimal=law == "Region" or i < len(row) - 1) for i, entry in enumerate(row)]
        for row in rows
    ]
    statement = _first(text, law)
    if statement is None:
        gap = newline if text and not text.endswith("\n") else ""
        return f"{text}{gap}(X, Y) ~ {_call(law, cells, [], newline)}{newline}"
    call = statement.term
    before = (table_of if law == "Table" else region_of)(text)
    if before is None or [len(row) for row in before] != [len(row) for row in rows]:
        comments = re.findall(r"#[^\r\n]*", text[call.start : call.end])
        return text[: call.start] + _call(law, cells, comments, newline) + text[call.end :]
    # Only changed entries are rewritten, so the others keep their layout and the parameters they use.
    for i, j in reversed([(i, j) for i, row in enumerate(rows) for j in range(len(row))]):
        if _rational(rows[i][j]) != before[i][j]:
            entry = call.parts[i].parts[j]
            text = text[: entry.start] + cells[i][j] + text[entry.end :]
    return text


def _call(law: str, cells: list[list[str]], comments: list[str], newline: str) -> str:
    rows = [f"({', '.join(row)})" for row in cells]
    if not comments and len(", ".join(rows)) <= _LINE_WIDTH:
        return f"{law}({', '.join(rows)})"
    lines = [*comments, *(f"{row}," for row in rows)]
    return f"{law}({newline}" + "".join(f"    {line}{newline}" for line in lines) + ")"


def _rational(value: Any) -> Rational:
    return as_typed(value) if isinstance(value, float) else mpq(value)


def _written(value: Any, decimal: bool) -> str:
    """A fraction, or if `decimal` is set and the fraction has a short decimal, that."""
    exact = _rational(value)
    if exact.denominator > 1 and (decimal or isinstance(value, float)) and as_typed(exact) == exact:
        return repr(float(exact))
    return str(exact)
