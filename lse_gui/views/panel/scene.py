"""Drawing a figure through a camera."""

import math

import numpy as np
from PySide6.QtCore import QRectF

from lse_gui.arrays import Floats
from lse_gui.model.figures.figure import Figure, Point, RightAngle, Segment, Subspace
from lse_gui.views.drawing import Drawing
from lse_gui.views.labels import Labels
from lse_gui.views.panel.camera import Camera

# In pixels: points this close share a label, and a segment this short is shown again, magnified.
_TOGETHER, _TOO_SHORT = 7, 14
_MARK = 18
_ALONG = np.array([[0.5], [0.65], [0.35], [0.8]])


class Scene:
    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        self.positions = np.array([np.zeros(3), *(point.position for point in figure.points)])
        size = float(np.abs(self.positions).max()) or 1.0
        self._outlines = [_outline(subspace, self.positions, size) for subspace in figure.subspaces]
        self.bounds = np.concatenate([self.positions, *self._outlines])

    def vectors(self) -> Floats:
        """Everything whose direction should be plain to see."""
        size = np.abs(self.positions).max()
        planes = [size * d for subspace in self.figure.subspaces for d in subspace.directions]
        return np.array([*(s.end - s.start for s in self.figure.segments), *planes]).reshape(-1, 3)

    def draw(
        self,
        drawing: Drawing,
        camera: Camera,
        area: QRectF,
        memory: dict[str, int],
        highlight: str | None,
        hold: bool,
    ) -> None:
        labels = Labels(drawing, area, memory, hold)
        with drawing.clipped(area):
            self._shapes(drawing, camera, area, labels, highlight)
            self._magnify(drawing, camera, area, labels, memory, hold)
            self._name_points(camera, labels, area)
            for segment in self.figure.segments:
                if segment.label:
                    anchors = camera(segment.start + _ALONG * (segment.end - segment.start))
                    labels.put(f"{segment.kind} {segment.role}", segment.label, anchors, segment.role)
            for subspace, outline in zip(self.figure.subspaces, self._outlines, strict=True):
                if subspace.label:
                    labels.put(
                        subspace.label,
                        subspace.label,
                        _label_places(subspace, camera(outline)),
                        subspace.role,
                        0.88,
                    )

    def _shapes(
        self, drawing: Drawing, camera: Camera, area: QRectF, labels: Labels, highlight: str | None
    ) -> None:
        theme = drawing.theme
        for subspace, outline in zip(self.figure.subspaces, self._outlines, strict=True):
            corners = camera(outline)
            if len(corners) == 4:
                drawing.polygon(
                    corners, theme.pen(subspace.role, 1, opacity=0.45), theme.colour(subspace.role, 0.1)
                )
            else:
                drawing.line(corners[0], corners[1], theme.pen(subspace.role, 1.3, opacity=0.55))
                labels.avoid_line(*corners)
        for segment in sorted(self.figure.segments, key=lambda s: (s.kind == "vector", s.role == "target")):
            start, end = camera(segment.start), camera(segment.end)
            if math.dist(start, end) > 4 * area.width():
                start, end = _part_near(start, end, np.array(area.center().toTuple()), area.width())
            labels.avoid_line(start, end)
            _draw_segment(drawing, segment, start, end, highlight)
        for angle in self.figure.right_angles:
            _draw_right_angle(drawing, angle, camera, labels)
        for point in self.figure.points:
            if point.role == "guess":
                drawing.disc(
                    camera(point.position), theme.px(7), theme.pen("guess", 2.4), theme.colour("paper")
                )
            elif point.role not in ("observation", "target") or not point.position.any():
                drawing.disc(camera(point.position), theme.px(3.2), None, theme.colour(point.role))

    def _name_points(self, camera: Camera, labels: Labels, area: QRectF, prefix: str = "") -> None:
        groups: list[tuple[Floats, list[Point]]] = []
        for point in self.figure.points:
            place = camera(point.position)
            # Points that only line up with the eye are not close.
            apart = (math.dist(points[0].position, point.position) * camera.scale for _, points in groups)
            near = next(
                (points for (_, points), gap in zip(groups, apart, strict=True) if gap < _TOGETHER), None
            )
            if near is not None:
                near.append(point)
            elif area.contains(*place):
                groups.append((place, [point]))
        for place, points in reversed(groups):
            text = " ≈ ".join(point.label for point in points)
            labels.put(
                prefix + points[0].label, text, place[None], points[-1].role, 0.85 if prefix else 1.08, True
            )

    def _magnify(
        self,
        drawing: Drawing,
        camera: Camera,
        area: QRectF,
        labels: Labels,
        memory: dict[str, int],
        hold: bool,
    ) -> None:
        """Scale is never bent, so an error too short to see gets a window of its own."""
        theme = drawing.theme
        short = [
            s
            for s in self.figure.segments
            if s.kind == "error" and np.abs(s.end - s.start).max() * camera.scale < theme.px(_TOO_SHORT)
        ]
        if not short:
            return
        side = min(theme.px(150), 0.48 * area.width(), 0.55 * area.height())
        corners = [
            QRectF(x, y, side, side)
            for y in (area.top() + 2, area.bottom() - side - 2)
            for x in (area.left() + 2, area.right() - side - 2)
        ]
        marks = np.concatenate(
            [camera(np.linspace(s.start, s.end, 9)) for s in self.figure.segments]
        ).tolist()
        costs = [
            sum(corner.adjusted(-20, -20, 20, 20).contains(*mark) for mark in marks) for corner in corners
        ]
        if not hold or "magnifier" not in memory:
            memory["magnifier"] = costs.index(min(costs))
        window = corners[memory["magnifier"]]
        ends = np.array([end for segment in short for end in (segment.start, segment.end)])
        inner = window.adjusted(0.3 * side, 0.3 * side, -0.3 * side, -0.25 * side)
        close = camera.fitted(ends, inner, camera.scale * 1e12)
        drawing.disc(camera(ends.mean(axis=0)), theme.px(15), theme.pen("neutral", 1))
        drawing.box(window, theme.pen("neutral", 1), theme.colour("paper"))
        with drawing.clipped(window):
            lens = Scene(Figure(self.figure.points, self.figure.segments, self.figure.right_angles))
            names = Labels(drawing, window, memory)
            lens._shapes(drawing, close, window, names, None)
            heading = QRectF(window.left(), window.top(), side, theme.px(18))
            drawing.text(
                heading, f"magnified ×{float(f'{close.scale / camera.scale:.2g}'):g}", "neutral", 0.85
            )
            names.reserve(heading)
            lens._name_points(close, names, window, "magnified ")
        labels.reserve(window)


def _outline(subspace: Subspace, positions: Floats, size: float) -> Floats:
    """The two ends or four corners of the piece of a subspace that lies under the points."""
    along = positions @ subspace.directions.T
    low, high = along.min(axis=0) - 0.14 * size, along.max(axis=0) + 0.14 * size
    extra = np.maximum(0.6 * size - (high - low), 0) / 2
    low, high = low - extra, high + extra
    corners = [low, high] if len(low) == 1 else [low, [high[0], low[1]], high, [low[0], high[1]]]
    return np.array(corners) @ subspace.directions


def _label_places(subspace: Subspace, corners: Floats) -> Floats:
    if len(corners) == 2:
        return (
            corners[1:]
            if subspace.role == "neutral"
            else corners[0] + np.array([[1.0], [0.0], [0.45], [0.3]]) * (corners[1] - corners[0])
        )
    edges = ((corners + corners[[3, 0, 1, 2]]) / 2).tolist()
    return np.array(
        [*sorted(edges, key=lambda place: -place[1]), min(corners.tolist(), key=lambda place: place[1])]
    )


def _part_near(start: Floats, end: Floats, centre: Floats, reach: float) -> tuple[Floats, Floats]:
    """The part of a segment within reach of a centre. Dashing a million pixels would stall the painter."""
    length = float(np.linalg.norm(end - start)) or 1.0
    middle = (centre - start) @ (end - start) / length
    first, last = np.clip([middle - reach, middle + reach], 0, length) / length
    return start + first * (end - start), start + last * (end - start)


def _draw_segment(
    drawing: Drawing, segment: Segment, start: Floats, end: Floats, highlight: str | None
) -> None:
    theme, role = drawing.theme, segment.role
    if segment.kind == "error":
        if role == highlight:
            drawing.line(start, end, theme.pen(role, 10, opacity=0.25))
        drawing.line(start, end, theme.pen(role, 2.2, (3.0, 1.6)))
    elif segment.kind == "gap":
        drawing.line(start, end, theme.pen(role, 2, (0.1, 2.0)))
    elif length := math.dist(start, end):
        width = 1.8 if role == "observation" else 2.8
        head = (end - start) / length * min(theme.px(4.0 * width), 0.6 * length)
        across = 0.38 * np.array([-head[1], head[0]])
        drawing.line(start, end - 0.8 * head, theme.pen(role, width))
        drawing.polygon([end, end - head + across, end - head - across], None, theme.colour(role))


def _draw_right_angle(drawing: Drawing, angle: RightAngle, camera: Camera, labels: Labels) -> None:
    """A small square in the plane of the two legs, seen through the same camera as they are."""
    theme = drawing.theme
    ends = np.array([angle.corner, angle.first, angle.second])
    lengths = [math.dist(end, angle.corner) * camera.scale for end in ends[1:].tolist()]
    side = min(theme.px(_MARK), 0.5 * min(lengths))
    if side >= 2.5:
        a, b = side / lengths[0], side / lengths[1]
        square = camera(np.array([[0, 0], [a, 0], [a, b], [0, b]]) @ (ends[1:] - angle.corner) + angle.corner)
        drawing.polygon(square, None, theme.colour(angle.role, 0.22))
        drawing.curve(square[1:], theme.pen("ink", 1.2))
        labels.avoid(lambda: np.repeat(square[1:], 3, axis=0))
