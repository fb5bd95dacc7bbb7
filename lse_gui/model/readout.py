"""The words and numbers that describe each fit and the moments."""

import math
from typing import NamedTuple

from lse_gui.arrays import Floats
from lse_gui.estimation.absolute import AbsoluteFit
from lse_gui.estimation.estimates import ConditionalFit, Fit, Moments, PolynomialFit
from lse_gui.estimation.geometry import dust
from lse_gui.estimation.groups import GroupMeans
from lse_gui.model.analysis import Analysis
from lse_gui.model.equations import equation, line_text, trusted_digits
from lse_gui.model.estimators import ESTIMATORS
from lse_gui.model.numbers import MINUS, counted, magnitude, number, value_text
from lse_gui.model.remarks import rows_summary
from lse_gui.model.settings import EstimatorKey

NO_VALUE = "–"
_ALMOST_ONE = 1 - 1e-15


class FitLine(NamedTuple):
    equation: str
    mse: str = NO_VALUE
    r2: str = NO_VALUE


def fit_line(analysis: Analysis, key: EstimatorKey, target: int | None = None) -> FitLine:
    fit, target = analysis.fit(key), analysis.variables.shown_y if target is None else target
    if not isinstance(fit, Fit):
        return FitLine(str(fit))
    digits = trusted_digits(analysis, fit.uncertainty)
    error, variance = fit.errors[target], fit.variances[target]
    if error <= dust(analysis.estimates, target) ** 2 + fit.uncertainty * variance:
        error *= 0
    r2 = _share(1 - error / variance, digits) if variance else NO_VALUE
    return FitLine(
        analysis.say(f"{analysis.symbol(key)} = {_formula(analysis, fit, target)}"), number(error, digits), r2
    )


def prediction_text(analysis: Analysis, key: EstimatorKey, x: Floats, target: int | None = None) -> str:
    fit, target = analysis.fit(key), analysis.variables.shown_y if target is None else target
    if not isinstance(fit, Fit):
        return NO_VALUE
    value, spread = float(fit(x[None])[0, target]), analysis.estimates.target_moments.sd(target)
    if math.isnan(value):
        return NO_VALUE
    column = analysis.document.axis(analysis.variables.y[target])
    noise = dust(analysis.estimates, target) + fit.uncertainty * spread
    return value_text(value, column, trusted_digits(analysis, fit.uncertainty), spread, noise)


def moment_lines(analysis: Analysis) -> list[tuple[str, str]]:
    """The means, variances, covariance and correlation of the variables on the axes."""
    across, up = analysis.letter("X"), analysis.letter("Y")
    names = [
        f"E[{across}]",
        f"E[{up}]",
        f"var({across})",
        f"var({up})",
        f"cov({across}, {up})",
        "correlation",
    ]
    if not (moments := analysis.moments):
        return [(name, NO_VALUE) for name in names]
    x, y = analysis.x_index, analysis.y_index
    digits = trusted_digits(analysis, moments.gram.error)
    values = [
        *(
            value_text(float(moments.clean_mean(i)), column, digits, moments.sd(i))
            for i, column in ((x, analysis.document.x_axis), (y, analysis.document.y_axis))
        ),
        *(number(moments.clean_covariance(i, j), digits) for i, j in ((x, x), (y, y), (x, y))),
        _correlation(moments, x, y, digits),
    ]
    return list(zip(names, values, strict=True))


def absolute_lines(analysis: Analysis, fit: AbsoluteFit) -> dict[str, FitLine]:
    """The median and the line of least absolute error, each with its mean absolute error."""
    digits = trusted_digits(analysis, doubt := analysis.absolute_uncertainty)
    spread = analysis.estimates.target_moments.sd(analysis.variables.shown_y)
    noise = analysis.dust + doubt * spread
    median = value_text(fit.median, analysis.document.y_axis, digits, spread, noise)
    line = analysis.say(line_text(analysis, fit.coefficients, doubt))
    return {
        "Median": FitLine(median, number(fit.median_error, digits, noise)),
        "Least absolute line": FitLine(line, number(fit.error, digits, noise)),
    }


def scatter_description(analysis: Analysis) -> str:
    """The scatter in words, for a screen reader."""
    parts = [f"{analysis.axis_title('Y')} against {analysis.axis_title('X')}", rows_summary(analysis)]
    for key in () if analysis.hides_answers else analysis.fits:
        line = fit_line(analysis, key)
        parts.append(f"{ESTIMATORS[key].name}: {line.equation}, mean squared error {line.mse}")
    return ". ".join(parts) + "."


def _correlation(moments: Moments, x: int, y: int, digits: int) -> str:
    if (correlation := moments.correlation(x, y)) is None:
        return NO_VALUE
    if not (covariance := moments.clean_covariance(x, y)):
        return "0"
    unexplained = 1 - covariance**2 / (moments.covariance[x, x] * moments.covariance[y, y])
    perfect = unexplained <= (moments.rounding(x) + moments.rounding(y)) ** 2 + moments.gram.error
    return _share(math.copysign(1 if perfect else min(abs(correlation), _ALMOST_ONE), correlation), digits)


def _share(value: float, digits: int) -> str:
    """R² or a correlation, to fixed places, with more wherever it would pass for exactly 1."""
    size = abs(value)
    if size in (0, 1) or size > 100:
        return number(value, digits)
    if size < 1:
        value = math.copysign(size := min(size, _ALMOST_ONE), value)
        digits = min(15, max(digits, -magnitude(1 - size)))
    return f"{float(value):.{digits}f}".replace("-", MINUS)


def _formula(analysis: Analysis, fit: Fit, target: int) -> str:
    if isinstance(fit, PolynomialFit):
        return equation(analysis, fit, target).text()
    assert isinstance(fit, ConditionalFit)
    if isinstance(fit.means, GroupMeans):
        groups = len(fit.means.sums.keys)
        where = (
            f"in each of {counted(groups, 'bin' if groups >= analysis.bins.count else 'occupied bin')}"
            if analysis.bins
            else f"at each of {counted(groups, 'value')} of X"
        )
        return f"the mean of Y {where}"
    return "the mean of Y at each value of X"
