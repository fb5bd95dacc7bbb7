"""Sampling: the fits of K draws beside the model's own."""

import numpy as np
from PySide6.QtCore import QRectF

from lse_gui.estimation.estimates import PolynomialFit
from lse_gui.model.analysis import Analysis
from lse_gui.model.experiments.sampling import Path, convergence, distance_to_llse
from lse_gui.model.experiments.setup import keep_samples
from lse_gui.model.numbers import number
from lse_gui.model.readout import fit_line
from lse_gui.model.settings import MOST_DRAWS, MOST_REPEATS
from lse_gui.views.chart import Chart
from lse_gui.views.drawing import Drawing
from lse_gui.views.experiments.page import Background, Page
from lse_gui.views.session import Session
from lse_gui.views.widgets import STRETCH, Spin, button, label, row


class SamplingPage(Page):
    name = "sampling"
    plot_name = "The distance to the true LLSE against the number of samples"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.count = Spin(
            "Samples in a draw", 2, MOST_DRAWS, lambda size: self.change("Sample size", sample_size=size)
        )
        self.count.setStepType(Spin.StepType.AdaptiveDecimalStepType)
        self.seed = Spin("Seed", 0, 10**9, lambda seed: self.change("Seed", seed=seed))
        self.repeats = Spin(
            "Draws to overlay", 1, MOST_REPEATS, lambda count: self.change("Overlay", repeats=count)
        )
        self.again = button("Draw again", self.next_seed)
        self.keep = button("Keep as data", self._keep, "Leave the model, and edit these samples as a table")
        self._typical: Background[Path] = Background(self)
        self.lay_out(
            row(label("Samples K"), self.count, label("Draws"), self.repeats, self.again, STRETCH),
            self.hidden_when_presenting(row(label("Seed"), self.seed, self.keep, STRETCH)),
        )

    def show_state(self, analysis: Analysis) -> str:
        experiment, truth = self.session.document.experiment, analysis.truth
        assert truth
        self.count.set_value(experiment.sample_size)
        self.seed.set_value(experiment.seed)
        self.repeats.set_value(experiment.repeats)
        sample, true = (fit_line(of, "llse").equation.partition(" = ")[2] for of in (analysis, truth))
        distance = number(self._distance(analysis), 3)
        return f"This sample:  {sample}\nThe model:  {true}\nDistance between them:  {distance}"

    def paint(self, drawing: Drawing, area: QRectF, analysis: Analysis) -> None:
        document, truth = analysis.document, analysis.truth
        assert truth and analysis.sampled
        sizes, distances = self._typical.get(
            (document.model, document.variables), lambda progress: convergence(truth, 0, progress)
        )
        now, guide = self._distance(analysis), np.median(distances * np.sqrt(sizes))
        titles = "samples K", "distance to the true LLSE"
        chart = Chart(
            drawing,
            area,
            np.append(sizes, analysis.sampled.count),
            np.append(distances, [now, 2 * guide / np.sqrt(sizes[0])]),
            titles,
            (True, True),
        )
        chart.line(sizes[[0, -1]], 2 * guide / np.sqrt(sizes[[0, -1]]), "neutral", "∝ 1/√K", dashed=True)
        chart.line(sizes, distances, "llse", "typical", dots=True)
        chart.ring(analysis.sampled.count, now, "accent")
        chart.name_lines()

    @staticmethod
    def _distance(analysis: Analysis) -> float:
        line = analysis.require("llse")
        assert analysis.truth and isinstance(line, PolynomialFit)
        return distance_to_llse(analysis.truth, line, analysis.variables.shown_y)

    def _keep(self) -> None:
        self.session.edit("Keep as data", keep_samples)
