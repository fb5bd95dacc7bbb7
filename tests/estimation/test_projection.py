"""Every estimator against its definition, and the identities that tie them together."""

from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lse_gui
from lse_gui.model.analysis import analyse
from lse_gui.model.from_arrays import from_arrays
from tests.truth import Outcomes, columns, decimals, exact, minus, scatters, values_at

LADDER = ("mean", "llse", "qlse", "polynomial", "mmse")


def ladder_of(x, y, weights=None):
    analysis = analyse(from_arrays(x, y, weights).with_fits(shown=frozenset(LADDER), grouping="values"))
    return [analysis.require(key) for key in LADDER]


@given(scatters(decimals) | scatters(), st.integers(0, 10), st.booleans(), st.data())
def test_a_polynomial_is_the_projection_with_an_orthogonal_error(points, degree, intercept, data):
    count = len(points[0])
    weights = data.draw(st.none() | st.lists(st.integers(1, 9), min_size=count, max_size=count))
    found = lse_gui.fit(*points, weights, degree=degree, intercept=intercept).polynomial.exact
    law, (x, y) = Outcomes(count, weights), columns(*points)
    fitted = values_at(found.coefficients, x)
    assert fitted == law.polynomial(x, y, degree, intercept)
    assert not any(law.inner(minus(y, fitted), [v**k for v in x]) for k in range(not intercept, degree + 1))
    assert found.mse == law.mse(y, fitted) == law.inner(y, y) - law.inner(fitted, fitted)


@given(scatters())
def test_the_conditional_mean_is_the_mean_of_each_group(points):
    fit, law, (x, y) = ladder_of(*points)[-1], Outcomes(len(points[0])), columns(*points)
    means = law.conditional(x, y)
    assert fit(np.array(points[0])[:, None])[:, 0].tolist() == [float(mean) for mean in means]
    assert exact(fit.mse) == law.mse(y, means) == law.inner(y, y) - law.inner(means, means)


@given(scatters())
def test_a_larger_subspace_never_does_worse(points):
    assert all(larger.mse <= smaller.mse for smaller, larger in pairwise(ladder_of(*points)))


@given(scatters(fewest=2))
def test_the_llse_of_the_conditional_mean_is_the_llse(points):
    direct = lse_gui.fit(*points)
    smoothed = lse_gui.fit(points[0], ladder_of(*points)[-1](np.array(points[0])[:, None]))
    assert smoothed.llse.coefficients == pytest.approx(direct.llse.coefficients, abs=1e-12)


@given(scatters(), st.sampled_from([0, -7, 10**9]), st.sampled_from([0, 10**9]), st.integers(-60, 60))
def test_shifting_and_scaling_change_nothing(points, x_shift, y_shift, power):
    scale = Fraction(10) ** power
    x, y = (
        [float((v + shift) * scale) for v in side]
        for side, shift in zip(columns(*points), (x_shift, y_shift), strict=True)
    )
    for moved, plain in zip(ladder_of(x, y), ladder_of(*points), strict=True):
        assert exact(moved.mse) == exact(plain.mse) * scale**2
        assert moved.r2 == plain.r2


@given(scatters(), st.data())
def test_a_whole_weight_is_that_many_rows(points, data):
    counts = data.draw(st.lists(st.integers(1, 4), min_size=len(points[0]), max_size=len(points[0])))
    repeated = ladder_of(*(np.repeat(side, counts) for side in points))
    assert [fit.mse for fit in ladder_of(*points, counts)] == [fit.mse for fit in repeated]


def test_a_polynomial_of_high_degree_on_thousands_of_rows_has_every_digit():
    x = np.arange(3000.0) % 21
    found = lse_gui.fit(x, np.polyval(np.ones(11), x), degree=10).polynomial
    assert found.coefficients.tolist() == [1.0] * 11
    assert found.mse == 0


def test_bins_do_not_contain_the_lines_until_x_is_rounded():
    document = from_arrays([0, 1, 2, 3], [0, 1, 2, 3]).with_fits(grouping="bins", bins=2)
    plain, rounded = analyse(document), analyse(document.with_fits(round_x=True))
    assert (plain.require("mmse").mse, plain.require("llse").mse) == (0.25, 0)
    assert rounded.require("mmse").mse == rounded.require("llse").mse == 0.25


@given(scatters(decimals, fewest=2).filter(lambda points: np.ptp(points[0])), st.integers(1, 12))
def test_a_bin_holds_its_left_edge_and_the_last_its_right_edge_too(points, count):
    law, (x, y) = Outcomes(len(points[0])), columns(*points)
    bins = [min(count - 1, (v - min(x)) * count // (max(x) - min(x))) for v in x]
    assert lse_gui.fit(*points, bins=count).mmse.exact.mse == law.mse(y, law.conditional(bins, y))


@pytest.mark.parametrize(
    ("x", "y", "line", "parabola", "r2"),
    [
        ([2], [5], [5, 0], [5, 0, 0], None),
        ([2, 2, 2], [1, 2, 6], [3, 0], [3, 0, 0], 0),
        ([1, 2, 3], [0.1, 0.1, 0.1], [0.1, 0], [0.1, 0, 0], None),
        ([0, 0, 1, 1], [0, 2, 2, 4], [1, 2], [1, 2, 0], 0.5),
        ([0.1, 0.3], [0.1, 0.3], [0, 1], [0, 1, 0], 1),
        ([0, 1, 2], [0, 4e-15, 8e-15], [0, 4e-15], [0, 4e-15, 0], 1),
    ],
)
def test_degenerate_data_has_an_answer(x, y, line, parabola, r2):
    found = lse_gui.fit(x, y)
    assert (found.llse.coefficients.tolist(), found.qlse.coefficients.tolist()) == (line, parabola)
    assert found.llse.r2 == r2
