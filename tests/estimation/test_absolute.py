"""The median and the line of least absolute error."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from scipy.optimize import linprog

from lse_gui.estimation.absolute import least_absolute
from lse_gui.model.analysis import analyse
from lse_gui.model.modelling import model_document
from tests.truth import decimals, scatters


def least_error_through_two_points(x, y):
    lines = (
        y[i] + (y[j] - y[i]) / (x[j] - x[i]) * (x - x[i])
        for i, j in combinations(range(len(x)), 2)
        if x[i] != x[j]
    )
    return min((np.abs(y - line).mean() for line in lines), default=np.abs(y - np.median(y)).mean())


@given(scatters() | scatters(decimals))
def test_no_line_through_two_points_does_better(points):
    x, y = np.array(points)
    found = least_absolute(x, y, None)
    assert found.median == np.median(y)
    assert found.error == pytest.approx(least_error_through_two_points(x, y), abs=1e-9)
    assert found.error == pytest.approx(np.abs(y - found.line(x)).mean(), abs=1e-9)


def test_errors_that_are_tiny_beside_y_are_still_least():
    x, noise = np.random.default_rng(0).normal(size=(2, 40))
    found = least_absolute(x, 1e9 * x + noise, None)
    assert found.error == pytest.approx(least_error_through_two_points(x, noise), rel=1e-5)


def test_settling_far_rows_beforehand_gives_the_answer_for_all_rows():
    random = np.random.default_rng(0)
    x = random.lognormal(size=5000)
    y = x + random.standard_cauchy(len(x))
    whole = linprog(-y, A_eq=[np.ones(len(x)), x], b_eq=[0, 0], bounds=(-1, 1))
    assert least_absolute(x, y, None).error == pytest.approx(-whole.fun / len(x), rel=1e-9)


@pytest.mark.parametrize(
    ("noise", "intercept", "error"),
    [("Normal(0, 5)", 0, 5 * np.sqrt(2 / np.pi)), ("Exponential(1)", np.log(2), np.log(2))],
)
def test_a_continuous_model_gets_the_line_of_its_conditional_medians(noise, intercept, error):
    found = analyse(model_document(f"X ~ Uniform(0, 1)\nZ ~ {noise}\nY = X + Z", "")).fit_absolute()
    assert (*found.coefficients, found.error) == pytest.approx((intercept, 1, error), abs=5e-3)


@pytest.mark.parametrize("share_of_zeros", [0.9, 0.45])
def test_a_crowd_of_rows_on_one_line_is_pooled_without_loss(share_of_zeros):
    random = np.random.default_rng(0)
    y = random.normal(0, 3, 4000) * (random.random(4000) > share_of_zeros)
    x = y + random.normal(size=len(y))
    whole = linprog(-y, A_eq=[np.ones(len(x)), x], b_eq=[0, 0], bounds=(-1, 1))
    assert least_absolute(x, y, None).error == pytest.approx(-whole.fun / len(x), rel=1e-9)


def test_a_model_that_is_mostly_zero_has_the_line_zero():
    text = "B ~ Bernoulli(0.1)\nW ~ Normal(0, 3)\nZ ~ Normal(0, 1)\nY = B*W\nX = Y + Z"
    found = analyse(model_document(text, "")).fit_absolute()
    assert (*found.coefficients, found.error) == pytest.approx((0, 0, 0.3 * np.sqrt(2 / np.pi)), abs=2e-3)
