"""The Help menu's windows: the manual, the keys, the model language, and About."""

import html
from collections.abc import Iterable
from importlib.metadata import version
from importlib.resources import files

from PySide6.QtCore import QUrl
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMessageBox, QTextBrowser, QWidget

from lse_gui.laws import REFERENCE
from lse_gui.views.dialogs import Form, message_box, opened
from lse_gui.views.widgets import STRETCH, button, column, named, row

_PLOT_KEYS = (
    ("Choose the next or previous point or handle", ".  ,"),
    ("Move what is chosen; with nothing chosen, pan", "Arrows, with Shift for more"),
    ("Add a point at the centre (Point or Brush tool)", "Enter"),
    ("Zoom the scatter", "+  −"),
    ("Turn the projection, once it has the focus", "Arrows; Home turns it back"),
    ("Cancel a drag, drop the choice, or stop presenting", "Escape"),
    ("Keep a drag to one axis", "Shift"),
    ("Add to the selection", "Ctrl and click, or drag a box"),
    ("In a demo the arrows step, so move or turn with", "Shift and arrows"),
)
_GRAMMAR = """<p>One statement a line; <code>#</code> starts a comment.</p>
<pre>alpha = 2           # a plain number gets a slider; "0 to 5" here sets its ends
Y ~ Normal(0, 1)    # a random variable
X = alpha*Y + 1     # a formula, with + - * / ^ and comparisons, which are 0 or 1
(X, Y) ~ Table((0, 0, 1/2), (1, 1, 1/2))    # a joint law</pre>"""


def show_manual(parent: QWidget) -> None:
    browser = _browser()
    browser.setSource(QUrl.fromLocalFile(str(files("lse_gui.docs") / "README.md")))
    steps = row(button("Back", browser.backward), button("Contents", browser.home), STRETCH)
    opened(Form(parent, "Manual", column(steps, browser), None))


def show_keys(parent: QWidget, actions: Iterable[QAction]) -> None:
    native = QKeySequence.SequenceFormat.NativeText
    keys = [
        (
            action.text().replace("&", "").rstrip("…"),
            ",  ".join(key.toString(native) for key in action.shortcuts()[:3]),
        )
        for action in actions
        if action.shortcuts()
    ]
    _show_page(
        parent,
        "Keyboard shortcuts",
        f"<h3>In the plots</h3>{_table(_PLOT_KEYS)}<h3>Anywhere</h3>{_table(keys)}",
    )


def show_reference(parent: QWidget) -> None:
    kinds = dict.fromkeys(entry.kind for entry in REFERENCE)
    tables = (
        f"<h3>{kind.capitalize()}s</h3>"
        + _table((e.signature, e.description) for e in REFERENCE if e.kind == kind)
        for kind in kinds
    )
    _show_page(parent, "The model language", _GRAMMAR + "".join(tables))


def show_about(parent: QWidget) -> None:
    opened(
        message_box(
            parent, QMessageBox.Icon.NoIcon, f"lse-gui {version('lse-gui')}", "See least-squares estimation."
        )
    )


def _table(rows: Iterable[tuple[str, str]]) -> str:
    lines = (f"<tr><td>{html.escape(left)}</td><td>{html.escape(right)}</td></tr>" for left, right in rows)
    return f"<table cellpadding=3>{''.join(lines)}</table>"


def _show_page(parent: QWidget, title: str, page: str) -> None:
    browser = _browser()
    browser.setHtml(page)
    opened(Form(parent, title, column(browser), None))


def _browser() -> QTextBrowser:
    browser = named(QTextBrowser(openExternalLinks=True), "Help text")
    browser.setMinimumSize(760, 500)
    return browser
