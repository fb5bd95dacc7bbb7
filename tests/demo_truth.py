"""Each demo's distribution as weighted points, and least squares on them, with none of the app's code."""

import itertools
import re

import numpy as np
from numpy.polynomial import Polynomial, hermite_e, legendre
from scipy.special import roots_genlaguerre

DEGREES = {"mean": 0, "llse": 1, "qlse": 2}


class Truth:
    def __init__(self, x, y, weights=1.0):
        self.x, self.y, weights = (np.ravel(a).astype(float) for a in np.broadcast_arrays(x, y, weights))
        self.weights = weights / weights.sum()

    def mean(self, values):
        return float(self.weights @ values)

    def cov(self, u, v):
        return self.mean((u - self.mean(u)) * (v - self.mean(v)))

    def polynomial(self, degree):
        return Polynomial.fit(self.x, self.y, degree, w=np.sqrt(self.weights))

    def fit(self, key):
        if key != "mmse":
            return self.polynomial(DEGREES[key])
        values, groups = np.unique(self.x, return_inverse=True)
        means = np.bincount(groups, self.weights * self.y) / np.bincount(groups, self.weights)
        return lambda x: np.interp(x, values, means)

    def line(self):
        return self.polynomial(1).convert().coef

    def error(self, fit):
        return self.y - (self.fit(fit) if isinstance(fit, str) else fit)(self.x)

    def mse(self, fit):
        return self.mean(self.error(fit) ** 2)

    def least_absolute_line(self):
        """Some best line passes through two of the points."""
        pairs = itertools.combinations(range(len(self.x)), 2)
        lines = (Polynomial.fit(self.x[[*pair]], self.y[[*pair]], 1).convert() for pair in pairs)
        return min(lines, key=lambda line: self.mean(np.abs(self.error(line))))

    def moved(self, index, y):
        return Truth(self.x, np.where(np.arange(len(self.x)) == index, y, self.y), self.weights)


def _nodes(low, high, count=40):
    at, weights = legendre.leggauss(count)
    return low + (high - low) * (at + 1) / 2, weights


def _midpoints(low, high, count=6000):
    return low + (high - low) * (np.arange(count) + 0.5) / count


def _noisy(x, weights, centre, sd):
    """Y is Normal about a function of X."""
    z, chances = hermite_e.hermegauss(5)
    return Truth(x[:, None], centre(x)[:, None] + sd * z, np.outer(weights, chances))


def gaussian(sd_x, slope, noise):
    z, weights = hermite_e.hermegauss(9)
    return _noisy(sd_x * z, weights, lambda x: slope * x, noise)


def channel(alpha, sigma):
    (y, p), (z, q) = hermite_e.hermegauss(5), hermite_e.hermegauss(5)
    return Truth(alpha * y[:, None] + sigma * z, y[:, None], np.outer(p, q))


def curve(function):
    x, weights = _nodes(0, 1)
    return Truth(x, function(x), weights)


def table(*rows):
    return Truth(*np.array(rows).T)


def _polygon():
    x, (share, weights) = _midpoints(0, 6)[:, None], _nodes(0, 1, 3)
    low, high = np.interp(x, [0, 3, 6], [0, 0, 4]), np.interp(x, [0, 1.5, 4, 6], [0, 4.5, 5, 4])
    return Truth(x, low + share * (high - low), (high - low) * weights)


def _square_of_a_sum():
    x, weights = _nodes(0, 1, 8)
    return Truth(x[:, None], (x + 2 * x[:, None]) ** 2, np.outer(weights, weights))


def _waiting_times():
    """The total is Gamma(3), and one part's share of it has the density 2(1 - s)."""
    (x, p), (share, q) = roots_genlaguerre(12, 2), _nodes(0, 1, 6)
    return Truth(x[:, None], x[:, None] * share, np.outer(p, q * (1 - share)))


def _dice():
    throws = np.array(list(itertools.product(range(1, 7), repeat=3)))
    return Truth(throws.sum(axis=1), throws[:, 0])


def _bit():
    x, y = _midpoints(-7, 7)[:, None], np.array([-1, 1])
    return Truth(x, y, np.exp(-(((x - y) / 0.7) ** 2) / 2))


def _flipped():
    x = _midpoints(-8, 8, 6400)
    return Truth(x, np.where(np.abs(x) < 1, -x, x), np.exp(-(x**2) / 2))


_REGRESSION = _noisy(*_nodes(0, 4), lambda x: 1 + x / 2, 1)
# By demo, the law of each step that has one; a step not listed keeps the one before.
_LAWS = {
    "noisy-channel": {1: channel(2, 2), 3: channel(2, 0.6), 4: channel(2, 8)},
    "parabola": {1: curve(lambda x: x + 3 * x**2)},
    "uncorrelated": {3: Truth([-1, 0, 1], [0, 1, 0])},
    "regression-converges": {1: _REGRESSION},
    "online": {1: _REGRESSION},
    "overfitting": {1: _noisy(*_nodes(0, 6), lambda x: 2 * np.sin(x), 0.5)},
    "conditional-expectation": {
        1: table((0, 0, 2), (0, 2, 1), (1, 1, 1), (1, 4, 2), (2, 1, 1), (2, 3, 1)),
        2: _polygon(),
    },
    "properties": {
        1: table((1, 0, 2), (1, 2, 1), (2, 1, 1), (2, 4, 2), (3, 2, 1), (3, 5, 1)),
        2: Truth([[1], [2], [3]], [0, 0, 1, 5]),
        3: _square_of_a_sum(),
    },
    "symmetry": {1: _waiting_times(), 3: _dice()},
    "llse-vs-mmse": {
        1: Truth([-1, 0, 1], [1, 0, 1]),
        2: _bit(),
        3: Truth([0, 0, 1, 1, 2, 2, 3, 3], [0, 2, 6, 8, 3, 7, 5, 7]),
    },
    "gaussian": {1: gaussian(1, 0.7, 0.51**0.5), 3: _flipped()},
    "hilbert-space": {1: table((-1, 2, 1), (0, 0.5, 2), (2, 3, 1)), 2: curve(lambda x: np.sin(4 * x))},
}


def law(demo, number):
    return _LAWS[demo][max(step for step in _LAWS[demo] if step <= number)]


def truth(demo, number, scene):
    """What the step's fits are fitted to: its law, or the rows of its table."""
    if scene.model and not scene.table.size:
        return law(demo, number)
    count = scene.experiment.arrived if scene.experiment.name == "online" else scene.table.size
    names = scene.variables.x_name, scene.variables.y_name
    return Truth(*(scene.table.cells(scene.table.index(name), np.arange(count)) for name in names))


def read_number(text):
    """A printed number, and how far rounding can have moved it."""
    figures, _, power = text.replace("−", "-").replace(",", "").partition("×10")
    scale = 10.0 ** int(power.translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")) or 0)
    value = float(figures) * scale
    # Fewer than three figures means that no more are needed.
    last_place = min(10.0 ** -len(figures.partition(".")[2]) * scale, abs(value) / 100)
    return value, 0.501 * last_place + 1e-9


def read_terms(text):
    """A printed equation, as the number before each of its letters."""
    terms = {}
    for term in re.split(r" (?=[+−] )", text.replace("\xa0", " ")):
        figures, letter, rest = term.replace(" ", "").lstrip("+").partition("X")
        terms[letter + rest] = read_number(figures if figures.strip("−") else figures + "1")
    return terms
