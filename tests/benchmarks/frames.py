"""Things that move: each frame is a real mouse event and all the painting that it causes."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSlider

from lse_gui.model.experiments.setup import start_experiment
from lse_gui.model.from_arrays import from_arrays
from lse_gui.model.modelling import model_document
from tests.benchmarks.baselines import bare_frame, faster_drag, pyqtgraph_drag
from tests.benchmarks.timing import (
    DRAG_FRAMES,
    SHAPES,
    Baseline,
    Row,
    frame_times,
    points,
    scatter,
    typical,
    window_on,
)
from tests.driving import LEFT, Mouse

FRAME, SLIDER_FRAME = 16, 33
SLIDER_MODELS = {
    "two uniforms": "a = 1\nY ~ Uniform(-1, 1)\nZ ~ Uniform(-1, 1)\nX = a*Y + Z",
    "a sine in noise": "a = 2\nX ~ Laplace(0, 1)\nZ ~ Normal(0, 1/2)\nY = sin(a*X) + Z",
    "three sources": "a = 1\nY ~ Exponential(1)\nZ ~ Normal(0, 1)\nW ~ Uniform(0, 1)\nX = a*Y + Z*W",
}


def circling(mouse, start, button=LEFT, then=lambda: None, frames=DRAG_FRAMES):
    """The frames of a drag round a loop through the start."""

    def step(i):
        mouse.move(start + 40 * np.array([np.sin((i + 1) / 7), 1 - np.cos((i + 1) / 7)]))
        then()

    mouse.press(start, button)
    times = frame_times(step, frames)
    mouse.release(start + 9)
    return times


def a_point(driver):
    table, chosen = driver.document.table, driver.document.variables
    row = np.array([table.size // 2])
    return np.array(
        driver.pixel(*(table.cells(table.index(name), row)[0] for name in (chosen.x_name, chosen.y_name)))
    )


def drag_of(document, size=(1280, 800), present=False, selected=0, frames=DRAG_FRAMES):
    with window_on(document, size) as driver:
        driver.window.present(present, full_screen=False)
        driver.settle()
        driver.session.select(document.table.size // 2 + np.arange(selected))
        # A frame that is worked out in the background counts until it is painted.
        times = circling(driver.mouse, a_point(driver), then=driver.session.worker.finish, frames=frames)
        driver.settle()
        assert driver.session.history.undo_label.startswith("Move")
        return times


def drags():
    """Dragging a point with three fits, the panel and the read-out. Worst is the 95th percentile."""
    # Both are so short that a moment's load on the machine would decide the ratio, so they take turns.
    ours, bare = zip(
        *[(drag_of(scatter(100)), pyqtgraph_drag.__wrapped__(100)) for _ in range(5)], strict=True
    )
    yield Row("100 points", typical(ours), sorted(bare)[len(bare) // 2], 2.5, worst=FRAME)
    found = {}
    for rows, ratio in ((10**4, 0.5), (10**5, 0.1), (10**6, 0.01)):
        found[rows] = drag_of(scatter(rows))
        yield Row(f"{rows:,} points", found[rows], faster_drag(rows), ratio, worst=FRAME)
    yield Row(
        "10,000,000 points",
        drag_of(scatter(10**7)),
        Baseline("100,000 points", found[10**5].usual),
        1,
        worst=FRAME,
    )
    for shape in list(SHAPES)[1:]:
        yield Row(
            f"1,000,000, {shape}", drag_of(scatter(10**6, shape)), faster_drag(10**6), 0.01, worst=FRAME
        )


def other_frames():
    """Frames of other movements, on 1,000 points unless stated. Worst is the 95th percentile."""

    def row(job, times, most=FRAME):
        return Row(job, times, bare_frame(), usual=most)

    usual = scatter(1000)
    for tab in ("working", "data"):
        yield row(f"Drag, {tab.capitalize()} tab open", drag_of(usual.with_display(tab=tab)))
    for name in ("probe", "overfit", "absolute"):
        yield row(
            f"Drag, {name} experiment open",
            drag_of(start_experiment(usual, name).with_display(tab="experiments")),
        )
    tenth = {"shown": usual.fits.shown | {"polynomial"}, "degree": 10}
    yield row("Drag, degree 10", drag_of(usual.with_fits(**tenth)))
    yield row(
        "Drag, degree 10, 1,000,000 with outliers", drag_of(scatter(10**6, "outliers").with_fits(**tenth))
    )
    yield row("Drag 4,000 of 100,000 points", drag_of(scatter(10**5), selected=4000))
    yield row("Drag, 5,000 residuals", drag_of(scatter(5000).with_display(residuals="sticks")))
    x, y = points(10**4)
    for count, most in ((3, FRAME), (5, FRAME), (10, None)):
        vector = from_arrays(np.column_stack([np.cos(k * x) if k else x for k in range(count)]), y)
        times = drag_of(vector.with_display(plot="observation"), frames=60)
        yield row(f"Drag, QLSE of {count} observations, 10,000 points", times, most)
    yield row(
        "Drag, presenting at 1920×1080 with residuals",
        drag_of(usual.with_display(residuals="sticks"), (1920, 1080), True),
    )
    with window_on(usual) as driver:
        yield row("Turn the panel", circling(Mouse(driver.window.panel.canvas), np.array([250.0, 200])))
        driver.experiment("guess")
        handle = driver.document.experiment.guess.handles[0]
        yield row("Drag a guess", circling(driver.mouse, np.array(driver.pixel(*handle))))
    with window_on(scatter(10**5)) as driver:
        page = driver.experiment("online")
        driver.session.amend(driver.document.with_experiment(arrived=50_000))
        yield row(
            "On-line playback, 50,000 in", frame_times(lambda i: QTest.mouseClick(page.step, LEFT), 120)
        )
    for rows in (1000, 10**5, 10**7):
        with window_on(scatter(rows)) as driver:
            yield row(
                f"Pan, {rows:,} points", circling(driver.mouse, a_point(driver), Qt.MouseButton.RightButton)
            )
    for name, text in SLIDER_MODELS.items():
        with window_on(model_document(text, name)) as driver:
            slider = next(s for s in driver.tab("model").findChildren(QSlider) if s.isVisible())
            along = (slider.value() - slider.minimum()) / (slider.maximum() - slider.minimum())
            start = np.array([8 + along * (slider.width() - 16), slider.height() / 2])
            mouse = Mouse(slider)
            mouse.press(start)
            times = frame_times(
                lambda i, mouse=mouse, start=start: mouse.move(start + np.array([3 * (i + 1), 0])), 25
            )
            assert driver.document.model != text
            mouse.release(start)
            yield row(f"Model slider, {name}", times, SLIDER_FRAME)
