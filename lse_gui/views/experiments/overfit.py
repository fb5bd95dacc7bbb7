"""Overfitting: the error on the sample and on unseen data, against the flexibility of the fit."""

import numpy as np
from PySide6.QtCore import QRectF

from lse_gui.model.analysis import Analysis
from lse_gui.model.experiments.overfit import Errors, error_curves
from lse_gui.model.experiments.setup import overfit_by
from lse_gui.model.numbers import counted, number
from lse_gui.model.sampled import MOST_TRAINING_ROWS
from lse_gui.views.chart import Chart
from lse_gui.views.drawing import Drawing
from lse_gui.views.experiments.page import Background, Page
from lse_gui.views.session import Session
from lse_gui.views.widgets import STRETCH, Choice, Slider, Spin, button, label, row

# The plot leaves out errors more than this many times beyond the constant's.
_SPAN = 300


class OverfitPage(Page):
    name = "overfit"
    plot_name = "The errors against flexibility"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        ways = [("degree", "Degree"), ("bins", "Bins")]
        self.by = Choice(
            "What makes the fit more flexible", lambda by: session.edit("Overfit by", overfit_by, by), ways
        )
        self.flexibility = Slider("Degree, or number of bins", self._flex)
        self.flexibility.setPageStep(1)
        self.count = Spin(
            "Rows to fit on", 2, MOST_TRAINING_ROWS, lambda size: self.change("Sample size", sample_size=size)
        )
        self._curves: Background[Errors] = Background(self)
        self._sizes: list[int] = []
        self.again = button("Draw again", self.next_seed, "Fit on another sample of the same size")
        self.lay_out(row(self.by, self.flexibility), row(label("Samples K"), self.count, self.again, STRETCH))

    def show_state(self, analysis: Analysis) -> str:
        experiment = self.session.document.experiment
        self.by.set_value(experiment.overfit_by)
        # A small table has fewer rows to give than were asked for.
        self.count.set_value(analysis.sampled.count if analysis.sampled else experiment.sample_size)
        errors, place = self._errors(analysis)
        self._sizes = errors.sizes.astype(int).tolist()
        self.flexibility.show_value(place, 0, len(self._sizes) - 1)
        names = [
            f"degree {size}" if experiment.overfit_by == "degree" else counted(size, "bin")
            for size in self._sizes
        ]
        seen, unseen = (
            number(float(curve[place]), 3, analysis.dust**2) for curve in (errors.seen, errors.unseen)
        )
        return (
            f"With {names[place]}: sample MSE {seen}, {_unseen_name(analysis)} {unseen}.\n"
            f"The {_unseen_name(analysis)} is least with {names[int(errors.unseen.argmin())]}."
        )

    def paint(self, drawing: Drawing, area: QRectF, analysis: Analysis) -> None:
        errors, place = self._errors(analysis)
        by_bins, top = analysis.document.experiment.overfit_by == "bins", errors.seen[0] or 1.0
        # Zero has no place on a logarithmic axis, so the smallest errors rest on its floor.
        seen, unseen = (np.clip(curve, top / _SPAN, top * _SPAN) for curve in (errors.seen, errors.unseen))
        titles = (
            "number of bins" if by_bins else "degree",
            "MSE"
            + ", cut off at the edges" * bool((seen != errors.seen).any() or (unseen != errors.unseen).any()),
        )
        chart = Chart(drawing, area, errors.sizes, np.append(seen, unseen), titles, (by_bins, True))
        for curve, role, name in (
            (seen, "mmse" if by_bins else "polynomial", "sample MSE"),
            (unseen, "ink", _unseen_name(analysis)),
        ):
            chart.line(errors.sizes, curve, role, name, dots=True)
            chart.ring(errors.sizes[place], curve[place], role)
        chart.name_lines()

    def _errors(self, analysis: Analysis) -> tuple[Errors, int]:
        document, fits = analysis.document, analysis.document.fits
        size = fits.degree if document.experiment.overfit_by == "degree" else fits.bins or 1
        key = (
            document.table,
            document.model,
            document.variables,
            document.experiment,
            size in self._sizes or size,
        )
        errors = self._curves.get(key, lambda progress: error_curves(analysis, progress))
        return errors, int(np.abs(errors.sizes - size).argmin())

    def _flex(self, place: int) -> None:
        document = self.session.document
        if place < len(self._sizes):
            self.session.commit(
                document.with_fits(**{document.experiment.overfit_by: self._sizes[place]}),
                "Flexibility",
                run=self,
            )


def _unseen_name(analysis: Analysis) -> str:
    return "true MSE" if analysis.truth else "held-out MSE"
