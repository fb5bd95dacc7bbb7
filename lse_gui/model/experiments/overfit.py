"""Error on the sample against error on what the fit has not seen, as the fit grows more flexible."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lse_gui.arrays import Floats
from lse_gui.errors import Undefined
from lse_gui.estimation.bins import Bins
from lse_gui.estimation.estimates import Estimates, Fit, PolynomialFit
from lse_gui.estimation.exact import as_float
from lse_gui.estimation.geometry import Geometry
from lse_gui.estimation.parts import Rows
from lse_gui.model.analysis import Analysis
from lse_gui.model.settings import MOST_DEGREE

_BIN_COUNTS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 30, 50, 100)


class Errors(NamedTuple):
    # Degrees, or numbers of bins.
    sizes: Floats
    seen: Floats
    unseen: Floats


def error_curves(analysis: Analysis, progress: Callable[[float], None]) -> Errors:
    target, fits, rows = analysis.variables.shown_y, list(_fits(analysis)), []
    for i, (size, fit) in enumerate(fits):
        progress(i / len(fits))
        rows.append((size, as_float(fit.errors[target]), unseen_error(analysis, fit)))
    return Errors(*np.array(rows, float).T)


def unseen_error(analysis: Analysis, fit: Fit) -> float:
    """The fit's MSE under the true law or, for a table, on the rows held out."""
    target = analysis.variables.shown_y
    if analysis.truth:
        try:
            degree = fit.degree if isinstance(fit, PolynomialFit) else 0
            geometry = Geometry(analysis.truth.estimates, target, degree)
        except Undefined:
            return np.inf
        if isinstance(fit, PolynomialFit):
            return float((geometry.y - geometry.vector(fit)).square)
    # A bin that the sample left empty has no mean, so the sample's own mean stands in.
    fallback, total, mass = float(analysis.estimates.target_moments.means[target]), 0.0, 0.0
    for x, y, weights in _unseen(analysis):
        shares = np.ones(len(x)) if weights is None else weights
        with np.errstate(over="ignore"):
            total += float(shares @ (y[:, target] - np.nan_to_num(fit(x)[:, target], nan=fallback)) ** 2)
        mass += float(shares.sum())
    if not mass:
        raise Undefined("No row is held out. Train on fewer.")
    return total / mass


def _unseen(analysis: Analysis) -> Iterator[Rows]:
    assert analysis.sampled
    if analysis.truth:
        return analysis.truth.weighted_points()
    return (part.rows() for part in analysis.sampled.held_out.parts())


def _fits(analysis: Analysis) -> Iterator[tuple[int, Fit]]:
    assert analysis.sampled
    samples, targets = analysis.sampled.samples, len(analysis.variables.y)
    if analysis.document.experiment.overfit_by == "degree":
        top = min(MOST_DEGREE, max(0, samples.pool.count - 1))
        estimates = Estimates(replace(samples, degree=top), 1, targets)
        yield from ((degree, estimates.polynomial(degree)) for degree in range(top + 1))
    elif not (bins := analysis.bins):
        raise Undefined("The observation takes one value, so it has no bins.")
    else:
        for count in sorted({bins.count, *(n for n in _BIN_COUNTS if n <= max(12, 2 * samples.pool.count))}):
            yield (
                count,
                Estimates(replace(samples, bins=Bins(bins.low, bins.high, count)), 1, targets).conditional,
            )
