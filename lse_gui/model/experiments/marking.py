"""What to tell someone about their guess: that it is right, which condition fails, or which slip it is."""

from collections.abc import Iterator
from typing import NamedTuple

from gmpy2 import mpq

from lse_gui.estimation.exact import Rational
from lse_gui.model.analysis import Analysis
from lse_gui.model.equations import written
from lse_gui.model.experiments.guess import Comparison
from lse_gui.model.numbers import number

# A rounded coefficient is off by at most this share, and a line worked from it by this share of sd(Y).
_COARSEST, _NEAR = mpq(1, 30), 0.02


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


class _Answer(NamedTuple):
    """A line that people arrive at: its slope, a point that it passes through, and why."""

    slope: Rational
    remark: str
    x: Rational
    y: Rational


def _slip(analysis: Analysis, guess: Comparison) -> str | None:
    assert guess.polynomial
    intercept, slope = guess.polynomial.coefficients
    spread, answers = analysis.estimates.target_moments.sd(analysis.variables.shown_y), [*_answers(analysis)]

    def is_exactly(answer: _Answer) -> bool:
        return bool(slope == answer.slope and intercept + slope * answer.x == answer.y)

    def rounds(answer: _Answer) -> bool:
        """The intercept may have been worked out before the slope was rounded, or after."""
        before, after = answer.y - answer.slope * answer.x, answer.y - slope * answer.x
        return _is_rounding(slope, answer.slope) and (
            _is_rounding(intercept, before)
            or _is_rounding(intercept, after)
            or abs(intercept - after) <= _NEAR * spread
        )

    return next((answer.remark for answer in (*filter(is_exactly, answers), *filter(rounds, answers))), None)


def _is_rounding(typed: Rational, value: Rational) -> bool:
    """Whether the value, rounded or cut short at the last place typed, could give the typed number."""
    places = next((k for k in range(18) if 10**k % typed.denominator == 0), None)
    if places is None:
        return bool(typed == value)
    unit, short = mpq(1, 10**places), abs(value) - abs(typed)
    return bool(typed * value >= 0 and -unit / 2 <= short < unit and abs(short) <= _COARSEST * abs(value))


def _answers(analysis: Analysis) -> Iterator[_Answer]:
    moments, i, j = analysis.moments, analysis.x_index, analysis.y_index
    if not moments or not moments.covariance[i, i]:
        return
    mean_x, mean_y = moments.means[[i, j]]
    var_x, var_y, covariance = moments.covariance[i, i], moments.covariance[j, j], moments.covariance[i, j]

    def line(slope: Rational, remark: str, x: Rational = mean_x, y: Rational = mean_y) -> _Answer:
        return _Answer(slope, remark, x, y)

    best = covariance / var_x
    yield line(best, "Right, but for rounding:")
    if covariance:
        swapped = "X and Y may be swapped: this is the line that estimates X from Y."
        yield line(covariance / var_y, swapped, mean_y, mean_x)
        yield line(var_y / covariance, swapped)
        yield line(
            covariance / var_y, "X and Y may be swapped in the slope: it divides by var(Y), not var(X)."
        )
        yield line(best, "The slope is right, but it should multiply X − E[X], not X.", mpq(0))
    if analysis.sampled and (count := analysis.sampled.count) > 1:
        for factor in (mpq(count, count - 1), mpq(count - 1, count)):
            yield line(
                best * factor,
                "K is mixed with K − 1: divide the covariance and the variance by the same one.",
            )
