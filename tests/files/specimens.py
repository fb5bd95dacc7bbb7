"""Documents for the tests of saving, and a way to compare them."""

from dataclasses import replace

import numpy as np

from lse_gui.model.document import Document, Step
from lse_gui.model.settings import Display, Experiment, Fits, Guess, Variables
from lse_gui.model.table import Column, Origin, SkippedLines, Table

COIN = "X ~ Bernoulli(1/2)\nZ ~ Bernoulli(1/4)\nY = X + Z\n"


def every_field():
    """What version1.lse holds. No field is at its default in every scene."""
    nan = np.nan
    table = Table.of(
        [
            Column("day", "date"),
            Column("Höhe", unit="cm", unread={1: "=1+1"}),
            Column("pot", "text", labels=("a<b & c", "日本")),
            Column("at", "time"),
            Column("w"),
        ],
        np.array(
            [
                [20000, 20001.5, 20003, 20004, 20007],
                [0.1, nan, 1 / 3, -1e150, 5e-324],
                [0, 1, 0, nan, 0],
                [6.5, 7, 23.25, 0, nan],
                [1, 2, 3, 4, 0.5],
            ]
        ),
        Origin(np.array([3, 4, 6, 7], np.int32), (SkippedLines(1, 1, "above the table"),), ("A note.",)),
        np.array([0, 0, 1, 2, 0], np.uint8),
    )
    data = Document(
        table,
        variables=Variables(("at", "day"), ("w", "Höhe"), "w", "pot", ("a<b & c",), 1, 1),
        fits=Fits(frozenset({"mean", "polynomial"}), 2, False, "bins", 7, True),
        display=Display(
            (19990.0, 20010.0), (-1.0, 2.5), "squares", "mean", 9, (7.0, 20002.0), True, "observations",
            ("mean", "polynomial"), (30.0, -20.0), True, "lesson", "predicted", 0, (-45.0, 10.0),
        ),
        title="Growth",
    )  # fmt: skip
    guess = Guess("parabola", ((0.0, 1.0), (0.5, 2.0), (1.0, 0.25)), "1 + X")
    model = Document(
        model=COIN,
        variables=Variables(("X",), ("Y",)),
        experiment=Experiment("guess", guess, True, "X^3", "properties", 12, 99, 5, 8, "bins"),
        title="Coin",
        draft="X ~ Bernoulli(",
    )
    steps = (
        Step(
            "Data", "Its mean is $E[Y]$ = {mean_y}.", "Drag a point.", "It moved.", data, frozenset({"mean"})
        ),
        Step("Model", "Two\nlines", "", "", model),
    )
    return replace(data, steps=steps)


def contents(document):
    """Everything in a document, as values that are equal only if every bit is."""
    table, origin = document.table, document.table.origin
    return {
        **vars(document),
        "table": (
            table.columns,
            [table.cells(i).tobytes() for i in range(len(table.columns))],
            table.states().tolist(),
            (origin.lines.tolist(), origin.skipped, origin.notes),
        ),
        "steps": [{**vars(step), "scene": contents(step.scene)} for step in document.steps],
    }
