"""How the fits of samples scatter about a model's own, and close in on them."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lse_gui.arrays import Floats
from lse_gui.estimation.estimates import Estimates, PolynomialFit
from lse_gui.estimation.parts import Part
from lse_gui.estimation.pools import Pool
from lse_gui.estimation.samples import Samples
from lse_gui.model.analysis import Analysis
from lse_gui.model.modelling import model_of
from lse_gui.model.sampled import first_rows

_SIZES = (4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384)
_RUNS, _CHECKPOINTS = 24, 120
# Overlaid samples stop when they come to this many rows in all.
_MOST_OVERLAID_ROWS = 2_000_000


class Path(NamedTuple):
    sizes: Floats
    values: Floats


def _estimates(x: Floats, y: Floats, degree: int) -> Estimates:
    return Estimates(Samples(Pool((Part((x,), (y,)),)), exact=False, degree=degree), 1, 1)


def other_fits(analysis: Analysis) -> list[dict[int, PolynomialFit]]:
    """For each further sample, with the seeds that follow, its fit of each degree on show."""
    document, chosen, experiment = analysis.document, analysis.variables, analysis.document.experiment
    degrees = frozenset(degree for key in analysis.shown if (degree := analysis.degree_of(key)) is not None)
    count = min(experiment.repeats, _MOST_OVERLAID_ROWS // experiment.sample_size)
    seeds = range(experiment.seed + 1, experiment.seed + count)
    if analysis.quick or not degrees:
        return []
    return [
        _fits(document.model, chosen.x_name, chosen.y_name, experiment.sample_size, seed, degrees)
        for seed in seeds
    ]


@lru_cache(256)
def _fits(
    text: str, x: str, y: str, size: int, seed: int, degrees: frozenset[int]
) -> dict[int, PolynomialFit]:
    drawn = model_of(text).sample(size, seed)
    estimates = _estimates(drawn[x], drawn[y], max(degrees))
    return {degree: estimates.polynomial(degree) for degree in degrees}


def distance_to_llse(truth: Analysis, line: PolynomialFit, target: int = 0) -> float:
    """The root mean square of the difference between a line and the true LLSE, under the true law."""
    geometry = truth.geometry
    best = geometry.vector(truth.require("llse"))
    return (geometry.space.combination(line.polynomials[target].coefficients) - best).length


def convergence(truth: Analysis, seed: int, progress: Callable[[float], None]) -> Path:
    """For each size, the typical distance: the median over several samples."""
    model, chosen, distances = model_of(truth.document.model), truth.variables, []
    for run in range(_RUNS):
        progress(run / _RUNS)
        drawn = model.sample(_SIZES[-1], seed + run)
        x, y = drawn[chosen.x_name], drawn[chosen.y_name]
        distances.append([distance_to_llse(truth, _estimates(x[:k], y[:k], 1).polynomial(1)) for k in _SIZES])
    return Path(np.array(_SIZES, float), np.median(distances, axis=0))


def slope_path(everything: Pool, target: int, progress: Callable[[float], None]) -> Path:
    """The LLSE's slope after each of many numbers of arrivals."""
    sizes = np.unique(np.geomspace(2, max(2, everything.count), _CHECKPOINTS).round().astype(int))
    targets, slopes, so_far = len(next(everything.parts()).y), [], None
    for i, size in enumerate(sizes.tolist()):
        progress(i / len(sizes))
        so_far = first_rows(everything, size, so_far)
        line = Estimates(Samples(so_far, exact=False, degree=1), 1, targets).polynomial(1)
        slopes.append(float(line.polynomials[target].coefficients[1]))
    return Path(sizes.astype(float), np.array(slopes))
