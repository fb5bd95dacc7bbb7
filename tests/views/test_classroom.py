from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QApplication, QLineEdit, QTextBrowser, QWidget

from lse_gui.model.modelling import model_document
from lse_gui.views.tabs.deck import TABS
from lse_gui.views.tabs.experiments import EXPERIMENTS

TABLE = model_document("p = 0.5\n(X, Y) ~ Table((0, 0, 1/2), (1, 0, 1/4), (1, 2, 1/4))", "Table")


def place(app):
    player = app.window.player
    return player.demo, player.index, player.is_revealed


def test_presenting_hides_the_chrome_and_escape_brings_it_back(open_window):
    app = open_window()
    app.window.player.play_demo("mean")
    app.key("F5")
    assert app.window.isFullScreen() and app.session.theme.presenting
    assert not any(
        part.isVisible() for part in (app.window.menuBar(), app.window.toolbar, app.window.card.next)
    )
    app.activate()
    app.key("Esc")
    assert (
        not app.window.isFullScreen() and app.window.toolbar.isVisible() and place(app) == ("mean", 0, False)
    )


@pytest.mark.parametrize(("forward", "back"), [("PgDown", "PgUp"), ("Right", "Left"), ("Down", "Up")])
def test_any_clicker_steps(open_window, forward, back):
    app = open_window()
    app.present()
    app.window.player.play_demo("mean")
    app.key(back, forward, forward)
    assert place(app) == ("mean", 1, False)
    app.key(back)
    assert place(app) == ("mean", 0, True)


@pytest.mark.parametrize(("demo", "index"), [("noisy-channel", 1), ("overfitting", 0), ("orthogonality", 0)])
def test_the_clicker_works_after_any_control_has_been_used(open_window, demo, index):
    app = open_window()
    app.present()
    app.window.player.play_demo(demo, index)
    app.settle()
    controls = [w for w in app.window.deck.findChildren(QWidget) if w.isVisible() and takes_focus(w)]
    assert controls
    for control in controls:
        app.key("Ctrl+R")
        control.setFocus()
        app.key("PgDown")
        assert place(app) != (demo, index, False), control
        app.window.player.go_to(index)


def test_keys_scale_darken_and_ring_the_pointer(open_window):
    app = open_window()
    app.present()
    scale = app.session.theme.scale
    app.key("Ctrl+=", "Ctrl+D", "L")
    assert app.session.theme.scale > scale > 1.3 and app.window.pointer_ring.isVisible()
    assert app.window.grab().toImage().pixelColor(2, 2).lightness() < 60
    app.key("Ctrl+0", "L")
    assert app.session.theme.scale == scale and not app.window.pointer_ring.isVisible()


def test_an_experiment_can_be_started_while_presenting(open_window):
    app = open_window()
    app.present()
    app.key("Ctrl+5")
    tab = app.window.deck.page("experiments")
    assert tab.list.isVisible()
    app.click_item(tab.list, tab.list.model().index(1, 0))
    assert app.document.experiment.name == "guess"


def takes_focus(widget):
    return widget.isEnabled() and widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value


def tab_round(app):
    """The controls that the Tab key visits before it comes back to the scatter."""
    app.window.scatter.setFocus()
    visited = []
    for _ in range(60):
        app.key("Tab")
        if QApplication.focusWidget() is app.window.scatter:
            return visited
        visited.append(QApplication.focusWidget())
    raise AssertionError(f"The focus is trapped in {visited[-1]}")


def name_of(widget):
    return widget.accessibleName() or QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)


def check_controls(app):
    visited = tab_round(app)
    controls = [w for w in app.window.deck.findChildren(QWidget) if w.isVisible() and takes_focus(w)]
    controls = [w for w in controls if not w.focusProxy()]
    assert [w for w in controls if w not in visited] == []
    assert [w for w in controls if not name_of(w)] == []


def test_every_control_is_named_and_reached_by_the_tab_key(open_window):
    app = open_window()
    app.key("Ctrl+3")
    check_controls(app)
    app = open_window(TABLE)
    app.key("Ctrl+6")
    app.press(app.window.deck.page("lesson").add)
    for number, name in enumerate(TABS, start=1):
        app.key(f"Ctrl+{number}")
        assert app.window.deck.open_tab == name
        check_controls(app)
    for name in list(EXPERIMENTS)[1:]:
        page = app.experiment(name)
        check_controls(app)
        assert page.plot.accessibleName() and page.plot.accessibleDescription()


def test_a_point_and_the_guess_move_by_keyboard_in_a_demo(open_window):
    app = open_window()
    app.window.player.play_demo("mean")
    app.settle()
    cost, points = app.analysis.guess.mse, app.points()
    app.key(".", "Shift+Up")
    assert app.analysis.guess.mse < cost
    app.key(".", "Shift+Up")
    assert app.points()[0][1] > points[0][1] and app.points()[1:] == points[1:]
    assert place(app) == ("mean", 0, False)


@pytest.mark.parametrize(
    "command",
    ["Demos", "Manual", "Keyboard Shortcuts", "Model Language", "About", "Axis Ranges"],
)
def test_a_dialog_takes_the_dark_theme_and_fits_the_screen(open_window, command):
    app = open_window()
    app.key("Ctrl+D")
    app.menu(command)
    dialog = app.dialog()
    picture = dialog.grab().toImage()
    assert picture.pixelColor(2, 2).lightness() < 60
    assert dialog.screen().availableSize().expandedTo(dialog.size()) == dialog.screen().availableSize()
    dialog.reject()
    assert not app.dialog()


def test_the_manual_follows_its_links_and_opens_once(open_window):
    app = open_window()
    app.menu("Dark Theme")
    app.menu("Manual")
    app.menu("Manual")
    (browser,) = (b for b in app.window.findChildren(QTextBrowser) if b.isVisible())
    link = browser.document().find("Teaching")
    assert link.charFormat().foreground().color() == app.session.theme.colour("accent")
    link.setPosition(link.position() - 3)
    app.click_at(browser.viewport(), browser.cursorRect(link).center())
    assert browser.source().fileName() == "teaching.md"
    assert "Making a lesson" in browser.toPlainText()
    app.answer("Contents")
    assert browser.source().fileName() == "README.md"


def test_the_list_of_keys_names_only_keys_that_people_have(open_window):
    app = open_window()
    app.menu("Keyboard Shortcuts")
    lines = app.dialog().findChild(QTextBrowser).toPlainText().splitlines()
    assert lines[lines.index("Open") + 1] == "Ctrl+O" and lines[lines.index("Present") + 1] == "F5"


def test_the_axis_ranges_are_offered_rounded_and_checked(open_window):
    app = open_window(TABLE.with_display(x_range=(0.1 + 0.2, 1 / 3), y_range=(0, 2)))
    app.menu("Axis Ranges")
    fields = app.dialog().findChildren(QLineEdit)
    assert [field.text() for field in fields] == ["0.3", "0.33333", "0", "2"]
    fields[1].setText("0")
    app.answer("OK")
    assert "smaller value to a larger" in app.dialog().problem.text()
    fields[1].setText("4")
    app.answer("OK")
    assert app.document.display.x_range == (0.3, 4)


def test_a_suggested_file_name_is_legal_everywhere(open_window):
    app = open_window(replace(TABLE, title="Week 3: why squares?"))
    app.key("Ctrl+S")
    assert app.dialog().findChild(QLineEdit, "fileNameEdit").text() == "Week 3 why squares.lse"
