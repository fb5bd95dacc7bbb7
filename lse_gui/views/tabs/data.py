"""The Data tab: the table, whose selection is the scatter's, and the choice of rows and weights."""

from functools import partial

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QInputDialog, QMenu, QPushButton, QTableView

from lse_gui.model import edits
from lse_gui.model.analysis import Analysis
from lse_gui.model.table import RowState
from lse_gui.views.dialogs import opened, show_left_out
from lse_gui.views.session import Session
from lse_gui.views.tabs.cells import Cells
from lse_gui.views.widgets import (
    STRETCH,
    Choice,
    SessionView,
    button,
    column,
    holding,
    menu_text,
    named,
    row,
    scrolling,
)

# Qt's selection model asks about each selected cell in turn, so larger selections are tinted instead.
_MOST_SELECTED = 500
_MOST_LABELS = 300


class DataTab(SessionView):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.cells = Cells(session)
        self.table = named(QTableView(wordWrap=False, cornerButtonEnabled=False), "Data")
        self.table.setFrameShape(QFrame.Shape.NoFrame)
        self.table.setModel(self.cells)
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.table.horizontalHeader().sectionDoubleClicked.connect(self._rename)
        self.table.horizontalHeader().setToolTip("Double-click a name to change it")
        self.table.horizontalHeader().setHighlightSections(False)
        self.table.selectionModel().selectionChanged.connect(self._lines_picked)
        session.selection_changed.connect(self._show_selection)
        self._syncing = False
        self._columns: object = None

        self.filter = Choice("Keep only some rows, by a text column", self._filter_by)
        self.labels = named(QPushButton(), "Which labels to keep")
        self._labels_menu = QMenu(self.labels)
        self._labels_menu.aboutToShow.connect(self._list_labels)
        self.labels.setMenu(self._labels_menu)
        self.weights = Choice("A column of weights", self._weigh_by)
        self.exclude = button(
            "Exclude",
            partial(self._mark, "Exclude", RowState.EXCLUDED),
            "Leave the selected rows out of the fits",
        )
        self.include = button(
            "Include", partial(self._mark, "Include", RowState.INCLUDED), "Bring the selected rows back"
        )
        account = button(
            "Rows left out…",
            partial(show_left_out, self, session),
            "Every line that is not in the fits, and why",
        )
        for box in (self.filter, self.weights):
            box.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        side = scrolling(
            holding(
                column(
                    self.filter,
                    self.labels,
                    self.weights,
                    row(self.exclude, self.include),
                    account,
                    STRETCH,
                    margin=6,
                    spacing=4,
                )
            )
        )
        side.setFixedWidth(230)
        self.setLayout(row(self.table, side))

    def refresh(self, analysis: Analysis) -> None:
        document, chosen = analysis.document, analysis.variables
        self._syncing = True
        self.cells.show(document)
        self._syncing = False
        if analysis.before_gesture:
            return
        self._show_selection()
        columns, metrics = document.table.columns, self.session.theme.metrics()
        if (names := ([c.name for c in columns], self.session.theme)) != self._columns:
            self._columns = names
            self.table.verticalHeader().setDefaultSectionSize(round(metrics.height()) + 6)
            for i, each in enumerate(columns):
                wanted = metrics.horizontalAdvance(f"X = {each.name} ({each.unit})") + 12
                self.table.setColumnWidth(i, round(min(max(wanted, self.session.theme.px(120)), 320)))
        texts = [c.name for c in columns if c.kind == "text" and len(c.labels) <= _MOST_LABELS]
        self.filter.offer([(None, "All rows"), *((name, f"Filter by {name}") for name in texts)])
        self.filter.set_value(chosen.filter_column)
        self.filter.setEnabled(bool(texts))
        self.labels.setVisible(chosen.filter_column is not None)
        self.labels.setText(menu_text(", ".join(chosen.filter_labels) or "none"))
        numbers = [c.name for c in columns if c.kind == "number"]
        self.weights.offer([(None, "Equal weights"), *((name, f"Weigh by {name}") for name in numbers)])
        self.weights.set_value(chosen.weights)

    def _show_selection(self) -> None:
        if self._syncing or not self.isVisible():
            return
        rows, picker = self.session.selection, self.table.selectionModel()
        self.cells.tinted = rows if len(rows) > _MOST_SELECTED else edits.NO_ROWS
        self.exclude.setEnabled(bool(len(rows)))
        self.include.setEnabled(bool(len(rows)))
        if len(rows) <= _MOST_SELECTED and np.array_equal(rows, self._picked_rows()):
            self.table.viewport().update()
            return
        lines, wanted = self.cells.lines_of(rows[:_MOST_SELECTED]).tolist(), QItemSelection()
        for line in lines if len(rows) <= _MOST_SELECTED else ():
            wanted.select(self.cells.index(line, 0), self.cells.index(line, self.cells.columnCount() - 1))
        self._syncing = True
        picker.select(wanted, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._syncing = False
        if lines and not self.table.hasFocus():
            self.table.scrollTo(self.cells.index(lines[0], max(0, self.table.columnAt(0))))
        self.table.viewport().update()

    def _picked_rows(self) -> np.ndarray:
        picked = self.table.selectionModel().selection()
        spans = [np.arange(picked.at(i).top(), picked.at(i).bottom() + 1) for i in range(picked.count())]
        return self.cells.rows_at(
            spans[0] if len(spans) == 1 else np.unique(np.concatenate([edits.NO_ROWS, *spans]))
        )

    def _lines_picked(self) -> None:
        if not self._syncing:
            self.session.select(self._picked_rows())

    def _mark(self, name: str, state: RowState) -> None:
        self.session.edit(name, edits.set_state, self.session.selection, state)

    def _filter_by(self, name: str | None) -> None:
        labels = () if name is None else self.session.document.table.column(name).labels[:1]
        self.session.edit("Filter", lambda d: d.with_variables(filter_column=name, filter_labels=labels))

    def _weigh_by(self, name: str | None) -> None:
        self.session.edit("Weights", edits.weigh_by, name)

    def _list_labels(self) -> None:
        document = self.session.document
        self._labels_menu.clear()
        for text in document.table.column(document.variables.filter_column or "").labels:
            action = QAction(menu_text(text), self._labels_menu, checkable=True)
            action.setChecked(text in document.variables.filter_labels)
            action.triggered.connect(partial(self._toggle_label, text))
            self._labels_menu.addAction(action)

    def _toggle_label(self, text: str, *_: object) -> None:
        kept = tuple(sorted({*self.session.document.variables.filter_labels} ^ {text}))
        self.session.edit("Filter", lambda document: document.with_variables(filter_labels=kept))

    def _rename(self, index: int) -> None:
        dialog = QInputDialog(self)
        dialog.setWindowTitle("Rename column")
        dialog.setLabelText("Name:")
        dialog.setTextValue(self.session.document.table.columns[index].name)
        dialog.textValueSelected.connect(partial(self.session.edit, "Rename", edits.rename, index))
        opened(dialog)
