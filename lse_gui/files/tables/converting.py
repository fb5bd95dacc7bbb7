"""Cells to floats, in a settled format. Arrow reads the plain spellings in bulk; the rest go one by one."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lse_gui.arrays import Floats
from lse_gui.files.tables.batch import Cells, cast_all
from lse_gui.files.tables.cell import MISSING_MARKS
from lse_gui.files.tables.dates import MICROSECONDS_A_DAY
from lse_gui.model.table import LARGEST_VALUE

_PLAIN_NUMBER = r"^[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,4})?$"
_CELLS_A_TICK = 4096
_SWAP_MARKS = bytes.maketrans(b".,", b",.")


def plain_numbers(cells: Cells, decimal: str) -> Floats:
    """The numbers that need no more than their decimal mark to be read, with NaN for all other cells."""
    values = cells.plain if decimal == "." else None
    if values is None:
        text = pc.ascii_trim_whitespace(cells.text)
        if decimal == ",":
            swapped = _marks_swapped(text)
            text = swapped if cells.stored is None else pc.if_else(cells.stored, text, swapped)
        values = cast_all(text, pa.float64())
        if values is None:
            plain = pc.if_else(
                pc.match_substring_regex(text, _PLAIN_NUMBER), text, pa.scalar(None, pa.string())
            )
            values = plain.cast(pa.float64()).to_numpy(zero_copy_only=False)
    if len(values) and values.min() >= -LARGEST_VALUE and values.max() <= LARGEST_VALUE:
        return values
    return np.where(np.abs(values) <= LARGEST_VALUE, values, np.nan)


def plain_dates(cells: Cells, order: str) -> Floats:
    """The cells as days if all are ISO dates, or would be with their parts reordered. Otherwise all NaN."""
    text = cells.text
    if cast_all(text[:1], pa.timestamp("us")) is None:
        iso = r"\3-\2-\1" if order == "dmy" else r"\3-\1-\2"
        text = pc.replace_substring_regex(text, r"^(\d\d)[-/.](\d\d)[-/.](\d{4})", iso)
    for zone in (None, "UTC"):
        if (moments := cast_all(text, pa.timestamp("us", zone))) is not None:
            return moments.view(np.int64) / MICROSECONDS_A_DAY
    return np.full(len(text), np.nan)


def completed(
    values: Floats, cells: Cells, read: Callable[[str], float | None], tick: Callable[[], None]
) -> tuple[Floats, dict[int, str]]:
    """The values with each NaN read by `read`, and by row the text that it could not read."""
    rows = np.flatnonzero(np.isnan(values))
    if not len(rows):
        return values, {}
    encoded = cells.text.take(rows).dictionary_encode()
    codes = encoded.indices.to_numpy()
    distinct = [text.strip() for text in encoded.dictionary.to_pylist()]
    results: list[float | None] = []
    for start in range(0, len(distinct), _CELLS_A_TICK):
        tick()
        some = distinct[start : start + _CELLS_A_TICK]
        results += [np.nan if text.lower() in MISSING_MARKS else read(text) for text in some]
    values = values.copy()
    values[rows] = np.array(results, float)[codes]
    failed = np.array([result is None for result in results])[codes]
    unread = zip(rows[failed].tolist(), codes[failed].tolist(), strict=True)
    return values, {row: distinct[code] for row, code in unread}


def _marks_swapped(text: pa.StringArray) -> pa.StringArray:
    validity, offsets, data = text.buffers()
    swapped = pa.py_buffer(data.to_pybytes().translate(_SWAP_MARKS))
    return pa.Array.from_buffers(pa.string(), len(text), [validity, offsets, swapped], offset=text.offset)
