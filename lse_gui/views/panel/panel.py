"""The projection panel: the figure, and the choice of what it shows."""

import html
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QSizePolicy

from lse_gui.model.analysis import Analysis
from lse_gui.model.edits import observe_earlier, show_variable
from lse_gui.model.estimators import ESTIMATORS
from lse_gui.model.figures.catalogue import VIEWS, current_view, offered_views
from lse_gui.model.figures.nested import chosen_estimates, pairs
from lse_gui.model.figures.observations import shown_pair
from lse_gui.model.ladder import why_not_nested
from lse_gui.views.panel.canvas import FigureCanvas
from lse_gui.views.session import Session
from lse_gui.views.theme import PAPER
from lse_gui.views.widgets import STRETCH, Choice, SessionView, button, column, holding, label, row


class ProjectionPanel(SessionView):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setObjectName("projection")
        self.setAccessibleName("Projection panel")
        self.setBackgroundRole(PAPER)
        self.setAutoFillBackground(True)
        self.canvas = FigureCanvas(session)
        self.setFocusProxy(self.canvas)
        self._title = label("Projection")
        self.view = Choice(
            "Which picture the panel shows", lambda view: session.look(panel=view, camera=None)
        )
        self.pair = Choice("Which two estimates to draw", lambda pair: session.look(pair=pair))
        self.first = Choice(
            "Which observation", lambda i: session.amend(show_variable(session.document, x=i))
        )
        self.second = Choice("Which other observation", lambda i: session.look(second_x=i))
        self.earlier = button(
            "Earlier",
            partial(session.edit, "Reorder", observe_earlier),
            "Take this observation one place sooner",
        )
        self._header = holding(
            row(self._title, STRETCH, self.first, self.second, self.earlier, self.pair, self.view)
        )
        self._header.setContentsMargins(10, 6, 8, 0)
        self._header.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

        self._why = label(wrap=True, quiet=True)
        self.rounding = QCheckBox()
        self.rounding.setToolTip(
            "Every fit then sees only the centre of the bin, and the ladder is exact again"
        )
        self.rounding.clicked.connect(self._round)
        note = row(self._why, self.rounding)
        note.setStretch(0, 1)
        self._note = holding(note)
        self._note.setContentsMargins(10, 0, 8, 4)
        layout = column(self._header, self.canvas, self._note, spacing=2)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def refresh(self, analysis: Analysis) -> None:
        if analysis.before_gesture:
            return
        theme, view = self.session.theme, current_view(analysis)
        self.setAccessibleDescription(self.canvas.accessibleDescription())
        self._title.setFont(theme.font(1.08, bold=True))
        self._header.setVisible(not theme.presenting)
        self.view.offer((key, VIEWS[key].name) for key in offered_views(analysis))
        self.view.set_value(view)
        offered = pairs(analysis)
        self.pair.offer((pair, " and ".join(ESTIMATORS[key].name for key in pair)) for pair in offered)
        self.pair.set_value(chosen_estimates(analysis))
        self.pair.setVisible(view == "nested" and len(offered) > 1)
        self._show_observations(analysis, view)

        rounded = analysis.document.fits.round_x and analysis.bins is not None
        reason = why_not_nested(analysis, "mmse") if "mmse" in analysis.fits else None
        self._why.setFont(theme.font(0.9))
        self._why.setText(analysis.say(reason or "Every fit sees only the centre of each bin."))
        self.rounding.setText(analysis.say("Round X to its bin"))
        self.rounding.setChecked(rounded)
        self._note.setVisible(bool(reason or rounded) and not analysis.hides_answers)

    def _show_observations(self, analysis: Analysis, view: str) -> None:
        chosen = analysis.variables
        for box in (self.first, self.second):
            box.offer((i, analysis.letter("X", i)) for i in range(len(chosen.x)))
            for i, name in enumerate(chosen.x):
                box.setItemData(i, f"<p>{html.escape(name)}</p>", Qt.ItemDataRole.ToolTipRole)
        picking = view == "observations" and len(chosen.x) > 2
        self.first.setVisible(picking or view == "innovation")
        self.first.set_value(chosen.shown_x)
        self.second.setVisible(picking)
        if picking:
            self.second.set_value(sum(shown_pair(analysis)) - chosen.shown_x)
        self.earlier.setVisible(view == "innovation")
        self.earlier.setEnabled(chosen.shown_x > 0)

    def next_view(self) -> None:
        views = offered_views(self.session.analysis)
        after = views[(views.index(current_view(self.session.analysis)) + 1) % len(views)]
        self.session.look(panel=after, camera=None)

    def _round(self, on: bool) -> None:
        self.session.set_fits("Round X", round_x=on)
