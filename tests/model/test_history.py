"""Any run of edits, undo, redo, save and open, against a plain list of rows."""

import tempfile
import tracemalloc
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from lse_gui.files.documents import load_document, save_document
from lse_gui.model import edits
from lse_gui.model.analysis import analyse
from lse_gui.model.consistency import check_consistent
from lse_gui.model.document import Grip
from lse_gui.model.from_arrays import from_arrays
from lse_gui.model.history import History
from lse_gui.model.table import RowState
from tests.truth import Outcomes, columns, decimals, exact

places = st.integers(0, 99)


class Expected(NamedTuple):
    rows: tuple
    swapped: bool = False

    def with_row(self, index, row):
        return self._replace(rows=(*self.rows[:index], row, *self.rows[index + 1 :]))

    def turned(self, x, y):
        return (y, x) if self.swapped else (x, y)


class Editing(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.history = History(from_arrays([0, 1, 2], [1, 0, 4]))
        self.start = self.history.document
        self.now = Expected(tuple((x, y, RowState.INCLUDED) for x, y in ((0, 1), (1, 0), (2, 4))))
        self.past, self.future = [], []

    def step(self, document, expected):
        self.history.commit(document, "Edit")
        if expected != self.now:
            self.past, self.now, self.future = [*self.past, self.now], expected, []

    def live(self, place=None):
        rows = [i for i, row in enumerate(self.now.rows) if row[2] != RowState.ERASED]
        return rows if place is None else rows[place % len(rows)]

    @rule(x=decimals, y=decimals)
    def add(self, x, y):
        held = edits.hold(self.history.document, Grip(edits.NO_ROWS), np.array([x]), np.array([y]))
        self.step(
            edits.put_down(held),
            self.now.with_row(len(self.now.rows), (*self.now.turned(x, y), RowState.INCLUDED)),
        )

    @precondition(lambda self: self.live())
    @rule(
        place=places,
        path=st.lists(st.tuples(decimals, decimals), min_size=1, max_size=3),
        cancel=st.booleans(),
    )
    def drag(self, place, path, cancel):
        row, before = self.live(place), self.history.document
        grip = Grip(np.array([row]))
        for x, y in path:
            self.history.preview(edits.hold(before, grip, np.array([x]), np.array([y])))
            moved = self.now.with_row(row, (*self.now.turned(x, y), self.now.rows[row][2]))
            self.check(moved)
        if cancel:
            self.history.cancel()
        else:
            self.step(edits.put_down(self.history.document), moved)

    @precondition(lambda self: self.live())
    @rule(place=places, state=st.sampled_from(RowState))
    def mark(self, place, state):
        row = self.live(place)
        document = edits.set_state(self.history.document, np.array([row]), state)
        self.step(document, self.now.with_row(row, (*self.now.rows[row][:2], state)))

    @precondition(lambda self: self.live())
    @rule(place=places, value=decimals)
    def type_a_cell(self, place, value):
        row = self.live(place)
        document = edits.set_cell(self.history.document, row, 0, value)
        self.step(document, self.now.with_row(row, (value, *self.now.rows[row][1:])))

    @rule()
    def swap(self):
        self.step(edits.swap(self.history.document), self.now._replace(swapped=not self.now.swapped))

    @rule()
    def clear(self):
        self.step(edits.clear(self.history.document), self.now._replace(rows=()))

    @rule()
    def undo(self):
        self.history.undo()
        if self.past:
            self.future.append(self.now)
            self.now = self.past.pop()

    @rule()
    def redo(self):
        self.history.redo()
        if self.future:
            self.past.append(self.now)
            self.now = self.future.pop()

    @rule()
    def save_and_open(self):
        with tempfile.TemporaryDirectory() as folder:
            save_document(self.history.document, path := Path(folder) / "work.lse")
            self.history.amend(load_document(path))

    @invariant()
    def matches(self):
        check_consistent(self.history.document)
        assert (bool(self.history.undo_label), bool(self.history.redo_label)) == (
            bool(self.past),
            bool(self.future),
        )
        self.check(self.now)

    def check(self, expected):
        analysis = analyse(self.history.document, self.history.before_gesture)
        used = [expected.turned(x, y) for x, y, state in expected.rows if state == RowState.INCLUDED]
        assert analysis.sampled.count == len(used)
        if used:
            law, (x, y) = Outcomes(len(used)), columns(*zip(*used, strict=True))
            assert exact(analysis.require("qlse").mse) == law.mse(y, law.polynomial(x, y, 2))

    def teardown(self):
        while self.history.undo_label:
            self.history.undo()
        table = self.history.document.table
        assert [table.cells(i).tolist() for i in (0, 1)] == [
            [0, 1, 2],
            [1, 0, 4],
        ] and not table.states().any()
        assert self.history.document.variables == self.start.variables


TestEditing = Editing.TestCase
TestEditing.settings = settings(max_examples=40, stateful_step_count=30)


def contents(document):
    table = document.table
    return table.columns, table.states().tobytes(), [table.cells(i).tobytes() for i in (0, 1)]


@settings(max_examples=15)
@given(
    st.integers(0, 10**6),
    st.lists(st.sampled_from(["move", "erase", "exclude", "add", "blank", "rename", "switch"]), max_size=8),
)
def test_undo_and_redo_bring_a_large_table_back_bit_for_bit(seed, changes):
    random = np.random.default_rng(seed)
    history = History(start := from_arrays(*random.normal(size=(2, 65_530))))
    seen = [(contents(start), float(analyse(start).require("llse").mse))]
    for step, change in enumerate(changes):
        now, count = history.document, int(random.choice([1, 9, 50_000]))
        rows, (x, y) = np.sort(random.choice(now.table.size, count, False)), random.normal(size=(2, count))
        history.commit(
            {
                "move": partial(edits.put_down, edits.hold(now, Grip(rows), x, y)),
                "add": partial(edits.put_down, edits.hold(now, Grip(edits.NO_ROWS), x, y)),
                "erase": partial(edits.set_state, now, rows, RowState.ERASED),
                "exclude": partial(edits.set_state, now, rows, RowState.EXCLUDED),
                "blank": partial(edits.set_cell, now, int(rows[0]), 1, np.nan),
                "rename": partial(edits.rename, now, 0, f"x{step}"),
                "switch": partial(now.with_fits, shown=now.fits.shown ^ {"mean"}),
            }[change](),
            change,
        )
        if history.document is not now:
            seen.append((contents(history.document), float(analyse(history.document).require("llse").mse)))
    for travel, expected in ((history.undo, seen[-2::-1]), (history.redo, seen[1:])):
        for cells, error in expected:
            travel()
            assert contents(history.document) == cells
            assert float(analyse(history.document).require("llse").mse) == pytest.approx(error, rel=1e-12)
    while history.undo_label:
        history.undo()
    assert history.document.table is start.table


def test_undo_steps_hold_the_rows_that_they_changed_and_not_their_blocks():
    random = np.random.default_rng(0)
    history, sizes = History(from_arrays(*random.normal(size=(2, 300_000)))), []
    tracemalloc.start()
    for step in range(30):
        rows, now = np.arange(step, 300_000, 5000), history.document
        moved = edits.put_down(edits.hold(now, Grip(rows), *random.normal(size=(2, len(rows)))))
        history.commit(edits.set_state(moved, rows[::2], RowState.EXCLUDED), "Edit")
        assert analyse(history.document).fits
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    # Twenty more steps take less than one more copy of the table.
    assert sizes[-1] - sizes[9] < 300_000 * 16
