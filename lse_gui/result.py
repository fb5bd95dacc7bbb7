"""The Python interface: arrays in, fitted estimators out."""

from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lse_gui.arrays import Floats
from lse_gui.caching import cached_property
from lse_gui.errors import InputError
from lse_gui.estimation.estimates import ConditionalFit, Fit, PolynomialFit
from lse_gui.estimation.exact import as_float, floats
from lse_gui.model.analysis import analyse
from lse_gui.model.document import Document
from lse_gui.model.remarks import notes
from lse_gui.model.settings import EstimatorKey


class Exact(NamedTuple):
    coefficients: Any
    mse: Fraction


class Estimate:
    """One fitted estimator. Call it to predict."""

    def __init__(self, fit: Fit, observations: int) -> None:
        self._fit, self._observations = fit, observations
        self.mse: float = as_float(fit.mse)
        self.r2: float | None = None if fit.r2 is None else as_float(fit.r2)
        self.grouping: str | None = fit.means.grouping if isinstance(fit, ConditionalFit) else None
        self.coefficients: Floats | None = None
        self.exact: Exact | None = None
        fractions = None
        if isinstance(fit, PolynomialFit):
            rows = np.array([polynomial.coefficients for polynomial in fit.polynomials], object)
            rows = rows[0] if len(rows) == 1 else rows
            self.coefficients = floats(rows)
            fractions = np.vectorize(_fraction, [object])(rows).tolist() if fit.exact else None
        if fit.exact:
            self.exact = Exact(fractions, _fraction(fit.mse))

    def __call__(self, x: ArrayLike) -> Any:
        """With several observations the last axis of `x` runs over them; several targets add a last axis."""
        try:
            points: Floats = np.ma.filled(np.ma.asarray(x, float), np.nan)
        except (TypeError, ValueError) as error:
            raise InputError(f"x must be real numbers: {error}.") from None
        shape = points.shape
        if self._observations > 1:
            if shape[-1:] != (self._observations,):
                raise InputError(f"Each point needs {self._observations} values, one for each observation.")
            shape = shape[:-1]
        values = self._fit(points.reshape(-1, self._observations))
        return values.reshape(shape if values.shape[1] == 1 else (*shape, values.shape[1]))[()]

    def __repr__(self) -> str:
        described = f"grouping={self.grouping!r}" if self.grouping else f"coefficients={self.coefficients}"
        return f"Estimate({described}, mse={self.mse}, r2={self.r2})"


class Result:
    """Each estimator is fitted when first read, and raises `lse_gui.Undefined` if it does not exist."""

    def __init__(self, document: Document) -> None:
        self._analysis = analyse(document)
        sampled = self._analysis.sampled
        assert sampled
        self.rows_used: int = sampled.count
        self.rows_left_out: int = sampled.left_out.total()

    @cached_property
    def mean(self) -> Estimate:
        return self._estimate("mean")

    @cached_property
    def llse(self) -> Estimate:
        return self._estimate("llse")

    @cached_property
    def qlse(self) -> Estimate:
        return self._estimate("qlse")

    @cached_property
    def polynomial(self) -> Estimate:
        return self._estimate("polynomial")

    @cached_property
    def mmse(self) -> Estimate:
        return self._estimate("mmse")

    @cached_property
    def notes(self) -> list[str]:
        return notes(self._analysis)

    def _estimate(self, key: EstimatorKey) -> Estimate:
        return Estimate(self._analysis.require(key), len(self._analysis.variables.x))


def _fraction(value: Any) -> Fraction:
    return Fraction(int(value.numerator), int(value.denominator))
