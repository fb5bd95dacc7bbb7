"""What must hold in any document. One from outside is checked before it is used."""

import numpy as np

from lse_gui.arrays import Floats
from lse_gui.model.document import Document
from lse_gui.model.experiments.setup import why_unavailable
from lse_gui.model.modelling import model_of
from lse_gui.model.table import LARGEST_VALUE, Column, RowState


def check_cells(column: Column, cells: Floats) -> None:
    """Raises ValueError unless every cell is missing or a value of the column's kind."""
    present = cells[~np.isnan(cells)]
    if column.kind == "text":
        fine = ((present >= 0) & (present < len(column.labels)) & (present == np.floor(present))).all()
    else:
        fine = (np.abs(present) <= LARGEST_VALUE).all()
    if not fine:
        raise ValueError(f"{column.name} holds impossible values")


def check_consistent(document: Document) -> None:
    """Raises ValueError if the choices refer to things that are not there."""
    table, chosen, display = document.table, document.variables, document.display
    names = {column.name for column in table.columns}
    possible = (
        names if document.model is None or document.uses_draws else set(model_of(document.model).variables)
    )
    ranges = [span for span in (display.x_range, display.y_range) if span]
    rules = {
        "two columns share a name": len(names) == len(table.columns),
        "a chosen column is missing": chosen.names <= possible,
        "a shown variable is not among those chosen": chosen.shown_x < len(chosen.x)
        and chosen.shown_y < len(chosen.y),
        "an axis runs backwards": all(low < high for low, high in ranges),
        "a row is in no known state": all(block.states.max() <= max(RowState) for block in table.blocks),
    }
    for fault, holds in rules.items():
        if not holds:
            raise ValueError(fault)
    if reason := why_unavailable(document, document.experiment.name):
        raise ValueError(reason)
