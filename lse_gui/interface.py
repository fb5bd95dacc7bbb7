"""The functions of the Python interface."""

from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from lse_gui.model.from_arrays import from_arrays
from lse_gui.model.settings import requested_fits
from lse_gui.result import Estimate, Result

if TYPE_CHECKING:
    from PySide6.QtWidgets import QMainWindow

__all__ = ["Estimate", "Result", "fit", "show"]


def fit(
    x: ArrayLike,
    y: ArrayLike,
    weights: ArrayLike | None = None,
    *,
    degree: int | None = None,
    intercept: bool = True,
    bins: int | None = None,
) -> Result:
    """Fits y on x, each shaped (rows,) or (rows, variables). Rows with a NaN are left out.

    `degree` and `intercept` shape `Result.polynomial`; `bins` groups `Result.mmse` by that many bins.
    """
    return Result(from_arrays(x, y, weights).with_fits(**requested_fits(degree, intercept, bins)))


def show(
    x: ArrayLike, y: ArrayLike, block: bool = True, *, weights: ArrayLike | None = None
) -> "QMainWindow":
    """Opens the window on the points. With `block`, returns only when it has been closed."""
    from lse_gui.app import open_window

    return open_window(from_arrays(x, y, weights), block=block)
