"""Single actions in the window: how long each takes, and how long the window is frozen."""

import os
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from lse_gui.files.demos import demo_steps, demos
from lse_gui.files.results import save_fitted, write_csv
from lse_gui.model.edits import choose_variables
from lse_gui.model.example import example
from lse_gui.model.experiments.setup import start_experiment
from lse_gui.model.from_arrays import from_arrays
from lse_gui.model.modelling import model_document, starting_points
from lse_gui.model.ranges import with_prediction
from tests.benchmarks.baselines import bare_frame, polyfit
from tests.benchmarks.frames import SLIDER_MODELS, a_point
from tests.benchmarks.timing import SHAPES, Row, Times, points, response, scatter, typical, window_on

MILLION, FROZEN = 10**6, 100


def key(driver, sequence):
    return response(driver, QTest.keySequence, driver.window.scatter, QKeySequence(sequence))


def stroke(driver, start, end=None):
    """The press, one move and the release."""
    end = start + np.array([14, 9]) if end is None else end
    driver.mouse.move(start)
    return [
        response(driver, act, at)
        for act, at in ((driver.mouse.press, start), (driver.mouse.move, end), (driver.mouse.release, end))
    ]


def zoom(driver, turn):
    plot, at = driver.window.scatter.viewport(), QPointF(300, 200)
    idle = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    return response(
        driver, QApplication.sendEvent, plot, QWheelEvent(at, at, QPoint(), QPoint(0, turn), *idle, False)
    )


def edits():
    """Edits to 1,000,000 points unless stated. Worst is the longest freeze."""
    for rows, note in ((4000, ", 4,000 points"), (MILLION, "")):
        with window_on(scatter(rows)) as driver:
            found = {}
            for turn in range(5):
                for tool, letter in (("Move", "M"), ("Brush", "B"), ("Erase", "E")):
                    driver.key(letter)
                    parts = stroke(
                        driver, a_point(driver) + np.array([0, 0 if tool == "Move" else 15 * turn])
                    )
                    found.setdefault(f"{tool}: press, move or release", []).append(max(parts))
                    found.setdefault(f"Undo {tool}", []).append(key(driver, "Ctrl+Z"))
                found.setdefault("Switch a fit", []).append(max(key(driver, "3"), key(driver, "3")))
            for job, times in found.items():
                if not note or job.startswith("Move"):
                    yield Row(job + note, typical(times), polyfit(rows), usual=50)
    for shape in SHAPES:
        with window_on(scatter(MILLION, shape)) as driver:
            driver.key("E")
            middle, found = driver.pixel(*np.median(points(MILLION, shape), axis=1)), []
            for _ in range(5):
                found.append(max(stroke(driver, np.array(middle))))
                left = driver.analysis.sampled.count
                driver.key("Ctrl+Z")
            job = f"Erase the middle {1 - left / MILLION:.0%}, {shape}"
            yield Row(job, typical(found), polyfit(MILLION), usual=50)


def millions():
    """Actions on 10,000,000 points, most of which go on in the background. Worst is the longest freeze."""
    with window_on(scatter(10 * MILLION)) as driver:
        session, exporter, centre = driver.session, driver.window.exporter, np.array(driver.pixel(0, 0))

        def row(job, *responses, usual=None, worst=FROZEN):
            return Row(
                job, Times(*np.max(responses, axis=0)), polyfit(10 * MILLION), usual=usual, worst=worst
            )

        yield row("Move a point: press, move or release", *stroke(driver, centre))
        driver.key("Escape", "E")
        yield row("Erase where they are thickest", *stroke(driver, centre))
        yield row("Undo that", key(driver, "Ctrl+Z"))
        driver.key("M")
        yield row("Select all", key(driver, "Ctrl+A"))
        yield row("Drag them all", *stroke(driver, centre))
        driver.key("Ctrl+Z", "Escape")
        yield row(
            "Select half with a box", *stroke(driver, np.array([75.0, 15]), centre + np.array([0, 200]))
        )
        yield row("Exclude those", key(driver, "X"))
        driver.key("Ctrl+Z", "Escape")
        predicting = with_prediction(driver.document, driver.analysis, (1.0,))
        yield row("A first prediction", response(driver, session.amend, predicting))
        yield row("Copy both plots", response(driver, exporter.copy_picture, "both"))
        yield row("Zoom until sharp", typical(zoom(driver, 120) for _ in range(5)), usual=200, worst=16)
    with window_on(scatter(10 * MILLION, "outliers").with_display(tab="data")) as driver:
        centre = np.array(driver.pixel(0, 0))
        yield row("With outliers and the Data tab: move a point", *stroke(driver, centre))
        driver.key("Escape", "E")
        yield row("With those: erase nearly all", *stroke(driver, centre))


def choices():
    """Changes that need a pass over 1,000,000 rows. Worst is the longest freeze."""
    x, y = points(MILLION)
    document = from_arrays(np.column_stack([x, np.cos(x), x**3, np.sin(x)]), y)
    names = document.variables.x
    with window_on(choose_variables(document, names[:1], ("y",))) as driver:
        session, fits = driver.session, driver.window.deck.page("fits")

        def row(job, responses, usual=200):
            return Row(job, typical(responses), polyfit(MILLION), usual=usual, worst=FROZEN)

        def edit(change, *arguments):
            return response(driver, session.edit, "Edit", change, *arguments)

        yield row("Another column", (edit(choose_variables, (name,), ("y",)) for name in names[1:]))
        yield row("Other bins", (response(driver, fits.bins.stepDown) for _ in range(3)))
        driver.key("4")
        yield row("Degrees 4 to 10", (response(driver, fits.degree.stepUp) for _ in range(7)))
        driver.key("4")
        yield row("Open the Data tab", [key(driver, "Ctrl+3")], None)
        yield row("Select all", [key(driver, "Ctrl+A")], None)
        driver.key("Escape", "Ctrl+5")
        for name in ("guess", "probe", "online", "overfit", "absolute"):
            yield row(f"Start the {name} experiment", [edit(start_experiment, name)], None)
        yield row("Four observations", [edit(choose_variables, names, ("y",))], None)


def slowest(found, what):
    times = Times(*np.max(found, axis=0))
    return Row(f"Slowest of {len(found)} {what}", times, bare_frame(), usual=1000, worst=FROZEN)


def models():
    """From a model's text or a demo's step to its full picture. Worst is the longest freeze."""
    with window_on(example()) as driver:
        keeper, player, texts = (
            driver.window.keeper,
            driver.window.player,
            [*starting_points().values(), *SLIDER_MODELS.values()],
        )
        yield Row(
            "First model, loading SciPy",
            response(driver, keeper.start, model_document(texts[0], "")),
            bare_frame(),
            usual=1000,
            worst=FROZEN,
        )
        found = [response(driver, keeper.start, model_document(text + "\n", "")) for text in texts]
        yield slowest(found, "models")
        sampling = start_experiment(driver.document, "sampling").with_display(tab="experiments")
        yield Row(
            "Start sampling",
            response(driver, driver.session.commit, sampling, "Edit"),
            bare_frame(),
            worst=FROZEN,
        )
        many = driver.document.with_experiment(sample_size=MILLION)
        yield Row(
            "Draw 1,000,000 samples",
            response(driver, driver.session.commit, many, "Edit"),
            polyfit(MILLION),
            worst=FROZEN,
        )
        yield Row(
            "Open the gallery",
            response(driver, driver.window.commands.named["Demos"].trigger),
            bare_frame(),
            worst=FROZEN,
        )
        driver.answer("Cancel")
        found = [
            response(driver, player.play_demo, name, step)
            for name in demos()
            for step in range(len(demo_steps(name)))
        ]
        yield Row("A demo's step", typical(found), bare_frame(), worst=FROZEN)
        yield slowest(found, "steps")


def files():
    """Files of 1,000,000 rows, or 100,000 in the workbook. Worst is the longest freeze."""
    from openpyxl import Workbook

    folder, (x, y) = Path(os.environ["LSE_GUI_STATE"]), points(MILLION)
    write_csv(iter([[("x", x.round(6)), ("y", y.round(6))]]), folder / "rows.csv")
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    for cells in [("x", "y"), *zip(x[:100_000].tolist(), y[:100_000].tolist(), strict=True)]:
        sheet.append(cells)
    book.save(folder / "rows.xlsx")
    with window_on(example()) as driver:
        keeper = driver.window.keeper

        def row(job, action, *arguments):
            return Row(job, response(driver, action, *arguments), polyfit(MILLION), worst=FROZEN)

        yield row("Open a workbook", keeper.open, folder / "rows.xlsx")
        yield row("Open a CSV", keeper.open, folder / "rows.csv")
        keeper.path = folder / "rows.lse"
        yield row("Save, as autosave does too", keeper.save)
        yield row("Open the document", keeper.open, keeper.path)
        yield row("Copy both plots", driver.window.exporter.copy_picture, "both")
        job = lambda progress: save_fitted(driver.analysis, folder / "fitted.csv", progress)  # noqa: E731
        yield row("Export the fitted rows", keeper.writer.start, job, lambda _: None)
