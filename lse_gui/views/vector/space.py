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
from lse_gui.model.ranges import around
from lse_gui.views.drawing import Drawing
from lse_gui.views.labels import Labels
from lse_gui.views.panel.camera import Camera, axes
from lse_gui.views.scatter.points import dot_radius
from lse_gui.views.session import Session
from lse_gui.views.turning import TurningCanvas
from lse_gui.views.vector.axes import name_axes
from lse_gui.views.vector.caption import draw_caption, points_to_plot

_CUBE = np.array([(x, y, z) for x in (0, 1) for y in (0, 1) for z in (0, 1)], float)
_EDGES = np.array([(a, b) for a in _CUBE for b in _CUBE if (b - a).sum() == 1 == np.abs(b - a).sum()])
_DIRECTIONS = (_EDGES[:, 1] - _EDGES[:, 0]).argmax(axis=1)
_HEIGHT = np.array([1, 1, 0.85])
# No axis points at the viewer in any of these.
_VIEWS = np.array(
    [(quarter + turn, 20) for quarter in (-90, 0, 90, -180) for turn in (60, 45, 30, 70, 20)], float
)


class SpaceCanvas(TurningCanvas):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setAccessibleName("The observations and the target in three dimensions")
        self._memory: dict[str, int] = {}

    def angles(self) -> tuple[float, float]:
        analysis = self.session.analysis
        return analysis.display.space_camera or _clearest_view(analysis)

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
        if (spans := _spans(analysis)) is None:
            return
        # Framed for its widest turn, so that it keeps its size as it is turned.
        widest = Camera((45, self.angles()[1])).fitted(
            (_CUBE - 0.5) * _HEIGHT, area.adjusted(theme.px(40), theme.px(14), -theme.px(40), -theme.px(26))
        )
        camera = Camera(self.angles(), widest.scale, widest.origin)

        def seen(x: Floats, y: Floats) -> Floats:
            inside = (np.column_stack([x, y]) - spans[:, 0]) / np.ptp(spans, axis=1)
            return camera((np.clip(inside, -20, 20) - 0.5) * _HEIGHT)

        def on_surface(fit: PolynomialFit, x: Floats) -> Floats:
            return seen(x, fit(x)[:, target])

        labels = Labels(drawing, area, self._memory)
        with drawing.clipped(area):
            edges = camera((_EDGES - 0.5) * _HEIGHT)
            drawing.lines(edges.reshape(-1, 4), theme.pen("rule", 1))
            name_axes(drawing, labels, area, edges, _DIRECTIONS, analysis, spans)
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


def _spans(analysis: Analysis) -> Floats | None:
    """The range of each axis, shaped (3, 2)."""
    if analysis.extent is None or len(analysis.variables.x) != 2:
        return None
    extent = analysis.extent
    if not analysis.sampled and (rows := points_to_plot(analysis)[0]):
        extent = np.quantile(np.hstack([rows.x, rows.y]), [0, 1], axis=0)
    return np.array([around(*extent[:, i].tolist()) for i in (0, 1, analysis.y_index)])


def _clearest_view(analysis: Analysis) -> tuple[float, float]:
    """The view that spreads the points across the screen, and sees the plane neither edge on nor face on."""
    line, moments, spans = analysis.fit("llse"), analysis.moments, _spans(analysis)
    score = np.ones(len(_VIEWS))
    if isinstance(line, PolynomialFit) and moments and spans is not None:
        sizes, (right, down) = np.ptp(spans, axis=1) / _HEIGHT, np.moveaxis(axes(_VIEWS), 1, 0)
        spreads, correlation = np.array([moments.sd(0), moments.sd(1)]) / sizes[:2], moments.correlation(0, 1)
        a, b = (right[:, :2] * spreads).T
        across = np.sqrt(np.abs(a * a + b * b + 2 * a * b * (correlation or 0)))
        slopes = floats(line.polynomials[analysis.variables.shown_y].coefficients[1:3]) * sizes[:2] / sizes[2]
        # The cosine between the plane's upward normal and the line of sight.
        openness = np.cross(down, right) @ np.append(-slopes, 1) / np.hypot(np.hypot(*slopes), 1)
        # An axis that runs to the left makes a rising plane seem to fall.
        rightwards = (right[:, :2] > 0).sum(axis=1)
        score = (across + 0.01) * np.exp(-(((openness - 0.4) / 0.45) ** 2)) * 1.3**rightwards
    azimuth, elevation = _VIEWS[np.nan_to_num(score).argmax()].tolist()
    return azimuth, elevation
