"""A document's table as a source: its used rows, the points in hand, and how X is grouped."""

from collections import Counter
from dataclasses import dataclass, replace

from lse_gui.estimation.bins import Bins, usual_bin_count
from lse_gui.estimation.pools import Part, Pool
from lse_gui.estimation.samples import EXACT_ROWS, Extent, Samples, is_discrete
from lse_gui.model.document import Document
from lse_gui.model.rows import RowChoice, held_part, rows_at_rest, used_rows

# Past these counts, in all and in hand, the frames of a gesture are worked in floats.
_EXACT_IN_GESTURE, _EXACT_HELD = 400, 20


@dataclass(frozen=True, eq=False)
class Sampled:
    samples: Samples
    at_rest: Pool
    in_hand: Part | None
    excluded: Pool
    left_out: Counter[str]

    @classmethod
    def of(cls, document: Document, degree: int, before_gesture: Document | None = None) -> "Sampled":
        table, held, choice = document.table, document.held, RowChoice.of(document)
        settled = used_rows((before_gesture or document).table, choice).pool
        bins = _bins(document, settled)
        if bins is None and held and not len(held.grip.rows):
            # A stroke on a bare canvas has no edges to hold still yet.
            bins = _bins(document, Pool((settled, held_part(table, choice, held))))
        if bins and document.fits.round_x:
            choice = replace(choice, rounding=bins)
        used = used_rows(table, choice)
        at_rest = rows_at_rest(table, choice, held.grip if held else None)
        in_hand = held_part(table, choice, held) if held else None
        pool = Pool((at_rest, in_hand)) if in_hand else at_rest
        most = (
            _EXACT_IN_GESTURE
            if before_gesture and (held or table is not before_gesture.table)
            else EXACT_ROWS
        )
        exact = pool.count <= most and (in_hand is None or in_hand.count <= _EXACT_HELD)
        return cls(Samples(pool, exact, bins, degree), at_rest, in_hand, used.excluded, used.left_out)

    @property
    def count(self) -> int:
        return self.samples.pool.count


def _bins(document: Document, pool: Pool) -> Bins | None:
    fits = document.fits
    if fits.grouping == "values" or not pool.count or document.is_vector or document.x_axis.kind == "text":
        return None
    if fits.grouping == "auto" and is_discrete(pool, weighted=document.variables.weights is not None):
        return None
    low, high = pool.summary(Extent())[:, 0].tolist()
    return Bins(low, high, fits.bins or usual_bin_count(pool.count)) if low < high else None
