"""A model on the scatter: its density, its masses, the handles that reshape it, and a slice at one x."""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache, partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage

from lse_gui.arrays import Floats
from lse_gui.errors import InputError, Undefined
from lse_gui.model.document import Document
from lse_gui.model.modelling import model_of
from lse_gui.model.shapes import Shape
from lse_gui.model.slicing import conditional_at
from lse_gui.views.scatter.points import shaded
from lse_gui.views.scatter.stage import Handle, Stage
from lse_gui.views.theme import Theme

if TYPE_CHECKING:
    from lse_gui.laws.picture import Picture

# The radius of a mass of probability one; areas are in proportion.
_CERTAIN = 42
_SLICE_WIDTH = 80


def draw_law(stage: Stage) -> None:
    analysis, view, theme = stage.analysis, stage.viewport, stage.theme
    if not (picture := analysis.picture):
        return
    shape, faint = None if analysis.truth else Shape.of(analysis.document), 0.5 if analysis.truth else 1.0
    if shape and not shape.is_table and len(model_of(analysis.document.model).variables) == 2:
        stage.drawing.polygon(
            view.pixels(*shape.points.T), theme.pen("points", 1.4), theme.colour("points", 0.2)
        )
    elif picture.density is not None:
        corners = view.pixels(np.array(picture.x_range), np.array(picture.y_range[::-1]))
        stage.drawing.image(
            QRectF(QPointF(*corners[0]), QPointF(*corners[1])), _density_image(picture, theme, faint), True
        )
    if len(picture.atoms):
        _draw_masses(stage, picture.atoms, faint)
    elif picture.density is None and analysis.moments:
        _draw_spread(stage)
    # A drag would write over text that is still being mended.
    if shape and analysis.document.draft is None:
        _offer_handles(stage, shape)


def draw_slice(stage: Stage) -> None:
    """The law of Y at the chosen x, standing on the prediction's line."""
    analysis, view, theme = stage.analysis, stage.viewport, stage.theme
    point, sampled = analysis.prediction_point, analysis.sampled
    if (
        point is None
        or analysis.hides_answers
        or (sampled and "mmse" not in analysis.fits)
        or (sampled and stage.dots is None and analysis.before_gesture)
    ):
        return
    with suppress(Undefined, InputError):
        found, across = conditional_at(analysis, float(point[0])), float(view.across(float(point[0])))
        reach = theme.px(_SLICE_WIDTH) * (1 if across < view.left + 0.8 * view.width else -1)
        if len(found.grid) and found.density.max() > 0:
            outline = np.column_stack(
                [across + reach * found.density / found.density.max(), view.down(found.grid)]
            )
            closed = np.vstack([[across, outline[0, 1]], outline, [across, outline[-1, 1]]])
            stage.drawing.polygon(closed, theme.pen("mmse", 1.2), theme.colour("mmse", 0.25))
        if len(found.atoms):
            down, lengths = (
                view.down(found.atoms[:, 0]),
                reach * found.atoms[:, 1] / max(0.5, found.atoms[:, 1].max()),
            )
            bars = np.column_stack([np.full(len(down), across), down, across + lengths, down])
            stage.drawing.lines(bars, theme.pen("mmse", 5 if len(down) < 30 else 2, opacity=0.55))


@lru_cache(4)
def _density_image(picture: Picture, theme: Theme, strength: float) -> QImage:
    assert picture.density is not None
    # A peak or a ridge must not leave the rest invisible, so the shade saturates and follows a root.
    top = np.quantile(picture.density[picture.density > 0], 0.99) if picture.density.any() else 1.0
    levels = (255 * np.minimum(picture.density.T[::-1] / top, 1)).astype(np.intp)
    # A law with no width has little area to catch the eye, so it is drawn darker.
    strength *= 1.9 if (levels > 8).mean() < 0.06 else 1
    return shaded(levels, 0.5 * strength * np.linspace(0, 1, 256) ** 0.7, theme.colour("points"))


def _draw_masses(stage: Stage, atoms: Floats, strength: float) -> None:
    theme, pixels = stage.theme, stage.viewport.pixels(atoms[:, 0], atoms[:, 1])
    radii = np.maximum(theme.px(_CERTAIN) * np.sqrt(atoms[:, 2]), 1.0)
    stage.drawing.discs(
        pixels,
        radii,
        theme.pen("points", 1) if len(atoms) < 100 else None,
        theme.colour("points", 0.4 * strength),
    )
    inside = np.array(
        [[0, 0], [0.7, 0], [-0.7, 0], [0, 0.7], [0, -0.7], [0.6, 0.6], [-0.6, 0.6], [0.6, -0.6], [-0.6, -0.6]]
    )
    stage.labels.avoid((pixels[:60, None] + radii[:60, None, None] * inside).reshape(-1, 2))


def _draw_spread(stage: Stage) -> None:
    """With only the moments known there is no law to shade, so two standard deviations are outlined."""
    moments, pair = stage.analysis.moments, (stage.analysis.x_index, stage.analysis.y_index)
    assert moments
    turn, lean = np.linspace(0, 2 * np.pi, 90), np.arccos(moments.correlation(*pair) or 0)
    x, y = (
        float(moments.means[i]) + 2 * moments.sd(i) * np.cos(turn + phase)
        for i, phase in zip(pair, (0, lean), strict=True)
    )
    outline = stage.viewport.pixels(x, y)
    stage.drawing.curve(outline, stage.theme.pen("neutral", 1.2, (4.0, 3.0)))
    stage.name("spread", "two standard deviations", outline[10::20], "neutral", 0.9)


def _offer_handles(stage: Stage, shape: Shape) -> None:
    view, theme = stage.viewport, stage.theme
    for index, (x, y, *chance) in enumerate(shape.points.tolist()):
        place, moved = view.pixels(x, y), partial(_moved, shape, index)
        if not chance:
            stage.drawing.disc(place, theme.px(5.5), theme.pen("points", 2), theme.colour("paper"))
            stage.handles.append(
                Handle("Move a corner", x, y, moved, removed=partial(_removed, shape, index))
            )
        elif chance[0] > 0:
            radius = _CERTAIN * chance[0] ** 0.5
            stage.handles.append(
                Handle("Move a mass", x, y, moved, max(radius, 8), partial(_removed, shape, index))
            )
            rim = place + theme.px(radius) * np.array([0.707, 0.707])
            stage.drawing.disc(rim, theme.px(3.2), theme.pen("points", 1.3), theme.colour("paper"))
            resize = partial(_resized, shape, index, stage, place)
            rim_x, rim_y = map(float, view.data(rim))
            stage.handles.append(Handle("Resize a mass", rim_x, rim_y, resize, 7, snaps=False))
            if len(shape.rows) <= 16:
                text = (
                    str(shape.rows[index][2])
                    if shape.rows[index][2].denominator < 100
                    else f"{chance[0]:.3g}"
                )
                stage.name(
                    f"mass {index}",
                    text,
                    place + theme.px(radius) * np.array([[0.6, -0.6], [-0.6, -0.6], [-0.6, 0.6]]),
                    "neutral",
                    0.9,
                )


def _moved(shape: Shape, index: int, document: Document, x: float, y: float) -> Document:
    return shape.moved(document, index, x, y)


def _removed(shape: Shape, index: int, document: Document) -> Document:
    return shape.without(document, index)


def _resized(
    shape: Shape, index: int, stage: Stage, centre: Floats, document: Document, x: float, y: float
) -> Document:
    radius = float(np.linalg.norm(stage.viewport.pixels(x, y) - centre))
    return shape.resized(document, index, (radius / stage.theme.px(_CERTAIN)) ** 2)
