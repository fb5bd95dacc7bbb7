"""The standard laws from which all randomness comes. Shifts and scales are left to formulas."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from gmpy2 import comb, mpq

from lse_gui.laws.draws import Continuous, Discrete, Diverges, Formula, NoClosedForm

# The variance from which a count's quantiles are approximated.
_WIDE = 100


def _special() -> Any:
    import scipy.special

    return scipy.special


def _at_least_zero(moment: Callable[[int], Any]) -> Formula:
    """The moments of a law with positive density at zero, where every negative power diverges."""

    def checked(order: int) -> Any:
        if order < 0:
            raise Diverges
        return mpq(moment(order))

    return checked


def _rising(start: Any, order: int) -> Any:
    """Γ(start + order) / Γ(start)."""
    if order >= 0:
        return math.prod((start + i for i in range(order)), start=mpq(1))
    if not isinstance(start, mpq):
        raise NoClosedForm
    if start + order <= 0:
        raise Diverges
    return 1 / _rising(start + order, -order)


@cache
def _partitions(order: int) -> list[int]:
    """Stirling numbers of the second kind."""
    if order == 0:
        return [1]
    lower = [0, *_partitions(order - 1), 0]
    return [lower[j] + j * lower[j + 1] for j in range(order + 1)]


def _from_factorial(factorial_moment: Formula) -> Formula:
    """E[Kⁿ] from E[K(K − 1)···(K − j + 1)]."""

    def moment(order: int, *parameters: Any) -> Any:
        if not 0 <= order <= 60:
            raise NoClosedForm
        terms = (factorial_moment(j, *parameters) * ways for j, ways in enumerate(_partitions(order)) if ways)
        return sum(terms)

    return moment


def _by_nearer_tail(lower: Formula, upper: Formula) -> Formula:
    def quantile(below: Any, above: Any, *parameters: Any) -> Any:
        below, above, *spread = np.broadcast_arrays(below, above, *parameters)
        values = np.empty(below.shape)
        for side, inverse, tail in ((below <= 0.5, lower, below), (~(below <= 0.5), upper, above)):
            values[side] = inverse(*(parameter[side] for parameter in spread), tail[side])
        return values

    return quantile


def _symmetric(tail: Formula, inverse: Formula) -> dict[str, Any]:
    """The tails and quantile of a law symmetric about zero, from those of its left half."""

    def tails(value: Any) -> tuple[Any, Any]:
        far = tail(-np.abs(value))
        return np.where(value < 0, far, 1 - far), np.where(value < 0, 1 - far, far)

    return {"tails": tails, "quantile": lambda p, q: np.copysign(inverse(np.minimum(p, q)), p - q)}


def _normal() -> Continuous:
    return Continuous(
        moment=_at_least_zero(lambda k: 0 if k % 2 else math.prod(range(1, k, 2))),
        draw=lambda generator, size: generator.standard_normal(size),
        density=lambda v: np.exp(-v * v / 2) / math.sqrt(2 * math.pi),
        **_symmetric(lambda v: _special().ndtr(v), lambda p: _special().ndtri(p)),
    )


NORMAL = _normal()
# Stands for a `Moments` variable: it shares only its first two moments with the normal law.
UNSPECIFIED = _normal()
UNIFORM = Continuous(
    moment=_at_least_zero(lambda k: mpq(1, k + 1)),
    draw=lambda generator, size: generator.random(size),
    density=np.ones_like,
    tails=lambda v: (v, 1 - v),
    quantile=lambda p, q: p,
    low=0,
    high=1,
)
EXPONENTIAL = Continuous(
    moment=_at_least_zero(math.factorial),
    draw=lambda generator, size: generator.standard_exponential(size),
    density=lambda v: np.exp(-v),
    tails=lambda v: (-np.expm1(-v), np.exp(-v)),
    quantile=lambda p, q: np.where(p < 0.5, -np.log1p(-p), -np.log(q)),
    low=0,
)
LAPLACE = Continuous(
    moment=_at_least_zero(lambda k: 0 if k % 2 else math.factorial(k)),
    draw=lambda generator, size: generator.laplace(size=size),
    density=lambda v: np.exp(-np.abs(v)) / 2,
    corners=(0,),
    **_symmetric(lambda v: np.exp(v) / 2, lambda p: np.log(2 * p)),
)
GAMMA = Continuous(
    moment=lambda k, shape: _rising(shape, k),
    allows=lambda shape: shape > 0,
    draw=lambda generator, size, shape: generator.standard_gamma(shape, size),
    density=lambda v, shape: np.exp(_special().xlogy(shape - 1, v) - v - _special().gammaln(shape)),
    tails=lambda v, shape: (_special().gammainc(shape, v), _special().gammaincc(shape, v)),
    quantile=_by_nearer_tail(
        lambda shape, p: _special().gammaincinv(shape, p), lambda shape, q: _special().gammainccinv(shape, q)
    ),
    low=0,
    slow=True,
)
BETA = Continuous(
    moment=lambda k, a, b: _rising(a, k) / _rising(a + b, k),
    allows=lambda a, b: (a > 0) & (b > 0),
    draw=lambda generator, size, a, b: generator.beta(a, b, size),
    density=lambda v, a, b: np.exp(
        _special().xlogy(a - 1, v) + _special().xlog1py(b - 1, -v) - _special().betaln(a, b)
    ),
    tails=lambda v, a, b: (_special().betainc(a, b, v), _special().betainc(b, a, 1 - v)),
    quantile=_by_nearer_tail(
        lambda a, b, p: _special().betaincinv(a, b, p), lambda a, b, q: 1 - _special().betaincinv(b, a, q)
    ),
    low=0,
    high=1,
    slow=True,
)


def _counts(cumulants: Formula, up_to: Formula, greatest: Formula) -> dict[str, Any]:
    """The bounds, window and quantile of a bell-shaped count, from its first four cumulants and its CDF."""

    def window(*parameters: Any) -> tuple[Any, Any]:
        mean, variance, _, _ = cumulants(*parameters)
        reach = 14 * np.sqrt(variance) + 40
        return np.maximum(np.floor(mean - reach), 0), np.minimum(np.ceil(mean + reach), greatest(*parameters))

    def quantile(below: Any, above: Any, *parameters: Any) -> Any:
        below, *spread = np.broadcast_arrays(below, *parameters)
        (low, high), (mean, variance, third, fourth) = window(*spread), cumulants(*spread)
        # For a wide law the Cornish–Fisher expansion is as good as a search, and far quicker.
        z, sd, skew = NORMAL.quantile(below, above), np.sqrt(variance), third / variance
        bend = (z * z - 3) * fourth / variance / 24 - (2 * z * z - 5) * skew**2 / 36
        values = np.clip(np.round(mean + sd * z + (z * z - 1) * skew / 6 + z * bend / sd), low, high)
        rows = np.flatnonzero(variance < _WIDE)
        if len(rows) and not any(map(np.ndim, parameters)):
            return low + np.searchsorted(up_to(np.arange(low[0], high[0]), *parameters), below)
        values[rows] = high[rows]
        while len(rows := rows[low[rows] < values[rows]]):
            middle = np.floor((low[rows] + values[rows]) / 2)
            enough = up_to(middle, *(parameter[rows] for parameter in spread)) >= below[rows]
            values[rows[enough]], low[rows[~enough]] = middle[enough], middle[~enough] + 1
        return values

    return {
        "bounds": lambda *given: (0, greatest(*given)),
        "window": window,
        "quantile": quantile,
        "slow": True,
    }


def _binomial_cumulants(n: Any, p: Any) -> tuple[Any, ...]:
    variance = n * p * (1 - p)
    return n * p, variance, variance * (1 - 2 * p), variance * (1 - 6 * p * (1 - p))


def _binomial_mass(k: Any, n: Any, p: Any) -> Any:
    special = _special()
    log_ways = -special.betaln(k + 1, n - k + 1) - np.log1p(n)
    return np.exp(log_ways + special.xlogy(k, p) + special.xlog1py(n - k, -p))


def _equally_likely_moment(order: int, a: Any, b: Any) -> Any:
    from_zero = _from_factorial(lambda j, top: _rising(top - j + 1, j) / (j + 1))
    if order < 0:
        raise NoClosedForm
    return sum(from_zero(j, b - a) * a ** (order - j) * math.comb(order, j) for j in range(order + 1))


BINOMIAL = Discrete(
    moment=_from_factorial(lambda j, n, p: _rising(n - j + 1, j) * p**j),
    allows=lambda n, p: (n >= 0) & (n < 1e18) & (p >= 0) & (p <= 1),
    draw=lambda generator, size, n, p: generator.binomial(np.asarray(n).astype(np.int64), p, size),
    density=_binomial_mass,
    exact_mass=lambda k, n, p: comb(int(n), k) * p**k * (1 - p) ** int(n - k),
    **_counts(_binomial_cumulants, lambda k, n, p: _special().betainc(n - k, k + 1, 1 - p), lambda n, p: n),
)
POISSON = Discrete(
    moment=_from_factorial(lambda j, mean: mean**j),
    allows=lambda mean: mean >= 0,
    draw=lambda generator, size, mean: generator.poisson(np.minimum(mean, 1e18), size),
    density=lambda k, mean: np.exp(_special().xlogy(k, mean) - mean - _special().gammaln(k + 1)),
    **_counts(
        lambda mean: (mean,) * 4, lambda k, mean: _special().gammaincc(k + 1, mean), lambda _: math.inf
    ),
)
GEOMETRIC = Discrete(
    moment=_from_factorial(lambda j, p: (1 - p) ** (j - 1) / p**j * math.factorial(j) if j else 1),
    allows=lambda p: (p > 0) & (p <= 1),
    draw=lambda generator, size, p: generator.geometric(p, size),
    density=lambda k, p: p * np.exp(_special().xlog1py(k - 1, -p)),
    quantile=lambda below, above, p: 1 + np.floor(np.log(above) / np.log1p(-p)),
    bounds=lambda p: (1, math.inf),
    window=lambda p: (1.0, 2 + np.ceil(-70 / np.log1p(-p))),
)
EQUALLY_LIKELY = Discrete(
    moment=_equally_likely_moment,
    allows=lambda a, b: a <= b,
    draw=lambda generator, size, a, b: a + np.floor(generator.random(size) * (b - a + 1)),
    density=lambda k, a, b: np.ones_like(k) / (b - a + 1),
    quantile=lambda below, above, a, b: np.minimum(a + np.floor(below * (b - a + 1)), b),
    bounds=lambda a, b: (a, b),
    window=lambda a, b: (a, b),
    exact_mass=lambda k, a, b: 1 / (b - a + 1),
)
# The position of a row in a table. Its parameters are the rows' probabilities.
POSITION = Discrete(
    moment=lambda order, *chances: sum(chance * k**order for k, chance in enumerate(chances)),
    draw=lambda generator, size, *chances: generator.choice(len(chances), size, p=chances),
    density=lambda k, *chances: np.array(chances)[k.astype(np.intp)],
    quantile=lambda below, above, *chances: np.searchsorted(np.cumsum(chances)[:-1], below) * 1.0,
    bounds=lambda *chances: (0, len(chances) - 1),
    window=lambda *chances: (0.0, len(chances) - 1.0),
    exact_mass=lambda k, *chances: chances[k],
)
