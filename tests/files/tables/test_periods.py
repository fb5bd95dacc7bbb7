from datetime import date

import pytest

from lse_gui.files.tables import ImportOptions, read_table
from tests.files.tables.inspecting import columns_of, skipped_in


def read_x(cells, name="x", **options):
    text = f"{name}\ty\n" + "".join(f"{cell}\t{n * n}.5\n" for n, cell in enumerate(cells.split("|")))
    reading = read_table(text, ImportOptions(**options))
    assert not reading.ambiguities
    return columns_of(reading)[name], reading.table.columns[0].kind, " ".join(reading.table.origin.notes)


def days(dates):
    return [(date.fromisoformat(text) - date(1970, 1, 1)).days for text in dates.split()]


@pytest.mark.parametrize(
    ("cells", "dates"),
    [
        ("11.2019|12.2019|01.2020", "2019-11-01 2019-12-01 2020-01-01"),
        ("20240228|20240229|20240301", "2024-02-28 2024-02-29 2024-03-01"),
        ("Nov-99|Dec-99|Jan-00", "1999-11-01 1999-12-01 2000-01-01"),
        ("Jan-20|Feb-20|Mar-20", "2020-01-01 2020-02-01 2020-03-01"),
        ("Jun-20|Jun-21|Jun-22", "2020-06-01 2021-06-01 2022-06-01"),
        ("2019 DEC|2020 JAN", "2019-12-01 2020-01-01"),
        ("2000/01|2000/02", "2000-01-01 2000-02-01"),
        ("2000-01|2000-02", "2000-01-01 2000-02-01"),
        ("Q4 2019|Q1 2020", "2019-10-01 2020-01-01"),
        ("28.02.|01.03.", "1970-02-28 1970-03-01"),
        ("28.02.|29.02.|01.03.", "1972-02-28 1972-02-29 1972-03-01"),
        ("Jan 30|Jan 31|Feb 1", "1970-01-30 1970-01-31 1970-02-01"),
        ("Jan-29|Jan-30|Jan-31|Feb-01", "1970-01-29 1970-01-30 1970-01-31 1970-02-01"),
        ("30-Dec|31-Dec|2-Jan", "1970-12-30 1970-12-31 1971-01-02"),
    ],
)
@pytest.mark.parametrize("order", [None, "mdy"])
def test_dates_that_a_column_shows(cells, dates, order):
    assert read_x(cells, date_order=order)[:2] == (days(dates), "date")


def test_a_name_vouches_for_a_few_dates():
    assert read_x("202312|202401", "Month")[0] == days("2023-12-01 2024-01-01")
    [midnight] = days("2024-01-05")
    assert read_x("2024010506|2024010518", "Date")[0] == [midnight + 0.25, midnight + 0.75]


@pytest.mark.parametrize(
    "cells", ["1.2020|2.2020|3.2020", "20240105|20240106|20240199", "202312|202401", "1850|1900|1950"]
)
def test_numbers_that_only_resemble_dates(cells):
    assert read_x(cells) == ([float(cell) for cell in cells.split("|")], "number", "")


@pytest.mark.parametrize(
    "cells", ["2010-11|2011-12|2012-13", "2010/11|2011/12|2012/13", "2010–2011|2011–2012|2012–2013"]
)
def test_seasons_count_by_their_first_year(cells):
    values, kind, notes = read_x(cells)
    assert (values, kind) == ([2010, 2011, 2012], "number")
    assert "first of their two years" in notes


@pytest.mark.parametrize(
    ("cells", "hours", "noted"),
    [
        ("22:00|23:30|NA|01:00", [22, 23.5, None, 25], "past midnight"),
        ("01:00|00:00|23:00", [25, 24, 23], "past midnight"),
        ("23:30|00:15|22:45|01:00", [23.5, 0.25, 22.75, 1], ""),
        ("09:00|13:00|17:00|09:00", [9, 13, 17, 9], ""),
        ("12:00|18:00|00:00|06:00|12:00|18:00", [12, 18, 0, 6, 12, 18], "each midnight"),
    ],
)
def test_a_clock_at_midnight(cells, hours, noted):
    values, _, notes = read_x(cells)
    assert values == hours
    assert noted in notes if noted else not notes


def test_years_stacked_on_quarters_and_months():
    text = "when,y\n2001,1\n2002,5\n2003,2\n2001 Q1,7\n2001 Q2,7\n2001 JAN,8\n"
    reading = read_table(text)
    assert columns_of(reading) == {"when": [2001, 2002, 2003], "y": [1, 5, 2]}
    assert skipped_in(reading) == dict.fromkeys([5, 6, 7], "not one of the table's years")
    assert "line 5" in reading.table.origin.notes[0]
