"""Finding where a Density's mass is, so that a box far wider than the law loses no accuracy.

Nothing is cut off. A side of the box is drawn from a law that crowds around the mass, and the weight
makes up for it.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from lse_gui.arrays import Floats
from lse_gui.laws.algebra import Ring
from lse_gui.laws.draws import Continuous, Draw, NoClosedForm
from lse_gui.laws.expression import ONE, Expr, Number, apply, number, parts, substitute
from lse_gui.laws.rules import lattice, quantiles
from lse_gui.laws.system import columns

_POINTS = 2048
_MOST_ROUNDS = 8
# A side is left alone if the middle four fifths of the mass take more than this share of it.
_NARROW = 0.15
_FINEST = 1e-9
# Mass this many of its scales from an end of its side is clear of it.
_CLEAR = 5
_ALLOWANCE = 2000
_LEVELS = np.array([0.1, 0.5, 0.9])

# The middle of the mass and its scale, as shares of a side.
Focus = tuple[float, float]
_WHOLE: Focus = (0.5, 10.0)


def focused(
    point: list[Expr], weight: Expr, draws: Sequence[Draw], origin: Sequence[float]
) -> tuple[list[Expr], Expr]:
    """The same law as a point and a weight in uniform `draws`. `origin` is where each side is nearest 0."""
    if _is_polynomial(weight, draws):
        return point, weight
    for draw, (middle, scale) in zip(draws, _search(weight, draws, origin), strict=True):
        if 2 * scale < _NARROW:
            crowded = Draw(_crowded(middle, scale))
            point = [substitute(part, draw, crowded) for part in point]
            offset = (crowded - number(middle)) / number(scale)
            weight = substitute(weight, draw, crowded) * apply("sqrt", ONE + offset**2)
    return point, weight


def _is_polynomial(weight: Expr, draws: Sequence[Draw]) -> bool:
    """Such a density has exact moments, which need uniform draws."""
    found = parts([weight])
    if any(part.arguments and part.operation not in "+-*/^" for part in found):
        return False
    try:
        Ring(list(draws), _ALLOWANCE).expand([weight], {})
    except NoClosedForm:
        return all(isinstance(part.arguments[1], Number) for part in found if part.operation in ("/", "^"))
    return True


def _search(weight: Expr, draws: Sequence[Draw], origin: Sequence[float]) -> list[Focus]:
    """Look evenly, and on every scale around the origin. Then close in on what was found."""
    foci = [_WHOLE] * len(draws)
    for round_ in range(_MOST_ROUNDS):
        places, masses = _look(weight, draws, foci)
        if round_ == 0 and not masses.any():
            places, masses = _look(weight, draws, foci := [(near, _FINEST) for near in origin])
        if not masses.any():
            break
        found, wide = [], True
        for column, (middle, scale) in zip(places, foci, strict=True):
            low, centre, high = quantiles(column, masses, _LEVELS)
            wide &= high - low >= _NARROW
            # One point may hold all the weight, and the mass is then somewhere between its neighbours.
            spacing = min(1.0, 4 * math.hypot(centre - middle, scale)) * _POINTS ** (-1 / len(draws))
            found.append((float(centre), float(max((high - low) / 2, spacing, _FINEST))))
        settled = all(new > old / 2 for (_, new), (_, old) in zip(found, foci, strict=True))
        foci = found
        if (settled and round_) or wide:
            break
    return foci


def _look(weight: Expr, draws: Sequence[Draw], foci: list[Focus]) -> tuple[list[Floats], Floats]:
    """Places on each side, and the mass that each point stands for."""
    places, density = [], np.ones(_POINTS)
    for dimension, focus in enumerate(foci):
        family, levels = _crowded(*focus), lattice(_POINTS, dimension, False)
        places.append(family.quantile(levels, 1 - levels))
        density *= family.density(places[-1])
    masses = columns([weight], dict(zip(draws, places, strict=True)), _POINTS)[:, 0] / density
    return places, np.where((masses > 0) & (masses < np.inf), masses, 0)


def _crowded(middle: float, scale: float) -> Continuous:
    """The law on (0, 1) of middle + scale·sinh(t) for a uniform t: even at first, then thinner."""
    first, last = math.asinh(-middle / scale), math.asinh((1 - middle) / scale)
    length = last - first

    def quantile(below: Any, above: Any) -> Any:
        # A difference of two sinhs as a product, which keeps its digits near 0.
        half = below * length / 2
        return np.minimum(2 * scale * np.cosh(first + half) * np.sinh(half), 1)

    def tails(value: Any) -> tuple[Any, Any]:
        turned = np.arcsinh((value - middle) / scale)
        below = np.where(value <= 0, 0, np.where(value >= 1, 1, np.clip((turned - first) / length, 0, 1)))
        return below, 1 - below

    def moment(order: int) -> Any:
        raise NoClosedForm

    return Continuous(
        moment=moment,
        draw=lambda generator, size: quantile(generator.random(size), None),
        density=lambda value: 1 / (length * np.hypot(scale, value - middle)),
        tails=tails,
        quantile=quantile,
        low=0,
        high=1,
        central=min(middle, 1 - middle) > _CLEAR * scale,
    )
