"""The Experiments tab: a list of them, and the page of the one that is running."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QFrame, QListWidget, QStackedWidget, QWidget

from lse_gui.model.analysis import Analysis
from lse_gui.model.experiments.setup import start_experiment
from lse_gui.model.settings import ExperimentName
from lse_gui.views.experiments.absolute import AbsolutePage
from lse_gui.views.experiments.guess import GuessPage
from lse_gui.views.experiments.online import OnlinePage
from lse_gui.views.experiments.overfit import OverfitPage
from lse_gui.views.experiments.page import Page
from lse_gui.views.experiments.probe import ProbePage
from lse_gui.views.experiments.sampling import SamplingPage
from lse_gui.views.session import Session
from lse_gui.views.widgets import STRETCH, SessionView, column, holding, label, named, row, scrolling

EXPERIMENTS: dict[ExperimentName, tuple[str, str, type[Page] | None]] = {
    "none": ("Off", "", None),
    "guess": ("Your guess", "drag or type an estimate, and see how far it is from the best", GuessPage),
    "probe": ("Orthogonality", "test each error against any function of the observation", ProbePage),
    "sampling": ("Sampling", "draw from a model, and watch the regression approach its LLSE", SamplingPage),
    "online": ("On-line", "let the samples arrive one by one", OnlinePage),
    "overfit": (
        "Overfitting",
        "add flexibility until the fit gets worse on data it has not seen",
        OverfitPage,
    ),
    "absolute": ("Why squares?", "compare with the median and the least absolute error", AbsolutePage),
}


class ExperimentsTab(SessionView):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.list = named(QListWidget(), "Experiments")
        self.list.setSpacing(2)
        self.list.setFrameShape(QFrame.Shape.NoFrame)
        self.list.addItems([name for name, _, _ in EXPERIMENTS.values()])
        self.list.currentRowChanged.connect(self._picked)
        self._stack = QStackedWidget()
        self._pages: dict[str, QWidget] = {}
        layout = row(self.list, self._stack)
        layout.setSpacing(1)
        self.setLayout(layout)

    def page(self, name: ExperimentName) -> QWidget:
        if name not in self._pages:
            kind = EXPERIMENTS[name][2]
            lines = [
                label(f"{title}: {about}.", quiet=True) for title, about, _ in EXPERIMENTS.values() if about
            ]
            self._pages[name] = (
                kind(self.session)
                if kind
                else scrolling(
                    holding(column(label("Choose one on the left."), *lines, STRETCH, margin=8, spacing=7))
                )
            )
            self._stack.addWidget(self._pages[name])
        return self._pages[name]

    def refresh(self, analysis: Analysis) -> None:
        theme = self.session.theme
        self._stack.setCurrentWidget(self.page(analysis.document.experiment.name))
        self.list.setVisible(not theme.presenting)
        self.list.setFixedWidth(round(theme.px(128)))
        with QSignalBlocker(self.list):
            self.list.setCurrentRow(list(EXPERIMENTS).index(self.session.document.experiment.name))

    def _picked(self, place: int) -> None:
        name = list(EXPERIMENTS)[place]
        if name != self.session.document.experiment.name and not self.session.edit(
            EXPERIMENTS[name][0], start_experiment, name
        ):
            self.refresh(self.session.analysis)
