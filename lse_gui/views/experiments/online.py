"""On-line: the samples arrive one by one, and the fit is updated without going back over them."""

import numpy as np
from PySide6.QtCore import QRectF, QTimer
from PySide6.QtGui import QHideEvent

from lse_gui.estimation.estimates import PolynomialFit
from lse_gui.model.analysis import Analysis
from lse_gui.model.experiments.sampling import Path, slope_path
from lse_gui.model.readout import fit_line
from lse_gui.views.chart import Chart
from lse_gui.views.drawing import Drawing
from lse_gui.views.experiments.page import Background, Page
from lse_gui.views.session import Session
from lse_gui.views.widgets import Slider, button, row

# Playing starts slowly and gathers pace: each tick adds this share of what has arrived, or one row.
_FIRST_TICK_MS, _LAST_TICK_MS, _GROWTH = 450, 33, 0.01


class OnlinePage(Page):
    name = "online"
    plot_name = "The slope as the samples arrive"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.play, self.step = button("Play", self._toggle), button("Step", self._step)
        self.position = Slider("Samples so far", self._go_to)
        self._clock = QTimer(self, singleShot=True)
        self._clock.timeout.connect(self._tick)
        self._playing_on = session.history
        self._path: Background[Path] = Background(self)
        self.lay_out(row(self.play, self.step, self.position))

    def show_state(self, analysis: Analysis) -> str:
        assert analysis.sampled
        total, count = analysis.sampled.everything.count, analysis.sampled.count
        self.position.show_value(count, 1, max(1, total))
        line = fit_line(analysis, "llse").equation
        return f"After {count:,} of {total:,}:  {line}\nEach arrival only adds to a few running sums."

    def paint(self, drawing: Drawing, area: QRectF, analysis: Analysis) -> None:
        assert analysis.sampled
        everything, count, target = (
            analysis.sampled.everything,
            analysis.sampled.count,
            analysis.variables.shown_y,
        )
        line = analysis.require("llse")
        sizes, slopes = self._path.get(
            (everything, target), lambda progress: slope_path(everything, target, progress)
        )
        goal, name = slopes[-1], "all rows"
        if analysis.truth and isinstance(true := analysis.truth.fit("llse"), PolynomialFit):
            goal, name = float(true.polynomials[target].coefficients[1]), "true slope"
        assert isinstance(line, PolynomialFit)
        now, settled = float(line.polynomials[target].coefficients[1]), slopes[sizes >= min(4, sizes[-1])]
        chart = Chart(
            drawing,
            area,
            sizes,
            np.append(settled, [goal, now]),
            ("samples so far", "slope of the LLSE"),
            (True, False),
        )
        chart.line(np.append(sizes[sizes < count], count), np.append(slopes[sizes < count], now), "llse")
        chart.line(sizes[[0, -1]], np.full(2, goal), "neutral", name, dashed=True)
        chart.ring(count, now, "accent")
        chart.name_lines()

    def hideEvent(self, event: QHideEvent) -> None:
        self._pause()

    def _toggle(self) -> None:
        if self._clock.isActive():
            self._pause()
            return
        if self.position.value() >= self.position.maximum():
            self._go_to(1)
        self.play.setText("Pause")
        self._playing_on = self.session.history
        self._clock.start(0)

    def _pause(self) -> None:
        self._clock.stop()
        self.play.setText("Play")

    def _step(self) -> None:
        self._pause()
        self._go_to(self.position.value() + 1)

    def _tick(self) -> None:
        count = self.position.value()
        history = self.session.history
        if count >= self.position.maximum() or history.in_gesture or history is not self._playing_on:
            self._pause()
        else:
            self._clock.start(max(_LAST_TICK_MS, round(_FIRST_TICK_MS / (1 + count / 6))))
            self._go_to(count + max(1, round(_GROWTH * count)))

    def _go_to(self, count: int) -> None:
        self.session.amend(self.session.document.with_experiment(arrived=min(count, self.position.maximum())))
