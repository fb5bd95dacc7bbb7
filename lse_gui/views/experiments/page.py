"""What the pages of the Experiments tab share: controls and words on the left, a plot on the right."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QLayout, QSizePolicy, QWidget

from lse_gui.errors import InputError, Undefined
from lse_gui.model.analysis import Analysis
from lse_gui.views.drawing import Drawing
from lse_gui.views.session import Session
from lse_gui.views.widgets import STRETCH, Canvas, SessionView, column, holding, label, row, scrolling
from lse_gui.views.worker import Progress, Worker

T = TypeVar("T")
_WAITING = Undefined("Working it out…")


class Plot(Canvas):
    """Draws with the page's function, or says why that cannot."""

    def __init__(
        self, session: Session, experiment: str, paint: Callable[[Drawing, QRectF, Analysis], None]
    ) -> None:
        super().__init__(session)
        self._experiment, self._paint = experiment, paint

    def draw(self, drawing: Drawing, analysis: Analysis) -> None:
        area, attempt = QRectF(self.rect()), Drawing(drawing.theme)
        try:
            if analysis.document.experiment.name == self._experiment:
                self._paint(attempt, area, analysis)
            drawing.include(attempt)
        except (Undefined, InputError) as reason:
            drawing.text(area.adjusted(12, 0, -12, 0), str(reason), "neutral", wrap=True)
        self.setAccessibleDescription(", ".join(text for text, _ in drawing.texts))


class Page(SessionView):
    name = ""
    plot_name = ""

    def __init__(self, session: Session, plot: Plot | None = None) -> None:
        """Without a plot of its own, a page draws one in `paint`."""
        super().__init__(session)
        self.words = label(wrap=True)
        self.words.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._extras: list[QWidget] = []
        self.plot = plot or Plot(session, self.name, self.paint)
        self.plot.setAccessibleName(self.plot_name)

    def lay_out(self, *controls: QWidget | QLayout, shares: tuple[int, int] = (1, 1)) -> None:
        layout = row(scrolling(holding(column(*controls, self.words, STRETCH, margin=8))), self.plot)
        layout.setSpacing(0)
        self.setLayout(layout)
        self._row = layout
        self.share_width(shares)

    def share_width(self, shares: tuple[int, int]) -> None:
        for place, share in enumerate(shares):
            self._row.setStretch(place, share)

    def hidden_when_presenting(self, controls: QLayout) -> QWidget:
        self._extras.append(holding(controls))
        return self._extras[-1]

    def paint(self, drawing: Drawing, area: QRectF, analysis: Analysis) -> None:
        raise NotImplementedError

    def show_state(self, analysis: Analysis) -> str:
        """Brings the controls up to date, and returns the words to show under them."""
        raise NotImplementedError

    def refresh(self, analysis: Analysis) -> None:
        for extra in self._extras:
            extra.setVisible(not self.session.theme.presenting)
        if analysis.document.experiment.name == self.name:
            try:
                self.words.setText(self.show_state(analysis))
            except (Undefined, InputError) as reason:
                self.words.setText(str(reason))

    def change(self, label: str, **changes: Any) -> None:
        self.session.edit(label, lambda document: document.with_experiment(**changes))

    def redraw(self) -> None:
        self.refresh_if_visible()
        self.plot.refresh_if_visible()

    def next_seed(self) -> None:
        experiment = self.session.document.experiment
        self.change("Draw again", seed=(experiment.seed + experiment.repeats) % 10**9)


class Background(Generic[T]):
    """One result, worked out off the interface thread whenever its key changes."""

    def __init__(self, page: Page) -> None:
        self._page, self._worker = page, Worker(page)
        self._key: object = None
        self._subject: object = None
        self._result: T | Exception = _WAITING
        self._worker.busy_changed.connect(self._stopped)
        page.session.watch(self._worker)

    def get(self, key: object, job: Callable[[Progress], T]) -> T:
        """The latest result, which during a drag is the one from before it. Raises if there is none."""
        session = self._page.session
        if key != self._key and not session.history.in_gesture:
            document = session.analysis.document
            # The last result may stand in after a small change, but not for another problem.
            subject = document.model, document.title, document.variables, document.experiment.overfit_by
            if subject != self._subject or isinstance(self._result, Exception):
                self._result = _WAITING
            self._key, self._subject = key, subject
            self._worker.start(lambda progress: _attempt(job, progress), self._arrived)
        if isinstance(self._result, Exception):
            raise Undefined(str(self._result))
        return self._result

    def _stopped(self, busy: bool) -> None:
        """A job that ran to its end delivers its result straight after this."""
        if not busy:
            self._arrived(Undefined("Stopped. Any change starts it again."))

    def _arrived(self, result: T | Exception) -> None:
        self._result = result
        self._page.redraw()


def _attempt(job: Callable[[Progress], T], progress: Progress) -> T | Exception:
    try:
        return job(progress)
    except (Undefined, InputError) as reason:
        return reason
