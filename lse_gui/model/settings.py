"""The choices that a document holds beside its data. These types are also the saved format."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from lse_gui.errors import InputError
from lse_gui.estimation.bins import MOST_BINS
from lse_gui.model.table import LARGEST_VALUE

MOST_DEGREE = 10
MOST_DIGITS = 15
MOST_VARIABLES = 50
MOST_DRAWS = 1_000_000
MOST_REPEATS = 100

Number = Annotated[float, Meta(ge=-LARGEST_VALUE * 1e3, le=LARGEST_VALUE * 1e3)]
Range = tuple[Number, Number]
Names = Annotated[tuple[str, ...], Meta(min_length=1, max_length=MOST_VARIABLES)]
Position = Annotated[int, Meta(ge=0)]
EstimatorKey = Literal["mean", "llse", "qlse", "polynomial", "mmse"]
ExperimentName = Literal["none", "guess", "probe", "sampling", "online", "overfit", "absolute"]
PanelView = Literal["nested", "lines", "mean", "signal", "outcomes", "observations", "innovation", "guess"]


class Variables(Struct, frozen=True):
    """Which columns, or which variables of a model, play which part."""

    x: Names = ("x",)
    y: Names = ("y",)
    weights: str | None = None
    # Keep only the rows where this text column has one of these labels.
    filter_column: str | None = None
    filter_labels: tuple[str, ...] = ()
    # Which observation and which target are on the axes.
    shown_x: Position = 0
    shown_y: Position = 0

    @property
    def x_name(self) -> str:
        return self.x[self.shown_x]

    @property
    def y_name(self) -> str:
        return self.y[self.shown_y]

    @property
    def names(self) -> set[str]:
        """Of everything that plays a part."""
        return {name for name in (*self.x, *self.y, self.weights, self.filter_column) if name is not None}


class Fits(Struct, frozen=True):
    shown: frozenset[EstimatorKey] = frozenset({"llse", "qlse", "mmse"})
    degree: Annotated[int, Meta(ge=0, le=MOST_DEGREE)] = 3
    intercept: bool = True
    grouping: Literal["auto", "values", "bins"] = "auto"
    bins: Annotated[int, Meta(ge=1, le=MOST_BINS)] | None = None
    round_x: bool = False


class Display(Struct, frozen=True):
    """How things are looked at. Changing these is not an undo step."""

    # None fits the axis to the data.
    x_range: Range | None = None
    y_range: Range | None = None
    residuals: Literal["none", "sticks", "squares"] = "none"
    residuals_of: EstimatorKey = "llse"
    digits: Annotated[int, Meta(ge=2, le=MOST_DIGITS)] = 4
    predict_at: tuple[Number, ...] | None = None
    snap: bool = False
    # None picks the view that suits the document.
    panel: PanelView | None = None
    # The two estimates of the nested view; None picks the most telling pair.
    pair: tuple[EstimatorKey, EstimatorKey] | None = None
    # The panel's azimuth and elevation in degrees; None picks the clearest.
    camera: Range | None = None
    # Write X for the target and Y for the observation.
    swap_letters: bool = False
    tab: Literal["fits", "working", "data", "model", "experiments", "lesson", "none"] = "fits"
    # With several observations: what the left plot shows, and the observation that joins the shown one.
    plot: Literal["auto", "space", "predicted", "observation"] = "auto"
    second_x: Position = 1
    space_camera: Range | None = None


class Guess(Struct, frozen=True):
    shape: Literal["constant", "line", "parabola", "typed"] = "line"
    # The points that the curve passes through, one more than its degree.
    handles: Annotated[tuple[Range, ...], Meta(max_length=3)] = ()
    text: str = ""


class Experiment(Struct, frozen=True):
    name: ExperimentName = "none"
    guess: Guess = Guess()
    hide_answers: bool = False
    probe: str = "X^2"
    probe_shows: Literal["residuals", "properties"] = "residuals"
    sample_size: Annotated[int, Meta(ge=1, le=MOST_DRAWS)] = 30
    seed: Position = 1
    # How many samples have their fits overlaid.
    repeats: Annotated[int, Meta(ge=1, le=MOST_REPEATS)] = 1
    arrived: Position = 3
    overfit_by: Literal["degree", "bins"] = "degree"


def requested_fits(degree: int | None, intercept: bool, bins: int | None) -> dict[str, Any]:
    """The changes to `Fits` that a caller's options ask for."""
    changes: dict[str, Any] = {}
    if degree is not None or not intercept:
        degree = 1 if degree is None else degree
        if degree not in range(MOST_DEGREE + 1):
            raise InputError(f"The degree must be a whole number from 0 to {MOST_DEGREE}, not {degree}.")
        changes |= {"degree": int(degree), "intercept": intercept, "shown": Fits().shown | {"polynomial"}}
    if bins is not None:
        if bins not in range(1, MOST_BINS + 1):
            raise InputError(f"The bins must be a whole number from 1 to {MOST_BINS}, not {bins}.")
        changes |= {"grouping": "bins", "bins": int(bins)}
    return changes
