"""Several observations and several targets."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import lse_gui
from lse_gui.model.analysis import analyse
from lse_gui.model.from_arrays import from_arrays
from lse_gui.model.innovations import innovations
from tests.truth import Outcomes, columns, exact


@st.composite
def tables(draw):
    rows, observations, targets = draw(st.integers(1, 10)), draw(st.integers(2, 4)), draw(st.integers(1, 3))
    cells = draw(
        arrays(int, (rows, observations + targets), elements=st.integers(-20, 20), fill=st.nothing())
    )
    return cells[:, :observations] / 10, cells[:, observations:] / 10


def covariances(law, left, right):
    return np.array([[law.covariance(u, v) for v in right] for u in left], object)


@given(tables())
def test_the_coefficients_and_the_error_obey_the_matrix_formulas(table):
    law, (x, y) = Outcomes(len(table[0])), (columns(*side.T) for side in table)
    found = lse_gui.fit(*table).llse.exact
    coefficients = np.atleast_2d(np.array(found.coefficients, object))
    a, b = coefficients[:, 0], coefficients[:, 1:]
    assert (b @ covariances(law, x, x) == covariances(law, y, x)).all()
    assert (a + b @ [*map(law.mean, x)] == [*map(law.mean, y)]).all()
    assert found.mse == np.trace(covariances(law, y, y) - b @ covariances(law, x, y))
    assert found.mse == sum(law.mse(target, law.projection(target, [law.one, *x])) for target in y)


@given(tables())
def test_the_qlse_uses_every_term_up_to_second_order(table):
    law, (x, y) = Outcomes(len(table[0])), (columns(*side.T) for side in table)
    basis = [[a * b for a, b in zip(u, v, strict=True)] for u in (law.one, *x) for v in (law.one, *x)]
    assert lse_gui.fit(*table).qlse.exact.mse == sum(law.mse(t, law.projection(t, basis)) for t in y)


@given(tables(), st.randoms())
def test_innovations_are_orthogonal_and_add_up_to_the_same_estimate_in_any_order(table, random):
    x, y = table
    order = random.sample(range(x.shape[1]), x.shape[1])
    law, observed, (target,) = Outcomes(len(x)), columns(*x[:, order].T), columns(y[:, 0])
    steps, left = innovations(analyse(from_arrays(x[:, order], y))), law.covariance(target, target)
    for i, step in enumerate(steps):
        assert not any(step.news.dot(earlier.news) for earlier in steps[:i])
        left -= exact(step.gain)
        assert left == law.mse(target, law.projection(target, [law.one, *observed[: i + 1]]))
    assert left == lse_gui.fit(x, y[:, 0]).llse.exact.mse


@pytest.mark.parametrize("rows", [50, 6000])
@pytest.mark.parametrize("unit", [1e-40, 1, 1e40])
def test_a_computed_column_is_named_as_redundant_in_any_units(rows, unit):
    first, second, noise = np.random.default_rng(0).normal(size=(3, rows))
    y = first - second + noise
    found = lse_gui.fit(np.column_stack([first, second, (0.3 * first + second / 7) * unit, np.ones(rows)]), y)
    best = np.linalg.lstsq(np.column_stack([np.ones(rows), first, second]), y)[0]
    assert found.llse.coefficients == pytest.approx([*best, 0, 0], abs=1e-12)
    assert "x3 is a linear function" in found.notes[0] and "x4 never varies" in found.notes[0]


def test_an_offset_in_one_column_does_not_drop_another():
    clock, first, news = np.random.default_rng(0).normal(size=(3, 60))
    assert lse_gui.fit(np.column_stack([1e9 + clock, first, first + 1e-8 * news]), news).llse.mse < 1e-12


def test_a_column_computed_from_an_offset_one_is_still_redundant():
    clock, other, y = np.random.default_rng(0).normal(size=(3, 60))
    assert lse_gui.fit(np.column_stack([1e7 + clock, other, clock + other]), y).llse.coefficients[3] == 0


def test_the_conditional_mean_needs_discrete_observations():
    corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]] * 2)
    found = lse_gui.fit(corners, [0, 1, 1, 0, 0, 3, 1, 0])
    assert (found.mmse(corners[:4]).tolist(), found.mmse.mse) == ([0, 2, 1, 0], 0.25)
    with pytest.raises(lse_gui.Undefined, match="not discrete"):
        _ = lse_gui.fit(np.random.default_rng(0).normal(size=(40, 2)), np.arange(40)).mmse
