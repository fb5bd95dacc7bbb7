"""What the experiments compute, against independent working."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import quad

import lse_gui
from lse_gui.model.analysis import analyse
from lse_gui.model.experiments.marking import verdict
from lse_gui.model.experiments.overfit import error_curves, unseen_error
from lse_gui.model.experiments.probe import probe, properties
from lse_gui.model.experiments.sampling import convergence
from lse_gui.model.experiments.setup import keep_samples, overfit_by, start_experiment
from lse_gui.model.figures.catalogue import figure_of
from lse_gui.model.from_arrays import from_arrays
from lse_gui.model.modelling import model_document
from lse_gui.model.settings import Guess
from tests.truth import Outcomes, columns, exact, minus, scatters, values_at

NOISY_LINE = "X ~ Normal(0, 1)\nZ ~ Normal(0, 1)\nY = X + Z"
UNIFORM_LINE = "X ~ Uniform(0, 1)\nZ ~ Normal(0, 1/10)\nY = X + Z"
FIVE = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5]


def guessing(document, text):
    return analyse(document.with_experiment(name="guess", guess=Guess("typed", text=text)))


def probing(document, text):
    return analyse(document.with_experiment(name="probe", probe=text))


def products(document, text):
    return {found.key: found.product for found in probe(probing(document, text))}


@given(scatters(fewest=2), st.lists(st.integers(-5, 5).filter(bool), min_size=2, max_size=3))
def test_a_guess_costs_the_best_error_plus_the_gap(points, coefficients):
    text = " + ".join(f"({c})*X^{k}" for k, c in enumerate(coefficients))
    found, law, (x, y) = (
        guessing(from_arrays(*points), text).guess,
        Outcomes(len(points[0])),
        columns(*points),
    )
    guess, best = values_at(coefficients, x), law.polynomial(x, y, len(coefficients) - 1)
    assert (exact(found.mse), exact(found.gap)) == (law.mse(y, guess), law.mse(guess, best))
    assert found.mse == found.best_mse + found.gap


@pytest.mark.parametrize(("text", "marked"), [("2.2 + 0.6*X", True), ("2.2 + 0.601*X", False)])
def test_the_guess_has_a_right_angle_only_at_the_best(text, marked):
    marks = figure_of(guessing(from_arrays(*FIVE), text)).right_angles
    assert any(mark.role == "guess" for mark in marks) == marked


def test_a_small_gap_on_a_continuous_model_is_measured():
    analysis = guessing(model_document(NOISY_LINE, ""), "X + sin(X)/20")
    assert float(analysis.guess.gap) == pytest.approx((1 - math.exp(-2)) / 800, rel=1e-6)
    assert verdict(analysis, analysis.guess).startswith("Not the best")


def test_the_true_conditional_mean_is_recognised_when_typed():
    analysis = guessing(model_document("X ~ Uniform(0, 3)\nZ ~ Normal(0, 1)\nY = sin(X) + Z", ""), "sin(X)")
    assert verdict(analysis, analysis.guess).startswith("That is the best")


def test_a_guess_with_an_infinite_error_says_so():
    assert "infinite" in guessing(model_document(NOISY_LINE, ""), "1/X").guess_or_reason


@pytest.mark.parametrize(
    ("points", "text", "words"),
    [
        (FIVE, "2.2 + 0.6*X", "That is the best"),
        (FIVE, "-1 + X", "swapped"),
        (FIVE, "1.75 + 0.75*X", "K is mixed"),
        (FIVE, "4 + 0.6*X", "should multiply X − E[X]"),
        (FIVE, "4 + 0*X", "Not the best: E[error·X] = 1.2"),
        (([0, 1, 3], [0, 1, 1]), "0.29 + 0.29*X", "Right, but for rounding"),
        ((np.arange(300), np.arange(300) * 2 / 3), "0.67*X", "Right, but for rounding"),
        ((np.array(FIVE[0]) + 2000, FIVE[1]), "-1190 + 0.6*X", "Not the best"),
    ],
)
def test_a_typed_answer_is_marked(points, text, words):
    analysis = guessing(from_arrays(*points), text)
    assert words in verdict(analysis, analysis.guess)


@given(
    scatters(fewest=2),
    st.sampled_from([("X^3", lambda v: v**3), ("abs(X)", abs), ("X > 1", lambda v: v > 1)]),
)
def test_the_probe_is_the_product_with_each_error(points, phi):
    law, (x, y) = Outcomes(len(points[0])), columns(*points)
    fitted = {"llse": law.polynomial(x, y, 1), "qlse": law.polynomial(x, y, 2), "mmse": law.conditional(x, y)}
    found = products(from_arrays(*points).with_fits(grouping="values"), phi[0])
    assert {key: exact(value) for key, value in found.items()} == {
        key: law.inner(minus(y, values), [*map(phi[1], x)]) for key, values in fitted.items()
    }


def test_the_probe_finds_what_bins_leave_in_the_error():
    document = from_arrays([0, 1, 2, 3], [0, 1, 2, 3]).with_fits(grouping="bins", bins=2)
    assert [products(document, text)["mmse"] for text in ("1", "X^3", "abs(X)", "X > 1.5")] == [
        0,
        2.5,
        0.25,
        0,
    ]


def test_the_probe_sees_a_slight_bend_in_a_model():
    document = model_document("X ~ Uniform(-1, 1)\nY = X + X^2/50", "").with_fits(
        shown=frozenset({"llse", "mmse"})
    )
    assert float(products(document, "X^2")["llse"]) == pytest.approx(4 / 45 / 50)
    assert float(products(document, "abs(X)")["llse"]) == pytest.approx(1 / 12 / 50)


@pytest.mark.parametrize("text", ["X^4", "sin(3*X)", "X > 0.3"])
def test_the_conditional_mean_of_a_model_passes_every_probe(text):
    found = products(model_document("Y ~ Exponential(1)\nZ ~ Uniform(0, 1)\nX = Y - Z", ""), text)
    assert found["mmse"] == 0 != found["llse"]


@pytest.mark.parametrize(("rows", "shift"), [(21, 1e9), (6001, 1e6)])
def test_the_probe_is_not_misled_by_an_offset(rows, shift):
    x = np.arange(rows) % 21 - 10.0
    error = x**2 - np.polyval(np.polyfit(x, x**2, 1), x)
    found = products(from_arrays(x + shift, x**2), "X^2")
    assert (float(found["llse"]), found["qlse"]) == (pytest.approx(np.mean(error**2), rel=1e-6), 0)
    assert products(from_arrays(x + shift, x**2), "abs(X)/3")["llse"] == 0


def test_a_constant_y_passes_every_probe():
    assert not any(products(from_arrays(np.arange(20), [0.1] * 20), "sin(X)").values())


@pytest.mark.parametrize("shift", [0, 1e10])
def test_the_properties_have_both_sides_and_independence_can_fail(shift):
    document = from_arrays([1, 1, 2, 2], np.array([0, 2, 3, 7]) + shift)
    _, rules = properties(probing(document, "X^2"))
    assert [rule.holds for rule in rules] == [True, True, True, False]
    assert [rule.left for rule in rules] == [2 * (5 + shift) + 4, 4 * (5 + shift), 3 + shift, 5 + shift]


def test_samples_close_in_on_the_llse_as_one_over_root_k():
    path = convergence(analyse(model_document(NOISY_LINE, "")), 1, lambda done: None)
    assert np.polyfit(np.log(path.sizes[2:]), np.log(path.values[2:]), 1)[0] == pytest.approx(-0.5, abs=0.07)


def test_the_on_line_fit_equals_the_batch_fit():
    x, y = np.random.default_rng(0).normal(size=(2, 700))
    document = start_experiment(from_arrays(x, y), "online")
    for arrived in (*range(2, 700, 7), 30):
        fit = analyse(document.with_experiment(arrived=arrived)).require("llse")
        batch = lse_gui.fit(x[:arrived], y[:arrived]).llse.coefficients
        assert [float(c) for c in fit.polynomials[0].coefficients] == pytest.approx(batch, abs=1e-12)


def test_overfitting_ends_through_every_point_and_far_from_the_truth():
    analysis = analyse(start_experiment(model_document(UNIFORM_LINE, ""), "overfit"))
    curves, (x, y, _) = error_curves(analysis, lambda done: None), analysis.sampled.samples.pool.rows()
    assert (np.diff(curves.seen) <= 0).all() and curves.seen[-1] == 0 and curves.unseen[-1] > curves.unseen[1]
    cubic = np.poly1d(np.polyfit(x[:, 0], y[:, 0], 3))
    assert curves.unseen[3] == pytest.approx(0.01 + quad(lambda v: (cubic(v) - v) ** 2, 0, 1)[0])


def test_the_true_error_of_binned_means_counts_their_jumps():
    document = overfit_by(start_experiment(model_document(UNIFORM_LINE, ""), "overfit"), "bins")
    analysis = analyse(document.with_fits(bins=6))
    fit, x = analysis.require("mmse"), (np.arange(100_000) + 0.5) / 100_000
    steps = np.nan_to_num(fit(x[:, None])[:, 0], nan=analysis.sampled.samples.pool.rows().y.mean())
    assert unseen_error(analysis, fit) == pytest.approx(0.01 + np.mean((steps - x) ** 2), rel=1e-3)


def test_a_table_is_tested_on_the_rows_held_out():
    x, y = np.random.default_rng(0).normal(size=(2, 40))
    analysis = analyse(start_experiment(from_arrays(x, y), "overfit"))
    seen = np.isin(x, analysis.sampled.samples.pool.rows().x)
    errors = y[~seen] - np.polyval(np.polyfit(x[seen], y[seen], 3), x[~seen])
    assert seen.sum() == 11
    assert unseen_error(analysis, analysis.require("polynomial")) == pytest.approx(np.mean(errors**2))


def test_only_samples_that_were_drawn_can_be_kept():
    model = model_document(NOISY_LINE, "")
    assert analyse(keep_samples(start_experiment(model, "sampling"))).sampled.count == 30
    with pytest.raises(lse_gui.InputError, match="No samples"):
        keep_samples(model)
