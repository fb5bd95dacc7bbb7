"""Each estimator's error against a function φ(X), and the four properties of conditional expectation."""

import math
from typing import NamedTuple

import numpy as np

from lse_gui.arrays import Floats
from lse_gui.errors import Undefined
from lse_gui.estimation.exact import EPSILON, Rational, root
from lse_gui.model.analysis import Analysis
from lse_gui.model.experiments.functions import Evaluation, Function, typed_function
from lse_gui.model.numbers import located, magnitude
from lse_gui.model.settings import EstimatorKey
from lse_gui.model.slicing import conditional_at
from lse_gui.model.table import LARGEST_VALUE

_SLICES = 200


class Probed(NamedTuple):
    key: EstimatorKey
    product: Rational
    # In degrees; None if the error or φ has no length.
    angle: float | None


class Property(NamedTuple):
    name: str
    statement: str
    left: float
    right: float
    holds: bool
    dust: float


def probe(analysis: Analysis) -> list[Probed]:
    typed, keys = typed_function(analysis, analysis.document.experiment.probe), list(analysis.fits)
    evaluation = Evaluation(analysis, keys, typed)
    geometry, phi = evaluation.geometry, evaluation.function
    found = []
    for key in keys:
        error = geometry.y - evaluation.fit(key)
        product = geometry.product(error, phi)
        if geometry.is_zero(error) or not phi.square:
            found.append(Probed(key, product, None))
        else:
            cosine = math.copysign(root(product**2 / (error.square * phi.square)), 1 if product > 0 else -1)
            found.append(Probed(key, product, math.degrees(math.acos(max(-1, min(1, cosine))))))
    return found


def properties(analysis: Analysis) -> tuple[str, list[Property]]:
    """Where along X the rules are tried, and each rule's two sides.

    A left side is a conditional mean of a new variable, averaged from the outcomes. A right side is put
    together from E[Y|X].
    """
    phi, target = (
        typed_function(analysis, analysis.document.experiment.probe).function,
        analysis.variables.shown_y,
    )
    conditional, mean = analysis.require("mmse"), float(analysis.estimates.target_moments.means[target])
    at, (x, y, weights) = _one_slice(analysis)
    given, here = float(conditional(np.array([[at]]))[0, target]), float(phi(np.array([at]))[0])
    if not (np.abs([*phi(x), here, given]) <= LARGEST_VALUE).all():
        raise Undefined("That function has no finite value there.")
    exact = bool(analysis.sampled or analysis.atoms(10**6))
    binned = analysis.bins and not analysis.document.fits.round_x
    spread = analysis.estimates.target_moments.sd(target)
    slack = 1e-11 * spread if exact else 0.01 * spread

    def rule(name: str, statement: str, left: float, right: float, size: float = 1.0) -> Property:
        doubt = slack * size + 64 * EPSILON * max(abs(left), abs(right))
        holds = abs(left - right) <= doubt
        if not exact and doubt:
            # Only the places that the integration gets right are kept.
            left, right = (round(side, -magnitude(doubt)) for side in (left, right))
        statement = statement.replace("| X]", "| bin]").replace("|X]", "|bin]") if binned else statement
        return Property(name, statement, left, right, holds, doubt if exact else 0.0)

    def averaged(values: Floats) -> float:
        return float(np.average(values, weights=weights))

    smoothed = _expectation(analysis, lambda points: conditional(points[:, None])[:, target])
    place = located(at, 4, analysis.moments.sd(0) if analysis.moments else 0)
    where = f"in the bin of X = {place}" if analysis.bins else f"at X = {place}"
    return where, [
        rule(
            "Linearity",
            "E[2Y + φ(X) | X] = 2 E[Y|X] + E[φ(X)|X]",
            averaged(2 * y + phi(x)),
            2 * given + averaged(phi(x)),
            2,
        ),
        rule("Known values", "E[φ(X) Y | X] = φ(X) E[Y|X]", averaged(phi(x) * y), here * given, abs(here)),
        rule("Smoothing", "E[E[Y|X]] = E[Y]", smoothed, mean),
        rule("If independent", "E[Y|X] = E[Y]", averaged(y), mean),
    ]


def _one_slice(analysis: Analysis) -> tuple[float, tuple[Floats, Floats, Floats | None]]:
    """The outcomes with X at the prediction's marker or, with none, at a value three quarters along."""
    point, values = analysis.prediction_point, analysis.x_values()
    if point is not None:
        at = float(point[0])
    elif len(values):
        at = float(values[len(values) * 3 // 4])
    else:
        x = analysis.typical_points(_SLICES).x[:, 0]
        at = float(np.sort(x)[len(x) * 3 // 4])
        at = at if analysis.sampled or not (reach := float(np.ptp(x))) else round(at, 2 - magnitude(reach))
    return at, conditional_at(analysis, at)[:3]


def _expectation(analysis: Analysis, function: Function) -> float:
    total = mass = 0.0
    for x, _, weights in analysis.weighted_points():
        values = function(x[:, 0])
        known = ~np.isnan(values)
        shares = np.ones(len(x)) if weights is None else weights
        total, mass = total + float(shares[known] @ values[known]), mass + float(shares[known].sum())
    return total / mass
