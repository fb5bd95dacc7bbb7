import pytest
from PySide6.QtWidgets import QListWidget

from lse_gui.files.demos import demo_steps
from lse_gui.model.analysis import analyse
from lse_gui.model.example import blank, example
from lse_gui.model.lessons import filled
from lse_gui.model.modelling import model_document

OWN = model_document("X ~ Choice(0, 1)\nY = 3*X", "Mine")


def card_text(app):
    return app.window.card.words.accessibleDescription()


def play(app, name, index=0):
    app.window.player.play_demo(name, index)
    app.settle()
    return app.window.card


def write_step(app, tab, **parts):
    app.press(tab.add)
    for part, text in parts.items():
        app.type_into(tab.text if part == "text" else tab.lines[part], text)


def test_the_gallery_starts_a_demo_by_click_or_by_keys(open_window):
    app = open_window()
    app.key("Ctrl+G")
    shelf = app.dialog().findChild(QListWidget)
    app.click_item(shelf, shelf.model().index(1, 0))
    assert app.window.player.demo == "height-weight" and "Does height help?" in card_text(app)
    app.activate()
    app.key("Ctrl+G")
    app.key("Right", "Right", "Return")
    assert app.window.player.demo == "llse-projection" and not app.dialog()


def test_next_reveals_then_moves_on_and_back_retraces(open_window):
    app = open_window()
    card = play(app, "height-weight")
    assert "llse" not in app.analysis.fits and card.next.text() == "Reveal"
    app.press(card.next)
    assert "llse" in app.analysis.fits and "The best line" in card_text(app)
    app.press(card.next)
    assert "Let the line bend" in card_text(app)
    app.press(card.back)
    assert "The best line" in card_text(app)
    app.press(card.back)
    app.press(card.back)
    assert "The mean is a projection" in card_text(app)


def test_the_text_follows_a_drag_and_reset_undoes_it(open_window):
    app = open_window()
    card = play(app, "uncorrelated")
    prepared = card_text(app)
    app.drag((9, 7.5), (9, 1))
    assert "Here it is −1.2" in card_text(app)
    app.press(card.reset)
    assert card_text(app) == prepared and app.document.table is demo_steps("uncorrelated")[0].scene.table


def test_leaving_brings_back_the_user_s_work_with_its_undo(open_window):
    app = open_window(blank((0, 10), (0, 10)))
    app.click(2, 2)
    app.click(5, 7)
    own = app.points()
    card = play(app, "mean")
    app.drag((4, 9), (4, 2))
    app.press(card.leave)
    assert app.points() == own and not card.isVisible() and app.window.isWindowModified()
    app.key("Ctrl+Z")
    assert app.points() == own[:1]


@pytest.mark.parametrize("key", ["Esc", "PgUp"])
def test_text_typed_in_a_demo_stays_in_that_step(open_window, key):
    app = open_window(OWN)
    play(app, "noisy-channel", 1)
    editor = app.window.deck.page("model").editor
    editor.setFocus()
    app.type("#")
    app.key(key)
    app.session.flushing.emit()
    assert app.document.model == (OWN if key == "Esc" else demo_steps("noisy-channel")[0].scene).model


def test_a_click_cannot_skip_a_question_that_has_not_appeared(open_window):
    app = open_window()
    player = app.window.player
    player.play_demo("symmetry")
    player.forward()
    app.settle()
    assert not player.is_revealed and "What do you expect" in card_text(app)


def test_the_lesson_tab_is_always_on_the_user_s_own_work(open_window):
    app = open_window()
    play(app, "mean")
    app.key("Ctrl+6")
    app.press(app.window.deck.page("lesson").add)
    assert app.window.player.step is None and len(app.window.keeper.history.document.steps) == 1


def test_a_lesson_is_made_saved_and_played_from_its_file(open_window, tmp_path):
    app = open_window(blank((0, 10), (0, 10)).with_display(snap=True))
    app.menu("Make a Lesson")
    tab = app.window.deck.page("lesson")
    app.click(1, 1)
    app.click(3, 5)
    write_step(
        app, tab, headline="Two", text="The $L[Y|X]$ of {rows}.", prompt="Slope?", reveal="{llse.slope}"
    )
    app.press(tab.conceal)
    app.pick(tab.under, "Working")
    app.click(5, 3)
    write_step(app, tab, headline="Three", text="<b>{rows}</b> and {unknown}")
    app.press(tab.up)
    app.key("Ctrl+S")
    app.choose_file(tmp_path / "mine.lse")

    student = open_window()
    student.window.keeper.open(tmp_path / "mine.lse")
    student.settle()
    assert card_text(student).startswith("Three <b>3</b> and {unknown}")
    student.key("PgDown")
    assert card_text(student) == "Two The $L[Y|X]$ of 2. Slope?" and not student.analysis.fits
    assert student.window.deck.open_tab == "working"
    student.key("PgDown")
    assert card_text(student).endswith(" 2") and student.line() == pytest.approx([-1, 2])
    assert not student.window.card.next.isEnabled()


def test_a_step_s_scene_is_shown_replaced_and_removed(open_window):
    app = open_window()
    app.menu("Make a Lesson")
    tab = app.window.deck.page("lesson")
    write_step(app, tab, reveal="There.")
    app.press(tab.conceal)
    app.menu("Mean")
    app.press(tab.show_scene)
    assert "mean" not in app.document.fits.shown
    app.menu("Mean")
    app.press(tab.use_scene)
    app.press(tab.play)
    assert not app.analysis.fits
    app.key("PgDown")
    assert "mean" in app.analysis.fits
    app.press(app.window.card.leave)
    app.press(tab.remove)
    assert not app.document.steps and not tab.play.isEnabled()
    app.key("Ctrl+Z")
    assert app.document.steps[0].reveal == "There."


def test_a_value_that_does_not_exist_is_a_dash_and_mathematics_keeps_its_braces():
    assert filled("{llse.mse} {at} {guess.mse}", analyse(blank())) == "– – –"
    assert filled(r"$\frac{cov}{2}$ {rows}", analyse(example())) == r"$\frac{cov}{2}$ 45"


def test_broken_latex_is_shown_as_typed(open_window):
    app = open_window()
    app.menu("Make a Lesson")
    tab = app.window.deck.page("lesson")
    write_step(app, tab, text=r"See $\left( x^$ for \$5.")
    app.press(tab.play)
    assert r"See $\left( x^$ for $5." in "".join(text for text, _ in app.window.card.words.drawing.texts)
