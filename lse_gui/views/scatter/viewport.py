"""The map between data and pixels."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF

from lse_gui.arrays import Floats, Mask
from lse_gui.caching import cached_property
from lse_gui.model.numbers import magnitude
from lse_gui.model.settings import Range

# The painter's arithmetic fails on coordinates much beyond this.
_FARTHEST_PIXEL = 20_000


@dataclass(frozen=True)
class Viewport:
    left: float
    top: float
    width: float
    height: float
    x_range: Range
    y_range: Range

    @property
    def area(self) -> QRectF:
        return QRectF(self.left, self.top, self.width, self.height)

    @cached_property
    def per_pixel(self) -> tuple[float, float]:
        (left, right), (low, high) = self.x_range, self.y_range
        return (right - left) / self.width, (high - low) / self.height

    def across(self, x: Floats | float) -> Floats:
        return _along(x, self.x_range[0], self.per_pixel[0]) + self.left

    def down(self, y: Floats | float) -> Floats:
        return self.top - _along(y, self.y_range[1], self.per_pixel[1])

    def pixels(self, x: Floats | float, y: Floats | float) -> Floats:
        across = self.across(x)
        pixels = np.empty((*across.shape, 2))
        pixels[..., 0], pixels[..., 1] = across, self.down(y)
        return pixels

    def data(self, pixels: Floats) -> tuple[Floats, Floats]:
        across, down = self.per_pixel
        x, y = pixels[..., 0] - self.left, pixels[..., 1] - self.top
        return self.x_range[0] + x * across, self.y_range[1] - y * down

    def shows(self, x: Floats, y: Floats) -> Mask:
        return (
            (x >= self.x_range[0]) & (x <= self.x_range[1]) & (y >= self.y_range[0]) & (y <= self.y_range[1])
        )

    def holds(self, pixels: Floats) -> Mask:
        x, y = pixels[..., 0] - self.left, pixels[..., 1] - self.top
        return (x >= 0) & (x <= self.width) & (y >= 0) & (y <= self.height)

    def tidy(self, values: Floats, axis: int, grid: float | None = None) -> Floats:
        """Values on the grid or, with none, with no more decimals than a pixel can mean."""
        places = -magnitude(grid or self.per_pixel[axis]) + (1 if grid else 0)
        if grid:
            values = np.round(values / grid) * grid
            if grid != round(grid, places):
                return values
        return (
            np.array([round(value, places) for value in values.tolist()])
            if len(values) < 50
            else values.round(places)
        )


def _along(values: Floats | float, origin: float, per_pixel: float) -> Floats:
    reach = _FARTHEST_PIXEL * per_pixel
    return np.minimum(np.maximum(values - origin, -reach), reach) / per_pixel
