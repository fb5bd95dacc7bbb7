import csv
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lse_gui.errors import InputError
from lse_gui.files.latex import equations_latex, working_latex
from lse_gui.files.opening import Request, open_source
from lse_gui.files.results import save_fitted
from lse_gui.files.tables import read_table
from lse_gui.model.analysis import analyse
from lse_gui.model.document import Document
from lse_gui.model.edits import set_state
from lse_gui.model.modelling import model_document
from lse_gui.model.table import Column, RowState, Table
from tests.files.specimens import COIN
from tests.files.tables.inspecting import columns_of

# The LLSE is 1 + X/2, and the means of Y are 1/2, 5/2 and 3/2.
SIX_POINTS = "x,y\n0,0\n0,1\n1,2\n1,3\n2,1\n2,2\n"


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("results") / "out.csv"


def pasted(text, **request):
    return open_source(text, Request(**request)).document


def exported(document, path):
    save_fitted(analyse(document), path)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {name: cells for name, *cells in zip(*csv.reader(file), strict=True)}


def numbers(cells):
    return pytest.approx([float(cell) for cell in cells], abs=1e-12)


def test_fitted_values_and_residuals(path):
    found = exported(pasted(SIX_POINTS), path)
    assert list(found)[:4] == ["x", "y", "llse fit", "llse residual"]
    assert numbers(found["llse fit"]) == [1, 1, 1.5, 1.5, 2, 2]
    assert numbers(found["llse residual"]) == [-1, 0, 0.5, 1.5, -1, 0]
    assert numbers(found["qlse fit"]) == [0.5, 0.5, 2.5, 2.5, 1.5, 1.5]
    assert numbers(found["mmse residual"]) == [-0.5, 0.5] * 3


def test_rows_left_out_say_why_and_erased_rows_are_gone(path):
    document = pasted(SIX_POINTS + "4,oops\n,1\n6,50\n7,70\n")
    document = set_state(
        set_state(document, np.array([8]), RowState.EXCLUDED), np.array([9]), RowState.ERASED
    )
    found = exported(document, path)
    assert found["left out"] == [""] * 6 + ["no y", "no x", "excluded"]
    assert found["y"] == ["0", "1", "2", "3", "1", "2", "oops", "1", "50"]
    assert (found["llse fit"][6:], found["llse residual"][6:]) == (["3", "", "4"], ["", "", "46"])
    assert found["mmse fit"][6:] == ["", "", ""]


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-A1", "@SUM(A1)"])
def test_no_text_becomes_a_formula(path, text):
    found = exported(pasted(f"x,y,{text}\n1,-2,{text}\n2,{text},é\n3,5,b\n4,1,c\n"), path)
    assert found["'" + text][:2] == ["'" + text, "é"]
    assert found["y"][:2] == ["-2", "'" + text]
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")


def test_dates_times_and_labels_are_written_as_such(path):
    text = 'day,at,who\n1969-12-31,06:30,"a, ""b"""\n2025-03-01 12:00:00.25,07:00,\n,08:00:30,c\n'
    found = exported(pasted(text, x=("at",), y=("day",)), path)
    assert found["day"] == [*found["llse fit"][:2], ""] == ["1969-12-31", "2025-03-01 12:00:00.250", ""]
    assert (found["at"], found["who"]) == (["06:30:00", "07:00:00", "08:00:30"], ['a, "b"', "", "c"])


@given(st.lists(st.tuples(st.floats(-1e100, 1e100), st.floats(-1e100, 1e100)), min_size=1, max_size=3))
def test_numbers_are_written_in_full(path, rows):
    x, y = np.array(rows).T
    document = Document(Table.of([Column("x"), Column("y")], [x, y])).with_fits(shown=frozenset())
    save_fitted(analyse(document), path)
    assert columns_of(read_table(path)) == {"x": x.tolist(), "y": y.tolist()}


def test_many_blocks_have_one_header(path):
    x = np.arange(70_000.0)
    y = np.where(x == 40_000, np.nan, 2 * x)
    table = Table.of([Column("x"), Column("y", unread={40_000: "lost"})], [x, y])
    found = exported(Document(table).with_fits(shown=frozenset({"llse"})), path)
    assert np.allclose(np.array(found["llse fit"], float), 2 * x)
    assert found["y"][39_999:40_002] == ["79998", "lost", "80002"]


def test_several_observations_and_targets(path):
    text = "a,b,u,v\n0,0,1,0\n1,0,3,-1\n0,1,4,1\n2,2,11,0\n"
    found = exported(pasted(text, x=("a", "b"), y=("u", "v")), path)
    assert numbers(found["llse fit of u"]) == [1, 3, 4, 11]
    assert numbers(found["llse fit of v"]) == [0, -1, 1, 0]


def test_a_model_gives_its_fits_along_x(path):
    found = exported(model_document(COIN, "Coin"), path)
    assert (found["X"], found["mmse fit"]) == (["0", "1"], ["0.25", "1.25"])


def test_no_rows(path):
    assert exported(Document(), path) == {"x": [], "y": []}
    erased = set_state(pasted(SIX_POINTS), np.arange(6), RowState.ERASED)
    assert exported(erased, path) == {"x": [], "y": []}


def test_equations_as_latex():
    document = pasted(SIX_POINTS.replace("x,y", "a_b & c,50%"))
    lines = equations_latex(analyse(document)).replace(" ", "").replace("\\,", "").splitlines()
    assert lines == [
        r"\begin{aligned}",
        r"L[Y\midX]&=1+0.5X\\",
        r"Q[Y\midX]&=0.5+3.5X-1.5X^{2}",
        r"\end{aligned}",
    ]
    with pytest.raises(InputError, match="No fit"):
        equations_latex(analyse(document.with_fits(shown=frozenset({"mmse"}))))


def test_the_working_is_plain_latex_whatever_the_columns_are_called():
    document = replace(pasted(SIX_POINTS.replace("x,y", "a_b & c,50%")), title="#")
    text = working_latex(analyse(document))
    assert r"\frac" in text and text.count("{") == text.count("}")
    assert text.isascii() and not set(text) & set("%#")
