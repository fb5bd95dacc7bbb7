"""The model's text, coloured as it is typed, with its mistake marked on its line."""

import re

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import (
    QFont,
    QFontDatabase,
    QKeyEvent,
    QKeySequence,
    QSyntaxHighlighter,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QTextEdit

from lse_gui.laws import REFERENCE
from lse_gui.model.modelling import typed_model
from lse_gui.views.session import Session
from lse_gui.views.theme import Theme

_PAUSE_MS = 180
_TOKENS = re.compile(r"#.*|[^\W\d]\w*|\d[\d.]*(?:[eE][-+]?\d+)?|~")
_KINDS = {entry.name: entry.kind for entry in REFERENCE}


class _Colours(QSyntaxHighlighter):
    def __init__(self, document: QTextDocument, theme: Theme) -> None:
        super().__init__(document)
        self.theme = theme

    def highlightBlock(self, text: str) -> None:
        for token in _TOKENS.finditer(text):
            word, style = token[0], QTextCharFormat()
            if word[0] == "#" or word[0].isdigit():
                style.setForeground(self.theme.colour("neutral" if word[0] == "#" else "polynomial"))
            elif word in _KINDS or word == "~":
                style.setForeground(self.theme.colour("accent"))
                style.setFontWeight(
                    QFont.Weight.Bold if "law" in _KINDS.get(word, "law") else QFont.Weight.Normal
                )
            self.setFormat(token.start(), len(word), style)


class ModelEditor(QPlainTextEdit):
    """Undo is the window's, so a typed line and a dragged corner share one history."""

    def __init__(self, session: Session) -> None:
        super().__init__(undoRedoEnabled=False, tabChangesFocus=True)
        self.setAccessibleName("Model text")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self._session, self._showing, self._dirty = session, False, False
        self._colours = _Colours(self.document(), session.theme)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.flush)
        self.textChanged.connect(self._typed)
        session.theme_changed.connect(self._restyle)
        session.flushing.connect(self.flush)
        self._restyle()

    def show_text(self, text: str, wrong_line: int | None) -> None:
        if text != self.toPlainText() and not self._pause.isActive():
            place, scroll = self.textCursor().position(), self.verticalScrollBar().value()
            self._showing = True
            self.setPlainText(text)
            self._showing = False
            cursor = self.textCursor()
            cursor.setPosition(min(place, self.document().characterCount() - 1))
            self.setTextCursor(cursor)
            self.verticalScrollBar().setValue(scroll)
        marks = []
        if wrong_line and (block := self.document().findBlockByNumber(wrong_line - 1)).isValid():
            mark, style = QTextEdit.ExtraSelection(), QTextCharFormat()
            style.setBackground(self._session.theme.colour("warning", 0.16))
            style.setProperty(QTextFormat.Property.FullWidthSelection, True)
            mark.cursor, mark.format = QTextCursor(block), style
            marks.append(mark)
        self.setExtraSelections(marks)

    def flush(self) -> None:
        """Makes what has been typed part of the document now."""
        self._pause.stop()
        dirty, self._dirty, document = self._dirty, False, self._session.document
        if dirty and document.model is not None:
            line = self.textCursor().blockNumber()
            self._session.commit(typed_model(document, self.toPlainText()), "Typing", run=(self, line))

    def event(self, event: QEvent) -> bool:
        keys = QKeySequence.StandardKey
        overriding = event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent)
        if overriding and (event.matches(keys.Undo) or event.matches(keys.Redo)):  # type: ignore[attr-defined]
            return False
        if event.type() == QEvent.Type.FocusOut:
            self.flush()
        return super().event(event)

    def _typed(self) -> None:
        if not self._showing:
            self._dirty = True
            self._pause.start()

    def _restyle(self) -> None:
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPixelSize(self._session.theme.font(1.05).pixelSize())
        self.setFont(font)
        self._showing = True
        self.document().setDocumentMargin(round(self._session.theme.px(6)))
        self._colours.theme = self._session.theme
        self._colours.rehighlight()
        self._showing = False
