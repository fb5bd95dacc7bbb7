"""Numbers, equations, ticks and the working, as people read them."""

import re
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lse_gui.model.analysis import analyse
from lse_gui.model.formula import latex
from lse_gui.model.from_arrays import from_arrays
from lse_gui.model.modelling import model_document
from lse_gui.model.numbers import number
from lse_gui.model.readout import fit_line, moment_lines
from lse_gui.model.report import as_text
from lse_gui.model.table import Column
from lse_gui.model.ticks import ticks
from lse_gui.model.working import working
from tests.truth import Outcomes, columns, decimals, scatters

PLAIN = str.maketrans("−⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "-0123456789-")


def read(text):
    return Fraction(text.translate(PLAIN).replace("×10", "e"))


def value_of(equation, x):
    """Reads a printed equation as a person would."""
    total, text = 0, equation.partition(" = ")[2]
    if centre := re.search(r"\(X ([+−]) (.*?)\)", text):
        x, text = x + read(centre[1] + centre[2]), text.replace(centre[0], "X")
    for term in re.sub(r" ([+−]) ", r";\1", text).split(";"):
        size, letter, power = term.partition("X")
        size = size.strip() + "1" * (size in ("", "+", "−"))
        total += read(size) * x ** (read(power or "1") if letter else 0)
    return total


def working_text(document):
    analysis = analyse(document)
    return "\n".join(latex(line, analysis.say) for section in working(analysis) for line in section.lines)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (2.5, "2.5"),
        (2 / 3, "0.6667"),
        (-1.00001, "−1.000"),
        (4e-15, "4×10⁻¹⁵"),
        (123456.7, "123457"),
        (9.99996, "10.00"),
    ],
)
def test_numbers_read_well(value, text):
    assert number(value, 4) == text


@given(st.floats(allow_nan=False, allow_infinity=False), st.integers(2, 15))
def test_a_number_is_rounded_to_its_digits(value, digits):
    assert (
        abs(read(number(value, digits)) - Fraction(repr(value)))
        <= abs(Fraction(repr(value))) * 5 / 10**digits
    )


@given(
    scatters(decimals, fewest=2),
    st.integers(1, 10),
    st.sampled_from([0, 2000, 1.7e9]),
    st.sampled_from([0, 1e7]),
)
def test_a_printed_equation_reproduces_its_curve(points, degree, x_shift, y_shift):
    points = (np.array(points) + np.array([[x_shift], [y_shift]])).round(2)
    analysis = analyse(from_arrays(*points).with_fits(degree=degree))
    equation, law, (x, y) = (
        fit_line(analysis, "polynomial").equation,
        Outcomes(points.shape[1]),
        columns(*points),
    )
    assert "+ −" not in equation
    allowed = (float(law.covariance(y, y)) ** 0.5 or abs(y[0])) / 100
    for at, fitted in zip(x, law.polynomial(x, y, degree), strict=True):
        assert abs(value_of(equation, at) - fitted) <= allowed


def test_dust_is_dropped_and_a_tiny_real_slope_is_not():
    x = np.arange(10) * 0.1
    assert fit_line(analyse(from_arrays(x, 3 * x)), "qlse") == ("Q[Y|X] = 3 X", "0", "1")
    assert fit_line(analyse(from_arrays([0, 1e15], [1, 5])), "llse").equation == "L[Y|X] = 1 + 4×10⁻¹⁵ X"


def test_an_almost_perfect_fit_does_not_pass_for_a_perfect_one():
    analysis = analyse(from_arrays([0, 1, 2], [0, 1 + 1e-10, 2]))
    assert fit_line(analysis, "llse").r2 == moment_lines(analysis)[-1][1] == "0.999999999999999"


@given(st.sampled_from([0, 1, -1e5, 1e9]), st.floats(1e-3, 1e12), st.sampled_from([1e-100, 1, 1e100]))
def test_ticks_are_distinct_and_read_as_their_places(low, width, unit):
    found = ticks(low * unit, (low + width) * unit, Column("x"), 8)
    scale, offset = re.fullmatch(r"(×10\S+)? ?([+−] \S+)?", found.note).groups("")
    assert 2 <= len({text for _, text in found.marks}) == len(found.marks) <= 12
    for place, text in found.marks:
        assert float(read(text + scale) + read(offset.replace(" ", "") or "0")) == place


def test_a_date_axis_has_calendar_ticks():
    assert ticks(19700, 20460, Column("day", "date"), 3).marks == (
        (19723, "2024"),
        (20089, "2025"),
        (20454, "2026"),
    )


def test_the_working_is_in_fractions_where_it_is_exact():
    text = working_text(model_document("X ~ Uniform(0, 1)\nY = X + X^2", ""))
    assert r"= -\frac{1}{6} + 2 X" in text and r"\frac{1}{180}" in text


def test_the_working_shows_no_dust():
    assert (
        "10^{-"
        not in working_text(model_document("X ~ Uniform(-1, 1)\nY = cos(X)", "")).partition("bmatrix} a")[0]
    )
    x = np.random.default_rng(0).normal(size=(20, 2))
    assert "10^{-" not in working_text(from_arrays(x, x @ [0.1, 0.7]))


def test_the_working_keeps_the_digits_of_a_far_off_variable():
    text = working_text(from_arrays(1.7e9 + np.arange(30) / 7, np.arange(30) % 4))
    assert "1700000002.07" in text and "E[(X - E[X])^{2}]" in text


def test_the_other_convention_relabels_the_working():
    assert r"Q[X\mid Y] = a + bY + cY^{2}" in working_text(
        from_arrays([0, 1, 2], [1, 0, 2]).with_display(swap_letters=True)
    )


def test_the_printed_absolute_fits_show_no_dust():
    x = np.arange(9) * 0.1
    text = as_text(analyse(from_arrays(x, 3 * x)), np.empty((0, 1)), absolute=True)
    assert "Least absolute line: 3 X   mean absolute error = 0" in text


def test_the_working_gives_an_unresolved_error_as_a_bound():
    document = model_document("Y ~ Uniform(0, 1)\nX = floor(65536*Y)/65536", "")
    assert fit_line(analyse(document), "llse").mse.startswith("<")
    assert "{\\text{var}(X)} < " in working_text(document)
