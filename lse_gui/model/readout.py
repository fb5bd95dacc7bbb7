"""The words and numbers that describe each fit and the moments."""

import math
from contextlib import suppress
from typing import NamedTuple

from gmpy2 import mpq

from lse_gui.arrays import Floats
from lse_gui.errors import InputError, Undefined
from lse_gui.estimation.absolute import AbsoluteFit
from lse_gui.estimation.estimates import ConditionalFit, Fit, Moments, PolynomialFit
from lse_gui.estimation.exact import Rational
from lse_gui.estimation.groups import GroupMeans
from lse_gui.estimation.source import Gauged
from lse_gui.model.analysis import Analysis
from lse_gui.model.equations import equation, line_text, to_within, trusted_digits
from lse_gui.model.estimators import ESTIMATORS
from lse_gui.model.numbers import MINUS, counted, magnitude, number, value_text
from lse_gui.model.remarks import rows_summary
from lse_gui.model.settings import EstimatorKey

NO_VALUE = "–"
_ALMOST_ONE = 1 - 1e-15
_FLOAT_DIGITS = 17
# Where Y is a function of X, it is so at every point of even a rough integral, and no more than this
# share of its variance is left over.
_NOTHING_LEFT = 1e-20


class FitLine(NamedTuple):
    equation: str
    mse: str = NO_VALUE
    r2: str = NO_VALUE


def fit_line(analysis: Analysis, key: EstimatorKey, target: int | None = None) -> FitLine:
    fit, target = analysis.fit(key), analysis.variables.shown_y if target is None else target
    if not isinstance(fit, Fit):
        return FitLine(str(fit))
    said = analysis.say(f"{analysis.symbol(key)} = {_formula(analysis, fit, target)}")
    return FitLine(said, *error_texts(analysis, fit, target))


def error_texts(analysis: Analysis, fit: Fit, target: int) -> tuple[str, str]:
    """The MSE and R². Where the integration cannot resolve them, they are bounds."""
    digits = trusted_digits(analysis, fit.uncertainty)
    error, variance = fit.errors[target], fit.variances[target]
    dust = analysis.estimates.dust(target) ** 2
    if error <= dust + min(fit.uncertainty, _NOTHING_LEFT) * variance:
        return "0", "1" if variance else NO_VALUE
    if not variance:
        return number(error, digits), NO_VALUE
    doubt = mpq(fit.uncertainty) * variance if fit.uncertainty else 0
    if error <= doubt:
        most = _rounded_up(error + doubt)
        places = min(-magnitude(most / variance) - 1, 15)
        return f"< {number(most, 1)}", f"> 0.{'9' * places}" if places > 0 else NO_VALUE
    explained = variance - error
    r2 = "0" if abs(explained) <= max(doubt, dust) else _share(explained / variance, digits)
    return number(*to_within(error, doubt, digits)), r2


def prediction_text(analysis: Analysis, key: EstimatorKey, x: Floats, target: int | None = None) -> str:
    fit, target = analysis.fit(key), analysis.variables.shown_y if target is None else target
    if not isinstance(fit, Fit):
        return NO_VALUE
    value, spread = float(fit(x[None])[0, target]), analysis.estimates.target_moments.sd(target)
    doubt = fit.uncertainty
    if isinstance(fit, ConditionalFit) and isinstance(fit.means, Gauged):
        doubt = float(fit.means.errors_at(x[None])[0])
    if math.isnan(value) or not doubt < 1:
        return NO_VALUE
    column, digits = analysis.document.axis(analysis.variables.y[target]), trusted_digits(analysis, doubt)
    noise = analysis.estimates.dust(target) + doubt * spread
    kept, right = to_within(value, doubt * spread, _FLOAT_DIGITS)
    return value_text(float(kept), column, min(digits, right), spread, noise)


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
    x, y = analysis.x_index, analysis.y_index
    axes = {x: analysis.document.x_axis, y: analysis.document.y_axis}

    def mean_and_variance(moments: Moments, i: int, variable: int) -> tuple[str, str]:
        digits = trusted_digits(analysis, moments.gram.error)
        mean = value_text(float(moments.clean_mean(i)), axes[variable], digits, moments.sd(i))
        return mean, number(moments.covariance[i, i], digits)

    def alone(variable: int) -> tuple[str, str]:
        with suppress(Undefined, InputError):
            if analysis.document.model is not None and not analysis.sampled:
                return mean_and_variance(Moments.of(analysis.law.alone(variable).gram(0)), 0, variable)
        return NO_VALUE, NO_VALUE

    if moments := analysis.moments:
        digits = trusted_digits(analysis, moments.gram.error)
        own = [mean_and_variance(moments, i, i) for i in (x, y)]
        shared = [number(moments.clean_covariance(x, y), digits), _correlation(moments, x, y, digits)]
    else:
        own, shared = [alone(x), alone(y)], [NO_VALUE] * 2
    means, variances = zip(*own, strict=True)
    return list(zip(names, [*means, *variances, *shared], strict=True))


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
    error = moments.gram.error
    perfect = unexplained <= (moments.rounding(x) + moments.rounding(y)) ** 2 + min(error, _NOTHING_LEFT)
    if not perfect and unexplained <= error:
        return f"{correlation:.{digits}f}".replace("-", MINUS)
    return _share(math.copysign(1 if perfect else min(abs(correlation), _ALMOST_ONE), correlation), digits)


def _share(value: float, digits: int) -> str:
    """R² or a correlation, to fixed places, with more wherever it would pass for exactly 1."""
    size = abs(value)
    if size in (0, 1) or size > 100:
        return number(value, digits)
    if 0.99 < size < 1:
        value = math.copysign(size := min(size, _ALMOST_ONE), value)
        digits = min(15, max(digits, -magnitude(1 - size)))
    return f"{float(value):z.{digits}f}".replace("-", MINUS)


def _rounded_up(value: Rational) -> Rational:
    unit = mpq(10) ** magnitude(value)
    return math.ceil(value / unit) * unit


def _formula(analysis: Analysis, fit: Fit, target: int) -> str:
    if isinstance(fit, PolynomialFit):
        return equation(analysis, fit, target).text()
    assert isinstance(fit, ConditionalFit)
    if isinstance(fit.means, GroupMeans):
        if (groups := len(fit.means.sums.keys)) == 1:
            return "the mean of Y, as all the rows are in one group"
        where = (
            f"in each of {counted(groups, 'bin' if groups >= analysis.bins.count else 'occupied bin')}"
            if analysis.bins
            else f"at each of {counted(groups, 'value')} of X"
        )
        return f"the mean of Y {where}"
    if (same := analysis.polynomial_like_mmse) and target == analysis.variables.shown_y:
        return _formula(analysis, analysis.fits[same], target)
    return "the mean of Y at each value of X"
