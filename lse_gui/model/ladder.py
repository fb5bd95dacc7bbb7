"""var(Y) split into what each larger subspace adds, and the error that is left."""

from typing import NamedTuple

from gmpy2 import mpq

from lse_gui.estimation.estimates import PolynomialFit
from lse_gui.estimation.exact import Rational
from lse_gui.model.analysis import Analysis
from lse_gui.model.estimators import ESTIMATORS
from lse_gui.model.innovations import innovations
from lse_gui.model.numbers import subscript
from lse_gui.model.settings import MOST_DEGREE, EstimatorKey


class Piece(NamedTuple):
    name: str
    size: Rational
    role: str


def by_size(analysis: Analysis) -> list[EstimatorKey]:
    """The shown fits other than the mean, from the smallest subspace to the largest."""
    sizes = {
        key: MOST_DEGREE + 1 if (degree := analysis.degree_of(key)) is None else degree
        for key in analysis.fits
    }
    return sorted((key for key in sizes if key != "mean"), key=sizes.__getitem__)


def why_not_nested(analysis: Analysis, key: EstimatorKey) -> str | None:
    """Why a fit's subspace does not stand in the chain of the others, if it does not."""
    fit = analysis.fits[key]
    if isinstance(fit, PolynomialFit):
        return None if fit.intercept else "With no intercept the polynomials leave out the constants."
    lines = any(other != key and analysis.degree_of(other) for other in analysis.fits)
    if lines and analysis.bins and not analysis.document.fits.round_x:
        return "Bins do not contain the lines, so they do not nest."
    return None


def nested(analysis: Analysis) -> list[EstimatorKey]:
    return [key for key in by_size(analysis) if not why_not_nested(analysis, key)]


def ladder(analysis: Analysis) -> list[Piece]:
    """The pieces add up to var(Y). Raises `Undefined`."""
    geometry, pieces = analysis.geometry, []
    target, lower = analysis.variables.shown_y, geometry.mean
    left = analysis.variance
    if analysis.document.is_vector and analysis.display.panel == "innovation":
        for i, step in enumerate(innovations(analysis)[: analysis.variables.shown_x + 1]):
            pieces.append(Piece(f"X{subscript(i + 1)}", step.gain, "llse"))
            lower, left = step.estimate, left - step.gain
        return [*pieces, Piece("MSE", mpq(0) if geometry.is_zero(geometry.y - lower) else left, "error")]
    for key in nested(analysis):
        fit = analysis.fits[key]
        upper = geometry.vector(fit)
        gain = mpq(0) if geometry.is_zero(upper - lower) else left - fit.errors[target]
        pieces.append(Piece(ESTIMATORS[key].piece, gain, key))
        lower, left = upper, fit.errors[target]
    return [*pieces, Piece("MSE", mpq(0) if geometry.is_zero(geometry.y - lower) else left, "error")]
