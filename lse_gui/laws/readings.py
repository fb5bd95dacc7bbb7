"""E[Y|X] for several observations that are each one whole-number draw, by Bayes's rule at each x."""

import numpy as np

from lse_gui.arrays import Floats
from lse_gui.estimation.exact import rationals
from lse_gui.laws.draws import Discrete, Draw
from lse_gui.laws.expression import evaluate
from lse_gui.laws.integrals import LEAST_ERROR, Integrals
from lse_gui.laws.means import ModelMean, grouping, pooled
from lse_gui.laws.quadrature import Points, Quadrature
from lse_gui.laws.rules import Rule

_POINTS_FOR_ONE = 2000
_ROWS_AT_ONCE = 500
# How many values of X stand in for all of them in the mean squared error, and the work allowed on them.
_SIZES = (40_000, 10_000, 2500, 600)
_MOST_WORK = 1_500_000


class _Readings(Quadrature):
    """The observations are not summed over but given, and weigh each point by their probability."""

    def _start(self, rule: Rule, x: Floats | None) -> Points:
        assert x is not None
        points = super()._start(rule, x[:, 0])
        points.values.update(zip(self._system.x, x[points.origin].T, strict=True))
        return points

    def _extended(self, points: Points, draw: Draw, rule: Rule) -> Points:
        if draw not in self._system.x:
            return super()._extended(points, draw, rule)
        assert isinstance(draw.family, Discrete)
        value, parameters = points.values[draw], evaluate(draw.parameters, points.values)
        low, high = draw.family.bounds(*parameters)
        possible = (low <= value) & (value <= high) & (value == np.floor(value)) & draw.possible(parameters)
        return points.weighted(np.where(possible, draw.family.density(value, *parameters), 0))

    def summary(self, x: Floats, rule: Rule) -> tuple[Floats, Floats]:
        """The targets' means and variances at each row of x."""
        step, found = _ROWS_AT_ONCE, []
        for start in range(0, max(len(x), 1), step):
            points = self.points(rule, rows := x[start : start + step])
            masses, means, scatter = pooled(
                points.origin, len(rows), points.of(self._system.y), points.weights
            )
            found.append((means, scatter / masses[:, None]))
        return np.concatenate([part[0] for part in found]), np.concatenate([part[1] for part in found])


def mean_given_readings(integrals: Integrals, variances: Floats) -> ModelMean | None:
    """None unless the observations are such draws, with few enough other draws behind them."""
    system, units = integrals.system, np.where(variances > 0, variances, np.inf)
    if not all(isinstance(part, Draw) and not part.continuous for part in system.x):
        return None
    readings, typical = _Readings(system, integrals.pilot.values), integrals.pilot.of(system.x)[::97]
    usual, finest = (readings.rule(_POINTS_FOR_ONE * scale, 65 * scale, typical) for scale in (1, 8))
    if usual.lattice or len(set(system.x)) < len(system.x):
        return None
    cost = len(readings.points(usual, typical)) / len(typical) * len(system.x)
    for size in _SIZES:
        cloud = integrals.cloud(Rule(size, lattice=True))
        if len(grouping(cloud.outputs[:, : len(system.x)])[1]) * cost < _MOST_WORK:
            break

    def mean_variance(outer: Rule, inner: Rule) -> Floats:
        cloud = integrals.cloud(outer)
        group, member = grouping(x := cloud.outputs[:, : len(system.x)])
        return cloud.weights @ np.nan_to_num(readings.summary(x[member], inner)[1])[group]

    mse, second = mean_variance(cloud.rule, usual), mean_variance(cloud.rule.coarser(), usual.coarser())
    error = LEAST_ERROR + np.max((3 * np.abs(mse - second) + 10 * mse / size) / units)

    def function(x: Floats, check: bool = False) -> Floats:
        rule = finest if len(x) <= 16 else usual
        return readings.summary(x, rule.coarser() if check else rule)[0]

    def gauge(x: Floats) -> Floats:
        return LEAST_ERROR + np.max(np.abs(function(x) - function(x, check=True)) / np.sqrt(units), axis=1)

    return ModelMean(function, rationals(np.minimum(mse, variances)), float(error), "values", gauge)
