"""The tabs under the plots. Which one is open is part of the document, so a lesson can set it."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from lse_gui.model.analysis import Analysis
from lse_gui.views.session import Session
from lse_gui.views.tabs.data import DataTab
from lse_gui.views.tabs.fits import FitsTab
from lse_gui.views.widgets import SessionView, column, scrolling


class Tab(NamedTuple):
    name: str
    make: Callable[[Session], QWidget]
    scrolls: bool = False


TABS = {
    "fits": Tab("Fits", FitsTab, scrolls=True),
    "data": Tab("Data", DataTab),
}


class Deck(SessionView):
    """Each page is made when it is first opened, which keeps the launch quick."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.bar = QTabBar(accessibleName="Lower tabs", expanding=False, drawBase=True)
        for tab in TABS.values():
            self.bar.addTab(tab.name)
        self.bar.currentChanged.connect(self._picked)
        self._stack = QStackedWidget()
        self._pages: dict[str, tuple[QWidget, QWidget]] = {}
        self.setLayout(column(self.bar, self._stack, spacing=0))
        self.page("fits")

    def page(self, key: str) -> QWidget:
        if key not in self._pages:
            page = TABS[key].make(self.session)
            self._pages[key] = page, scrolling(page) if TABS[key].scrolls else page
            self._stack.addWidget(self._pages[key][1])
        return self._pages[key][0]

    def refresh(self, analysis: Analysis) -> None:
        key = self._wanted()
        self.page(key)
        self.bar.setCurrentIndex(list(TABS).index(key))
        self.bar.setVisible(not self.session.theme.presenting)
        self._stack.setCurrentWidget(self._pages[key][1])

    def _wanted(self) -> str:
        key = self.session.document.display.tab
        return key if key in TABS else "fits"

    def _picked(self, index: int) -> None:
        if (key := list(TABS)[index]) != self._wanted():
            self.session.look(tab=key)
            self.refresh(self.session.analysis)
