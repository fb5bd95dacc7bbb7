"""The views that the panel offers."""

from collections.abc import Callable
from typing import NamedTuple

from lse_gui.errors import Undefined
from lse_gui.model.analysis import Analysis
from lse_gui.model.figures.figure import Figure, Framing
from lse_gui.model.figures.lines import lines_figure
from lse_gui.model.figures.mean import mean_figure
from lse_gui.model.figures.nested import nested_figure
from lse_gui.model.figures.outcomes import outcomes_figure
from lse_gui.model.figures.signal import signal_figure
from lse_gui.model.remarks import degeneracy
from lse_gui.model.settings import PanelView


class View(NamedTuple):
    name: str
    draw: Callable[[Analysis, Framing | None], Figure]
    for_one_observation: bool = True
    for_several: bool = False


VIEWS: dict[PanelView, View] = {
    "nested": View("Nested", nested_figure, for_several=True),
    "lines": View("Plane of lines", lines_figure),
    "mean": View("Mean", mean_figure, for_several=True),
    "signal": View("Signal and noise", signal_figure),
    "outcomes": View("Three outcomes", outcomes_figure),
}


def offered_views(analysis: Analysis) -> list[PanelView]:
    several = analysis.document.is_vector
    return [key for key, view in VIEWS.items() if (view.for_several if several else view.for_one_observation)]


def current_view(analysis: Analysis) -> PanelView:
    return analysis.display.panel if analysis.display.panel in offered_views(analysis) else "nested"


def figure_of(analysis: Analysis, framing: Framing | None = None) -> Figure:
    """The figure of the chosen view, or an empty one whose caption says why there is none."""
    try:
        figure = VIEWS[current_view(analysis)].draw(analysis, framing)
    except Undefined as reason:
        figure = Figure(caption=analysis.say(str(reason)))
    figure.caption = degeneracy(analysis) or figure.caption
    return figure
