"""Whether an analysis is too much work to do between two frames."""

from lse_gui.model.analysis import Analysis
from lse_gui.model.document import Document
from lse_gui.model.table import BLOCK_ROWS

# About a tenth of a second of passes over the cells.
_SLOW_CELLS = 1_500_000


def is_slow(shown: Analysis, document: Document) -> bool:
    """`shown` is an analysis whose summaries are already cached."""
    before = shown.document
    same_choices = (before.variables, before.fits) == (document.variables, document.fits)
    known = set(before.table.blocks) if same_choices else set()
    fresh = sum(block not in known for block in document.table.blocks)
    return fresh * BLOCK_ROWS * (len(document.variables.x) + len(document.variables.y)) > _SLOW_CELLS
