"""The Python interface, and whole processes."""

import compileall
import os
import subprocess
import sys
from pathlib import Path

import numpy as np

import lse_gui
from lse_gui.files.results import write_csv
from tests.benchmarks import baselines
from tests.benchmarks.timing import Baseline, Row, median_of, points

LAUNCH = """
from lse_gui.cli import main
from PySide6.QtWidgets import QApplication
QApplication.exec = lambda application: application.processEvents()
main([])
"""
# Opens a file in the window and edits it, printing the peak memory before and after each hundred edits.
EDITING = """
import pathlib, re, sys
from lse_gui.app import application
from tests.benchmarks.frames import a_point
from tests.driving import Driver
def peak():
    return int(re.search(r"VmHWM:\\s+(\\d+)", pathlib.Path("/proc/self/status").read_text())[1]) // 1024
application()
driver = Driver()
driver.window.keeper.open(pathlib.Path(sys.argv[1]))
driver.settle()
opened = peak()
for turn in range(100):
    driver.mouse.drag(start := a_point(driver) + turn % 10 * 9, start + 20)
driver.settle()
dragged = peak()
driver.key("Escape", "E")
for turn in range(100):
    driver.click(turn % 10 - 4.5, 1.3 * (turn % 10 - 4.5) + (3 + turn // 10 * 0.3) * (-1) ** (turn // 10))
print(opened, dragged, peak())
driver.window.close_now()
"""


def python():
    """`lse_gui.fit` and one estimate, beside numpy."""
    for rows in (100, 5000, 10**6, 10**7):
        x, y = points(rows)
        times = median_of(5, lambda x, y: lse_gui.fit(x + np.random.default_rng().random(), y).qlse, x, y)
        yield Row(f"QLSE, {rows:,} rows" + ", exact" * (rows <= 5000), times, baselines.polyfit(rows))
    x, y = points(10**6)
    yield Row(
        "Degree 10, 1,000,000 rows",
        median_of(3, lambda: lse_gui.fit(x, y, degree=10).polynomial),
        baselines.polyfit(10**6, 10),
    )
    x = np.random.default_rng(0).normal(size=(10**6, 20))
    design = np.column_stack([np.ones(len(x)), x])
    lstsq = Baseline("`lstsq`", median_of(3, np.linalg.lstsq, design, y).usual)
    yield Row("LLSE, 1,000,000 rows by 20", median_of(3, lambda: lse_gui.fit(x, y).llse), lstsq, 1)


def processes():
    """Whole processes, from start to exit."""
    folder = Path(os.environ["LSE_GUI_STATE"])

    compileall.compile_dir(Path(lse_gui.__file__).parent, quiet=1)

    def run(*arguments):
        return subprocess.run(
            [sys.executable, *map(str, arguments)], check=True, capture_output=True, text=True
        ).stdout

    def table(rows):
        x, y = points(rows)
        write_csv(
            iter([[("x", x.round(6)), ("y", y.round(6)), ("z", (x * y).round(6))]]),
            path := folder / f"{rows}.csv",
        )
        return path

    empty = Baseline("empty pyqtgraph window", median_of(9, run, "-c", baselines.PYQTGRAPH_WINDOW).usual)
    yield Row("Launch to a painted example", median_of(9, run, "-c", LAUNCH), empty, 1.5)
    small, large, picture = table(300), table(10**7), folder / "picture.png"
    script = Baseline("`loadtxt`, `polyfit`", median_of(9, run, "-c", baselines.NUMPY_FIT, small).usual)
    yield Row("`lse-gui fit`, 300 rows", median_of(9, run, "-m", "lse_gui", "fit", small), script, usual=500)
    script = Baseline(
        "those and matplotlib", median_of(3, run, "-c", baselines.MATPLOTLIB_PICTURE, large, picture).usual
    )
    job = "CSV of 10,000,000 rows to a picture"
    yield Row(job, median_of(3, run, "-m", "lse_gui", "export", large, "-o", picture), script, 1 / 3)
    if sys.platform == "linux":
        opened, dragged, erased = map(int, run("-c", EDITING, large).split())
        yield f"\nWith that CSV open the window peaks at {opened} MB (goal: 1,200)."
        yield f"A hundred drags add {dragged - opened} MB, a hundred erasures {erased - dragged} (goal: 100)."
