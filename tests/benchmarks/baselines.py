"""What a plain script does for the same jobs: one plot, `polyfit`, and no projection panel."""

from functools import cache

import numpy as np
import pyqtgraph as pg
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure

from tests.benchmarks.timing import DRAG_FRAMES, Baseline, frame_times, median_of, points

GRID = np.linspace(-4, 4, 200)
PYQTGRAPH_WINDOW = """
import PySide6.QtWidgets, pyqtgraph
application, plot = pyqtgraph.mkQApp(), pyqtgraph.PlotWidget()
plot.resize(1280, 800); plot.show(); application.processEvents()
"""
NUMPY_FIT = """
import sys, numpy
x, y, _ = numpy.loadtxt(sys.argv[1], delimiter=",", skiprows=1, unpack=True)
fits = [numpy.polyfit(x, y, degree) for degree in (1, 2)]
"""
MATPLOTLIB_PICTURE = f"""{NUMPY_FIT}
from matplotlib.figure import Figure
figure, grid = Figure((12.8, 8)), numpy.linspace(x.min(), x.max(), 200)
axes = figure.subplots()
axes.plot(x, y, ".", markersize=2)
for fit in fits: axes.plot(grid, numpy.polyval(fit, grid))
figure.savefig(sys.argv[2])
"""


@cache
def pyqtgraph_drag(rows):
    plot = pg.PlotWidget()
    plot.setRange(xRange=(-4, 4), yRange=(-7, 7))
    plot.addItem(dots := pg.ScatterPlotItem(size=5, pen=None))
    return Baseline(
        "pyqtgraph", _drag(rows, plot, dots.setData, [plot.plot().setData for _ in range(2)], plot.update)
    )


@cache
def matplotlib_drag(rows):
    canvas = FigureCanvasQTAgg(Figure())
    axes = canvas.figure.subplots(subplot_kw={"xlim": (-4, 4), "ylim": (-7, 7)})
    dots, *curves = (axes.plot([], [], style, markersize=2)[0].set_data for style in ".--")
    return Baseline("matplotlib", _drag(rows, canvas, dots, curves, canvas.draw))


def faster_drag(rows):
    return min(pyqtgraph_drag(rows), matplotlib_drag(rows), key=lambda baseline: baseline.ms)


def bare_frame():
    return pyqtgraph_drag(100)._replace(name="bare frame")


@cache
def polyfit(rows, degree=2):
    return Baseline("`polyfit`", median_of(3, np.polyfit, *points(rows), degree).usual)


def _drag(rows, widget, set_dots, curves, draw):
    x, y = points(rows)
    widget.resize(1280, 800)
    widget.show()

    def step(i):
        y[0] = np.sin(i / 9)
        set_dots(x, y)
        for degree, set_curve in enumerate(curves, start=1):
            set_curve(GRID, np.polyval(np.polyfit(x, y, degree), GRID))
        draw()

    usual = frame_times(step, int(np.clip(3e6 / rows, 3, DRAG_FRAMES))).usual
    widget.close()
    return usual
