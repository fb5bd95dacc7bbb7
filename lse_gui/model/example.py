"""The document that the app opens on."""

import numpy as np

from lse_gui.model.document import Document
from lse_gui.model.settings import Display, Variables
from lse_gui.model.table import Column, Table

EXAMPLE_TITLE = "Example (simulated)"


def example() -> Document:
    """Simulated plots of land, with a rise, a bend and a kink, so that each fit improves on the last."""
    doses = np.repeat(np.arange(1.0, 10), 5)
    mean_yield = np.repeat([2.6, 2.7, 3.4, 6.5, 7.7, 7.9, 7.3, 7.0, 7.1], 5)
    spread = np.tile([-1.5, -0.7, 0.0, 0.7, 1.5], 9) + 0.35 * np.sin(np.arange(45) * 2.4)
    table = Table.of([Column("fertiliser"), Column("harvest")], [doses, (mean_yield + spread).round(1)])
    return Document(
        table,
        variables=Variables(("fertiliser",), ("harvest",)),
        display=Display(x_range=(0, 10), y_range=(0, 10.5)),
        title=EXAMPLE_TITLE,
    )


def blank(x_range: tuple[float, float] = (0, 10), y_range: tuple[float, float] = (0, 10)) -> Document:
    return Document(display=Display(x_range=x_range, y_range=y_range))
