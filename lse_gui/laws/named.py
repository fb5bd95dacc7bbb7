"""The laws of one variable, each written as a formula in standard draws."""

from collections.abc import Callable
from dataclasses import dataclass

from lse_gui.laws import families
from lse_gui.laws.draws import Draw
from lse_gui.laws.expression import ONE, Expr, apply

# Beyond this, floats cannot tell neighbouring whole numbers apart.
_LARGEST_COUNT = 10**15


@dataclass(frozen=True)
class NamedLaw:
    arguments: str
    description: str
    build: Callable[..., Expr]
    # What must hold of the arguments: a formula that is 1 when it does, for each complaint.
    demands: Callable[..., dict[str, Expr]] = lambda *arguments: {}


def _positive(**arguments: Expr) -> dict[str, Expr]:
    return {f"{name} must be positive": apply(">", value, 0) for name, value in arguments.items()}


def _not_negative(**arguments: Expr) -> dict[str, Expr]:
    return {f"{name} cannot be negative": apply(">=", value, 0) for name, value in arguments.items()}


def _whole(**arguments: Expr) -> dict[str, Expr]:
    demands = {}
    for name, value in arguments.items():
        demands[f"{name} must be a whole number"] = apply("==", value, apply("floor", value))
        demands[f"{name} cannot exceed 10^15 in size"] = apply("<=", apply("abs", value), _LARGEST_COUNT)
    return demands


def _probability(p: Expr) -> dict[str, Expr]:
    return {"p must be between 0 and 1": apply(">=", p, 0) * apply("<=", p, 1)}


def _ordered(a: Expr, b: Expr) -> dict[str, Expr]:
    return {"a cannot be greater than b": apply("<=", a, b)}


def _choice(*values: Expr) -> Expr:
    return apply("pick", Draw(families.POSITION, *[ONE / len(values)] * len(values)), *values)


NAMED_LAWS = {
    "Normal": NamedLaw(
        "mean, sd",
        "The bell curve. The second argument is the standard deviation, not the variance.",
        lambda mean, sd: mean + sd * Draw(families.NORMAL),
        lambda mean, sd: _not_negative(sd=sd),
    ),
    "Uniform": NamedLaw(
        "a, b", "Spread evenly from a to b.", lambda a, b: a + (b - a) * Draw(families.UNIFORM), _ordered
    ),
    "Exponential": NamedLaw(
        "rate",
        "A waiting time, with mean 1/rate.",
        lambda rate: Draw(families.EXPONENTIAL) / rate,
        lambda rate: _positive(rate=rate),
    ),
    "Laplace": NamedLaw(
        "mean, scale",
        "A two-sided exponential, with variance 2·scale².",
        lambda mean, scale: mean + scale * Draw(families.LAPLACE),
        lambda mean, scale: _not_negative(scale=scale),
    ),
    "Beta": NamedLaw(
        "a, b",
        "Between 0 and 1, with mean a/(a + b).",
        lambda a, b: Draw(families.BETA, a, b),
        lambda a, b: _positive(a=a, b=b),
    ),
    "Gamma": NamedLaw(
        "shape, rate",
        "Positive, with mean shape/rate.",
        lambda shape, rate: Draw(families.GAMMA, shape) / rate,
        lambda shape, rate: _positive(shape=shape, rate=rate),
    ),
    "Bernoulli": NamedLaw(
        "p", "1 with probability p, otherwise 0.", lambda p: Draw(families.BINOMIAL, ONE, p), _probability
    ),
    "Binomial": NamedLaw(
        "n, p",
        "The successes in n trials, each with probability p.",
        lambda n, p: Draw(families.BINOMIAL, n, p),
        lambda n, p: _whole(n=n) | _not_negative(n=n) | _probability(p),
    ),
    "Poisson": NamedLaw(
        "mean",
        "A count of rare events.",
        lambda mean: Draw(families.POISSON, mean),
        lambda mean: (
            _not_negative(mean=mean) | {"mean cannot exceed 10^15": apply("<=", mean, _LARGEST_COUNT)}
        ),
    ),
    "Geometric": NamedLaw(
        "p",
        "The trials up to and including the first success: 1, 2, ...",
        lambda p: Draw(families.GEOMETRIC, p),
        lambda p: _probability(p) | _positive(p=p),
    ),
    "DiscreteUniform": NamedLaw(
        "a, b",
        "Each whole number from a to b, ends included, equally likely.",
        lambda a, b: Draw(families.EQUALLY_LIKELY, a, b),
        lambda a, b: _whole(a=a, b=b) | _ordered(a, b),
    ),
    "Choice": NamedLaw("v1, v2, ...", "One of the values, each equally likely.", _choice),
}
