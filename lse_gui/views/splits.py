"""The two plots side by side over the tabs, with dividers that remember where they were put."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

from lse_gui.views.tabs.deck import Deck

_MOST_FOR_TABS = 0.45


class Splits(QSplitter):
    def __init__(self, left: QWidget, right: QWidget, deck: Deck) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=3)
        self._deck = deck
        self.plots = QSplitter(childrenCollapsible=False, handleWidth=2)
        for place, plot in enumerate((left, right)):
            self.plots.addWidget(plot)
            self.plots.setStretchFactor(place, 1)
        self.plots.setSizes([5500, 4500])
        self.addWidget(self.plots)
        self.addWidget(deck)
        self.setStretchFactor(0, 1)
        # The heights that the user has given to tabs.
        self._heights: dict[object, int] = {}
        self.splitterMoved.connect(self._note_height)
        deck.rearranged.connect(self._fit_tabs)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_tabs()

    def _key(self) -> object:
        return self._deck.open_tab, self._deck.session.theme.presenting

    def _note_height(self) -> None:
        self._heights[self._key()] = self.sizes()[1]

    def _fit_tabs(self) -> None:
        height = self._heights.get(
            self._key(), min(self._deck.wanted_height(), round(_MOST_FOR_TABS * self.height()))
        )
        self.setSizes([self.height() - self.handleWidth() - height, height])
