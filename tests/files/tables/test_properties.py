from contextlib import suppress
from unittest.mock import patch

import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st

from lse_gui.errors import InputError
from lse_gui.files.tables import ImportOptions, decoding, read_table
from tests.files.tables.inspecting import columns_of, skipped_in

PIECES = [
    *[",", ";", "\t", " ", "  ", "|", "\n", "\n", "\n", "\r", '"', "#", "%", "-", "---", "\0", "\ufeff"],
    *["1", "0", "2.5", "1,234", "1990", "1e999", "03/04/2025", "2025-01-31", "12:30", "1/3", "$5", "NA"],
    *["x", "y", "(s)", "Total", "Source:", "sep=", "é", "\n1,2\n", "\n3,4,5\n", "\n6 7\n", "\nx,y\n"],
]
OPTIONS = st.builds(
    ImportOptions,
    header_row=st.none() | st.integers(0, 3),
    separator=st.none() | st.sampled_from([",", "space", "tab", ".", "é"]),
    decimal=st.sampled_from([None, ".", ","]),
)


@given(
    rows=st.lists(st.tuples(st.floats(-1e150, 1e150), st.floats(-1e150, 1e150)), min_size=1, max_size=40),
    style=st.sampled_from([(",", "."), (";", ","), ("\t", "."), ("\t", ","), (" ", "."), ("|", ".")]),
    above=st.sampled_from(["", "Title\n", "# a, b; c\n\n"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_written_floats_come_back_exactly(rows, style, above, line_end):
    separator, decimal = style
    lines = [separator.join(repr(value).replace(".", decimal) for value in row) for row in rows]
    text = (above + "\n".join([f"x{separator}y", *lines])).replace("\n", line_end)
    with patch.multiple(decoding, FIRST_CHUNK_BYTES=64, CHUNK_BYTES=128):
        reading = read_table(text, ImportOptions(decimal=decimal))
    assert columns_of(reading) == {"x": [x for x, _ in rows], "y": [y for _, y in rows]}


@settings(max_examples=300)
@example("%;1\nsep=;1\n$5;Source:\né;Source:", ImportOptions())
@given(st.lists(st.sampled_from(PIECES), max_size=60).map("".join), st.just(ImportOptions()) | OPTIONS)
def test_any_text_gives_a_sound_table_or_a_refusal(text, options):
    try:
        with patch.multiple(decoding, FIRST_CHUNK_BYTES=8, CHUNK_BYTES=8):
            reading = read_table(text, options)
    except InputError:
        return
    table = reading.table
    names = [column.name for column in table.columns]
    assert all(name and name == name.strip() for name in names)
    assert len(set(names)) == len(names)
    assert table.size == len(table.origin.lines) > 0
    assert not any(np.isinf(table.cells(column)).any() for column in range(len(names)))
    lines = sorted([*table.origin.lines.tolist(), *skipped_in(reading), reading.options.header_row])
    assert len(set(lines)) == len(lines)
    if '"' not in text:
        assert set(range(1, lines[-1] + 1)) <= set(lines)


@given(data=st.binary(max_size=200), start=st.sampled_from([b"", b"x,y\n1,", b"\xff\xfe", b"PK\x03\x04"]))
def test_any_bytes_give_a_table_or_a_refusal(tmp_path_factory, data, start):
    path = tmp_path_factory.getbasetemp() / "bytes.csv"
    path.write_bytes(start + data)
    with suppress(InputError):
        assert read_table(path).table.size > 0


CELLS = [
    "",
    "0",
    "1",
    "2",
    "3",
    "1.5",
    "6",
    "1e150",
    "Mean",
    "Word",
    "2020 Q1",
    "23:00",
    "01:00",
    "1.102",
    "850",
]


@settings(max_examples=200)
@given(st.lists(st.tuples(*[st.sampled_from(CELLS)] * 2), max_size=16), st.sampled_from(["", "x,y\n"]))
def test_rows_taken_for_summaries_leave_a_sound_table(rows, header):
    text = header + "1,2\n2,1\n3,3\n" + "".join(f"{x},{y}\n" for x, y in rows)
    reading = read_table(text, ImportOptions(separator=",", header_row=len(header.split())))
    table = reading.table
    lines = sorted([*table.origin.lines.tolist(), *skipped_in(reading)])
    assert lines == list(range(1 + bool(header), len(text.splitlines()) + 1))
    assert all(0 <= row < table.size for column in table.columns for row in column.unread)
    assert all(len(cells) == table.size for cells in columns_of(reading).values())
