"""Formulas as small trees, which the window typesets and which copy as LaTeX."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from gmpy2 import mpq

from lse_gui.arrays import Floats, Rationals
from lse_gui.errors import Undefined
from lse_gui.estimation.estimates import Fit, PolynomialFit
from lse_gui.estimation.exact import Rational
from lse_gui.model.analysis import Analysis
from lse_gui.model.equations import equation, trusted_digits
from lse_gui.model.numbers import MINUS, located, number, round_step, superscript
from lse_gui.model.readout import error_texts

# A fraction with more figures than this, above and below together, says less than its decimal.
_MOST_FIGURES, _MOST_FIGURES_FOR_SAMPLES = 14, 6
_PLAIN_DENOMINATOR = 20
_MOST_ENTRIES = 8
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Over:
    top: "Formula"
    bottom: "Formula"


@dataclass(frozen=True)
class Grid:
    """A matrix or, without brackets, a table with headings."""

    rows: Sequence[Sequence["Formula"]]
    brackets: bool = True


# In text, _{...} is a subscript.
Formula: TypeAlias = str | Over | Grid | Sequence["Formula"]


class Writer(NamedTuple):
    """Writes values as fractions where they are exact and short, and otherwise as decimals after ≈."""

    analysis: Analysis
    exact: bool
    uncertainty: float
    # Values are positions with this spread, and take the further digits that tell them apart.
    spread: float = 0.0

    @classmethod
    def of(cls, analysis: Analysis, degree: int = 1) -> "Writer":
        analysis.require("mean")
        gram = analysis.estimates.gram(degree if analysis.moments else 0)
        return cls(analysis, gram.exact, gram.error)

    def decimal(self, value: Rational, extra: int = 0) -> str:
        digits = trusted_digits(self.analysis, self.uncertainty) + (0 if self.uncertainty else extra)
        return located(value, digits, self.spread)

    def along(self, spread: float) -> "Writer":
        return self._replace(spread=spread)

    def clean(self, products: Rationals) -> Rationals:
        """A matrix of inner products, with zeros for those that the source cannot tell from zero."""
        if self.exact:
            return products
        squares, noise = products.diagonal(), mpq(self.uncertainty + _ROUNDING)
        return np.where(products**2 <= noise**2 * np.outer(squares, squares), mpq(0), products)

    def inline(self, value: Rational) -> str:
        if not self._is_short(value):
            return self.decimal(value, 2)
        if value.denominator > 1 and self._is_typed_decimal(value):
            return number(value, 17)
        return str(value).replace("-", MINUS)

    def value(self, value: Rational) -> Formula:
        top, _, bottom = self.inline(value).partition("/")
        return [MINUS * (value < 0), Over(top.lstrip(MINUS), bottom)] if bottom else top

    def factor(self, value: Rational) -> Formula:
        plain = value >= 0 and re.fullmatch(r"[\d.]+", self.inline(value))
        return self.value(value) if plain else ["(", self.inline(value), ")"]

    def relation(self, *values: Rational) -> str:
        return " = " if all(map(self._is_short, values)) else " ≈ "

    def result(self, value: Rational, stacked: bool = True) -> Formula:
        if not self._is_short(value):
            return f" ≈ {self.decimal(value)}" if value else " = 0"
        hard_to_read = "/" in self.inline(value) and value.denominator > _PLAIN_DENOMINATOR
        return [
            " = ",
            self.value(value) if stacked else self.inline(value),
            f" ≈ {self.decimal(value)}" * hard_to_read,
        ]

    def dusted(self, value: Rational, square: bool = False) -> Rational:
        spread = self.analysis.estimates.target_moments.sd(self.analysis.variables.shown_y)
        noise = (
            self.analysis.dust**2 + self.uncertainty * spread**2
            if square
            else self.analysis.dust + self.uncertainty * spread
        )
        return value * 0 if abs(value) <= noise else value

    def error(self, fit: Fit) -> Formula:
        if (text := error_texts(self.analysis, fit, self.analysis.variables.shown_y)[0]).startswith("<"):
            return f" {text}"
        return self.result(self.dusted(fit.errors[self.analysis.variables.shown_y], square=True))

    def polynomial(self, fit: PolynomialFit) -> Formula:
        coefficients = fit.polynomials[self.analysis.variables.shown_y].coefficients
        if not all(map(self._is_short, coefficients)):
            return f" ≈ {equation(self.analysis, fit).text()}"
        terms: list[Formula] = []
        for power, coefficient in enumerate(coefficients):
            if coefficient:
                sign = f" {MINUS if coefficient < 0 else '+'} " if terms else MINUS * (coefficient < 0)
                size = "" if abs(coefficient) == 1 and power else self.value(abs(coefficient))
                terms.append([sign, size, " X" * (power > 0) + superscript(power) * (power > 1)])
        return [" = ", terms or "0"]

    def matrix(self, entries: Rationals) -> Grid:
        shown = entries[:_MOST_ENTRIES, :_MOST_ENTRIES]
        entry = self.inline if all(map(self._is_short, shown.flat)) else self.decimal
        rows = [[*map(entry, row), *["⋯"] * (entries.shape[1] > _MOST_ENTRIES)] for row in shown]
        return Grid(rows + [["⋮"] * len(rows[0])] * (len(entries) > _MOST_ENTRIES))

    def equals_matrix(self, entries: Rationals) -> Formula:
        return [self.relation(*entries.flat), self.matrix(entries)]

    @staticmethod
    def round_points(low: float, high: float) -> Floats:
        if not low < high:
            raise Undefined
        step = round_step((high - low) / 4)
        return np.array(
            [float(f"{k * step:.12g}") for k in range(int(np.ceil(low / step)), int(np.ceil(high / step)))]
        )

    def _is_short(self, value: Rational) -> bool:
        if not self.exact or value.denominator.bit_length() + value.numerator.bit_length() > 100:
            return False
        most = _MOST_FIGURES_FOR_SAMPLES if self.analysis.sampled else _MOST_FIGURES
        return len(str(value).lstrip("-")) <= most + 1 or self._is_typed_decimal(value)

    def _is_typed_decimal(self, value: Rational) -> bool:
        """Measurements such as 5.8 read better so than as 29/5."""
        measured = self.analysis.sampled is not None and self.analysis.variables.weights is None
        return measured and 10**4 % value.denominator == 0 and abs(value) < 10**9


_SYMBOLS = {
    "−": "-",
    "≈": r"\approx ",
    "·": r"\cdot ",
    "×": r"\times ",
    "‖": r"\Vert ",
    "|": r"\mid ",
    "Σ": r"\Sigma ",
}
_SYMBOLS |= {"…": r"\dots ", "⋯": r"\cdots ", "⋮": r"\vdots ", "ᵀ": r"^{\top}"}
_SYMBOLS |= {c: rf"\text{{\{c}}}" for c in "#$%&_{}"} | {"\\": r"\backslash ", "^": r"\wedge ", "~": r"\sim "}
_PIECES = re.compile(
    r"_\{\w+\}|[⁰¹²³⁴-⁹⁻]+|[₀-₉]+| {2,}| ?(?![abcB][XY]|XY|YX)[A-Za-z]{2,}(?: [a-zA-Z]{2,})* ?|."
)


def latex(formula: Formula, say: Callable[[str], str]) -> str:
    if isinstance(formula, str):
        return _PIECES.sub(lambda piece: _piece(piece[0]), say(formula))
    if isinstance(formula, Over):
        return rf"\frac{{{latex(formula.top, say)}}}{{{latex(formula.bottom, say)}}}"
    if isinstance(formula, Grid):
        first, *rest = (" & ".join(latex(cell, say) for cell in row) for row in formula.rows)
        if formula.brackets:
            return r"\begin{bmatrix} " + r" \\ ".join([first, *rest]) + r" \end{bmatrix}"
        return (
            rf"\begin{{array}}{{l|{'c' * (len(formula.rows[0]) - 1)}}} {first} \\ \hline "
            + r" \\ ".join(rest)
            + r" \end{array}"
        )
    return "".join(latex(part, say) for part in formula)


def _piece(text: str) -> str:
    if text.startswith("_{"):
        return text
    if text[0] in "⁰¹²³⁴⁵⁶⁷⁸⁹⁻₀₁₂₃₄₅₆₇₈₉":
        plain = unicodedata.normalize("NFKC", text).replace("−", "-")
        return f"{'_' if '₀' <= text[0] <= '₉' else '^'}{{{plain}}}"
    if len(text) > 1:
        if set(text.strip()) <= set("XY") and text.strip():
            return text
        return r"\quad " if text.isspace() else rf"\text{{{text}}}"
    return _SYMBOLS.get(text, text)
