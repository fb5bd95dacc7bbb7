"""The main window. It only assembles the parts."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QMainWindow

from lse_gui.model.document import Document
from lse_gui.views import menus
from lse_gui.views.actions import Actions
from lse_gui.views.appearance import Appearance
from lse_gui.views.exporter import Exporter
from lse_gui.views.keeper import Keeper
from lse_gui.views.lessons.card import Card
from lse_gui.views.lessons.player import Player
from lse_gui.views.panel.panel import ProjectionPanel
from lse_gui.views.pointer import PointerRing
from lse_gui.views.recovery import RecoveryBar
from lse_gui.views.scatter.area import PlotArea
from lse_gui.views.scatter.brush import BrushOptions
from lse_gui.views.scatter.editor import ScatterEditor
from lse_gui.views.session import Session
from lse_gui.views.splits import Splits
from lse_gui.views.state import preferences
from lse_gui.views.status import Status
from lse_gui.views.tabs.deck import Deck
from lse_gui.views.theme import Theme
from lse_gui.views.toolbar import Toolbar
from lse_gui.views.widgets import column, holding
from lse_gui.views.worker import Worker


class MainWindow(QMainWindow):
    """With `remember`, its size and appearance carry over from the last run and on to the next."""

    closed = Signal()

    def __init__(self, document: Document, remember: bool = False) -> None:
        super().__init__()
        self._remember, self._may_close, self._was_maximised = remember, False, False
        session = self.session = Session(document, Theme(), self)
        self.appearance = Appearance(self, session, remember)
        self.keeper = Keeper(self, session)
        self.plot_area, self.panel, self.deck = PlotArea(session), ProjectionPanel(session), Deck(session)
        assert isinstance(self.plot_area.scatter, ScatterEditor)
        self.scatter = self.plot_area.scatter
        self.brush_options = BrushOptions(self.scatter)
        self.exporter = Exporter(session, self.keeper, self.plot_area, self.panel.canvas)
        self.player = Player(session, self.keeper)
        self.card = Card(session, self.player)
        self.recovery = RecoveryBar(self.keeper)
        self.status = Status(
            session, {"Reading": self.keeper.reader, "Writing": self.keeper.writer, "Fitting": session.worker}
        )
        self._lay_out()
        self.statusBar().hide()
        self.statusBar().messageChanged.connect(self._show_tip)

        self.pointer_ring = PointerRing(self, session)
        self.commands = Actions(self, session)
        for title, fill in menus.MENUS.items():
            fill(self, self.menuBar().addMenu(title))
        self.toolbar = Toolbar(session, self.commands)
        self.addToolBar(self.toolbar)

        self.setWindowIcon(session.theme.icon("app"))
        self.setAcceptDrops(True)
        for signal in (session.changed, self.keeper.changed):
            signal.connect(self._show_title)
        self.keeper.changed.connect(self.commands.update)
        self.plot_area.hint_changed.connect(self._show_tip)
        for signal in (self.keeper.replaced, self.keeper.restaged, self.player.changed):
            signal.connect(self._choose_first_tool)
        self.player.moving_on.connect(self.scatter.glide_from_here)
        self._show_title()
        self._choose_first_tool()
        self.scatter.setFocus()

    def use_tool(self, name: str) -> None:
        self.scatter.use_tool(name)
        self.brush_options.follow_tool()
        self._show_tip()
        self.commands.update()

    def present(self, on: bool, full_screen: bool = True) -> None:
        for chrome in (self.menuBar(), self.toolbar, self.status):
            chrome.setVisible(not on)
        self.recovery.hold_back(on)
        if full_screen and on:
            self._was_maximised = self.isMaximized()
            self.showFullScreen()
        elif full_screen:
            self.showMaximized() if self._was_maximised else self.showNormal()
        self.appearance.set_presenting(on)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.session.theme.presenting:
            self.present(False)
        elif event.key() == Qt.Key.Key_Escape:
            self.player.leave()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.appearance.follow_size()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := next((url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()), None):
            self.keeper.open(Path(path))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.session.flushing.emit()
        self.keeper.writer.finish()
        if self.keeper.unsaved and not self._may_close:
            event.ignore()
            self.keeper.when_safe(self.close_now)
            return
        if self._remember and not self.session.theme.presenting:
            preferences().setValue("window", self.saveGeometry())
            preferences().setValue("plots", self._splits.plots.saveState())
        self.recovery.withdraw()
        self.keeper.autosave.close()
        for worker in self.findChildren(Worker):
            worker.close()
        self.closed.emit()

    def close_now(self) -> None:
        """Closes without asking about unsaved work."""
        self._may_close = True
        self.close()

    def _lay_out(self) -> None:
        self._splits = Splits(self.plot_area, self.panel, self.deck)
        body = column(self.recovery, self.card, self._splits, self.status, spacing=0)
        body.setStretch(2, 1)
        self.setCentralWidget(holding(body))
        usual = QSize(1280, 800)
        self.resize(
            usual.boundedTo(self.screen().availableSize() - QSize(8, 36)) if self._remember else usual
        )
        for key, restore in (("window", self.restoreGeometry), ("plots", self._splits.plots.restoreState)):
            if self._remember and isinstance(state := preferences().value(key), QByteArray):
                restore(state)

    def _show_tip(self, tip: str = "") -> None:
        self.status.hint(tip or self.plot_area.hint())

    def _show_title(self) -> None:
        keeper = self.keeper
        if self.session.history.in_gesture:
            return
        name = (
            keeper.path.name
            if keeper.path and self.session.history is keeper.history
            else self.session.document.title
        )
        self.setWindowTitle(f"{name.replace('[*]', '')}[*] – lse-gui")
        self.setWindowModified(keeper.unsaved)

    def _choose_first_tool(self) -> None:
        document = self.session.document
        self.use_tool("move" if document.table.size or document.model is not None else "point")
