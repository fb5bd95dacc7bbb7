"""The scatter's tools, through real mouse and key events."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from lse_gui.model.example import blank
from lse_gui.model.from_arrays import from_arrays
from lse_gui.model.modelling import model_document
from tests.driving import NO_BUTTON, NO_KEYS

POINTS = [(1, 2), (3, 5), (5, 4), (7, 8), (9, 6)]


def framed(x, y):
    return from_arrays(x, y).with_display(x_range=(0, 10), y_range=(0, 10))


@pytest.fixture
def five(open_window):
    return open_window(framed(*zip(*POINTS, strict=True)))


def near(points):
    return pytest.approx(np.array(points), abs=0.03)


def assert_fits_every_point(driver):
    x, y = np.array(driver.points()).T
    for key, degree in (("llse", 1), ("qlse", 2)):
        found = [float(c) for c in driver.analysis.require(key).polynomials[0].coefficients]
        assert found == pytest.approx(np.polyfit(x, y, degree)[::-1], abs=1e-9)


def colour_at(driver, x, y):
    return driver.window.scatter.grab().toImage().pixelColor(*map(int, driver.pixel(x, y)))


def shown(driver):
    return " ".join(text for text, _ in driver.drawn_texts()["scatter"])


def test_it_opens_on_an_example_with_three_fits_and_a_hint(open_window):
    driver = open_window()
    assert all(word in shown(driver) for word in ("LLSE", "QLSE", "MMSE", "drag any point"))
    assert len(driver.figure.right_angles) == 3


def test_the_fits_and_the_panel_follow_a_drag_before_it_ends(five):
    before, camera, ranges = five.read_out(), five.window.panel.canvas.camera.angles, five.document.display
    five.drag((5, 4), (5.5, 1), let_go=False)
    assert sorted(five.points()) == near([(1, 2), (3, 5), (5.5, 1), (7, 8), (9, 6)])
    assert_fits_every_point(five)
    assert five.read_out() != before
    y = next(point.position for point in five.figure.points if "Y" in point.label.split(" = "))
    assert np.linalg.norm(y) == pytest.approx(np.std([y for _, y in five.points()]))
    assert (five.window.panel.canvas.camera.angles, five.document.display) == (camera, ranges)


def test_a_drag_is_one_undo_step(five):
    five.drag((5, 4), (6, 1))
    moved = five.points()
    five.key("Ctrl+Z")
    assert five.points() == POINTS and not five.session.history.undo_label
    five.key("Ctrl+Y")
    assert five.points() == moved != POINTS


def test_escape_gives_up_a_drag(five):
    five.drag((5, 4), (6, 1), let_go=False)
    five.key("Escape")
    five.mouse.release(five.pixel(6, 1))
    assert five.points() == POINTS and not five.session.history.undo_label


def test_a_box_takes_several_points_and_they_move_together(five):
    five.drag((0.5, 1), (4, 6))
    assert five.session.selection.tolist() == [0, 1]
    five.drag((3, 5), (4, 7))
    assert five.points() == near([(2, 4), (4, 7), *POINTS[2:]])


def test_selected_points_are_excluded_brought_back_and_erased(five):
    five.drag((0.5, 1), (4, 6))
    five.key("X")
    assert five.points() == POINTS[2:] and "3 of 5 rows used (2 excluded)" in five.window.status.rows.text()
    five.key("I")
    assert five.points() == POINTS
    five.key("Del")
    assert five.points() == POINTS[2:] and five.window.status.rows.text() == "3 rows used"


def test_clicks_on_a_new_canvas_add_points_in_its_units(open_window):
    driver = open_window(blank((1000, 2000), (-0.01, 0.01)))
    driver.click(1200, 0.005)
    driver.click(1900, -0.002)
    assert np.array(driver.points()) == pytest.approx(np.array([(1200, 0.005), (1900, -0.002)]), rel=0.02)


def test_points_snap_to_the_grid(open_window):
    driver = open_window(blank())
    driver.key("G")
    driver.click(3.04, 5.93)
    assert driver.points() == [(3, 6)]


def test_the_brush_sprays_along_its_stroke_and_its_density_counts(open_window):
    driver = open_window(blank())
    driver.key("B")
    driver.drag((2, 5), (8, 5))
    x, y = np.array(driver.points()).T
    assert len(x) > 20 and np.abs(y - 5).max() < 1 and x.min() < 3 and x.max() > 7
    assert_fits_every_point(driver)
    driver.key("Ctrl+Z")
    assert not driver.points()
    driver.window.brush_options.density_slider.setFocus()
    driver.key("End")
    driver.drag((2, 5), (8, 5))
    assert len(driver.points()) > 5 * len(x)


def test_a_quick_stroke_erases_everything_that_it_passes(five):
    five.key("E")
    five.drag((0.2, 0.8), (5.4, 8.6), steps=1)
    assert five.points() == POINTS[2:]
    five.menu("Clear")
    assert not five.points() and "no points" in five.figure.caption
    five.key("Ctrl+Z", "Ctrl+Z")
    assert five.points() == POINTS


def test_pan_zoom_and_fit_to_data(five):
    five.drag((5, 5), (7, 5), button=Qt.MouseButton.RightButton)
    assert five.window.scatter.plotItem.vb.viewRange()[0] == pytest.approx([-2, 8], abs=0.02)
    at, plot = QPointF(*five.pixel(3, 5)), five.window.scatter.viewport()
    turn = QWheelEvent(
        at,
        plot.mapToGlobal(at),
        QPoint(),
        QPoint(0, 240),
        NO_BUTTON,
        NO_KEYS,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(plot, turn)
    five.settle()
    assert np.ptp(five.document.display.x_range) < 8 and five.pixel(3, 5) == pytest.approx(
        at.toTuple(), abs=8
    )
    five.key("F")
    assert (
        five.document.display.x_range == pytest.approx((0.36, 9.64)) and not five.session.history.undo_label
    )


def test_the_keyboard_chooses_and_moves_a_point(five):
    five.key(".", ".", "Up", "Up")
    (x, y), others = five.points()[1], five.points()[::2]
    assert x == 3 and 5 < y < 5.5 and others == POINTS[::2]


def test_hovering_gives_the_count_behind_a_mean_and_links_a_residual_to_the_panel(open_window):
    driver = open_window(framed([2, 2, 2, 6, 6], [1, 2, 9, 3, 8]))
    driver.mouse.move(driver.pixel(2, 4))
    assert "mean 4 of 3 rows" in shown(driver)
    driver.mouse.move(driver.pixel(2, 9))
    assert "residual 5" in shown(driver) and driver.session.highlight == "llse"


def test_the_line_is_painted_where_pyqtgraph_puts_its_values(five):
    five.key("3", "5")
    assert colour_at(five, 2, 3.35).name() == five.session.theme.colour("llse").name()


def test_residual_squares_are_square(five):
    five.key("3", "5", "R", "R")
    side = five.pixel(7, 6.1)[1] - five.pixel(7, 8)[1]
    image, (left, top) = five.window.scatter.grab().toImage(), five.pixel(7, 8)
    inside, outside = (image.pixelColor(round(left + side + step), round(top + 6)) for step in (-3, 3))
    assert inside.blue() - inside.red() > 10 > outside.blue() - outside.red()


def test_among_many_points_a_lone_one_shows_and_can_be_dragged(open_window):
    x, y = np.random.default_rng(0).normal(3, 0.4, (2, 100_000))
    driver = open_window(framed([*x, 8.3], [*y, 8.6]))
    assert colour_at(driver, 8.3, 8.6).lightness() < 200
    driver.drag((8.3, 8.6), (6.3, 9.3))
    assert colour_at(driver, 6.3, 9.3).lightness() < 200 < colour_at(driver, 8.3, 8.6).lightness()
    assert_fits_every_point(driver)
    driver.key("E")
    driver.drag((3, 2.5), (3, 3.5))
    assert 1000 < len(driver.points()) < 60_000
    assert_fits_every_point(driver)


def test_bins_hold_still_during_a_drag(open_window):
    x = np.linspace(1, 8, 60)
    driver = open_window(framed(x, x))
    bins = driver.analysis.bins
    driver.drag((8, 8), (9.5, 5), let_go=False)
    assert driver.analysis.bins == bins
    driver.mouse.release(driver.pixel(9.5, 5))
    assert driver.analysis.bins.high == pytest.approx(9.5, abs=0.03)


def test_erasing_among_many_blocks_updates_the_fits_and_the_picture_before_the_release(open_window):
    x, y = np.random.default_rng(0).uniform(1, 9, (2, 150_000))
    driver = open_window(framed(x, y))
    driver.key("E", "5")
    driver.drag((2, 7), (3, 7), let_go=False)
    assert colour_at(driver, 2.5, 7.1).lightness() > 230
    assert_fits_every_point(driver)
    driver.mouse.release(driver.pixel(3, 7))
    driver.settle()
    assert 140_000 < len(driver.points()) < 149_000
    assert_fits_every_point(driver)


def test_curves_that_coincide_share_a_label(open_window):
    driver = open_window(framed([1, 1, 5, 5], [1, 2, 6, 7]))
    assert "LLSE = QLSE" in shown(driver)


def test_a_model_keeps_its_conditional_mean_through_a_pan(open_window):
    text = "X ~ Uniform(0, 30)\nZ ~ Normal(0, 1)\nY = 5 + 3*sin(X) + Z"
    document = model_document(text, "").with_fits(shown=frozenset({"mmse"}))
    driver = open_window(document.with_display(x_range=(0, 10), y_range=(0, 10), tab="fits"))
    driver.drag((8, 5), (2, 5), button=Qt.MouseButton.RightButton)
    assert colour_at(driver, 14, 5 + 3 * np.sin(14)).name() == driver.session.theme.colour("mmse").name()


@pytest.mark.parametrize("tool", "PB")
@pytest.mark.parametrize("shape", [(1, 2), (2, 1)])
def test_no_point_is_drawn_that_would_lack_a_variable(open_window, tool, shape):
    x, y = (np.random.default_rng(0).uniform(1, 9, (6, count)) for count in shape)
    driver = open_window(framed(x, y).with_display(plot="observation"))
    driver.key(tool)
    driver.click(5, 5)
    assert driver.document.table.size == 6 and "would lack" in driver.window.status.message.whole


def test_select_all_takes_the_rows_of_the_plot_that_is_showing(five):
    x = np.random.default_rng(0).normal(size=(3, 2))
    five.window.keeper.start(from_arrays(x, [1, 2, 3]))
    five.menu("Select All")
    assert five.session.selection.tolist() == [0, 1, 2]


def test_a_press_on_a_picture_that_is_about_to_be_replaced_does_nothing(five):
    text = "A ~ Normal(0, 1)\nB ~ Uniform(0, 1)\nY = A*B"
    place = five.pixel(5, 4)
    five.window.keeper.start(model_document(text, "", ("A", "B"), ("Y",)))
    five.mouse.click(place)
    assert five.document.model == text and not len(five.session.selection)


def test_the_points_are_drawn_afresh_for_a_screen_of_another_scale(tmp_path):
    screens = [
        {
            "name": str(i),
            "x": 2000 * i,
            "width": 1400 * (i + 1),
            "height": 900 * (i + 1),
            "logicalDpi": 96 * (i + 1),
        }
        for i in (0, 1)
    ]
    (tmp_path / "screens.json").write_text(json.dumps({"screens": screens}))
    script = """
import lse_gui
from lse_gui.views.snapshot import settle
window = lse_gui.show([1, 2, 3], [1, 3, 2], block=False)
for screen in sorted(window.screen().virtualSiblings(), key=lambda screen: screen.name()):
    window.windowHandle().setScreen(screen)
    window.move(screen.geometry().topLeft())
    settle(window)
    print(window.scatter.resting.picture.devicePixelRatio())
window.close()
"""
    settings = os.environ | {"QT_QPA_PLATFORM": "offscreen:configfile=screens.json"}
    ran = subprocess.run(
        [sys.executable, "-c", script], env=settings, cwd=tmp_path, capture_output=True, text=True
    )
    assert ran.stdout.split() == ["1.0", "2.0"], ran.stderr


def test_a_point_dragged_to_a_weight_below_zero_is_left_out(open_window):
    document = framed(*zip(*POINTS, strict=True)).with_variables(weights="y").with_display(y_range=(-5, 10))
    driver = open_window(document)
    driver.drag((5, 4), (5, -2), let_go=False)
    assert driver.points() == POINTS[:2] + POINTS[3:]
