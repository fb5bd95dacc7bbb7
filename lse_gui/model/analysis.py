"""What follows from a document. The window, the command line and Python all read this."""

import re
from contextlib import suppress
from functools import cached_property

import numpy as np

from lse_gui.arrays import Floats
from lse_gui.errors import Undefined
from lse_gui.estimation.bins import Bins
from lse_gui.estimation.estimates import ConditionalFit, Estimates, Fit, Moments
from lse_gui.estimation.geometry import Geometry, dust
from lse_gui.estimation.groups import GroupMeans
from lse_gui.estimation.pools import Rows
from lse_gui.model.document import Document
from lse_gui.model.estimators import ESTIMATORS
from lse_gui.model.numbers import subscript
from lse_gui.model.sampled import Sampled
from lse_gui.model.settings import EstimatorKey

_LETTER = re.compile(r"(?<![A-Za-z])[XY](?![A-Za-z])")


class Analysis:
    """Each result is worked out when first asked for, so a hidden view costs nothing.

    During a gesture, `before_gesture` is the document that it began from.
    """

    def __init__(self, document: Document, before_gesture: Document | None = None) -> None:
        self.document, self.before_gesture = document, before_gesture
        self.variables, self.display = document.variables, document.display
        self.shown: list[EstimatorKey] = [key for key in ESTIMATORS if key in document.fits.shown]
        self._fits: dict[EstimatorKey, Fit | Undefined] = {}

    @cached_property
    def sampled(self) -> Sampled | None:
        """The rows, unless the source is a model."""
        if self.document.model is not None:
            return None
        return Sampled.of(self.document, self._top_degree, self.before_gesture)

    @cached_property
    def estimates(self) -> Estimates:
        assert self.sampled
        return Estimates(self.sampled.samples, len(self.variables.x), len(self.variables.y))

    def fit(self, key: EstimatorKey) -> Fit | Undefined:
        """The fit, or the reason that there is none."""
        if key not in self._fits:
            try:
                self._fits[key] = self._fit(key)
            except Undefined as reason:
                self._fits[key] = reason.with_traceback(None)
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
    def moments(self) -> Moments | None:
        """Of the observations and then the targets."""
        try:
            return None if self.has_text_x else self.estimates.moments
        except Undefined:
            return None

    @property
    def x_index(self) -> int:
        """Where the shown observation stands among the moments."""
        return self.variables.shown_x

    @property
    def y_index(self) -> int:
        return len(self.variables.x) + self.variables.shown_y

    @cached_property
    def geometry(self) -> Geometry:
        """The shown target and its fits as vectors. Raises `Undefined`."""
        self.require("mean")
        degrees = [self.degree_of(key) or 0 for key in self.fits]
        conditional = self.fits.get("mmse")
        assert conditional is None or isinstance(conditional, ConditionalFit)
        degree = max([int(self.moments is not None), *degrees])
        return Geometry(self.estimates, self.variables.shown_y, degree, conditional)

    @cached_property
    def dust(self) -> float:
        return dust(self.estimates, self.variables.shown_y)

    @cached_property
    def extent(self) -> Floats | None:
        """The least and greatest value of each observation and then each target, shaped (2, variables)."""
        return self.sampled.samples.extent if self.sampled and self.sampled.count else None

    @property
    def bins(self) -> Bins | None:
        return self.sampled.samples.bins if self.sampled else None

    @cached_property
    def has_text_x(self) -> bool:
        return any(self.document.axis(name).kind == "text" for name in self.variables.x)

    @property
    def hides_answers(self) -> bool:
        return self.document.experiment.name == "guess" and self.document.experiment.hide_answers

    guess = None
    truth = None

    @property
    def prediction_point(self) -> Floats | None:
        at = self.display.predict_at
        return np.array(at) if at and len(at) == len(self.variables.x) else None

    def nearest_possible_x(self, x: float) -> float:
        """The nearest value that a discrete X takes; x itself if X is continuous or x is far from all."""
        values = self.x_values()
        if len(values) < 2:
            return x
        nearest = float(values[np.abs(values - x).argmin()])
        return nearest if self.has_text_x or abs(nearest - x) <= np.diff(values).min() / 2 else x

    def x_values(self) -> Floats:
        """The values of a single discrete X, in order; none for any other."""
        fit = self.fits.get("mmse")
        by_values = not self.bins and not self.document.is_vector
        if by_values and isinstance(fit, ConditionalFit) and isinstance(fit.means, GroupMeans):
            return fit.means.spans()[0]
        return np.empty(0)

    def axis_title(self, letter: str) -> str:
        """For "X" or "Y": the letter, and the variable that it stands for."""
        names, column, index = {
            "X": (self.variables.x, self.document.x_axis, self.variables.shown_x),
            "Y": (self.variables.y, self.document.y_axis, self.variables.shown_y),
        }[letter]
        symbol = self.say(letter) + (subscript(index + 1) if len(names) > 1 else "")
        unit = f" ({column.unit})" if column.unit and column.unit not in column.name.split("(")[-1] else ""
        same = column.name.upper() in (symbol, f"{self.say(letter)}{index + 1}")
        return (symbol if same else f"{symbol} = {column.name}") + unit

    def atoms(self, most: int) -> Rows | None:
        """The source as weighted points, if it is exactly that and there are not too many."""
        sampled = self.sampled
        return sampled.samples.pool.rows() if sampled and 0 < sampled.count <= most else None

    def degree_of(self, key: EstimatorKey) -> int | None:
        return ESTIMATORS[key].degree(self.document.fits)

    def extrapolates(self, x: Floats) -> bool:
        """Whether a point lies outside the range of the samples in any observation."""
        if not self.sampled or self.extent is None:
            return False
        low, high = self.extent[:, : len(x)]
        if self.bins and self.document.fits.round_x:
            low, high = np.array([[self.bins.low], [self.bins.high]])
        return bool(((x < low) | (x > high)).any())

    def symbol(self, key: EstimatorKey) -> str:
        binned = key == "mmse" and self.bins is not None and not self.document.fits.round_x
        return "E[Y | bin of X]" if binned else ESTIMATORS[key].symbol

    def say(self, text: str) -> str:
        """The app's own words in the chosen lettering. Put users' names in afterwards."""
        if not self.display.swap_letters:
            return text
        return _LETTER.sub(lambda letter: "X" if letter[0] == "Y" else "Y", text)

    def prepare(self) -> "Analysis":
        """Does the passes over the data now, so that a worker thread can spare the window them."""
        _ = self.fits, self.moments, self.extent
        with suppress(Undefined):
            _ = self.geometry
        return self

    @property
    def _top_degree(self) -> int:
        return max([1, *(self.degree_of(key) or 0 for key in self.shown if not self.document.is_vector)])

    def _fit(self, key: EstimatorKey) -> Fit:
        degree = self.degree_of(key)
        if degree is None:
            return self._conditional()
        if degree and self.has_text_x:
            raise Undefined("Text has no powers, so only the mean in each group is defined.")
        return self.estimates.polynomial(degree, self.document.fits.intercept or key != "polynomial")

    def _conditional(self) -> Fit:
        return self.estimates.conditional


def analyse(document: Document, before_gesture: Document | None = None) -> Analysis:
    return Analysis(document, before_gesture)
