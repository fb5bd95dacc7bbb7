"""What follows from a document. The window, the command line and Python all read this."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from lse_gui.arrays import Floats
from lse_gui.caching import cached_property
from lse_gui.errors import InputError, Undefined
from lse_gui.estimation.absolute import AbsoluteFit, least_absolute
from lse_gui.estimation.bins import Bins
from lse_gui.estimation.estimates import ConditionalFit, Estimates, Fit, Moments
from lse_gui.estimation.exact import Rational, floats
from lse_gui.estimation.geometry import Geometry
from lse_gui.estimation.groups import GroupMeans
from lse_gui.estimation.parts import Rows
from lse_gui.estimation.pools import Pool
from lse_gui.model.document import Document
from lse_gui.model.estimators import ESTIMATORS
from lse_gui.model.experiments.guess import Comparison, compare
from lse_gui.model.modelling import law_of, picture_of
from lse_gui.model.numbers import subscript
from lse_gui.model.sampled import Sampled
from lse_gui.model.settings import EstimatorKey

if TYPE_CHECKING:
    from lse_gui.laws.law import Law
    from lse_gui.laws.picture import Picture

_LETTERS = re.compile(r"(?<![A-Za-z])[abcdB]?[XY]+(?![A-Za-z])|(?<![A-Za-z])x(?![A-Za-z])")
_SWAPPED = str.maketrans("XYx", "YXy")
# With more rows than this, the line of least absolute error waits for the end of a drag.
_ABSOLUTE_IN_GESTURE = 600
_LATTICE_ERROR, _PRECISE = 3e-3, 1e-7


class Analysis:
    """Each result is worked out when first asked for, so a hidden view costs nothing.

    During a gesture, `before_gesture` is the document that it began from.
    """

    def __init__(self, document: Document, before_gesture: Document | None = None) -> None:
        self.document, self.before_gesture = document, before_gesture
        self.variables, self.display = document.variables, document.display
        self.shown: list[EstimatorKey] = [key for key in ESTIMATORS if key in document.fits.shown]
        # A model that is being dragged is integrated coarsely.
        self.quick = before_gesture is not None and before_gesture.model != document.model
        self._fits: dict[EstimatorKey, Fit | Undefined] = {}

    def seen_as(self, document: Document) -> Analysis:
        """These results, for a document that differs from this one's only in its ranges or cameras."""
        other = copy(self)
        other.document, other.display = document, document.display
        return other

    # The source

    @cached_property
    def sampled(self) -> Sampled | None:
        """The rows, unless the source is a model itself."""
        if self.document.model is not None and not self.document.uses_draws:
            return None
        return Sampled.of(self.document, self._top_degree, self.before_gesture)

    @property
    def law(self) -> Law:
        return law_of(self.document.model, self.variables.x, self.variables.y, self.quick)

    @property
    def shown_law(self) -> Law:
        """The law of just the two variables on the axes."""
        return law_of(self.document.model, (self.variables.x_name,), (self.variables.y_name,), self.quick)

    @cached_property
    def picture(self) -> Picture | None:
        with suppress(Undefined, InputError):
            return None if self.document.model is None else picture_of(self.shown_law)
        return None

    @cached_property
    def truth(self) -> Analysis | None:
        """The model's own analysis, when this one is of samples drawn from it."""
        document = self.document
        return (
            Analysis(document.with_experiment(name="none"), self.before_gesture)
            if document.uses_draws
            else None
        )

    def weighted_points(self) -> Iterator[Rows]:
        """Every row, or the nodes that stand for a model, some at a time."""
        if self.sampled:
            return (part.rows() for part in self.sampled.samples.pool.parts())
        return iter([Rows(*self.law.nodes(even=True))])

    def typical_points(self, most: int) -> Rows:
        """Points to draw: every row if there are few, else a fair choice."""
        if self.sampled:
            step = -(-self.sampled.count // most)
            pieces = [part.every(step)[:2] for part in self.sampled.samples.pool.parts()]
            return Rows(*(np.concatenate(side) for side in zip(*pieces, strict=True)))
        return self.atoms(most) or _drawn_from(self.law, most)

    def atoms(self, most: int) -> Rows | None:
        """The source as weighted points, if it is exactly that and there are not too many."""
        if self.sampled:
            return self.sampled.samples.pool.rows() if 0 < self.sampled.count <= most else None
        atoms = self.law.atoms()
        return (
            Rows(*map(floats, (atoms.x, atoms.y, atoms.probabilities)))
            if atoms and len(atoms.x) <= most
            else None
        )

    # The fits

    @cached_property
    def estimates(self) -> Estimates:
        return Estimates(
            self.sampled.samples if self.sampled else self.law, len(self.variables.x), len(self.variables.y)
        )

    def fit(self, key: EstimatorKey) -> Fit | Undefined:
        """The fit, or the reason that there is none."""
        if key not in self._fits:
            try:
                self._fits[key] = self._fit(key)
            except (Undefined, InputError) as reason:
                self._fits[key] = Undefined(str(reason))
        return self._fits[key]

    def require(self, key: EstimatorKey) -> Fit:
        fit = self.fit(key)
        if isinstance(fit, Undefined):
            raise Undefined(str(fit))
        return fit

    @cached_property
    def fits(self) -> dict[EstimatorKey, Fit]:
        """The fits that are switched on and exist."""
        return {key: fit for key in self.shown if isinstance(fit := self.fit(key), Fit)}

    @cached_property
    def fits_uncertainty(self) -> float:
        """That of the least certain fit on show."""
        return max((fit.uncertainty for fit in self.fits.values()), default=0)

    @cached_property
    def moments(self) -> Moments | None:
        """Of the observations and then the targets."""
        with suppress(Undefined, InputError):
            return None if self.has_text_x else self.estimates.moments
        return None

    @cached_property
    def variance(self) -> Rational:
        """Of the shown target. Raises `Undefined`."""
        try:
            return self.estimates.target_moments.covariance.diagonal()[self.variables.shown_y]
        except InputError as reason:
            raise Undefined(str(reason)) from None

    @cached_property
    def geometry(self) -> Geometry:
        """The shown target and its fits as vectors. Raises `Undefined`."""
        _ = self.variance
        conditional = self.fits.get("mmse")
        assert conditional is None or isinstance(conditional, ConditionalFit)
        degree = max([int(self.moments is not None), *(self.degree_of(key) or 0 for key in self.fits)])
        return Geometry(self.estimates, self.variables.shown_y, degree, conditional)

    @cached_property
    def polynomial_like_mmse(self) -> EstimatorKey | None:
        """The simplest shown polynomial that a continuous E[Y|X] is, if a precise integral says so."""
        fit = self.fits.get("mmse")
        if (
            not isinstance(fit, ConditionalFit)
            or fit.means.grouping != "continuous"
            or fit.uncertainty > _PRECISE
        ):
            return None
        return next((key for key in self.fits if key != "mmse" and self.coincide(key, "mmse")), None)

    def coincide(self, first: EstimatorKey, second: EstimatorKey) -> bool:
        """Whether two shown fits are the same random variable."""
        one, other, target = self.fits[first], self.fits[second], self.variables.shown_y
        doubt = (1e-6 + one.uncertainty + other.uncertainty) * one.variances[target]
        if abs(one.errors[target] - other.errors[target]) > doubt:
            return False
        return self.geometry.is_zero(self.geometry.vector(one) - self.geometry.vector(other))

    @cached_property
    def guess_or_reason(self) -> Comparison | str:
        try:
            return compare(self)
        except (Undefined, InputError) as reason:
            return str(reason)

    @property
    def guess(self) -> Comparison | None:
        found = self.guess_or_reason if self.document.experiment.name == "guess" else None
        return found if isinstance(found, Comparison) else None

    @cached_property
    def absolute(self) -> AbsoluteFit | None:
        """The median and the line of least absolute error, while that experiment runs."""
        with suppress(Undefined):
            if self.document.experiment.name == "absolute":
                big = self.before_gesture and (not self.sampled or self.sampled.count > _ABSOLUTE_IN_GESTURE)
                return (
                    Analysis(self.before_gesture).absolute
                    if big and self.before_gesture
                    else self.fit_absolute()
                )
        return None

    def fit_absolute(self) -> AbsoluteFit:
        self.require("llse" if self.has_text_x else "mean")
        return _absolute(self.sampled.samples.pool if self.sampled else self.law, self.variables.shown_y)

    @property
    def absolute_uncertainty(self) -> float:
        """How far those fits may be off, as a share of sd(Y)."""
        return 0.0 if self.sampled or self.law.atoms() else _LATTICE_ERROR

    # Places and sizes

    @property
    def x_index(self) -> int:
        """Where the shown observation stands among the moments."""
        return self.variables.shown_x

    @property
    def y_index(self) -> int:
        return len(self.variables.x) + self.variables.shown_y

    @cached_property
    def dust(self) -> float:
        return self.estimates.dust(self.variables.shown_y)

    @cached_property
    def extent(self) -> Floats | None:
        """The range of each observation and then each target, shaped (2, variables)."""
        if self.sampled:
            return self.sampled.samples.extent if self.sampled.count else None
        count = len(self.variables.x) + len(self.variables.y)
        extent = np.tile([[-1.0], [1.0]], count)
        if self.moments:
            extent = floats(self.moments.means) + 3 * extent * [self.moments.sd(i) for i in range(count)]
        if self.picture:
            extent[:, self.x_index], extent[:, self.y_index] = self.picture.x_range, self.picture.y_range
        return extent

    @property
    def bins(self) -> Bins | None:
        return self.sampled.samples.bins if self.sampled else None

    @cached_property
    def has_text_x(self) -> bool:
        return any(self.document.axis(name).kind == "text" for name in self.variables.x)

    @property
    def prediction_point(self) -> Floats | None:
        at = self.display.predict_at
        return np.array(at) if at and len(at) == len(self.variables.x) else None

    def x_values(self) -> Floats:
        """The values of a single discrete X, in order; none for any other."""
        return self.values_of(self.fits.get("mmse"))

    def values_of(self, fit: Fit | None) -> Floats:
        if not isinstance(fit, ConditionalFit) or fit.means.grouping != "values" or self.document.is_vector:
            return np.empty(0)
        return fit.means.spans()[0] if isinstance(fit.means, GroupMeans) else _x_values(self.law)

    def nearest_possible_x(self, x: float) -> float:
        """The nearest value that a discrete X takes; x itself if X is continuous or x is far from all."""
        values = self.x_values()
        if len(values) < 2:
            return x
        nearest = float(values[np.abs(values - x).argmin()])
        return nearest if self.has_text_x or abs(nearest - x) <= np.diff(values).min() / 2 else x

    def extrapolates(self, x: Floats) -> bool:
        """Whether a point lies outside the range of the samples in any observation."""
        if not self.sampled or self.extent is None:
            return False
        low, high = self.extent[:, : len(x)]
        if self.bins and self.document.fits.round_x:
            low, high = np.array([[self.bins.low], [self.bins.high]])
        return bool(((x < low) | (x > high)).any())

    def degree_of(self, key: EstimatorKey) -> int | None:
        return ESTIMATORS[key].degree(self.document.fits)

    # Words

    @property
    def hides_answers(self) -> bool:
        return self.document.experiment.name == "guess" and self.document.experiment.hide_answers

    def symbol(self, key: EstimatorKey) -> str:
        binned = key == "mmse" and self.bins is not None and not self.document.fits.round_x
        return "E[Y | bin of X]" if binned else ESTIMATORS[key].symbol

    def say(self, text: str) -> str:
        """The app's own words in the chosen lettering. Put users' names in afterwards."""
        if not self.display.swap_letters:
            return text
        return _LETTERS.sub(lambda letters: letters[0].translate(_SWAPPED), text)

    def letter(self, letter: str, index: int | None = None) -> str:
        """For "X" or "Y": how one of those variables is written, by default the one on the axes."""
        names, index = self._among(letter, index)
        return self.say(letter) + (subscript(index + 1) if len(names) > 1 else "")

    def _among(self, letter: str, index: int | None) -> tuple[tuple[str, ...], int]:
        chosen = self.variables
        names, shown = (chosen.x, chosen.shown_x) if letter == "X" else (chosen.y, chosen.shown_y)
        return names, shown if index is None else index

    def axis_title(self, letter: str, index: int | None = None) -> str:
        """The letter, and the variable that it stands for."""
        names, index = self._among(letter, index)
        column, symbol = self.document.axis(names[index]), self.letter(letter, index)
        if column.name.upper() in (own := letter if self.sampled else self.say(letter), f"{own}{index + 1}"):
            return symbol + column.unit_suffix
        return (
            f"{symbol} (the model's {column.name})"
            if column.name.upper() in ("X", "Y") and not self.sampled
            else f"{symbol} = {column.name}"
        ) + column.unit_suffix

    @property
    def _top_degree(self) -> int:
        """With one observation it is at least 2, so that the QLSE's switch needs no pass over the rows."""
        return 1 if self.document.is_vector else max([2, *(self.degree_of(key) or 0 for key in self.shown)])

    def _fit(self, key: EstimatorKey) -> Fit:
        degree = self.degree_of(key)
        if degree is None:
            if (
                self.sampled
                and self.document.is_vector
                and self.sampled.count
                and not self.sampled.is_discrete(self.document)
            ):
                raise Undefined(
                    "The observations are not discrete, so the mean at each value would only repeat the rows."
                )
            return self.estimates.conditional
        if degree and self.has_text_x:
            raise Undefined("Text has no powers, so only the mean in each group is defined.")
        return self.estimates.polynomial(degree, self.document.fits.intercept or key != "polynomial")


def analyse(document: Document, before_gesture: Document | None = None) -> Analysis:
    return Analysis(document, before_gesture)


@lru_cache(8)
def _x_values(law: Law) -> Floats:
    values = law.x_values()
    return np.empty(0) if values is None else values


@lru_cache(4)
def _drawn_from(law: Law, count: int) -> Rows:
    x, y, weights = law.nodes()
    some = np.random.default_rng(0).choice(len(x), count, p=weights / weights.sum())
    return Rows(x[some], y[some])


@lru_cache(2)
def _absolute(source: Pool | Law, target: int) -> AbsoluteFit:
    x, y, weights = source.rows() if isinstance(source, Pool) else source.nodes(even=True)
    return least_absolute(x[:, 0], y[:, target], weights)
