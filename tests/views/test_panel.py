"""The projection panel and the read-out, through real events."""

from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QRectF

from lse_gui.model.figures.catalogue import offered_views
from lse_gui.model.from_arrays import from_arrays
from tests.driving import Mouse

RANDOM = np.random.default_rng(0)
X, NOISE = RANDOM.integers(0, 8, 80), RANDOM.normal(size=80)
AWKWARD = {
    "heights": (170 + X, 70 + X + NOISE),
    "almost perfect": (X, X + 1e-4 * NOISE),
    "unrelated": (X, NOISE),
    "a parabola": (X, (X - 3.5) ** 2 + NOISE),
    "tiny and huge": (1e-90 * X, 1e90 * (X + NOISE)),
    "continuous": (NOISE, NOISE**3 + X),
    "three points": ([0, 1, 2], [1, 0, 2]),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_every_view_keeps_its_vectors_legible_and_its_labels_apart(open_window, name):
    driver = open_window(from_arrays(*AWKWARD[name]), (1024, 768))
    canvas = driver.window.panel.canvas
    for _ in offered_views(driver.analysis):
        for segment in driver.figure.segments:
            along = segment.end - segment.start
            assert np.linalg.norm(canvas.camera.turned(along)) > 0.25 * np.linalg.norm(along)
        assert all(
            canvas.rect().contains(*canvas.camera(p.position).astype(int).tolist())
            for p in driver.figure.points
        )
        for plot, texts in driver.drawn_texts().items():
            for (first, here), (second, there) in combinations(texts, 2):
                assert not here.adjusted(1, 1, -1, -1).intersects(there), (plot, first, second)
        assert all(
            QRectF(canvas.rect()).contains(box) or not text for text, box in driver.drawn_texts()["panel"]
        )
        driver.key("V")


def test_the_mouse_and_the_keys_turn_it_and_home_turns_it_back(open_window):
    driver = open_window()
    canvas = driver.window.panel.canvas
    azimuth, elevation = canvas.camera.angles
    canvas.setFocus()
    Mouse(canvas).drag((200, 200), (240, 220))
    driver.key("Right")
    assert canvas.camera.angles == pytest.approx((azimuth + 24, elevation + 9))
    driver.key("Home")
    assert canvas.camera.angles == (azimuth, elevation)


def test_the_numbers_under_it_are_live(open_window):
    driver = open_window(from_arrays([0, 0, 1, 1, 2, 2], [1, 3, 4, 6, 4, 6]))
    driver.pick(driver.window.panel.view, "Plane of lines")
    assert {"3 = 1.5 + 1.5", "E[error] = 0", "E[error·X] = 0"} <= {
        text for text, _ in driver.drawn_texts()["panel"]
    }
    assert "3 = 1.5 + 1.5" in driver.window.panel.canvas.accessibleDescription()


def test_hovering_over_an_error_shows_its_residuals(open_window):
    driver = open_window()
    canvas = driver.window.panel.canvas
    error = next(s for s in driver.figure.segments if s.kind == "error" and s.role == "mmse")
    before = driver.window.scatter.grab().toImage()
    Mouse(canvas).move(canvas.camera(0.7 * error.start + 0.3 * error.end).tolist())
    assert driver.session.highlight == "mmse" and driver.window.scatter.grab().toImage() != before


def test_rounding_x_to_its_bin_restores_the_nest(open_window):
    driver = open_window(from_arrays(*AWKWARD["continuous"]))
    assert "E[Y | bin of X]" in driver.read_out() and not any(
        "E[Y|X]" in p.label for p in driver.figure.points
    )
    driver.press(driver.window.panel.rounding)
    assert len(driver.figure.right_angles) == 3 and any("E[Y|X]" in p.label for p in driver.figure.points)


def test_the_read_out_follows_its_switches_and_options(open_window):
    driver = open_window(from_arrays([1, 2, 3], [1, 2, 4]))
    fits = driver.window.deck.page("fits")
    assert (
        "L[Y|X] = −0.6667 + 1.5 X 0.05556 0.9643" in driver.read_out()
        and "cov(X, Y) = 1" in driver.read_out()
    )
    driver.press(fits.switches["llse"])
    driver.press(fits.switches["polynomial"])
    driver.press(fits.intercept)
    fits.degree.setFocus()
    driver.key("Down", "Down")
    fits.digits.setFocus()
    driver.key("Up", "Up")
    assert "L[Y|X]" not in driver.read_out() and "P[Y|X] = 1.21429 X" in driver.read_out()


def test_a_prediction_is_marked_when_it_extrapolates(open_window):
    driver = open_window(from_arrays([0, 1, 2], [1, 3, 5]))
    for x, value, outside in (("1.5", "4", False), ("10", "21", True)):
        driver.type_into(driver.window.deck.page("fits").at, x)
        driver.key("Return")
        texts = [text for text, _ in driver.drawn_texts()["scatter"]]
        assert value in texts and any("extrapolated" in text for text in texts) == outside


def test_swapping_estimates_x_from_y(open_window):
    driver = open_window(from_arrays([0, 1, 2], [1, 3, 5]))
    driver.key("W")
    assert "L[Y|X] = −0.5 + 0.5 X" in driver.read_out()
