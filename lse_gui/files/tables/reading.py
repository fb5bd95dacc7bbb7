"""Reading a table from a file or from pasted text."""

import csv
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lse_gui.errors import InputError
from lse_gui.files.tables.cell import read_number
from lse_gui.files.tables.options import ImportOptions
from lse_gui.model.table import Column, Origin, Table


@dataclass(frozen=True)
class Reading:
    table: Table
    options: ImportOptions
    sheets: tuple[str, ...]
    ambiguities: dict[int, str]


def read_table(
    source: Path | str,
    options: ImportOptions = ImportOptions(),
    progress: Callable[[float], None] | None = None,
) -> Reading:
    try:
        text = source if isinstance(source, str) else source.read_text("utf-8-sig")
        names, *rows = csv.reader(text.splitlines())
        cells = [np.array([read_number(row[i]) for row in rows]) for i in range(len(names))]
    except (OSError, ValueError, IndexError) as error:
        raise InputError(str(error)) from error
    origin = Origin(np.arange(2, len(rows) + 2, dtype=np.int32))
    return Reading(Table.of([Column(name.strip()) for name in names], cells, origin), options, (), {})
