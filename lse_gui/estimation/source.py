"""What a joint law must supply to be estimated from: inner products, and its conditional mean."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cache
from itertools import combinations_with_replacement
from typing import Any, Literal, Protocol, runtime_checkable

from lse_gui.arrays import Floats, Rationals

# The power of each observation: (2, 1) is X₁²X₂.
Monomial = tuple[int, ...]


@cache
def monomials(observations: int, degree: int) -> tuple[Monomial, ...]:
    """Every monomial up to a degree, lowest degree first: 1, X₁, X₂, X₁², X₁X₂, X₂², ..."""
    return tuple(
        tuple(factors.count(i) for i in range(observations))
        for order in range(degree + 1)
        for factors in combinations_with_replacement(range(observations), order)
    )


def lowered(term: Monomial, variable: int) -> Monomial:
    return (*term[:variable], term[variable] - 1, *term[variable + 1 :])


def recentre(terms: tuple[Monomial, ...], centre: Rationals | list[Any]) -> list[tuple[int, int, Any]]:
    """Steps (lower, higher, shift) that turn the monomials of (v − centre) into those of v.

    Each step is `term[higher] += shift * term[lower]`. It is Horner's scheme, one variable at a time.
    """
    return [(lower, higher, centre[variable]) for lower, higher, variable in _horner_steps(terms)]


@cache
def _horner_steps(terms: tuple[Monomial, ...]) -> list[tuple[int, int, int]]:
    index = {term: i for i, term in enumerate(terms)}
    return [
        (index[lowered(term, variable)], index[term], variable)
        for variable in range(len(terms[0]))
        for done in range(max(term[variable] for term in terms))
        for term in reversed(terms)
        if term[variable] > done
    ]


@dataclass(frozen=True, eq=False)
class Gram:
    """The inner products E[UV] among `monomials(observations, degree)` followed by the targets."""

    # Square and symmetric, of gmpy2.mpq. A float converts to one without loss.
    products: Rationals
    # How far a product may be off, as a share of the two standard deviations. Zero means exact.
    error: float = 0.0
    # Positions of monomials known to be combinations of earlier ones. Exact products need not say.
    redundant: frozenset[int] = frozenset()
    # The products are exactly those of rows that differ from the true ones by float rounding.
    rounded: bool = False

    @property
    def exact(self) -> bool:
        return not (self.error or self.rounded)


class ConditionalMean(Hashable, Protocol):
    """E[Y|X], for every target at once."""

    @property
    def grouping(self) -> Literal["values", "bins", "continuous"]: ...

    @property
    def mse(self) -> Rationals:
        """E[(Y − E[Y|X])²] for each target, as gmpy2.mpq."""

    @property
    def error(self) -> float:
        """How far `mse` may be off, as a share of var(Y). Zero means exact."""

    def __call__(self, x: Floats) -> Floats:
        """From shape (points, observations) to (points, targets); NaN where X cannot take that value."""


@runtime_checkable
class Gauged(Protocol):
    """A conditional mean that is known better at some x than at others."""

    def errors_at(self, x: Floats) -> Floats:
        """How far it may be off at each of the points, as a share of sd(Y)."""


class Source(Protocol):
    """A joint law of observations and targets. Both methods raise `Undefined` with the reason."""

    def gram(self, degree: int) -> Gram: ...

    def conditional_mean(self) -> ConditionalMean: ...
