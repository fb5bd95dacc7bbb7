from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from lse_gui.model.document import Document
from lse_gui.model.example import blank
from lse_gui.model.modelling import model_document
from lse_gui.model.table import Column, Table
from tests.driving import LEFT

X, Y, W, KIND = [1, 2, 3, 4], [2, 1, 5, 4], [1, 1, 2, 4], [0, 1, 0, 0]


@pytest.fixture
def app(open_window):
    columns = [Column("x"), Column("y"), Column("w"), replace(Column("kind"), kind="text", labels=("a", "b"))]
    table = Table.of(columns, [np.array(cells, float) for cells in (X, Y, W, KIND)])
    return open_window(Document(table).with_display(x_range=(0, 5), y_range=(0, 6)))


def shown(tab, row, column):
    return tab.cells.index(row, column).data()


def test_an_edited_cell_moves_its_point_and_is_one_undo_step(app):
    app.edit_cell(app.tab("data").table, 1, 1, "3.5")
    assert app.points() == [(1, 2), (2, 3.5), (3, 5), (4, 4)]
    app.key("Ctrl+Z")
    assert app.points() == list(zip(X, Y, strict=True))


def test_a_homework_table_is_typed_straight_in(open_window):
    app = open_window(blank((0, 10), (0, 10)))
    tab, fits = app.tab("data"), app.document.fits
    app.click_item(tab.table, tab.cells.index(0, 0))
    app.type("1\t2\t2\t4.5\n")
    assert app.document.display.x_range == (0, 10)
    app.type("30\t-1\n4\t0\n")
    assert app.points() == [(1, 2), (2, 4.5), (30, -1), (4, 0)]
    assert app.document.display.x_range[1] > 30 and app.document.display.y_range[0] < -1
    assert app.document.fits == fits


def test_a_cell_that_is_no_number_is_refused_with_a_reason(app):
    before = app.document.table
    app.edit_cell(app.tab("data").table, 0, 1, "two")
    assert app.document.table is before and "two" in app.said[-1]


def test_an_emptied_cell_leaves_its_row_out_and_says_why(app):
    tab = app.tab("data")
    app.edit_cell(tab.table, 2, 1, "")
    assert app.points() == [(1, 2), (2, 1), (4, 4)]
    app.press(tab.account)
    assert "3" in app.dialog().findChild(QPlainTextEdit).toPlainText()


def test_the_table_and_the_scatter_share_a_selection(app):
    tab = app.tab("data")
    app.click_item(tab.table, tab.cells.index(1, 0))
    app.key("Shift+Down")
    assert app.session.selection.tolist() == [1, 2]
    app.drag((2.5, 3.5), (4.6, 5.6))
    assert [index.row() for index in tab.table.selectionModel().selectedRows()] == [2, 3]


def test_the_cells_follow_a_drag_before_it_ends(app):
    tab = app.tab("data")
    app.drag((2, 1), (2, 3), let_go=False)
    assert float(shown(tab, 1, 1)) == pytest.approx(3, abs=0.05)


def test_rows_are_excluded_included_and_erased(app):
    tab = app.tab("data")
    assert not tab.exclude.isEnabled()
    app.click_item(tab.table, tab.cells.index(0, 0))
    app.press(tab.exclude)
    assert [x for x, _ in app.points()] == [2, 3, 4]
    app.press(tab.include)
    assert len(app.points()) == 4
    app.key("Delete")
    assert [shown(tab, row, 0) for row in range(tab.cells.rowCount())] == ["2", "3", "4", ""]
    app.edit_cell(tab.table, 0, 1, "6")
    assert app.points()[0] == (2, 6)


def test_weights_and_a_filter_change_the_fit(app):
    tab = app.tab("data")
    app.pick(tab.weights, "Weigh by w")
    assert app.line() == pytest.approx(np.polyfit(X, Y, 1, w=np.sqrt(W))[::-1])
    app.pick(tab.filter, "Filter by kind")
    assert [x for x, _ in app.points()] == [1, 3, 4]
    menu = tab.labels.menu()
    menu.popup(tab.mapToGlobal(tab.labels.pos()))
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(menu.actions()[1]).center())
    assert len(app.points()) == 4


def test_a_column_is_renamed_but_not_to_another_s_name(app):
    tab = app.tab("data")
    for name in ("weight", "x"):
        app.click_item(tab.table, tab.cells.index(0, 1))
        app.press(tab.rename)
        app.dialog().findChild(QLineEdit).setText(name)
        app.answer("OK")
        assert tab.cells.headerData(1, Qt.Orientation.Horizontal) == "Y = weight"
    assert "name of its own" in app.said[-1]


def test_a_model_has_no_cells_until_samples_are_drawn_and_kept(open_window):
    app = open_window(model_document("X ~ Uniform(0, 1)\nY = 2*X", "Double"))
    tab = app.tab("data")
    assert not tab.table.isVisible()
    app.press(tab.draw)
    assert tab.table.isVisible() and float(shown(tab, 0, 1)) == pytest.approx(2 * float(shown(tab, 0, 0)))
    assert not any(control.isVisible() for control in (tab.weights, tab.filter, tab.rename))
    header = tab.table.horizontalHeader()
    QTest.mouseDClick(header.viewport(), LEFT, pos=header.rect().topLeft() + header.rect().center() / 8)
    assert not app.dialog()
    app.edit_cell(tab.table, 0, 1, "7")
    app.press(tab.keep)
    assert app.document.model is None and app.points()[0][1] == 7 and tab.rename.isVisible()
