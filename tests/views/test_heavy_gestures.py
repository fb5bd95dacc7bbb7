"""Gestures on many rows, whose frames are worked out in the background while input queues up."""

import threading
import time
from contextlib import contextmanager
from itertools import pairwise

import numpy as np
import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QSlider

from lse_gui.files.documents import load_document
from lse_gui.model import cost
from lse_gui.model.from_arrays import from_arrays
from lse_gui.model.modelling import model_document
from lse_gui.model.table import RowState
from lse_gui.views import session
from lse_gui.views.backlog import PATIENCE
from tests.driving import LEFT, NO_KEYS, Mouse

X, Y = np.random.default_rng(0).uniform(0, 10, (2, 40_000))


@pytest.fixture
def app(open_window):
    return open_window(from_arrays(X, Y).with_display(x_range=(-1, 11), y_range=(-1, 11)))


@pytest.fixture
def stalled(monkeypatch):
    """Inside it no analysis on the worker ends, as if the table were far larger."""
    go, prepare = threading.Event(), session.prepared
    go.set()
    monkeypatch.setattr(session, "prepared", lambda analysis: go.wait(30) and prepare(analysis))

    @contextmanager
    def stall():
        go.clear()
        try:
            yield
        finally:
            go.set()

    return stall


@pytest.fixture
def slow(monkeypatch):
    """Every analysis on the worker takes longer than the window waits."""
    prepare = session.prepared
    monkeypatch.setattr(session, "prepared", lambda analysis: time.sleep(2 * PATIENCE) or prepare(analysis))


def stroke(app, *corners, let_go=True):
    app.mouse.press(app.pixel(*corners[0]))
    for corner in corners[1:]:
        app.mouse.move(app.pixel(*corner))
    if let_go:
        app.mouse.release(app.pixel(*corners[-1]))


def press_key(app, sequence):
    QTest.keySequence(app.window.scatter, QKeySequence(sequence))


def erased(document):
    return document.table.states() == RowState.ERASED


def pixels_from(app, *corners):
    """Each row's distance from a stroke, by brute force along it."""
    low, high = np.array(app.pixel(0, 0)), np.array(app.pixel(10, 10))
    path = np.concatenate([np.linspace(a, b, 200) for a, b in pairwise(corners)])
    across, down = (high - low) / 10
    return np.min([np.hypot((X - x) * across, (Y - y) * down) for x, y in path], axis=0)


def test_an_eraser_that_runs_ahead_of_the_fits_still_takes_its_whole_path(app, stalled):
    corners = (1, 1), (1, 9), (9, 9), (9, 1)
    app.key("E")
    with stalled():
        stroke(app, *corners)
        assert app.session.worker.busy and not erased(app.document).any()
    app.settle()
    distances, gone = pixels_from(app, *corners), erased(app.document)
    radius = app.window.scatter.toolbox.radius
    assert gone[distances < radius - 0.1].all() and not gone[distances > radius + 0.1].any()
    assert app.line() == pytest.approx(np.polyfit(X[~gone], Y[~gone], 1)[::-1], abs=1e-11)
    app.key("Ctrl+Z")
    assert not erased(app.document).any() and not app.session.history.undo_label


def test_keys_and_strokes_that_follow_a_slow_stroke_happen_in_their_order(app, slow):
    app.key("E")
    stroke(app, (1, 1), (3, 1))
    stroke(app, (7, 8), (9, 8))
    assert app.session.backlog.is_behind
    for sequence in ("Ctrl+Z", "Ctrl+Z", "Ctrl+Y", "P"):
        press_key(app, sequence)
    stroke(app, (5, 5))
    app.settle()
    assert app.document.table.size == len(X) + 1 and Y[erased(app.document)[:-1]].max() < 3


def test_what_is_typed_or_clicked_elsewhere_waits_for_a_slow_stroke(app, slow):
    box = app.tab("fits").at
    app.key("E")
    stroke(app, (1, 1), (3, 1))
    box.setFocus()
    QTest.keyClicks(box, "4")
    QTest.keyClick(box, Qt.Key.Key_Return)
    tab = app.tab("data")
    stroke(app, (7, 8), (9, 8))
    for line, then in ((0, tab.exclude), (2, None)):
        QTest.mouseClick(
            tab.table.viewport(), LEFT, pos=tab.table.visualRect(tab.cells.index(line, 0)).center()
        )
        if then:
            QTest.mouseClick(then, LEFT)
    app.settle()
    assert app.document.display.predict_at == (4,) and Y[erased(app.document)].max() > 8
    assert np.flatnonzero(app.document.table.states() == RowState.EXCLUDED).tolist() == [0]


def test_a_stroke_is_left_out_if_the_picture_moves_while_it_waits(app, stalled):
    app.key("E")
    with stalled():
        stroke(app, (1, 1), (3, 1))
        app.mouse.drag(app.pixel(5, 5), app.pixel(8, 5), Qt.MouseButton.RightButton)
        stroke(app, (8, 8))
    app.settle()
    assert Y[erased(app.document)].max() < 3 and "left out" in app.said[-1]


def test_each_arrow_key_counts_but_a_held_one_does_not_pile_up(app, slow):
    app.session.select(np.array([0]))
    for _ in range(3):
        press_key(app, "Up")
    held = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_Up, NO_KEYS, "", True)
    QApplication.sendEvent(app.window.scatter, held)
    app.settle()
    risen = app.pixel(0, Y[0])[1] - app.pixel(0, app.document.table.cells(1)[0])[1]
    assert risen == pytest.approx(15, abs=1)


def test_escape_gives_up_only_the_last_of_the_waiting_strokes(app, stalled):
    app.key("E")
    with stalled():
        stroke(app, (1, 1), (3, 1))
        stroke(app, (1, 5), (3, 5))
        stroke(app, (1, 9), (3, 9), let_go=False)
        press_key(app, "Escape")
        app.mouse.release(app.pixel(5, 9))
    app.settle()
    assert 5 < Y[erased(app.document)].max() < 7 and Y[erased(app.document)].min() < 1


def test_cancelling_a_slow_undo_takes_back_only_that_undo(app, stalled, qtbot, monkeypatch):
    monkeypatch.setattr(cost, "_SLOW_CELLS", 0)
    app.key("E")
    app.click(2, 2)
    app.click(8, 8)
    both = app.document.table
    with stalled():
        press_key(app, "Ctrl+Z")
        qtbot.waitUntil(app.window.status.cancel.isVisible)
        QTest.mouseClick(app.window.status.cancel, LEFT)
    app.settle()
    assert app.document.table is both and not app.session.history.redo_label


def test_new_rows_can_be_typed_faster_than_they_are_fitted(app, stalled, monkeypatch):
    monkeypatch.setattr(cost, "_SLOW_CELLS", 0)
    tab = app.tab("data")
    tab.table.setFocus()
    app.click_item(tab.table, tab.cells.index(len(X), 0))
    with stalled():
        app.type("1\t2\n3\t4\n")
    app.settle()
    assert app.points() == [*zip(X, Y, strict=True), (1, 2), (3, 4)]


def test_many_dragged_rows_land_where_they_were_let_go(app, stalled):
    app.key("Ctrl+A")
    with stalled():
        stroke(app, (5, 5), (6, 4), (7, 7), (6, 5.5))
    app.settle()
    assert app.session.history.undo_label == "Move 40,000 points"
    for column, (before, by) in enumerate(((X, 1), (Y, 0.5))):
        moved = app.document.table.cells(column) - before
        assert np.ptp(moved) < 1e-9 and moved[0] == pytest.approx(by, abs=0.02)


@pytest.mark.parametrize("how", ["escape", "cancel"])
@pytest.mark.parametrize("let_go", [False, True])
def test_a_slow_stroke_can_be_given_up_without_losing_the_step_before(app, stalled, qtbot, how, let_go):
    app.key("E")
    app.click(5, 5)
    before, size = app.document, app.window.scatter.size()
    with stalled():
        stroke(app, (1, 1), (9, 1), let_go=let_go)
        qtbot.waitUntil(app.window.status.cancel.isVisible)
        QApplication.processEvents()
        assert app.window.scatter.size() == size
        press_key(app, "Escape") if how == "escape" else QTest.mouseClick(app.window.status.cancel, LEFT)
        app.mouse.move(app.pixel(9, 9))
        app.mouse.release(app.pixel(9, 9))
    app.settle()
    assert app.document.table is before.table and app.analysis.document.table is before.table
    assert app.session.history.undo_label == "Erase" and not app.session.history.in_gesture


def test_a_save_straight_after_a_slow_stroke_holds_all_of_it(app, slow, tmp_path):
    app.window.keeper.path = tmp_path / "work.lse"
    app.key("E")
    stroke(app, (1, 1), (9, 1))
    press_key(app, "Ctrl+S")
    app.settle()
    assert X[erased(load_document(tmp_path / "work.lse"))].max() > 9 and not app.window.keeper.unsaved


def test_a_press_takes_the_nearest_of_a_crowd(app):
    low, high = np.array(app.pixel(0, 0)), np.array(app.pixel(10, 10))
    for x, y in np.random.default_rng(1).uniform(0, 10, (5, 2)):
        app.key("Escape")
        app.click(x, y)
        distances = np.hypot(*((np.column_stack([X, Y]) - [x, y]) * (high - low)).T)
        assert app.session.selection.tolist() == [distances.argmin()]


def test_the_picture_follows_rows_that_are_erased_moved_and_excluded(app):
    app.key("E")
    app.drag((1, 1), (3, 1))
    app.key("M")
    app.drag((-0.9, 10.9), (2, 7))
    app.drag((1, 9), (4, 8))
    app.key("Escape")
    app.drag((10.9, 10.9), (6, 2))
    app.key("X")
    table, view = app.document.table, app.window.scatter.stage.viewport
    resting, _, excluded = (points.cloud for points in app.window.scatter.all_points)
    for cloud, state in ((resting, RowState.INCLUDED), (excluded, RowState.EXCLUDED)):
        x, y = (table.cells(i)[table.states() == state] for i in (0, 1))
        cells = ((11 - y) / 12 * view.height // 2).astype(int), ((x + 1) / 12 * view.width // 2).astype(int)
        expected = np.zeros_like(cloud.counts)
        np.add.at(expected, cells, 1)
        assert cloud.counts.sum() == len(x) and np.abs(cloud.counts - expected).sum() <= 0.002 * len(x)


def test_a_column_of_the_table_before_is_refused_while_the_next_is_worked_out(app, stalled):
    weights = app.tab("data").weights
    wide = from_arrays(np.column_stack([X[:50] ** k for k in range(1, 7)]), Y[:50])
    with stalled():
        app.window.keeper.start(wide)
        weights.activated.emit(weights.findText("Weigh by x"))
    app.settle()
    assert app.said == ["There is no longer anything named x."] and app.document.variables.weights is None


def test_a_turn_of_the_panel_outlasts_the_analysis_that_it_came_during(open_window, stalled):
    app = open_window(model_document("a = 1\nX ~ Uniform(0, 1)\nY = a*X^2", "A parabola"))
    slider = next(each for each in app.tab("model").findChildren(QSlider) if each.isVisible())
    app.slide(slider, 0.8, let_go=False)
    with stalled():
        Mouse(slider).release((0, 0))
        Mouse(app.window.panel.canvas).drag((200, 200), (260, 200))
    app.settle()
    assert app.analysis.display.camera == app.document.display.camera is not None


def test_undo_and_redo_go_through_every_step_of_a_large_table(app):
    app.key("E")
    counts = [len(X)]
    for place in (2, 5, 8):
        app.click(place, place)
        counts.append(app.analysis.sampled.count)
    for sequence, expected in (
        ("Ctrl+Z", counts[-2::-1]),
        ("Ctrl+Y", counts[1:]),
        ("Ctrl+Z", counts[-2::-1]),
    ):
        for count in expected:
            app.key(sequence)
            assert app.analysis.sampled.count == count == (~erased(app.document)).sum()
    assert not app.window.keeper.unsaved


def test_the_lesson_tab_and_the_prediction_keep_up_with_the_document(app, stalled, monkeypatch):
    monkeypatch.setattr(cost, "_SLOW_CELLS", 0)
    app.session.look(tab="lesson")
    app.press((tab := app.tab("lesson")).add)
    app.session.commit(from_arrays(np.column_stack([X, X**2]), Y).with_display(tab="lesson"), "Edit")
    app.settle()
    with stalled():
        press_key(app, "Ctrl+Z")
        assert tab.list.count() == 1
        box = app.window.deck.page("fits").at
        box.setText("4")
        QTest.keyClick(box, Qt.Key.Key_Return)
    app.settle()
    assert app.analysis.display.predict_at == (4,)
