import statistics

import pytest

from lse_gui.files.tables import read_table
from tests.files.tables.inspecting import columns_of, skipped_in

X = [1.5, 2.25, 4, 7.5, 8, 11.25, 12]
Y = [30.1, 12.7, 44.9, 18.2, 71.3, 25.6, 60.4]


def spread(values):
    return max(values) - min(values)


def odd(values):
    return values[0] * 17.3


def read(footer, labelled=True):
    rows = [(f"p{n}", x, y) for n, (x, y) in enumerate(zip(X, Y, strict=True))]
    rows += [(label, round(of(X), 3), round(of(Y), 3)) for label, of in footer]
    return read_table(
        "\n".join(",".join(map(str, row[not labelled :])) for row in [("who", "x", "y"), *rows])
    )


@pytest.mark.parametrize(
    "footer",
    [
        [("Mean", statistics.mean), ("Range", spread)],
        [("Mean", statistics.mean), ("Score", odd), ("SD", statistics.stdev)],
        [("Keskiarvo", statistics.mean), ("Keskihajonta", statistics.stdev)],
        [("Pienin", min), ("Suurin", max), ("Keskiarvo", statistics.mean)],
        [("Yhteensä", sum)],
    ],
)
def test_summaries_under_a_column_of_labels(footer):
    reading = read(footer)
    assert (columns_of(reading)["x"], columns_of(reading)["y"]) == (X, Y)
    assert len(reading.table.columns[0].labels) == len(X)
    assert len(skipped_in(reading)) == len(footer)


@pytest.mark.parametrize("footer", [[sum, statistics.mean], [statistics.mean, statistics.pstdev]])
def test_summaries_with_no_labels(footer):
    assert columns_of(read([("", of) for of in footer], labelled=False)) == {"x": X, "y": Y}


def test_a_category_called_average_is_kept_with_a_note():
    table = read([("Average", odd), ("Good", spread)]).table
    assert table.size == len(X) + 2
    assert table.origin.notes[0].startswith("Line 9 is labelled like a summary")


def test_the_centre_point_of_a_design_is_data():
    text = "a,b,y\n" + "-1,-1,3\n1,-1,5\n-1,1,6\n1,1,10\n" * 2 + "0,0,6\n"
    table = read_table(text).table
    assert (table.size, table.origin.notes) == (9, ())


def test_words_at_the_foot_of_a_column_of_numbers():
    reading = read_table("n,x,y\n1,5,2\n2,3,9\n3,8,4\nSpannweite,5,7\nSchiefe,0.3,0.5\n")
    assert columns_of(reading) == {"n": [1, 2, 3], "x": [5, 3, 8], "y": [2, 9, 4]}
    assert "line 5" in reading.table.origin.notes[0]


@pytest.mark.parametrize("last", ["X,7\nY,1", "4+,7", "fail,7\nfail,1"])
def test_other_text_at_the_foot_is_data(last):
    assert not skipped_in(read_table(f"n,y\n1,5\n2,3\n3,8\n{last}\n"))


@pytest.mark.parametrize(("first", "size"), [("7 2", 7), ("7 31.5", 8), ("6 2", 8)])
def test_a_first_line_of_counts(first, size):
    table = read_table(f"{first}\n" + "".join(f"{x} {y}\n" for x, y in zip(X, Y, strict=True))).table
    assert (table.size, table.cells(1)[-7:].tolist()) == (size, Y)
