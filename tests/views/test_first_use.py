"""Things that a newcomer does, which the window must take in its stride."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSlider

from lse_gui.files.demos import sample_document, samples
from lse_gui.files.results import save_fitted
from lse_gui.model.document import Document
from lse_gui.model.example import example
from lse_gui.model.from_arrays import from_arrays
from lse_gui.model.lessons import MATHEMATICS, add_step
from lse_gui.model.modelling import model_document, typed_model
from lse_gui.model.table import Column, Table
from tests.driving import Mouse

TABLE = "(X, Y) ~ Table((0, 0, 1/2), (1, 2, 1/4), (2, 1, 1/4))"


def texts(driver, plot):
    return [text for text, _ in driver.drawn_texts()[plot]]


def working(driver):
    return driver.tab("working").sheet.accessibleDescription()


def test_the_other_convention_reletters_a_model_and_reads_the_next_in_its_letters(open_window):
    driver = open_window(model_document("Y ~ Normal(0, 1)\nX2 ~ Normal(0, 1)\nX = Y + X2", ""))
    driver.menu("Estimate X from Y (Swap the Letters)")
    assert driver.document.model == "X ~ Normal(0, 1)\nX2 ~ Normal(0, 1)\nY = X + X2"
    driver.type_into(driver.tab("model").editor, "X ~ Uniform(0, 1)\nZ ~ Normal(0, 1)\nY = X + Z")
    driver.tab("fits")
    assert "L[X|Y] = 0.4615 + 0.07692 Y" in driver.read_out() and driver.analysis.axis_title("X") == "Y"
    driver.window.scatter.setFocus()
    driver.key("W")
    assert driver.analysis.axis_title("X") == "Y (the model's X)"
    driver.key("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert driver.analysis.axis_title("X") == "X" and driver.document.model.endswith("X = Y + X2")


def test_a_choice_made_on_a_picture_that_is_about_to_be_replaced_is_refused(open_window):
    driver = open_window()
    driver.window.keeper.start(model_document(TABLE, ""))
    QTest.keyClick(driver.window.toolbar.variables.boxes["x"], Qt.Key.Key_Down)
    driver.settle()
    assert driver.document.variables.x == ("X",) and driver.analysis.fits


def test_a_model_with_a_mistake_says_so_everywhere_and_cannot_be_dragged_over(open_window):
    driver = open_window(typed_model(model_document(TABLE, ""), draft := TABLE.replace("1/2", "3/4")))
    driver.drag((1, 2), (1.3, 1.5))
    assert driver.document.draft == draft
    assert "Out of date" in driver.window.status.rows.text() and "Out of date" in working(driver)


def test_a_conditional_mean_that_is_a_line_is_given_as_one(open_window):
    driver = open_window(model_document("(X, Y) ~ Region((0, 0), (1, 0), (1, 1))", ""))
    assert "E[Y|X] = L[Y|X]" in working(driver) and "10⁻" not in working(driver)


def test_a_prediction_takes_a_decimal_comma_and_never_stands_under_another_x(open_window):
    driver = open_window(from_arrays([0, 1, 2], [1, 3, 5]))
    box = driver.window.deck.page("fits").at
    for typed in ("1,5", "soon"):
        driver.type_into(box, typed)
        driver.key("Return")
        assert (box.text(), driver.document.display.predict_at) == ("1.5", (1.5,))
    driver.key("W")
    assert driver.document.variables.x == ("y",)


def test_points_that_only_line_up_with_the_eye_are_not_called_close(open_window):
    driver = open_window()
    Mouse(driver.window.panel.canvas).drag((200, 50), (200, 400))
    assert not any("≈" in text for text in texts(driver, "panel"))


@pytest.mark.parametrize(("answer", "steps"), [("Keep the Lesson", 1), ("Start Afresh", 0)])
def test_a_lesson_can_go_on_with_other_data(open_window, answer, steps):
    driver = open_window(add_step(from_arrays([0, 1, 2], [1, 3, 5])))
    driver.window.keeper.start(other := sample_document(samples()[0]))
    driver.answer(answer)
    assert driver.document.table is other.table and len(driver.document.steps) == steps
    assert driver.window.keeper.unsaved == bool(steps)


def test_saving_during_a_demo_says_how_to_keep_the_scene(open_window):
    driver = open_window()
    driver.window.player.play_demo("mean")
    driver.key("Ctrl+S")
    assert "Keep This Scene" in driver.dialog().text()


def test_a_fit_that_is_off_is_in_neither_the_working_nor_the_panel(open_window):
    driver = open_window(
        from_arrays([0, 1, 2], [1, 3, 4]).with_fits(shown=frozenset()).with_display(panel="lines")
    )
    assert "L[Y|X]" not in working(driver) and not driver.figure.points


def test_one_copied_cell_is_pasted_into_the_cell(open_window):
    driver = open_window(from_arrays([0, 1, 2], [1, 3, 4]))
    table = driver.tab("data").table
    table.setFocus()
    driver.click_item(table, table.model().index(1, 1))
    QGuiApplication.clipboard().setText("2.5\n")
    driver.key("Ctrl+V")
    assert driver.points() == [(0, 1), (1, 2.5), (2, 4)]


@pytest.mark.parametrize("text", ["0.2 + 0.8 X", "0.2+0.8x", "2e-1 + 4/5 (X)"])
def test_a_guess_may_be_written_as_the_app_prints_it(open_window, text):
    driver = open_window(from_arrays([0, 1, 2], [1, 3, 4]))
    page = driver.experiment("guess")
    driver.pick(page.shape, "Type")
    driver.type_into(page.formula, text)
    assert [str(c) for c in driver.analysis.guess.polynomial.coefficients] == ["1/5", "4/5"]


def test_prices_are_not_mathematics():
    assert MATHEMATICS.findall("A fish costs $5 and a squid $8, so $x = 3$.") == ["x = 3"]


def test_exported_columns_keep_their_units(open_window, tmp_path):
    document = from_arrays(np.arange(3), [1, 3, 4])
    document = replace(document, table=replace(document.table, columns=(Column("x", unit="g"), Column("y"))))
    save_fitted(open_window(document).analysis, tmp_path / "fitted.csv")
    assert (tmp_path / "fitted.csv").read_text("utf-8-sig").startswith('"x (g)","y"')


def test_a_slider_that_outlives_its_model_does_nothing(open_window):
    driver = open_window(model_document("a = 1\nX ~ Bernoulli(1/2)\nY = a*X", ""))
    slider = next(slider for slider in driver.tab("model").findChildren(QSlider) if slider.isVisible())
    driver.window.keeper.start(model_document(TABLE, ""))
    driver.settle()
    QTest.keyClick(slider, Qt.Key.Key_Left)
    assert driver.document.model == TABLE


def test_enter_adds_and_selects_a_point_while_a_slow_fit_is_on(open_window):
    driver = open_window(from_arrays([0, 1, 2], [1, 3, 4]).with_experiment(name="absolute"))
    driver.key("P", "Return")
    assert driver.session.selection.tolist() == [3] and len(driver.points()) == 4


@pytest.mark.parametrize("size", [(900, 600), (1024, 768), (1280, 800), (1920, 1080)])
def test_the_opening_hint_covers_no_point(open_window, size):
    driver = open_window(example(), size)
    hint = next(box for text, box in driver.drawn_texts()["scatter"] if text.startswith("Try it"))
    assert not any(hint.adjusted(-5, -5, 5, 5).contains(*driver.pixel(x, y)) for x, y in driver.points())


def test_a_name_too_long_for_its_drop_down_ends_in_an_ellipsis(open_window):
    name = "mean temperature of the growing season at the station"
    table = Table.of([Column(name), Column("y")], [np.arange(3.0), np.arange(3.0)])
    boxes = open_window(Document(table).with_variables(x=(name,)), (1024, 768)).picker.boxes
    shown = boxes["x"].face().currentText
    assert shown.endswith("…") and len(shown) > 5 and name.startswith(shown[:-1])
    assert boxes["x"].currentText() == name and boxes["y"].face().currentText == "y"
