"""The size and density of the brush, in the scatter's top corner while a round tool is in use."""

from functools import partial

from PySide6.QtWidgets import QFrame

from lse_gui.views.scatter.editor import ScatterEditor
from lse_gui.views.scatter.tools import TOOLS
from lse_gui.views.widgets import Slider, holding, label, row


class BrushOptions(QFrame):
    def __init__(self, scatter: ScatterEditor) -> None:
        super().__init__(scatter)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.setAutoFillBackground(True)
        self._toolbox = scatter.toolbox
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

    def _slider(self, name: str, option: str, low: int, high: int) -> Slider:
        slider = Slider(name, partial(setattr, self._toolbox, option))
        slider.show_value(getattr(self._toolbox, option), low, high)
        slider.setFixedWidth(90)
        return slider
