"""lse_gui.fit and lse_gui.show."""

import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pyarrow
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import lse_gui

X, Y = [0, 0, 1, 1, 2, 2], [1, 3, 4, 6, 4, 6]


class Series:
    """Like a pandas column, it has labels for indices and is no ndarray."""

    def __init__(self, values):
        self._values = values

    def __array__(self, dtype=None, copy=None):
        return np.array(self._values, dtype)

    def __len__(self):
        return len(self._values)

    def __getitem__(self, label):
        raise KeyError(label)


def test_every_estimator():
    result = lse_gui.fit(X, Y)
    assert (result.rows_used, result.rows_left_out) == (6, 0)
    assert (result.mean.coefficients.tolist(), result.mean.mse) == ([4], 3)
    assert (result.llse.coefficients.tolist(), result.llse.mse, result.llse.r2) == ([2.5, 1.5], 1.5, 0.5)
    assert result.qlse.exact == ([2, Fraction(9, 2), Fraction(-3, 2)], 1)
    assert (result.mmse.grouping, result.mmse.mse, result.mmse.coefficients) == ("values", 1, None)
    assert result.mmse([0, 2, 0.5]) == approx([2, 5, np.nan], nan_ok=True)


@given(st.lists(st.tuples(st.integers(-9, 9), st.integers(-9, 9), st.integers(1, 3)), min_size=1))
def test_the_line_is_covariance_over_variance(rows):
    def mean(term):
        return Fraction(sum(w * term(x, y) for x, y, w in rows), sum(w for *_, w in rows))

    mean_x, mean_y = mean(lambda x, y: x), mean(lambda x, y: y)
    variance = mean(lambda x, y: x * x) - mean_x**2
    slope = variance and (mean(lambda x, y: x * y) - mean_x * mean_y) / variance
    line = lse_gui.fit(*zip(*rows, strict=True)).llse
    assert line.exact.coefficients == [mean_y - slope * mean_x, slope]


def test_options():
    assert lse_gui.fit(X, Y, degree=1, intercept=False).polynomial.coefficients.tolist() == [0, 3]
    assert lse_gui.fit(X, Y, bins=2).mmse([0.5, 1.5]).tolist() == [2, 5]


def test_predictions_keep_their_shape():
    line = lse_gui.fit(X, Y).llse
    assert isinstance(line(1), float) and line(1) == 4
    assert line([[0, 1], [2, 3]]).tolist() == [[2.5, 4], [5.5, 7]]
    assert line([]).shape == (0,)


def test_a_masked_point_has_no_prediction():
    line = lse_gui.fit(X, Y).llse
    assert line(np.ma.array([1, 2], mask=[0, 1])) == approx([4, np.nan], nan_ok=True)


def test_several_observations_and_targets():
    x = np.array([[0, 0], [1, 0], [0, 1], [1, 1], [2, 1]])
    line = lse_gui.fit(x, x @ [[2, 1], [-1, 1]] + [1, 0]).llse
    assert line.coefficients.tolist() == [[1, 2, -1], [0, 1, 1]]
    assert line([-1, 2]).tolist() == [-3, 1]
    assert line(x).shape == (5, 2)
    with pytest.raises(lse_gui.InputError, match="2 values"):
        line([1, 2, 3])


def test_a_prediction_needs_numbers():
    with pytest.raises(lse_gui.InputError, match="real numbers"):
        lse_gui.fit(X, Y).llse("soon")


@pytest.mark.parametrize(
    "shaped",
    [
        tuple,
        Series,
        pyarrow.array,
        lambda values: np.array(values, np.uint8),
        lambda values: np.array(values, np.float16),
        lambda values: np.array(values, ">f8"),
        lambda values: np.array(values)[:, None],
        lambda values: np.repeat(values, 2)[::2],
        lambda values: [Fraction(value) for value in values],
        lambda values: [Decimal(value) for value in values],
    ],
)
def test_any_array_like_will_do(shaped):
    assert lse_gui.fit(shaped(X), shaped(Y)).llse.coefficients.tolist() == [2.5, 1.5]


def test_integers_do_not_overflow():
    x = np.array([0, 2**30, 2**31 - 1], np.int32)
    assert lse_gui.fit(x, x).qlse.coefficients.tolist() == [0, 1, 0]


@pytest.mark.parametrize(
    "y", [[*Y, np.nan], [*Y, None], np.ma.masked_equal([*Y, 99], 99), np.ma.masked_invalid([*Y, np.inf])]
)
def test_missing_values_leave_their_rows_out(y):
    result = lse_gui.fit([*X, 5], y)
    assert (result.rows_used, result.rows_left_out, result.llse.mse) == (6, 1, 1.5)


def test_later_changes_to_the_arrays_change_nothing():
    x, y = np.array(X, float), np.array(Y, float)
    result = lse_gui.fit(x, y)
    x[:] = y[:] = 0
    assert result.llse.mse == 1.5


@pytest.mark.parametrize("arrays", [([], []), ([np.nan], [1]), ([1, 2], [1, 2], [0, 0])])
def test_with_no_usable_row_nothing_is_defined(arrays):
    result = lse_gui.fit(*arrays)
    assert result.rows_used == 0
    for name in ("mean", "llse", "qlse", "polynomial", "mmse"):
        with pytest.raises(lse_gui.Undefined):
            getattr(result, name)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"x": X[1:]}, "lengths differ"),
        ({"x": 3}, "shaped"),
        ({"x": None}, "shaped"),
        ({"x": np.zeros((6, 2, 2))}, "shaped"),
        ({"x": list("abcdef")}, "real numbers"),
        ({"x": [[1], [1, 2]]}, "real numbers"),
        ({"x": np.array(X) * 1j}, "real numbers"),
        ({"x": np.array(X, "datetime64[D]")}, "real numbers"),
        ({"y": [*Y[1:], np.inf]}, "infinite"),
        ({"weights": [-1] * 6}, "negative"),
        ({"degree": 2.5}, "degree"),
        ({"bins": 0}, "bins"),
    ],
)
def test_bad_input_names_its_cause(changes, cause):
    with pytest.raises(lse_gui.InputError, match=cause):
        lse_gui.fit(**{"x": X, "y": Y} | changes)


def test_fitting_imports_no_qt():
    script = f"import sys, lse_gui; print(lse_gui.fit({X}, {Y}).mmse.mse, 'PySide6' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["1.0", "False"]


@pytest.fixture
def show(qapp):
    from PySide6.QtCore import QEvent

    from lse_gui.views.snapshot import settle

    windows = []

    def shown(*arrays, **options):
        windows.append(lse_gui.show(*arrays, block=False, **options))
        settle(windows[-1])
        return windows[-1]

    yield shown
    for window in windows:
        window.close_now()
        window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def test_the_window_has_its_named_parts_and_a_drag_moves_a_point(show):
    import pyqtgraph
    from PySide6.QtWidgets import QMainWindow, QWidget

    from tests.driving import Mouse, pixel_of

    window = show(X, Y)
    assert isinstance(window, QMainWindow) and window.isVisible()
    assert all(window.findChild(QWidget, name).isVisible() for name in ("projection", "results"))
    assert {"llse", "qlse", "mmse"} <= window.session.document.fits.shown
    scatter = window.findChild(pyqtgraph.PlotWidget, "scatter")
    Mouse(scatter.viewport()).drag(pixel_of(window, 0, 1), pixel_of(window, 0, 4))
    assert float(window.session.analysis.require("mean").polynomials[0].coefficients[0]) == approx(4.5, 0.01)


@pytest.mark.parametrize(
    ("arrays", "options", "rows"),
    [
        (([], []), {}, 0),
        (([1], [2]), {}, 1),
        ((X, Y), {"weights": [0, 1, 1, 1, 1, 1]}, 5),
        ((np.c_[X, Y], Series(Y)), {}, 6),
    ],
)
def test_the_window_opens_on_odd_arrays(show, arrays, options, rows):
    assert show(*arrays, **options).session.analysis.sampled.count == rows


def test_blocking_returns_when_the_window_closes(qapp):
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QMainWindow

    closed = []

    def close():
        closed.extend(w for w in qapp.topLevelWidgets() if isinstance(w, QMainWindow) and w.isVisible())
        for window in closed:
            window.close()

    # A second call shows that closing the last window has not ended Qt for the script.
    for _ in range(2):
        QTimer.singleShot(0, close)
        window = lse_gui.show(X, Y)
        assert window in closed and not window.isVisible()
