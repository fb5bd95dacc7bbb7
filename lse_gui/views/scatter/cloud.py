"""The points at rest: as dots while they are few, and as counts on a fine grid when they are many."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from lse_gui.arrays import Floats, Indices
from lse_gui.estimation.parts import Part, Rows
from lse_gui.estimation.pools import Pool
from lse_gui.views.scatter.viewport import Viewport

MOST_DOTS = 5000
CELL = 2


class Dots(NamedTuple):
    rows: Indices
    # Every observation, shaped (dots, observations), and the shown target.
    x: Floats
    y: Floats
    weights: Floats | None
    pixels: Floats


@dataclass(frozen=True)
class Axes:
    """A viewport, and which observation and target it shows."""

    viewport: Viewport
    x: int
    y: int

    def dots(self, parts: Iterable[Part]) -> Dots:
        return joined([self._placed(part.row_numbers(), part.rows()) for part in parts])

    def dots_in_view(self, part: Part) -> Dots:
        return self._placed(*part.within(self.x, self.y, self.viewport.x_range, self.viewport.y_range))

    def _placed(self, numbers: Indices, rows: Rows) -> Dots:
        y = rows.y[:, self.y]
        return Dots(numbers, rows.x, y, rows.weights, self.viewport.pixels(rows.x[:, self.x], y))

    def counts(self, parts: Iterable[Part], progress: Callable[[float], None] = lambda done: None) -> Indices:
        """How many points fall in each cell, shaped (rows, columns) like an image."""
        view = self.viewport
        rows, columns = int(view.height // CELL) + 1, int(view.width // CELL) + 1
        # A border of cells catches what is out of view, which is quicker than picking it out.
        total = np.zeros((rows + 2) * (columns + 2), np.intp)
        for part in parts:
            progress(0)
            observations, targets, _ = part.rows()
            x, y = observations[:, self.x], targets[:, self.y]
            with np.errstate(over="ignore"):
                across = (x - view.x_range[0]) * (1 / (CELL * view.per_pixel[0]))
                down = (view.y_range[1] - y) * (1 / (CELL * view.per_pixel[1]))
            for cells, most in ((across, columns), (down, rows)):
                cells += 1
                np.clip(cells, 0, most + 1, out=cells)
            np.add.at(total, down.astype(np.intp) * (columns + 2) + across.astype(np.intp), 1)
        return total.reshape(rows + 2, columns + 2)[1:-1, 1:-1]


def joined(several: list[Dots]) -> Dots:
    several = [dots for dots in several if len(dots.y)]
    if len(several) == 1:
        return several[0]
    if not several:
        return Dots(np.empty(0, np.intp), np.empty((0, 1)), np.empty(0), None, np.empty((0, 2)))
    rows, x, y, weights, pixels = zip(*several, strict=True)
    all_weights = None if weights[0] is None else np.concatenate(weights)
    return Dots(
        np.concatenate(rows), np.concatenate(x), np.concatenate(y), all_weights, np.concatenate(pixels)
    )


@dataclass(frozen=True, eq=False)
class Cloud:
    pool: Pool
    axes: Axes
    # None where there are too many to draw one by one.
    dots: Dots | None
    counts: Indices | None = None
    # When only a few of many are in view: those of each part, so that an edit looks at no other again.
    in_view: dict[Part, Dots] = field(default_factory=dict)

    @classmethod
    def of(cls, change: "Change", progress: Callable[[float], None] = lambda done: None) -> "Cloud":
        pool, axes, earlier, gone, added = change
        if pool.count <= MOST_DOTS:
            return cls(pool, axes, axes.dots(pool.parts()))
        counts = axes.counts(added.parts(), progress)
        if earlier and earlier.counts is not None:
            counts += earlier.counts - axes.counts(gone.parts(), progress)
        if counts.sum() > MOST_DOTS:
            return cls(pool, axes, None, counts)
        known = earlier.in_view if earlier else {}
        in_view = {part: known.get(part) or axes.dots_in_view(part) for part in pool.parts()}
        return cls(pool, axes, joined(list(in_view.values())), counts, in_view)


class Change(NamedTuple):
    """The cloud that is wanted, as rows to take off an earlier one and rows to add."""

    pool: Pool
    axes: Axes
    earlier: Cloud | None
    gone: Pool
    added: Pool

    @classmethod
    def to(cls, pool: Pool, axes: Axes, earlier: Cloud | None) -> "Change":
        """It starts from nothing if that is quicker."""
        usable = earlier if earlier and earlier.axes == axes and earlier.counts is not None else None
        if usable and (change := pool.change_from(usable.pool)):
            return cls(pool, axes, usable, *change)
        return cls(pool, axes, None, Pool(()), pool)
