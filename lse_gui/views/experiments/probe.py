"""The orthogonality probe, with a residual plot and the properties of conditional expectation."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QComboBox

from lse_gui.errors import Undefined
from lse_gui.model.analysis import Analysis
from lse_gui.model.estimators import ESTIMATORS
from lse_gui.model.experiments.probe import Probed, Property, probe, properties
from lse_gui.model.numbers import number
from lse_gui.views.chart import Chart
from lse_gui.views.drawing import LEFT, Drawing
from lse_gui.views.experiments.page import Background, Page
from lse_gui.views.session import Session
from lse_gui.views.widgets import STRETCH, Choice, label, named, row

_PROBES = ["1", "X", "X^2", "X^3", "abs(X)", "sin(X)", "X > 1"]
_MOST_POINTS = 500
# With more rows than this, a pass over them is too slow for every frame.
_LIVE_ROWS = 20_000


class ProbePage(Page):
    name = "probe"
    plot_name = "The residuals, or the four properties"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._name = label()
        self.function = named(QComboBox(editable=True), "The function to test the errors against")
        self.function.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.function.setCompleter(None)  # type: ignore[arg-type]
        self.function.addItems(_PROBES)
        self.function.currentTextChanged.connect(self._typed)
        shows = [("residuals", "Residual plot"), ("properties", "Four properties")]
        self.beside = Choice(
            "What to show beside it", lambda shown: self.change("Probe", probe_shows=shown), shows
        )
        self._probed: Background[list[Probed]] = Background(self)
        self._rules: Background[tuple[str, list[Property]]] = Background(self)
        formula = row(self._name, self.function)
        formula.setStretch(1, 1)
        self.lay_out(formula, row(self.beside, STRETCH))

    def show_state(self, analysis: Analysis) -> str:
        experiment = self.session.document.experiment
        self._name.setText(analysis.say("φ(X) ="))
        self.beside.set_value(experiment.probe_shows)
        self.share_width((2, 3) if experiment.probe_shows == "residuals" else (3, 7))
        if self.function.currentText() != experiment.probe:
            self.function.setEditText(experiment.probe)
        found = (
            probe(analysis)
            if _is_light(analysis)
            else self._probed.get(_key(analysis), lambda _: probe(analysis))
        )
        return "\n".join(map(_sentence, found)) or "Switch on a fit to test its error."

    def paint(self, drawing: Drawing, area: QRectF, analysis: Analysis) -> None:
        if analysis.document.experiment.probe_shows == "residuals":
            _residual_plot(drawing, area, analysis)
        else:
            found = (
                properties(analysis)
                if _is_light(analysis)
                else self._rules.get(_key(analysis), lambda _: properties(analysis))
            )
            _list_properties(drawing, area, analysis, *found)

    def _typed(self, text: str) -> None:
        if text != self.session.document.experiment.probe:
            self.session.commit(self.session.document.with_experiment(probe=text), "Probe", run=self)


def _is_light(analysis: Analysis) -> bool:
    return (
        analysis.sampled.count <= _LIVE_ROWS
        if analysis.sampled
        else analysis.atoms(_LIVE_ROWS // 10) is not None
    )


def _key(analysis: Analysis) -> object:
    document = analysis.document
    return (
        document.table,
        document.model,
        document.variables,
        document.fits,
        document.experiment,
        analysis.display.predict_at,
        analysis.display.swap_letters,
    )


def _sentence(found: Probed) -> str:
    angle = "no angle" if found.angle is None else f"{found.angle:.1f}°" if found.product else "90°"
    mark, product = "✗" if found.product else "✓", number(found.product, 3)
    return (
        f"{mark} {ESTIMATORS[found.key].name}:  E[error·φ] = {product},  {angle.replace('90.0', 'nearly 90')}"
    )


def _residual_plot(drawing: Drawing, area: QRectF, analysis: Analysis) -> None:
    fits = analysis.fits
    key = analysis.display.residuals_of if analysis.display.residuals_of in fits else next(iter(fits), None)
    if key is None:
        raise Undefined("No fit is switched on.")
    x, y, _ = analysis.typical_points(_MOST_POINTS)
    errors = (y - fits[key](x))[:, analysis.variables.shown_y]
    x, errors = x[~np.isnan(errors), 0], errors[~np.isnan(errors)]
    errors[np.abs(errors) <= analysis.dust] = 0
    chart = Chart(
        drawing,
        area,
        x,
        np.append(errors, -errors),
        (analysis.axis_title("X"), f"residuals of the {ESTIMATORS[key].name}"),
    )
    chart.line(np.array(chart.viewport.x_range), np.zeros(2), "neutral", dashed=True)
    drawing.diamonds(
        chart.pixels(x, errors),
        drawing.theme.px(3.5 if len(x) < 100 else 2.2),
        drawing.theme.colour(key, 0.7),
    )


def _list_properties(
    drawing: Drawing, area: QRectF, analysis: Analysis, where: str, rules: list[Property]
) -> None:
    area = area.adjusted(8, 4, -10, -4)
    line = min(area.height() / 5, drawing.theme.px(30))
    rows = [("", f"Each side on its own, {where}", "")]
    rows += [
        (
            r.name,
            r.statement,
            f"{number(r.left, 4, r.dust)} {'=' if r.holds else '≠'} {number(r.right, 4, r.dust)}",
        )
        for r in rules
    ]
    rows = [(name, analysis.say(statement), sides) for name, statement, sides in rows]
    measure, gap = drawing.theme.measure, drawing.theme.px(14)
    widths = [max(measure(texts[i], 1, i == 2)[0] for texts in rows) + gap for i in range(3)]
    # One size for the whole table, the largest at which it fits.
    size = min(1.0, 0.96 * area.width() / sum(widths))
    for i, texts in enumerate(rows):
        left = area.left()
        for k, (text, width) in enumerate(zip(texts, widths, strict=True)):
            place = QRectF(left, area.top() + i * line, size * width, line)
            drawing.text(place, text, "ink" if i and k else "neutral", size, k == 2, LEFT)
            left = place.right()
