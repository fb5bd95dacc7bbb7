"""The panel is measured: its lengths and marks against the data's own."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lse_gui.model.analysis import analyse
from lse_gui.model.document import Document
from lse_gui.model.figures.catalogue import figure_of, offered_views
from lse_gui.model.from_arrays import from_arrays
from lse_gui.model.ladder import ladder
from lse_gui.model.modelling import model_document, starting_points
from tests.truth import Outcomes, columns, decimals, exact, minus, scatters


def figure(document, view, **display):
    return figure_of(analyse(document.with_display(panel=view, **display)))


def places(drawn):
    return {name: point.position for point in drawn.points for name in point.label.split(" = ")}


def assert_marks_are_right(drawn, tolerance=1e-6):
    assert np.isfinite([point.position for point in drawn.points]).all()
    for mark in drawn.right_angles:
        first, second = mark.first - mark.corner, mark.second - mark.corner
        assert abs(first @ second) < tolerance * np.linalg.norm(first) * np.linalg.norm(second)


@given(scatters(fewest=2), st.sampled_from([("llse", "qlse"), ("llse", "mmse"), ("qlse", "mmse")]))
def test_the_nested_view_reproduces_the_gram_matrix(points, pair):
    law, (x, y) = Outcomes(len(points[0])), columns(*points)
    mean = law.polynomial(x, y, 0)
    truth = {"Y": y, "L[Y|X]": law.polynomial(x, y, 1), "Q[Y|X]": law.polynomial(x, y, 2)}
    truth |= {"E[Y|X]": law.conditional(x, y), "E[Y]": mean}
    drawn = places(figure(from_arrays(*points).with_fits(grouping="values"), "nested", pair=pair))
    assert len(drawn) == 4
    for first, here in drawn.items():
        for second, there in drawn.items():
            product = law.inner(minus(truth[first], mean), minus(truth[second], mean))
            assert here @ there == pytest.approx(product, abs=1e-9 * law.covariance(y, y))


@given(scatters(decimals, fewest=3))
def test_binned_means_are_to_scale_though_outside_the_nest(points):
    document = from_arrays(*points).with_fits(grouping="bins", bins=2)
    drawn, law, (x, y) = (
        figure(document, "nested", pair=("llse", "mmse")),
        Outcomes(len(points[0])),
        columns(*points),
    )
    if max(x) > min(x):
        means, at = law.conditional([2 * v >= min(x) + max(x) for v in x], y), places(drawn)
        apart = math.dist(at["L[Y|X]"], at["E[Y | bin of X]"]) ** 2
        assert apart == pytest.approx(
            law.mse(law.polynomial(x, y, 1), means), abs=1e-9 * law.covariance(y, y)
        )
        assert all(len(subspace.directions) == 1 for subspace in drawn.subspaces)
    assert_marks_are_right(drawn)


@given(scatters() | scatters(decimals, most=30), st.sampled_from([0, 1e9]), st.sampled_from([1e-80, 1, 1e80]))
def test_every_mark_in_every_view_is_a_right_angle(points, shift, scale):
    document = from_arrays(*(np.array(points) + shift) * scale)
    for view in offered_views(analyse(document)):
        drawn = figure(document, view)
        assert drawn.caption
        assert_marks_are_right(drawn, 0.005 if view == "outcomes" else 1e-5)


@pytest.mark.parametrize("title", starting_points())
def test_every_mark_of_a_model_is_a_right_angle(title):
    document = model_document(starting_points()[title], title)
    for view in offered_views(analyse(document)):
        assert_marks_are_right(figure(document, view), 0.005)


@pytest.mark.parametrize("view", ["nested", "lines", "signal", "outcomes"])
def test_the_error_of_the_llse_has_its_length_and_its_mark(view):
    drawn = figure(from_arrays([0, 1, 2], [1, 0, 2]).with_fits(shown=frozenset({"llse"})), view)
    at = places(drawn)
    assert math.dist(at["Y"], at["L[Y|X]"]) ** 2 == pytest.approx(1 / 2)
    assert any(
        (mark.corner == at["L[Y|X]"]).all() and (mark.second == at["Y"]).all() for mark in drawn.right_angles
    )


def test_three_outcomes_too_far_off_for_floats_get_no_false_mark():
    assert_marks_are_right(figure(from_arrays([0, 1, 2], np.array([1, 0, 2]) + 1e15), "outcomes"), 0.005)
    assert "(1001, 1000, 1002)" in places(figure(from_arrays([0, 1, 2], [1001, 1000, 1002]), "outcomes"))


def test_the_angle_of_two_observations_has_their_correlation_for_its_cosine():
    first, other, y = np.random.default_rng(0).normal(size=(3, 50))
    at = places(figure(from_arrays(np.column_stack([first, first + other / 2]), y), "observations"))
    cosine = at["X₁"] @ at["X₂"] / np.linalg.norm(at["X₁"]) / np.linalg.norm(at["X₂"])
    assert cosine == pytest.approx(np.corrcoef(first, first + other / 2)[0, 1])


@given(scatters(fewest=2))
def test_the_bar_splits_the_variance(points):
    law, (x, y) = Outcomes(len(points[0])), columns(*points)
    line, curve, means = law.polynomial(x, y, 1), law.polynomial(x, y, 2), law.conditional(x, y)
    pieces = [
        exact(piece.size) for piece in ladder(analyse(from_arrays(*points).with_fits(grouping="values")))
    ]
    assert pieces == [
        law.covariance(line, line),
        law.mse(curve, line),
        law.mse(means, curve),
        law.mse(y, means),
    ]


@pytest.mark.parametrize(
    ("document", "words"),
    [
        (Document(), "no points"),
        (from_arrays([1], [2]), "one point"),
        (from_arrays([1, 1], [2, 3]), "x never varies"),
        (from_arrays([1, 2], [3, 3]), "y never varies"),
        (from_arrays([1, 2, 3], [0.1, 0.2, 0.3]), "perfect fit"),
        (from_arrays([0, 0, 1, 1], [0, 1, 2, 3]), "coincide"),
    ],
)
def test_degenerate_data_gets_a_plain_sentence(document, words):
    assert words in figure(document, "nested").caption


def test_the_printed_terms_of_pythagoras_add_up():
    whole, parts = (
        figure(from_arrays([0, 1, 2], [1, 0, 4.2]).with_display(digits=2), "lines").identity[1].split(" = ")
    )
    assert round(sum(map(float, parts.split(" + "))), len(whole.partition(".")[2])) == float(whole)
