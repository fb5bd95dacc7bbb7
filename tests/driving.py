"""Real mouse and key events for the window, shared by the tests and the benchmarks."""

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QKeySequence, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QFileDialog,
    QLabel,
    QLineEdit,
    QPushButton,
    QStyle,
    QStyleOptionSlider,
    QWidget,
)

from lse_gui.model.example import example
from lse_gui.views.snapshot import settle
from lse_gui.views.tabs.deck import TABS
from lse_gui.views.tabs.experiments import EXPERIMENTS
from lse_gui.views.variables import VariablePicker
from lse_gui.views.window import MainWindow

LEFT, NO_BUTTON = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton
NO_KEYS = Qt.KeyboardModifier.NoModifier


class Mouse:
    """Positions are the widget's pixels, and may be fractions of one."""

    def __init__(self, widget):
        self.widget, self.held, self.keys = widget, NO_BUTTON, NO_KEYS

    def press(self, at, button=LEFT):
        self.held = button
        self._send(QEvent.Type.MouseButtonPress, at, button)

    def move(self, to):
        self._send(QEvent.Type.MouseMove, to, NO_BUTTON)

    def release(self, at):
        button, self.held = self.held, NO_BUTTON
        self._send(QEvent.Type.MouseButtonRelease, at, button)

    def click(self, at):
        self.press(at)
        self.release(at)

    def drag(self, start, end, button=LEFT, steps=4, let_go=True):
        self.press(start, button)
        for step in range(1, steps + 1):
            self.move([a + (b - a) * step / steps for a, b in zip(start, end, strict=True)])
        if let_go:
            self.release(end)

    def _send(self, kind, at, button):
        place = QPointF(*at)
        event = QMouseEvent(kind, place, self.widget.mapToGlobal(place), button, self.held, self.keys)
        QApplication.sendEvent(self.widget, event)
        QApplication.processEvents()


def pixel_of(window, x, y):
    """By pyqtgraph's own mapping, so that the app's is checked against it."""
    place = window.scatter.plotItem.vb.mapViewToScene(QPointF(x, y))
    return window.scatter.viewportTransform().map(place).toTuple()


class Driver:
    """A window, and the things that a user does to it."""

    def __init__(self, document=None, size=(1280, 800)):
        self.window = MainWindow(document or example())
        self.session = self.window.session
        self.said = []
        self.session.said.connect(self.said.append)
        self.window.resize(*size)
        self.window.show()
        self.activate()
        self.mouse = Mouse(self.window.scatter.viewport())

    @property
    def document(self):
        return self.session.document

    @property
    def analysis(self):
        return self.session.analysis

    @property
    def figure(self):
        return self.window.panel.canvas.scene.figure

    @property
    def picker(self):
        return self.window.findChild(VariablePicker)

    def line(self):
        """The LLSE's intercept and slopes, for the target on show."""
        polynomial = self.analysis.require("llse").polynomials[self.analysis.variables.shown_y]
        return [float(coefficient) for coefficient in polynomial.coefficients]

    def activate(self):
        self.window.activateWindow()
        self.settle()

    def settle(self):
        settle(self.window)

    def pixel(self, x, y):
        return pixel_of(self.window, x, y)

    def drag(self, start, end, **how):
        """Between two points in the data's units."""
        self.mouse.drag(self.pixel(*start), self.pixel(*end), **how)
        self.settle()

    def click(self, x, y):
        self.mouse.click(self.pixel(x, y))
        self.settle()

    def key(self, *sequences):
        for sequence in sequences:
            target = QApplication.activePopupWidget() or QApplication.focusWidget() or self.window
            QTest.keySequence(target, QKeySequence(sequence))
            self.settle()

    def type_into(self, widget, text):
        widget.setFocus()
        self.key("Ctrl+A")
        for i, line in enumerate(text.split("\n")):
            if i:
                QTest.keyClick(widget, Qt.Key.Key_Return)
            QTest.keyClicks(widget, line)
        self.session.flushing.emit()
        self.settle()

    def type(self, text):
        """Into whatever has the focus, which may change on the way. A tab or a newline is that key."""
        for character in text:
            key = {"\t": Qt.Key.Key_Tab, "\n": Qt.Key.Key_Return}.get(character, character)
            QTest.keyClick(QApplication.focusWidget(), key)
            QApplication.processEvents()

    def slide(self, slider, share, let_go=True):
        """Drags a slider's handle to a share of its length."""
        option = QStyleOptionSlider()
        slider.initStyleOption(option)
        handle = slider.style().subControlRect(
            QStyle.ComplexControl.CC_Slider, option, QStyle.SubControl.SC_SliderHandle, slider
        )
        end = handle.width() / 2 + share * (slider.width() - handle.width()), handle.center().y()
        Mouse(slider).drag(handle.center().toTuple(), end, let_go=let_go)
        self.settle()

    def present(self, size=(1024, 768)):
        """On a projector of this size."""
        self.window.setFixedSize(*size)
        self.window.present(True, full_screen=False)
        self.settle()

    def press(self, button):
        assert button.isVisible() and button.isEnabled()
        QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))
        self.settle()

    def pick(self, box, text):
        """Opens a drop-down and clicks one of its lines."""
        assert box.isVisible()
        box.showPopup()
        box.view().setCurrentIndex(box.model().index(box.findText(text, Qt.MatchFlag.MatchStartsWith), 0))
        QTest.keyClick(box.view(), Qt.Key.Key_Return)
        self.activate()

    def click_item(self, view, index):
        view.scrollTo(index)
        self.click_at(view.viewport(), view.visualRect(index).center())

    def click_at(self, widget, place):
        QTest.mouseClick(widget, LEFT, pos=place)
        self.settle()

    def edit_cell(self, view, row, column, text):
        view.setFocus()
        self.click_item(view, view.model().index(row, column))
        self.key("F2")
        self.type_into(QApplication.focusWidget(), text)
        self.key("Return" if text else "Delete", *([] if text else ["Return"]))

    def menu(self, name):
        self.window.commands.named[name].trigger()
        self.settle()

    def tab(self, key):
        bar = self.window.deck.bar
        QTest.mouseClick(bar, LEFT, pos=bar.tabRect(list(TABS).index(key)).center())
        self.settle()
        return self.window.deck.page(key)

    def experiment(self, name):
        tab = self.tab("experiments")
        self.click_item(tab.list, tab.list.model().index(list(EXPERIMENTS).index(name), 0))
        return tab.page(name)

    def dialog(self, kind=QDialog):
        self.settle()
        return next(
            (dialog for dialog in reversed(self.window.findChildren(kind)) if dialog.isVisible()), None
        )

    def answer(self, text):
        """Presses the button of the open dialog whose text starts so."""
        buttons = self.dialog().findChildren(QPushButton)
        self.press(next(button for button in buttons if button.text().replace("&", "").startswith(text)))
        if not self.dialog():
            self.activate()

    def choose_file(self, path):
        dialog = self.dialog(QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        if not self.dialog():
            self.activate()

    def points(self):
        """The used rows, as (x, y)."""
        if not self.analysis.sampled.count:
            return []
        rows = self.analysis.sampled.samples.pool.rows()
        return list(zip(rows.x[:, 0].tolist(), rows.y[:, 0].tolist(), strict=True))

    def read_out(self):
        return " ".join(
            label.text().replace("\u00a0", " ")
            for label in self.window.findChild(QWidget, "results").findChildren(QLabel)
        )

    def drawn_texts(self):
        """Each text in the two plots, and the box that it stands in."""
        return {
            "scatter": self.window.scatter.stage.drawing.texts,
            "panel": self.window.panel.canvas.drawing.texts,
        }
