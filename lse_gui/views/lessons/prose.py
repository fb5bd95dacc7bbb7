"""Sentences with typeset mathematics in them, wrapped to a width."""

import re
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QByteArray, QRectF
from PySide6.QtSvg import QSvgRenderer

from lse_gui.model.lessons import MATHEMATICS
from lse_gui.views.drawing import LEFT, Drawing

_EM = 20
# STIX is smaller than interface fonts of the same nominal size.
_ENLARGED = 1.14
_LONGEST_FORMULA = 400


class Typeset(NamedTuple):
    svg: bytes
    # In ems: its box, measured from the start of its baseline.
    box: tuple[float, float, float, float]


@lru_cache(512)
def typeset(latex: str, colour: str) -> Typeset | None:
    """None if it is not LaTeX that can be set. It uses no Qt, so a worker may call it ahead of need."""
    import ziamath

    ziamath.config.svg2 = False
    try:
        drawn = ziamath.Latex(latex[:_LONGEST_FORMULA], size=_EM, color=colour, inline=True, margin=0.5)
        left, top, width, height = (float(value) / _EM for value in drawn.svgxml().attrib["viewBox"].split())
        return Typeset(drawn.svg().encode(), (left, top, width, height))
    except Exception:  # the converter raises a dozen kinds, and all mean the same here
        return None


@lru_cache(256)
def _renderer(formula: Typeset) -> QSvgRenderer:
    return QSvgRenderer(QByteArray(formula.svg))


def draw_prose(
    drawing: Drawing, area: QRectF, text: str, role: str, size: float, bold: bool = False
) -> float:
    """Returns the height that it took."""
    theme = drawing.theme
    metrics, em = theme.metrics(size, bold), _ENLARGED * theme.font(size).pixelSize()
    line, space = 1.17 * metrics.height(), theme.measure(" ", size, bold)[0]
    x, y, run, run_x = area.left(), area.top(), "", area.left()

    def flush() -> None:
        if run.strip():
            drawing.text(QRectF(run_x, y, x - run_x, line), run, role, size, bold, LEFT)

    # A word keeps its formula and its punctuation on one line.
    for word in re.findall(rf"(?:{MATHEMATICS.pattern.replace('([', '(?:[')}|[^ \t\n])+", text):
        pieces = [
            (typeset(piece, theme.colour(role).name()) or f"${piece}$")
            if i % 2
            else piece.replace("\\$", "$")
            for i, piece in enumerate(MATHEMATICS.split(word))
            if piece
        ]
        widths = [
            theme.measure(piece, size, bold)[0] if isinstance(piece, str) else em * piece.box[2]
            for piece in pieces
        ]
        if x > area.left() and x + sum(widths) > area.right():
            flush()
            x, y, run, run_x = area.left(), y + line, "", area.left()
        for piece, width in zip(pieces, widths, strict=True):
            if isinstance(piece, str):
                run += piece
            else:
                flush()
                baseline = y + (line - metrics.height()) / 2 + metrics.ascent()
                _draw_formula(
                    drawing, piece, QRectF(x, baseline + em * piece.box[1], width, em * piece.box[3])
                )
                run, run_x = "", x + width
            x += width
        x, run = x + space, run + " "
    flush()
    return y + line - area.top() if text.strip() else 0.0


def _draw_formula(drawing: Drawing, formula: Typeset, place: QRectF) -> None:
    renderer = _renderer(formula)
    drawing.add(lambda painter: renderer.render(painter, place))
