import itertools

import pytest
from PySide6.QtGui import QGuiApplication

from lse_gui.model.example import blank
from lse_gui.model.formula import Grid, Over
from lse_gui.model.modelling import model_document
from lse_gui.views.drawing import Drawing
from lse_gui.views.theme import Theme
from lse_gui.views.typeset import Typesetter

PARABOLA = model_document("X ~ Uniform(0, 1)\nY = X + X^2", "Parabola")


def headings(tab):
    return [text for text, _ in tab.sheet.drawing.texts]


def copied(app, tab):
    app.press(tab.copy)
    return QGuiApplication.clipboard().text().replace(" ", "")


def test_a_model_s_working_is_exact_and_copies_as_latex(open_window):
    app = open_window(PARABOLA)
    tab = app.tab("working")
    assert [text.split(":")[0] for text in headings(tab)] == [
        "Moments",
        "LLSE",
        "QLSE",
        "MMSE",
        "Orthogonality",
    ]
    latex = copied(app, tab)
    assert r"-\frac{1}{6}+2X" in latex and r"\frac{1}{180}" in latex and r"\begin{bmatrix}" in latex
    assert latex.count("{") == latex.count("}") and "LaTeX" in app.said[-1]
    assert "1/180" in tab.sheet.accessibleDescription()


def test_the_letters_swap_throughout(open_window):
    app = open_window(PARABOLA)
    tab = app.tab("working")
    app.menu("Estimate X from Y (Swap the Letters)")
    latex = copied(app, tab)
    assert r"-\frac{1}{6}+2Y" in latex and r"L[X\midY]" in latex and r"Y\midX" not in latex


def test_the_working_follows_the_points(open_window):
    app = open_window(blank((0, 10), (0, 10)).with_display(snap=True))
    tab = app.tab("working")
    assert "LLSE" not in headings(tab) and headings(tab)[0] and not tab.copy.isEnabled()
    for point in ((0, 0), (3, 1), (6, 5)):
        app.click(point[0] + 1, point[1] + 1)
    assert r"=-\frac{1}{3}+\frac{5}{6}X" in copied(app, tab)


def test_the_working_is_hidden_with_the_answers(open_window):
    app = open_window()
    app.press(app.experiment("guess").hide_answers)
    tab = app.tab("working")
    assert headings(tab) == ["The working is hidden with the answers."] and not tab.copy.isEnabled()
    assert "L[Y|X]" not in tab.sheet.accessibleDescription()


@pytest.mark.parametrize("size", [(1024, 730), (1280, 800)])
def test_the_sections_fit_the_width_and_scroll_by_keyboard(open_window, size):
    app = open_window(size=size)
    tab = app.tab("working")
    boxes = [box for _, box in tab.sheet.drawing.texts]
    assert all(box.right() <= tab.width() for box in boxes)
    assert not any(one.intersects(other) for one, other in itertools.combinations(boxes, 2))
    tab.area.setFocus()
    app.key("PgDown", "PgDown", "PgDown")
    assert tab.sheet.visibleRegion().boundingRect().bottom() == tab.sheet.rect().bottom()


def test_a_fraction_and_a_matrix_take_the_room_of_their_parts(qapp):
    box = Typesetter(Drawing(Theme()), str, 16).box
    text, fraction, matrix = box("123"), box(Over("123", "4")), box(Grid([["123", "123"]] * 3))
    assert fraction.width > 0.9 * text.width and fraction.above > text.above and fraction.below > text.below
    assert matrix.width > 2 * text.width and matrix.above + matrix.below > 3 * (text.above + text.below)
