"""The Working tab: sections of typeset working, packed into columns."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QGuiApplication

from lse_gui.errors import Undefined
from lse_gui.files.latex import working_latex
from lse_gui.model.analysis import Analysis
from lse_gui.model.formula import Formula, Grid, Over
from lse_gui.model.remarks import degeneracy
from lse_gui.model.working import working
from lse_gui.views.drawing import LEFT, Drawing
from lse_gui.views.session import Session
from lse_gui.views.typeset import Typesetter
from lse_gui.views.widgets import Canvas, SessionView, button, column, named, scrolling


class Sheet(Canvas):
    """Sections stand side by side and wrap on to further rows. Only those in view are painted."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setAccessibleName("Working")
        self._widths: dict[str, float] = {}
        # The band of the sheet that its scroll area shows.
        self.band = (0.0, 1e9)

    def draw(self, drawing: Drawing, analysis: Analysis) -> None:
        theme, dragging = drawing.theme, analysis.before_gesture is not None
        setter, gap = Typesetter(drawing, analysis.say, theme.px(15.5)), theme.px(26)
        left = margin = theme.px(12)
        top = bottom = theme.px(6)
        right, spoken = 0.0, []
        if not dragging:
            self._widths = {}
        for section in () if analysis.hides_answers else working(analysis):
            spoken += [] if dragging else [section.title, *map(_spoken, section.lines)]
            lines = [setter.box(line) for line in section.lines]
            heading, height = theme.measure(section.title, 0.95, True)
            # During a drag a section never narrows, so its neighbours stay where they are.
            width = self._widths[section.title] = max(
                heading, self._widths.get(section.title, 0), *(line.width for line in lines)
            )
            if left > margin and left + width > self.parentWidget().width() - margin:  # type: ignore[union-attr]
                left, top = margin, bottom + theme.px(10)
                # On a projector, a row that would be cut off starts below the fold.
                top = max(top, self.parentWidget().height()) if theme.presenting else top  # type: ignore[union-attr]
            if dragging and top > self.band[1]:
                return
            drawing.text(QRectF(left, top, width, height), section.title, section.role, 0.95, True, LEFT)
            y = top + height + theme.px(3)
            for line in lines:
                if not dragging or (y < self.band[1] and y + line.above + line.below > self.band[0]):
                    line.draw(left, y + line.above)
                y += line.above + line.below + theme.px(5)
            left, bottom, right = left + width + gap, max(bottom, y), max(right, left + width + margin)
        if not right:
            reason = (
                "The working is hidden with the answers." if analysis.hides_answers else degeneracy(analysis)
            )
            drawing.text(QRectF(self.rect()), reason or "", "neutral")
        if not dragging:
            self.setMinimumSize(round(right), round(bottom))
            self.setAccessibleDescription(analysis.say(". ".join(spoken)))


def _spoken(formula: Formula) -> str:
    """In one line of plain text, for a screen reader."""
    if isinstance(formula, str):
        return formula
    if isinstance(formula, Over):
        return "/".join(
            text if text.isdigit() else f"({text})" for text in map(_spoken, (formula.top, formula.bottom))
        )
    if isinstance(formula, Grid):
        return "[" + "; ".join(", ".join(map(_spoken, row)) for row in formula.rows) + "]"
    return "".join(map(_spoken, formula))


class WorkingTab(SessionView):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.sheet = Sheet(session)
        self.area = named(scrolling(self.sheet), "Working")
        self.area.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.area.verticalScrollBar().valueChanged.connect(self._follow_scroll)
        self.copy = button("Copy as LaTeX", self._copy)
        self.setLayout(column(self.area))
        self.corner = self.copy

    def refresh(self, analysis: Analysis) -> None:
        self.copy.setEnabled(not analysis.hides_answers and not isinstance(analysis.fit("mean"), Undefined))
        if not analysis.before_gesture:
            self._follow_scroll()

    def _follow_scroll(self) -> None:
        top = self.area.verticalScrollBar().value()
        self.sheet.band = top, top + self.area.height()

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(working_latex(self.session.analysis))
        self.session.said.emit("The working is on the clipboard, as LaTeX.")
