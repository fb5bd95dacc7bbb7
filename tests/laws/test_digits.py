"""What is printed of a numerical answer: only digits that are right."""

import re

import pytest

from lse_gui.cli import main


@pytest.fixture
def printed(tmp_path, capsys):
    """Each estimator's cells from `fit`, and the moments by name."""

    def run(text, *at):
        path = tmp_path / "law.model"
        path.write_text(text.replace(";", "\n"), encoding="utf-8")
        main(["fit", str(path), *(f"--at={x}" for x in at)])
        rows = [re.split(r"\s{2,}", line) for line in capsys.readouterr().out.splitlines()]
        (moments,) = (row for row in rows if row[0].startswith("E[X] = "))
        return {row[0]: row[1:] for row in rows} | dict(cell.split(" = ") for cell in moments)

    return run


def value(cell):
    figures, _, power = cell.replace("−", "-").partition("×10")
    power = int(power.translate(str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")) or 0)
    return float(figures) * 10.0**power, 10.0 ** (power - len(figures.partition(".")[2]))


def test_a_twelve_bit_quantiser(printed):
    found = printed("Y ~ Uniform(0, 1); X = floor(4096*Y)/4096", 0.5)
    for name in ("LLSE", "QLSE", "MMSE"):
        mse, unit = value(found[name][0])
        assert abs(mse - 1 / 12 / 4096**2) <= unit / 2 <= 1e-10
        assert found[name][1:3] == ["0.99999994", "0.5001"]
    assert found["LLSE"][-1] == "L[Y|X] = 0.0001221 + X"


def test_an_error_too_small_to_measure_is_bounded_and_not_zero(printed):
    found = printed("Y ~ Uniform(0, 1); X = floor(65536*Y)/65536")
    mse, r2, _ = found["LLSE"]
    assert 1 / 12 / 65536**2 < value(mse.removeprefix("< "))[0] < 1e-5
    assert mse.startswith("< ")
    assert r2.startswith("> 0.9999")
    assert found["correlation"] == "1.0000"


def test_a_function_of_x_has_no_error(printed):
    found = printed("Z ~ Normal(0, 1); X = abs(Z); Y = 1 + X/3")
    assert [found[name][:2] for name in ("LLSE", "QLSE", "MMSE")] == [["0", "1"]] * 3
    assert found["correlation"] == "1"


@pytest.mark.parametrize(
    ("text", "curve"),
    [
        ("A ~ Normal(0, 1); B ~ Normal(0, 1); X = sqrt(A^2 + B^2); Y = abs(A)", r"0\.63\d* X"),
        ("Y ~ Exponential(1); X = Y - floor(Y)", r"0\.5820 \+ (1\.000 )?X"),
    ],
)
def test_integration_error_is_not_printed_as_a_term(printed, text, curve):
    assert re.fullmatch(curve, printed(text)["QLSE"][-1].removeprefix("Q[Y|X] = "))


def test_nothing_explained_reads_as_zero(printed):
    found = printed("X ~ Gamma(3/2, 3/2); Y ~ Normal(0, 1/sqrt(X))")
    assert [found[name][1] for name in ("LLSE", "QLSE", "MMSE")] == ["0"] * 3


def test_a_rough_mean_near_zero_shows_few_digits(printed):
    cell = printed("Y ~ Normal(0, 1); Z ~ Normal(0, 0.1); X = floor(10*(Y + Z))/10", 0)["MMSE"][2]
    mean, unit = value(cell)
    assert abs(mean - 0.04946) <= unit / 2 < 0.01


@pytest.mark.parametrize(
    ("formulas", "moments"),
    [("X = A/B; Y = 2*A", ["–", "–", "2", "4"]), ("X = 2*A; Y = A/B", ["2", "4", "–", "–"])],
)
def test_one_heavy_tail_leaves_the_other_moments(printed, formulas, moments):
    found = printed("A ~ Exponential(1); B ~ Exponential(1);" + formulas)
    assert [found[name] for name in ("E[X]", "var(X)", "E[Y]", "var(Y)")] == moments
