"""Whether an analysis is too much work to do between two frames."""

import msgspec

from lse_gui.model.analysis import Analysis
from lse_gui.model.document import Document
from lse_gui.model.table import BLOCK_ROWS

# About a tenth of a second of passes over the cells.
_SLOW_CELLS = 1_500_000
_SLOW_SLICE = 2_000_000
_FEW_VARIABLES = 5


def is_slow(shown: Analysis, document: Document) -> bool:
    """`shown` is an analysis whose summaries are already cached."""
    before = shown.document
    same_choices = _choices(before) == _choices(document) and not shown.quick
    if document.model is not None:
        return not same_choices
    # The frames of a gesture may have subtracted their way to the sums, leaving the blocks' own undone.
    known = set((shown.before_gesture or before).table.blocks) if same_choices else set()
    fresh = min(document.table.size, BLOCK_ROWS * sum(block not in known for block in document.table.blocks))
    if document.display.predict_at and document.table.size > _SLOW_SLICE:
        # The law of Y at the predicted X takes a pass over every row.
        return (
            bool(fresh) or document.display.predict_at != (shown.before_gesture or before).display.predict_at
        )
    variables = len(document.variables.x) + len(document.variables.y)
    if fresh and (document.experiment.name == "absolute" or variables > _FEW_VARIABLES):
        return True
    return fresh * variables > _SLOW_CELLS


def _choices(document: Document) -> object:
    experiment = document.experiment
    sampling = experiment.sample_size, experiment.seed, experiment.repeats
    chosen = (
        msgspec.structs.replace(document.variables, shown_x=0)
        if document.model is None
        else document.variables
    )
    return document.model, chosen, document.fits, experiment.name, experiment.guess.text, sampling
