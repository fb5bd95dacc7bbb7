import zipfile
from datetime import datetime, time
from pathlib import Path

import openpyxl
import pytest

from lse_gui.errors import InputError
from lse_gui.files.tables import ImportOptions, read_table, workbook
from tests.files.tables.inspecting import columns_of, skipped_in


@pytest.fixture
def book_of(tmp_path):
    def write(**sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return write


def test_cells_of_every_type(book_of):
    rows = [
        ["when", "at", "tiny", "ok"],
        [datetime(1970, 1, 2, 12), time(6, 30), 1.23e-12, True],
        [datetime(1970, 1, 3), time(18), "#DIV/0!", False],
    ]
    reading = read_table(book_of(Data=rows))
    assert columns_of(reading) == {
        "when": [1.5, 2],
        "at": [6.5, 18],
        "tiny": [1.23e-12, None],
        "ok": ["TRUE", "FALSE"],
    }
    assert reading.table.columns[2].unread == {1: "#DIV/0!"}


def test_a_decimal_comma_applies_only_to_text(book_of):
    path = book_of(Data=[["x", "y"], [1, 1.234], [2, "2,5"]])
    assert columns_of(read_table(path))["y"] == [1.234, 2.5]


def test_a_table_away_from_the_corner(book_of, monkeypatch):
    monkeypatch.setattr(workbook, "_BATCH_CELLS", 1)
    data = [[None, line, 1] for line in range(6, 400)]
    reading = read_table(
        book_of(Data=[[], [], [None, "Title"], [], [None, "x", "y"], *data, [None, "Total", 394]])
    )
    assert list(columns_of(reading)) == ["x", "y"]
    assert columns_of(reading)["x"] == reading.table.origin.lines.tolist() == list(range(6, 400))
    assert list(skipped_in(reading)) == [1, 2, 3, 4, 400]


def test_choosing_a_sheet(book_of):
    path = book_of(Empty=[], Cover=[["Year", 2024]], A=[["x", "y"], [1, 2], [3, 4]], B=[["u", "v"], [5, 6]])
    reading = read_table(path)
    assert (reading.options.sheet, reading.sheets) == ("A", ("Empty", "Cover", "A", "B"))
    for sheet in ("B", "b", 4, "4"):
        assert columns_of(read_table(path, ImportOptions(sheet=sheet))) == {"u": [5], "v": [6]}
    with pytest.raises(InputError, match="Empty, Cover, A, B"):
        read_table(path, ImportOptions(sheet=5))
    with pytest.raises(InputError, match="No table"):
        read_table(path, ImportOptions(sheet="Empty"))


def test_open_document(tmp_path):
    row = '<table:table-row><table:table-cell office:value-type="float" office:value="{}"/></table:table-row>'
    with zipfile.ZipFile(tmp_path / "book.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="S">{row.format(1.5) * 2}</table:table>')
    assert columns_of(read_table(tmp_path / "book.ods")) == {"Column 1": [1.5, 1.5]}


def test_the_old_excel_format():
    reading = read_table(Path(__file__).with_name("growth.xls"))
    assert (reading.options.sheet, reading.sheets) == ("Data", ("Cover", "Data"))
    assert columns_of(reading) == {"day": [1, 2, 3], "Höhe": [1.234, 2.5, None], "pot": ["a", "b", "a"]}
    assert reading.table.columns[0].kind == "date"


def test_a_sum_under_one_column(book_of):
    reading = read_table(book_of(Data=[["x", "y"], [1, 0.1], [2, 0.2], [3, 0.4], [None, 0.1 + 0.2 + 0.4]]))
    assert columns_of(reading) == {"x": [1, 2, 3], "y": [0.1, 0.2, 0.4]}


@pytest.mark.parametrize("name", ["book.xlsx", "growth.xls"])
def test_a_workbook_cut_short_is_refused(book_of, tmp_path, name):
    book_of(Data=[["x", "y"], [1, 2], [3, 4]])
    whole = (tmp_path / name if name.endswith("x") else Path(__file__).with_name(name)).read_bytes()
    for length in range(4, len(whole) // 2, 211):
        (tmp_path / "cut").write_bytes(whole[:length])
        with pytest.raises(InputError, match="Cannot read cut"):
            read_table(tmp_path / "cut")
