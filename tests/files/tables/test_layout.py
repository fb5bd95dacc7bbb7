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
        ("Land,Q1 2020,2020-06-30\nA,1,2\n", {"Land": ["A"], "Q1 2020": [1], "2020-06-30": [2]}),
        ("Run, Monday, lab\nx,y,y\n1,2,3\n", {"x": [1], "y": [2], "y (2)": [3]}),
        ("Our first run\nx y z\ns m m\n1 2 3\n", {"x": [1], "y": [2], "z": [3]}),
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


def test_units_that_are_all_dashes():
    reading = read_table("x,y\n-,-\n1,2.5\n3,4\n")
    assert (columns_of(reading), skipped_in(reading)) == (XY, {2: "under the header"})


SEVEN_ROWS = "".join(f"{x},{x * x}.5\n" for x in range(1, 8))


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1,0.1\n2,0.2\n4,0.4\n,0.7\n",
        "x,y\n1,2\n2,5\n4,1\n\n7,8\n",
        "who,x,y\nAl,1,2\nBo,2,\nCy,4,1\n,7,3\n",
        f"x,y\n{SEVEN_ROWS}28,143.5\n",
    ],
)
def test_totals_with_no_label_are_left_out(text):
    reading = read_table(text)
    last = len(text.splitlines())
    assert skipped_in(reading)[last] == "the sum of the rows above"
    assert reading.table.size == len(reading.table.origin.lines) == last - 1 - len(skipped_in(reading))


@pytest.mark.parametrize(
    ("rows", "noted"),
    [
        ("1,2\n2,4\n3,6\n6,12\n", True),
        (f"{SEVEN_ROWS}28,143.6\n", False),
        ("1,3\n" + "".join(f"{2**n},{3 * 2**n}\n" for n in range(9)), True),
        ("-1,1\n1,-1\n2,3\n-2,-3\n\n0,0\n", False),
    ],
)
def test_a_row_that_may_be_data_is_kept(rows, noted):
    table = read_table("x,y\n" + rows).table
    assert table.size == len(rows.split())
    assert any("sum of the rows" in note for note in table.origin.notes) == noted


def test_a_title_over_pairs_of_whole_numbers_is_ambiguous():
    text = "My results\n1,9\n2,4\n3,12\n"
    assert read_table(text).ambiguities == {
        0: "Line 2: '1,9' could be one number (--decimal ,) or two (--separator comma)."
    }
    as_pairs, as_decimals = (
        read_table(text, ImportOptions(**{key: ","})) for key in ("separator", "decimal")
    )
    assert columns_of(as_pairs) == {"Column 1": [1, 2, 3], "Column 2": [9, 4, 12]}
    assert columns_of(as_decimals) == {"My results": [1.9, 2.4, 3.12]}
    assert not as_pairs.ambiguities and not as_decimals.ambiguities
    assert not read_table("My results\n1,9\n2,04\n").ambiguities


@pytest.mark.parametrize(
    ("above", "names"),
    [
        ("Field,Open,Close\nSymbol,ABC,ABC\nStep,,\n", ["Step", "Open", "Close"]),
        ("Year,Area,Gap\nYYYY,10^3 sq m,10^3 sq m\n", ["Year", "Area", "Gap"]),
        ("Time,Height,Speed\nt,h,v\ns,m,m/s\n", ["Time", "Height", "Speed"]),
        ("axis,1,2\nsecond,Volt,Volt\n", ["axis", "1", "2"]),
        (",Index,Change\n,2015=100,in (%)\n", ["Column 1", "Index", "Change"]),
        (
            "Title,Wages,Prices\nCode,A1,B2\nIssued,2024-01-17,2024-01-17\nRemarks,,\n",
            ["Title", "Wages", "Prices"],
        ),
        ("Region,Q1 2020,Q2 2020\n", ["Region", "Q1 2020", "Q2 2020"]),
        ("Region,2019,2020*\n", ["Region", "2019", "2020*"]),
    ],
)
def test_names_among_several_rows(above, names):
    text = above + "1,2.5,7\n3,4,9\n4,1,8\n"
    reading = read_table(text)
    assert columns_of(reading) == dict(zip(names, [[1, 3, 4], [2.5, 4, 1], [7, 9, 8]], strict=True))
    assert columns_of(read_table(text, reading.options)) == columns_of(reading)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("STEP\t2\nXUNIT\tNM\nYUNIT\tABS\nFIRST\t1\nLAST\t3\n1\t2.5\n3\t4\n", ["Column 1", "Column 2"]),
        ('@ title "Run"\n@KIND xy\n@ s0 legend "E"\n1 2.5\n3 4\n', ["Column 1", "Column 2"]),
        ("% Year, Rise\n1 2.5\n3 4\n", ["Year", "Rise"]),
        ("    x     y\n<int> <dbl>\n    1   2.5\n    3     4\n", ["x", "y"]),
        ("@time,y\n1,2.5\n3,4\n", ["@time", "y"]),
    ],
)
def test_settings_and_types_are_not_names(text, names):
    rows = "".join(text.splitlines(keepends=True)[-2:])
    assert columns_of(read_table(text + rows)) == {names[0]: [1, 3] * 2, names[1]: [2.5, 4] * 2}


def test_an_empty_column_keeps_its_place():
    assert columns_of(read_table("1,,2,\n3,,4,\n")) == {
        "Column 1": [1, 3],
        "Column 2": [None, None],
        "Column 3": [2, 4],
    }


def test_the_time_stamps_of_a_serial_monitor_are_a_column():
    reading = read_table("10:00:00.000 -> 1,2.5\n10:30:00.000 -> 3,4\n")
    assert list(columns_of(reading).values()) == [[10, 10.5], *XY.values()]
