"""What to tell someone about their guess: that it is right, which condition fails, or which slip it is."""

from collections.abc import Iterator

from gmpy2 import mpq

from lse_gui.estimation.exact import Rational
from lse_gui.model.analysis import Analysis
from lse_gui.model.equations import written
from lse_gui.model.experiments.guess import Comparison
from lse_gui.model.numbers import number

# A typed coefficient counts as a rounding of another if it is this close, as a share.
_ROUNDING = mpq(6, 1000)


def verdict(analysis: Analysis, guess: Comparison) -> str:
    if not guess.comparable:
        return "It is no line, so it makes no right triangle with the best line."
    if guess.geometry.is_zero(guess.guess - guess.best):
        return "That is the best of its kind: its error is orthogonal to the whole subspace."
    failing = [f"{name} = {number(value, 3)}" for name, value in guess.conditions() if value]
    conditions = (
        f"{' and '.join(failing)}, where the best has 0." if failing else "Another function does better."
    )
    typed = analysis.document.experiment.guess.shape == "typed"
    slip = _slip(analysis, guess) if typed and guess.degree == 1 else None
    return analysis.say(f"{slip} {conditions}" if slip else f"Not the best: {conditions}")


def guess_text(analysis: Analysis, guess: Comparison) -> str:
    typed = analysis.document.experiment.guess
    if typed.shape == "typed" or not guess.polynomial:
        return "Your guess"
    return analysis.say(written(analysis, guess.polynomial, analysis.variables.shown_y, 0.0).text())


def _slip(analysis: Analysis, guess: Comparison) -> str | None:
    assert guess.polynomial
    intercept, slope = guess.polynomial.coefficients
    matches = [
        (abs(slope - b) / (abs(b) or 1) + abs(intercept - a) / (scale or 1), order, text)
        for order, (a, b, scale, text) in enumerate(_known_answers(analysis))
        if abs(slope - b) <= _ROUNDING * abs(b) and abs(intercept - a) <= _ROUNDING * scale
    ]
    return min(matches)[2] if matches else None


def _known_answers(analysis: Analysis) -> Iterator[tuple[Rational, Rational, Rational, str]]:
    """Lines that people arrive at: intercept, slope, the size that the intercept rounds on, and why."""
    moments, i, j = analysis.moments, analysis.x_index, analysis.y_index
    if not moments or not moments.covariance[i, i]:
        return
    mean_x, mean_y = moments.means[[i, j]]
    var_x, var_y, covariance = moments.covariance[i, i], moments.covariance[j, j], moments.covariance[i, j]

    def line(
        slope: Rational, text: str, x: Rational = mean_x, y: Rational = mean_y
    ) -> tuple[Rational, Rational, Rational, str]:
        return y - slope * x, slope, abs(y - slope * x) + abs(slope * x), text

    best = covariance / var_x
    yield line(best, "Right, but for rounding:")
    if covariance:
        swapped = "X and Y are swapped: this is the line that estimates X from Y."
        yield line(covariance / var_y, swapped, mean_y, mean_x)
        yield line(var_y / covariance, swapped)
        yield line(covariance / var_y, "X and Y are swapped in the slope: it divides by var(Y), not var(X).")
        yield line(best, "The slope is right, but it should multiply X − E[X], not X.", mpq(0))
    if analysis.sampled and (count := analysis.sampled.count) > 1:
        for factor in (mpq(count, count - 1), mpq(count - 1, count)):
            yield line(
                best * factor,
                "K is mixed with K − 1: divide the covariance and the variance by the same one.",
            )
