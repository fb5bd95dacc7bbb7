"""The heavy work behind a picture, done ahead so that a worker thread can spare the window it."""

from contextlib import suppress

from lse_gui.errors import InputError, Undefined
from lse_gui.estimation.estimates import ConditionalFit
from lse_gui.model.analysis import Analysis
from lse_gui.model.experiments.sampling import other_fits
from lse_gui.model.ranges import drawable, framed
from lse_gui.model.slicing import conditional_at, conditional_curve


def prepared(analysis: Analysis) -> Analysis:
    document, truth = analysis.document, analysis.truth
    for each in filter(None, (analysis, truth)):
        _ = each.fits, each.moments, each.extent, each.picture, each.x_values(), each.guess, each.absolute
        with suppress(Undefined):
            _ = each.geometry
    if document.experiment.name == "sampling":
        other_fits(analysis)
    if document.model is not None and not document.is_vector:
        whole = truth or analysis
        fit = whole.fit("mmse") if document.experiment.name == "overfit" else whole.fits.get("mmse")
        if isinstance(fit, ConditionalFit) and fit.means.grouping == "continuous":
            conditional_curve(fit.means, *drawable(*framed(analysis).display.x_range or (0, 1)))
    point, sampled = analysis.prediction_point, analysis.sampled
    if point is not None and not (sampled and (analysis.before_gesture or "mmse" not in analysis.fits)):
        with suppress(Undefined, InputError):
            conditional_at(analysis, float(point[0]))
    return analysis
