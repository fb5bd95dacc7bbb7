import pytest

from lse_gui.files.tables import ImportOptions, read_table
from tests.files.tables.inspecting import columns_of, skipped_in

XY = {"x": [1, 3], "y": [2.5, 4]}


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1,2.5\n3,4",
        "x,y\r1,2.5\r3,4\r",
        "x; y\r\n1;2,5\r\n3;4\r\n",
        "x\ty\t\n1\t2,5\t\n3\t4\t\n",
        '"x", "y"\n"1", "2,5"\n"3", "4"\n',
        "  x    y\n  1  2.5\n  3    4\n",
        "x y\n1 2,5\n3 4\n",
        "sep=:\nx:y\n1:2.5\n3:4\n",
        "| x | y |\n|---|---|\n| 1 | 2.5 |\n| 3 | 4 |\n",
        "```csv\nx,y\n1,2.5\n3,4\n```\n",
        "# x y\n1 2.5\n3 4\n",
        "# by me, 2020\n#\nx,y\n1,2.5\n#9,9\n3,4\n",
        "Run 7, Monday, room 2\n\nx,y\n1,2.5\n3,4\n",
        "Operator,Bob\nInterval,0.5\nx,y\n1,2.5\n3,4\n",
        "Before,After\nx,y\n1,2.5\n3,4\n",
        "x,y\n(s),(m)\n\n1,2.5\n3,4\n",
        "x,y\n1,2.5\n\n  \n,\nx,y\n3,4\n",
        "x,y\n1,2.5\n3,4\nTotal,6.5\nMean,3.25\nSource: the 2020 census\n",
        "x,y\n1,2.5\n3,4\n\nSlope,0.75\nR2,1\n",
        "x,y\n1,2.5\n3,4\n\na,b\n5,6\n7,8\n",
        "x,y\n1,2.5\n1,234,5\n3,4\n",
        "x y\n1 2.5 # odd\n3 4\n",
    ],
)
def test_the_same_table_in_other_dress(text):
    reading = read_table(text)
    assert columns_of(reading) == XY
    assert not reading.ambiguities
    accounted = [reading.options.header_row, *reading.table.origin.lines.tolist(), *skipped_in(reading)]
    assert sorted(accounted) == list(range(1, len(text.splitlines()) + 1))
    assert columns_of(read_table(text, reading.options)) == XY


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("1,9\n2,4\n", {"Column 1": [1, 2], "Column 2": [9, 4]}),
        ("Title\n\n0,1\n0.5,2.5\n", {"Column 1": [0, 0.5], "Column 2": [1, 2.5]}),
        ("# t (s)  v (V)\n1 2\n3 4\n", {"t (s)": [1, 3], "v (V)": [2, 4]}),
        ("x\n1,5\n2,5\n", {"x": [1.5, 2.5]}),
        ("x,x,\n1,2,3\n", {"x": [1], "x (2)": [2], "Column 3": [3]}),
        ("Land,1990,1991\nA,1.5,2\nB,,3\n", {"Land": ["A", "B"], "1990": [1.5, None], "1991": [2, 3]}),
        ('x y\n"1" 5 6\n"2" 7 8\n', {"Column 1": [1, 2], "x": [5, 7], "y": [6, 8]}),
        ("x,y\nNA,NA\n1,2\n", {"x": [None, 1], "y": [None, 2]}),
        ("x,y\nERR,ERR\n1,2\n", {"x": [None, 1], "y": [None, 2]}),
        ("who,y\nAl,absent\nBo,2\n", {"who": ["Al", "Bo"], "y": [None, 2]}),
        ("who,y\nAl,1\nMax,2\n", {"who": ["Al", "Max"], "y": [1, 2]}),
        ("who,y\nAl,1\nBo,2\nTotal,3\n\nSource: me,2020\n", {"who": ["Al", "Bo"], "y": [1, 2]}),
        ("sex,y\nF,1\nTotal,3\nF,2\nTotal,5\n", {"sex": ["F", "Total", "F", "Total"], "y": [1, 3, 2, 5]}),
        ("colour,y\n#ff0000,1\n#00ff00,2\n", {"colour": ["#ff0000", "#00ff00"], "y": [1, 2]}),
        ("x,y,note\n1,2\n3,4,hi\n", {"x": [1, 3], "y": [2, 4], "note": [None, "hi"]}),
        ('x,y\n1,"2\n3,4\n5,6\n', {"x": [1, 3, 5], "y": [None, 4, 6]}),
        ("Time (s)  Volts (V)\n0.1  2.5\n", {"Time (s)": [0.1], "Volts (V)": [2.5]}),
        (
            "city      pop  area\nNew York  8.3   783\nParis           105\nOslo      0.7   454\n",
            {"city": ["New York", "Paris", "Oslo"], "pop": [8.3, None, 0.7], "area": [783, 105, 454]},
        ),
    ],
)
def test_awkward_tables(text, columns):
    assert columns_of(read_table(text)) == columns


def test_lines_reasons_and_units():
    reading = read_table('Title\n\nwho,y\n,[kg]\n"Al\nSmith",1\n# later\nBo,2\nTotal,3\n')
    assert reading.table.origin.lines.tolist() == [5, 8]
    assert skipped_in(reading) == {
        1: "above the table",
        2: "empty",
        4: "under the header",
        7: "comment",
        9: "summary row",
    }
    assert reading.table.columns[1].unit == "kg"


def test_the_header_row_can_be_named():
    text = "x,y\n1,2\n3,4\n\na,b\n5,6\n7,8\n"
    assert "--header-row 5" in read_table(text).table.origin.notes[0]
    assert columns_of(read_table(text, ImportOptions(header_row=5))) == {"a": [5, 7], "b": [6, 8]}
    assert columns_of(read_table("1,2\n3,4\n", ImportOptions(header_row=1))) == {"1": [3], "2": [4]}
    assert read_table("x,y\n1,2\n3,4\n", ImportOptions(header_row=0)).table.size == 3
