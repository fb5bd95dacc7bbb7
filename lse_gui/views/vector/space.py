"""Two observations and a target in 3-D, with the fitted plane and the residuals."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF

from lse_gui.arrays import Floats
from lse_gui.estimation.estimates import PolynomialFit
from lse_gui.estimation.exact import floats
from lse_gui.model.analysis import Analysis
from lse_gui.model.estimators import ESTIMATORS
from lse_gui.model.numbers import value_text
from lse_gui.model.ranges import around
from lse_gui.model.ticks import ticks
from lse_gui.views.drawing import Drawing
from lse_gui.views.labels import Labels
from lse_gui.views.panel.camera import Camera
from lse_gui.views.scatter.points import dot_radius
from lse_gui.views.session import Session
from lse_gui.views.turning import TurningCanvas
from lse_gui.views.vector.caption import draw_caption, points_to_plot

_CUBE = np.array([(x, y, z) for x in (0, 1) for y in (0, 1) for z in (0, 1)], float)
_EDGES = np.array([(a, b) for a in _CUBE for b in _CUBE if (b - a).sum() == 1 == np.abs(b - a).sum()])
_HEIGHT = np.array([1, 1, 0.85])


class SpaceCanvas(TurningCanvas):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setAccessibleName("The observations and the target in three dimensions")
        self._memory: dict[str, int] = {}

    def angles(self) -> tuple[float, float]:
        analysis = self.session.analysis
        return analysis.display.space_camera or _facing_the_plane(analysis)

    def turn_to(self, angles: tuple[float, float] | None) -> None:
        self.session.look(space_camera=angles)

    def draw(self, drawing: Drawing, analysis: Analysis) -> None:
        theme, target = drawing.theme, analysis.variables.shown_y
        rows, how_many = points_to_plot(analysis)
        area = draw_caption(
            drawing,
            QRectF(self.rect()),
            f"The target over both observations{how_many}.",
        )
        self.setAccessibleDescription(drawing.texts[0][0])
        if analysis.extent is None or len(analysis.variables.x) != 2:
            return
        spans = np.array([around(*analysis.extent[:, i].tolist()) for i in (0, 1, analysis.y_index)])
        # Framed for its widest turn, so that it keeps its size as it is turned.
        widest = Camera((45, self.angles()[1])).fitted(
            (_CUBE - 0.5) * _HEIGHT, area.adjusted(theme.px(36), theme.px(8), -theme.px(36), -theme.px(20))
        )
        camera = Camera(self.angles(), widest.scale, widest.origin)

        def seen(x: Floats, y: Floats) -> Floats:
            inside = (np.column_stack([x, y]) - spans[:, 0]) / np.ptp(spans, axis=1)
            return camera((np.clip(inside, -20, 20) - 0.5) * _HEIGHT)

        def on_surface(fit: PolynomialFit, x: Floats) -> Floats:
            return seen(x, fit(x)[:, target])

        labels = Labels(drawing, area, self._memory)
        with drawing.clipped(area):
            drawing.lines(camera((_EDGES - 0.5) * _HEIGHT).reshape(-1, 4), theme.pen("rule", 1))
            for key, fit in analysis.fits.items():
                if isinstance(fit, PolynomialFit):
                    self._draw_surface(drawing, labels, key, fit, spans, partial(on_surface, fit))
            if rows is not None:
                points = seen(rows.x, rows.y[:, target])
                key = (
                    analysis.display.residuals_of
                    if analysis.display.residuals_of in analysis.fits
                    else "llse"
                )
                if key in analysis.fits and len(points) <= 500:
                    feet = seen(rows.x, np.nan_to_num(analysis.fits[key](rows.x)[:, target]))
                    drawing.lines(np.hstack([points, feet]), theme.pen(key, 0, opacity=0.6))
                drawing.discs(points, 0.8 * dot_radius(theme, len(points)), None, theme.colour("points", 0.7))
                labels.avoid(points[:300])
            self._name_axes(labels, camera, analysis, spans)

    @staticmethod
    def _draw_surface(
        drawing: Drawing,
        labels: Labels,
        key: str,
        fit: PolynomialFit,
        spans: Floats,
        seen: Callable[[Floats], Floats],
    ) -> None:
        theme, count = drawing.theme, 2 if fit.degree <= 1 else 9
        grid = np.stack(np.meshgrid(*(np.linspace(low, high, count) for low, high in spans[:2])), axis=-1)
        mesh = seen(grid.reshape(-1, 2)).reshape(count, count, 2)
        if count == 2:
            drawing.polygon(
                mesh[[0, 0, 1, 1], [0, 1, 1, 0]], theme.curve_pen(key, 1.6), theme.colour(key, 0.16)
            )
        else:
            for strand in (*mesh[::2], *mesh.transpose(1, 0, 2)[::2]):
                drawing.curve(strand, theme.pen(key, 0, opacity=0.7))
        corners = mesh[[0, 0, -1, -1], [0, -1, -1, 0]]
        labels.put(key, ESTIMATORS[key].name, corners[np.argsort(corners[:, 1])], key, 1.05, True)  # type: ignore[index]

    @staticmethod
    def _name_axes(labels: Labels, camera: Camera, analysis: Analysis, spans: Floats) -> None:
        """Each axis is named along its edge nearest the viewer, or for the target the one on the left."""
        chosen = analysis.variables
        titles = [analysis.axis_title("X", 0), analysis.axis_title("X", 1), analysis.axis_title("Y")]
        for axis, (title, name) in enumerate(zip(titles, (*chosen.x, chosen.y_name), strict=True)):
            edges = camera((_EDGES[(_EDGES[:, 1] - _EDGES[:, 0])[:, axis] == 1] - 0.5) * _HEIGHT)
            start, end = edges[
                edges[:, :, 0].sum(axis=1).argmin() if axis == 2 else edges[:, :, 1].sum(axis=1).argmax()
            ]
            labels.avoid_line(start, end)
            labels.put(title, title, np.array([(start + end) / 2]), "ink")
            low, high = spans[axis].tolist()
            marks = ticks(low, high, analysis.document.axis(name), 4)
            for value, text in marks.marks[:: max(1, len(marks.marks) - 1)]:
                text = value_text(value, analysis.document.axis(name), 4, high - low) if marks.note else text
                labels.put(
                    f"{title} {value}",
                    text,
                    np.array([start + (value - low) / (high - low) * (end - start)]),
                    "neutral",
                    0.85,
                )


def _facing_the_plane(analysis: Analysis) -> tuple[float, float]:
    """A view in which the plane rises to the right and away, so that it is not seen edge on."""
    line, uphill = analysis.fit("llse"), 0.0
    if isinstance(line, PolynomialFit) and analysis.extent is not None:
        slopes = floats(line.polynomials[analysis.variables.shown_y].coefficients[1:3])
        uphill = float(np.degrees(np.arctan2(*(slopes * np.ptp(analysis.extent[:, :2], axis=0)))))
    azimuth = np.nan_to_num(uphill) - 60
    return float(azimuth // 90 * 90 + np.clip(azimuth % 90, 20, 70)), 20.0
