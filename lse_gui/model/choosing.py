"""Choosing X and Y: by name, by position, or by default."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

import numpy as np

from lse_gui.arrays import Floats
from lse_gui.errors import InputError
from lse_gui.model.settings import MOST_VARIABLES, Variables
from lse_gui.model.table import Table

_NAMES_LISTED = 12
_INDEX_NAME = re.compile(r"Unnamed: 0(?:\.\d+)?|\.\.\.1|rownames")


def find(wanted: str, names: Sequence[str]) -> str:
    """A name; failing that, a position counted from 1; failing that, the name in another letter case."""
    wanted = wanted if wanted in names else wanted.strip()
    if wanted in names:
        return wanted
    if wanted.isdecimal() and len(wanted) < 9 and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    alike = [name for name in names if name.casefold() == wanted.casefold()]
    if len(alike) == 1:
        return alike[0]
    close = get_close_matches(wanted, names, n=1)
    listed = ", ".join(names[:_NAMES_LISTED]) + (", ..." if len(names) > _NAMES_LISTED else "")
    hint = f" Did you mean “{close[0]}”?" if close else ""
    raise InputError(f"Nothing is named “{wanted}”.{hint} The choices are: {listed}")


def choose(
    names: Sequence[str], usable: Sequence[str], x: Sequence[str] = (), y: Sequence[str] = ()
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The observations and targets. What is not given goes to a usable X or Y, else to the first usable."""
    chosen = {"x": [find(name, names) for name in x], "y": [find(name, names) for name in y]}
    if max(len(x), len(y)) > MOST_VARIABLES:
        raise InputError(f"At most {MOST_VARIABLES} observations and {MOST_VARIABLES} targets can be used.")
    for by_name in (True, False):
        for letter, found in chosen.items():
            free = [name for name in usable if name not in chosen["x"] + chosen["y"]]
            if not found:
                found += [name for name in free if not by_name or name.casefold() == letter][:1]
    if not all(chosen.values()):
        found_here = f"only {usable[0]} has numbers" if usable else "none has numbers"
        raise InputError(
            f"A fit needs two variables, and of {', '.join(names[:_NAMES_LISTED])} {found_here}."
        )
    return tuple(chosen["x"]), tuple(chosen["y"])


def choose_columns(
    table: Table, x: Sequence[str] = (), y: Sequence[str] = (), weights: str | None = None
) -> Variables:
    names = [column.name for column in table.columns]
    weights = None if weights is None else find(weights, names)
    filled = [
        column
        for i, column in enumerate(table.columns)
        if column.name != weights and not all(np.isnan(block.cells[i]).all() for block in table.blocks)
    ]
    usable = [column.name for column in filled if column.kind != "text"]
    if len(usable) > 2:
        beside = _is_beside_the_data(table)
        proper = [name for name in usable if not beside[table.index(name)]]
        usable = proper if len(proper) > 1 else usable
    if len(usable) == 1 and not x:
        x = [
            column.name for column in filled if column.kind == "text" and 1 < len(column.labels) < table.size
        ][:1]
    observations, targets = choose(names, usable, x, y)
    for name in (*targets, *([] if weights is None else [weights])):
        if (column := table.column(name)).kind == "text":
            raise InputError(f"{name} holds text such as “{column.labels[0]}”, and numbers are needed.")
    return Variables(observations, targets, weights)


def _is_beside_the_data(table: Table) -> list[bool]:
    """For each column, whether it holds row numbers, or an instrument's settings down the side."""
    cells = table.blocks[0].cells
    unnamed = [column.name == f"Column {i + 1}" for i, column in enumerate(table.columns)]
    counts = [int(np.count_nonzero(~np.isnan(values))) for values in cells]
    few = max(counts) / 4
    beside = []
    for i, column in enumerate(table.columns):
        # R and pandas write row numbers first and with no name, and make one up on reading them back.
        index = (i == 0 and unnamed[0] and not all(unnamed)) or bool(_INDEX_NAME.fullmatch(column.name))
        settings = (unnamed[i] or bool(column.unread)) and counts[i] < few
        beside.append(settings or (index and column.kind == "number" and _could_number_rows(cells[i])))
    return beside


def _could_number_rows(values: Floats) -> bool:
    years = values.min() >= 1700 and values.max() <= 2100
    return bool((values == values.round()).all() and values.min() >= 0 and not years)
