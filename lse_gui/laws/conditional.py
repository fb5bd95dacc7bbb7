"""E[Y|X] by numerical integration.

Values of X that have a probability of their own are grouped. For the rest, each x has its own integral,
and the conditional variance is then integrated over x.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.polynomial import legendre

from lse_gui.arrays import Floats, Indices, Mask
from lse_gui.errors import Undefined
from lse_gui.estimation.exact import rationals
from lse_gui.laws.integrals import LEAST_ERROR, Cloud, Integrals
from lse_gui.laws.means import Groups, ModelMean, grouping, lookup, pooled, position_among
from lse_gui.laws.merging import Merging
from lse_gui.laws.readings import mean_given_readings
from lse_gui.laws.rules import quantiles
from lse_gui.laws.slices import Slices
from lse_gui.laws.system import on_atoms

_NEGLIGIBLE = 1e-9
# Groups with more doubt than this are worked out again by a slower method.
_SETTLED = 1e-7
_FEWEST_POINTS = 8
# For more points than this, the curve is interpolated.
_MOST_DIRECT = 600
_STEEP = 0.05
_ORDER = 20
_MOST_ROUNDS = 30
_MOST_WORK = 1_000_000
# One x in this many is integrated a second time, more coarsely, to gauge the error.
_CHECKED = 3
_LEVELS = np.array([0, 1e-15, 1e-9, 1e-5, 1e-3, 0.03, 0.2])
_FAR_LEVELS = np.array([1e-13, 1e-7, 1 - 1e-7, 1 - 1e-13])
_gauss_rule = cache(legendre.leggauss)


@dataclass(frozen=True, eq=False)
class _Part:
    """E[Y|X] on some of the values of X."""

    function: Callable[[Floats], Floats]
    mass: float  # the probability of those values
    scatter: Floats  # for each target, this part's share of the mean squared error
    doubt: float  # as a share of var(Y)
    # The further error at each x, as a share of sd(Y), or NaN for none.
    gauge: Callable[[Floats], Floats] | None = None


def conditional_mean(integrals: Integrals, slices: Slices, variances: Floats) -> ModelMean:
    system, cloud = integrals.system, integrals.fine
    units = np.where(variances > 0, variances, np.inf)
    atomic = on_atoms(system.x, cloud.points.values, len(cloud.weights))
    spread = cloud.weights[~atomic].sum()
    if len(system.x) > 1 and spread > _NEGLIGIBLE:
        raise Undefined(
            "With several observations, it is computed only if they are discrete or jointly Gaussian."
        )
    parts = []
    if slices.counts:
        most = 120 if integrals.quick else max(120, int(1800 / system.effort))
        parts.append(_over_counts(slices, cloud, units, most))
    else:
        if 1 - spread > _NEGLIGIBLE:
            parts.append(_grouped(integrals, atomic, units))
        if spread > _NEGLIGIBLE:
            parts.append(_over_density(integrals, slices, ~atomic, units))
    missed = abs(sum(part.mass for part in parts) - 1)
    error = LEAST_ERROR + 2 * missed + sum(part.doubt for part in parts)
    if len(system.x) > 1 and error > _SETTLED and not integrals.quick:
        given = mean_given_readings(integrals, variances)
        if given and given.error < min(error, 0.2):
            return given
    rough = 0.2 if integrals.quick else 0.02
    if len(system.x) == 1 and spread > _NEGLIGIBLE and slices.on_lattice:
        rough /= 8
    if len(system.x) == 1 and not error < rough:
        # Solving for X failed or was rough, and averaging over neighbours may do better.
        binned = _binned(integrals, units)
        if not error < binned.doubt:
            parts, error = [binned], binned.doubt
    elif not error < 0.2:
        raise Undefined("The observations take too many values together to work it out.")

    def function(x: Floats) -> Floats:
        means = parts[0].function(x)
        for part in parts[1:]:
            means = np.where(np.isnan(means), part.function(x), means)
        return means

    def gauge(x: Floats) -> Floats:
        further = np.full(len(x), np.nan)
        for part in parts:
            if part.gauge:
                further = np.where(np.isnan(further), part.gauge(x), further)
        return error + np.where(np.isnan(further), 0, further)

    mse = rationals(np.minimum(sum(part.scatter for part in parts), variances))
    return ModelMean(function, mse, float(error), "continuous" if spread > _NEGLIGIBLE else "values", gauge)


def _grouped(integrals: Integrals, atomic: Mask, units: Floats) -> _Part:
    system, fine, coarse = integrals.system, integrals.fine, integrals.coarse
    count = len(system.x)

    def groups(cloud: Cloud, rows: Mask) -> tuple[Groups, Indices]:
        group, member = grouping(x := cloud.outputs[rows, :count])
        sums = pooled(group, len(member), cloud.outputs[rows, count:], cloud.weights[rows])
        return Groups(x[member], *sums), np.bincount(group)

    first, sizes = groups(fine, atomic)
    second, _ = groups(coarse, on_atoms(system.x, coarse.points.values, len(coarse.weights)))
    if fine.rule.lattice:
        # Two lattices can agree by luck, above all on a value that few of their points reach.
        spread = np.sqrt(np.max(first.scatter / units, axis=1) / first.masses)
        luck = spread / np.sqrt(sizes) + np.where(sizes < _FEWEST_POINTS, np.inf, 3 / sizes)
        part = _compared(first, second, units, luck)
        part = replace(part, doubt=part.doubt + (len(sizes) + 10) / fine.rule.order)
    else:
        part = _compared(first, second, units)
    if part.doubt < _SETTLED or integrals.quick or not atomic.all():
        return part
    merged = Merging(system, integrals.pilot.values).groups()
    return min(part, _compared(*merged, units), key=lambda found: found.doubt) if merged else part


def _compared(first: Groups, second: Groups, units: Floats, luck: Floats | float = 0.0) -> _Part:
    """The first groups, judged by the second."""
    rows = position_among(first.x, second.x)
    shared = rows >= 0
    gaps = np.full(len(first.x), np.inf)
    gaps[rows[shared]] = np.max(np.abs(first.means[rows] - second.means)[shared] / np.sqrt(units), axis=1)
    # A value that only one of the rules reaches counts as wholly in doubt.
    doubt = float(second.masses @ np.where(shared, gaps[rows], 1))
    doubt += np.max(np.abs(first.scatter.sum(axis=0) - second.scatter.sum(axis=0)) / units)
    errors = lookup(first.x, (gaps + luck)[:, None])
    function, scatter = lookup(first.x, first.means), first.scatter.sum(axis=0)
    return _Part(function, first.masses.sum(), scatter, doubt, lambda x: errors(x)[:, 0])


def _gauge(slices: Slices, units: Floats) -> Callable[[Floats], Floats] | None:
    def gaps(at: Floats) -> Floats:
        first, second = (slices.summary(at[:, 0], check)[1] for check in (False, True))
        return np.max(np.abs(first - second) / np.sqrt(units), axis=1)

    return None if slices.quick else gaps


def _variance_shares(cloud: Cloud, units: Floats) -> Floats:
    """Of each outcome. Values of X too rare to matter otherwise can hold much of the error."""
    y = cloud.outputs[:, 1:]
    return (((y - cloud.weights @ y) * np.sqrt(cloud.weights)[:, None]) ** 2 / units).sum(axis=1)


def _over_counts(slices: Slices, cloud: Cloud, units: Floats, most: int) -> _Part:
    """Sum over the whole numbers: each of them if they are few, and otherwise ever more thinly."""
    low, high = quantiles(cloud.outputs[:, 0], cloud.weights, np.array([1e-16, 1 - 1e-14]))
    if cloud.rule.reach > 1:
        high = max(high, *quantiles(cloud.outputs[:, 0], _variance_shares(cloud, units), _FAR_LEVELS))
        most *= 2
    x = low + np.arange(min(high - low + 1, most // 3))
    if x[-1] < high:
        even = quantiles(cloud.outputs[:, 0], cloud.weights, np.linspace(0.01, 0.99, 20))
        gaps = [np.linspace(a, b, most // 60) for a, b in pairwise(even)]
        x = np.unique(
            np.round(np.concatenate([x, low - 1 + np.geomspace(len(x), high - low + 1, most // 3), *gaps]))
        )
    widths = np.gradient(np.concatenate([[x[0] - 1], x, [x[-1] + 1]]))[1:-1]
    (chances, _, scatter), (_, _, second) = slices.summary(x), slices.summary(x, check=True)
    # Where values were skipped, summing from the left and from the right brackets the truth.
    skipped = (np.diff(x) - 1) @ np.abs(np.diff(scatter, axis=0))
    doubt = np.max((widths @ np.abs(scatter - second) + skipped) / units)

    def function(at: Floats) -> Floats:
        values, where = np.unique(at[:, 0], return_inverse=True)
        return slices.summary(values)[1][where]

    return _Part(function, widths @ chances, widths @ scatter, doubt, _gauge(slices, units))


def _over_density(integrals: Integrals, slices: Slices, rows: Mask, units: Floats) -> _Part:
    """Gauss–Legendre panels along x, halved wherever the integrand is not yet a polynomial."""
    cloud = integrals.fine
    levels = _LEVELS[[1, 4, 5]] if integrals.quick else _LEVELS[1:]
    found = cloud.outputs[rows, 0], cloud.weights[rows]
    edges = np.unique(quantiles(*found, np.concatenate([levels, [0.5], 1 - levels])))
    if not integrals.quick:
        far = quantiles(found[0], _variance_shares(cloud, units)[rows], _FAR_LEVELS)
        edges = np.union1d(edges, far[(far < edges[0]) | (far > edges[-1])])
    edges = edges[np.isfinite(edges)]
    if len(edges) < 2:  # X varies by less than rounding, so it has no density to speak of
        return _Part(lambda at: np.full((len(at), len(units)), np.nan), 0.0, np.zeros(len(units)), 0.0)
    roots, weights = _gauss_rule(_ORDER // 2 if integrals.quick else _ORDER)
    # Crowding the points towards both ends of a panel tames a density that is infinite there.
    places, stretch = 0.5 + roots * (3 - roots**2) / 4, 0.75 * (1 - roots**2) * weights
    highest = legendre.legvander(roots, len(roots) - 1)[:, -3:]
    starts, widths = edges[:-1], np.diff(edges)
    knots, curves, masses, scatters = [], [], [], []
    doubt, tolerance, spent = 0.0, 1e-4 if slices.on_lattice else 1e-11, slices.work
    for round_ in range(_MOST_ROUNDS):
        x, lengths = starts[:, None] + widths[:, None] * places, widths[:, None] * stretch
        density, means, scatter = slices.summary(x.ravel())
        terms = lengths.reshape(-1, 1) * np.column_stack([density, scatter / units])
        if round_ == 0:
            some = slice(1, None, _CHECKED)
            _, rough_means, rough_scatter = slices.summary(x.ravel()[some], check=True)
            gaps = np.nan_to_num(np.abs(means[some] - rough_means) / np.sqrt(units)).max(axis=1)
            slips = lengths.ravel()[some] @ np.abs(scatter[some] - rough_scatter) / units
            doubt = _CHECKED * (terms[some, 0] @ gaps + slips.max())
            tolerance = max(tolerance, doubt / 100)
        # The size of a panel's highest Legendre coefficients is a generous bound on its error.
        unsettled = np.abs(highest.T @ terms.reshape(*x.shape, -1)).sum(axis=1).max(axis=1, initial=0)
        last = integrals.quick or round_ == _MOST_ROUNDS - 1 or slices.work - spent > _MOST_WORK
        done = np.full(len(x), True) if last else unsettled <= tolerance
        done[np.argsort(unsettled)[:-16]] = True
        doubt += unsettled[done].sum()
        kept = np.repeat(done, len(places)) & (density > 0)
        knots.append(x.ravel()[kept])
        curves.append(means[kept])
        masses.append(terms[kept, 0])
        scatters.append(lengths.ravel()[kept] @ scatter[kept])
        if done.all():
            break
        starts, widths = starts[~done], widths[~done] / 2
        starts, widths = np.concatenate([starts, starts + widths]), np.tile(widths, 2)
    x, means = np.concatenate(knots), np.concatenate(curves)
    nudge = 1e-10 * np.ptp(quantiles(*found, np.array([0.1, 0.9])))

    def function(at: Floats) -> Floats:
        values, where = np.unique(at[:, 0], return_inverse=True)
        return (many(values) if len(values) > _MOST_DIRECT and len(x) else few(values))[where]

    def many(values: Floats) -> Floats:
        """Interpolated, with further knots wherever the curve may jump between two."""
        order = np.argsort(x)
        steep = (np.abs(np.diff(means[order], axis=0)) > _STEEP * np.sqrt(units)).any(axis=1)
        doubtful = values[np.concatenate([[False], steep, [False]])[np.searchsorted(x[order], values)]]
        extra = doubtful[:: len(doubtful) // _MOST_DIRECT + 1]
        knots, heights = np.append(x, extra), np.vstack([means, few(extra)]) if len(extra) else means
        known = ~np.isnan(heights[:, 0])
        return _interpolated(values, knots[known], heights[known], nudge + 1e-3 * np.ptp(edges))

    def few(values: Floats) -> Floats:
        direct = slices.summary(values)[1]
        # At the very end of its range X has no density, but the mean there has a limit.
        gaps = np.flatnonzero(np.isnan(direct[:, 0]))
        if len(gaps):
            right, left = np.split(
                slices.summary(np.concatenate([values[gaps] + nudge, values[gaps] - nudge]))[1], 2
            )
            direct[gaps] = np.where(np.isnan(right), left, right)
        return direct

    return _Part(
        function, np.concatenate(masses).sum(), np.sum(scatters, axis=0), doubt, _gauge(slices, units)
    )


def _binned(integrals: Integrals, units: Floats) -> _Part:
    """A line through the means of equally full bins: as many bins as best predict a second lattice."""
    rule = integrals.quadrature.lattice_rule(8000 if integrals.quick else 300_000)
    cloud, other = integrals.cloud(rule), integrals.cloud(rule.coarser())
    (table, weights), (trial, trial_weights) = (
        (one.outputs[order], one.weights[order])
        for one in (cloud, other)
        for order in [np.argsort(one.outputs[:, 0])]
    )
    x, reached = table[:, 0], np.cumsum(weights)

    def through(bins: int) -> tuple[Floats, Floats]:
        edges = x[np.searchsorted(reached, reached[-1] * np.arange(1, bins) / bins)]
        # An edge is a bin of its own, since it may be a value with a probability of its own.
        starts = np.unique([0, *np.searchsorted(x, edges), *np.searchsorted(x, edges, "right")])
        starts = starts[starts < len(x)]
        masses = np.add.reduceat(weights, starts)
        knots = (np.add.reduceat(table * weights[:, None], starts) / masses[:, None])[masses > 0.2 / bins]
        if len(knots) > 1:  # carry the first and last segments on to the ends of the range
            first, last = (
                near + (far - near) * (end - near[0]) / (far[0] - near[0])
                for near, far, end in ((knots[0], knots[1], x[0]), (knots[-1], knots[-2], x[-1]))
            )
            knots = np.clip(np.vstack([first, knots, last]), table.min(axis=0), table.max(axis=0))
        return knots[:, 0], knots[:, 1:]

    curves = [through(2**k) for k in range(2, max(4, int(np.log2(len(x)) / 2)))]
    fits = [_interpolated(trial[:, 0], *curve, np.inf) for curve in curves]
    losses = [trial_weights @ (trial[:, 1:] - fit) ** 2 for fit in fits]
    best = int(np.argmin([np.sum(loss / units) for loss in losses]))
    rival = fits[best + 1 if best + 1 < len(fits) else best - 1]
    gap = np.max(trial_weights @ np.abs(fits[best] - rival) / np.sqrt(units))
    mse = weights @ (table[:, 1:] - _interpolated(x, *curves[best], np.inf)) ** 2
    doubt = 2 * gap + np.max(np.abs(mse - losses[best]) / units) + 1e-3
    reach = max(x[-1] - x[0], 1e-9 * abs(x[0])) / 100
    return _Part(lambda at: _interpolated(at[:, 0], *curves[best], reach), 1.0, mse, doubt)


def _interpolated(at: Floats, x: Floats, means: Floats, reach: float) -> Floats:
    """Straight between the knots, level for a `reach` beyond them, and NaN further out."""
    order = np.argsort(x)
    values = np.array([np.interp(at, x[order], column[order]) for column in means.T]).T
    return np.where(((at >= x.min() - reach) & (at <= x.max() + reach))[:, None], values, np.nan)
