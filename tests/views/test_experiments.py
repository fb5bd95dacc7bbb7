import re

import numpy as np
import pytest
from pytest import approx

from lse_gui.model.document import Document
from lse_gui.model.modelling import model_document
from lse_gui.model.table import Column, Table
from lse_gui.views.worker import Worker
from tests.demo_truth import Truth, read_number
from tests.driving import Mouse

# The best line is 2 + X/2 with an MSE of 2, and the means at 0, 2 and 4 are 1.5, 4 and 3.5.
X, Y = np.array([0.0, 0, 2, 2, 4, 4]), np.array([1.0, 2, 2, 6, 3, 4])
LINEAR = model_document("X ~ Uniform(0, 4)\nY ~ Normal(1 + X/2, 1)", "Linear")


def data(x=X, y=Y):
    table = Table.of([Column("x"), Column("y")], [np.array(x, float), np.array(y, float)])
    return Document(table).with_display(x_range=(-1, 9), y_range=(-4, 9))


def numbers(text):
    return [read_number(found)[0] for found in re.findall(r"−?\d+(?:\.\d+)?(?:×10[⁻⁰¹²³⁴-⁹]+)?", text)]


def texts(canvas):
    return [text for text, _ in canvas.drawing.texts]


def fitted(app):
    return Truth(*np.array(app.points()).T)


def test_the_keyboard_passes_over_an_experiment_that_cannot_run(open_window):
    app = open_window(data())
    tab = app.tab("experiments")
    assert "Model tab" in tab.about.item(3).text()
    app.click_item(tab.about, tab.about.model().index(2, 0))
    assert app.document.experiment.name == "probe"
    tab.list.setFocus()
    app.key("Down")
    assert app.document.experiment.name == "online"
    app.key("Home")
    assert app.document.experiment.name == "none" and app.document.fits == data().fits


def test_a_dragged_guess_makes_a_triangle_and_clicks_on_to_the_best(open_window):
    app = open_window(data())
    page = app.experiment("guess")
    (x1, y1), (x2, y2) = app.document.experiment.guess.handles
    app.drag((x1, y1), (x1, 2 + x1 / 2))
    mine = np.polynomial.Polynomial.fit(*np.array(app.document.experiment.guess.handles).T, 1)
    assert float(app.analysis.guess.mse) == approx(Truth(X, Y).mse(mine))
    assert float(app.analysis.guess.gap) == approx(Truth(X, Y).mse(mine) - Truth(X, Y).mse("llse"))
    assert "Not the best" in page.words.text()
    app.drag((x2, y2), (x2, 2.02 + x2 / 2))
    assert app.analysis.guess.gap == 0 and "best of its kind" in page.words.text()


@pytest.mark.parametrize(("shape", "best"), [("A line", (2, 0.5)), ("A constant", (3, 2.67))])
def test_the_ring_is_dragged_to_the_bottom_of_the_cost_map(open_window, shape, best):
    app = open_window(data())
    page = app.experiment("guess")
    app.pick(page.shape, shape)
    before, chart = app.document, page.plot.chart
    Mouse(page.plot).drag(chart.pixels(*best) + np.array([40, -15]), chart.pixels(*best))
    assert app.analysis.guess.gap == 0
    app.key("Ctrl+Z")
    assert app.document.experiment == before.experiment


def test_the_guess_is_dragged_in_the_panel_too(open_window):
    app = open_window(data())
    app.experiment("guess")
    canvas = app.window.panel.canvas
    ring, foot = (
        canvas.camera(next(point.position for point in app.figure.points if point.role == role))
        for role in ("guess", "llse")
    )
    Mouse(canvas).drag(ring, foot)
    assert app.analysis.guess.gap == 0


def test_a_typed_answer_is_marked(open_window):
    app = open_window(data())
    page = app.experiment("guess")
    app.pick(page.shape, "Type it")
    for answer, verdict in (
        ("2 + X/2", "best of its kind"),
        ("1.8 + 0.6*X", "K − 1"),
        ("3", "E[error·X] = 1.33"),
        ("3 + X/2", "X − E[X]"),
        ("sin(", "bracket"),
    ):
        app.type_into(page.formula, answer)
        assert verdict in page.words.text(), answer


def test_hidden_answers_show_nowhere(open_window):
    app = open_window(data())
    page = app.experiment("guess")
    app.press(page.hide_answers)
    everything = [page.words.text(), *texts(page.plot), app.window.scatter.accessibleDescription()]
    everything += [text for drawn in app.drawn_texts().values() for text, _ in drawn]
    assert not re.search(r"LLSE|L\[Y\|X\]|and the best has", " ".join(everything)) and page.plot.chart is None
    app.press(page.hide_answers)
    assert "the best has 2." in page.words.text()


def test_the_probe_gives_each_product_and_angle(open_window):
    app = open_window(data())
    page, truth = app.experiment("probe"), Truth(X, Y)
    app.type_into(page.function.lineEdit(), "X")
    assert page.words.text().count("✓") == 3
    app.type_into(page.function.lineEdit(), "cos(X)")
    line, _, conditional = page.words.text().splitlines()
    product = truth.mean(truth.error("llse") * np.cos(X))
    angle = np.degrees(np.arccos(product / np.sqrt(truth.mse("llse") * truth.mean(np.cos(X) ** 2))))
    assert line[0] == "✗" and numbers(line) == approx([product, angle], rel=5e-3) and conditional[0] == "✓"
    app.type_into(page.function.lineEdit(), "Y")
    assert "✓" not in page.words.text() and "Y" in page.words.text()


def test_the_four_properties_have_both_sides(open_window):
    app = open_window(data(), (1024, 730))
    page = app.experiment("probe")
    assert "residuals of the LLSE" in texts(page.plot)
    app.pick(page.beside, "Four properties")
    assert texts(page.plot)[5::3] == ["23 = 23", "56 = 56", "3 = 3", "3.5 ≠ 3"]
    assert all(box.right() <= page.plot.width() for _, box in page.plot.drawing.texts)


def test_samples_are_drawn_by_seed_and_kept(open_window):
    app = open_window(LINEAR)
    page = app.experiment("sampling")
    app.type_into(page.count, "12\n")
    first, (a, b) = app.points(), fitted(app).line() - [1, 0.5]
    assert len(first) == 12 and app.line() == approx(fitted(app).line())
    assert numbers(page.words.text())[-1] == approx(np.sqrt((a + 2 * b) ** 2 + b**2 * 4 / 3), rel=5e-3)
    assert {"typical", "∝ 1/√K"} <= set(texts(page.plot))
    app.press(page.again)
    assert app.points() != first
    app.type_into(page.seed, "1\n")
    app.type_into(page.repeats, "5\n")
    assert app.points() == first and app.document.experiment.repeats == 5
    app.press(page.keep)
    assert app.document.model is None and app.points() == first and app.window.deck.open_tab == "data"


def test_a_cancelled_curve_says_so(open_window):
    app = open_window(LINEAR)
    page = app.experiment("sampling")
    app.session.edit("Swap", lambda document: document.with_variables(x=("Y",), y=("X",)))
    app.session.worker.finish()
    assert texts(page.plot) == ["Working it out…"]
    page.findChild(Worker).cancel()
    assert texts(page.plot)[0].startswith("Stopped")


def test_on_line_steps_scrubs_and_plays_to_the_batch_fit(open_window, qtbot):
    app = open_window(data())
    page = app.experiment("online")
    app.press(page.step)
    assert app.line() == approx(Truth(X[:4], Y[:4]).line()) and "After 4 of 6" in page.words.text()
    app.slide(page.position, 0)
    assert app.points() == [(0, 1)]
    app.slide(page.position, 0.6)
    app.press(page.play)
    assert page.play.text() == "Pause"
    qtbot.waitUntil(lambda: page.play.text() == "Play")
    assert app.line() == approx([2, 0.5])


def test_playing_stops_at_another_step_of_a_demo(open_window, qtbot):
    app = open_window()
    app.window.player.play_demo("online", 1)
    app.settle()
    page = app.window.deck.page("experiments").page("online")
    app.press(page.play)
    app.key("PgUp")
    qtbot.waitUntil(lambda: page.play.text() == "Play")
    assert len(app.points()) == 3


def test_overfitting_a_model_through_to_every_point(open_window):
    app = open_window(LINEAR)
    page = app.experiment("overfit")
    app.type_into(page.count, "5\n")
    page.flexibility.setFocus()
    app.key("Home", "Right")
    a, b = fitted(app).line() - [1, 0.5]
    true = 1 + (a + 2 * b) ** 2 + b**2 * 4 / 3
    assert numbers(page.words.text())[:3] == approx([1, fitted(app).mse("llse"), true], rel=5e-3)
    app.key("End")
    assert numbers(page.words.text())[:2] == [4, 0] and app.document.fits.degree == 4
    app.pick(page.by, "Bins")
    app.slide(page.flexibility, 0)
    assert "With 1 bin:" in page.words.text() and app.analysis.fits.keys() == {"mmse"}
    assert numbers(page.words.text())[1] == approx(fitted(app).mse("mean"), rel=5e-3)


def test_overfitting_a_table_is_judged_on_the_other_rows(open_window):
    x = np.arange(20) / 2.5
    app = open_window(data(x, np.sin(x)))
    page = app.experiment("overfit")
    rest = np.setdiff1d(x, fitted(app).x)
    assert len(rest) == 9 and "held-out" in page.words.text()
    assert numbers(page.words.text())[2] == approx(
        Truth(rest, np.sin(rest)).mse(fitted(app).polynomial(3)), rel=5e-3
    )


def test_overfitting_starts_on_a_small_table(open_window):
    app = open_window(data())
    page = app.experiment("overfit")
    assert "held-out MSE" in page.words.text() and page.count.value() == len(app.points()) < len(X)


def test_an_outlier_drags_the_llse_and_not_the_least_absolute_line(open_window):
    x = np.arange(1.0, 9)
    app = open_window(data(x, x))
    page = app.experiment("absolute")
    app.drag((8, 8), (8, -3))
    assert app.line() == approx(fitted(app).line()) and app.line()[1] < 0.2
    assert app.analysis.absolute.slope == approx(1) and "median 3.5" in page.words.text()
