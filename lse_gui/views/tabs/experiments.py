"""The Experiments tab: a list of them, and the page of the one that is running."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QFrame, QListWidget, QStackedWidget, QWidget

from lse_gui.model.analysis import Analysis
from lse_gui.model.experiments.setup import start_experiment, why_unavailable
from lse_gui.model.settings import ExperimentName
from lse_gui.views.experiments.absolute import AbsolutePage
from lse_gui.views.experiments.guess import GuessPage
from lse_gui.views.experiments.online import OnlinePage
from lse_gui.views.experiments.overfit import OverfitPage
from lse_gui.views.experiments.page import Page
from lse_gui.views.experiments.probe import ProbePage
from lse_gui.views.experiments.sampling import SamplingPage
from lse_gui.views.session import Session
from lse_gui.views.widgets import SessionView, named, row

EXPERIMENTS: dict[ExperimentName, tuple[str, str, type[Page] | None]] = {
    "none": ("Off", "Choose an experiment:", None),
    "guess": ("Your guess", "Drag or type an estimate, and see how far it is from the best", GuessPage),
    "probe": ("Orthogonality", "Test each error against any function of the observation", ProbePage),
    "sampling": ("Sampling", "Draw from a model, and watch the regression approach its LLSE", SamplingPage),
    "online": ("On-line", "Let the samples arrive one by one", OnlinePage),
    "overfit": (
        "Overfitting",
        "Add flexibility until the fit gets worse on data it has not seen",
        OverfitPage,
    ),
    "absolute": ("Why squares?", "Compare with the median and the least absolute error", AbsolutePage),
}

_AVAILABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable


class ExperimentsTab(SessionView):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.list = named(QListWidget(), "Experiments")
        # Beside each name while none is running.
        self.about = named(QListWidget(), "What each experiment does")
        self.about.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.about.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        for listing in (self.list, self.about):
            listing.setSpacing(2)
            listing.setFrameShape(QFrame.Shape.NoFrame)
            listing.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            listing.addItems([name for name, _, _ in EXPERIMENTS.values()])
        self.list.currentRowChanged.connect(self._picked)
        self.about.clicked.connect(lambda index: self._picked(index.row()))
        self._stack = QStackedWidget()
        self._pages: dict[str, QWidget] = {}
        layout = row(self.list, self._stack)
        layout.setSpacing(1)
        self.setLayout(layout)

    def page(self, name: ExperimentName) -> QWidget:
        if name not in self._pages:
            kind = EXPERIMENTS[name][2]
            self._pages[name] = kind(self.session) if kind else self.about
            self._stack.addWidget(self._pages[name])
        return self._pages[name]

    def refresh(self, analysis: Analysis) -> None:
        theme, document = self.session.theme, self.session.document
        self._stack.setCurrentWidget(self.page(analysis.document.experiment.name))
        if analysis.before_gesture:
            return
        self.list.setVisible(not theme.presenting or document.experiment.name == "none")
        self.list.setFixedWidth(round(theme.px(128)))
        with QSignalBlocker(self.list):
            for place, (name, (_, about, _)) in enumerate(EXPERIMENTS.items()):
                reason = why_unavailable(document, name)
                self.about.item(place).setText(reason or about)
                for item in (self.list.item(place), self.about.item(place)):
                    item.setToolTip(reason or about)
                    item.setFlags(Qt.ItemFlag.NoItemFlags if reason else _AVAILABLE)
            self.list.setCurrentRow(list(EXPERIMENTS).index(document.experiment.name))

    def _picked(self, place: int) -> None:
        name = list(EXPERIMENTS)[place]
        if name != self.session.document.experiment.name and not self.session.edit(
            EXPERIMENTS[name][0], start_experiment, name
        ):
            self.refresh(self.session.analysis)
