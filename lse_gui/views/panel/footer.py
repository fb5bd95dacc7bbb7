"""Under the figure: Pythagoras in numbers, the orthogonality checks, and the bar that splits var(Y)."""

from itertools import zip_longest

from PySide6.QtCore import QRectF

from lse_gui.errors import Undefined
from lse_gui.model.analysis import Analysis
from lse_gui.model.equations import digits_for_a_sum, trusted_digits
from lse_gui.model.figures.figure import Figure
from lse_gui.model.ladder import ladder
from lse_gui.model.numbers import number
from lse_gui.views.drawing import LEFT, RIGHT, Drawing
from lse_gui.views.theme import Theme

_LINE, _BAR, _MOST_NAMED = 18, 13, 6


def footer_height(theme: Theme) -> float:
    return theme.px(3 * _LINE + _BAR + 10)


def draw_footer(drawing: Drawing, area: QRectF, figure: Figure, analysis: Analysis) -> None:
    line = drawing.theme.px(_LINE)
    for i, (left, right) in enumerate(zip_longest(figure.identity or (), figure.checks, fillvalue="")):
        place = QRectF(area.left(), area.top() + i * line, area.width(), line)
        size = drawing.size_to_fit(f"{left}    {right}", area.width(), 1, bold=i == 1)
        widths = [drawing.theme.measure(left, size, i == 1)[0], drawing.theme.measure(right, size)[0]]
        drawing.text(place.adjusted(0, 0, widths[0] - place.width(), 0), left, "ink", size, i == 1, LEFT)
        drawing.text(place.adjusted(place.width() - widths[1], 0, 0, 0), right, "neutral", size, align=RIGHT)
    if not analysis.hides_answers:
        _draw_ladder(drawing, area.adjusted(0, 2 * line + drawing.theme.px(7), 0, 0), analysis)


def _draw_ladder(drawing: Drawing, area: QRectF, analysis: Analysis) -> None:
    try:
        pieces = ladder(analysis)
    except Undefined:
        return
    theme, total = drawing.theme, analysis.variance
    if not total:
        return
    left, height = area.left(), theme.px(_BAR)
    for piece in pieces:
        width = max(0.0, float(piece.size / total)) * area.width()
        drawing.fill(QRectF(left, area.top(), width - (width > 4), height), theme.colour(piece.role))
        left += width

    digits = min(3, trusted_digits(analysis, analysis.fits_uncertainty))
    adding_up = digits_for_a_sum(analysis, [piece.size for piece in pieces], digits)
    # Large type leaves room for only one more.
    digits = digits if theme.presenting and adding_up > digits + 1 else adding_up
    words = [(analysis.say("var(Y) ") + number(total, digits), "ink")]
    for i, piece in enumerate(pieces):
        role = "neutral" if piece.role == "error" else piece.role
        words.append((f" {'+' if i else '='} {piece.name} {number(piece.size, digits)}", role))
    if theme.measure("".join(text for text, _ in words), 0.9)[0] > area.width():
        # The total is in the identity above, and the pieces need the room.
        words = [(words[1][0].removeprefix(" = "), words[1][1]), *words[2:]]
    if len(words) > _MOST_NAMED:
        words = [words[0], (" + …", "neutral"), *words[-2:]]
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
