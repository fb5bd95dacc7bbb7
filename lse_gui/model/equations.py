"""A fitted polynomial written so that the printed numbers reproduce its curve."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

import numpy as np
from gmpy2 import mpfr, mpq

from lse_gui.arrays import Rationals
from lse_gui.estimation.estimates import PolynomialFit
from lse_gui.estimation.exact import Rational, Real, floats, rationals
from lse_gui.estimation.polynomial import Polynomial
from lse_gui.estimation.source import Monomial, monomials
from lse_gui.model.analysis import Analysis
from lse_gui.model.numbers import (
    MINUS,
    decimal_latex,
    decimal_text,
    digits_to_add_up,
    magnitude,
    round_step,
    rounded,
    subscript,
    superscript,
)

# Plain powers may take this many digits more than were asked for before the equation is centred.
_SPARE_DIGITS = 2
# Powers of X are not orthogonal, so their coefficients are less certain than the curve.
_SAFETY = 2


@dataclass(frozen=True)
class Equation:
    terms: tuple[tuple[Decimal, Monomial], ...]
    centre: tuple[Decimal, ...]

    def text(self) -> str:
        return self._written(_TEXT)

    def latex(self) -> str:
        return self._written(_LATEX)

    def _written(self, style: "_Style") -> str:
        def factor(i: int, power: int) -> str:
            name, centre = "X" + (style.lowered(i + 1) if len(self.centre) > 1 else ""), self.centre[i]
            if centre:
                name = f"({name} {style.minus if centre > 0 else '+'} {style.number(centre.copy_abs())})"
            return name + (style.raised(power) if power > 1 else "")

        written = ""
        for coefficient, term in self.terms:
            negative, size = coefficient < 0, style.number(coefficient.copy_abs())
            factors = [factor(i, power) for i, power in enumerate(term) if power]
            written += f" {style.minus if negative else '+'} " if written else style.minus * negative
            written += style.space.join(factors if size == "1" and factors else [size, *factors])
        return written or "0"


class _Style(NamedTuple):
    minus: str
    space: str
    number: Callable[[Decimal], str]
    raised: Callable[[int], str]
    lowered: Callable[[int], str]


_TEXT = _Style(MINUS, " ", decimal_text, superscript, subscript)
_LATEX = _Style("-", r"\,", decimal_latex, "^{{{}}}".format, "_{{{}}}".format)


def equation(analysis: Analysis, fit: PolynomialFit, target: int | None = None) -> Equation:
    target = analysis.variables.shown_y if target is None else target
    return written(analysis, fit.polynomials[target], target, fit.uncertainty)


def line_text(analysis: Analysis, coefficients: tuple[float, float], uncertainty: float) -> str:
    line = Polynomial(monomials(1, 1), rationals(np.array(coefficients)))
    return written(analysis, line, analysis.variables.shown_y, uncertainty).text()


def written(analysis: Analysis, polynomial: Polynomial, target: int, uncertainty: float) -> Equation:
    observations, varies = len(analysis.variables.x), len(polynomial.terms) > 1
    moments, digits = analysis.estimates.target_moments, trusted_digits(analysis, uncertainty)
    scale = mpfr(moments.sd(target) or abs(moments.means[target]) or 1)
    # The printed curve may stray this far from the true one: half a percent of sd(Y) at four digits.
    allowed = scale * 5 / 10 ** (digits - 1)
    dust = scale * max(moments.rounding(target), uncertainty)
    polynomial, doubts = _without_noise(analysis, polynomial, mpq(scale * uncertainty))
    spans = [[0, 0]] * observations if analysis.extent is None else analysis.extent.T.tolist()[:observations]
    if varies and analysis.moments:
        dust += scale * max(analysis.moments.rounding(i) for i in range(observations))

    def about(centre: list[Decimal]) -> tuple[int, Equation]:
        point = np.array([mpq(str(c)) for c in centre], object)
        reach = [
            mpfr(max(abs(low - float(c)), abs(high - float(c))) or 1.0)
            for (low, high), c in zip(spans, centre, strict=True)
        ]
        sizes = [math.prod(map(pow, reach, term)) for term in polynomial.terms]
        coefficients = polynomial.about(point) if any(centre) else polynomial.coefficients
        found = zip(coefficients.tolist(), sizes, doubts(point), polynomial.terms, strict=True)
        needed, terms = _rounded_terms(list(found), digits, allowed, dust)
        return needed, Equation(terms, tuple(centre))

    needed, plain = about([Decimal(0)] * observations)
    short, far = needed <= digits + _SPARE_DIGITS, any(abs(low) > 4 * (high - low) for low, high in spans)
    if (short and not far) or not varies:
        return plain
    centred_needs, centred = about([_round_middle(low, high) for low, high in spans])
    # Far from zero, a term that is dust among the data has large plain powers that cancel.
    if _degree(centred) < _degree(plain):
        return centred
    if short:
        return plain
    return centred if centred_needs < needed or _longest(centred) < _longest(plain) else plain


def trusted_digits(analysis: Analysis, uncertainty: float) -> int:
    """The chosen digits, or as many as numerical integration got right."""
    right = max(2, math.floor(-math.log10(uncertainty))) if uncertainty else math.inf
    return int(min(analysis.display.digits, right))


def to_within(value: Rational | float, error: Rational | float, digits: int) -> tuple[Rational | float, int]:
    """The value and its digits, at most those given, for showing none in a place that the error reaches."""
    if not (value and error) or (right := max(1, magnitude(value) - magnitude(error))) > digits:
        return value, digits
    # Whole-number places are always written, so those in doubt are made zeros.
    unit = mpq(10) ** (magnitude(value) + 1 - right)
    return (round(mpq(value) / unit) * unit if unit > 1 else value), right


def digits_for_a_sum(analysis: Analysis, parts: Sequence[Rational], digits: int) -> int:
    """At rest, an exact sum takes a digit or two more if that makes its printed terms add up."""
    if analysis.before_gesture or analysis.fits_uncertainty > 10 ** -(digits + 2):
        return digits
    return digits_to_add_up(parts, digits, digits + 2)


def _without_noise(
    analysis: Analysis, polynomial: Polynomial, noise: Rational
) -> tuple[Polynomial, Callable[[Rationals], list[Rational]]]:
    """Without the terms that an error of this size in Y could explain, and each coefficient's doubt.

    Terms are judged about the mean of X, where dropping one leaves the others right. The doubts are given
    for any centre.
    """
    terms, count = polynomial.terms, len(analysis.variables.x)
    if not noise or len(terms) == 1 or not (moments := analysis.moments):
        return polynomial, lambda _: [noise] + [0] * (len(terms) - 1)
    means = rationals(floats(moments.means[:count]))
    sds = [mpq(moments.sd(i) or 1) for i in range(count)]
    doubts = np.array(
        [_SAFETY ** bool(sum(term)) * noise / math.prod(map(pow, sds, term)) for term in terms], object
    )
    central = polynomial.about(means)
    real = np.array([not any(term) for term in terms]) | (np.abs(central) > doubts)
    if not real.all():
        polynomial = Polynomial(terms, Polynomial(terms, np.where(real, central, mpq(0))).about(-means))
    spread = Polynomial(terms, np.where(real, doubts, mpq(0)))
    return polynomial, lambda centre: spread.about(np.abs(centre - means)).tolist()


def _rounded_terms(
    terms: list[tuple[Rational, Real, Rational, Monomial]], digits: int, allowed: Real, dust: Real
) -> tuple[int, tuple[tuple[Decimal, Monomial], ...]]:
    """The terms that are more than dust, rounded, after the most digits that any of them takes.

    Each comes as its coefficient, its monomial's largest size, the coefficient's doubt, and the monomial.
    """
    real, strayed, written, needed = [], 0, [], 0
    for coefficient, size, doubt, term in terms:
        if (whole := abs(size * coefficient)) > dust and whole > min(doubt * size, allowed / len(terms)):
            value = rounded(*to_within(coefficient, doubt, digits))
            stray = abs(size * (coefficient - mpq(str(value))))
            real.append((coefficient, size, term, value, stray))
            strayed += stray
    for coefficient, size, term, value, stray in real:
        if strayed > allowed and stray > allowed / len(real):
            step = 2 * allowed / (size * len(real))
            value = rounded(coefficient, max(digits, magnitude(coefficient) - magnitude(step) + 1))
            stray = abs(size * (coefficient - mpq(str(value))))
        if stray <= dust:
            value = Decimal(f"{value:e}".partition("e")[0].rstrip("0").rstrip(".") + f"e{value.adjusted()}")
        needed = max(needed, len(value.as_tuple().digits))
        written.append((value, term))
    return needed, tuple(written)


def _degree(written: Equation) -> int:
    return max((sum(term) for _, term in written.terms), default=0)


def _longest(written: Equation) -> int:
    return max((len(c.as_tuple().digits) for c, term in written.terms if any(term)), default=0)


def _round_middle(low: float, high: float) -> Decimal:
    if high == low:
        return Decimal(0)
    step = Decimal(1).scaleb(magnitude(round_step((high - low) / 2)))
    return (Decimal((low + high) / 2) / step).to_integral_value() * step
