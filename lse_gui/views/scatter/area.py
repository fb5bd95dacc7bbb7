"""The left half of the window: the scatter, with the options of the tool in use floating over it."""

from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QFrame, QSlider

from lse_gui.model.analysis import Analysis
from lse_gui.views.scatter.editor import ScatterEditor
from lse_gui.views.scatter.plot import ScatterPlot
from lse_gui.views.scatter.tools import TOOLS, Toolbox
from lse_gui.views.session import Session
from lse_gui.views.widgets import SessionView, column, holding, label, row


class PlotArea(SessionView):
    def __init__(self, session: Session, for_file: bool = False) -> None:
        super().__init__(session)
        self.scatter = ScatterPlot(session, as_shapes=True) if for_file else ScatterEditor(session)
        self.setLayout(column(self.scatter, spacing=0))

    def refresh(self, analysis: Analysis) -> None:
        pass

    def paint_into(self, painter: QPainter) -> None:
        area = QRectF(self.scatter.rect())
        self.scatter.scene().render(painter, area, area)


class BrushOptions(QFrame):
    """Sits in the scatter's top corner while a round tool is in use."""

    def __init__(self, scatter: ScatterEditor) -> None:
        super().__init__(scatter)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.setAutoFillBackground(True)
        self._toolbox: Toolbox = scatter.toolbox
        self.size_slider = self._slider("Brush size", "radius", 4, 90)
        self.density_slider = self._slider("Brush density", "density", 1, 40)
        self._density = holding(row(label("Density"), self.density_slider))
        self.setLayout(row(label("Size"), self.size_slider, self._density, margin=4))
        self.hide()

    def follow_tool(self) -> None:
        tool = TOOLS[self._toolbox.tool]
        self._density.setVisible(tool.adds_points)
        self.setVisible(tool.round)
        self.adjustSize()
        self.move(64, 2)

    def _slider(self, name: str, option: str, low: int, high: int) -> QSlider:
        slider = QSlider(
            Qt.Orientation.Horizontal, minimum=low, maximum=high, value=getattr(self._toolbox, option)
        )
        slider.setAccessibleName(name)
        slider.setFixedWidth(90)
        slider.valueChanged.connect(partial(setattr, self._toolbox, option))
        return slider
