"""What every layer of the scatter is given for one frame."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from lse_gui.arrays import Floats, Indices
from lse_gui.model.analysis import Analysis
from lse_gui.model.document import Document
from lse_gui.views.drawing import Drawing
from lse_gui.views.labels import Labels
from lse_gui.views.scatter.cloud import Axes, Dots
from lse_gui.views.scatter.tracing import Tracer
from lse_gui.views.scatter.viewport import Viewport
from lse_gui.views.theme import Theme


class Handle(NamedTuple):
    """Something other than a row that can be dragged."""

    # The undo step's name; empty if dragging it only changes the display.
    label: str
    x: float
    y: float
    moved: Callable[[Document, float, float], Document]
    reach: float = 11.0
    removed: Callable[[Document], Document] | None = None
    snaps: bool = True


@dataclass
class Stage:
    analysis: Analysis
    drawing: Drawing
    labels: Labels
    axes: Axes
    # The spacing that points snap to along each axis.
    grid: tuple[float, float]
    # The points that can be told apart, those in hand last; None if there are too many.
    dots: Dots | None
    selection: Indices
    tracer: Tracer
    highlight: str | None = None
    pointer: Floats | None = None
    # The pixel heights of the last scene's curves, and how far the glide from them has come.
    departure: dict[str, Floats] = field(default_factory=dict)
    share: float = 1.0
    heights: dict[str, Floats] = field(default_factory=dict)
    handles: list[Handle] = field(default_factory=list)
    # Labels wait until every line that they should avoid has been drawn.
    pending: list[Callable[[], None]] = field(default_factory=list)

    @property
    def viewport(self) -> Viewport:
        return self.axes.viewport

    @property
    def theme(self) -> Theme:
        return self.drawing.theme

    def name(
        self, key: str, text: str, anchors: Floats, role: str, size: float = 1.0, bold: bool = False
    ) -> None:
        """Labels the first of the anchors that has room, among those in view."""
        view = self.viewport
        right, bottom = view.left + view.width, view.top + view.height
        places = anchors.reshape(-1, 2).tolist()
        if seen := [(x, y) for x, y in places if view.left <= x <= right and view.top <= y <= bottom]:
            self.pending.append(partial(self.labels.put, key, text, seen, role, size, bold))

    def observations(self, x: Floats) -> Floats:
        """Points along the shown observation, with any others at their means."""
        if (count := len(self.analysis.variables.x)) == 1:
            return x[:, None]
        points = np.zeros((len(x), count))
        if moments := self.analysis.moments:
            points[:] = [float(mean) for mean in moments.means[:count]]
        points[:, self.axes.x] = x
        return points
