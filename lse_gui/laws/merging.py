"""The groups of a discrete X whose outcomes are too many to list, such as a sum of several counts.

After each draw, outcomes that agree on all that is still needed are merged. A target that is settled is
carried along as a mean and a variance, so three Poisson counts need only a list of partial sums.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from lse_gui.arrays import Floats, Indices
from lse_gui.laws.draws import Draw
from lse_gui.laws.expression import Expr, Symbol, parts
from lse_gui.laws.means import Groups, grouping, pooled
from lse_gui.laws.quadrature import Points, Quadrature
from lse_gui.laws.rules import Rule, TooManyPoints

_MOST_POINTS = 2_500_000
# Draws that are observed as they are can never be merged.
_MOST_APART = 2
# By the number of continuous draws.
_ORDERS = (1, 97, 33)
# Rarer outcomes are dropped. The check drops more, which shows the values of X that they matter to.
_RAREST = ((1e-30, 1e-24), (1e-14, 1e-11))


class Merging(Quadrature):
    def groups(self) -> tuple[Groups, Groups] | None:
        """The groups and a rougher check on them. None if merging does not keep the outcomes few enough."""
        apart = sum(isinstance(observed, Draw) for observed in self._system.x)
        if self.dimensions >= len(_ORDERS) or apart > _MOST_APART:
            return None
        for rarest, in_check in _RAREST:
            rule = Rule(_ORDERS[self.dimensions], _MOST_POINTS, most_points=_MOST_POINTS, rarest=rarest)
            with suppress(TooManyPoints):
                return self._groups(rule), self._groups(replace(rule.coarser(), rarest=in_check))
        return None

    def _groups(self, rule: Rule) -> Groups:
        system = self._system
        # Each target's variance among the outcomes that were merged into one.
        variances = [Symbol() for _ in system.y]
        points = self._start(rule, None)
        points.values.update({variance: np.zeros(1) for variance in variances})
        for step, draw in enumerate(self._draws, 1):
            points = self._extended(points, draw, rule)
            rule = replace(rule, most_points=rule.most_points - len(points) / 2)
            if step < len(self._draws):
                points = self._merged(points, self._needed(self._draws[step:]), variances, step)
        points = points.weighted(points.of([self._weight])[:, 0])
        points = points.take(np.asarray(np.isfinite(points.of(system.outputs)).all(axis=1)))
        x, weights = points.of(system.x), points.weights / points.weights.sum()
        group, member = grouping(x)
        return Groups(x[member], *_pooled(group, len(member), points, weights, system.y, variances))

    def _in_order(self) -> list[Draw]:
        """As the formulas use them, so that a partial sum is complete as early as it can be."""
        found: dict[Expr, None] = {}

        def visit(part: Expr) -> None:
            if part not in found:
                inputs = part.parameters if isinstance(part, Draw) else part.arguments
                for inner in sorted(inputs, key=lambda inner: -len(inner.symbols)):
                    visit(inner)
                found[part] = None

        for formula in (*self._system.outputs, self._weight):
            visit(formula)
        return [part for part in found if isinstance(part, Draw)]

    def _needed(self, later: list[Draw]) -> list[Expr]:
        """The largest formulas in the draws so far through which they bear on what is to come."""
        wanted = [*self._system.x, self._weight]
        wanted += [target for target in self._system.y if not target.symbols.isdisjoint(later)]
        for draw in later:
            wanted += draw.parameters
            behind_cuts = {symbol for cut in self._cuts[draw] for symbol in cut.expression.symbols}
            wanted += [earlier for earlier in self._draws if earlier in behind_cuts]
        settled = {part for part in parts(wanted) if part.symbols.isdisjoint(later)}
        return [part for part in parts(wanted, settled) if part in settled and part.symbols]

    def _merged(self, points: Points, needed: list[Expr], variances: list[Symbol], step: int) -> Points:
        settled = [
            (target, variance)
            for target, variance in zip(self._system.y, variances, strict=True)
            if target.symbols.isdisjoint(self._draws[step:])
        ]
        state = points.of(needed)
        group, member = grouping(state)
        found: dict[Expr, Floats] = {variance: np.zeros(len(member)) for variance in variances}
        masses = np.bincount(group, points.weights).astype(float)
        for target, variance in settled:
            _, means, scatter = _pooled(group, len(member), points, points.weights, [target], [variance])
            found |= {target: means[:, 0], variance: scatter[:, 0] / masses}
        found |= dict(zip(needed, state[member].T, strict=True))
        return replace(points.take(member), values=found, weights=masses)


def _pooled(
    group: Indices,
    groups: int,
    points: Points,
    weights: Floats,
    targets: Sequence[Expr],
    variances: Sequence[Expr],
) -> tuple[Floats, Floats, Floats]:
    masses, means, scatter = pooled(group, groups, points.of(targets), weights)
    within = [np.bincount(group, weights * column, groups) for column in points.of(variances).T]
    return masses, means, scatter + np.array(within).T
