import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lse_gui.errors import InputError
from lse_gui.files.tables import read_cell, read_number
from lse_gui.model.table import Column


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (" 1.5 ", 1.5),
        ("1,5", 1.5),
        ("1.234", 1.234),
        ("-1/3", -1 / 3),
        ("−2e-3", -0.002),
        ("1.5D+02", 150),
        ("1 234,5", 1234.5),
        ("1'234.5", 1234.5),
        ("12,34,567", 1234567),
        ("($1,200.50)", -1200.5),
        ("5-", -5),
        ("12%", 12),
        ("１２", 12),
    ],
)
def test_spellings_of_a_number(text, value):
    assert read_number(text) == value


@pytest.mark.parametrize("text", ["", " ", "NA", "n/a", "NaN", "-"])
def test_missing_marks(text):
    assert math.isnan(read_number(text))


@pytest.mark.parametrize(
    "text", ["abc", "inf", "1e200", "1/0", "1,234", "1.2.3", "10²", "--5", "1_0", "2019/20"]
)
def test_what_is_not_one_usable_number(text):
    with pytest.raises(InputError):
        read_number(text)


@given(st.floats(-1e150, 1e150))
def test_floats_come_back_exactly(value):
    assert read_number(repr(value)) == value


def test_cells_follow_their_column():
    assert read_cell("1970-01-03 12:00", Column("d", "date")) == 2.5
    assert read_cell("14:30", Column("t", "time")) == 14.5
    assert read_cell("b", Column("s", "text", labels=("a", "b"))) == 1
    assert read_cell("3 furlongs", Column("x", unit="furlongs")) == 3
    assert math.isnan(read_cell("", Column("d", "date")))


@pytest.mark.parametrize(
    ("text", "kind"), [("03/04/2025", "date"), ("2025-02-30", "date"), ("14:61", "time"), ("c", "text")]
)
def test_cells_that_do_not_suit_their_column(text, kind):
    with pytest.raises(InputError):
        read_cell(text, Column("c", kind))
