"""The Data tab: the table, whose selection is the scatter's, and the choice of rows and weights."""

from functools import partial

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QInputDialog, QMenu, QPushButton, QStackedLayout, QTableView

from lse_gui.model import edits
from lse_gui.model.analysis import Analysis
from lse_gui.model.experiments.setup import keep_samples, start_experiment
from lse_gui.model.table import RowState
from lse_gui.views.dialogs import opened, show_left_out
from lse_gui.views.session import Session
from lse_gui.views.tabs.cells import Cells
from lse_gui.views.tabs.grid import CellGrid
from lse_gui.views.widgets import (
    STRETCH,
    Choice,
    SessionView,
    button,
    column,
    holding,
    label,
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
        self.table = CellGrid("Data", self.cells)
        self.table.setFrameShape(QFrame.Shape.NoFrame)
        self.table.setAlternatingRowColors(True)
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.table.horizontalHeader().sectionDoubleClicked.connect(self._rename)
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
        self.account = button(
            "Left out…",
            partial(show_left_out, self, session),
            "Every line that is not in the fits, and why",
        )
        self.rename = button(
            "Rename…",
            lambda: self._rename(max(0, self.table.currentIndex().column())),
            "Rename the column that the cursor is in",
        )
        self.keep = button(
            "Keep as data",
            partial(session.edit, "Keep as data", keep_samples),
            "Leave the model, and keep these samples as a table",
        )
        for box in (self.filter, self.weights):
            box.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        rows = row(self.exclude, self.include), row(self.account, self.rename, self.keep)
        self._side = scrolling(
            holding(column(*rows, self.weights, self.filter, self.labels, STRETCH, margin=6, spacing=4))
        )
        self.draw = button("Draw samples", self._draw_samples)
        no_rows = label(
            "A model has no rows. Change it in the Model tab, or draw samples from it.", wrap=True
        )
        self._pages = QStackedLayout(self)
        self._pages.addWidget(holding(row(self.table, self._side)))
        self._pages.addWidget(
            scrolling(holding(column(no_rows, row(self.draw, STRETCH), STRETCH, margin=14, spacing=12)))
        )

    def refresh(self, analysis: Analysis) -> None:
        document, chosen = analysis.document, analysis.variables
        self._syncing = True
        self.cells.show(document)
        self._syncing = False
        if analysis.before_gesture:
            return
        self._pages.setCurrentIndex(int(analysis.sampled is None))
        self._side.setFixedWidth(round(self.session.theme.px(240)))
        # A model names its own samples, and draws them all alike.
        for control in (self.weights, self.rename):
            control.setVisible(document.model is None)
        self.keep.setVisible(document.model is not None)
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
        self.filter.setVisible(bool(texts))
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
        lines, wanted = self.cells.lines.lines_of(rows[:_MOST_SELECTED]).tolist(), QItemSelection()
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
        return self.cells.lines.rows_at(
            spans[0] if len(spans) == 1 else np.unique(np.concatenate([edits.NO_ROWS, *spans]))
        )

    def _lines_picked(self) -> None:
        if not self._syncing:
            self.session.select(self._picked_rows())

    def _mark(self, name: str, state: RowState) -> None:
        self.session.edit(name, edits.set_state, self.session.selection, state)

    def _filter_by(self, name: str | None) -> None:
        self.session.edit("Filter", edits.filter_by, name)

    def _weigh_by(self, name: str | None) -> None:
        self.session.edit("Weights", edits.weigh_by, name)

    def _list_labels(self) -> None:
        document = self.session.analysis.document
        self._labels_menu.clear()
        for text in document.table.column(document.variables.filter_column or "").labels:
            action = QAction(menu_text(text), self._labels_menu, checkable=True)
            action.setChecked(text in document.variables.filter_labels)
            action.triggered.connect(partial(self._toggle_label, text))
            self._labels_menu.addAction(action)

    def _toggle_label(self, text: str, *_: object) -> None:
        self.session.edit("Filter", edits.toggle_label, text)

    def _draw_samples(self) -> None:
        self.session.edit("Sampling", start_experiment, "sampling")

    def _rename(self, index: int) -> None:
        if self.session.document.model is not None:
            self.session.said.emit("The model names its samples. Keep them as data to rename them.")
            return
        dialog = QInputDialog(self)
        dialog.setWindowTitle("Rename column")
        dialog.setLabelText("New name:")
        dialog.setTextValue(self.session.document.table.columns[index].name)
        dialog.textValueSelected.connect(partial(self.session.edit, "Rename", edits.rename, index))
        opened(dialog)
