"""With three outcomes a random variable is three numbers, so the space is the R³ that we can see."""

import numpy as np

from lse_gui.arrays import Floats
from lse_gui.errors import Undefined
from lse_gui.estimation.exact import as_typed
from lse_gui.estimation.groups import distinct_rows
from lse_gui.estimation.projection import Vector
from lse_gui.model.analysis import Analysis
from lse_gui.model.figures.figure import AXES, Builder, Figure, Framing, Subspace
from lse_gui.model.figures.lines import legible_multiple, times
from lse_gui.model.numbers import located, subscript

_MOST_ROWS = 1000


class _OutcomeBuilder(Builder):
    """Places a + bX + cY at its three values, each times the root of its probability."""

    def __init__(self, analysis: Analysis, x: Floats, y: Floats, p: Floats) -> None:
        super().__init__(analysis, analysis.geometry.zero, [])
        geometry = self.geometry
        self._values = [
            (geometry.one, np.sqrt(p)),
            (geometry.x(), np.sqrt(p) * x),
            (geometry.y, np.sqrt(p) * y),
        ]

    def place(self, vector: Vector) -> Floats:
        return np.add.reduce([float(vector.coefficient(of)) * values for of, values in self._values])


def outcomes_figure(analysis: Analysis, framing: Framing | None) -> Figure:
    geometry = analysis.geometry
    best = geometry.vector(analysis.require("llse"))
    xs, ys, p = _three_outcomes(analysis)
    build = _OutcomeBuilder(analysis, xs, ys, p)
    y, zero, one, x = geometry.y, geometry.zero, geometry.one, geometry.x()
    framing = framing or Framing(multiples=tuple(legible_multiple(v, 0.8 * y.length) for v in (one, x)))

    for i, axis in enumerate(AXES):
        build.figure.subspaces.append(Subspace(axis[None], f"ω{subscript(i + 1)}", "neutral"))
    across = np.sqrt(p) * (xs - p @ xs)
    plane = [np.sqrt(p), across / np.linalg.norm(across)] if np.ptp(xs) else [np.sqrt(p)]
    build.subspace(np.array(plane), "linear functions of X", "llse")
    build.point(zero, "0", "mean")
    for vector, multiple, name in zip((one, x), framing.multiples, ("1", "X"), strict=True):
        build.arrow(zero, vector * as_typed(multiple), times(multiple, name), "observation")
    build.arrow(zero, best, "L[Y|X]", "llse")
    values = ", ".join(located(value, 3, float(np.ptp(ys)) / 10) for value in ys.tolist())
    build.arrow(zero, y, f"Y = ({values})", "target")
    build.segment(best, y, "error", "llse", "error")
    build.mark_if_right(best, one if geometry.is_zero(best) else zero, y, "llse")
    build.pythagoras(zero, best, y, ("E[Y²]", "‖L[Y|X]‖²", "‖error‖²"))
    build.check(y - best, one, "E[error]")
    build.check(y - best, x, "E[error·X]")
    build.figure.framing = framing
    build.figure.caption = "Each axis is one outcome ω, and holds the value there times √P(ω)."
    return build.figure


def _three_outcomes(analysis: Analysis) -> tuple[Floats, Floats, Floats]:
    rows = analysis.atoms(_MOST_ROWS)
    if rows is not None:
        target = analysis.variables.shown_y
        outcomes, where = distinct_rows(np.column_stack([rows.x[:, 0], rows.y[:, target]]))
        if len(outcomes) == 3:
            weights = np.bincount(where, rows.weights)
            return outcomes[:, 0], outcomes[:, 1], weights / weights.sum()
    raise Undefined("This view needs exactly three outcomes: three points, or a table of three entries.")
