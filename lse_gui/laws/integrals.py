"""Inner products by numerical integration, with an estimate of their error."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from lse_gui.arrays import Floats
from lse_gui.caching import cached_property
from lse_gui.errors import Undefined
from lse_gui.estimation.source import Gram, Monomial
from lse_gui.estimation.sums import rounded_sums
from lse_gui.laws.draws import Draw
from lse_gui.laws.families import GEOMETRIC, POISSON
from lse_gui.laws.means import snapped
from lse_gui.laws.moments import NOT_NORMALISABLE, gram_terms, moment_name
from lse_gui.laws.quadrature import Points, Quadrature
from lse_gui.laws.rules import Rule, TooManyPoints, quantiles
from lse_gui.laws.system import System

LEAST_ERROR = 1e-12
# Outcomes with no value are ignored only if they are rarer than this.
_IGNORABLE = 1e-4
# An integral with this share at its very rim has not converged.
_DIVERGENT = 0.1
_PILOT = 1024
# Outcomes are summed together if their sizes are within this many powers of ten.
_BAND = 4


@dataclass(frozen=True, eq=False)
class Cloud:
    """Weighted outcomes that stand in for the law."""

    points: Points
    outputs: Floats  # (points, observations + targets)
    weights: Floats  # sum to 1
    total: float  # of the weights before they were scaled
    lost: float  # the probability of outcomes that had no value
    rule: Rule

    @property
    def rim(self) -> Floats:
        return self.points.rim


class Integrals:
    def __init__(self, system: System, quick: bool) -> None:
        self.system, self.quick = system, quick

    @cached_property
    def pilot(self) -> Points:
        """A few typical outcomes."""
        points = Quadrature(self.system).points(Rule(_PILOT, lattice=True))
        return points if len(points) > 16 else Quadrature(self.system).points(Rule(64 * _PILOT, lattice=True))

    @cached_property
    def quadrature(self) -> Quadrature:
        return Quadrature(self.system, self.pilot.values if len(self.pilot) else None, quick=self.quick)

    @cached_property
    def fine(self) -> Cloud:
        budget = 4000 if self.quick else 250_000 * min(1, 4 / len(self.system.outputs))
        finest = (129 if self.quick else 385) // max(1, self.quadrature.dimensions - 1) // (1 + self.quick)
        if self.quadrature.dimensions == 1 and self.system.weight.symbols and not self.quick:
            finest *= 8  # a Density may have several narrow peaks
        cloud = self.cloud(self.quadrature.rule(budget, max(finest, 33)))
        if self._cut_short(cloud):
            with suppress(TooManyPoints):
                far = self.cloud(replace(cloud.rule.farther(), most_points=budget))
                return replace(far, rule=cloud.rule.farther())
        return cloud

    def _cut_short(self, cloud: Cloud) -> bool:
        """Whether the last values listed of an endless count matter, as they do to 1.4^X."""
        if cloud.rule.lattice or not any(map(_endless, self.system.draws)):
            return False
        squares = cloud.outputs**2
        squares[:, : len(self.system.x)] **= 2
        return not np.all((cloud.weights * cloud.rim) @ squares <= LEAST_ERROR * (cloud.weights @ squares))

    @cached_property
    def coarse(self) -> Cloud:
        return self.cloud(self.fine.rule.coarser())

    def cloud(self, rule: Rule) -> Cloud:
        points = self.quadrature.points(rule)
        outputs, total = points.of(self.system.outputs), points.weights.sum()
        valued = np.flatnonzero(~np.isnan(outputs).any(axis=1))
        if len(valued) < len(points):
            points, outputs = points.take(valued), outputs[valued]
        kept, weighted = points.weights.sum(), bool(self.system.weight.symbols)
        if not kept > 0:
            raise Undefined("The law is too concentrated to integrate.")
        if weighted and points.weights @ points.rim > _DIVERGENT * kept:
            raise Undefined(NOT_NORMALISABLE)
        lost = 1 - kept / (total if weighted else 1)
        if lost > _IGNORABLE:
            raise Undefined("A variable sometimes has no value: a formula or an argument is out of range.")
        return Cloud(points, outputs, points.weights / kept, kept, abs(lost), rule)

    def gram(self, degree: int) -> Gram:
        fine, terms, count = self.fine, gram_terms(self.system, degree), len(self.system.x)
        middle, spread = _middle_and_spread(fine)
        design = _design(fine, terms, middle, spread)
        shares = design**2 / (design**2).sum(axis=1, keepdims=True)
        shares[~design.any(axis=1)] = 0
        beyond = shares.max(axis=1) * (0.25 if self.quick else 2) if fine.rule.lattice else shares @ fine.rim
        first, second = (_standardised(d) for d in (design, _design(self.coarse, terms, middle, spread)))
        sizes = np.sqrt(np.maximum(first.diagonal(), 1e-24 * (design**2).sum(axis=1)))
        differences = np.abs(first - second) / np.where(sizes > 0, np.outer(sizes, sizes), 1)
        differences = np.where(np.outer(sizes, sizes) == 0, 0, differences)
        for term, share, difference in zip(terms, beyond, differences.diagonal(), strict=True):
            if not share < _DIVERGENT or not (difference < 0.5 or self.quick):
                name = moment_name(self.system, tuple(2 * power for power in term))
                if share < _DIVERGENT and self.system.weight.symbols:
                    raise Undefined(f"The density is too sharply peaked to integrate {name}.")
                raise Undefined(f"{name} is infinite, or its tail is too heavy to integrate.")
        # Two lattices can agree by luck, so they are never trusted beyond their spacing.
        slack = (3, 10 / fine.rule.order) if fine.rule.lattice else (1, LEAST_ERROR)
        rounding = np.max(4e-16 * np.abs(middle) / spread, initial=0, where=np.ptp(fine.outputs, axis=0) > 0)
        # A tail that has fallen to a share s at the rim is falling fast, and about s/log(1/s) lies beyond.
        tail = beyond.max() if fine.rule.lattice else beyond.max() / max(1, -np.log(beyond.max()) / 2)
        error = slack[0] * differences.max() + slack[1] + tail + fine.lost + rounding
        matters = shares.max(axis=0) > 1e-24
        x, y = fine.outputs[matters, :count], fine.outputs[matters, count:]
        weights, bands = fine.weights[matters], np.zeros(1)
        if any(map(_endless, self.system.draws)):
            # Most listed values of 2^X are vast, and sums about their middle would lose the likely ones.
            powers = np.log10(1 + np.abs((fine.outputs[matters] - middle) / spread).max(axis=1))
            bands = powers // _BAND
        sums = np.add.reduce(
            [
                rounded_sums(x[rows] if degree else np.zeros_like(x[rows]), y[rows], weights[rows], degree)
                for rows in ([bands == band for band in np.unique(bands)] if bands.any() else [slice(None)])
            ]
        )
        values = len(np.unique(snapped(x[:, 0]))) if count == 1 else len(terms)
        redundant = frozenset(range(values, len(terms) - y.shape[1]))
        return Gram(sums / sums[0, 0], float(error), redundant)


def _endless(draw: Draw) -> bool:
    return draw.family in (GEOMETRIC, POISSON) and not any(earlier.continuous for earlier in draw.ancestors)


def _middle_and_spread(cloud: Cloud) -> tuple[Floats, Floats]:
    """A centre and a unit for each output that exist even where its moments do not."""
    step = max(1, len(cloud.weights) // 5000) | 1
    levels = np.array([0.05, 0.5, 0.95])
    low, middle, high = np.array(
        [quantiles(v[::step], cloud.weights[::step], levels) for v in cloud.outputs.T]
    ).T
    return middle, np.where(high > low, high - low, np.where(middle != 0, np.abs(middle), 1))


def _design(cloud: Cloud, terms: list[Monomial], middle: Floats, spread: Floats) -> Floats:
    """Shape (terms, points): each term of the standardised outputs, times the root of the weight."""
    standard = ((cloud.outputs - middle) / spread).T
    design = np.tile(np.sqrt(cloud.weights), (len(terms), 1))
    for row, term in zip(design, terms, strict=True):
        for variable in np.repeat(np.arange(len(term)), term):
            row *= standard[variable]
    return design


def _standardised(design: Floats) -> Floats:
    """The covariances of the terms, bordered by their means."""
    means = design[1:] @ design[0]
    centred = np.vstack([design[0], design[1:] - np.outer(means, design[0])])
    matrix = centred @ centred.T
    matrix[0, 1:] = matrix[1:, 0] = means
    return matrix
