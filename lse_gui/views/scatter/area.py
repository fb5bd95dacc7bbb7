"""The left half of the window: the scatter or, with several observations, a choice of plots."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

from lse_gui.model.analysis import Analysis
from lse_gui.model.edits import show_variable
from lse_gui.model.shapes import Shape
from lse_gui.views.scatter.editor import ScatterEditor
from lse_gui.views.scatter.plot import ScatterPlot
from lse_gui.views.scatter.tools import TOOLS
from lse_gui.views.session import Session
from lse_gui.views.theme import PAPER
from lse_gui.views.vector.predicted import PredictedCanvas
from lse_gui.views.vector.space import SpaceCanvas
from lse_gui.views.widgets import STRETCH, Canvas, Choice, SessionView, column, holding, row


class PlotArea(SessionView):
    hint_changed = Signal()

    def __init__(self, session: Session, for_file: bool = False) -> None:
        super().__init__(session)
        self.setBackgroundRole(PAPER)
        self.setAutoFillBackground(True)
        self._for_file = for_file
        self.scatter = ScatterPlot(session, as_shapes=True) if for_file else ScatterEditor(session)
        self.plots: dict[str, QWidget] = {
            "observation": self.scatter,
            "space": SpaceCanvas(session),
            "predicted": PredictedCanvas(session),
        }
        self._stack = QStackedWidget()
        for plot in self.plots.values():
            self._stack.addWidget(plot)
        self.which = Choice("What to plot", self._pick)
        self.target = Choice(
            "Which target to show", lambda index: session.amend(show_variable(session.document, y=index))
        )
        self._header = holding(row(self.which, self.target, STRETCH))
        self._header.setContentsMargins(8, 6, 8, 0)
        self._header.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setLayout(column(self._header, self._stack, spacing=0))
        self.refresh(session.analysis)

    def refresh(self, analysis: Analysis) -> None:
        if analysis.before_gesture:
            return
        chosen, kind = analysis.variables, _plot_kind(analysis)
        self._stack.setCurrentWidget(self.plots[kind])
        several = len(chosen.x) > 1, len(chosen.y) > 1
        self._header.setVisible(any(several) and not self._for_file and not self.session.theme.presenting)
        self.which.setVisible(several[0])
        self.target.setVisible(several[1])
        whole = [(("space", 0), "In 3-D")] * (len(chosen.x) == 2) + [
            (("predicted", 0), "Actual against predicted")
        ]
        self.which.offer(whole + [(("observation", i), f"Against {name}") for i, name in enumerate(chosen.x)])
        self.which.set_value((kind, chosen.shown_x if kind == "observation" else 0))
        self.target.offer((i, f"Target: {name}") for i, name in enumerate(chosen.y))
        self.target.set_value(chosen.shown_y)
        self.hint_changed.emit()

    def hint(self) -> str:
        """What the mouse does on the plot that is showing."""
        shown, analysis = self._stack.currentWidget(), self.session.analysis
        if not isinstance(shown, ScatterEditor):
            return shown.statusTip() if shown else ""
        if analysis.sampled or shown.toolbox.tool == "pan":
            return TOOLS[shown.toolbox.tool].hint
        if Shape.of(analysis.document):
            return "Drag the handles to reshape the model. Point adds one, and Erase takes one away."
        return "Change the model in the Model tab, and the fits and the projection follow."

    def paint_into(self, painter: QPainter) -> None:
        if isinstance(shown := self._stack.currentWidget(), Canvas):
            shown.drawing.paint(painter)
        else:
            self.scatter.paint_into(painter)

    def _pick(self, choice: tuple[str, int]) -> None:
        kind, index = choice
        document = self.session.document.with_display(plot=kind)
        self.session.amend(show_variable(document, x=index) if kind == "observation" else document)


def _plot_kind(analysis: Analysis) -> str:
    count, wanted = len(analysis.variables.x), analysis.display.plot
    if count == 1 or wanted == "observation":
        return "observation"
    return "space" if count == 2 and wanted != "predicted" else "predicted"
