"""Random use of the real window. For a long run: uv run python -m tests.monkey 50000 [SEED]"""

import gc
import os
import random
import re
import sys
import tempfile
import traceback
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, qInstallMessageHandler
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QSlider,
    QSpinBox,
    QWidget,
)

from lse_gui.files.demos import demos, sample_document, samples
from lse_gui.model.consistency import check_consistent
from lse_gui.model.example import blank
from lse_gui.model.from_arrays import from_arrays
from lse_gui.model.modelling import model_document, starting_points
from lse_gui.model.table import Column
from lse_gui.views.widgets import Canvas
from tests.driving import LEFT, Driver, Mouse

KEYS = [
    *"MPBEHGXIWFRV12345.,+-",
    "Left",
    "Right",
    "Up",
    "Down",
    "Shift+Up",
    "Return",
    "Escape",
    "Del",
    "Tab",
    "Home",
]
KEYS += ["PgDown", "PgUp", "Ctrl+Z", "Ctrl+Z", "Ctrl+Y", "Ctrl+A", *(f"Ctrl+{n}" for n in range(1, 7))]
TEXTS = [
    "0",
    "1",
    "-3.5",
    "1/3",
    "1e140",
    "1e-300",
    "1,2",
    "X",
    "X^2",
    "1/X",
    "log(X)",
    "2*X+1",
    "(",
    "<b>&",
    "2024-02-29",
    "$x^$",
    "",
]
MODEL_LINES = [
    "X ~ Normal(0, 1)",
    "Y = X^2",
    "Y ~ Poisson(2)",
    "Z = X + Y",
    "a = 2",
    "Y = 1/X",
    "X ~ Bernoulli(1)",
    "Y = 3 + 0*X",
]
NOT_A_NUMBER = re.compile(r"\b(nan|inf|NaN|Infinity)\b")


class Monkey:
    patience = 0.8

    def __init__(self, driver, seed):
        self.driver, self.window, self.random = driver, driver.window, random.Random(seed)
        self.dismissals = 0
        self.acts = {
            self.drag: 22,
            self.hover: 6,
            self.key: 20,
            self.control: 26,
            self.command: 10,
            self.wheel: 3,
            self.start: 3,
            self.demo: 1,
            self.resize: 1,
        }

    def act(self):
        dialog = next((d for d in self.window.findChildren(QDialog) if d.isVisible()), None)
        self.dismissals = self.dismissals + 1 if dialog else 0
        assert self.dismissals != 30, f"The dialog “{dialog.windowTitle()}” will not go away."
        if dialog:
            self.dismiss(dialog)
        else:
            self.random.choices(list(self.acts), list(self.acts.values()))[0]()
        # Now and then the next act comes while a job is still running.
        if self.random.random() < self.patience:
            self.driver.settle()
            session = self.driver.session
            assert (
                not session.backlog.is_behind and not session.history.in_gesture and not session.document.held
            )
            assert session.analysis.document is session.document
        else:
            QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        check_consistent(self.driver.document)
        shown = [text for canvas in self.visible(Canvas) for text, _ in canvas.drawing.texts]
        shown += [text for text, _ in self.driver.drawn_texts()["scatter"]] + [
            label.text() for label in self.visible(QLabel)
        ]
        assert not [text for text in shown if NOT_A_NUMBER.search(text)]

    def visible(self, kind):
        return [
            widget for widget in self.window.findChildren(kind) if widget.isVisible() and widget.isEnabled()
        ]

    def plot(self):
        scatter = self.window.scatter
        return (
            scatter.viewport()
            if scatter.isVisible() and self.random.random() < 0.8
            else self.random.choice(self.visible(Canvas))
        )

    def place(self, widget):
        stage = self.window.scatter.stage
        if widget is self.window.scatter.viewport() and self.random.random() < 0.6:
            targets = [stage.viewport.pixels(h.x, h.y) for h in stage.handles] * 3 + (
                [] if stage.dots is None else list(stage.dots.pixels[:20])
            )
            if targets:
                return self.random.choice(targets).tolist()
        if widget is self.window.panel.canvas and (
            rings := [p for p in widget.scene.figure.points if p.role == "guess"]
        ):
            return widget.camera(rings[0].position).tolist()
        return [self.random.uniform(-0.05, 1.05) * side for side in (widget.width(), widget.height())]

    def drag(self):
        mouse = Mouse(widget := self.plot())
        widget.setFocus()
        start, end = self.place(widget), self.place(widget)
        mouse.drag(
            start,
            end,
            LEFT if self.random.random() < 0.92 else Qt.MouseButton.RightButton,
            steps=2,
            let_go=False,
        )
        if self.random.random() < 0.1:
            self.key()
        mouse.release(end)

    def hover(self):
        Mouse(widget := self.plot()).move(self.place(widget))

    def wheel(self):
        place = QPointF(*self.place(widget := self.plot()))
        turn = QPoint(0, self.random.choice([-600, -120, 120, 600]))
        idle = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
        QApplication.sendEvent(
            widget, QWheelEvent(place, widget.mapToGlobal(place), QPoint(), turn, *idle, False)
        )

    def key(self):
        QTest.keySequence(QApplication.focusWidget() or self.window, self.random.choice(KEYS))

    def control(self):
        kinds = QAbstractButton, QComboBox, QSpinBox, QSlider, QLineEdit, QPlainTextEdit, QAbstractItemView
        parent = self.window.deck if self.random.random() < 0.6 else self.window
        widgets = [w for w in self.visible(QWidget) if isinstance(w, kinds) and parent.isAncestorOf(w)]
        if not widgets:
            return
        widget = self.random.choice(widgets)
        widget.setFocus()
        if isinstance(widget, QAbstractButton) and not getattr(widget, "menu", lambda: None)():
            QTest.mouseClick(widget, LEFT, pos=QPoint(8, widget.height() // 2))
        elif isinstance(widget, QComboBox | QSpinBox):
            QTest.keyClick(widget, self.random.choice([Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Down]))
        elif isinstance(widget, QSlider):
            along = (widget.value() - widget.minimum()) / max(1, widget.maximum() - widget.minimum())
            Mouse(widget).drag(
                (8 + along * (widget.width() - 16), widget.height() / 2), self.place(widget), steps=2
            )
        elif isinstance(widget, QLineEdit):
            widget.selectAll()
            QTest.keyClicks(widget, self.random.choice(TEXTS))
            QTest.keyClick(widget, Qt.Key.Key_Return)
        elif isinstance(widget, QPlainTextEdit):
            widget.setPlainText("\n".join(self.random.sample(MODEL_LINES, self.random.choice([2, 2, 3]))))
            self.driver.session.flushing.emit()
        elif isinstance(widget, QAbstractItemView):
            Mouse(widget.viewport()).click(self.place(widget.viewport()))
            index = widget.currentIndex()
            if index.isValid() and index.flags() & Qt.ItemFlag.ItemIsEditable:
                widget.model().setData(index, self.random.choice(TEXTS))

    def command(self):
        actions = [
            action for name, action in self.window.commands.named.items() if name not in ("Quit", "Larger")
        ]
        self.random.choice(actions).trigger()

    def start(self):
        numbers = np.random.default_rng(self.random.randrange(1000))
        rows, scale = (
            self.random.choice([1, 2, 3, 40, 700, 9000, 140_000]),
            self.random.choice([1, 1, 1e-90, 1e90]),
        )
        x = numbers.normal(
            self.random.choice([0, 1e9]), 1, (rows, self.random.choice([1, 1, 1, 2, 4]))
        ).round(self.random.choice([0, 9]))
        arrays = from_arrays(
            x * scale,
            numbers.normal(size=(rows, self.random.choice([1, 1, 2]))) * self.random.choice([0, 1, scale]),
        )
        dated = from_arrays(
            numbers.uniform(0, 10 ** self.random.uniform(-3, 4), rows), numbers.normal(size=rows)
        )
        dated = replace(
            dated,
            table=replace(
                dated.table, columns=(Column("x", self.random.choice(["date", "time"])), Column("y"))
            ),
        )
        title = self.random.choice(list(starting_points()))
        models = [model_document(starting_points()[title], title)] * 4
        self.window.keeper.start(
            self.random.choice(
                [
                    blank(),
                    arrays,
                    arrays,
                    arrays,
                    dated,
                    *models,
                    sample_document(self.random.choice(samples())),
                ]
            )
        )

    def demo(self):
        self.window.player.play_demo(self.random.choice(list(demos())), self.random.randrange(3))

    def resize(self):
        self.window.resize(self.random.randint(700, 1500), self.random.randint(500, 1000))

    def dismiss(self, dialog):
        buttons = [b for b in dialog.findChildren(QPushButton) if b.isVisible() and "Save" not in b.text()]
        if isinstance(dialog, QFileDialog) or not buttons or self.dismissals > 3:
            dialog.reject()
        else:
            self.random.choice([b for b in buttons if "Cancel" not in b.text()] or buttons).click()
        self.window.activateWindow()


def run(actions, seed):
    """Prints each kind of fault once, and the memory in use as it goes. Returns the number of faults."""

    faults = {}

    def note(text):
        if faults.setdefault(text.splitlines()[-1][:60] + "".join(text.splitlines()[-4:-2]), step) == step:
            print(f"Action {step}: {text}", flush=True)

    step = 0
    sys.excepthook = lambda *failure: note("".join(traceback.format_exception(*failure, limit=-6)))
    qInstallMessageHandler(
        lambda kind, context, text: text.startswith("This plugin does not support") or note(text)
    )
    warnings.simplefilter("error")
    warnings.filterwarnings("ignore", r"\w+ is deprecated")
    monkey = Monkey(Driver(), seed)
    for step in range(1, actions + 1):
        try:
            monkey.act()
        except Exception:
            sys.excepthook(*sys.exc_info())
        if step % max(1, actions // 10) == 0:
            gc.collect()
            statm = Path("/proc/self/statm")
            memory = f"{int(statm.read_text().split()[1]) // 256} MB, " if statm.exists() else ""
            objects, widgets = len(gc.get_objects()), len(QApplication.allWidgets())
            print(f"{step} actions: {memory}{objects:,} objects, {widgets} widgets", flush=True)
    monkey.window.close_now()
    return len(faults)


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as os.environ["LSE_GUI_STATE"]:
        application = QApplication()
        count = run(int(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 0)
    print(f"{count} faults")
    sys.exit(bool(count))
