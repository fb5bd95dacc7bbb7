"""The tabs under the plots. Which one is open is part of the document, so a lesson can set it."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QTabBar, QWidget

from lse_gui.model.analysis import Analysis
from lse_gui.views.session import Session
from lse_gui.views.tabs.data import DataTab
from lse_gui.views.tabs.experiments import ExperimentsTab
from lse_gui.views.tabs.fits import FitsTab
from lse_gui.views.tabs.lesson import LessonTab
from lse_gui.views.tabs.model import ModelTab
from lse_gui.views.tabs.working import WorkingTab
from lse_gui.views.widgets import STRETCH, SessionView, column, holding, named, row, scrolling


class Tab(NamedTuple):
    name: str
    make: Callable[[Session], QWidget]
    # The height that it asks for at the usual size of type, in the window and when presenting.
    heights: tuple[int, int]
    scrolls: bool = False


TABS = {
    "fits": Tab("Fits", FitsTab, (206, 90), scrolls=True),
    "working": Tab("Working", WorkingTab, (270, 150)),
    "data": Tab("Data", DataTab, (206, 130)),
    "model": Tab("Model", ModelTab, (236, 112)),
    "experiments": Tab("Experiments", ExperimentsTab, (236, 144)),
    "lesson": Tab("Lesson", LessonTab, (236, 150)),
}


class Deck(SessionView):
    """Each page is made when it is first opened, which keeps the launch quick."""

    # Another tab is open, or the open one needs another height.
    rearranged = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.bar = named(QTabBar(expanding=False, drawBase=False), "Lower tabs")
        for tab in TABS.values():
            self.bar.addTab(tab.name)
        # An unseen tab is the current one while the pages are folded away.
        self.bar.setTabVisible(self.bar.addTab(""), False)
        self.bar.tabBarClicked.connect(self._picked)
        self.bar.currentChanged.connect(self._picked)
        self._top_row = row(self.bar, STRETCH)
        self._top = holding(self._top_row)
        self._stack = QStackedWidget()
        self._stack.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._pages: dict[str, tuple[QWidget, QWidget]] = {}
        self._arrangement: object = None
        self._syncing = False
        self.setLayout(column(self._top, self._stack, spacing=0))
        self.page("fits")

    @property
    def open_tab(self) -> str:
        """A lesson's step may ask for "none", which folds the pages away."""
        return self.session.document.display.tab

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 0)

    def wanted_height(self) -> int:
        theme, key = self.session.theme, self.open_tab
        if key == "none":
            return 0 if theme.presenting else self.bar.sizeHint().height()
        if key == "fits" and theme.presenting:
            return round(
                theme.px(28 + 21 * len(self.session.document.fits.shown | self.session.expected_fits))
            )
        return round(theme.px(TABS[key].heights[theme.presenting]))

    def page(self, key: str) -> QWidget:
        if key not in self._pages:
            page = TABS[key].make(self.session)
            self._pages[key] = page, scrolling(page) if TABS[key].scrolls else page
            self._stack.addWidget(self._pages[key][1])
            if corner := getattr(page, "corner", None):
                self._top_row.addWidget(corner)
                corner.hide()
        return self._pages[key][0]

    def refresh(self, analysis: Analysis) -> None:
        key, document = self.open_tab, self.session.document
        arrangement = (
            key,
            self.wanted_height(),
            bool(document.steps),
            document.experiment.name,
            self.session.theme,
        )
        if arrangement == self._arrangement:
            return
        self._arrangement, self._syncing = arrangement, True
        self.bar.setTabVisible(list(TABS).index("lesson"), key == "lesson" or bool(document.steps))
        self.bar.setTabText(
            list(TABS).index("experiments"), "Experiments" + " ●" * (document.experiment.name != "none")
        )
        self._top.setVisible(not self.session.theme.presenting)
        self._stack.setVisible(key != "none")
        self.bar.setCurrentIndex([*TABS, "none"].index(key))
        if key != "none":
            self.page(key)
            self._stack.setCurrentWidget(self._pages[key][1])
        for name, (page, _) in self._pages.items():
            if corner := getattr(page, "corner", None):
                corner.setVisible(name == key)
        self._syncing = False
        self.rearranged.emit()

    def _picked(self, index: int) -> None:
        if 0 <= index < len(TABS) and not self._syncing and (key := list(TABS)[index]) != self.open_tab:
            self.session.look(tab=key)
            self.refresh(self.session.analysis)
