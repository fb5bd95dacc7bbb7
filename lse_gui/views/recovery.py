"""The offer to bring back work that a crash left behind."""

from datetime import datetime

from PySide6.QtWidgets import QFrame

from lse_gui.errors import InputError
from lse_gui.files.documents import title_of
from lse_gui.files.tables.cell import quoted
from lse_gui.views.autosave import Copy, orphans
from lse_gui.views.keeper import Keeper
from lse_gui.views.widgets import button, label, row


class RecoveryBar(QFrame):
    """Offers one copy at a time. One that is neither recovered nor discarded stays for the next launch."""

    def __init__(self, keeper: Keeper) -> None:
        super().__init__()
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self._keeper = keeper
        self._copy: Copy | None = None
        self._held_back = False
        self._text = label(wrap=True)
        self.recover = button("Recover", self._recover)
        self.discard = button("Discard", self._discard)
        layout = row(self._text, self.recover, self.discard, button("Later", self.withdraw), margin=6)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()
        keeper.recovered.connect(self.offer)
        # A copy that is being read must not be discarded, nor handed to another window.
        keeper.reader.busy_changed.connect(self.setDisabled)

    def offer(self) -> None:
        self._copy = next(orphans(), None)
        self.hold_back(self._held_back)
        if self._copy:
            when = datetime.fromtimestamp(self._copy.path.stat().st_mtime)
            try:
                work = f"work on {quoted(title_of(self._copy.path))}"
            except InputError:
                work = "work"
            self._text.setText(
                f"A window closed unexpectedly. Its unsaved {work} from {when:%Y-%m-%d %H:%M} was kept."
            )

    def hold_back(self, held_back: bool) -> None:
        """The offer waits while an audience is watching."""
        self._held_back = held_back
        self.setVisible(self._copy is not None and not held_back)

    def withdraw(self) -> None:
        if self._copy:
            self._copy.lock.unlock()
        self._copy = None
        self.hide()

    def _recover(self) -> None:
        if self._copy:
            self._keeper.recover(self._copy)

    def _discard(self) -> None:
        if self._copy:
            self._copy.remove()
        self.offer()
