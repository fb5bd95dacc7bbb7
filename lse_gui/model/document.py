"""Everything that the user chose, as one immutable value."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import msgspec

from lse_gui.arrays import Floats, Indices
from lse_gui.model.settings import Display, EstimatorKey, Experiment, Fits, Variables
from lse_gui.model.table import Column, Table


@dataclass(frozen=True, eq=False)
class Grip:
    """The ascending rows that a gesture has lifted out of the table; none while it draws new ones."""

    rows: Indices


@dataclass(frozen=True, eq=False)
class Held:
    """Points in the user's hand. Kept apart from the table, a frame of a drag costs only them."""

    grip: Grip
    values: Mapping[int, Floats]

    @property
    def count(self) -> int:
        return len(next(iter(self.values.values())))


@dataclass(frozen=True)
class Document:
    table: Table = field(default_factory=lambda: Table((Column("x"), Column("y"))))
    # The text of a probability model. The table then holds only samples drawn from it.
    model: str | None = None
    variables: Variables = field(default_factory=Variables)
    fits: Fits = field(default_factory=Fits)
    display: Display = field(default_factory=Display)
    experiment: Experiment = field(default_factory=Experiment)
    title: str = "Untitled"
    steps: tuple["Step", ...] = ()
    # Model text with a mistake in it, kept while the last good model stays in use.
    draft: str | None = None
    held: Held | None = None

    def with_variables(self, **changes: Any) -> Self:
        return replace(self, variables=msgspec.structs.replace(self.variables, **changes))

    def with_fits(self, **changes: Any) -> Self:
        return replace(self, fits=msgspec.structs.replace(self.fits, **changes))

    def with_display(self, **changes: Any) -> Self:
        return replace(self, display=msgspec.structs.replace(self.display, **changes))

    def with_experiment(self, **changes: Any) -> Self:
        return replace(self, experiment=msgspec.structs.replace(self.experiment, **changes))

    def axis(self, name: str) -> Column:
        """How to label and read the values of a variable."""
        return Column(name) if self.model is not None else self.table.column(name)

    @property
    def x_axis(self) -> Column:
        return self.axis(self.variables.x_name)

    @property
    def y_axis(self) -> Column:
        return self.axis(self.variables.y_name)

    @property
    def uses_draws(self) -> bool:
        """Whether the fits are of samples drawn from the model, not of the model itself."""
        return self.model is not None and self.experiment.name in ("sampling", "online", "overfit")

    @property
    def is_vector(self) -> bool:
        return len(self.variables.x) > 1


@dataclass(frozen=True)
class Step:
    """One step of a lesson: a scene, what to say about it, something to try, and the answer."""

    headline: str
    text: str
    prompt: str
    reveal: str
    scene: Document
    # Fits of the scene that stay off until the reveal.
    reveals: frozenset[EstimatorKey] = frozenset()
