import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtWidgets import QLabel, QMessageBox

from lse_gui.files.documents import load_document, save_document
from lse_gui.model.example import blank
from lse_gui.views import autosave
from lse_gui.views.state import state_folder
from tests.files.specimens import contents, every_field

# Draws in two windows, tells what it drew once both have been autosaved, and goes on editing.
TWO_WINDOWS = """
from lse_gui.app import application
from lse_gui.model.example import blank
from lse_gui.views.state import state_folder
from tests.driving import Driver
from PySide6.QtTest import QTest

app = application()
drivers = [Driver(blank()), Driver(blank())]
for count, driver in enumerate(drivers, 1):
    for x in range(count):
        driver.click(2 + 3 * x, 4)
while len(list(state_folder().glob("recovery/*.lse"))) < 2:
    QTest.qWait(20)
    for driver in drivers:
        driver.settle()
print([driver.points() for driver in drivers], flush=True)
while True:
    driver.window.keeper.autosave.save_now()
    driver.settle()
"""


@pytest.fixture(autouse=True)
def prompt_autosave(monkeypatch):
    monkeypatch.setattr(autosave, "_SOONEST_MS", 1)


@pytest.fixture
def launch(open_window):
    def launched():
        driver = open_window(blank())
        driver.window.recovery.offer()
        driver.settle()
        return driver

    return launched


@pytest.fixture
def left_behind():
    (path := state_folder() / "recovery" / "crashed.lse").parent.mkdir()
    save_document(every_field(), path)
    return path


def copies():
    return list(state_folder().glob("recovery/*.lse"))


def autosaved(driver, qtbot):
    qtbot.wait(20)
    driver.settle()
    return [load_document(path).table.size for path in copies()]


def test_being_killed_while_editing_in_two_windows(launch):
    run = [sys.executable, "-c", TWO_WINDOWS]
    with subprocess.Popen(run, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE, text=True) as process:
        try:
            drawn = process.stdout.readline().strip()
            assert not launch().window.recovery.isVisible()
        finally:
            process.kill()
    found = []
    for driver in (launch(), launch()):
        driver.press(driver.window.recovery.recover)
        assert driver.window.isWindowModified() and not driver.window.recovery.isVisible()
        found.append(driver.points())
    assert str(sorted(found, key=len)) == drawn


def test_a_copy_lasts_as_long_as_the_work_is_unsaved(launch, qtbot, tmp_path):
    driver = launch()
    assert autosaved(driver, qtbot) == []
    driver.click(3, 4)
    assert autosaved(driver, qtbot) == [1]
    assert not launch().window.recovery.isVisible()
    driver.activate()
    driver.key("Ctrl+S")
    driver.choose_file(tmp_path / "work.lse")
    assert autosaved(driver, qtbot) == []
    driver.click(5, 6)
    assert autosaved(driver, qtbot) == [2]
    driver.key("Ctrl+Q")
    driver.press(driver.dialog().button(QMessageBox.StandardButton.Discard))
    assert not list(state_folder().glob("recovery/*"))


def test_a_demo_does_not_take_the_place_of_the_copy(launch, qtbot):
    driver = launch()
    driver.click(3, 4)
    driver.window.player.play_demo("anscombe")
    assert autosaved(driver, qtbot) == [1]


def test_recovered_work_stays_on_the_disk(launch, left_behind, qtbot):
    driver = launch()
    assert "'Growth'" in driver.window.recovery.findChild(QLabel).text()
    driver.press(driver.window.recovery.recover)
    assert contents(driver.document) == contents(every_field())
    assert autosaved(driver, qtbot) == [5]
    assert not launch().window.recovery.isVisible()


def test_recovering_asks_about_newer_work(launch, left_behind):
    driver = launch()
    driver.click(3, 4)
    driver.press(driver.window.recovery.recover)
    driver.answer("Cancel")
    assert len(driver.points()) == 1 and driver.window.recovery.isVisible() and left_behind.exists()


def test_a_copy_is_offered_until_it_is_discarded(launch, left_behind):
    launch().key("Ctrl+Q")
    driver = launch()
    driver.press(driver.window.recovery.discard)
    assert not driver.window.recovery.isVisible() and not list(left_behind.parent.iterdir())


def test_a_damaged_copy_is_explained(launch, left_behind):
    left_behind.write_bytes(b"PK")
    driver = launch()
    driver.press(driver.window.recovery.recover)
    assert "damaged" in driver.dialog(QMessageBox).text()


def test_half_of_a_first_copy_is_cleared_away(launch, left_behind):
    left_behind.rename(left_behind.with_name(".crashed.lse.0123.part"))
    script = (
        "import os, sys; from PySide6.QtCore import QLockFile as L; (l := L(sys.argv[1])).lock(); os._exit(1)"
    )
    subprocess.run([sys.executable, "-c", script, left_behind.with_suffix(".lock")])
    assert not launch().window.recovery.isVisible()
    assert not list(left_behind.parent.iterdir())


def test_a_failing_autosave_says_so(launch, qtbot):
    (state_folder() / "recovery").write_text("in the way")
    driver = launch()
    with qtbot.waitSignal(driver.session.said) as said:
        driver.click(3, 4)
    assert "Autosave failed" in said.args[0]
