"""Drawing a figure through a camera."""

import math
from itertools import starmap
from operator import itemgetter

import numpy as np
from PySide6.QtCore import QRectF

from lse_gui.arrays import Floats
from lse_gui.model.figures.figure import Figure, Point, RightAngle, Segment, Subspace
from lse_gui.views.drawing import Drawing, between
from lse_gui.views.labels import Labels
from lse_gui.views.panel.camera import Camera

# In pixels: points this close share a label, and a segment this short is shown again, magnified.
_TOGETHER, _TOO_SHORT = 7, 15
_MARK = 18
_ALONG = (0.5, 0.65, 0.35, 0.8)
Pixel = tuple[float, float]


class Scene:
    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        self.positions = np.array([np.zeros(3), *[point.position for point in figure.points]])
        size = max(map(abs, self.positions.ravel().tolist())) or 1.0
        self._outlines = [_outline(subspace, self.positions, size) for subspace in figure.subspaces]

    @property
    def bounds(self) -> Floats:
        return np.concatenate([self.positions, *self._outlines])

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
                    start, end = camera.at(segment.start), camera.at(segment.end)
                    anchors = [between(start, end, share) for share in _ALONG]
                    labels.put(f"{segment.kind} {segment.role}", segment.label, anchors, segment.role)
            for subspace, outline in zip(self.figure.subspaces, self._outlines, strict=True):
                if subspace.label:
                    places = _label_places(subspace, list(map(camera.at, outline)))
                    labels.put(subspace.label, subspace.label, places, subspace.role, 0.88)

    def _shapes(
        self, drawing: Drawing, camera: Camera, area: QRectF, labels: Labels, highlight: str | None
    ) -> None:
        theme, width = drawing.theme, area.width()
        for subspace, outline in zip(self.figure.subspaces, self._outlines, strict=True):
            corners = list(map(camera.at, outline))
            if len(corners) == 4:
                drawing.polygon(
                    corners, theme.pen(subspace.role, 1, opacity=0.45), theme.colour(subspace.role, 0.1)
                )
            else:
                drawing.line(corners[0], corners[1], theme.pen(subspace.role, 1.3, opacity=0.55))
                labels.avoid_line(*corners)
        for segment in sorted(self.figure.segments, key=lambda s: (s.kind == "vector", s.role == "target")):
            start, end = camera.at(segment.start), camera.at(segment.end)
            if math.dist(start, end) > 4 * width:
                start, end = _part_near(start, end, (area.center().x(), area.center().y()), width)
            labels.avoid_line(start, end)
            _draw_segment(drawing, segment, start, end, highlight)
        for angle in self.figure.right_angles:
            _draw_right_angle(drawing, angle, camera, labels)
        for point in self.figure.points:
            if point.role == "guess":
                drawing.disc(
                    camera.at(point.position), theme.px(7), theme.pen("guess", 2.4), theme.colour("paper")
                )
            elif point.role not in ("observation", "target") or not any(point.position.tolist()):
                drawing.disc(camera.at(point.position), theme.px(3.2), None, theme.colour(point.role))

    def _name_points(self, camera: Camera, labels: Labels, area: QRectF, prefix: str = "") -> None:
        groups: list[tuple[Pixel, list[Point]]] = []
        for point in self.figure.points:
            for _, points in groups:
                # Points that only line up with the eye are not close.
                if _distance(points[0].position, point.position) * camera.scale < _TOGETHER:
                    points.append(point)
                    break
            else:
                if area.contains(*(place := camera.at(point.position))):
                    groups.append((place, [point]))
        for place, points in reversed(groups):
            text = " ≈ ".join([point.label for point in points])
            labels.put(
                prefix + points[0].label, text, [place], points[-1].role, 0.85 if prefix else 1.08, True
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
            if s.kind == "error" and _distance(s.start, s.end) * camera.scale < theme.px(_TOO_SHORT)
        ]
        if not short:
            return
        side = min(theme.px(150), 0.48 * area.width(), 0.55 * area.height())
        corners = [
            QRectF(x, y, side, side)
            for y in (area.top() + 2, area.bottom() - side - 2)
            for x in (area.left() + 2, area.right() - side - 2)
        ]
        if not hold or "magnifier" not in memory:
            lines = [(camera.at(s.start), camera.at(s.end)) for s in self.figure.segments]
            marks = [between(start, end, step / 8) for start, end in lines for step in range(9)]
            costs = [sum(starmap(corner.adjusted(-20, -20, 20, 20).contains, marks)) for corner in corners]
            memory["magnifier"] = costs.index(min(costs))
        window = corners[memory["magnifier"]]
        ends = np.array([end for segment in short for end in (segment.start, segment.end)])
        inner = window.adjusted(0.3 * side, 0.3 * side, -0.3 * side, -0.25 * side)
        close = camera.fitted(ends, inner, camera.scale * 1e12)
        drawing.disc(camera(ends.mean(axis=0)), theme.px(15), theme.pen("neutral", 1))
        drawing.box(window, theme.pen("neutral", 1), theme.colour("paper"))
        with drawing.clipped(window):
            lens = Scene(Figure(self.figure.points, self.figure.segments, self.figure.right_angles))
            names = Labels(drawing, window, memory, hold)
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
    ends = []
    for along in (subspace.directions @ positions.T).tolist():
        margin = max(0.14 * size, (0.6 * size - max(along) + min(along)) / 2)
        ends.append((min(along) - margin, max(along) + margin))
    (left, right), (near, far) = ends[0], ends[-1]
    corners = (
        [[left], [right]] if len(ends) == 1 else [[left, near], [right, near], [right, far], [left, far]]
    )
    return np.array(corners) @ subspace.directions


def _distance(first: Floats, second: Floats) -> float:
    return math.dist(first.tolist(), second.tolist())


def _label_places(subspace: Subspace, corners: list[Pixel]) -> list[Pixel]:
    if len(corners) == 2:
        shares = (1,) if subspace.role == "neutral" else (1, 0, 0.45, 0.3)
        return [between(corners[0], corners[1], share) for share in shares]
    edges = [between(corners[i], corners[i - 1], 0.5) for i in range(4)]
    return [*sorted(edges, key=itemgetter(1), reverse=True), min(corners, key=itemgetter(1))]


def _part_near(start: Pixel, end: Pixel, centre: Pixel, reach: float) -> tuple[Pixel, Pixel]:
    """The part of a segment within reach of a centre. Dashing a million pixels would stall the painter."""
    length = math.dist(start, end) or 1.0
    middle = np.subtract(centre, start) @ np.subtract(end, start) / length
    first, last = (np.clip([middle - reach, middle + reach], 0, length) / length).tolist()
    return between(start, end, first), between(start, end, last)


def _draw_segment(
    drawing: Drawing, segment: Segment, start: Pixel, end: Pixel, highlight: str | None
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
        head = min(theme.px(4.0 * width) / length, 0.6)
        x, y = between(end, start, head)
        across, down = 0.38 * (y - end[1]), 0.38 * (end[0] - x)
        drawing.line(start, between(end, start, 0.8 * head), theme.pen(role, width))
        drawing.polygon([end, (x + across, y + down), (x - across, y - down)], None, theme.colour(role))


def _draw_right_angle(drawing: Drawing, angle: RightAngle, camera: Camera, labels: Labels) -> None:
    """A small square in the plane of the two legs, seen through the same camera as they are."""
    theme, ends = drawing.theme, (angle.first, angle.second)
    lengths = [_distance(end, angle.corner) * camera.scale for end in ends]
    side = min(theme.px(_MARK), 0.5 * min(lengths))
    if side >= 2.5:
        corner = camera.at(angle.corner)
        a, b = [
            between(corner, camera.at(end), side / length) for end, length in zip(ends, lengths, strict=True)
        ]
        bracket = [a, (a[0] + b[0] - corner[0], a[1] + b[1] - corner[1]), b]
        drawing.polygon([corner, *bracket], None, theme.colour(angle.role, 0.22))
        drawing.polyline(bracket, theme.pen("ink", 1.2))
        labels.avoid(lambda: np.repeat(bracket, 3, axis=0))
