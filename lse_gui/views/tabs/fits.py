"""The read-out: a switch, an equation and the errors for each estimator, and the moments."""

import re
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLabel, QLineEdit, QSizePolicy, QWidget

from lse_gui.errors import InputError
from lse_gui.estimation.bins import MOST_BINS
from lse_gui.files.opening import point_to_predict
from lse_gui.model.analysis import Analysis
from lse_gui.model.estimators import ESTIMATORS
from lse_gui.model.numbers import cell_text
from lse_gui.model.ranges import with_prediction
from lse_gui.model.readout import FitLine, fit_line, moment_lines, prediction_text
from lse_gui.model.remarks import notes
from lse_gui.model.settings import MOST_DEGREE, MOST_DIGITS, EstimatorKey
from lse_gui.views.drawing import RIGHT, Drawing
from lse_gui.views.session import Session
from lse_gui.views.theme import Theme
from lse_gui.views.widgets import STRETCH, Choice, Line, SessionView, Spin, column, holding, label, named, row
from lse_gui.views.wording import in_words

_SWITCH, _EQUATION, _OPTIONS, _MSE, _R2, _PREDICTION = range(6)
_OFF = FitLine("", "", "")
_INSIDE_A_TERM = re.compile(r" (?:(?<=[\d⁰¹²³⁴-⁹₀-₉)] )(?=[(XY])|(?<=[+−] )|(?=[+−] [\d.]+\)))")


class FitsTab(SessionView):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setObjectName("results")
        self.setAccessibleName("Fits")
        self._grid = QGridLayout()
        self._grid.setVerticalSpacing(1)
        self._grid.setHorizontalSpacing(12)
        self._grid.setColumnStretch(_EQUATION, 1)
        self._theme: Theme | None = None
        self.switches: dict[EstimatorKey, QCheckBox] = {}
        self._cells: dict[EstimatorKey, list[QLabel]] = {}
        self._add_headings()
        for line, key in enumerate(ESTIMATORS, start=1):
            self._add_line(line, key)
        self._add_options()
        self._moments = [_value_label() for _ in range(6)]
        self._moments_layout = row(*self._moments)
        self._moments_row = holding(self._moments_layout)
        self._page_layout = column(self._grid, self._moments_row, STRETCH, spacing=4)
        self.setLayout(self._page_layout)
        self.setContentsMargins(10, 4, 10, 2)

    def refresh(self, analysis: Analysis) -> None:
        point, hidden = analysis.prediction_point, analysis.hides_answers
        for key, cells in self._cells.items():
            if not (shown := key in analysis.shown) and not cells[0].text():
                continue
            line = (
                _OFF
                if not shown
                else FitLine("hidden until revealed", "?", "?")
                if hidden
                else fit_line(analysis, key)
            )
            prediction = (
                prediction_text(analysis, key, point) if shown and point is not None and not hidden else ""
            )
            for cell, text in zip(cells, (_in_terms(line.equation), *line[1:], prediction), strict=True):
                cell.setText(text)
        for cell, (name, value) in zip(self._moments, moment_lines(analysis), strict=True):
            cell.setText(f"{name} = {'?' if hidden else value}")
        remarks = [] if hidden else notes(analysis)
        if point is not None and analysis.extrapolates(point):
            remarks.insert(0, "This prediction is outside the data, so it extrapolates.")
        self.notes.set_text(in_words(" ".join(remarks)))
        if not self.at.hasFocus():
            self._show_point(analysis)
        if not analysis.before_gesture:
            self._show_controls(analysis)
        self._hold_layout(analysis.before_gesture is not None and self._each_fits_a_line())

    def _each_fits_a_line(self) -> bool:
        measure = self.session.theme.measure
        return all(measure(cell.text())[0] < cell.width() for cell, *_ in self._cells.values())

    def _hold_layout(self, hold: bool) -> None:
        """Qt would lay out the whole tab again for each new number, and find that nothing has moved."""
        if hold == self._page_layout.isEnabled():
            for layout in (self._moments_layout, self._page_layout):
                layout.setEnabled(not hold)
                layout.activate()

    def _show_point(self, analysis: Analysis) -> None:
        point, axes = analysis.prediction_point, map(analysis.document.axis, analysis.variables.x)
        self.at.setText("" if point is None else ", ".join(map(cell_text, point.tolist(), axes)))

    def _leave_the_box(self) -> None:
        """Else the next shortcut would be typed into it."""
        self._predict()
        scatter = self.window().findChild(QWidget, "scatter")
        scatter.setFocus() if scatter and scatter.isVisible() else self.at.clearFocus()

    def _add_headings(self) -> None:
        look = self.session.look
        styles = [("none", "No residuals"), ("sticks", "Residual sticks"), ("squares", "Residual squares")]
        self.residuals = Choice("How to draw the residuals", lambda style: look(residuals=style), styles)
        self.residuals_of = Choice("Whose residuals to draw", lambda key: look(residuals_of=key))
        self.digits = Spin("Significant digits", 2, MOST_DIGITS, lambda digits: look(digits=digits))
        self.digits.setSuffix(" digits")
        self._controls = holding(row(self.residuals, self.residuals_of, self.digits))
        self.notes = Line()
        heading_row = row(self._controls, self.notes)
        heading_row.setStretch(1, 1)
        self.notes.setContentsMargins(8, 0, 0, 0)
        self._grid.addLayout(heading_row, 0, _SWITCH, 1, 3)
        for place, text, tip in (
            (_MSE, "MSE", "Mean squared error"),
            (_R2, "R²", "The share of var(Y) that it accounts for"),
        ):
            heading = label(text, quiet=True)
            heading.setToolTip(tip)
            self._grid.addWidget(heading, 0, place, RIGHT)
        self.at = named(QLineEdit(alignment=RIGHT, placeholderText="Predict at…"), "Predict at")
        self.at.setToolTip("Type a value of the observation, then drag its marker on the scatter")
        self.at.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.at.editingFinished.connect(self._predict)
        self.at.returnPressed.connect(self._leave_the_box)
        self._grid.addWidget(self.at, 0, _PREDICTION)

    def _add_line(self, line: int, key: EstimatorKey) -> None:
        switch = self.switches[key] = QCheckBox(ESTIMATORS[key].name)
        switch.setToolTip(f"The best estimate among {ESTIMATORS[key].span}")
        switch.clicked.connect(partial(self.session.toggle_fit, key))
        self._grid.addWidget(switch, line, _SWITCH)
        self._cells[key] = [_value_label() for _ in range(4)]
        self._cells[key][0].setWordWrap(True)
        for cell, place in zip(self._cells[key], (_EQUATION, _MSE, _R2, _PREDICTION), strict=True):
            if place != _EQUATION:
                cell.setAlignment(RIGHT)
            self._grid.addWidget(cell, line, place)

    def _add_options(self) -> None:
        change = self.session.set_fits
        self.degree = Spin(
            "Degree of the polynomial", 0, MOST_DEGREE, lambda degree: change("Degree", degree=degree)
        )
        self.degree.setPrefix("degree ")
        self.intercept = QCheckBox("intercept")
        self.intercept.clicked.connect(self._set_intercept)
        self.grouping = Choice("What the MMSE groups by", lambda by: change("Grouping", grouping=by))
        self.bins = Spin(
            "Number of bins", 1, MOST_BINS, lambda count: change("Bins", grouping="bins", bins=count)
        )
        self._options: dict[EstimatorKey, QWidget] = {
            "polynomial": holding(row(STRETCH, self.degree, self.intercept)),
            "mmse": holding(row(STRETCH, self.grouping, self.bins)),
        }
        for key, options in self._options.items():
            self._grid.addWidget(options, list(ESTIMATORS).index(key) + 1, _OPTIONS)

    def _show_controls(self, analysis: Analysis) -> None:
        fits, display, theme = analysis.document.fits, analysis.display, self.session.theme
        if theme != self._theme:
            self._restyle(theme)
        for key, switch in self.switches.items():
            switch.setChecked(key in fits.shown)
            for widget in (switch, *self._cells[key]):
                widget.setVisible(key in fits.shown or not theme.presenting)
        for widget in (self._controls, self._moments_row):
            widget.setVisible(not theme.presenting)
        self.at.setVisible(not theme.presenting or analysis.prediction_point is not None)
        self._grid.setColumnMinimumWidth(
            _PREDICTION, round(theme.px(100)) if self.at.isVisibleTo(self) else 0
        )
        can_group = bool(analysis.sampled) and not analysis.document.is_vector and not analysis.has_text_x
        self._options["polynomial"].setVisible("polynomial" in fits.shown and not theme.presenting)
        self._options["mmse"].setVisible("mmse" in fits.shown and can_group and not theme.presenting)
        self.degree.set_value(fits.degree)
        self.intercept.setChecked(fits.intercept)
        now = "bins" if analysis.bins else "values"
        automatic = f"by {now} (auto)" if fits.grouping == "auto" else "automatic"
        self.grouping.offer([("auto", automatic), ("values", "by values"), ("bins", "by bins")])
        self.grouping.set_value(fits.grouping)
        self.bins.setVisible(analysis.bins is not None)
        self.bins.set_value(analysis.bins.count if analysis.bins else 1)
        self.residuals.set_value(display.residuals)
        self.residuals_of.offer((key, f"of {ESTIMATORS[key].name}") for key in analysis.fits)
        self.residuals_of.set_value(
            display.residuals_of if display.residuals_of in analysis.fits else next(iter(analysis.fits), None)
        )
        self.residuals_of.setVisible(display.residuals != "none" and not analysis.guess)
        self.digits.set_value(display.digits)
        for place, cell in enumerate(self._moments):
            self._moments_layout.setStretch(place, max(16, len(cell.text())))
        wide = theme.metrics().horizontalAdvance("0" * (display.digits + 3))
        self._grid.setColumnMinimumWidth(_MSE, round(wide + theme.px(32)))
        self._grid.setColumnMinimumWidth(_R2, round(wide + theme.px(8)))

    def _restyle(self, theme: Theme) -> None:
        self._theme = theme
        size = QSize(round(theme.px(28)), round(theme.px(12)))
        for key, switch in self.switches.items():
            switch.setIconSize(size)
            switch.setIcon(_swatch(theme, key, size))
            switch.setFont(theme.font(bold=True))

    def _set_intercept(self, on: bool) -> None:
        self.session.set_fits("Intercept", intercept=on)

    def _predict(self) -> None:
        text, document = self.at.text().strip(), self.session.document
        try:
            at = (
                tuple(point_to_predict(document, text if document.is_vector else [text]).tolist())
                if text
                else None
            )
        except InputError as error:
            self.session.said.emit(str(error))
            self._show_point(self.session.analysis)
        else:
            self.session.amend(with_prediction(self.session.document, self.session.analysis, at))


def _in_terms(equation: str) -> str:
    """With the spaces inside each term made unbreakable, so that a long equation wraps between terms."""
    return _INSIDE_A_TERM.sub("\u00a0", equation)


def _value_label() -> QLabel:
    """Its text never asks for room, so nothing shifts as the numbers change."""
    made = label()
    made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    made.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
    return made


def _swatch(theme: Theme, key: str, size: QSize) -> QIcon:
    drawing, middle = Drawing(theme), size.height() / 2
    drawing.line((0, middle), (size.width(), middle), theme.curve_pen(key, 1.6 if key == "mmse" else 2.6))
    if key == "mmse":
        drawing.diamonds(np.array([[size.width() / 2, middle]]), middle, theme.colour(key))
    return QIcon(QPixmap.fromImage(drawing.rendered(QRectF(0, 0, size.width(), size.height()), 3)))
