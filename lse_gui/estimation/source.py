"""What a joint law must supply to be estimated from: inner products, and its conditional mean."""

from dataclasses import dataclass
from functools import cache
from itertools import combinations_with_replacement
from typing import Literal, Protocol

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


@dataclass(frozen=True, eq=False)
class Gram:
    """The inner products E[UV] among `monomials(observations, degree)` followed by the targets."""

    # Square and symmetric, of gmpy2.mpq. A float converts to one without loss.
    products: Rationals
    # How far a product may be off, as a share of the two standard deviations. Zero means exact.
    error: float = 0.0
    # Positions of monomials known to be combinations of earlier ones. Exact products need not say.
    redundant: frozenset[int] = frozenset()


class ConditionalMean(Protocol):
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


class Source(Protocol):
    """A joint law of observations and targets. Both methods raise `Undefined` with the reason."""

    def gram(self, degree: int) -> Gram: ...

    def conditional_mean(self) -> ConditionalMean: ...
