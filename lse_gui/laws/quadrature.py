"""Numerical integration over the draws, one inside another, for the whole law or given X = x.

Each draw's range is cut wherever the integrand jumps or bends, so that every piece is smooth. With too
many draws for that, a lattice covers them all at once.
"""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lse_gui.arrays import Floats, Indices, Mask
from lse_gui.caching import cached_property
from lse_gui.laws.calculus import derivative, solutions, switches
from lse_gui.laws.draws import Continuous, Discrete, Draw, NoClosedForm, draws_behind
from lse_gui.laws.expression import ONE, ZERO, Expr, Number, Symbol, apply, evaluate, substitute
from lse_gui.laws.families import UNIFORM
from lse_gui.laws.roots import Roots, staircases
from lse_gui.laws.rules import Branches, Rule, TooManyPoints, lattice, over_pieces, over_values
from lse_gui.laws.system import System, columns, continuous_draws

_DEEPEST_NESTING = 4
_LEAST_ORDER = 11
_LEAST_UNIFORM_ORDER = 4
_FEW = 20
_LEAST_LATTICE = 64
_TRIAL_ORDER = 5
_MOST_CUTS = 320
_MOST_SEARCHED = 12
_MOST_PAIRED = 10
_LARGEST_SWITCH = 600
_OBSERVED = Symbol()


@dataclass(frozen=True)
class Points:
    values: dict[Expr, Any]
    weights: Floats
    # Which of the given x's each point belongs to, and its place in the lattice if there is one.
    origin: Indices
    place: Indices
    rim: Floats
    rarest: float

    def __len__(self) -> int:
        return len(self.weights)

    def of(self, expressions: Sequence[Expr]) -> Floats:
        return columns(expressions, self.values, len(self))

    def take(self, rows: Indices | Mask) -> "Points":
        values = {symbol: column[rows] for symbol, column in self.values.items()}
        return Points(
            values, self.weights[rows], self.origin[rows], self.place[rows], self.rim[rows], self.rarest
        )

    def branched(self, draw: Draw, branches: Branches) -> "Points":
        points = self.take(branches.row)
        values, rim = {**points.values, draw: branches.values}, np.maximum(points.rim, branches.rim)
        return replace(points, values=values, rim=rim).weighted(branches.weights)

    def weighted(self, factor: Any) -> "Points":
        points = replace(self, weights=self.weights * factor)
        kept = (points.weights > self.rarest) & (points.weights < np.inf)
        return points if kept.all() else points.take(kept)


class Quadrature:
    """With a `pivot`, that draw is not integrated over but solved for, so that X takes a given value.

    The weights then sum to the density of X, or its probability if the pivot is X itself and discrete.
    `mask` is a formula that is 1 on the outcomes to count.
    """

    def __init__(
        self,
        system: System,
        typical: Mapping[Any, Any] | None = None,
        pivot: Draw | None = None,
        mask: Expr = ONE,
        quick: bool = False,
    ) -> None:
        self._system, self._typical, self._pivot, self._quick = system, typical, pivot, quick
        self._weight = system.weight * mask
        early = set(draws_behind(system.x)) if pivot else set()

        def stage(draw: Draw) -> int:
            if draw is pivot or pivot in draw.ancestors:
                return 2 if draw is pivot else 3
            if not any(earlier.continuous for earlier in (draw, *draw.ancestors)):
                return 0
            return 1 if draw in early else 3

        self._draws = sorted(self._in_order(), key=stage)
        self._free = [draw for draw in self._draws if draw is not pivot]
        self.dimensions = sum(draw.continuous for draw in self._free)

    def rule(self, budget: float, finest: int, x: Floats | None = None) -> Rule:
        """The finest rule that costs about as much as `budget` simple points, for each x if there are any."""
        if self.dimensions > _DEEPEST_NESTING:
            return self.lattice_rule(budget)
        allowed, rows = budget / self.cost(lattice=False), 1 if x is None else len(x)
        uniform = all(draw.family is UNIFORM for draw in self._free if draw.continuous)
        least = _LEAST_UNIFORM_ORDER if uniform else _LEAST_ORDER
        if least**self.dimensions <= allowed:
            longest = int(min(allowed, 4 * allowed ** (1 / max(len(self._free), 1)) + 400))
            # The length of a list of values can swing widely between a few points of the draws before it.
            swings = self.dimensions < 3 and any(
                draw.ancestors and not draw.continuous for draw in self._free
            )
            tried = _LEAST_ORDER if swings else _TRIAL_ORDER
            with suppress(TooManyPoints):
                trial = self.points(Rule(tried, longest, most_points=4 * allowed * rows), x)
                growth = allowed / np.bincount(trial.origin).max(initial=1)
                nested = self.dimensions + sum(self._list_length(draw) > longest for draw in self._free)
                order = int(tried * growth ** (1 / nested)) if nested else finest
                if order >= least:
                    return Rule(min(order, finest), longest, few=order < _FEW)
        return self.lattice_rule(budget)

    @staticmethod
    def _list_length(draw: Draw) -> float:
        """Of a whole-number draw with fixed parameters. Long lists are thinned to the rule's order."""
        if draw.ancestors or not isinstance(draw.family, Discrete):
            return 0
        low, high = draw.family.window(*evaluate(draw.parameters, {}))
        return high - low + 1

    def lattice_rule(self, budget: float) -> Rule:
        return Rule(max(_LEAST_LATTICE, int(budget / self.cost(lattice=True))), lattice=True)

    def cost(self, lattice: bool) -> float:
        """Of one point. Searching for a root or a quantile is much slower than evaluating a formula."""
        searches = sum(
            draw.family.slow and (draw.continuous or (lattice and bool(draw.ancestors)))
            for draw in self._free
            # On a lattice, every x shares the quantiles that depend on nothing else.
            if draw.ancestors or not (lattice and self._pivot)
        )
        scans = self._pivot is not None and self._equation.formulas is None
        if lattice:
            return self._system.effort + 6 * searches + 20 * scans
        cuts = [cut for draw in self._free for cut in self._cuts[draw] if len(cut.expression.symbols) > 1]
        cutting = sum(3 if cut.formulas is None else 0.02 for cut in cuts)
        return self._system.effort + 2 * min(searches, 1) + 20 * scans + cutting

    def points(self, rule: Rule, x: Floats | None = None) -> Points:
        points = self._start(rule, x)
        for draw in self._draws:
            points = self._extended(points, draw, rule)
        return points if self._weight is ONE else points.weighted(points.of([self._weight])[:, 0])

    def _in_order(self) -> list[Draw]:
        return self._system.draws

    def _start(self, rule: Rule, x: Floats | None) -> Points:
        rows, copies = 1 if x is None else len(x), rule.order if rule.lattice else 1
        origin, place = np.repeat(np.arange(rows), copies), np.tile(np.arange(copies), rows)
        values: dict[Expr, Any] = {} if x is None else {_OBSERVED: x[origin]}
        return Points(
            values, np.full(len(origin), 1 / copies), origin, place, np.zeros(len(origin)), rule.rarest
        )

    def _extended(self, points: Points, draw: Draw, rule: Rule) -> Points:
        if not len(points):
            points.values[draw] = np.empty(0)
        elif draw is self._pivot:
            return points.branched(draw, self._solved(draw, points))
        elif rule.lattice:
            points.values[draw] = self._on_lattice(draw, points, rule)
        else:
            return points.branched(draw, self._branches(draw, points, rule))
        return points

    def _on_lattice(self, draw: Draw, points: Points, rule: Rule) -> Floats:
        places = lattice(rule.order, self._free.index(draw), rule.check)
        parameters = evaluate(draw.parameters, points.values)
        if not draw.ancestors:
            return draw.family.quantile(places, 1 - places, *parameters)[points.place]
        values = draw.family.quantile(places[points.place], 1 - places[points.place], *parameters)
        return np.where(draw.possible(parameters), values, np.nan)

    def _branches(self, draw: Draw, points: Points, rule: Rule) -> Branches:
        parameters, cuts = evaluate(draw.parameters, points.values), self._cuts[draw]
        alike = not draw.ancestors and all(cut.expression.symbols == {draw} for cut in cuts)
        rows = 1 if alike else len(points)
        if isinstance(draw.family, Discrete):
            branches = over_values(draw.family, parameters, rows, rule)
        else:
            if rows * len(cuts) > _TRIAL_ORDER * rule.most_points:
                raise TooManyPoints
            places = np.hstack([np.empty((rows, 0)), *(cut(points.values, rows) for cut in cuts)])
            branches = over_pieces(draw.family, parameters, places, rule)
        if not alike:
            return branches
        if len(points) * len(branches.row) > rule.most_points:
            raise TooManyPoints
        row = np.repeat(np.arange(len(points)), len(branches.row))
        return Branches(row, *(np.tile(column, len(points)) for column in branches[1:]))

    def _solved(self, draw: Draw, points: Points) -> Branches:
        family, observed = draw.family, points.values[_OBSERVED]
        roots = np.sort(self._equation(points.values, len(points)), axis=1)
        usable = np.isfinite(roots)
        usable[:, 1:] &= ~(np.diff(roots) <= 1e-13 * np.abs(roots[:, 1:]))
        row, values = np.nonzero(usable)[0], roots[usable]
        given = {symbol: column[row] for symbol, column in points.values.items()} | {draw: values}
        reached, slope, *parameters = evaluate([self._system.x[0], self._slope, *draw.parameters], given)
        if isinstance(family, Continuous):
            low, high = family.low, family.high
            size = np.abs(observed[row]) + np.abs(slope) * (1e-3 + np.abs(values))
            true = np.abs(reached - observed[row]) <= 1e-8 * size
        else:
            (low, high), true = family.bounds(*parameters), values == np.floor(values)
        true &= (low <= values) & (values <= high) & draw.possible(parameters)
        weights = family.density(values, *parameters) / np.abs(slope)
        return Branches(row[true], values[true], weights[true], np.zeros(true.sum()))

    @cached_property
    def _equation(self) -> Roots:
        assert self._pivot
        return Roots(self._system.x[0] - _OBSERVED, self._pivot)

    @cached_property
    def _slope(self) -> Expr:
        assert self._pivot
        return derivative(self._system.x[0], self._pivot)

    @cached_property
    def _cuts(self) -> dict[Draw, list[Roots]]:
        """From the innermost draw outwards: where cuts meet, the integral over that draw bends in turn."""
        waiting = switches([*self._system.formulas, self._weight], self._typical)
        if self._pivot is None and len(self._system.x) == 1:
            # Where X turns, its range may end and its density be infinite, so points should gather there.
            observed = self._system.x[0]
            slopes = [derivative(observed, draw) for draw in continuous_draws(observed)]
            waiting += [slope for slope in slopes if not switches([slope]) and slope.size < _LARGEST_SWITCH]
        cuts: dict[Draw, list[Roots]] = {}
        for draw in reversed(self._draws):
            own = [switch for switch in waiting if draw in switch.symbols]
            waiting = [switch for switch in waiting if draw not in switch.symbols]
            cuts[draw], family, meetings = [], draw.family, []
            if isinstance(family, Continuous):
                own += [draw - corner for corner in family.corners]
                ends = [ZERO + end for end in (family.low, family.high) if math.isfinite(end)]
                cuts[draw] = _affordable([Roots(switch, draw) for switch in own[:_MOST_CUTS]])
                roots = [root for cut in cuts[draw] for root in cut.formulas or ()]
                if self.dimensions == 1 and self._pivot is None and not self._quick:
                    cuts[draw] += staircases([*self._system.formulas, self._weight], draw, self._typical)
                if draw is self._pivot:
                    marks, solved = [*ends, *self._landmarks(draw)], self._equation.formulas
                    marks += roots if solved is None else []
                    meetings += [substitute(self._equation.expression, draw, mark) for mark in marks]
                    roots = solved or []
                    meetings += [substitute(switch, draw, root) for switch in own for root in roots]
                else:
                    meetings += [substitute(switch, draw, end) for switch in own for end in ends]
                    paired = roots[:_MOST_PAIRED]
                    meetings += [a - b for i, a in enumerate(paired) for b in paired[:i]]
                meetings += switches(roots)
            elif draw is self._pivot:
                meetings += [_OBSERVED - landmark for landmark in self._landmarks(draw)]
            useful = (switch for switch in meetings if switch.symbols and switch.size < _LARGEST_SWITCH)
            waiting = list(dict.fromkeys([*waiting, *useful]))
        return cuts

    def _landmarks(self, draw: Draw) -> list[Expr]:
        """The middle and far sides of a draw's law. Cutting there catches a likelihood however narrow."""
        family = draw.family
        try:
            mean, square = (ZERO + family.moment(order, *draw.parameters) for order in (1, 2))
        except NoClosedForm:
            return []
        reach = 6 * apply("sqrt", square - mean * mean)
        if isinstance(family, Discrete):
            return [mean] if self._quick else [mean - reach, mean, mean + reach]
        marks = [mean - reach, mean + reach] + [mean] * (self.dimensions == 1 and family is not UNIFORM)
        return [
            mark for mark in marks if not isinstance(mark, Number) or family.low < mark.rounded < family.high
        ]


def _affordable(cuts: list[Roots]) -> list[Roots]:
    """All that have formulas, and the simplest of the rest. A missed cut shows in the error estimate."""
    searched = sorted((cut for cut in cuts if cut.formulas is None), key=lambda cut: cut.expression.size)
    return [cut for cut in cuts if cut.formulas is not None] + searched[:_MOST_SEARCHED]


def can_solve_for(system: System, draw: Draw) -> tuple[bool, bool]:
    """Whether X can be solved for the draw at all, and whether by a formula."""
    possible = not any(draw in other.ancestors for other in draws_behind(system.x))
    return possible, solutions(system.x[0], draw, _OBSERVED) is not None
