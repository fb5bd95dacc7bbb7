import itertools

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QListWidget
from pytest import approx

from lse_gui.model.document import Document
from lse_gui.model.modelling import model_document
from lse_gui.model.settings import Variables
from lse_gui.model.table import Column, Table
from lse_gui.views.panel.camera import Camera
from tests.driving import LEFT, Mouse

_NOISE = np.random.default_rng(3).normal(size=(5, 40))
CELLS = {"a": _NOISE[0], "b": _NOISE[0] + 0.4 * _NOISE[1], "c": _NOISE[2]}
CELLS |= {"y": CELLS["a"] + 2 * CELLS["b"] - CELLS["c"] + _NOISE[3], "z": _NOISE[4], "twice": 2 * CELLS["a"]}


def document(x, y="y"):
    return Document(
        Table.of([*map(Column, CELLS)], [*CELLS.values()]), variables=Variables(tuple(x), tuple(y))
    )


def least_squares(x, y="y"):
    return np.linalg.lstsq(np.column_stack([np.ones(40), *map(CELLS.get, x)]), CELLS[y], rcond=None)[0]


def tick(app, side, name):
    listing = app.dialog().findChildren(QListWidget)[side]
    box = listing.visualItemRect(listing.findItems(name, Qt.MatchFlag.MatchExactly)[0])
    QTest.mouseClick(listing.viewport(), LEFT, pos=QPoint(box.left() + 9, box.center().y()))


def shown_plot(app):
    return next(name for name, plot in app.window.plot_area.plots.items() if plot.isVisible())


def test_ticking_a_second_observation_gives_the_plane(open_window):
    app = open_window(document("a"))
    app.pick(app.picker.boxes["x"], "Several")
    tick(app, 0, "a")
    app.answer("OK")
    assert "Tick from 1" in app.dialog().problem.text()
    tick(app, 0, "a")
    tick(app, 0, "b")
    app.answer("OK")
    assert app.line() == approx(least_squares("ab")) and shown_plot(app) == "space"
    assert app.picker.boxes["x"].currentText() == "2: a, b"


def test_the_3d_plot_turns_by_mouse_and_keys_and_keeps_its_names_apart(open_window):
    app = open_window(document("ab"), (1024, 730))
    space = app.window.plot_area.plots["space"]
    start = space.angles()
    Mouse(space).drag((200, 200), (240, 200))
    assert space.angles()[0] > start[0] and space.angles()[1] == start[1]
    space.setFocus()
    for _ in range(12):
        app.key(*["Right"] * 5)
        texts = space.drawing.texts
        assert {"X₁ = a", "X₂ = b", "Y", "LLSE"} <= {text for text, _ in texts}
        assert all(QRectF(space.rect()).contains(box) for _, box in texts)
        assert not any(one.intersects(other) for (_, one), (_, other) in itertools.combinations(texts, 2))
    app.key("Home")
    assert space.angles() == start


@pytest.mark.parametrize("sign", [1, -1])
def test_correlated_observations_are_not_seen_end_on(open_window, sign):
    model = f"Y ~ Normal(0, 3)\nA ~ Normal(Y, 1)\nB ~ Normal({sign}*Y, 1)"
    app = open_window(model_document(model, "Sensors", ("A", "B"), ("Y",)))
    along_the_cloud = np.array([1, sign, 0]) / 2**0.5
    assert abs(Camera(app.window.plot_area.plots["space"].angles()).turned(along_the_cloud)[0]) > 0.8


def test_a_plane_that_rises_with_both_observations_rises_to_the_right(open_window):
    space = open_window(document("ab")).window.plot_area.plots["space"]
    assert (Camera(space.angles()).turned(np.eye(3)[:2])[:, 0] > 0).all()


def test_with_three_observations_each_plot_and_target_can_be_chosen(open_window):
    app = open_window(document("abc", "yz"))
    area = app.window.plot_area
    assert shown_plot(app) == "predicted" and "LLSE" in area.plots["predicted"].accessibleDescription()
    app.pick(area.target, "Target: z")
    assert "Y₂ = z" in [text for text, _ in area.plots["predicted"].drawing.texts]
    assert app.line() == approx(least_squares("abc", "z"))
    app.pick(area.which, "Against c")
    assert shown_plot(app) == "observation" and app.document.variables.x_name == "c"
    headings = [app.tab("data").cells.headerData(i, Qt.Orientation.Horizontal) for i in (2, 4)]
    assert headings == ["X₃ = c", "Y₂ = z"]


def test_observations_are_taken_in_any_order(open_window):
    app = open_window(document("abc"))
    panel = app.window.panel
    app.pick(panel.view, "One at a time")
    app.pick(panel.first, "X₃")
    app.press(panel.earlier)
    assert app.document.variables.x == ("a", "c", "b") and app.line() == approx(least_squares("acb"))


def test_the_working_has_the_matrices_and_names_a_singular_one(open_window):
    app = open_window(document(["a", "twice"]))
    tab = app.tab("working")
    app.press(tab.copy)
    latex = QGuiApplication.clipboard().text()
    assert r"\Sigma _{YX}" in latex and "singular" in latex
    intercept, slope, redundant = app.line()
    assert [intercept, slope + 2 * redundant] == approx(least_squares("a"))


def test_the_experiments_say_that_they_need_one_observation(open_window):
    app = open_window(document("ab"))
    tab = app.tab("experiments")
    app.click_item(tab.list, tab.list.model().index(1, 0))
    assert app.document.experiment.name == "none" and "single observation" in tab.about.item(1).text()
