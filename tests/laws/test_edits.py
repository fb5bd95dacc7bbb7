from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lse_gui.errors import InputError
from lse_gui.laws import (
    names_of,
    normalised,
    parse,
    region_of,
    table_of,
    with_parameter,
    with_region,
    with_table,
)

TABLE = "p = 1/2  # heads\n(A, B) ~ Table(\n  (0, 1, p),  # first\n  (2, 0.5, 1/4),\n)  # end\nC = A + B\n"
numbers = st.fractions(-100, 100, max_denominator=1000)


def test_a_parameter_changes_alone():
    assert with_parameter(TABLE, "p", 0.75) == TABLE.replace("1/2", "0.75")
    assert with_parameter("a = -(2)\r\nb = 1", "a", 3.0) == "a = 3\r\nb = 1"
    with pytest.raises(InputError, match="plain number"):
        with_parameter(TABLE, "C", 1)


@given(st.floats(-1e100, 1e100).filter(lambda value: value == 0 or abs(value) > 1e-100))
def test_a_parameter_reads_back(value):
    assert parse(with_parameter("a = 1\nX ~ Normal(a, 1)", "a", value)).parameters[0].value == value


def test_a_table_is_read_whatever_its_total():
    assert table_of(TABLE) == ((0, 1, F(1, 2)), (2, F(1, 2), F(1, 4)))
    assert names_of(TABLE, "Table") == ("A", "B")
    assert region_of(TABLE) is table_of("(X, Y) ~ Table((") is None


def test_normalising_changes_only_the_probabilities():
    assert normalised(TABLE) == TABLE.replace("1, p)", "1, 2/3)").replace("1/4", "1/3")


def test_moving_one_mass_keeps_the_other_entries():
    assert with_table(TABLE, [(0, 1, F(1, 2)), (2.5, 0.5, F(1, 4))]) == TABLE.replace("(2,", "(2.5,")


@given(st.lists(st.tuples(numbers, numbers, numbers), min_size=1, max_size=9))
def test_rows_and_corners_read_back_and_comments_stay(rows):
    text = with_table(TABLE, rows)
    assert table_of(text) == tuple(rows)
    assert all(kept in text for kept in ("p = 1/2  # heads\n", "# first", "# end\nC = A + B\n"))
    corners = tuple(row[:2] for row in rows)
    assert region_of(with_region("# empty", corners)) == corners
