"""The views that the panel offers."""

from collections.abc import Callable
from typing import NamedTuple

from lse_gui.errors import Undefined
from lse_gui.model.analysis import Analysis
from lse_gui.model.figures.figure import Figure, Framing
from lse_gui.model.figures.guess import guess_figure
from lse_gui.model.figures.lines import lines_figure
from lse_gui.model.figures.mean import mean_figure
from lse_gui.model.figures.nested import nested_figure
from lse_gui.model.figures.observations import innovation_figure, observations_figure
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
    "observations": View("Two observations", observations_figure, False, True),
    "innovation": View("One at a time", innovation_figure, False, True),
    "guess": View("Your guess", guess_figure, False),
}


def offered_views(analysis: Analysis) -> list[PanelView]:
    if analysis.document.experiment.name == "guess":
        return ["guess"] if analysis.hides_answers else ["guess", "nested", "lines", "mean"]
    several = analysis.document.is_vector
    return [key for key, view in VIEWS.items() if (view.for_several if several else view.for_one_observation)]


def current_view(analysis: Analysis) -> PanelView:
    offered, wanted = offered_views(analysis), analysis.display.panel
    return (
        wanted
        if wanted and wanted in offered
        else "observations"
        if analysis.document.is_vector
        else offered[0]
    )


def figure_of(analysis: Analysis, framing: Framing | None = None) -> Figure:
    """The figure of the chosen view, or an empty one whose caption says why there is none."""
    view = current_view(analysis)
    try:
        if view not in ("nested", "mean", "guess") and "llse" not in analysis.shown:
            raise Undefined("This view appears when the LLSE is on.")
        figure = VIEWS[view].draw(analysis, framing)
    except Undefined as reason:
        figure = Figure(caption=analysis.say(str(reason)))
    if analysis.document.experiment.name == "absolute" and figure.points:
        figure.caption = "Only the least-squares fits are here: the median and its line are no projections."
    figure.caption = degeneracy(analysis) or figure.caption
    return figure
