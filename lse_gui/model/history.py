"""Undo and redo: a list of documents."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace

from lse_gui.caching import cached_property
from lse_gui.model.document import Document
from lse_gui.model.patches import Patch
from lse_gui.model.table import Table

STEPS_KEPT = 1000


@dataclass(frozen=True)
class _Step:
    label: str
    document: Document
    # If there is one, it gives the document's table from `base` or, lower down, from the step above's.
    patch: Patch | None = None
    base: Table | None = None

    @cached_property
    def whole(self) -> Document:
        if not self.patch:
            return self.document
        assert self.base
        return replace(self.document, table=self.patch.applied_to(self.base))


class Steps:
    """A stack of documents. Under the top one, a large table is kept only as a patch."""

    def __init__(self) -> None:
        self._steps: deque[_Step] = deque(maxlen=STEPS_KEPT)

    @property
    def label(self) -> str | None:
        return self._steps[-1].label if self._steps else None

    def unpacking(self) -> Callable[[], object] | None:
        """The slow part of the next `pop`, if it has one. Any thread may do that beforehand."""
        top = self._steps[-1] if self._steps else None
        return (lambda: top.whole) if top and top.patch else None

    def push(self, label: str, document: Document) -> None:
        if self._steps:
            self._steps[-1] = _packed(self._steps[-1], document.table)
        self._steps.append(_Step(label, document))

    def pop(self) -> tuple[str, Document]:
        top = self._steps.pop()
        if self._steps and self._steps[-1].patch:
            self._steps[-1] = replace(self._steps[-1], base=top.whole.table)
        return top.label, top.whole


def _packed(step: _Step, above: Table) -> _Step:
    if step.base is above:
        return replace(step, base=None)
    document = step.whole
    if len(document.table.blocks) <= 1 or document.table.origin is not above.origin:
        return _Step(step.label, document)
    patch = Patch.of(document.table, above)
    return _Step(step.label, replace(document, table=patch.empty), patch)


class History:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.past, self.future = Steps(), Steps()
        self.before_gesture: Document | None = None
        self._run: object = None

    @property
    def undo_label(self) -> str | None:
        return self.past.label

    @property
    def redo_label(self) -> str | None:
        return self.future.label

    @property
    def in_gesture(self) -> bool:
        return self.before_gesture is not None

    def amend(self, document: Document) -> None:
        """A change of display, which is no step."""
        self.document = document

    def preview(self, document: Document) -> None:
        """One frame of a gesture. The whole gesture becomes one step at `commit`."""
        if self.before_gesture is None:
            self.before_gesture = self.document
        self.document = document

    def cancel(self) -> None:
        if self.before_gesture is not None:
            self._return_to(self.before_gesture)
            self.before_gesture = None

    def commit(self, document: Document, label: str, run: object = None) -> None:
        """Makes a step. Consecutive steps of the same `run`, such as typing, merge into one."""
        before, self.before_gesture = self.before_gesture or self.document, None
        if not same_work(before, document):
            if run is None or run != self._run:
                self.past.push(label, before)
            self.future = Steps()
            self._run = run
        self.document = document

    def undo(self) -> None:
        self._travel(self.past, self.future)

    def redo(self) -> None:
        self._travel(self.future, self.past)

    def _travel(self, towards: Steps, away: Steps) -> None:
        if self.in_gesture:
            self.cancel()
        elif towards.label is not None:
            label, document = towards.pop()
            away.push(label, self.document)
            self._return_to(document)
            self._run = None

    def _return_to(self, document: Document) -> None:
        """The view stays where it is unless it would then be looking at something else."""
        now = self.document
        same_axes = (document.variables.x, document.variables.y) == (now.variables.x, now.variables.y)
        same_source = document.table.origin is now.table.origin and document.model == now.model
        # The letters belong with the text that was typed in them.
        view = now.with_display(swap_letters=document.display.swap_letters).display
        self.document = replace(document, display=view) if same_axes and same_source else document


def same_work(first: Document, second: Document) -> bool:
    """Whether two documents differ at most in how they are looked at."""
    return replace(first, display=second.display) == second


def has_unsaved_work(document: Document, saved: Document, has_file: bool) -> bool:
    """A switch or a column counts as work only in a document that has been saved before."""
    if document.held or (has_file and not same_work(document, saved)):
        return True
    edited = document.model is None and document.table is not saved.table
    return edited or any(
        getattr(document, part) != getattr(saved, part) for part in ("model", "draft", "steps")
    )
