"""The user's guess beside the best estimate of its kind: MSE(guess) = MSE(best) + gap²."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import msgspec
import numpy as np
from gmpy2 import mpq

from lse_gui.arrays import Floats, Rationals
from lse_gui.errors import InputError, Undefined
from lse_gui.estimation.exact import Rational, as_float, as_typed
from lse_gui.estimation.geometry import Geometry
from lse_gui.estimation.polynomial import Polynomial
from lse_gui.estimation.projection import Vector
from lse_gui.estimation.source import monomials
from lse_gui.model.document import Document
from lse_gui.model.experiments.functions import Evaluation, Function, Typed, typed_function
from lse_gui.model.numbers import superscript
from lse_gui.model.settings import EstimatorKey, Range
from lse_gui.model.table import LARGEST_VALUE

if TYPE_CHECKING:
    from lse_gui.model.analysis import Analysis

_KEY_OF_DEGREE: dict[int, EstimatorKey] = {0: "mean", 1: "llse", 2: "qlse"}
# A dragged guess this near the best, as a share of sd(Y), clicks on to it.
_CLICK = 0.035


@dataclass(frozen=True, eq=False)
class Comparison:
    function: Function
    polynomial: Polynomial | None
    geometry: Geometry
    guess: Vector
    best: Vector
    best_key: EstimatorKey
    # The guess lies in the subspace that the best is the projection on.
    comparable: bool
    degree: int | None

    @property
    def mse(self) -> Rational:
        return self._square(self.geometry.y - self.guess)

    @property
    def best_mse(self) -> Rational:
        return self._square(self.geometry.y - self.best)

    @property
    def gap(self) -> Rational:
        """The squared distance from the best."""
        return self._square(self.guess - self.best)

    def conditions(self) -> list[tuple[str, Rational]]:
        """The products with the error that would all be zero at the best."""
        geometry, error = self.geometry, self.geometry.y - self.guess
        powers = range(min(2, 1 if self.degree is None else self.degree) + 1)
        names = ["E[error]", "E[error·X]", f"E[error·X{superscript(2)}]"]
        return [(names[k], geometry.product(error, geometry.space.generator(k))) for k in powers]

    def _square(self, vector: Vector) -> Rational:
        return mpq(0) if self.geometry.is_zero(vector) and not self.geometry.blurred else vector.dot(vector)


def compare(analysis: "Analysis") -> Comparison:
    """Raises `InputError` for a guess that cannot be read, and `Undefined` if it has nothing to meet."""
    guess, target = analysis.document.experiment.guess, analysis.variables.shown_y
    if guess.shape != "typed":
        coefficients = through(guess.handles)
    elif not guess.text.strip():
        raise InputError("Type a function of " + analysis.say("X, such as 1 + 2*X."))
    elif (typed := typed_function(analysis, guess.text)).coefficients is None:
        return _compare_function(analysis, typed)
    else:
        coefficients = typed.coefficients
    degree = len(coefficients) - 1
    if guess.shape == "typed" and degree == 0 and analysis.moments:
        degree, coefficients = 1, np.append(coefficients, mpq(0))
    polynomial = Polynomial(monomials(1, degree), coefficients)
    geometry = Geometry(analysis.estimates, target, max(degree, int(analysis.moments is not None)))
    best = geometry.vector(analysis.estimates.polynomial(degree))
    vector = geometry.space.combination(coefficients)
    # Handles are floats, so they can only come within rounding of the best.
    vector = best if geometry.is_zero((vector - best) * mpq(1, 16 if guess.handles else 1)) else vector
    key = _KEY_OF_DEGREE.get(degree, "polynomial")
    return Comparison(lambda x: polynomial(x[:, None]), polynomial, geometry, vector, best, key, True, degree)


def _compare_function(analysis: "Analysis", typed: Typed) -> Comparison:
    whole = not analysis.bins and not isinstance(analysis.fit("mmse"), Undefined)
    key: EstimatorKey = "mmse" if whole else "llse"
    evaluation = Evaluation(analysis, [key], typed)
    vectors = evaluation.function, evaluation.fit(key)
    return Comparison(typed.function, None, evaluation.geometry, *vectors, key, whole, None)


def through(handles: tuple[Range, ...]) -> Rationals:
    """The coefficients of the polynomial through the handles, by Lagrange's formula."""
    if not handles or len({x for x, _ in handles}) < len(handles):
        raise InputError("Each handle needs a place of its own along the axis.")
    total = np.full(len(handles), mpq(0), object)
    for x, y in handles:
        term = np.array([as_typed(y)], object)
        for other in (as_typed(other) for other, _ in handles if other != x):
            term = (np.append(mpq(0), term) - other * np.append(term, mpq(0))) / (as_typed(x) - other)
        total += term
    return total


def with_handle(analysis: "Analysis", index: int, document: Document, x: float, y: float) -> Document:
    handles = list(document.experiment.guess.handles)
    others = [at for i, (at, _) in enumerate(handles) if i != index]
    handles[index] = (handles[index][0] if x in others else x, y)
    return _with_handles(analysis, document, handles)


def with_coefficients(analysis: "Analysis", document: Document, coefficients: Rationals) -> Document:
    """The handles moved up or down on to another polynomial."""
    x = np.array([at for at, _ in document.experiment.guess.handles])
    y: Floats = Polynomial(monomials(1, len(coefficients) - 1), coefficients)(x[:, None])
    return _with_handles(analysis, document, list(zip(x.tolist(), y.tolist(), strict=True)))


def _with_handles(analysis: "Analysis", document: Document, handles: list[Range]) -> Document:
    handles = [(x, max(-LARGEST_VALUE, min(LARGEST_VALUE, y))) for x, y in handles]
    if now := analysis.guess:
        miss = now.geometry.space.combination(through(tuple(handles))) - now.best
        if miss.length <= _CLICK * (now.geometry.y - now.geometry.mean).length:
            best = analysis.estimates.polynomial(len(handles) - 1).polynomials[analysis.variables.shown_y]
            handles = [(x, as_float(best.at(np.array([as_typed(x)], object)))) for x, _ in handles]
    return document.with_experiment(
        guess=msgspec.structs.replace(document.experiment.guess, handles=tuple(handles))
    )
