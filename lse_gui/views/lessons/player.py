"""Stepping through a lesson. It borrows the session, and gives the user's own work back untouched."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from lse_gui.errors import Undefined
from lse_gui.files.demos import demo_steps, demos
from lse_gui.model.analysis import analyse
from lse_gui.model.document import Step
from lse_gui.model.experiments.overfit import error_curves
from lse_gui.model.history import History
from lse_gui.model.lessons import MATHEMATICS, concealed, revealed, scene_of
from lse_gui.model.preparing import prepared
from lse_gui.views.keeper import Keeper
from lse_gui.views.lessons.prose import typeset
from lse_gui.views.session import Session
from lse_gui.views.worker import Progress, Worker


class Player(QObject):
    changed = Signal()
    # A scene is about to take the place of another.
    moving_on = Signal()

    def __init__(self, session: Session, keeper: Keeper) -> None:
        super().__init__(keeper)
        self._session, self._keeper = session, keeper
        self.steps: tuple[Step, ...] = ()
        self.demo: str | None = None
        self.index, self.is_revealed = 0, False
        self._ahead = Worker(self)
        # The step's scene is still being worked out, so nobody has seen its question.
        self._arriving = False
        session.changed.connect(self._scene_changed)
        keeper.replaced.connect(self._work_replaced)
        keeper.restaged.connect(self.leave)
        session.play_requested.connect(self.play_own)

    @property
    def step(self) -> Step | None:
        return self.steps[self.index] if self.steps else None

    @property
    def following_demo(self) -> str | None:
        names = [*demos(), None]
        return names[names.index(self.demo) + 1] if self.demo else None

    @property
    def can_go_back(self) -> bool:
        return bool(self.is_revealed or self.index or (self.demo and self.demo != next(iter(demos()))))

    def play_demo(self, name: str, index: int = 0) -> None:
        self.play(demo_steps(name), name, index)

    def play_own(self, index: int = 0) -> None:
        own, path = self._keeper.history.document, self._keeper.path
        title = path.stem if path else own.title
        if own.steps:
            self.play(
                tuple(replace(step, scene=replace(step.scene, title=title)) for step in own.steps),
                None,
                index,
            )

    def play(self, steps: tuple[Step, ...], demo: str | None = None, index: int = 0) -> None:
        self._session.flushing.emit()
        self.steps, self.demo = steps, demo
        self.go_to(index % len(steps))

    def go_to(self, index: int, reveal: bool = False) -> None:
        self._session.flushing.emit()
        self.index, self.is_revealed = index, reveal
        step = self.steps[index]
        self._session.expected_fits = step.reveals
        self.moving_on.emit()
        scene = revealed(step, step.scene) if reveal else concealed(step)
        self._session.use_history(History(scene_of(scene)))
        self._arriving = self._session.worker.busy
        self.changed.emit()
        self._work_ahead(self.steps[index + 1 :], self.following_demo)

    def expect_a_demo(self) -> None:
        """The first formula takes long to set, which is best done while the user is still choosing."""
        self._work_ahead((), next(iter(demos())))

    def _work_ahead(self, steps: tuple[Step, ...], demo: str | None) -> None:
        colours = [self._session.theme.colour(role).name() for role in ("ink", "accent")]
        self._ahead.start(partial(_warm, steps, demo, colours), lambda _: None)

    def forward(self) -> None:
        if not (step := self.step) or self._session.history.in_gesture:
            return
        if self._arriving and self._session.worker.busy:
            return
        if step.reveal and not self.is_revealed:
            self.is_revealed = True
            self._session.edit("Reveal", lambda document: revealed(step, document))
            self.changed.emit()
        elif self.index + 1 < len(self.steps):
            self.go_to(self.index + 1)
        elif self.following_demo:
            self.play_demo(self.following_demo)

    def back(self) -> None:
        names = list(demos())
        if self._session.history.in_gesture:
            return
        if self.is_revealed:
            self.reset()
        elif self.steps and self.index:
            self.go_to(self.index - 1, reveal=True)
        elif self.demo and names.index(self.demo):
            self.play_demo(names[names.index(self.demo) - 1], -1)

    def reset(self) -> None:
        if self.steps:
            self.go_to(self.index)

    def keep_scene(self) -> None:
        """Makes the scene as it stands the user's own work."""
        scene = self._session.document
        self._keeper.keep(
            replace(scene, steps=()).with_display(tab="fits") if scene.display.tab == "none" else scene
        )

    def leave(self) -> None:
        if self.steps:
            self._session.flushing.emit()
            self._ahead.cancel()
            self._session.expected_fits = frozenset()
            self.steps, self.demo, self.is_revealed = (), None, False
            self._session.use_history(self._keeper.history)
            self.changed.emit()

    def _scene_changed(self) -> None:
        self._arriving = False
        # Steps written on a borrowed scene would be lost with it.
        if self.steps and self._session.document.display.tab == "lesson":
            self.leave()
            self._session.look(tab="lesson")

    def _work_replaced(self) -> None:
        self.leave()
        if self._keeper.path:
            self.play_own()


def _warm(to_come: tuple[Step, ...], demo: str | None, colours: list[str], progress: Progress) -> None:
    """Typesets and integrates the next step while this one is being read."""
    if not (steps := to_come or (demo_steps(demo) if demo else ())):
        return
    step = steps[0]
    for text, colour in ((step.text, colours[0]), (step.prompt, colours[1]), (step.reveal, colours[0])):
        for latex in MATHEMATICS.findall(text):
            progress(0)
            typeset(latex, colour)
    analysis = prepared(analyse(step.scene))
    if step.scene.experiment.name == "overfit" and step.scene.model:
        with suppress(Undefined):
            error_curves(analysis, progress)
