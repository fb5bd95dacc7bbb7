"""Above the plots during a lesson: the step's words, and the buttons that move through it."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPaintEvent

from lse_gui.model.analysis import Analysis
from lse_gui.model.lessons import filled
from lse_gui.views.drawing import LEFT, RIGHT, Drawing
from lse_gui.views.lessons.player import Player
from lse_gui.views.lessons.prose import draw_prose
from lse_gui.views.session import Session
from lse_gui.views.theme import PAPER
from lse_gui.views.widgets import STRETCH, Canvas, SessionView, button, column, holding, row

# A long text is set smaller, down to the last of these sizes, rather than take over the window.
_SIZES = (1.08, 1.0, 0.93, 0.86, 0.78)
_MOST_OF_WINDOW = 0.27


class Words(Canvas):
    def __init__(self, session: Session, player: Player) -> None:
        super().__init__(session)
        self._player = player
        self._shown: object = None
        self.setAccessibleName("Lesson")

    def refresh(self, analysis: Analysis) -> None:
        if (step := self._player.step) and not self.session.worker.busy:
            texts = [filled(text, analysis) for text in (step.headline, step.text, step.prompt, step.reveal)]
            place = self._player.index, len(self._player.steps), analysis.document.title
            state = texts, self._player.is_revealed, place, self.width(), self.session.theme
            if state != self._shown:
                self._shown, self._texts = state, texts
                super().refresh(analysis)

    def draw(self, drawing: Drawing, analysis: Analysis) -> None:
        theme, player, (headline, text, prompt, reveal) = drawing.theme, self._player, self._texts
        area = QRectF(self.rect()).adjusted(theme.px(12), theme.px(5), -theme.px(12), 0)
        count = f"{analysis.document.title}  {player.index + 1}/{len(player.steps)}"
        count = (
            count
            if area.width() > theme.measure(count, 0.85)[0] + theme.measure(headline, 1.35, True)[0] + 20
            else count.rpartition(" ")[2]
        )
        heading = QRectF(
            area.left(), area.top(), area.width() - theme.measure(count, 0.85)[0] - 10, theme.px(24)
        )
        drawing.text(
            heading, headline, "ink", drawing.size_to_fit(headline, heading.width(), 1.35, True), True, LEFT
        )
        drawing.text(
            QRectF(heading.topRight(), QPointF(area.right(), heading.bottom())),
            count,
            "neutral",
            0.85,
            align=RIGHT,
        )

        for size in _SIZES:
            body, closing = Drawing(theme), [Drawing(theme), Drawing(theme)]
            top = heading.bottom() + draw_prose(body, area.translated(0, heading.height()), text, "ink", size)
            place = QRectF(area.left() + theme.px(10), top + theme.px(3), area.width() - theme.px(10), 0)
            # The answer takes the question's place, and room is kept for the longer, so the plots never move.
            heights = [
                draw_prose(into, place, words, role, size)
                for into, words, role in zip(closing, (prompt, reveal), ("accent", "ink"), strict=True)
            ]
            bottom = place.top() + max(heights) + theme.px(5)
            if bottom <= _MOST_OF_WINDOW * self.window().height():
                break
        shown = int(player.is_revealed and bool(reveal))
        drawing.fill(
            QRectF(area.left(), place.top() + 2, theme.px(3), max(0, heights[shown] - 4)),
            theme.colour("accent"),
        )
        for part in (body, closing[shown]):
            drawing.include(part)
        self.setAccessibleDescription(" ".join([headline, text, (prompt, reveal)[shown]]))
        if not analysis.before_gesture:
            self.setFixedHeight(round(bottom))


class Card(SessionView):
    def __init__(self, session: Session, player: Player) -> None:
        super().__init__(session)
        self._player = player
        self.setBackgroundRole(PAPER)
        self.setAutoFillBackground(True)
        self.words = Words(session, player)
        self.back, self.next = (
            button("Back", player.back, "Page Up"),
            button("Next", player.forward, "Page Down"),
        )
        self.reset = button("Reset", player.reset, "Return to this step's prepared scene")
        self.leave = button("Leave", player.leave, "Return to your own work")
        self._buttons = holding(
            column(row(self.back, self.next), row(self.reset, self.leave), STRETCH, margin=8)
        )
        layout = row(self.words, self._buttons)
        layout.setStretch(0, 1)
        layout.setSpacing(0)
        layout.setContentsMargins(0, 0, 0, 1)
        self.setLayout(layout)
        self.hide()
        player.changed.connect(self._follow)

    def refresh(self, analysis: Analysis) -> None:
        if step := self._player.step:
            player = self._player
            last = player.index + 1 == len(player.steps)
            waiting = bool(step.reveal) and not player.is_revealed
            self.next.setText(
                "Reveal" if waiting else "Next demo" if last and player.following_demo else "Next"
            )
            self.next.setEnabled(waiting or not last or player.following_demo is not None)
            self.back.setEnabled(player.can_go_back)
            self.next.setMinimumWidth(round(self.session.theme.px(88)))
            self._buttons.setVisible(not self.session.theme.presenting)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(0, self.height() - 1, self.width(), 1, self.session.theme.colour("rule"))

    def _follow(self) -> None:
        self.setVisible(self._player.step is not None)
        self.refresh_if_visible()
        self.words.refresh_if_visible()
