"""Undo and redo: a list of documents."""

from dataclasses import replace
from typing import NamedTuple

from lse_gui.model.document import Document

STEPS_KEPT = 1000


class _Step(NamedTuple):
    label: str
    document: Document


class History:
    def __init__(self, document: Document) -> None:
        self.document = document
        self._past: list[_Step] = []
        self._future: list[_Step] = []
        self.before_gesture: Document | None = None
        self._run: object = None

    @property
    def undo_label(self) -> str | None:
        return self._past[-1].label if self._past else None

    @property
    def redo_label(self) -> str | None:
        return self._future[-1].label if self._future else None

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
                self._past = [*self._past[1 - STEPS_KEPT :], _Step(label, before)]
            self._future.clear()
            self._run = run
        self.document = document

    def undo(self) -> None:
        self._travel(self._past, self._future)

    def redo(self) -> None:
        self._travel(self._future, self._past)

    def _travel(self, towards: list[_Step], away: list[_Step]) -> None:
        if self.in_gesture:
            self.cancel()
        elif towards:
            label, document = towards.pop()
            away.append(_Step(label, self.document))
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
