"""Whether an analysis may be too much work to do between two frames."""

import msgspec

from lse_gui.model.analysis import Analysis
from lse_gui.model.document import Document

# About a thirtieth of a second of passes over the cells.
_SLOW_CELLS = 1_000_000
_FEW_VARIABLES = 5


def is_slow(shown: Analysis, document: Document) -> bool:
    """`shown` is an analysis whose summaries are already cached."""
    before = shown.document
    same_choices = _choices(before) == _choices(document) and not shown.quick
    if document.model is not None:
        return not same_choices
    edited = not same_choices or document.table is not before.table or before.held is not None
    size, variables = document.table.size, len(document.variables.x) + len(document.variables.y)
    if edited and size and (document.experiment.name == "absolute" or is_wide(document)):
        return True
    # An edit usually costs only the rows that it changed, but taking out an outlier costs them all.
    moved_marker = document.display.predict_at != (shown.before_gesture or before).display.predict_at
    return (edited or moved_marker) and size * variables > _SLOW_CELLS


def is_wide(document: Document) -> bool:
    """Whether the variables are so many that even one changed row may take long."""
    return len(document.variables.x) + len(document.variables.y) > _FEW_VARIABLES


def _choices(document: Document) -> object:
    experiment = document.experiment
    sampling = experiment.sample_size, experiment.seed, experiment.repeats
    chosen = (
        msgspec.structs.replace(document.variables, shown_x=0)
        if document.model is None
        else document.variables
    )
    return document.model, chosen, document.fits, experiment.name, experiment.guess.text, sampling
