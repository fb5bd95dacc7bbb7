"""The joint law of chosen observations and targets. Each question goes to the most exact engine that can."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from lse_gui.arrays import Floats
from lse_gui.caching import cached_property
from lse_gui.errors import InputError, Undefined
from lse_gui.estimation.exact import as_float, floats, root
from lse_gui.estimation.source import Gram
from lse_gui.laws.conditional import conditional_mean
from lse_gui.laws.draws import NoClosedForm
from lse_gui.laws.expression import LARGEST
from lse_gui.laws.finite import Atoms, MeanTable, atoms_of
from lse_gui.laws.gaussian import JointGaussian
from lse_gui.laws.integrals import Integrals
from lse_gui.laws.means import ModelMean, position_among
from lse_gui.laws.moments import PolynomialMoments
from lse_gui.laws.operations import quietly
from lse_gui.laws.picture import Picture, Slice, atoms_among, frame, padded, picture_of, slice_of
from lse_gui.laws.slices import Slices
from lse_gui.laws.system import System, on_atoms
from lse_gui.laws.typed import expression_of

_ONLY_MOMENTS = "Moments gives only means and covariances, which do not determine {}."
_MOST_VALUES = 2000

T = TypeVar("T")


class Nodes(NamedTuple):
    x: Floats  # (points, observations)
    y: Floats  # (points, targets)
    weights: Floats  # sum to 1


def _if_possible(attempt: Callable[[], T]) -> T | None:
    try:
        return attempt()
    except NoClosedForm:
        return None


class Law:
    """A `Source`. Work is done when first asked for, and kept."""

    def __init__(self, system: System, quick: bool = False) -> None:
        self._system, self.quick = system, quick
        self._grams: dict[int, Gram] = {}
        self._alone: dict[int, Law] = {}

    @quietly
    def gram(self, degree: int) -> Gram:
        if degree not in self._grams:
            gram = self._best_gram(degree)
            if max(gram.products.diagonal()[-len(self._system.y) :]) > LARGEST:
                raise Undefined("The target's mean square is too large to compute with.")
            self._grams[degree] = gram
        return self._grams[degree]

    def conditional_mean(self) -> ModelMean:
        return self._conditional_mean

    def alone(self, output: int) -> "Law":
        """The law of one observation or target, whose moments may exist though those of the rest do not."""
        if output not in self._alone:
            system = self._system
            one, name = (system.outputs[output],), system.names[output]
            self._alone[output] = Law(System(one, one, (name, name), system.weight), self.quick)
        return self._alone[output]

    def atoms(self) -> Atoms | None:
        """The exact outcomes of a finite law. None if they are infinite in number, too many or irrational."""
        return self._atoms

    def mean_table(self) -> MeanTable | None:
        """The exact table of conditional means, wherever there are `atoms`."""
        return self._atoms.table if self._atoms else None

    def with_function(self, text: str, names: Sequence[str]) -> "Law":
        """This law with a further target: a typed formula, in which each of the names means X."""
        system = self._system
        function = expression_of(text, dict.fromkeys(names, system.x[0]))
        return Law(replace(system, y=(*system.y, function), names=(*system.names, f"({text})")), self.quick)

    @quietly
    def nodes(self, even: bool = False) -> Nodes:
        """Weighted points whose sums stand for expectations: of smooth functions or, if `even`, of any."""
        if self._atoms:
            return Nodes(floats(self._atoms.x), floats(self._atoms.y), floats(self._atoms.probabilities))
        integrals, count = self._integrals, len(self._system.x)
        cloud = integrals.cloud(
            integrals.quadrature.lattice_rule(20_000 if self.quick else 500_000)
            if even
            else integrals.quadrature.rule(*((3000, 65) if self.quick else (40_000, 1025)))
        )
        kept = (cloud.weights > 1e-30) & np.isfinite(cloud.outputs).all(axis=1)
        return Nodes(cloud.outputs[kept, :count], cloud.outputs[kept, count:], cloud.weights[kept])

    @quietly
    def x_values(self) -> Floats | None:
        """The values of a discrete X in order. Of an endless list, those within the picture."""
        if self._system.unspecified or len(self._system.x) > 1:
            return None
        if self._atoms:
            return floats(self._atoms.table.x[:, 0])
        with suppress(Undefined):
            cloud = self._integrals.fine
            if cloud.weights[~on_atoms(self._system.x, cloud.points.values, len(cloud.weights))].sum() < 1e-9:
                x, masses = atoms_among(cloud.outputs[:, :1], cloud.weights).T
                low, high = frame(x, masses)
                values = x if len(x) <= 30 else x[(low <= x) & (x <= high)]
                return values if len(values) <= _MOST_VALUES else None
        return None

    @quietly
    def picture(self) -> Picture:
        self._require_pair()
        if self._system.unspecified:
            means, squares = self.gram(1).products[0, 1:], self.gram(1).products.diagonal()[1:]
            reaches = [(as_float(m), 3 * root(s - m * m)) for m, s in zip(means, squares, strict=True)]
            x_range, y_range = (padded(mean - reach, mean + reach) for mean, reach in reaches)
            return Picture(x_range, y_range)
        cells = 64 if self.quick else 160
        if self._atoms:
            atoms = np.column_stack(self.nodes())
            return picture_of(atoms[:, :2], atoms[:, 2], atoms, np.zeros(len(atoms), bool), cells, whole=True)
        integrals, outputs = self._integrals, self._system.outputs
        even = integrals.cloud(integrals.quadrature.lattice_rule(20_000 if self.quick else 500_000))
        finite = np.asarray(np.isfinite(even.outputs).all(axis=1))
        spread, atoms = ~on_atoms(outputs, even.points.values, len(finite)), np.empty((0, 3))
        if not spread.all():
            fine = integrals.fine
            atomic = on_atoms(outputs, fine.points.values, len(fine.weights))
            atoms = atoms_among(fine.outputs[atomic], fine.weights[atomic])
        return picture_of(
            even.outputs[finite], even.weights[finite], atoms, spread[finite], cells, whole=False
        )

    @quietly
    def slice(self, x: float) -> Slice:
        """The law of Y given X = x. Raises `Undefined` if X cannot take that value."""
        self._require_pair()
        parts = self._given(x)
        if not sum(len(weights) for _, weights in parts):
            raise Undefined(f"{self._system.names[0]} cannot take the value {x:g}.")
        y, weights = (np.concatenate(column) for column in zip(*parts, strict=True))
        return slice_of(y[np.isfinite(y)], weights[np.isfinite(y)], listed=self._atoms is not None)

    def _given(self, x: float) -> list[tuple[Floats, Floats]]:
        """Values of Y and their weights, for the outcomes with X = x."""
        at = np.array([[x]], float)
        if self._atoms:
            nodes = self.nodes()
            rows = position_among(at, nodes.x) == 0
            return [(nodes.y[rows, 0], nodes.weights[rows])]
        integrals, budget = self._integrals, 8000 if self.quick else 100_000
        system, found = integrals.system, []
        if not self._slices.counts and on_atoms(system.x, integrals.pilot.values, len(integrals.pilot)).any():
            points = integrals.cloud(integrals.quadrature.lattice_rule(4 * budget)).points
            rows = on_atoms(system.x, points.values, len(points)) & (
                position_among(at, points.of(system.x)) == 0
            )
            found = [points.take(rows)] if rows.any() else []
        if not found and not self._slices.quadratures:  # X cannot be solved for, so its neighbours stand in
            points = integrals.cloud(integrals.quadrature.lattice_rule(4 * budget)).points
            observed = points.of(system.x)[:, 0]
            found = [points.take(np.abs(observed - x) < np.std(observed) / 100)]
        parts = found or self._slices.evenly(x, budget)
        return [(points.of(system.y)[:, 0], points.weights) for points in parts]

    def _require_pair(self) -> None:
        if len(self._system.outputs) != 2:
            raise InputError("This needs one observation and one target.")

    def _best_gram(self, degree: int) -> Gram:
        if self._gaussian:
            return self._gaussian.gram(degree)
        # Multiplying out is tried first where it is sure to be quicker than summing over many atoms.
        engines = [self._atoms, self._polynomial]
        for engine in engines[::-1] if self._atoms and len(self._atoms.x) > 500 else engines:
            with suppress(NoClosedForm):
                if engine and ((gram := engine.gram(degree)).exact or not self._atoms):
                    return gram
        return self._integrals.gram(degree)

    @cached_property
    @quietly
    def _conditional_mean(self) -> ModelMean:
        if self._system.unspecified:
            raise Undefined(_ONLY_MOMENTS.format("the conditional mean"))
        products = self.gram(0).products
        for engine in (self._atoms, self._gaussian, self._polynomial):
            with suppress(NoClosedForm):
                if engine:
                    return engine.conditional_mean()
        variances = floats(products.diagonal()[1:] - products[0, 1:] ** 2)
        return conditional_mean(self._integrals, self._slices, variances)

    @cached_property
    def _atoms(self) -> Atoms | None:
        return _if_possible(lambda: atoms_of(self._system, 1000 if self.quick else 60_000))

    @cached_property
    def _polynomial(self) -> PolynomialMoments | None:
        system, allowance = self._system, 300_000 * min(3, len(self._system.outputs) // 2)
        if self.quick and not system.unspecified:
            # Integration slows down with many draws too, so multiplying out is given longer.
            allowance = min(allowance, 700 * max(3, len(system.draws)) ** 2)
        return _if_possible(lambda: PolynomialMoments(system, allowance))

    @cached_property
    def _gaussian(self) -> JointGaussian | None:
        polynomial = None if self._atoms else self._polynomial
        if polynomial is None:
            return None
        return _if_possible(lambda: JointGaussian(self._system, polynomial.gaussian_gram()))

    @cached_property
    def _integrals(self) -> Integrals:
        if self._system.unspecified:
            raise Undefined(_ONLY_MOMENTS.format("the whole law"))
        system = self._system
        if self._gaussian and len(system.draws) > len(system.outputs):
            with suppress(InputError):
                system = self._gaussian.simplified()
        return Integrals(system, self.quick)

    @cached_property
    def _slices(self) -> Slices:
        return Slices(self._integrals)
