"""The float path, which large tables and drags take, against exact arithmetic."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lse_gui
from lse_gui.estimation.cholesky import project_closely
from lse_gui.estimation.estimates import Estimates
from lse_gui.estimation.projection import Space, project
from lse_gui.estimation.sums import typed_sums
from lse_gui.model import edits
from lse_gui.model.analysis import analyse
from lse_gui.model.document import Grip
from lse_gui.model.figures.catalogue import figure_of
from lse_gui.model.from_arrays import from_arrays
from lse_gui.model.innovations import innovations
from lse_gui.model.preparing import prepared
from lse_gui.model.readout import fit_line, moment_lines
from lse_gui.model.table import RowState
from tests.truth import Outcomes, columns

SHAPES = {
    "normal": lambda random, rows: random.normal(size=rows),
    "skewed": lambda random, rows: random.lognormal(0, 2, rows),
    "sorted": lambda random, rows: np.arange(rows) / 7,
    "far from zero": lambda random, rows: 1.7e9 + random.uniform(0, 100, rows).round(3),
    "tied": lambda random, rows: random.integers(0, 3, rows) / 10,
    "with outliers": lambda random, rows: random.normal(size=rows) * np.where(np.arange(rows) % 999, 1, 1e7),
}


def assert_agrees_with_exact_sums(analysis, tolerance=1e-10):
    samples = analysis.sampled.samples
    assert not samples.exact
    exactly, x = Estimates(replace(samples, exact=True), 1, 1), samples.pool.rows().x[::50]
    spread = exactly.target_moments.sd(0)
    pairs = [(analysis.estimates.polynomial(d), exactly.polynomial(d)) for d in range(samples.degree + 1)]
    for found, truth in [*pairs, (analysis.estimates.conditional, exactly.conditional)]:
        assert float(found.mse) == pytest.approx(float(truth.mse), rel=tolerance)
        assert np.abs(found(x) - truth(x)).max() <= tolerance * spread


@pytest.mark.parametrize("shape", SHAPES)
def test_floats_agree_with_exact_sums(shape):
    random = np.random.default_rng(1)
    x = SHAPES[shape](random, 35_000)
    y = np.sin(x) + random.normal(size=len(x))
    # A float near 1.7e9 is itself 1e-7 away from the decimal that the exact path reads.
    assert_agrees_with_exact_sums(analyse(from_arrays(x, y)), 1e-8 if shape == "far from zero" else 1e-10)


def test_nothing_drifts_over_ten_thousand_edits_and_a_huge_outlier():
    random = np.random.default_rng(2)
    x, y = random.normal(size=(2, 34_000))
    document, kept = from_arrays(x, y), np.ones(len(x), bool)
    for step, row in enumerate(random.integers(0, len(x), 10_000).tolist()):
        rows = np.array([row])
        if step % 10:
            x[row], y[row] = random.normal(size=2)
            document = edits.put_down(edits.hold(document, Grip(rows), x[rows], y[rows]))
        else:
            document, kept[row] = edits.set_state(document, rows, RowState.ERASED), False
        if step % 100 == 0:
            assert len(analyse(document).fits) == 3
    huge = np.array([1e12])
    document = edits.put_down(edits.hold(document, Grip(edits.NO_ROWS), huge, huge))
    assert float(analyse(document).require("llse").polynomials[0].coefficients[1]) == pytest.approx(1)
    analysis = analyse(edits.set_state(document, np.array([len(x)]), RowState.ERASED))
    assert_agrees_with_exact_sums(analysis)
    law, (across, up) = Outcomes(kept.sum()), columns(x[kept], y[kept])
    slope = law.covariance(across, up) / law.covariance(across, across)
    assert float(analysis.require("llse").polynomials[0].coefficients[1]) == pytest.approx(slope, rel=1e-12)


def test_a_perfect_line_through_tied_values_shows_no_dust():
    x = np.tile([0.0, 1, 2], 2000)
    analysis = analyse(from_arrays(x, 2 * x + 1))
    assert fit_line(analysis, "qlse") == ("Q[Y|X] = 1 + 2 X", "0", "1")
    assert moment_lines(analysis)[-1] == ("correlation", "1")


def test_rounding_error_gets_no_right_angle():
    x = np.random.default_rng(0).integers(0, 2, (6000, 3))
    figure = figure_of(analyse(from_arrays(x, 2 * x.sum(axis=1) + 1).with_display(panel="nested")))
    assert not figure.right_angles
    assert "perfect fit" in figure.caption


def test_indicator_columns_that_sum_to_one_are_found_redundant():
    random = np.random.default_rng(0)
    group = random.integers(0, 3, 20_000)
    y = group + random.normal(size=len(group))
    first, second, third = (y[group == i].mean() for i in range(3))
    found = lse_gui.fit(np.eye(3)[group], y)
    assert found.llse.coefficients == pytest.approx([third, first - third, second - third, 0], abs=1e-11)
    assert "x3 is a linear function" in found.notes[0]


def test_a_gesture_that_takes_rows_from_every_block_keeps_the_right_fits():
    x, y = np.random.default_rng(3).normal(size=(2, 170_000))
    before = document = from_arrays(x, y + x**2)
    bins = prepared(analyse(before)).bins

    def assert_right(document, kept):
        analysis = analyse(document, before)
        across, up = x[kept], (y + x**2)[kept]
        found = [float(c) for c in analysis.require("qlse").polynomials[0].coefficients]
        assert found == pytest.approx(np.polyfit(across, up, 2)[::-1], abs=1e-11)
        _, group = np.unique(bins.index(across), return_inverse=True)
        errors = up - (np.bincount(group, up) / np.bincount(group))[group]
        assert float(analysis.require("mmse").mse) == pytest.approx(np.mean(errors**2), rel=1e-11)

    for edge in (2, 1.9999, 1, 0.5):
        document = edits.set_state(document, np.flatnonzero(x > edge), RowState.ERASED)
        assert_right(document, x <= edge)
    rows = np.flatnonzero(x < -1)
    assert_right(edits.hold(before, Grip(rows), x[rows], (y + x**2)[rows]), np.ones(len(x), bool))


@pytest.mark.parametrize("jitter", [0, 0.01])
@pytest.mark.parametrize(
    ("levels", "degree"), [(10.0 ** np.arange(8), 6), (2.0 ** np.arange(12), 10), ([0, 1, 1e9], 2)]
)
def test_clusters_of_x_on_very_different_scales_keep_their_digits(levels, degree, jitter):
    random = np.random.default_rng(0)
    x = np.resize(levels, 6000) * (1 + jitter * random.normal(size=6000))
    document = from_arrays(x, np.log1p(x) + random.normal(size=len(x)))
    assert_agrees_with_exact_sums(
        analyse(document.with_fits(shown=frozenset({"polynomial"}), degree=degree)), 1e-7
    )


@settings(max_examples=30)
@given(
    seed=st.integers(0, 10**6),
    shape=st.sampled_from([(1, 4), (1, 10), (3, 2), (5, 1)]),
    offset=st.sampled_from([0, 2000, 1.7e9, 1e15]),
    unit=st.sampled_from([1, 1e-90, 1e90]),
    noise=st.sampled_from([0, 1e-12, 1]),
    values=st.sampled_from([2, 5, 1000]),
)
def test_long_floats_find_the_exact_projection(seed, shape, offset, unit, noise, values):
    random, (observations, degree) = np.random.default_rng(seed), shape
    x = random.integers(0, values, (40, observations)).astype(float)
    y = x[:, :1] ** 2 + noise * random.normal(size=(40, 2))
    products = typed_sums((x + offset) * unit, y, None, degree) / 40
    basis, targets = range(len(products) - 2), range(len(products) - 2, len(products))
    found, truth = project_closely(products, basis, targets, None), project(Space(products), basis, targets)
    assert found.redundant == truth.redundant
    squares = truth.error_products.diagonal()
    assert ((found.error_products - truth.error_products) ** 2 <= np.outer(squares, squares) / 10**76).all()
    for miss, square in zip(found.coefficients - truth.coefficients, squares, strict=True):
        assert miss @ products[:-2, :-2] @ miss <= square / 10**76


def test_a_polynomial_with_no_intercept_has_an_error_orthogonal_to_its_powers():
    x = np.tile([1.0, 2, 3, 4, 5, 6], 1000)
    document = from_arrays(x, np.sqrt(x)).with_fits(
        shown=frozenset({"polynomial"}), degree=4, intercept=False
    )
    analysis = analyse(document)
    geometry = analysis.geometry
    error = geometry.y - geometry.vector(analysis.require("polynomial"))
    products = [geometry.product(error, geometry.space.generator(power)) for power in range(5)]
    assert products[0] != 0 and products[1:] == [0] * 4


@pytest.mark.parametrize("offset", [0, 1e9])
@pytest.mark.parametrize("seed", range(3))
def test_a_target_unrelated_to_x_shows_no_dust(seed, offset):
    random = np.random.default_rng(seed)
    x = offset + np.repeat(random.integers(0, 400, 1500), 4) * np.tile([1, 1, -1, -1], 1500)
    y = np.repeat(random.integers(1, 9, 1500), 4) * 0.1 * np.tile([1, -1], 3000)
    analysis = analyse(from_arrays(x, y).with_fits(shown=frozenset({"llse", "polynomial"}), degree=4))
    for key in analysis.shown:
        assert fit_line(analysis, key).equation.endswith("= 0") and fit_line(analysis, key).r2 == "0"


def test_uncorrelated_observations_show_no_dust():
    first, second = np.repeat(np.random.default_rng(0).random((2, 1500)), 4, axis=1)
    x = np.column_stack([first * np.tile([1, 1, -1, -1], 1500), second])
    analysis = analyse(from_arrays(x, second + np.tile([1, -1], 3000)))
    assert "Their correlation, 0," in figure_of(analysis).caption and innovations(analysis)[0].gain == 0


def test_a_point_dragged_absurdly_far_beyond_the_bins_has_a_fit():
    x, y = np.random.default_rng(0).normal(size=(2, 600))
    before = from_arrays(x * 1e-90, y).with_fits(shown=frozenset({"polynomial", "mmse"}), degree=10)
    analysis = analyse(edits.hold(before, Grip(np.array([0])), np.array([1.0]), y[:1]), before)
    assert float(analysis.require("mmse").mse) == pytest.approx(y[1:].var() * 599 / 600, rel=1e-12)
    assert figure_of(analysis).points
