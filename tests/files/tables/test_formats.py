from datetime import date

import pytest

from lse_gui.files.tables import ImportOptions, read_table
from tests.files.tables.inspecting import columns_of


def read_column(*cells, separator="\t", **options):
    rows = [f"{number}{separator}{cell}" for number, cell in enumerate(cells)]
    reading = read_table("\n".join([f"n{separator}y", *rows]), ImportOptions(**options))
    return columns_of(reading)["y"], reading.table.columns[1], reading


def day(*parts):
    return (date(*parts) - date(1970, 1, 1)).days


@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        (["1,250", "0,5"], [1.25, 0.5], ""),
        (["1,250", "2.5"], [1250, 2.5], ""),
        (["1.250", "1.000.000"], [1250, 1e6], ""),
        (["1.250", "2.375"], [1.25, 2.375], ""),
        (["12%", "0,5 %", "0"], [12, 0.5, 0], "%"),
        (["$5.00", "7", "(2.50)"], [5, 7, -2.5], "$"),
        (["1/3", "1"], [1 / 3, 1], ""),
        (["None", "***", "#N/A", "2"], [None, None, None, 2], ""),
    ],
)
def test_numbers(cells, values, unit):
    found, column, reading = read_column(*cells)
    assert (found, column.kind, column.unit, column.unread) == (values, "number", unit, {})
    assert not reading.ambiguities


@pytest.mark.parametrize("junk", ["oops", "inf", "1e151", "#DIV/0!", "<0.5", "5 kg", "12%", "0x10", "1,5"])
def test_junk_is_kept_as_unread(junk):
    values, column, _ = read_column("1.5", junk, "2.5")
    assert (values, column.unread) == ([1.5, None, 2.5], {1: junk})


@pytest.mark.parametrize(
    ("cell", "days"),
    [
        ("2025-03-31", 0),
        ("31/03/2025", 0),
        ("3/31/2025 6:00 PM", 0.75),
        ("31.03.25", 0),
        ("31-Mar-2025", 0),
        ("March 31, 2025", 0),
        ("2025-03-31T08:00:00+02:00", 0.25),
        ("2025-03", -30),
        ("2025Q2", 1),
    ],
)
def test_dates(cell, days):
    values, column, _ = read_column(cell, cell)
    assert (values[0], column.kind) == (day(2025, 3, 31) + days, "date")
    # Junk takes the column off the bulk route, which must not change the answer.
    assert read_column(cell, cell, "soon")[0] == [*values, None]


def test_times():
    values, column, _ = read_column("10:30", "1:15 PM", "12:00 am", "36:00:00")
    assert (values, column.kind) == ([10.5, 13.25, 0, 36], "time")


def test_an_ambiguous_number_is_reported_until_settled():
    message = read_column("7", "1,234")[2].ambiguities[1]
    assert all(part in message for part in ("Line 3", "1,234", "1234", "1.234", "--decimal"))
    for decimal, value in ((".", 1234), (",", 1.234)):
        values, _, reading = read_column("7", "1,234", decimal=decimal)
        assert (values, reading.ambiguities) == ([7, value], {})
    assert read_column("1.234", separator=";")[2].ambiguities


def test_an_ambiguous_date_is_reported_until_settled():
    message = read_column("03/04/2025")[2].ambiguities[1]
    assert all(part in message for part in ("Line 2", "2025-04-03", "2025-03-04", "--date-order"))
    assert read_column("03/04/2025", date_order="mdy")[0] == [day(2025, 3, 4)]
    assert read_column("03/04/2025", "13/04/2025")[0][0] == day(2025, 4, 3)
    assert read_column("03.04.2025")[0] == [day(2025, 4, 3)]


def test_another_column_settles_the_decimal_mark():
    reading = read_table("x\ty\n0,5\t1,234\n")
    assert (columns_of(reading)["y"], reading.ambiguities) == ([1.234], {})


@pytest.mark.parametrize(("cell", "word"), [("9007199254740993", "digits"), ("-9999", "missing")])
def test_surprises_are_noted(cell, word):
    assert word in read_column("1", cell)[2].table.origin.notes[0]


def test_an_unsettled_column_keeps_a_note_of_its_reading():
    reading = read_table("x\ty\n1\t1,234\n")
    assert reading.ambiguities and reading.table.origin.notes == ("In column 'y', '1,234' was read as 1234.",)


@pytest.mark.parametrize("cell", ["2.5*", "2.5#", "2.5 p", "2.5 bep", "2.5[3]", "2.5 [a][12]", "2.5 (r)"])
def test_flags_are_passed_over_with_a_note(cell):
    values, column, reading = read_column(cell, cell, ": c", "1.5")
    assert (values, column.unread) == ([2.5, 2.5, None, 1.5], {})
    assert repr(cell) in reading.table.origin.notes[0]


def test_a_unit_is_no_flag():
    assert read_column("300 m", "5 m", "2 b", "4 ns")[1].unread == {2: "2 b", 3: "4 ns"}


@pytest.mark.parametrize(("mark", "separator"), [(".", "\t"), (".", ";"), (",", "\t")])
def test_whole_hundreds_show_a_mark_to_group_thousands(mark, separator):
    values, _, reading = read_column("850", "987", f"1{mark}102", separator=separator)
    assert (values, reading.ambiguities) == ([850, 987, 1102], {})


def test_whole_hundreds_against_the_separator_are_asked_about():
    assert "1102" in read_column("850", "987", "1.102", separator=",")[2].ambiguities[1]
    assert read_column("1", "2", "1.125")[0] == [1, 2, 1.125]
    assert read_column("850", "987", "901.125")[0] == [850, 987, 901.125]


def test_thousands_and_millions_by_letter():
    assert read_column("500", "1k", "4.7k", "2M")[0] == [500, 1000, 4700, 2e6]
    assert read_column("1M", "2M")[1].kind == "text"


def test_a_declared_code_is_missing():
    reading = read_table("Missing: -999\nx,y\n1,-999\n2,5\n")
    assert columns_of(reading)["y"] == [None, 5]
    assert "-999" in reading.table.origin.notes[0]
