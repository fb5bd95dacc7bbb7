"""Axis ranges that frame the data, and the limits within which floats can draw them."""

import numpy as np

from lse_gui.estimation.pools import Pool
from lse_gui.estimation.samples import Extent
from lse_gui.model.analysis import Analysis
from lse_gui.model.document import Document
from lse_gui.model.ladder import by_size
from lse_gui.model.settings import Range
from lse_gui.model.table import LARGEST_VALUE

_MARGIN = 0.08
_WIDEST = 10 * LARGEST_VALUE


def drawable(low: float, high: float) -> Range:
    """The range, widened until its pixels are different floats."""
    low, high = max(low, -_WIDEST), min(high, _WIDEST)
    short = max(2e-13 * max(abs(low), abs(high)), 1 / _WIDEST) - (high - low)
    return (low - short / 2, high + short / 2) if short > 0 else (low, high)


def around(low: float, high: float) -> Range:
    margin = _MARGIN * (high - low) or abs(low) / 2 or 1.0
    return drawable(low - margin, high + margin)


def framed(analysis: Analysis) -> Document:
    """The document with a range for each axis that has none yet."""
    document, extent = analysis.document, analysis.extent
    ranges = [document.display.x_range, document.display.y_range]
    for axis, index in enumerate((analysis.x_index, analysis.y_index)):
        if ranges[axis] is None:
            ends: list[float] = [] if extent is None else extent[:, index].tolist()
            if analysis.truth and analysis.picture:
                ends.extend((analysis.picture.x_range, analysis.picture.y_range)[axis])
            elif analysis.sampled and analysis.sampled.everything.count:
                ends = (
                    Pool((analysis.sampled.everything, analysis.sampled.held_out))
                    .summary(Extent())[:, index]
                    .tolist()
                )
            if axis == 0 and ends and (point := analysis.prediction_point) is not None:
                ends.append(float(point[index]))
            ranges[axis] = around(min(ends), max(ends)) if ends else (0.0, 10.0)
            if axis == 0 and document.x_axis.kind == "text":
                ranges[axis] = (-0.6, len(document.x_axis.labels) - 0.4)
    return document.with_display(x_range=ranges[0], y_range=ranges[1])


def with_prediction(document: Document, analysis: Analysis, at: tuple[float, ...] | None) -> Document:
    """The document predicting there, with the axes widened to show the simplest fit's value."""
    document = document.with_display(predict_at=at)
    if at is None:
        return document
    values = [
        float(analysis.fits[key](np.array([at]))[0, analysis.variables.shown_y])
        for key in by_size(analysis)[:1]
        # The analysis on show may still be that of other variables.
        if analysis.variables == document.variables
    ]
    return document.with_display(
        x_range=_holding(document.display.x_range, at[document.variables.shown_x]),
        y_range=_holding(document.display.y_range, next(iter(values), np.nan)),
    )


def _holding(span: Range | None, value: float) -> Range | None:
    if span is None or not abs(value) <= LARGEST_VALUE or span[0] <= value <= span[1]:
        return span
    return around(min(span[0], value), max(span[1], value))
