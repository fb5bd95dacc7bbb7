"""How large a table may be. Every cell takes eight bytes of memory."""

from lse_gui.errors import InputError

MOST_ROWS = 50_000_000
MOST_COLUMNS = 10_000
MOST_CELLS = 250_000_000


def most_rows(columns: int) -> int:
    return min(MOST_ROWS, MOST_CELLS // columns)


def check_size(rows: int, columns: int) -> None:
    for count, limit, things in (
        (columns, MOST_COLUMNS, "columns"),
        (rows, MOST_ROWS, "rows"),
        (rows * columns, MOST_CELLS, "cells"),
    ):
        if count > limit:
            raise InputError(f"The table is too large: the limit is {limit:,} {things}.")
