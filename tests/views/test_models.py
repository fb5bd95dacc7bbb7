from fractions import Fraction

import pytest
from PySide6.QtWidgets import QPushButton, QTextBrowser
from pytest import approx

from lse_gui.laws import region_of, table_of
from lse_gui.model.modelling import dials, model_document, starting_points

CHANNEL = "alpha = 2  # 0 to 4\nY ~ Normal(0, 1)\nZ ~ Normal(0, 1)\nX = alpha*Y + Z"
TABLE = "(X, Y) ~ Table((0, 0, 1/2), (1, 0, 1/4), (1, 2, 1/4))"
SQUARE = "(X, Y) ~ Region((0, 0), (4, 0), (4, 4), (0, 4))"


@pytest.fixture
def open_model(open_window):
    def opened(text):
        app = open_window(model_document(text, "Problem").with_display(x_range=(-2, 7), y_range=(-2, 7)))
        return app, app.tab("model")

    return opened


def grid(tab):
    cells = tab.chances
    return [[cells.index(r, c).data() for c in range(cells.columnCount())] for r in range(cells.rowCount())]


def entries(app):
    return {(x, y): chance for x, y, chance in table_of(app.document.model)}


def test_every_starting_point_opens_with_its_answers(open_window):
    app = open_window()
    tab = app.tab("model")
    app.press(next(b for b in tab.findChildren(QPushButton) if b.text() == "A noisy channel"))
    assert "L[Y|X] = 0.4 X,   MSE 0.2" in tab.answers.text()
    for action in tab.starters.menu().actions():
        action.trigger()
        app.settle()
        assert tab.editor.toPlainText() == starting_points()[action.text()] and "llse" in app.analysis.fits


def test_typing_updates_the_fits_after_a_pause(open_model, qtbot):
    app, tab = open_model(CHANNEL)
    tab.editor.setFocus()
    app.key("Ctrl+A")
    app.type("X ~ Uniform(0, 1)\nY = X + X^2")
    qtbot.waitUntil(lambda: app.document.model.endswith("X^2"))
    app.settle()
    assert app.line() == approx([-1 / 6, 2]) and "MSE 0.005556" in tab.answers.text()
    assert not tab.dials.sliders[0].isVisible()


def test_a_mistake_is_marked_on_its_line_and_the_last_picture_stays(open_model):
    app, tab = open_model(CHANNEL)
    app.type_into(tab.editor, "X ~ Uniform(0, 1)\nY ~ Nromal(X, 1)")
    assert "Line 2" in tab.problem.text() and "Normal" in tab.problem.text() and tab.problem.isVisible()
    assert [mark.cursor.blockNumber() for mark in tab.editor.extraSelections()] == [1]
    assert app.line() == approx([0, 0.4]) and not tab.dials.isEnabled()
    app.tab("fits")
    assert "Nromal" in app.tab("model").editor.toPlainText()
    while app.session.history.undo_label:
        app.key("Ctrl+Z")
    assert tab.editor.toPlainText() == CHANNEL and not tab.problem.isVisible()


def test_what_a_model_does_not_determine_is_said(open_model):
    _, tab = open_model("(X, Y) ~ Moments((2, 5), ((4, 3), (3, 9)))")
    line, parabola, conditional = tab.answers.text().splitlines()
    assert line == "L[Y|X] = 3.5 + 0.75 X,   MSE 6.75"
    assert parabola.startswith("QLSE: ") and conditional.startswith("MMSE: ")


def test_a_slider_rewrites_its_line_in_one_undo_step(open_model):
    app, tab = open_model(CHANNEL)
    app.slide(tab.dials.sliders[0], 1)
    assert tab.editor.toPlainText().startswith("alpha = 4  # 0 to 4") and app.line() == approx([0, 4 / 17])
    app.key("Ctrl+Z")
    assert app.document.model == CHANNEL
    tab.dials.sliders[0].setFocus()
    app.key("Home")
    assert app.line() == approx([0, 0]) and tab.dials.sliders[0].accessibleName() == "alpha"


def test_a_count_slides_by_whole_numbers():
    count, chance = dials("n = 3\np = 0.5\nX ~ Binomial(n, p)\nY = X^2")
    assert count.step == 1 and (chance.low, chance.high, chance.step) == (0, 1, 0.01)


def test_any_variable_can_be_the_target(open_model):
    app, _ = open_model(CHANNEL)
    app.pick(app.picker.boxes["y"], "Z")
    assert app.line() == approx([0, 1 / 5])


def test_the_table_shows_marginals_and_normalises(open_model):
    app, tab = open_model(TABLE)
    assert grid(tab) == [
        ["Y \\ X", "0", "1", "+", "P(Y)"],
        ["2", "0", "1/4", "", "1/4"],
        ["0", "1/2", "1/4", "", "3/4"],
        ["+", "", "", "", ""],
        ["P(X)", "1/2", "1/2", "", "1"],
    ]
    app.click_item(tab.table, tab.chances.index(1, 1))
    app.type("1/4\n")
    assert "5/4" in tab.problem.text() and grid(tab)[-1][-1] == "5/4" and app.document.model == TABLE
    app.press(tab.normalise)
    fifth = Fraction(1, 5)
    assert entries(app) == {(0, 0): 2 * fifth, (1, 0): fifth, (1, 2): fifth, (0, 2): fifth}
    assert not tab.problem.isVisible()


def test_the_table_s_values_are_added_changed_and_removed(open_model):
    app, tab = open_model(TABLE)
    app.edit_cell(tab.table, 0, 3, "5")
    app.edit_cell(tab.table, 1, 0, "-1.5")
    assert grid(tab)[0][1:4] == ["0", "1", "5"] and entries(app)[1, -1.5] == Fraction(1, 4)
    app.edit_cell(tab.table, 0, 3, "")
    assert {x for x, _ in entries(app)} == {0, 1}
    before = app.document
    app.edit_cell(tab.table, 1, 1, "1/0")
    assert app.document is before and "no number or fraction" in app.said[-1]


def test_a_disc_is_dragged_resized_added_and_erased(open_model):
    app, tab = open_model(TABLE)
    app.menu("Snap to Grid")
    app.drag((1, 2), (3, 4))
    assert entries(app)[3, 4] == Fraction(1, 4) and grid(tab)[0][1:4] == ["0", "1", "3"]
    rim = [handle for handle in app.window.scatter.stage.handles if handle[0] == "Resize a mass"][-1]
    app.drag((rim.x, rim.y), (3 + (rim.x - 3) * 1.4, 4 + (rim.y - 4) * 1.4))
    chances = entries(app)
    assert float(chances[3, 4]) == approx(1.4**2 / 4, abs=0.03) and chances[0, 0] == 2 * chances[1, 0]
    app.menu("Point")
    app.click(5, 1)
    assert entries(app)[5, 1] == Fraction(1, 4) and sum(entries(app).values()) == 1
    app.menu("Erase")
    app.click(5, 1)
    assert entries(app) == chances


def test_a_polygon_is_reshaped_and_never_crosses_itself(open_model):
    app, tab = open_model(SQUARE)
    app.menu("Snap to Grid")
    app.menu("Erase")
    app.click(0, 4)
    assert app.line() == approx([0, 1 / 2]) and tab.editor.toPlainText() == app.document.model
    app.click(0, 0)
    assert "three corners" in app.said[-1]
    app.menu("Point")
    app.click(1, 5)
    assert [tuple(corner) for corner in region_of(app.document.model)] in (
        [(1, 5), (0, 0), (4, 0), (4, 4)],
        [(0, 0), (4, 0), (4, 4), (1, 5)],
    )
    app.menu("Move")
    app.drag((1, 5), (0, 4))
    assert app.line() == approx([2, 0])
    app.drag((0, 4), (2, -1), steps=1)
    assert app.line() == approx([2, 0]) and app.document.draft is None


def test_the_marker_slices_a_model(open_window):
    triangle = model_document("(X, Y) ~ Region((0, 0), (4, 0), (4, 4))", "Triangle")
    app = open_window(triangle.with_fits(shown=frozenset({"mmse"})).with_display(predict_at=(1.0,)))
    marker = next(handle for handle in app.window.scatter.stage.handles if handle.x == 1)
    app.drag((marker.x, marker.y), (3, marker.y))
    (at,) = app.document.display.predict_at
    numbers = [float(text) for text, _ in app.drawn_texts()["scatter"] if text[0].isdigit()]
    assert at == approx(3, abs=0.02) and approx(at / 2, abs=0.01) in numbers


def test_the_reference_stays_open_beside_the_text(open_model):
    app, tab = open_model(CHANNEL)
    app.press(next(b for b in tab.corner.findChildren(QPushButton) if b.text() == "Reference"))
    assert "Normal(mean, sd)" in app.dialog().findChild(QTextBrowser).toPlainText()
    assert not app.dialog().isModal()
