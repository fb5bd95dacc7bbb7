"""The Model tab: the text, its sliders and its table; or, with data open, the ways to start a model."""

from functools import partial

from PySide6.QtWidgets import (
    QGridLayout,
    QHeaderView,
    QMenu,
    QPushButton,
    QStackedLayout,
    QTableView,
    QWidget,
)

from lse_gui.laws import ModelError, TotalError, normalised
from lse_gui.model.analysis import Analysis
from lse_gui.model.modelling import mistake, model_document, starting_points, typed_model
from lse_gui.model.shapes import Shape
from lse_gui.views.help import show_reference
from lse_gui.views.modelling.chances import Chances
from lse_gui.views.modelling.dials import Dials
from lse_gui.views.modelling.editor import ModelEditor
from lse_gui.views.session import Session
from lse_gui.views.widgets import STRETCH, SessionView, button, column, holding, label, named, row, scrolling


class ModelTab(SessionView):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.editor, self.dials, self.chances = ModelEditor(session), Dials(session), Chances(session)
        self.problem = label(wrap=True)
        self.normalise = button("Normalise", self._normalise, "Scale the probabilities so that they sum to 1")
        self._problem_row = holding(row(self.problem, self.normalise, margin=4))
        self._problem_row.layout().setStretch(0, 1)  # type: ignore[union-attr]
        self.table = named(QTableView(), "Joint probabilities")
        self.table.setModel(self.chances)
        for header in (self.table.horizontalHeader(), self.table.verticalHeader()):
            header.hide()
            header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self._advice = label(wrap=True, quiet=True)
        side = column(self.dials, self.table, self._advice, STRETCH, margin=8)
        side.setStretch(1, 20)
        body = row(column(self.editor, self._problem_row, spacing=0), scrolling(holding(side)))
        body.setStretch(0, 1)
        body.setStretch(1, 1)

        starters = QPushButton("Start from")
        starters.setMenu(menu := QMenu(starters))
        for title in starting_points():
            menu.addAction(title, partial(self._start, title))
        self.corner = holding(row(starters, button("Reference", partial(show_reference, self))))
        self._pages = QStackedLayout(self)
        self._pages.addWidget(scrolling(self._invitation()))
        self._pages.addWidget(holding(body))

    def refresh(self, analysis: Analysis) -> None:
        document, theme = self.session.document, self.session.theme
        self._pages.setCurrentIndex(int(document.model is not None))
        if document.model is None:
            return
        error, text = mistake(document), document.model if document.draft is None else document.draft
        self.editor.show_text(text, error.line if isinstance(error, ModelError) else None)
        self.dials.show_model(document.model)
        shape = Shape.of(document, text)
        if shape and shape.is_table:
            self.chances.show(shape)
        if analysis.before_gesture:
            return
        self.problem.setText(f"⚠ {error}" if error else "")
        self.problem.setStyleSheet(f"color: {theme.colour('warning').name()}")
        self._problem_row.setVisible(error is not None)
        self.normalise.setVisible(isinstance(error, TotalError))
        self.dials.setEnabled(error is None)
        self.table.setVisible(bool(shape and shape.is_table))
        self.table.horizontalHeader().setMinimumSectionSize(round(theme.px(52)))
        self.table.verticalHeader().setMinimumSectionSize(round(theme.px(20)))
        self._advice.setText("" if theme.presenting else self._advice_for(shape))
        self._advice.setVisible(bool(self._advice.text()))

    def _advice_for(self, shape: Shape | None) -> str:
        if shape and shape.is_table:
            return "Drag a disc to move it, or its rim to resize it."
        if shape:
            return "Drag the corners on the plot. The Point tool adds a corner, and Erase removes one."
        return "" if self.dials.sliders else "A line such as  alpha = 2  gets a slider here."

    def _invitation(self) -> QWidget:
        grid = QGridLayout()
        for i, title in enumerate(starting_points()):
            grid.addWidget(button(title, partial(self._start, title)), i // 4, i % 4)
        text = "Instead of data, describe a probability model and see its true estimators. Start from:"
        return holding(column(label(text, wrap=True), grid, STRETCH, margin=14, spacing=12))

    def _start(self, title: str) -> None:
        self.session.start_requested.emit(model_document(starting_points()[title], title))

    def _normalise(self) -> None:
        self.session.edit(
            "Normalise", lambda document: typed_model(document, normalised(document.draft or ""))
        )
