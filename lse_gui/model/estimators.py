"""The estimators on offer, from the smallest subspace to the largest."""

from collections.abc import Callable
from dataclasses import dataclass

from lse_gui.model.settings import EstimatorKey, Fits


@dataclass(frozen=True)
class Estimator:
    key: EstimatorKey
    name: str
    symbol: str
    # The subspace that it projects on, and its piece of the bar that splits var(Y).
    span: str
    piece: str
    # The degree of its polynomials, or None for all functions of X.
    degree: Callable[[Fits], int | None]


ESTIMATORS: dict[EstimatorKey, Estimator] = {
    estimator.key: estimator
    for estimator in (
        Estimator("mean", "Mean", "E[Y]", "constants", "mean", lambda fits: 0),
        Estimator("llse", "LLSE", "L[Y|X]", "linear functions of X", "line", lambda fits: 1),
        Estimator("qlse", "QLSE", "Q[Y|X]", "quadratics in X", "curve", lambda fits: 2),
        Estimator(
            "polynomial", "Polynomial", "P[Y|X]", "polynomials in X", "powers", lambda fits: fits.degree
        ),
        Estimator("mmse", "MMSE", "E[Y|X]", "all functions of X", "any shape", lambda fits: None),
    )
}
