"""Under the figure: Pythagoras in numbers, the orthogonality checks, and the bar that splits var(Y)."""

from PySide6.QtCore import QRectF

from lse_gui.errors import Undefined
from lse_gui.model.analysis import Analysis
from lse_gui.model.figures.figure import Figure
from lse_gui.model.ladder import ladder
from lse_gui.model.numbers import number
from lse_gui.views.drawing import LEFT, RIGHT, Drawing
from lse_gui.views.theme import Theme

_LINE, _BAR = 18, 13


def footer_height(theme: Theme) -> float:
    return theme.px(3 * _LINE + _BAR + 10)


def draw_footer(drawing: Drawing, area: QRectF, figure: Figure, analysis: Analysis) -> None:
    line = drawing.theme.px(_LINE)
    split = 0.63 if figure.checks else 1.0
    for texts, left, share, align, role in (
        (figure.identity or (), 0.0, split, LEFT, "ink"),
        (figure.checks, split + 0.02, 0.98 - split, RIGHT, "neutral"),
    ):
        for i, text in enumerate(texts):
            place = QRectF(
                area.left() + left * area.width(), area.top() + i * line, share * area.width(), line
            )
            bold = align == LEFT and i == 1
            drawing.text(place, text, role, drawing.size_to_fit(text, place.width(), 1, bold), bold, align)
    if not analysis.hides_answers:
        _draw_ladder(drawing, area.adjusted(0, 2 * line + drawing.theme.px(7), 0, 0), analysis)


def _draw_ladder(drawing: Drawing, area: QRectF, analysis: Analysis) -> None:
    try:
        pieces = ladder(analysis)
    except Undefined:
        return
    theme, total = drawing.theme, analysis.require("mean").errors[analysis.variables.shown_y]
    if not total:
        return
    left, height = area.left(), theme.px(_BAR)
    for piece in pieces:
        width = max(0.0, float(piece.size / total)) * area.width()
        drawing.fill(QRectF(left, area.top(), width - (width > 4), height), theme.colour(piece.role))
        left += width

    digits = min(3, analysis.display.digits)
    words = [(analysis.say("var(Y) ") + number(total, digits), "ink")]
    for i, piece in enumerate(pieces):
        role = "neutral" if piece.role == "error" else piece.role
        words.append((f" {'+' if i else '='} {piece.name} {number(piece.size, digits)}", role))
    size, left = drawing.size_to_fit("".join(text for text, _ in words), area.width()), area.left()
    for text, role in words:
        width = theme.measure(text, size)[0]
        drawing.text(
            QRectF(left, area.top() + height + theme.px(2), width, theme.px(_LINE)),
            text,
            role,
            size,
            align=LEFT,
        )
        left += width
