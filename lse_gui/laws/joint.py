"""The laws of several variables at once, each written as formulas in standard draws and a weight."""

from collections.abc import Sequence
from itertools import pairwise

from lse_gui.errors import InputError
from lse_gui.estimation.exact import Rational
from lse_gui.laws import families
from lse_gui.laws.draws import Continuous, Draw
from lse_gui.laws.expression import ONE, ZERO, Expr, Number, apply, number

_CROSSING = "The edges of this Region cross. List the corners in order around it."
_MOST_CORNERS = 200
_MOST_PIECES = 400
_MOST_VARIABLES = 60
# Constants such as sqrt(2) are rounded far below this, so a smaller relative remainder is zero.
_ROUNDING = 1e-60

Rows = Sequence[Sequence[Number]]


def is_zero(value: Expr, scale: Rational) -> bool:
    return isinstance(value, Number) and abs(value.value) <= (0 if value.exact else _ROUNDING * scale)


def table(rows: Rows) -> list[Expr]:
    """The last entry of each row is its probability."""
    *columns, chances = zip(*(row for row in rows if row[-1].value), strict=True)
    position = Draw(families.POSITION, *chances)
    return [apply("pick", position, *column) for column in columns]


def region(corners: Rows) -> tuple[list[Expr], Expr]:
    """The point and its weight: choose a trapezoid by area, then a place across it and up it."""
    if not 3 <= len(corners) <= _MOST_CORNERS:
        raise InputError(f"A Region needs from 3 to {_MOST_CORNERS} corners.")
    exact = all(entry.exact for corner in corners for entry in corner)
    trapezoids = _trapezoids([(x.value, y.value) for x, y in corners])
    if not trapezoids:
        raise InputError("This Region has no area: its corners lie on one line.")
    if len(trapezoids) > _MOST_PIECES:
        raise InputError("This Region is too intricate. Give it fewer corners.")
    areas = [width * (height + growth / 2) for _, width, _, _, height, growth in trapezoids]
    position = Draw(families.POSITION, *(number(area / sum(areas), exact) for area in areas))
    left, width, bottom, rise, height, growth = (
        apply("pick", position, *(number(entry, exact) for entry in column))
        for column in zip(*trapezoids, strict=True)
    )
    across, up = Draw(families.UNIFORM), Draw(families.UNIFORM)
    span = height + growth * across
    return [left + width * across, bottom + rise * across + span * up], span / (height + growth / 2)


def _trapezoids(corners: list[tuple[Rational, Rational]]) -> list[tuple[Rational, ...]]:
    """Cut at every corner's x. Each piece: left, width, bottom, its rise, height, its growth."""
    edges = [sorted(edge) for edge in pairwise([*corners, corners[0]])]
    uprights, pieces = [(x0, y0, y1) for (x0, y0), (x1, y1) in edges if x0 == x1], []
    for (x0, y0), (x1, y1) in edges:
        if any(
            x0 < x < x1 and low < y0 + (y1 - y0) * (x - x0) / (x1 - x0) < high for x, low, high in uprights
        ):
            raise InputError(_CROSSING)
    for left, right in pairwise(sorted({x for x, _ in corners})):
        crossing = sorted(
            [y0 + (y1 - y0) * (x - x0) / (x1 - x0) for x in (left, right)]
            for (x0, y0), (x1, y1) in edges
            if x0 <= left and right <= x1
        )
        if any(lower[1] > upper[1] for lower, upper in pairwise(crossing)):
            raise InputError(_CROSSING)
        for (low, low_end), (high, high_end) in zip(crossing[::2], crossing[1::2], strict=True):
            if (low, low_end) != (high, high_end):
                height = high - low
                pieces.append((left, right - left, low, low_end - low, height, high_end - low_end - height))
    return pieces


def correlated(means: Sequence[Expr], covariance: Rows, family: Continuous) -> list[Expr]:
    """Variables with these means and covariances, as sums of independent standard draws."""
    size = len(means)
    if size > _MOST_VARIABLES:
        raise InputError(f"A covariance matrix can have at most {_MOST_VARIABLES} rows.")
    if any(covariance[i][j].value != covariance[j][i].value for i in range(size) for j in range(i)):
        raise InputError("The covariance matrix must be symmetric.")
    if any(covariance[i][i].value < 0 for i in range(size)):
        raise InputError("The covariance matrix has a negative variance on its diagonal.")
    scale = [abs(row[i].value) for i, row in enumerate(covariance)]
    variables = list(means)
    left: list[list[Expr]] = [list(row) for row in covariance]
    for k in range(size):
        variance = left[k][k]
        if all(is_zero(left[i][k], scale[i] + scale[k]) for i in range(k, size)):
            continue
        if not isinstance(variance, Number) or variance.value < 0 or is_zero(variance, scale[k]):
            raise InputError(
                "No variables have this covariance matrix: it is not positive semi-definite. "
                "A covariance is too large for the variances."
            )
        innovation = apply("sqrt", variance) * Draw(family)
        for i in range(k, size):
            share = ONE if i == k else left[i][k] / variance
            variables[i] += share * innovation
            if i > k and share is not ZERO:
                left[i][k + 1 : i + 1] = [left[i][j] - share * left[j][k] for j in range(k + 1, i + 1)]
    return variables
