"""Small widgets and layouts that the views share."""

import html
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPalette, QResizeEvent, QShowEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QSpinBox,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QVBoxLayout,
    QWidget,
)

from lse_gui.model.analysis import Analysis
from lse_gui.views.drawing import Drawing
from lse_gui.views.session import Session
from lse_gui.views.theme import PAPER

W = TypeVar("W", bound=QWidget)
STRETCH = None


class SessionView(QWidget):
    """A widget that follows the session while it is visible, and catches up when it is shown."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        session.changed.connect(self.refresh_if_visible)
        session.theme_changed.connect(self.refresh_if_visible)

    def refresh(self, analysis: Analysis) -> None:
        raise NotImplementedError

    def refresh_if_visible(self) -> None:
        if self.isVisible():
            self.refresh(self.session.analysis)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh(self.session.analysis)


class Canvas(SessionView):
    """A session view that is all one drawing."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.drawing = Drawing(session.theme)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def draw(self, drawing: Drawing, analysis: Analysis) -> None:
        raise NotImplementedError

    def refresh(self, analysis: Analysis) -> None:
        drawing = Drawing(self.session.theme)
        self.draw(drawing, analysis)
        self.drawing = drawing
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh_if_visible()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.drawing.theme.colour("paper"))
            self.drawing.paint(painter)


class Choice(QComboBox):
    """A drop-down of values that reports only what the user picks."""

    def __init__(
        self, name: str, picked: Callable[[Any], object], options: Iterable[tuple[Any, str]] = ()
    ) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setToolTip(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._options: list[tuple[Any, str]] = []
        self._picked = picked
        self.offer(options)
        self.activated.connect(self._report)

    def offer(self, options: Iterable[tuple[Any, str]]) -> None:
        if (options := list(options)) != self._options:
            self._options = options
            self.clear()
            self.addItems([text for _, text in options])

    def set_value(self, value: Any) -> None:
        self.setCurrentIndex(next((i for i, (option, _) in enumerate(self._options) if option == value), -1))

    def face(self) -> QStyleOptionComboBox:
        """What the closed box shows. Left to itself, Qt would cut a long text through a letter."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        field = self.style().subControlRect(
            QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField, self
        )
        option.currentText = self.fontMetrics().elidedText(
            option.currentText, Qt.TextElideMode.ElideRight, field.width() - 2
        )
        return option

    def paintEvent(self, event: QPaintEvent) -> None:
        option, painter = self.face(), QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def _report(self, index: int) -> None:
        self._picked(self._options[index][0])


class Spin(QSpinBox):
    """A whole number that reports only the user's changes."""

    def __init__(self, name: str, low: int, high: int, changed: Callable[[int], object]) -> None:
        super().__init__(minimum=low, maximum=high)
        self.setKeyboardTracking(False)
        self.setAccessibleName(name)
        self.setToolTip(name)
        self._changed = changed
        self.valueChanged.connect(self._report)

    def set_value(self, value: int) -> None:
        if value != self.value():
            with QSignalBlocker(self):
                self.setValue(value)

    def _report(self, value: int) -> None:
        self._changed(value)


class Slider(QSlider):
    """Reports only the user's changes."""

    def __init__(self, name: str, changed: Callable[[int], object]) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(name)
        self.valueChanged.connect(changed)

    def show_value(self, value: int, low: int, high: int) -> None:
        with QSignalBlocker(self):
            self.setRange(low, high)
            self.setValue(value)


class Line(QLabel):
    """One quiet line of plain text that asks for no room. What does not fit is in its tooltip."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.whole = ""

    def set_text(self, text: str) -> None:
        if text != self.whole:
            self.whole = text
            self.setAccessibleDescription(text)
            self._elide()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._elide()

    def _elide(self) -> None:
        self.setText(
            self.fontMetrics().elidedText(
                self.whole, Qt.TextElideMode.ElideRight, self.contentsRect().width()
            )
        )
        self.setToolTip("" if self.text() == self.whole else f"<p>{html.escape(self.whole)}</p>")


def named(widget: W, name: str) -> W:
    """The widget, with the name that a screen reader gives it."""
    widget.setAccessibleName(name)
    return widget


def label(text: str = "", wrap: bool = False, quiet: bool = False) -> QLabel:
    """A label that never reads its text as markup."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    if quiet:
        made.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return made


def button(text: str, pressed: Callable[[], object], tip: str = "") -> QPushButton:
    made = QPushButton(text, autoDefault=False)
    made.setToolTip(tip)
    made.clicked.connect(lambda: pressed())
    return made


def row(*items: QWidget | QLayout | None, margin: int = 0) -> QHBoxLayout:
    layout = QHBoxLayout()
    _fill(layout, items, margin)
    return layout


def column(*items: QWidget | QLayout | None, margin: int = 0, spacing: int = 6) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, items, margin)
    layout.setSpacing(spacing)
    return layout


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(widget: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setBackgroundRole(PAPER)
    area.setWidget(widget)
    return area


def menu_text(text: str) -> str:
    """Users' text for a menu or button, where an ampersand would mark a shortcut."""
    return (text if len(text) <= 48 else text[:47] + "…").replace("&", "&&")


def _fill(layout: QBoxLayout, items: Sequence[QWidget | QLayout | None], margin: int) -> None:
    layout.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        if item is STRETCH:
            layout.addStretch()
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
