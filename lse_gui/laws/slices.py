"""The law of the draws given X = x, for the part of X that has a density."""

from dataclasses import replace

import numpy as np

from lse_gui.arrays import Floats
from lse_gui.caching import cached_property
from lse_gui.laws.calculus import derivative
from lse_gui.laws.draws import Draw
from lse_gui.laws.expression import ONE, Expr, apply
from lse_gui.laws.integrals import Integrals
from lse_gui.laws.means import pooled
from lse_gui.laws.quadrature import Points, Quadrature, can_solve_for
from lse_gui.laws.rules import Rule, quantiles
from lse_gui.laws.system import continuous_draws

_POINTS_AT_ONCE = 200_000
_MOST_PIVOTS = 8
_FEW = 16


class Slices:
    """Solves X = x for one draw. Where X does not depend on that draw, as in a max, the next takes over."""

    def __init__(self, integrals: Integrals) -> None:
        self._integrals, self._system = integrals, integrals.system
        self.quick = integrals.quick
        self._budget = 150 if integrals.quick else 3000
        # How many points have been used, for callers that must stop in time.
        self.work = 0.0

    @cached_property
    def counts(self) -> bool:
        """Whether X is a whole-number draw, so that slices carry probabilities instead of densities."""
        observed = self._system.x[0]
        return len(self._system.x) == 1 and isinstance(observed, Draw) and not observed.continuous

    @cached_property
    def quadratures(self) -> list[Quadrature]:
        system, pilot, observed = self._system, self._integrals.pilot, self._system.x[0]
        if isinstance(observed, Draw):
            return [Quadrature(system, pilot.values, observed, quick=self._integrals.quick)]
        ranked = []
        for draw in continuous_draws(observed):
            possible, by_formula = can_solve_for(system, draw)
            slope = derivative(observed, draw)
            # The draw that moves X most leaves the smoothest integrand for the others.
            pull = np.abs(pilot.of([slope])[:, 0]) * np.std(pilot.values[draw])
            if possible:
                ranked.append(((by_formula, np.quantile(pull, 0.1), draw.order), draw, slope))
        found: list[Quadrature] = []
        cloud = self._integrals.coarse
        mask: Expr = ONE
        left = np.ones(len(cloud.weights), bool)
        for _, draw, slope in sorted(ranked, key=lambda entry: entry[0], reverse=True):
            moves = left & (cloud.points.of([slope])[:, 0] != 0)
            if cloud.weights[moves].sum() > 1e-9 and len(found) < _MOST_PIVOTS:
                found.append(Quadrature(system, pilot.values, draw, mask))
                left, mask = left & ~moves, mask * apply("==", slope, 0)
        return found

    @cached_property
    def rules(self) -> list[Rule]:
        pilot, quick = self._integrals.pilot, self._integrals.quick
        typical = quantiles(pilot.of(self._system.x)[:, 0], pilot.weights, np.array([0.11, 0.37, 0.58, 0.93]))
        budget = self._budget / max(len(self.quadratures), 1)
        rules = [quadrature.rule(budget, 25 if quick else 65, typical) for quadrature in self.quadratures]
        if quick or not rules:
            return rules
        # Most slices are settled by now, but a narrow peak in a wide range needs all of the budget.
        first, second = (
            self._summary(typical, tried)[0] for tried in (rules, [rule.coarser() for rule in rules])
        )
        if np.all(np.abs(first - second) <= 1e-7 * first):
            return rules
        return [quadrature.rule(budget, 301, typical) for quadrature in self.quadratures]

    @property
    def on_lattice(self) -> bool:
        return any(rule.lattice for rule in self.rules)

    def summary(self, x: Floats, check: bool = False) -> tuple[Floats, Floats, Floats]:
        """At each x: the density of X, the targets' means, and their variances times that density."""
        rules = [rule.coarser() if check else rule for rule in self.rules]
        if self._integrals.fine.rule.reach > 1:
            rules = [rule.farther() for rule in rules]
        if len(x) <= _FEW and not self.quick:  # a few x's can afford a much finer rule
            rules = [
                replace(rule, order=rule.order * (_FEW if rule.lattice else 4 if part.dimensions == 1 else 1))
                for part, rule in zip(self.quadratures, rules, strict=True)
            ]
        step = max(1, _POINTS_AT_ONCE // self._budget)
        parts = [self._summary(x[start : start + step], rules) for start in range(0, max(len(x), 1), step)]
        density, means, scatter = (np.concatenate(column) for column in zip(*parts, strict=True))
        total = self._integrals.fine.total
        return density / total, means, scatter / total

    def evenly(self, x: float, budget: int) -> list[Points]:
        """Many evenly spread outcomes with X = x, for drawing."""
        return [part.points(part.lattice_rule(budget), np.array([x])) for part in self.quadratures]

    def _summary(self, x: Floats, rules: list[Rule]) -> tuple[Floats, Floats, Floats]:
        origins, targets, weights = (
            [np.empty(0, np.intp)],
            [np.empty((0, len(self._system.y)))],
            [np.empty(0)],
        )
        for quadrature, rule in zip(self.quadratures, rules, strict=True):
            points = quadrature.points(rule, x)
            y = points.of(self._system.y)
            valued = np.isfinite(y).all(axis=1)
            origins.append(points.origin[valued])
            targets.append(y[valued])
            weights.append(points.weights[valued])
            self.work += (
                max(len(points), len(x) * rule.order * rule.lattice) * quadrature.cost(rule.lattice) + 5000
            )
        return pooled(np.concatenate(origins), len(x), np.concatenate(targets), np.concatenate(weights))
