"""A model's Table or Region as something to drag, add to and take from. Every change is to its text."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from gmpy2 import mpq

from lse_gui.arrays import Floats
from lse_gui.errors import InputError
from lse_gui.estimation.exact import Rational, as_typed, floats
from lse_gui.laws import names_of, region_of, table_of, with_region, with_table
from lse_gui.model.document import Document
from lse_gui.model.modelling import changed_model

_MOST_POINTS = 100
_FINEST_CHANCE = 1000


class Shape(NamedTuple):
    """The entries of a Table or the corners of a Region, as (x, y) or (x, y, probability) on the axes."""

    text: str
    is_table: bool
    # The text lists Y first.
    turned: bool
    rows: list[list[Rational]]

    @classmethod
    def of(cls, document: Document, text: str | None = None) -> "Shape | None":
        text = text or document.model or ""
        shown = document.variables.x_name, document.variables.y_name
        for law, read in (("Table", table_of), ("Region", region_of)):
            if law in text and (names := names_of(text, law)) in (shown, shown[::-1]):
                rows, turned = read(text), names != shown
                if rows and len(rows) <= _MOST_POINTS:
                    return cls(text, law == "Table", turned, _turn(rows, turned))
        return None

    @property
    def points(self) -> Floats:
        return floats(np.array(self.rows, object))

    def written(self, rows: Sequence[Sequence[Rational]]) -> str:
        return (with_table if self.is_table else with_region)(self.text, _turn(rows, self.turned))

    def moved(self, document: Document, index: int, x: float, y: float) -> Document:
        rows, (old_x, old_y, *chance) = list(self.rows), self.rows[index]
        rows[index] = [
            old_x if x == float(old_x) else as_typed(x),
            old_y if y == float(old_y) else as_typed(y),
            *chance,
        ]
        return changed_model(document, self.written(rows))

    def resized(self, document: Document, index: int, chance: float) -> Document:
        """The other entries share what is left, in their old proportions."""
        chosen = mpq(min(99, max(1, round(100 * chance))), 100)
        others = _scaled([row for i, row in enumerate(self.rows) if i != index], 1 - chosen)
        return changed_model(
            document, self.written([*others[:index], [*self.rows[index][:2], chosen], *others[index:]])
        )

    def added(self, document: Document, x: float, y: float) -> Document:
        new = [as_typed(x), as_typed(y)]
        if self.is_table:
            share = mpq(1, len(self.rows) + 1)
            return changed_model(document, self.written([*_scaled(self.rows, 1 - share), [*new, share]]))
        corners = self.points / (np.ptp(self.points, axis=0) + 1e-300)
        reach = np.hypot(*(corners - [x, y] / (np.ptp(self.points, axis=0) + 1e-300)).T)
        detours = reach + np.roll(reach, 1) - np.hypot(*(corners - np.roll(corners, 1, axis=0)).T)
        for edge in np.argsort(detours).tolist():
            try:
                return changed_model(document, self.written([*self.rows[:edge], new, *self.rows[edge:]]))
            except InputError:
                continue
        raise InputError("A corner there would make the edges cross.")

    def without(self, document: Document, index: int) -> Document:
        rows = [row for i, row in enumerate(self.rows) if i != index]
        if len(rows) < (1 if self.is_table else 3):
            raise InputError("A table needs one entry, and a polygon three corners.")
        return changed_model(document, self.written(_scaled(rows, mpq(1)) if self.is_table else rows))


def _turn(rows: Sequence[Sequence[Rational]], turned: bool) -> list[list[Rational]]:
    return [[row[1], row[0], *row[2:]] if turned else list(row) for row in rows]


def _scaled(rows: list[list[Rational]], total: Rational) -> list[list[Rational]]:
    """The probabilities scaled to this total, rounded where their fractions would grow unreadable."""
    before = sum(row[2] for row in rows)
    if not before:
        raise InputError("No other entry has any probability to give.")
    chances = [row[2] * total / before for row in rows]
    if max(chance.denominator for chance in chances) > _FINEST_CHANCE:
        chances = [mpq(int(chance * _FINEST_CHANCE), _FINEST_CHANCE) for chance in chances]
        chances[chances.index(max(chances))] += total - sum(chances)
    return [[*row[:2], chance] for row, chance in zip(rows, chances, strict=True)]
