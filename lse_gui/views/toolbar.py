"""The one row of controls above the plots."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QToolBar, QToolButton, QWidget

from lse_gui.views.actions import Actions
from lse_gui.views.session import Session
from lse_gui.views.variables import VariablePicker

_GROUPS = (("Open", "Demos"), ("Move", "Point", "Brush", "Erase", "Pan"), ("Undo", "Redo", "Fit to Data"))
# Each button shows its name from this width up, at the usual size of type.
_NAMED_FROM = {
    "Demos": 0,
    "Move": 900,
    "Point": 900,
    "Brush": 900,
    "Erase": 900,
    "Present": 1000,
    "Open": 1150,
    "Pan": 1150,
}


class Toolbar(QToolBar):
    def __init__(self, session: Session, commands: Actions) -> None:
        super().__init__("Tools", movable=False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self._session, self._commands = session, commands
        for group in _GROUPS:
            self.addActions([commands.named[name] for name in group if name in commands.named])
            self.addSeparator()
        self.variables = VariablePicker(session)
        self.variables.swap.setDefaultAction(commands.named["Swap X and Y"])
        self.variables.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(self.variables)
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(gap)
        self.addAction(commands.named["Present"])
        policy = self.variables.sizePolicy()
        policy.setHorizontalStretch(9)
        self.variables.setSizePolicy(policy)
        session.theme_changed.connect(self._fit_width)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_width()

    def _fit_width(self) -> None:
        px, style = self._session.theme.px, Qt.ToolButtonStyle
        self.setIconSize(QSize(round(px(20)), round(px(20))))
        for name, least in _NAMED_FROM.items():
            if name in self._commands.named and isinstance(
                shown := self.widgetForAction(self._commands.named[name]), QToolButton
            ):
                shown.setToolButtonStyle(
                    style.ToolButtonTextBesideIcon if self.width() >= px(least) else style.ToolButtonIconOnly
                )
