"""The Model tab: the text, its sliders and its table; or, with data open, the ways to start a model."""

from functools import partial

from PySide6.QtWidgets import (
    QGridLayout,
    QHeaderView,
    QMenu,
    QPushButton,
    QStackedLayout,
    QWidget,
)

from lse_gui.laws import ModelError, TotalError, normalised
from lse_gui.model.analysis import Analysis
from lse_gui.model.estimators import ESTIMATORS
from lse_gui.model.modelling import mistake, model_document, starting_points, typed_model
from lse_gui.model.readout import fit_line
from lse_gui.model.shapes import Shape
from lse_gui.views.help import show_reference
from lse_gui.views.modelling.chances import Chances
from lse_gui.views.modelling.dials import Dials
from lse_gui.views.modelling.editor import ModelEditor
from lse_gui.views.session import Session
from lse_gui.views.tabs.grid import CellGrid
from lse_gui.views.widgets import STRETCH, SessionView, button, column, holding, label, row, scrolling


class ModelTab(SessionView):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.editor, self.dials, self.chances = ModelEditor(session), Dials(session), Chances(session)
        self.problem = label(wrap=True)
        self.normalise = button("Normalise", self._normalise, "Scale the probabilities so that they sum to 1")
        self.advice = label(wrap=True, quiet=True)
        note = row(column(self.problem, self.advice), self.normalise, margin=5)
        note.setStretch(0, 1)
        self._note = holding(note)
        self.answers = label(wrap=True)
        self.table = CellGrid("Joint probabilities", self.chances)
        for header in (self.table.horizontalHeader(), self.table.verticalHeader()):
            header.hide()
            header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        side = column(self.dials, self.table, self.answers, STRETCH, margin=8)
        side.setStretch(1, 20)
        body = row(column(self.editor, self._note, spacing=0), scrolling(holding(side)))
        body.setSpacing(1)
        body.setStretch(0, 5)
        body.setStretch(1, 4)

        self.starters = QPushButton("Start from")
        self.starters.setMenu(menu := QMenu(self.starters))
        for title in starting_points():
            menu.addAction(title, partial(self._start, title))
        self.corner = holding(row(self.starters, button("Reference", partial(show_reference, self))))
        self._pages = QStackedLayout(self)
        self._pages.addWidget(scrolling(self._invitation()))
        self._pages.addWidget(holding(body))

    def refresh(self, analysis: Analysis) -> None:
        document, theme = self.session.document, self.session.theme
        self._pages.setCurrentIndex(int(document.model is not None))
        self.starters.setVisible(document.model is not None)
        if document.model is None:
            return
        error, text = mistake(document), document.model if document.draft is None else document.draft
        self.editor.show_text(text, error.line if isinstance(error, ModelError) else None)
        self.dials.show_model(document.model)
        shape = Shape.of(document, text)
        is_table = bool(shape and shape.is_table)
        if shape and is_table:
            self.chances.show(shape)
        self.answers.setText("" if is_table or theme.presenting else _answers(analysis))
        if analysis.before_gesture:
            return
        self.problem.setText(f"⚠ {error}" if error else "")
        self.problem.setStyleSheet(f"color: {theme.colour('warning').name()}")
        self.problem.setVisible(error is not None)
        self.normalise.setVisible(isinstance(error, TotalError))
        self.dials.setEnabled(error is None)
        self.table.setVisible(is_table)
        self.answers.setVisible(not is_table)
        self.table.horizontalHeader().setMinimumSectionSize(round(theme.px(44)))
        self.table.verticalHeader().setMinimumSectionSize(round(theme.px(20)))
        self.advice.setText("" if error or theme.presenting else self._advice_for(shape))
        self.advice.setVisible(bool(self.advice.text()))
        self._note.setVisible(bool(error or self.advice.text()))

    def _advice_for(self, shape: Shape | None) -> str:
        if shape and shape.is_table:
            return "Type in the table, or drag a disc on the plot; its small ring resizes it."
        if shape:
            return "Drag the corners on the plot. The Point tool adds a corner, and Erase removes one."
        return "" if self.dials.count else "A line such as  alpha = 2  gets a slider."

    def _invitation(self) -> QWidget:
        grid = QGridLayout()
        for i, title in enumerate(starting_points()):
            grid.addWidget(button(title, partial(self._start, title)), *divmod(i, 3))
        text = "Instead of data, describe a probability model and see its true estimators. Start from:"
        return holding(column(label(text, wrap=True), grid, STRETCH, margin=14, spacing=12))

    def _start(self, title: str) -> None:
        self.session.start_requested.emit(model_document(starting_points()[title], title))

    def _normalise(self) -> None:
        self.session.edit(
            "Normalise", lambda document: typed_model(document, normalised(document.draft or ""))
        )


def _answers(analysis: Analysis) -> str:
    """Each fit in a line, so that a typed problem is answered without leaving the tab."""
    lines = [] if analysis.hides_answers else [(key, fit_line(analysis, key)) for key in analysis.shown]
    return "\n".join(
        f"{line.equation},   MSE {line.mse}"
        if key in analysis.fits
        else f"{ESTIMATORS[key].name}: {line.equation}"
        for key, line in lines
    )
