"""Opening and saving from the window."""

import threading
from contextlib import contextmanager

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu, QMessageBox, QWidget

from lse_gui.files.documents import load_document, save_document
from lse_gui.model.example import blank, example
from lse_gui.views import keeper
from lse_gui.views.import_dialog import ImportDialog
from tests.driving import LEFT, NO_KEYS
from tests.files.specimens import contents, every_field

POINTS = [(1, 2), (2, 5), (3, 4)]


@pytest.fixture
def table(tmp_path):
    (path := tmp_path / "a, b & c.csv").write_text("u,v\n1,2\n2,5\n3,4\n")
    return path


@pytest.fixture
def drawn(open_window):
    """A window with one point that is not saved."""
    driver = open_window(blank())
    driver.click(3, 4)
    return driver


def open_file(driver, path):
    driver.key("Ctrl+O")
    driver.choose_file(path)


def save_as(driver, path):
    driver.key("Ctrl+Shift+S")
    driver.choose_file(path)


def paste(driver, text):
    QApplication.clipboard().setText(text)
    driver.key("Ctrl+V")


def choose(driver, option, text):
    """In the import dialog, by keyboard."""
    QTest.keyClicks(driver.dialog(ImportDialog).findChild(QWidget, option), text)
    driver.settle()


def message(driver):
    return driver.dialog(QMessageBox).text()


def press_without_waiting(driver, keys):
    QTest.keySequence(driver.window.scatter, keys)
    QApplication.processEvents()


@contextmanager
def held_up(monkeypatch, name):
    """Makes one of the keeper's jobs last until the end of the block."""
    job, go = getattr(keeper, name), threading.Event()

    def slow(*arguments):
        while not go.wait(0.005):
            arguments[-1](0.5)
        return job(*arguments)

    monkeypatch.setattr(keeper, name, slow)
    try:
        yield
    finally:
        go.set()


def test_opening_from_the_menu_and_again_from_the_recent_files(open_window, table):
    driver = open_window()
    open_file(driver, table)
    assert driver.points() == POINTS and driver.window.windowTitle().startswith(table.name)
    other = open_window()
    recent = next(menu for menu in other.window.findChildren(QMenu) if "Recent" in menu.title())
    recent.popup(QPoint())
    QTest.mouseClick(recent, LEFT, pos=recent.actionGeometry(recent.actions()[0]).center())
    other.settle()
    assert other.points() == POINTS


def test_dropping_a_file_on_the_plot(open_window, table):
    driver, data = open_window(), QMimeData()
    data.setUrls([QUrl.fromLocalFile(table)])
    how = Qt.DropAction.CopyAction, data, LEFT, NO_KEYS
    at = driver.window.scatter.mapTo(driver.window, driver.window.scatter.rect().center())
    for event in (QDragEnterEvent(QPointF(at), *how), QDropEvent(QPointF(at), *how)):
        QApplication.sendEvent(driver.window.windowHandle(), event)
    driver.settle()
    assert driver.points() == POINTS


def test_pasting_cells(open_window):
    driver = open_window()
    paste(driver, "u\tv\r\n1\t2,0\r\n2\t5,0\r\n3\t4,0\r\n")
    assert driver.points() == POINTS and not driver.dialog()


@pytest.mark.parametrize(
    ("name", "why"), [("words.csv", "No table"), ("broken.lse", "damaged"), ("wrong.model", "Line 1")]
)
def test_an_unreadable_file_leaves_the_work_as_it_was(drawn, tmp_path, name, why):
    (tmp_path / name).write_text("nothing of use (\n")
    before = drawn.document
    open_file(drawn, tmp_path / name)
    assert why in message(drawn)
    drawn.answer("OK")
    assert drawn.document is before and drawn.window.isWindowModified() and not drawn.dialog()
    drawn.key("Ctrl+Z")
    assert drawn.points() == []


def test_a_long_read_shows_progress_and_can_be_cancelled(drawn, table, monkeypatch, qtbot):
    status = drawn.window.status
    with held_up(monkeypatch, "open_source"):
        drawn.window.keeper.open(table)
        qtbot.waitUntil(lambda: status.cancel.isVisible() and status.bar.value() == 500)
        drawn.mouse.click(drawn.pixel(7, 7))
        drawn.press(status.cancel)
    drawn.settle()
    assert len(drawn.points()) == 2 and not drawn.dialog() and not status.cancel.isVisible()


def test_an_ambiguous_table_opens_only_once_it_is_settled(open_window):
    driver = open_window()
    paste(driver, "x\ty\n1\t1,234\n2\t2,500\n")
    problem = driver.dialog(ImportDialog).findChild(QWidget, "problem").text()
    assert "1234 (decimal point) or 1.234 (decimal comma)" in problem
    QTest.keyClick(driver.dialog(), Qt.Key.Key_Return)
    assert driver.dialog(ImportDialog) and driver.document.title == example().title
    choose(driver, "decimal", "Comma")
    driver.answer("Import")
    assert driver.points() == [(1, 1.234), (2, 2.5)]


def test_an_ambiguous_column_is_asked_about_when_it_comes_into_use(open_window):
    driver = open_window()
    paste(driver, "x\ty\tz\n1\t5\t1,234\n2\t6\t2,500\n")
    assert not driver.dialog()
    driver.session.edit("Choose Y", lambda document: document.with_variables(y=("z",)))
    choose(driver, "decimal", "Comma")
    driver.answer("Import")
    assert driver.points() == [(1, 1.234), (2, 2.5)]


def test_pairs_under_a_title_are_asked_about(open_window):
    driver = open_window()
    paste(driver, "My results\n1,2\n2,5\n3,4\n")
    choose(driver, "separator", "Comma")
    driver.answer("Import")
    assert driver.points() == POINTS


def test_a_refused_table_leads_to_the_import_options(open_window, tmp_path):
    (path := tmp_path / "ragged.csv").write_text("u,v\n1,2,0,0\n2,5,0,0\n3,4,0,0\n")
    driver = open_window()
    open_file(driver, path)
    assert "--" not in message(driver)
    driver.answer("Import Options")
    header = driver.dialog(ImportDialog).findChild(QWidget, "header_row")
    header.selectAll()
    choose(driver, "header_row", "1")
    driver.answer("Import")
    assert driver.points() == POINTS


def test_reopening_the_import_options_keeps_the_columns_and_fits(open_window):
    driver = open_window()
    paste(driver, "x\ty\n1\t1.250\n2\t2.500\n")
    driver.key("W", "1", "3")
    fits = driver.document.fits
    driver.key("Ctrl+I")
    choose(driver, "decimal", "Comma")
    driver.answer("Import")
    assert (driver.points(), driver.document.fits) == ([(1250, 1), (2500, 2)], fits)
    assert fits != example().fits


def test_saving_and_opening_in_another_window(drawn, open_window, tmp_path):
    drawn.key("R", "Ctrl+S")
    drawn.choose_file(tmp_path / "work")
    assert not drawn.window.isWindowModified()
    drawn.click(6, 1)
    drawn.key("Ctrl+S")
    assert not drawn.dialog() and not drawn.window.isWindowModified()
    other = open_window()
    open_file(other, tmp_path / "work.lse")
    assert contents(other.document) == contents(drawn.document) | {"title": "work"}


def test_a_saved_lesson_starts_playing(open_window, tmp_path):
    save_document(every_field(), tmp_path / "lesson.lse")
    driver = open_window()
    open_file(driver, tmp_path / "lesson.lse")
    assert driver.window.player.step.headline == "Data"


REPLACING = {
    "open": open_file,
    "paste": lambda driver, table: paste(driver, table.read_text()),
    "example": lambda driver, _: driver.menu("Open the Example"),
    "quit": lambda driver, _: driver.key("Ctrl+Q"),
}


@pytest.mark.parametrize("how", REPLACING)
def test_a_drawing_is_given_up_only_when_the_user_says_so(drawn, table, how):
    before = drawn.document
    REPLACING[how](drawn, table)
    drawn.answer("Cancel")
    assert drawn.document is before and drawn.window.isVisible()
    REPLACING[how](drawn, table)
    drawn.answer("Save")
    drawn.answer("Cancel")
    assert drawn.document is before and drawn.window.isVisible()
    REPLACING[how](drawn, table)
    drawn.press(drawn.dialog().button(QMessageBox.StandardButton.Discard))
    assert drawn.document is not before or not drawn.window.isVisible()


def test_saving_on_the_way_out(drawn, tmp_path):
    drawn.key("Ctrl+Q")
    drawn.answer("Save")
    drawn.choose_file(tmp_path / "work.lse")
    assert not drawn.window.isVisible()
    assert contents(load_document(tmp_path / "work.lse")) == contents(drawn.document)


def test_a_failed_save_keeps_the_window_and_the_work(drawn, tmp_path):
    (folder := tmp_path / "stick").mkdir()
    save_as(drawn, folder / "work.lse")
    drawn.click(6, 1)
    folder.rename(tmp_path / "unplugged")
    drawn.key("Ctrl+Q")
    drawn.answer("Save")
    assert "Could not write work.lse" in message(drawn)
    assert drawn.window.isVisible() and drawn.window.isWindowModified()


def test_looking_around_is_no_reason_to_ask(open_window, table):
    driver = open_window()
    open_file(driver, table)
    driver.key("R", "W", "1", "Ctrl+Q")
    assert not driver.window.isVisible()


def test_a_demo_gives_the_drawing_back(drawn):
    before = drawn.points()
    drawn.window.player.play_demo("mean")
    drawn.key("Ctrl+Q")
    drawn.answer("Cancel")
    drawn.menu("Leave the Demo")
    assert drawn.points() == before


def test_a_scene_kept_from_a_demo_counts_as_work(open_window):
    driver = open_window()
    driver.window.player.play_demo("anscombe")
    driver.menu("Keep This Scene as My Work")
    driver.key("Ctrl+Q")
    assert "Save the changes" in message(driver)


def test_two_windows_do_not_overwrite_each_other_unasked(drawn, open_window, tmp_path):
    save_as(drawn, path := tmp_path / "work.lse")
    other = open_window()
    open_file(other, path)
    other.key("Ctrl+A", "X", "Ctrl+S")
    theirs = path.read_bytes()
    drawn.activate()
    drawn.click(6, 1)
    drawn.key("Ctrl+S")
    assert "changed outside this window" in message(drawn)
    drawn.answer("Save As")
    drawn.answer("Cancel")
    assert path.read_bytes() == theirs
    drawn.key("Ctrl+S")
    drawn.answer("Replace")
    assert load_document(path).table.size == 2


def test_an_added_suffix_overwrites_nothing_unasked(drawn, tmp_path):
    (taken := tmp_path / "run.2.lse").write_text("earlier")
    save_as(drawn, tmp_path / "run.2")
    assert "run.2.lse already exists" in message(drawn) and not drawn.dialog(QFileDialog)
    drawn.answer("Cancel")
    assert taken.read_text() == "earlier"


def test_work_goes_on_during_a_long_save(drawn, tmp_path, monkeypatch):
    save_as(drawn, path := tmp_path / "work.lse")
    with held_up(monkeypatch, "save_document"):
        press_without_waiting(drawn, "Ctrl+S")
        drawn.mouse.click(drawn.pixel(6, 1))
        press_without_waiting(drawn, "Ctrl+S")
        drawn.mouse.click(drawn.pixel(8, 2))
        assert drawn.window.keeper.writer.busy and len(drawn.points()) == 3
    drawn.settle()
    assert load_document(path).table.size == 3 and not drawn.dialog()


def test_a_change_made_during_a_save_is_still_unsaved(drawn, tmp_path, monkeypatch):
    save_as(drawn, tmp_path / "work.lse")
    with held_up(monkeypatch, "save_document"):
        press_without_waiting(drawn, "Ctrl+S")
        drawn.mouse.click(drawn.pixel(6, 1))
    drawn.settle()
    assert drawn.window.isWindowModified()
