"""Colours, line styles and type sizes. An estimator has one colour and one line style everywhere."""

from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from PySide6.QtCore import QByteArray, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QIcon, QPainter, QPalette, QPen, QPixmap, QStaticText
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

# Role: (on light, on dark). The estimators' hues follow Okabe and Ito's colour-blind safe set.
_COLOURS = {
    "paper": ("#ffffff", "#14181f"),
    "chrome": ("#f3f5f8", "#1e242e"),
    "field": ("#ffffff", "#303947"),
    "rule": ("#d3d9e1", "#3a4352"),
    "grid": ("#eceff3", "#232a35"),
    "ink": ("#16202e", "#eef2f7"),
    "target": ("#16202e", "#eef2f7"),
    "neutral": ("#5b6675", "#a5b0c0"),
    "observation": ("#5b6675", "#a5b0c0"),
    "points": ("#3d4a5c", "#c3ccd9"),
    "error": ("#c4cbd5", "#4b5566"),
    "accent": ("#2563c9", "#6ea8ff"),
    "warning": ("#b3261e", "#ff8a80"),
    "mean": ("#5b6675", "#a5b0c0"),
    "llse": ("#0072b2", "#56b4e9"),
    "qlse": ("#00875f", "#2fd0a0"),
    "mmse": ("#d97400", "#ffab2e"),
    "polynomial": ("#8a4fbf", "#c79bf2"),
    "guess": ("#d6246e", "#ff7ab0"),
    "absolute": ("#7a4a21", "#d9b38c"),
    "median": ("#7a4a21", "#d9b38c"),
}
# Lengths of dashes and gaps, in line widths.
_DASHES = {
    "mean": (0.1, 2.2),
    "qlse": (4.0, 2.0),
    "polynomial": (5.0, 2.0, 0.1, 2.0),
    "absolute": (8.0, 2.0),
    "median": (1.5, 2.5),
}
# The palette's role for the page. On a dark one, fields and check boxes need a lighter base to be seen.
PAPER = QPalette.ColorRole.ToolTipBase
_TEXT_PIXELS = 13
# Figures share one width, so a number that changes need not be measured again.
_ALL_ZEROS = str.maketrans("123456789", "0" * 9)


class Theme(NamedTuple):
    dark: bool = False
    scale: float = 1.0
    presenting: bool = False

    def px(self, length: float) -> float:
        return length * self.scale

    def colour(self, role: str, opacity: float = 1.0) -> QColor:
        return _colour(self, role, opacity)

    def blend(self, role: str, share: float, opacity: float = 1.0) -> QColor:
        """The colour thinned with the paper's."""
        ink, paper = (QColor(_COLOURS[name][self.dark]) for name in (role, "paper"))
        mixed = [share * a + (1 - share) * b for a, b in zip(_channels(ink), _channels(paper), strict=True)]
        return QColor.fromRgbF(mixed[0], mixed[1], mixed[2], opacity)

    def pen(self, role: str, width: float, dashes: tuple[float, ...] = (), opacity: float = 1.0) -> QPen:
        return _pen(self, role, width, dashes, opacity)

    def curve_pen(self, role: str, width: float = 2.6, opacity: float = 1.0) -> QPen:
        return self.pen(role, width, _DASHES.get(role, ()), opacity)

    def face(self, size: float = 1.0, bold: bool = False) -> "Face":
        return _sized(self.scale * size, bold)

    def font(self, size: float = 1.0, bold: bool = False) -> QFont:
        return self.face(size, bold).font

    def metrics(self, size: float = 1.0, bold: bool = False) -> QFontMetricsF:
        return self.face(size, bold).metrics

    def measure(self, text: str, size: float = 1.0, bold: bool = False) -> tuple[float, float]:
        """The width and height of some lines of text."""
        return _sized(self.scale * size, bold).measure(text)

    def icon(self, name: str) -> QIcon:
        drawing = (files("lse_gui.assets") / "icons" / f"{name}.svg").read_text("utf-8")
        renderer = QSvgRenderer(
            QByteArray(drawing.replace("currentColor", self.colour("ink").name()).encode())
        )
        pixmap = QPixmap(96, 96)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            renderer.render(painter, QRectF(pixmap.rect()))
        return QIcon(pixmap)

    def palette(self) -> QPalette:
        palette, role = QPalette(self.colour("chrome"), self.colour("chrome")), QPalette.ColorRole
        for parts, colour in (
            ((PAPER, role.HighlightedText), self.colour("paper")),
            ((role.Base,), self.colour("field")),
            ((role.AlternateBase,), self.colour("chrome")),
            ((role.Text, role.WindowText, role.ButtonText, role.ToolTipText), self.colour("ink")),
            ((role.Highlight, role.Link, role.Accent), self.colour("accent")),
            ((role.PlaceholderText,), self.blend("ink", 0.55)),
        ):
            for part in parts:
                palette.setColor(part, colour)
        for part in (role.Text, role.WindowText, role.ButtonText):
            palette.setColor(QPalette.ColorGroup.Disabled, part, self.blend("ink", 0.42))
        return palette


def _channels(colour: QColor) -> tuple[float, float, float]:
    return colour.redF(), colour.greenF(), colour.blueF()


@lru_cache(1024)
def _colour(theme: Theme, role: str, opacity: float) -> QColor:
    if theme.presenting and role in ("neutral", "observation", "mean", "points"):
        return theme.blend("ink", 0.82, opacity)
    colour = QColor(_COLOURS[role][theme.dark])
    colour.setAlphaF(opacity)
    return colour


@lru_cache(1024)
def _pen(theme: Theme, role: str, width: float, dashes: tuple[float, ...], opacity: float) -> QPen:
    pen = QPen(theme.colour(role, opacity), theme.px(width))
    pen.setCapStyle(
        Qt.PenCapStyle.RoundCap if (dashes and dashes[0] < 1) or len(dashes) > 2 else Qt.PenCapStyle.FlatCap
    )
    if dashes:
        pen.setDashPattern(dashes)
    return pen


class Face:
    """The font at one size, which remembers what it has measured."""

    def __init__(self, pixels: int, bold: bool) -> None:
        self.font = QFont(QApplication.font())
        self.font.setPixelSize(pixels)
        self.font.setBold(bold)
        self.font.setFeature(QFont.Tag("tnum"), 1)
        self.metrics = QFontMetricsF(self.font)
        self.ascent = self.metrics.ascent()
        self.measure = lru_cache(512)(self._measure)
        self.laid_out = lru_cache(512)(self._lay_out)

    @staticmethod
    def _lay_out(text: str) -> QStaticText | None:
        """Words stay from frame to frame, so their glyphs are kept. Numbers do not."""
        if any(map(str.isdigit, text)):
            return None
        words = QStaticText(text)
        words.setTextFormat(Qt.TextFormat.PlainText)
        return words

    def _measure(self, text: str) -> tuple[float, float]:
        if (level := text.translate(_ALL_ZEROS)) != text:
            return self.measure(level)
        lines = text.split("\n")
        return max(map(self.metrics.horizontalAdvance, lines)), self.metrics.height() * len(lines)


_face = cache(Face)


@lru_cache(256)
def _sized(size: float, bold: bool) -> Face:
    return _face(max(6, round(_TEXT_PIXELS * size)), bold)
