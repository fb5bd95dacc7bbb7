"""The points at rest: as dots while they are few, and as counts on a fine grid when they are many."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from lse_gui.arrays import Floats, Indices
from lse_gui.estimation.pools import Part, Pool, Rows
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
    def of(
        cls,
        pool: Pool,
        axes: Axes,
        earlier: "Cloud | None" = None,
        progress: Callable[[float], None] = lambda done: None,
    ) -> "Cloud":
        if pool.count <= MOST_DOTS:
            return cls(pool, axes, axes.dots(pool.parts()))
        gone, new = changed_parts(pool, axes, earlier)
        counts = axes.counts(new, progress)
        if gone or len(new) < sum(1 for _ in pool.parts()):
            assert earlier and earlier.counts is not None
            counts += earlier.counts - axes.counts(gone)
        if counts.sum() > MOST_DOTS:
            return cls(pool, axes, None, counts)
        known = earlier.in_view if earlier and earlier.axes == axes else {}
        in_view = {part: known.get(part) or axes.dots_in_view(part) for part in pool.parts()}
        return cls(pool, axes, joined(list(in_view.values())), counts, in_view)


def changed_parts(pool: Pool, axes: Axes, earlier: Cloud | None) -> tuple[set[Part], set[Part]]:
    """The parts to take off an earlier cloud's counts and those to add; all are new if that is quicker."""
    now = set(pool.parts())
    if earlier and earlier.axes == axes and earlier.counts is not None:
        if removed := pool.removed_since(earlier.pool):
            return set(removed.parts()), set()
        before = set(earlier.pool.parts())
        if len(before ^ now) <= len(now):
            return before - now, now - before
    return set(), now
