"""The command line, checked against answers worked by hand."""

import csv
import io
import json
import math
import os
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from lse_gui.cli import main

FILES = {
    # The means at 0, 1 and 2 are 2, 5 and 5, each with variance 1.
    "six.csv": "x,y\n0,1\n0,3\n1,4\n1,6\n2,4\n2,6\n",
    "weighed.csv": "X,Y,p\n-1,1,1/4\n0,0,1/2\n1,1,1/4\n",
    # u = 1 + 2a - b and v = a + b.
    "plane.csv": "a,b,u,v\n0,0,1,0\n1,0,3,1\n0,1,0,1\n1,1,2,2\n2,1,4,3\n",
    "outlier.csv": "x,y\n0,0\n1,1\n2,50\n3,3\n4,4\n",
    "channel.model": "Y ~ Normal(0, 1)\nZ ~ Normal(0, 1)\nX = 2*Y + Z\n",
    "moments.model": "(X, Y) ~ Moments((3, 1), ((2, 1), (1, 1)))\n",
    "broken.model": "X ~ Normal(0, 1)\nY = X + W\n",
    "broken.lse": "not a document",
    "empty.csv": "",
    "words.csv": "name,town\nAda,Leeds\nBo,York\n",
    "negative.csv": "x,y,w\n0,1,1\n1,2,-1\n2,3,1\n",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text, "utf-8")


@pytest.fixture
def run(capsys):
    def succeeding(line):
        status, (output, errors) = main(line.split()), capsys.readouterr()
        assert (status, errors) == (0, "")
        return output

    return succeeding


@pytest.fixture
def fit(run):
    return lambda line: json.loads(run(f"fit {line} --json"), parse_constant=pytest.fail)


def columns_of(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return {title: cells for title, *cells in zip(*csv.reader(file), strict=True)}


def test_the_json_of_a_table(fit):
    report = fit("six.csv --at 1 --at 3")
    assert all(isinstance(note, str) for note in report.pop("notes"))
    assert report == {
        "x": ["x"],
        "y": ["y"],
        "rows_used": 6,
        "rows_left_out": 0,
        "mean": {
            "coefficients": [4],
            "mse": 3,
            "r2": 0,
            "at": [4, 4],
            "exact": {"coefficients": ["4"], "mse": "3"},
        },
        "llse": {
            "coefficients": [2.5, 1.5],
            "mse": 1.5,
            "r2": 0.5,
            "at": [4, 7],
            "exact": {"coefficients": ["5/2", "3/2"], "mse": "3/2"},
        },
        "qlse": {
            "coefficients": [2, 4.5, -1.5],
            "mse": 1,
            "r2": 2 / 3,
            "at": [5, 2],
            "exact": {"coefficients": ["2", "9/2", "-3/2"], "mse": "1"},
        },
        "mmse": {"grouping": "values", "mse": 1, "r2": 2 / 3, "at": [5, None], "exact": {"mse": "1"}},
    }


def test_the_text_has_a_line_for_each_estimator(run):
    lines = {line.split()[0]: line for line in run("fit six.csv --at 3").splitlines() if line.strip()}
    assert [float(Fraction(figure)) for figure in lines["LLSE"].split()[1:4]] == [1.5, 0.5, 7]
    assert {"QLSE", "MMSE"} <= set(lines)


def test_weights_may_be_fractions(fit):
    report = fit("weighed.csv --weights p")
    assert report["llse"]["exact"] == {"coefficients": ["1/2", "0"], "mse": "1/4"}
    assert report["qlse"]["exact"] == {"coefficients": ["0", "0", "1"], "mse": "0"}


@pytest.mark.parametrize(
    ("header", "options", "chosen"),
    [
        ("a,Y,x", "", ("x", "Y")),
        ("a,b,c", "", ("a", "b")),
        ("a,b,c", "--x 3 --y a", ("c", "a")),
        ("3,b,c", "--header-row 1 --x 3 --y 2", ("3", "b")),
    ],
)
def test_columns_go_by_name_before_position(fit, header, options, chosen):
    Path("three.csv").write_text(f"{header}\n5,1,2\n2,3,1\n7,8,9\n")
    report = fit(f"three.csv {options}")
    assert (*report["x"], *report["y"]) == chosen


def test_rows_with_a_gap_are_counted_out(fit):
    Path("gaps.csv").write_text("x,y\n0,1\n1,\n2,5\nNA,3\n3,7\n")
    report = fit("gaps.csv")
    assert (report["rows_used"], report["rows_left_out"], report["llse"]["coefficients"]) == (3, 2, [1, 2])


@pytest.mark.parametrize(
    ("options", "coefficients"),
    [
        ("--degree 0", [4]),
        ("--degree 2", [2, 4.5, -1.5]),
        ("--degree 1 --no-intercept", [0, 3]),
        ("--no-intercept", [0, 3]),
    ],
)
def test_polynomials(fit, options, coefficients):
    assert fit(f"six.csv {options}")["polynomial"]["coefficients"] == coefficients


def test_a_bin_holds_its_left_edge_and_the_last_its_right_too(fit):
    means = fit("outlier.csv --bins 2 --at 1.9 --at 2 --at 4")["mmse"]
    assert (means["grouping"], means["at"]) == ("bins", [0.5, 19, 19])
    assert means["mse"] == approx((2 * 0.5**2 + 31**2 + 16**2 + 15**2) / 5)


@pytest.mark.parametrize(("guess", "mse"), [("1+2*X", 16 / 6), ("2+4.5*X-1.5*X^2", 1)])
def test_a_guess_is_compared_with_the_line(fit, guess, mse):
    assert fit(f"six.csv --guess {guess}")["guess"] == approx({"mse": mse, "excess": mse - 1.5})


def test_absolute_error_ignores_an_outlier(fit):
    best = fit("outlier.csv --absolute")["absolute"]
    assert [best["median"], *best["coefficients"], best["mae"]] == approx([3, 0, 1, 48 / 5])


def test_several_observations_and_targets(fit):
    line = fit("plane.csv --x a --x b --y u --at=-1,2")["llse"]
    assert (line["coefficients"], line["at"]) == ([1, 2, -1], [-3])
    line = fit("plane.csv --x a --x b --y u --y v --at=-1,2 --at=0,0")["llse"]
    assert (line["coefficients"], line["at"]) == ([[1, 2, -1], [0, 1, 1]], [[-3, 1], [1, 0]])


def test_the_error_of_several_targets_is_their_total(fit):
    assert fit("plane.csv --x a --y u --y v")["mean"]["mse"] == approx(2 + 26 / 25)


def test_a_model(fit):
    report = fit("channel.model --at 5")
    assert (report["rows_used"], report["rows_left_out"]) == (None, None)
    assert report["llse"]["exact"] == {"coefficients": ["0", "2/5"], "mse": "1/5"}
    assert report["mmse"]["grouping"] == "continuous"
    assert [report["mmse"]["mse"], *report["mmse"]["at"]] == approx([0.2, 2])


def test_what_the_input_does_not_determine_is_undefined(fit):
    report = fit("moments.model")
    assert report["llse"]["exact"] == {"coefficients": ["-1/2", "1/2"], "mse": "1/2"}
    assert list(report["qlse"]) == list(report["mmse"]) == ["undefined"]


def test_a_constant_target_has_no_r2(fit):
    Path("flat.csv").write_text("x,y\n0,2\n1,2\n2,2\n")
    assert fit("flat.csv")["llse"]["r2"] is None


@pytest.mark.parametrize(
    ("content", "options", "x", "slope"),
    [
        (b"x;y\n0;0\n1;1,500\n", "--separator semicolon --decimal ,", "x", 1.5),
        (b"x;y\n0;0\n1;1,500\n", "--separator ; --decimal .", "x", 1500),
        (b"7,9\n0,0\n1,2\n", "--header-row 1", "7", 2),
        ("é,y\n0,0\n1,2\n".encode("mac_roman"), "--encoding mac_roman", "é", 2),
    ],
)
def test_options_for_reading(fit, content, options, x, slope):
    Path("odd.csv").write_bytes(content)
    report = fit(f"odd.csv {options}")
    assert (report["x"], report["llse"]["coefficients"]) == ([x], [0, slope])


@pytest.mark.parametrize(("order", "days"), [("dmy", 31), ("mdy", 1)])
def test_the_order_of_a_date(fit, order, days):
    Path("dates.csv").write_text("x,y\n01/01/2025,0\n01/02/2025,31\n")
    assert fit(f"dates.csv --date-order {order} --at 2025-01-02")["llse"]["at"] == approx([31 / days])


@pytest.mark.parametrize("sheet", ["Steep", "2"])
def test_a_sheet_by_name_or_position(fit, sheet):
    import openpyxl

    book = openpyxl.Workbook()
    for page, slope in ((book.active, 1), (book.create_sheet("Steep"), 5)):
        for row in [("x", "y"), (0, 0), (1, slope), (2, 2 * slope)]:
            page.append(row)
    book.save("book.xlsx")
    assert fit(f"book.xlsx --sheet {sheet}")["llse"]["coefficients"] == [0, 5]


def test_an_exported_table_holds_the_fitted_values(run):
    run("export six.csv -o fitted.csv")
    columns = [[float(cell) for cell in cells] for cells in columns_of("fitted.csv").values()]
    assert [2.5, 2.5, 4, 4, 5.5, 5.5] in columns and [2, 2, 5, 5, 5, 5] in columns


def test_an_exported_document_keeps_its_options(run, fit):
    options = "--weights p --degree 2 --bins 2"
    run(f"export weighed.csv {options} -o saved.lse")
    assert fit("saved.lse") == fit(f"weighed.csv {options}")


def test_the_steps_of_a_demo_count_from_one(run, fit):
    # Anscombe's four sets share the line 3 + x/2, and only the second lies on a parabola.
    run("export --demo anscombe -o first.lse")
    run("export --demo anscombe --step 2 -o second.lse")
    first, second = fit("first.lse"), fit("second.lse")
    assert first["llse"]["coefficients"] == approx([3, 0.5], abs=0.01)
    assert second["qlse"]["mse"] < 1e-4 < 1 < first["qlse"]["mse"]


def test_samples_follow_the_model_and_the_seed(run):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        run(f"sample channel.model -n 4000 --seed {seed} -o {name}.csv")
    assert columns_of("a.csv") == columns_of("b.csv") != columns_of("c.csv")
    draws = {name: np.array(cells, float) for name, cells in columns_of("a.csv").items()}
    assert list(draws) == ["Y", "Z", "X"] and len(draws["X"]) == 4000
    assert draws["X"] == approx(2 * draws["Y"] + draws["Z"], abs=1e-14)
    assert draws["X"].std() == approx(math.sqrt(5), rel=0.05)


def test_demos_are_listed(run):
    listed = json.loads(run("demos --json"))
    assert listed and all(list(demo) == ["name", "title", "steps"] and demo["steps"] > 0 for demo in listed)
    assert [line.split()[0] for line in run("demos").splitlines()] == [demo["name"] for demo in listed]


@pytest.mark.parametrize("name", ["", "fit", "export", "sample", "demos"])
def test_help(run, name):
    assert run(f"{name} --help").startswith(f"usage: lse-gui {name}")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("absent.csv", "absent.csv"),
        ("--demo absent", "absent"),
        ("six.csv --demo mean", "not allowed"),
        ("fit", "FILE"),
        ("fit absent.csv", "absent.csv"),
        ("fit absent.model", "absent.model"),
        ("fit absent.lse", "absent.lse"),
        ("fit empty.csv", "empty"),
        ("fit words.csv", "number"),
        ("fit broken.model", "W"),
        ("fit broken.lse", "broken.lse"),
        ("fit six.csv --jsn", "--jsn"),
        ("fit six.csv --x height", "height"),
        ("fit six.csv --y 3", "3"),
        ("fit six.csv --weights p", "p"),
        ("fit negative.csv --weights w", "negative"),
        ("fit six.csv --degree 11", "degree"),
        ("fit six.csv --degree -1", "degree"),
        ("fit six.csv --degree two", "degree"),
        ("fit six.csv --bins 0", "bins"),
        ("fit six.csv --at soon", "soon"),
        ("fit six.csv --at inf", "inf"),
        ("fit six.csv --at 1,2", "1,2"),
        ("fit six.csv --guess 1+Q", "Q"),
        ("fit six.csv --encoding runes", "runes"),
        ("fit six.csv --header-row 99", "99"),
        ("fit channel.model --x Q", "Q"),
        ("fit channel.model --weights Z", "weights"),
        ("export six.csv", "-o"),
        ("export -o out.csv", "FILE"),
        ("export six.csv -o out.gif", "out.gif"),
        ("export six.csv -o six.csv", "input"),
        ("export six.csv -o absent/out.csv", "out.csv"),
        ("export six.csv -o out.png --size 5x5", "--size"),
        ("export six.csv -o out.png --view top", "--view"),
        ("export six.csv -o out.lse --step 1", "no steps"),
        ("export six.csv -o out.lse --guess 1+Q", "Q"),
        ("export words.csv -o out.csv", "number"),
        ("export --demo mean --step 0 -o out.lse", "step 0"),
        ("export --demo mean --step 99 -o out.lse", "step 99"),
        ("sample channel.model -n 0 -o out.csv", "-n"),
        ("sample channel.model -n 5 --seed -1 -o out.csv", "--seed"),
        ("sample channel.model -n 5 -o channel.model", "input"),
        ("sample channel.model -n 5 -o out.xlsx", ".csv"),
        ("sample six.csv -n 5 -o out.csv", "not a model"),
        ("sample moments.model -n 5 -o out.csv", "oments"),
    ],
)
def test_bad_input_names_its_cause_and_touches_no_file(capsys, line, cause):
    status, (output, errors) = main(line.split()), capsys.readouterr()
    assert (status, output) == (2, "")
    assert cause in errors.partition("error: ")[2] if errors.startswith("usage") else cause in errors
    assert {path.name: path.read_text("utf-8") for path in Path().iterdir()} == FILES


def test_the_input_is_safe_under_another_name(capsys):
    Path("same.csv").hardlink_to("six.csv")
    assert main(["export", "six.csv", "-o", "same.csv"]) == 2
    assert "input" in capsys.readouterr().err


def test_the_process_exits_with_2_and_no_traceback(command):
    done = subprocess.run([*command, "fit", "absent.csv"], capture_output=True, text=True)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)


def test_commands_that_draw_nothing_import_no_qt():
    lines = ["fit six.csv --absolute", "fit channel.model", "export six.csv -o out.csv", "demos"]
    lines.append("sample channel.model -n 5 -o out.csv")
    script = (
        "import sys; from lse_gui.cli import main\n"
        f"assert not any(main(line.split()) for line in {lines})\n"
        "sys.exit(sorted({'PySide6', 'shiboken6', 'pyqtgraph'} & set(sys.modules)) or 0)"
    )
    # A Windows pipe has this encoding, which lacks the report's mathematical letters.
    narrow = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, env=narrow)
    assert (done.returncode, done.stderr) == (0, b"")
    assert "R²" in done.stdout.decode()


def test_an_interrupt_is_no_traceback(monkeypatch):
    class Interrupted(io.StringIO):
        def write(self, text):
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", Interrupted())
        assert main(["demos"]) == 130


def test_a_reader_that_stops_early_gets_no_traceback(command):
    with subprocess.Popen([*command, "demos"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)
