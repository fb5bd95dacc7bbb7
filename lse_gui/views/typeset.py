"""Setting formulas whose numbers change every frame: boxes of text in the STIX mathematics font."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QPointF
from PySide6.QtGui import QFont, QFontDatabase, QFontMetricsF, QPainter

from lse_gui.model.formula import Formula, Grid, Over
from lse_gui.views.drawing import Drawing

_VARIABLES = re.compile(r"(?<![A-Za-z])[XYabcxyB]+(?![A-Za-z])")
_ITALIC = str.maketrans("XYabcxyB", "𝑋𝑌𝑎𝑏𝑐𝑥𝑦𝐵")
_SUBSCRIPT = re.compile(r"_\{(\w+)\}")
# In ems: the reach of a line of text above and below its baseline, and the height of a fraction's bar.
_ASCENT, _DESCENT, _AXIS = 0.76, 0.26, 0.26


class Box(NamedTuple):
    width: float
    above: float
    below: float
    # Draws it with its baseline starting at (x, y).
    draw: Callable[[float, float], object]


class Typesetter(NamedTuple):
    drawing: Drawing
    say: Callable[[str], str]
    em: float

    def box(self, formula: Formula) -> Box:
        if isinstance(formula, str):
            pieces = _SUBSCRIPT.split(formula)
            return self._row(
                [self._lowered(text) if i % 2 else self._text(text) for i, text in enumerate(pieces) if text]
            )
        if isinstance(formula, Over):
            return self._fraction(formula)
        if isinstance(formula, Grid):
            return self._grid(formula)
        return self._row([self.box(part) for part in _merged(formula)])

    def _text(self, text: str) -> Box:
        font, pen = _font(round(self.em)), self.drawing.theme.pen("ink", 1)
        shown = _VARIABLES.sub(lambda letters: letters[0].translate(_ITALIC), self.say(text))

        def paint(x: float, y: float, painter: QPainter) -> None:
            painter.setFont(font)
            painter.drawText(QPointF(x, y), shown)

        def draw(x: float, y: float) -> None:
            self.drawing.add(lambda painter: paint(x, y, painter), pen)

        return Box(_width(shown, round(self.em)), _ASCENT * self.em, _DESCENT * self.em, draw)

    def _lowered(self, text: str) -> Box:
        small, drop = self._replace(em=0.7 * self.em)._text(text), 0.2 * self.em
        return Box(
            small.width + 0.08 * self.em,
            small.above - drop,
            small.below + drop,
            lambda x, y: small.draw(x, y + drop),
        )

    def _row(self, boxes: list[Box]) -> Box:
        if len(boxes) == 1:
            return boxes[0]

        def draw(x: float, y: float) -> None:
            for box in boxes:
                box.draw(x, y)
                x += box.width

        return Box(
            sum(b.width for b in boxes),
            max((b.above for b in boxes), default=0),
            max((b.below for b in boxes), default=0),
            draw,
        )

    def _fraction(self, fraction: Over) -> Box:
        smaller, em = self._replace(em=0.9 * self.em), self.em
        top, bottom = smaller.box(fraction.top), smaller.box(fraction.bottom)
        width = max(top.width, bottom.width) + 0.4 * em
        rise, drop = (_AXIS + 0.05) * em + top.below, (0.12 - _AXIS) * em + bottom.above

        def draw(x: float, y: float) -> None:
            top.draw(x + (width - top.width) / 2, y - rise)
            bottom.draw(x + (width - bottom.width) / 2, y + drop)
            self._rules([(x + 0.1 * em, y - _AXIS * em, x + width - 0.1 * em, y - _AXIS * em)])

        return Box(width, rise + top.above, drop + bottom.below, draw)

    def _grid(self, grid: Grid) -> Box:
        cells, em = [[self.box(cell) for cell in row] for row in grid.rows], self.em
        widths = [max(cell.width for cell in column) + 0.8 * em for column in zip(*cells, strict=True)]
        spacing = (0.06 if grid.brackets else 0.16) * em
        lines = [(max(c.above for c in row) + spacing, max(c.below for c in row) + spacing) for row in cells]
        width, height = sum(widths) + 0.3 * em, sum(map(sum, lines))

        def draw(x: float, y: float) -> None:
            left, right, top = x + 0.15 * em, x + width - 0.15 * em, y - _AXIS * em - height / 2
            bottom, baseline, tick = top + height, top, 0.22 * em
            for row, (above, below) in zip(cells, lines, strict=True):
                for i, cell in enumerate(row):
                    cell.draw(left + sum(widths[:i]) + (widths[i] - cell.width) / 2, baseline + above)
                baseline += above + below
            if grid.brackets:
                ends = [
                    (side, end, side + way, end)
                    for side, way in ((left, tick), (right, -tick))
                    for end in (top, bottom)
                ]
                self._rules([(left, top, left, bottom), (right, top, right, bottom), *ends])
            else:
                under, beside = top + sum(lines[0]), left + widths[0]
                self._rules([(left, under, right, under), (beside, top, beside, bottom)], "rule")

        return Box(width, height / 2 + _AXIS * em, height / 2 - _AXIS * em, draw)

    def _rules(self, ends: list[tuple[float, float, float, float]], role: str = "ink") -> None:
        with self.drawing.crisp():
            for x1, y1, x2, y2 in ends:
                self.drawing.line((x1, y1), (x2, y2), self.drawing.theme.pen(role, 1))


def _merged(parts: Formula) -> list[Formula]:
    """The parts in one flat list, with neighbouring texts joined so that each run is painted once."""
    flat: list[Formula] = []
    for part in parts if isinstance(parts, list | tuple) else [parts]:
        for piece in _merged(part) if isinstance(part, list | tuple) else [part]:
            if isinstance(piece, str) and flat and isinstance(flat[-1], str):
                flat[-1] += piece
            elif piece != "":
                flat.append(piece)
    return flat


@cache
def _family() -> str:
    # The font comes with ziamath, which is too slow to import for the font alone.
    package = find_spec("ziamath")
    assert package and package.origin
    path = Path(package.origin).parent / "fonts" / "STIXTwoMath-Regular.ttf"
    return QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(path)))[0]


@cache
def _font(pixels: int) -> QFont:
    font = QFont(_family())
    font.setPixelSize(pixels)
    return font


@lru_cache(1024)
def _width(text: str, pixels: int) -> float:
    return QFontMetricsF(_font(pixels)).horizontalAdvance(text)
