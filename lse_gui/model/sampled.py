"""A document's table as a source: its used rows, the points in hand, and how X is grouped."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from lse_gui.estimation.bins import Bins, usual_bin_count
from lse_gui.estimation.pools import Pool
from lse_gui.estimation.samples import EXACT_ROWS, Extent, Samples, is_discrete
from lse_gui.model.document import Document, Held
from lse_gui.model.rows import RowChoice, rows_at_rest, rows_in_hand, used_rows

# Past these counts, in all and in hand, the frames of a gesture are worked in floats.
_EXACT_IN_GESTURE, _EXACT_HELD = 400, 20
_EXACT_WITH_MANY_TERMS = 40
_FARTHEST = 1e12
MOST_TRAINING_ROWS = 5000


@dataclass(frozen=True, eq=False)
class Sampled:
    samples: Samples
    at_rest: Pool
    in_hand: Pool | None
    excluded: Pool
    held_out: Pool
    left_out: Counter[str]
    # The used rows with those that have yet to arrive.
    everything: Pool
    choice: RowChoice

    @classmethod
    def of(cls, document: Document, degree: int, before_gesture: Document | None = None) -> "Sampled":
        table, held, experiment, choice = (
            document.table,
            document.held,
            document.experiment,
            RowChoice.of(document),
        )
        settled_table = (
            before_gesture.table if before_gesture and before_gesture.model == document.model else table
        )
        settled = used_rows(settled_table, choice).pool
        bins = _bins(document, settled)
        if held and not _can_hold_still(bins, held, choice):
            bins = _bins(document, Pool((settled, rows_in_hand(table, choice, held))))
        if experiment.name == "overfit" and document.model is None:
            choice = replace(
                choice, training=_training_rows(settled, experiment.sample_size, experiment.seed)
            )
        if bins and document.fits.round_x:
            choice = replace(choice, rounding=bins)

        used, resting = used_rows(table, choice), rows_at_rest(table, choice, held.grip if held else None)
        at_rest, left_out = resting.pool, used.left_out
        in_hand = rows_in_hand(table, choice, held) if held else None
        if experiment.name == "online":
            lifted = used.pool.count - at_rest.count
            at_rest = first_rows(at_rest, experiment.arrived - lifted, table.cache.get(at_rest))
            table.cache[resting.pool] = at_rest
            left_out = left_out + Counter({"yet to arrive": used.pool.count - at_rest.count - lifted})
        pool = Pool((at_rest, in_hand)) if in_hand else at_rest
        moving = held or table is not settled_table or experiment.name == "online"
        most = _EXACT_WITH_MANY_TERMS if degree > 5 or len(choice.x) > 3 else _EXACT_IN_GESTURE
        exact = pool.count <= (most if moving else EXACT_ROWS) and not (
            in_hand and in_hand.count > _EXACT_HELD
        )
        samples = Samples(pool, exact, bins, degree)
        return cls(samples, at_rest, in_hand, resting.excluded, used.held_out, left_out, used.pool, choice)

    @property
    def count(self) -> int:
        return self.samples.pool.count

    def is_discrete(self, document: Document) -> bool:
        return document.fits.grouping == "values" or is_discrete(
            self.samples.pool, self.choice.weights is not None
        )


def _can_hold_still(bins: Bins | None, held: Held, choice: RowChoice) -> bool:
    """A stroke on a bare canvas has no edges yet, and the powers of a point flung far enough overflow."""
    if bins is None:
        return len(held.grip.rows) > 0
    return bool(np.abs(held.values[choice.x[0]] - bins.low).max() < _FARTHEST * (bins.high - bins.low))


def first_rows(pool: Pool, count: int, earlier: Pool | None) -> Pool:
    """The first rows of a pool. Given fewer first rows, only those since are summed: the on-line update."""
    count = max(0, min(count, pool.count))
    if earlier and earlier.count == count:
        return earlier
    rows = pool.span(0, count)
    return rows.after(earlier) if earlier else rows


@lru_cache(4)
def _training_rows(pool: Pool, wanted: int, seed: int) -> frozenset[int]:
    """A seeded choice of rows that leaves at least a third to test on."""
    count = min(wanted, MOST_TRAINING_ROWS, pool.count - pool.count // 3)
    places, rows, start = np.random.default_rng(seed).choice(pool.count, count, replace=False), [], 0
    for part in pool.parts():
        rows += part.row_numbers()[places[(places >= start) & (places < start + part.count)] - start].tolist()
        start += part.count
    return frozenset(rows)


def _bins(document: Document, pool: Pool) -> Bins | None:
    fits = document.fits
    if fits.grouping == "values" or not pool.count or document.is_vector or document.x_axis.kind == "text":
        return None
    if fits.grouping == "auto" and is_discrete(pool, weighted=document.variables.weights is not None):
        return None
    low, high = pool.summary(Extent())[:, 0].tolist()
    return Bins(low, high, fits.bins or usual_bin_count(pool.count)) if low < high else None
