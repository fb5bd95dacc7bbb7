"""The best constant and the best line under absolute error. Neither is a projection."""

from typing import NamedTuple

import numpy as np

from lse_gui.arrays import Floats
from lse_gui.errors import Undefined

# The solver takes this many rows whole. With more, those far from the line are settled beforehand.
_WHOLE = 1500
_COARSE = 1e-3


class AbsoluteFit(NamedTuple):
    median: float
    median_error: float
    # The line is level + slope·(x − centre), which keeps its digits when X is far from zero.
    level: float
    slope: float
    centre: float
    error: float

    @property
    def coefficients(self) -> tuple[float, float]:
        return self.level - self.slope * self.centre, self.slope

    def line(self, x: Floats) -> Floats:
        return self.level + self.slope * (x - self.centre)


def median(values: Floats, weights: Floats | None) -> float:
    """The middle of the interval of medians."""
    if weights is None:
        return float(np.median(values))
    order = np.argsort(values)
    below = np.cumsum(weights[order])
    ends = np.searchsorted(below, below[-1] * np.array([0.5 - 1e-12, 0.5 + 1e-12]))
    return float(values[order[ends]].mean())


def least_absolute(x: Floats, y: Floats, weights: Floats | None) -> AbsoluteFit:
    centre, middle = median(x, weights), median(y, weights)
    shares = np.full(len(x), 1.0) if weights is None else weights / weights.mean()
    across, up = x - centre, y - middle
    level = slope = 0.0
    left, unit_y = up, np.inf
    # Errors that are tiny beside Y are below the solver's tolerance, so they are solved for again.
    while across.any() and left.any() and _unit(left) < _COARSE * unit_y and _unit(left) > 1e-13 * _unit(up):
        unit_x, unit_y = _unit(across), _unit(left)
        level, slope = _solve(across / unit_x, left / unit_y, shares) * [unit_y, unit_y / unit_x] + [
            level,
            slope,
        ]
        left = up - level - slope * across
    errors = (float(np.average(np.abs(e), weights=shares)) for e in (up, left))
    return AbsoluteFit(middle, next(errors), float(middle + level), float(slope), centre, next(errors))


def _unit(values: Floats) -> float:
    return float(np.median(np.abs(values[values != 0])))


def _solve(x: Floats, y: Floats, weights: Floats) -> Floats:
    """By the dual linear programme: maximise Σ dy with |d| ≤ weight and d orthogonal to 1 and x.

    Rows well clear of a pilot line have d fixed at ± their weight. That is checked against the answer, and
    the band of free rows widens until it holds, so the answer is the one for all the rows.
    """
    from scipy.optimize import linprog

    design, band = np.array([np.ones(len(x)), x]), max(_WHOLE, round(len(x) ** (2 / 3)))
    errors, doubt = y, np.zeros(len(x))
    if len(x) > band:
        some = np.random.default_rng(0).choice(len(x), band, p=weights / weights.sum())
        errors = y - _solve(x[some], y[some], np.ones(band)) @ design
        doubt = np.abs(errors) / np.hypot(1, x)
    while True:
        free = doubt <= np.partition(doubt, min(band, len(x) - 1))[min(band, len(x) - 1)]
        fixed = np.where(free, 0, np.sign(errors) * weights)
        (a, b), where = np.unique(np.array([x[free], y[free]]), axis=1, return_inverse=True)
        bounds = np.outer(np.bincount(where.ravel(), weights[free]), [-1, 1])
        found = linprog(
            -b, A_eq=[np.ones(len(a)), a], b_eq=-design @ fixed, bounds=bounds, options={"presolve": False}
        )
        if found.success:
            line = -found.eqlin.marginals
            wrong = fixed * (y - line @ design) < -1e-12 * weights
            if not wrong.any():
                return line
            doubt[wrong] = 0
            if wrong.sum() < band / 10:
                continue
        elif free.all():
            raise Undefined("The values span too many orders of magnitude for the solver.")
        band *= 2
