"""The Help menu's windows: the manual, the keys, the model language, and About."""

import html
import sys
from collections.abc import Iterable
from importlib.metadata import version
from importlib.resources import files

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QAction, QBrush, QKeySequence, QTextCharFormat, QTextCursor, QTextDocument
from PySide6.QtWidgets import QLayout, QMessageBox, QTextBrowser, QWidget

from lse_gui.laws import REFERENCE
from lse_gui.views.dialogs import Form, message_box, opened
from lse_gui.views.widgets import STRETCH, button, column, named, row

_PLOT_KEYS = (
    ("Choose the next or previous point or handle", "Full stop, comma"),
    ("Move what is chosen; with nothing chosen, pan", "Arrows, with Shift for more"),
    ("Add a point at the centre (Point or Brush tool)", "Enter"),
    ("Zoom the scatter", "+ and −"),
    ("Turn the projection, once it has the focus", "Arrows; Home turns it back"),
    ("Cancel a drag, drop the choice, or stop presenting", "Escape"),
    ("Keep a drag to one axis", "Shift"),
    ("Add to the selection", f"{'⌘' if sys.platform == 'darwin' else 'Ctrl'} and click, or drag a box"),
    ("In a demo the arrows step, so move or turn with", "Shift and arrows"),
)
_GRAMMAR = """<p>One statement a line; <code>#</code> starts a comment.</p>
<pre>alpha = 2           # a plain number gets a slider; "0 to 5" here sets its ends
Y ~ Normal(0, 1)    # a random variable
X = alpha*Y + 1     # a formula, with + - * / ^ and comparisons, which are 0 or 1
(X, Y) ~ Table((0, 0, 1/2), (1, 1, 1/2))    # a joint law</pre>"""


def show_manual(parent: QWidget) -> None:
    browser = _browser()
    browser.sourceChanged.connect(lambda: _restyle(browser.document(), parent.window().palette().link()))
    browser.setSource(QUrl.fromLocalFile(str(files("lse_gui.docs") / "README.md")))
    steps = row(button("Back", browser.backward), button("Contents", browser.home), STRETCH)
    _show(parent, "Manual", column(steps, browser))


def _restyle(page: QTextDocument, link: QBrush) -> None:
    """Qt sets Markdown with no room between paragraphs, and with links that vanish on a dark page."""
    block, links = page.begin(), []
    while block.isValid():
        cursor, style = QTextCursor(block), block.blockFormat()
        if block.text() and not cursor.currentTable() and not style.nonBreakableLines():
            style.setTopMargin(18 if style.headingLevel() else 4 if block.textList() else 8)
            style.setBottomMargin(4 if block.textList() else 8)
            cursor.setBlockFormat(style)
        links += [
            (block.position() + run.start, run.length) for run in block.textFormats() if run.format.isAnchor()
        ]
        block = block.next()
    cursor, coloured = QTextCursor(page), QTextCharFormat()
    coloured.setForeground(link)
    for start, length in links:
        cursor.setPosition(start)
        cursor.setPosition(start + length, QTextCursor.MoveMode.KeepAnchor)
        cursor.mergeCharFormat(coloured)


def show_keys(parent: QWidget, actions: Iterable[QAction]) -> None:
    native = QKeySequence.SequenceFormat.NativeText
    keys = [
        (
            action.text().replace("&", "").rstrip("…"),
            ",  ".join(key.toString(native) for key in [*filter(_on_any_keyboard, action.shortcuts())][:3]),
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


def _on_any_keyboard(keys: QKeySequence) -> bool:
    """Qt also binds the New, Open and Undo keys that a few keyboards have."""
    return keys[0].key().value < Qt.Key.Key_Back.value  # type: ignore[index]


def _table(rows: Iterable[tuple[str, str]]) -> str:
    lines = (
        f"<tr><td width=44%>{html.escape(left)}</td><td>{html.escape(right)}</td></tr>"
        for left, right in rows
    )
    return f"<table cellpadding=3 width=100%>{''.join(lines)}</table>"


def _show_page(parent: QWidget, title: str, page: str) -> None:
    browser = _browser()
    browser.setHtml(page)
    _show(parent, title, column(browser))


def _show(parent: QWidget, title: str, body: QLayout) -> None:
    """The window stays usable beside it, and a second request replaces the first."""
    for earlier in parent.window().findChildren(Form):
        if earlier.windowTitle() == title:
            earlier.close()
    page = Form(parent.window(), title, body, None)
    page.ask_for(QSize(62, 44) * parent.window().font().pixelSize())
    opened(page, modal=False)


def _browser() -> QTextBrowser:
    browser = named(QTextBrowser(openExternalLinks=True), "Help text")
    browser.document().setDocumentMargin(14)
    return browser
