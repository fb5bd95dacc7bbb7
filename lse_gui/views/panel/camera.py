"""An orthographic camera, and the choice of where it sees a figure best."""

from dataclasses import dataclass, replace
from itertools import combinations
from typing import Self

import numpy as np
from PySide6.QtCore import QRectF

from lse_gui.arrays import Floats
from lse_gui.caching import cached_property
from lse_gui.views.drawing import between

Angles = tuple[float, float]
USUAL_ANGLES = (-34.0, 24.0)
FACE_ON = (0.0, 0.0)
_CANDIDATES = np.array([(a, e) for a in range(-174, 186, 10) for e in (16, 24, 32, 40)], float)


def axes(angles: Floats) -> Floats:
    """For (..., 2) azimuths and elevations in degrees: the screen's right and down, shaped (..., 2, 3)."""
    azimuth, elevation = np.moveaxis(np.radians(angles), -1, 0)
    right = [np.cos(azimuth), -np.sin(azimuth), np.zeros_like(azimuth)]
    up = [np.sin(azimuth) * np.sin(elevation), np.cos(azimuth) * np.sin(elevation), np.cos(elevation)]
    return np.stack([np.stack(right, -1), -np.stack(up, -1)], -2)


@dataclass(frozen=True)
class Camera:
    angles: Angles
    # Pixels for each unit of length, the same in every direction.
    scale: float = 1.0
    # Where the figure's origin is on screen.
    origin: tuple[float, float] = (0.0, 0.0)

    @cached_property
    def _axes(self) -> Floats:
        return axes(np.array(self.angles)).T

    def __call__(self, positions: Floats) -> Floats:
        return positions @ (self._axes * self.scale) + self.origin

    def at(self, position: Floats) -> tuple[float, float]:
        """The same for one position, in plain floats, which are several times quicker for so little."""
        (x, y, z), (right, down) = position.tolist(), self._rows
        return (
            self.origin[0] + x * right[0] + y * right[1] + z * right[2],
            self.origin[1] + x * down[0] + y * down[1] + z * down[2],
        )

    @cached_property
    def _rows(self) -> list[list[float]]:
        return (self._axes.T * self.scale).tolist()

    def turned(self, positions: Floats) -> Floats:
        return positions @ self._axes

    def fitted(self, positions: Floats, area: QRectF, largest: float = np.inf) -> Self:
        """The camera that fills the area with the positions."""
        flat = self.turned(positions)
        low, high = flat.min(axis=0), flat.max(axis=0)
        room = np.maximum([area.width(), area.height()], 1)
        scale = min(largest, 1 / (float(((high - low) / room).max()) or 1.0))
        x, y = ([area.center().x(), area.center().y()] - scale * (low + high) / 2).tolist()
        return replace(self, scale=scale, origin=(x, y))

    def keeping(self, positions: Floats, area: QRectF) -> Self:
        """This camera, moved or drawn back only as far as it must be to keep the positions in the area."""
        if all(area.contains(*self.at(position)) for position in positions):
            return self
        scale = self.fitted(positions, area, self.scale).scale
        flat = self.turned(positions) * scale
        least, most = (
            [area.left(), area.top()] - flat.min(axis=0),
            [area.right(), area.bottom()] - flat.max(axis=0),
        )
        x, y = np.minimum(np.maximum(self.origin, least), most).tolist()
        return replace(self, scale=scale, origin=(x, y))

    def towards(self, other: "Camera", share: float) -> "Camera":
        turn = (other.angles[0] - self.angles[0] + 180) % 360 - 180
        tilt = other.angles[1] - self.angles[1]
        x, y = between(self.origin, other.origin, share)
        angles = self.angles[0] + share * turn, self.angles[1] + share * tilt
        return Camera(angles, self.scale ** (1 - share) * other.scale**share, (x, y))


def clearest_angles(vectors: Floats, bounds: Floats, area: QRectF, now: Angles | None) -> Angles:
    """The view that keeps the vectors long on screen and well apart. The present one stays if it will do."""
    size = np.abs(bounds).max()
    vectors = vectors[np.abs(vectors).max(axis=1) > 1e-9 * size] / (size or 1)
    if not len(vectors):
        return now or USUAL_ANGLES
    candidates = np.vstack([_CANDIDATES, now or USUAL_ANGLES])
    turned, true_lengths = axes(candidates), np.linalg.norm(vectors, axis=1)
    units = vectors / true_lengths[:, None]
    seen = np.einsum("cij,vj->cvi", turned, units)
    shares = np.maximum(np.linalg.norm(seen, axis=2), 1e-9)
    score = np.minimum(shares.min(axis=1) / 0.5, 1)
    for i, j in combinations(range(len(units)), 2):
        true_sine = np.sqrt(max(0.0, 1 - (units[i] @ units[j]) ** 2))
        if true_sine > 0.05:
            sine = np.abs(seen[:, i, 0] * seen[:, j, 1] - seen[:, i, 1] * seen[:, j, 0]) / (
                shares[:, i] * shares[:, j]
            )
            score = np.minimum(score, sine / (0.45 * true_sine))
    # Among clear views, the best gives the shortest vector the most pixels.
    spans = np.ptp(np.einsum("cij,pj->cpi", turned, bounds / size), axis=1) / np.maximum(
        [area.width(), area.height()], 1
    )
    shortest = (shares * np.maximum(true_lengths, 0.15)).min(axis=1) / np.maximum(spans.max(axis=1), 1e-9)
    score *= 0.4 + 0.6 * shortest / shortest.max()
    score -= np.abs((candidates - USUAL_ANGLES + 180) % 360 - 180) @ [0.0025, 0.005]
    score[-1] += 0.1
    azimuth, elevation = candidates[score.argmax()].tolist()
    return azimuth, elevation
