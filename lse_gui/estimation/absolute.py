"""The best constant and the best line under absolute error. Neither is a projection."""

from typing import NamedTuple

import numpy as np

from lse_gui.arrays import Floats, Indices
from lse_gui.errors import Undefined

# The solver takes this many rows whole. With more, those far from the line are settled beforehand.
_WHOLE = 1500
_GROUPS = 500
_COARSE, _TOUCHING = 1e-3, 1e-12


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

    Rows well clear of a pilot line have d fixed at ± their weight, and a crowd right on it is pooled into
    groups, which is exact unless the line crosses one. Both are checked against the answer, and rows are
    freed until they hold, so the answer is the one for all the rows.
    """
    from scipy.optimize import linprog

    design, band = np.array([np.ones(len(x)), x]), max(_WHOLE, round(len(x) ** (2 / 3)))
    errors, doubt, group = y, np.zeros(len(x)), np.full(len(x), -1)
    if len(x) > band:
        some = np.random.default_rng(0).choice(len(x), band, p=weights / weights.sum())
        errors = y - _solve(x[some], y[some], np.ones(band)) @ design
        doubt = np.abs(errors) / np.hypot(1, x)
        if len(on_line := np.flatnonzero(doubt <= _TOUCHING)) > band:
            group[on_line[np.argsort(x[on_line])]] = np.arange(len(on_line)) * _GROUPS // len(on_line)
    while True:
        pooled, last = group >= 0, min(band, len(x) - 1)
        free = ~pooled & (doubt <= np.partition(np.where(pooled, np.inf, doubt), last)[last])
        fixed = np.where(free | pooled, 0, np.sign(errors) * weights)
        a, b, masses = np.hstack([_distinct(x[free], y[free], weights[free]), _means(group, x, y, weights)])
        bounds = np.outer(masses, [-1, 1])
        found = linprog(
            -b, A_eq=[np.ones(len(a)), a], b_eq=-design @ fixed, bounds=bounds, options={"presolve": False}
        )
        if found.success:
            left = y + found.eqlin.marginals @ design
            above, below = (group[pooled & side] for side in (left > _TOUCHING, left < -_TOUCHING))
            crossed, wrong = np.isin(group, np.intersect1d(above, below)), fixed * left < -_TOUCHING * weights
            if not (wrong | crossed).any():
                return -found.eqlin.marginals
            doubt[wrong | crossed], group[crossed] = 0, -1
            if wrong.sum() < band / 10:
                continue
        elif (free | pooled).all():
            raise Undefined("The values span too many orders of magnitude for the solver.")
        band *= 2


def _distinct(x: Floats, y: Floats, weights: Floats) -> Floats:
    """x, y and the total weight of each distinct point."""
    points, where = np.unique(np.array([x, y]), axis=1, return_inverse=True)
    return np.vstack([points, np.bincount(where.ravel(), weights)])


def _means(group: Indices, x: Floats, y: Floats, weights: Floats) -> Floats:
    """The mean x and y, and the total weight, of each group from 0 up."""
    totals = np.array([np.bincount(group + 1, weights * values)[1:] for values in (x, y, np.ones(len(x)))])
    totals = totals[:, totals[2] > 0]
    return np.vstack([totals[:2] / totals[2], totals[2]])
