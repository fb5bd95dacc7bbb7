import openpyxl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPushButton, QWidget

from lse_gui.files.tables import ImportOptions, decoding
from lse_gui.views.import_dialog import ImportDialog
from lse_gui.views.worker import Worker


class Driver:
    def __init__(self, qtbot, source):
        self.qtbot, self.dialog = qtbot, ImportDialog(source, ImportOptions())
        qtbot.addWidget(self.dialog)
        self.dialog.show()
        self.settle()

    def __getitem__(self, name):
        return self.dialog.findChild(QWidget, name)

    def settle(self):
        self.qtbot.waitUntil(lambda: not self.dialog.findChild(Worker).busy)

    def press(self, name, *keys):
        for key in keys:
            self.qtbot.keyClick(self[name], key)
        self.settle()

    def button(self, text):
        return next(button for button in self.dialog.findChildren(QPushButton) if text in button.text())

    def first_row(self):
        return [self["preview"].item(0, column).text() for column in range(self["preview"].columnCount())]


@pytest.fixture
def opened(qtbot):
    return lambda source: Driver(qtbot, source)


def test_settling_an_ambiguity(opened, qtbot):
    driver = opened("x\ty\n1\t1,234\n")
    assert "1,234" in driver["problem"].text()
    driver.press("decimal", Qt.Key.Key_Down, Qt.Key.Key_Down)
    assert (driver.first_row(), driver["problem"].text()) == (["1", "1.234"], "")
    qtbot.mouseClick(driver.button("Import"), Qt.MouseButton.LeftButton)
    assert driver.dialog.result() == QDialog.DialogCode.Accepted
    assert driver.dialog.options() == ImportOptions(decimal=",")


def test_a_wrong_choice_is_explained_and_can_be_taken_back(opened):
    driver = opened("x;y\n1;2\n")
    assert driver["separator"].currentText() == "Automatic (Semicolon)"
    driver.press("separator", Qt.Key.Key_Down)
    assert "No table" in driver["problem"].text()
    assert not driver.button("Import").isEnabled()
    driver.press("separator", Qt.Key.Key_Up, Qt.Key.Key_Escape)
    assert driver.dialog.options() == ImportOptions()


def test_typing_a_header_row_and_pressing_enter(opened):
    driver = opened("1,2\n3,4\n5,6\n")
    driver["header_row"].selectAll()
    driver.press("header_row", Qt.Key.Key_2)
    assert driver.first_row() == ["5", "6"]
    assert "Line 1 skipped: above the table." in driver["report"].toPlainText()
    driver.press("header_row", Qt.Key.Key_Return)
    assert driver.dialog.result() == QDialog.DialogCode.Accepted
    assert driver.dialog.options() == ImportOptions(header_row=2)


def test_markup_stays_text(opened):
    driver = opened("<b>x</b>\ty\n1,234\t<i>a</i>\n")
    assert driver["problem"].textFormat() == Qt.TextFormat.PlainText
    assert "<b>x</b>" in driver["problem"].text()
    assert driver.first_row()[1] == "<i>a</i>"


def test_rows_past_the_preview_count(opened, monkeypatch):
    monkeypatch.setattr(decoding, "FIRST_CHUNK_BYTES", 200)
    driver = opened("x\ty\n" + "1\t1,250\n" * 200 + "1\t0,5\n")
    assert (driver.first_row(), driver["problem"].text()) == (["1", "1.25"], "")
    assert "Rows: 201." in driver["report"].toPlainText()


def test_choosing_a_sheet(opened, tmp_path):
    book = openpyxl.Workbook()
    for sheet, value in ((book.active, 1), (book.create_sheet("Second"), 7)):
        for row in (["x", "y"], [value, 2], [3, 4]):
            sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    driver = opened(tmp_path / "book.xlsx")
    assert driver["sheet"].isVisible()
    assert not driver["separator"].isVisible()
    driver.press("sheet", Qt.Key.Key_End)
    assert (driver.first_row(), driver.dialog.options().sheet) == (["7", "2"], "Second")
