"""Choosing X and Y: two drop-downs, and a dialog for several of each."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QSizePolicy, QToolButton, QWidget

from lse_gui.errors import InputError
from lse_gui.model import edits
from lse_gui.model.analysis import Analysis
from lse_gui.model.document import Document
from lse_gui.model.modelling import candidates
from lse_gui.model.settings import MOST_VARIABLES
from lse_gui.views.dialogs import Form, opened
from lse_gui.views.session import Session
from lse_gui.views.widgets import Choice, SessionView, column, label, named, row

_SEVERAL = None


class VariablePicker(SessionView):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.boxes = {
            "x": Choice("The observation", partial(self._pick, "x")),
            "y": Choice("The target to estimate", partial(self._pick, "y")),
        }
        for box in self.boxes.values():
            box.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.setMinimumContentsLength(5)
            box.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._letters = {"x": label(), "y": label()}
        self.swap = QToolButton(autoRaise=True)
        self.setLayout(
            row(self._letters["x"], self.boxes["x"], self.swap, self._letters["y"], self.boxes["y"])
        )
        self.setContentsMargins(6, 0, 6, 0)

    def refresh(self, analysis: Analysis) -> None:
        if analysis.before_gesture:
            return
        self.setMaximumWidth(round(self.session.theme.px(460)))
        for (letter, box), names in zip(self.boxes.items(), candidates(analysis.document), strict=True):
            chosen = getattr(analysis.variables, letter)
            several = f"{len(chosen)}: {', '.join(chosen)}" if len(chosen) > 1 else "Several…"
            box.offer([*((name, name) for name in names), (_SEVERAL, several)])
            box.set_value(chosen[0] if len(chosen) == 1 else _SEVERAL)
            box.view().setMinimumWidth(min(480, box.view().sizeHintForColumn(0) + 30))
            self._letters[letter].setText(analysis.say(letter.upper()))
            self._letters[letter].setFont(self.session.theme.font(bold=True))

    def _pick(self, letter: str, name: str | None) -> None:
        def change(document: Document) -> Document:
            chosen = {"x": document.variables.x, "y": document.variables.y, letter: (name or "",)}
            return edits.choose_variables(document, chosen["x"], chosen["y"])

        if name is _SEVERAL:
            self.refresh(self.session.analysis)
            ask_variables(self, self.session)
        else:
            self.session.edit(f"Choose {letter.upper()}", change)


def ask_variables(parent: QWidget, session: Session) -> None:
    chosen, lists = session.document.variables, []
    for title, names, ticked in zip(
        ("Observations", "Targets"), candidates(session.document), (chosen.x, chosen.y), strict=True
    ):
        listing = named(QListWidget(), title)
        for name in dict.fromkeys([*ticked, *names]):
            QListWidgetItem(name, listing).setCheckState(
                Qt.CheckState.Checked if name in ticked else Qt.CheckState.Unchecked
            )
        lists.append(listing)

    def accepted() -> None:
        x, y = (
            tuple(
                item.text()
                for item in map(listing.item, range(listing.count()))
                if item.checkState() == Qt.CheckState.Checked
            )
            for listing in lists
        )
        if not (0 < len(x) <= MOST_VARIABLES and 0 < len(y) <= MOST_VARIABLES):
            raise InputError(f"Tick from 1 to {MOST_VARIABLES} on each side.")
        texts = [name for name in x if session.document.axis(name).kind == "text"]
        if 0 < len(texts) < len(x):
            raise InputError(
                f"{texts[0]} is text, which has no slope. Untick it, or filter by it in the Data tab."
            )
        session.edit("Choose variables", edits.choose_variables, x, y)

    sides = (column(label(listing.accessibleName()), listing) for listing in lists)
    opened(Form(parent, "Observations and targets", row(*sides), accepted))
