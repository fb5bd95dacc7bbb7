"""The line that says what a plot of several observations shows, and the points that it shows."""

from PySide6.QtCore import QRectF

from lse_gui.errors import Undefined
from lse_gui.estimation.parts import Rows
from lse_gui.model.analysis import Analysis
from lse_gui.views.drawing import LEFT, Drawing

_MOST_POINTS, _OF_A_MODEL = 1000, 250


def points_to_plot(analysis: Analysis) -> tuple[Rows | None, str]:
    """The points, and a clause that says so if they are not all the rows."""
    sampled = analysis.sampled
    if sampled and not sampled.count:
        return None, ""
    try:
        rows = analysis.typical_points(_MOST_POINTS if sampled else _OF_A_MODEL)
    except Undefined:
        return None, ""
    if sampled:
        return rows, f"; {len(rows.x):,} of {sampled.count:,} rows drawn" * (len(rows.x) < sampled.count)
    return rows, f"; {len(rows.x)} typical outcomes" * (rows.weights is None)


def draw_caption(drawing: Drawing, area: QRectF, text: str) -> QRectF:
    """Returns the area that is left under it."""
    px = drawing.theme.px
    place = QRectF(area.left() + px(10), area.top() + px(2), area.width() - px(20), px(20))
    drawing.text(place, text, "neutral", drawing.size_to_fit(text, place.width(), 0.95), align=LEFT)
    return area.adjusted(0, px(24), 0, 0)
