"""Clocks, test data and the rows of the report. Times are in milliseconds."""

import gc
import time
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from lse_gui.model.from_arrays import from_arrays
from lse_gui.views.worker import Worker
from tests.driving import Driver

DRAG_FRAMES = 300
SHAPES = {
    "normal": lambda random, rows: random.normal(size=rows),
    "skewed": lambda random, rows: random.lognormal(0, 1.5, rows),
    "sorted": lambda random, rows: np.linspace(-3, 3, rows),
    "tied": lambda random, rows: random.integers(-4, 5, rows).astype(float),
    "outliers": lambda random, rows: random.standard_cauchy(rows),
}


class Times(NamedTuple):
    usual: float
    worst: float | None = None


class Baseline(NamedTuple):
    name: str
    ms: float


class Row(NamedTuple):
    job: str
    times: Times
    baseline: Baseline
    # Limits on the ratio, on the usual time, and on the worst.
    ratio: float | None = None
    usual: float | None = None
    worst: float | None = None

    def __str__(self):
        (usual, worst), ratio = self.times, self.times.usual / self.baseline.ms
        limits = [
            ("ratio ≤ {:.3g}", self.ratio, ratio),
            ("≤ {} ms", self.usual, usual),
            ("worst ≤ {}", self.worst, worst),
        ]
        goals = [
            text.format(most) + " **missed**" * int(found > most) for text, most, found in limits if most
        ]
        cells = [
            self.job,
            _ms(usual),
            _ms(worst),
            self.baseline.name,
            _ms(self.baseline.ms),
            f"{ratio:.2g}" if ratio < 10 else f"{ratio:.0f}",
        ]
        return f"| {' | '.join(cells)} | {', '.join(goals)} |"


def _ms(value):
    return "" if value is None else f"{value:,.{int(value < 20)}f}"


def points(rows, shape="normal"):
    random = np.random.default_rng(rows)
    x = SHAPES[shape](random, rows)
    return x, x + np.sin(2 * x) + random.normal(size=rows)


def scatter(rows, shape="normal"):
    return from_arrays(*points(rows, shape))


def clocked(action, *arguments):
    start = time.perf_counter()
    action(*arguments)
    return 1000 * (time.perf_counter() - start)


def median_of(runs, action, *arguments):
    return Times(float(np.median([clocked(action, *arguments) for _ in range(runs)])))


def frame_times(step, count=DRAG_FRAMES):
    """The median and the 95th percentile of `step(i)` with all the painting that follows it."""

    def frame(i):
        step(i)
        QApplication.processEvents()

    times = [clocked(frame, i) for i in range(count + 3)][3:]
    return Times(*np.percentile(times, [50, 95]).tolist())


def response(driver, action, *arguments):
    """The time until the window shows the result, and the longest that it is frozen meanwhile."""
    start, workers = time.perf_counter(), driver.window.findChildren(Worker)
    frozen = clocked(lambda: (action(*arguments), QApplication.processEvents()))
    while any(worker.busy for worker in workers):
        frozen = max(frozen, clocked(lambda: (time.sleep(0.002), QApplication.processEvents())))
    frozen = max(frozen, clocked(QApplication.processEvents))
    total = 1000 * (time.perf_counter() - start)
    driver.settle()
    return Times(total, frozen)


def typical(responses):
    return Times(*np.median(list(responses), axis=0).tolist())


@contextmanager
def window_on(document, size=(1280, 800)):
    driver = Driver(document, size)
    gc.freeze()
    try:
        yield driver
    finally:
        driver.window.close_now()
        driver.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.unfreeze()
        gc.collect()
