import pytest

from lse_gui.errors import Cancelled, InputError
from lse_gui.files.tables import ImportOptions, decoding, limits, read_table
from tests.files.tables.inspecting import columns_of, skipped_in


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(decoding, "FIRST_CHUNK_BYTES", 300)
    monkeypatch.setattr(decoding, "CHUNK_BYTES", 400)


@pytest.fixture
def file_of(tmp_path):
    def write(data):
        path = tmp_path / "data.csv"
        path.write_bytes(data)
        return path

    return write


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_encodings(file_of, encoding):
    path = file_of("Größe;Preis\r\n1;2,50 €\r\n3;4,00 €\r\n".encode(encoding))
    assert columns_of(read_table(path)) == {"Größe": [1, 3], "Preis": [2.5, 4]}


def test_a_named_encoding(file_of):
    path = file_of("рост,вес\n1,2\n".encode("cp1251"))
    assert list(columns_of(read_table(path, ImportOptions(encoding="cp1251")))) == ["рост", "вес"]


@pytest.mark.usefixtures("small_chunks")
class TestLongFiles:
    def test_a_late_accent(self, file_of):
        path = file_of(("who,y\n" + "Al,1\n" * 500 + "José,2\n").encode("cp1252"))
        assert columns_of(read_table(path))["who"][-1] == "José"

    def test_the_last_row_settles_a_format(self):
        text = "d\ty\n" + "03/04/1970\t1,250\n" * 200 + "03/14/1970\t0,5\n"
        reading = read_table(text)
        assert columns_of(reading) == {"d": [62] * 200 + [72], "y": [1.25] * 200 + [0.5]}
        assert not reading.ambiguities
        preview = read_table(text, preview=True)
        assert (preview.complete, set(preview.ambiguities)) == (False, {0, 1})

    @pytest.mark.parametrize("separator", [",", "   "])
    @pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
    def test_odd_rows_far_down(self, separator, line_end):
        lines = ["x,y", *(f"{line},0.5" for line in range(2, 900)), "Total,449"]
        lines[299], lines[399], lines[499], lines[599] = "", "# pause", "x,y", "600,oops"
        reading = read_table(line_end.join(lines).replace(",", separator))
        assert list(skipped_in(reading)) == [300, 400, 500, 900]
        assert columns_of(reading)["x"] == reading.table.origin.lines.tolist()
        assert reading.table.columns[1].unread == {595: "oops"}

    def test_quoted_line_breaks_across_chunks(self):
        reading = read_table("s,y\n" + "".join(f'"a\nb",{2 * row}\n' for row in range(1, 300)))
        assert set(columns_of(reading)["s"]) == {"a\nb"}
        assert columns_of(reading)["y"] == reading.table.origin.lines.tolist()

    def test_progress_rises_and_can_cancel(self):
        text, shares = "x,y\n" + "1,2\n" * 1000, []
        read_table(text, progress=shares.append)
        assert shares == sorted(shares)
        assert (len(set(shares)) > 5, shares[-1]) == (True, 1)

        def cancel(share):
            if share > 0.5:
                raise Cancelled

        with pytest.raises(Cancelled):
            read_table(text, progress=cancel)


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (b"", {}, "empty"),
        (b" \n\n", {}, "empty"),
        (bytes(range(256)) * 4, {}, "binary"),
        (b"PK\x03\x04 cut short", {}, "damaged"),
        (b"x,y\n", {}, "No table"),
        (b"Dear Bob\nI have 3 cats\nBye\n", {}, "No table"),
        (b'{"x": [1, 2, 3]}', {}, "JSON"),
        (b"x,y\n1,5,2,5\n2,5,3,5\n", {}, "names 2 columns"),
        (b"1," * 10_001 + b"1", {}, "10,000 columns"),
        (b"\xe9,y\n1,2\n", {"encoding": "utf-8"}, "--encoding"),
        (b"x,y\n1,2\n", {"encoding": "rot13"}, "Unknown encoding"),
        (b"x,y\n1,2\n", {"separator": "ab"}, "one character"),
        (b"x,y\n1,2\n", {"decimal": ";"}, "decimal mark"),
        (b"x,y\n1,2\n", {"date_order": "ymd"}, "date order"),
        (b"x,y\n1,2\n", {"header_row": 9}, "Line 9"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_their_cause(file_of, data, options, cause):
    with pytest.raises(InputError, match=cause):
        read_table(file_of(data), ImportOptions(**options))


def test_paths_that_are_not_files(tmp_path):
    with pytest.raises(InputError, match="folder"):
        read_table(tmp_path)
    with pytest.raises(InputError, match="not found"):
        read_table(tmp_path / "absent.csv")


def test_too_many_rows(monkeypatch):
    monkeypatch.setattr(limits, "MOST_ROWS", 2)
    assert read_table("x,y\n1,2\n3,4\n").table.size == 2
    with pytest.raises(InputError, match="limit is 2 rows"):
        read_table("x,y\n1,2\n3,4\n5,6\n")


def test_a_file_a_little_too_long_is_refused_before_it_is_read(monkeypatch):
    monkeypatch.setattr(limits, "MOST_ROWS", 1000)
    monkeypatch.setattr(decoding, "FIRST_CHUNK_BYTES", 200)
    monkeypatch.setattr(decoding, "CHUNK_BYTES", 200)
    shares = []
    with pytest.raises(InputError, match="limit is 1,000 rows"):
        read_table("x,y\n" + "1,2\n" * 1100, progress=shares.append)
    assert max(shares) == 0
    # Neither short first rows nor empty lines make a table too long.
    assert read_table("x,y\n" + "1,2\n" * 100 + "10000,20000\n" * 900).table.size == 1000
    assert read_table("x,y\n" + "1,2\n\n" * 1000).table.size == 1000
