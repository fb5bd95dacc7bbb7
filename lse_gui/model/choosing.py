"""Choosing X and Y: by name, by position, or by default."""

from collections.abc import Sequence
from difflib import get_close_matches

import numpy as np

from lse_gui.errors import InputError
from lse_gui.model.settings import MOST_VARIABLES, Variables
from lse_gui.model.table import Table

_NAMES_LISTED = 12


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
    if len(usable) > 2 and _only_counts_rows(table):
        usable = [name for name in usable if name != names[0]]
    if len(usable) == 1 and not x:
        x = [
            column.name for column in filled if column.kind == "text" and 1 < len(column.labels) < table.size
        ][:1]
    observations, targets = choose(names, usable, x, y)
    for name in (*targets, *([] if weights is None else [weights])):
        if (column := table.column(name)).kind == "text":
            raise InputError(f"{name} holds text such as “{column.labels[0]}”, and numbers are needed.")
    return Variables(observations, targets, weights)


def _only_counts_rows(table: Table) -> bool:
    """R and pandas write their row numbers as a first column with no name."""
    first, unnamed = (
        table.blocks[0].cells[0],
        [c.name == f"Column {i + 1}" for i, c in enumerate(table.columns)],
    )
    return (
        unnamed[0]
        and not all(unnamed)
        and bool((first == first.round()).all() and (np.diff(first) > 0).all())
    )
