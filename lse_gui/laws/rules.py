"""Weighted points for integrating over one draw, and evenly spread points for many."""

import math
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import count, islice
from typing import Any, NamedTuple

import numpy as np

from lse_gui.arrays import Floats, Indices
from lse_gui.laws.draws import Continuous, Discrete
from lse_gui.laws.families import UNIFORM

_NEGLIGIBLE = 1e-90
# A point nearer than this share to the end of its piece cannot be told from the end.
_TOUCHING = 2e-15
# A piece with this much probability has no cut near the middle.
_UNCUT = 0.9


class TooManyPoints(Exception):
    pass


@dataclass(frozen=True)
class Rule:
    """How finely to integrate: `order` points on each smooth piece of each draw, or a lattice."""

    order: int
    # Longer lists of whole numbers are thinned out.
    longest_list: int = 0
    lattice: bool = False
    most_points: float = math.inf
    # A second opinion, which should share none of the first one's errors.
    check: bool = False

    # The order is too low for tanh–sinh, even if a uniform draw can manage.
    few: bool = False
    # Points with less weight are dropped.
    rarest: float = 1e-120
    # How many times longer than usual the list of an endless count may be.
    reach: int = 1

    def farther(self) -> "Rule":
        """Out to the least probabilities that floats can hold."""
        return replace(self, rarest=1e-290, reach=10)

    def coarser(self) -> "Rule":
        return replace(self, order=self.order * 2 // 3 + self.lattice, check=True)


class Branches(NamedTuple):
    """The values that a draw takes, each continuing one `row` of the earlier draws."""

    row: Indices
    values: Floats
    weights: Floats
    # Non-zero on the outermost points: times their contribution, it gauges what lies beyond them.
    rim: Floats


@cache
def _tanh_sinh(order: int) -> tuple[Floats, Floats, float]:
    """Places in (0, 1), weights, and the step. It converges quickly even with singular ends."""
    steps = np.linspace(-1, 1, order) * min(4.8, 0.95 * math.log(order))
    places = 1 / (1 + np.exp(-np.pi * np.sinh(steps)))
    weights = np.cosh(steps) * places * places[::-1]
    return places, weights / weights.sum(), steps[1] - steps[0]


@cache
def _gauss(order: int) -> tuple[Floats, Floats, float]:
    """With few points this is far better on smooth pieces, but it sees nothing of their ends."""
    roots, weights = np.polynomial.legendre.leggauss(order)
    return (1 + roots) / 2, weights / 2, math.inf


@cache
def _central(order: int) -> tuple[Floats, Floats]:
    """Nearly even steps, four times as close in the middle as those of tanh–sinh."""
    angles = 2 * np.pi * (np.arange(order) + 0.5) / order
    return (angles - np.sin(angles)) / (2 * np.pi), (1 - np.cos(angles)) / order


def over_pieces(family: Continuous, parameters: list[Any], cuts: Floats, rule: Rule) -> Branches:
    """Integrate in probability, separately between each two neighbouring cuts of each row."""
    inner = np.sort(np.clip(np.where(np.isnan(cuts), family.high, cuts), family.low, family.high), axis=1)
    edges = np.hstack([np.full((len(cuts), 1), family.low), inner, np.full((len(cuts), 1), family.high)])
    below, above = family.tails(edges, *(np.reshape(part, (-1, 1)) for part in parameters))
    nearer = np.minimum(below, above)
    widths = np.where(below[:, 1:] <= 0.5, np.diff(below), -np.diff(above))
    row, piece = np.nonzero(
        widths > np.maximum(_NEGLIGIBLE, 1e-13 * np.maximum(nearer[:, 1:], nearer[:, :-1]))
    )
    if len(row) * rule.order > rule.most_points:
        raise TooManyPoints
    places, weights, step = (_gauss if family is UNIFORM and rule.few else _tanh_sinh)(rule.order)
    start, end = (row, piece, None), (row, piece + 1, None)
    width = widths[start]
    if family.central:
        uncut, (even_places, even_weights) = width > _UNCUT, _central(rule.order)
        places, weights = np.where(uncut, even_places, places), np.where(uncut, even_weights, weights)
    after, before = width * places, width * places[..., ::-1]
    given = [part[row, None] if np.ndim(part) else part for part in parameters]
    values = family.quantile(below[start] + after, above[end] + before, *given)
    # The two rules keep different distances from the ends, so an integral that depends on it shows up.
    gap = _TOUCHING * (8 if rule.check else 1) * np.nan_to_num(np.abs(edges), posinf=0)
    least, greatest = edges[start] + gap[start], edges[end] - gap[end]
    kept = (after > _TOUCHING * nearer[start]) & (before > _TOUCHING * nearer[end])
    kept &= ((values > least) | (places > 1e-13)) & ((values < greatest) | (places[..., ::-1] > 1e-13))
    inside = np.zeros_like(kept)
    inside[:, 1:-1] = kept[:, :-2] & kept[:, 2:]
    return Branches(
        np.broadcast_to(row[:, None], kept.shape)[kept],
        np.clip(values, least, greatest)[kept],
        (width * weights)[kept],
        ~inside[kept] / step,
    )


def over_values(family: Discrete, parameters: list[Any], rows: int, rule: Rule) -> Branches:
    """Every value of a row whose list is short enough. Longer lists are integrated like continuous laws."""
    low, high, _ = np.broadcast_arrays(*family.window(*parameters), np.empty(rows))
    lengths = np.where(
        family.allows(*parameters) if any(map(np.ndim, parameters)) else True, high - low + 1, 0
    )
    long = np.flatnonzero(lengths > rule.longest_list)
    lengths = np.where(lengths <= rule.longest_list, lengths, 0)
    if rule.reach > 1:
        room = np.minimum(family.bounds(*parameters)[1] - low + 1, rule.longest_list)
        lengths = np.where(lengths > 0, np.minimum(lengths * rule.reach, room), 0)
        high = low + lengths - 1
    lengths = lengths.astype(np.intp)
    if lengths.sum() + len(long) * rule.order > rule.most_points:
        raise TooManyPoints

    def given(row: Indices) -> list[Any]:
        return [part[row] if np.ndim(part) else part for part in parameters]

    row = np.repeat(np.arange(rows), lengths)
    values = low[row] + np.arange(len(row)) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    masses, last = family.density(values, *given(row)), values == high[row]
    if not (likely := masses > rule.rarest).all():
        last[:-1] |= ~likely[1:] & (masses[:-1] < math.sqrt(rule.rarest))
        row, values, masses, last = row[likely], values[likely], masses[likely], last[likely]
    cut_short = last & (values < family.bounds(*given(row))[1])
    listed = Branches(row, values, masses, cut_short * lengths[row] * 1.0)
    if not len(long):
        return listed
    places, weights, _ = _tanh_sinh(rule.order)
    row = np.repeat(long, rule.order)
    values = family.quantile(np.tile(places, len(long)), np.tile(places[::-1], len(long)), *given(row))
    thinned = Branches(row, values, np.tile(weights, len(long)), np.zeros(len(row)))
    return Branches(*(np.concatenate(pair) for pair in zip(listed, thinned, strict=True)))


def quantiles(values: Floats, weights: Floats, levels: Floats) -> Floats:
    order = np.argsort(values)
    reached = np.cumsum(weights[order])
    return values[order][np.minimum(np.searchsorted(reached, levels * reached[-1]), len(values) - 1)]


@lru_cache(maxsize=16)
def lattice(points: int, dimension: int, reshuffled: bool) -> Floats:
    """One coordinate of a Hammersley set, which fills the unit cube evenly.

    Each digit is shuffled in a fixed way, since large bases would otherwise move in step.
    """
    if dimension == 0:
        return (np.arange(points) + 0.5) / points
    primes = (n for n in count(2) if all(n % k for k in range(2, math.isqrt(n) + 1)))
    base = next(islice(primes, dimension - 1, None))
    shuffler = np.random.default_rng([dimension, reshuffled])
    places, unit = np.zeros(1), 1.0
    while len(places) < points:
        unit /= base
        digits = shuffler.permutation(base)[: math.ceil(points / len(places))]
        places = np.add.outer(digits * unit, places).ravel()
    return places[:points] + unit / 2
