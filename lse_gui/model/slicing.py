"""The conditional law of Y at one value of X, for samples and for models, and its mean along X."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lse_gui.arrays import Floats
from lse_gui.errors import Undefined
from lse_gui.estimation.bins import Bins
from lse_gui.estimation.parts import Rows
from lse_gui.estimation.pools import Pool
from lse_gui.estimation.samples import Values
from lse_gui.estimation.source import ConditionalMean

if TYPE_CHECKING:
    from lse_gui.laws.law import Law
    from lse_gui.model.analysis import Analysis

CURVE_POINTS = 240
_MOST_ATOMS, _BARS = 25, 24


class Conditional(NamedTuple):
    """Outcomes with their weights, and how to draw them: as atoms, and as a density along `grid`."""

    x: Floats
    y: Floats
    weights: Floats
    atoms: Floats
    grid: Floats
    density: Floats


def conditional_at(analysis: Analysis, x: float) -> Conditional:
    """Raises `Undefined` where X takes no such value."""
    if analysis.document.is_vector:
        raise Undefined("A slice needs a single observation.")
    if analysis.sampled:
        return _of_samples(analysis.sampled.samples.pool, analysis.bins, analysis.variables.shown_y, x)
    return _of_law(analysis.shown_law, x)


@lru_cache(4)
def _of_law(law: Law, x: float) -> Conditional:
    found = law.slice(x)
    step = found.y[1] - found.y[0] if len(found.y) else 0.0
    y, weights = np.append(found.atoms[:, 0], found.y), np.append(found.atoms[:, 1], found.density * step)
    return Conditional(np.full(len(y), x), y, weights, found.atoms, found.y, found.density)


@lru_cache(1)
def _of_samples(pool: Pool, bins: Bins | None, target: int, at: float) -> Conditional:
    pieces, edges = [], bins.edge(bins.index(np.array([at])) + np.arange(2)) if bins else (at, at)
    for x, y, weights in (part.rows() for part in pool.parts()):
        inside = np.flatnonzero((x[:, 0] >= edges[0]) & (x[:, 0] <= edges[1]))
        if bins and len(inside):
            inside = inside[bins.index(x[inside, 0]) == bins.index(np.array([at]))]
        pieces.append(
            [x[inside, 0], y[inside, target], np.ones(len(inside)) if weights is None else weights[inside]]
        )
    if not sum(len(piece[0]) for piece in pieces):
        raise Undefined("No row has that value of the observation.")
    x, y, weights = np.hstack(pieces)
    weights, nothing = weights / weights.sum(), np.empty(0)
    if (
        Values(_MOST_ATOMS).of(Rows(y[:, None], y[:, None])) is not None
        or np.ptp(y) < 1e-12 * np.abs(y).max()
    ):
        values, where = np.unique(y, return_inverse=True)
        return Conditional(
            x, y, weights, np.column_stack([values, np.bincount(where, weights)]), nothing, nothing
        )
    density, edges = np.histogram(y, min(_BARS, round(len(y) ** 0.5)), weights=weights, density=True)
    return Conditional(x, y, weights, np.empty((0, 2)), np.repeat(edges, 2)[1:-1], np.repeat(density, 2))


@lru_cache(8)
def conditional_curve(means: ConditionalMean, low: float, high: float) -> Floats:
    """E[Y|X] at evenly spaced x. Each value may be an integral, so they are kept."""
    return means(np.linspace(low, high, CURVE_POINTS)[:, None])
