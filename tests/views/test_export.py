"""Exported pictures, as outside renderers draw them, against the screen."""

import os
import subprocess
from contextlib import closing
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
import resvg_py
from PySide6.QtCore import QPoint, QSize
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox
from scipy.ndimage import gaussian_filter

from lse_gui.files.opening import Request, open_source
from lse_gui.model.document import Document
from lse_gui.model.example import example
from lse_gui.model.modelling import model_document
from lse_gui.model.settings import Variables
from lse_gui.model.table import Column, Table
from lse_gui.views.export import Picture, save_picture
from lse_gui.views.theme import Theme

AWKWARD = "a<b & c"


def table_of(x, y, /, **columns):
    table = Table.of([Column(name) for name in columns], list(columns.values()))
    return Document(table, variables=Variables(x, y))


def scenes():
    a, b, noise = np.random.default_rng(0).normal(size=(3, 20_000))
    steps = np.arange(30) % 10
    return {
        "far": table_of((AWKWARD,), ("y",), **{AWKWARD: 1e9 + steps, "y": (steps - 4) ** 2 + 3 * noise[:30]}),
        "density": table_of(("x",), ("y",), x=a, y=a * a + noise),
        "model": model_document("X ~ Normal(0, 1)\nZ ~ Normal(0, 1)\nY = X + Z\n", "Model"),
        "vector": table_of(("a", "b"), ("y",), a=a[:40], b=b[:40], y=(a - b + 2 * noise)[:40]),
    }


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(float)


def halved(doubled, width, height):
    return doubled[: 2 * height, : 2 * width].reshape(height, 2, width, 2, 3).mean(axis=(1, 3))


def rendered(path, width, height):
    """Drawn at twice the size, as a PNG is exported, and averaged down."""
    if path.suffix == ".svg":
        image = resvg_py.svg_to_bytes(svg_path=str(path), width=2 * width, height=2 * height, dpi=96)
        return halved(pixels(QImage.fromData(bytes(image))), width, height)
    if path.suffix == ".pdf":
        with closing(pypdfium2.PdfDocument(path)) as pdf:
            return halved(pdf[0].render(2 * 96 / 72, rev_byteorder=True).to_numpy()[..., :3], width, height)
    return halved(pixels(QImage(str(path))), width, height)


def mismatch(first, second):
    """In grey levels, the most ink that either has where the other has under half as much.

    Renderers differ in the weight of type and by a fraction of a pixel. A lost line gives 20 or more.
    """
    first, second = (gaussian_filter(255 - picture, (3, 3, 0)) for picture in (first, second))
    return max((first - 2 * second).max(), (second - 2 * first).max())


def export(driver, name, path):
    driver.menu(f"{name} as a Picture")
    driver.choose_file(path)


def texts_in(path):
    if path.suffix == ".svg":
        return " ".join(node.text or "" for node in ElementTree.parse(path).findall(".//{*}text"))
    with closing(pypdfium2.PdfDocument(path)) as pdf:
        return pdf[0].get_textpage().get_text_bounded()


def images_in(path):
    if path.suffix == ".svg":
        return len(ElementTree.parse(path).findall(".//{*}image"))
    with closing(pypdfium2.PdfDocument(path)) as pdf:
        return len(list(pdf[0].get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])))


@pytest.mark.parametrize("scene", scenes())
def test_every_format_matches_the_screen(open_window, tmp_path, scene):
    driver = open_window(scenes()[scene])
    window = driver.window
    left = next(plot for plot in window.plot_area.plots.values() if plot.isVisible())
    # On screen a label prefers its place from before the window had its size.
    for plot in (left, window.panel.canvas):
        plot._memory.clear()
    driver.session.look()
    driver.settle()
    screen = pixels(window.grab().toImage())
    for name, widget in (("Scatter", left), ("Projection", window.panel.canvas)):
        (x, y), (width, height) = widget.mapTo(window, QPoint()).toTuple(), widget.size().toTuple()
        for suffix in ("png", "svg", "pdf"):
            export(driver, name, path := tmp_path / f"{name}.{suffix}")
            found = rendered(path, width, height)
            assert mismatch(found, screen[y : y + height, x : x + width]) < 10, path.name
            if suffix != "png":
                assert images_in(path) == (name == "Scatter" and scene in ("density", "model"))


@pytest.mark.parametrize("suffix", [".svg", ".pdf"])
def test_text_stays_text(qapp, tmp_path, suffix):
    document = table_of(
        (AWKWARD,), ("\x1b<i>y",), **{AWKWARD: 1e9 + np.arange(4), "\x1b<i>y": np.arange(4.0)}
    )
    save_picture(Picture.of(document, Theme(), "both", QSize(900, 500)), path := tmp_path / f"R&D{suffix}")
    for words in (AWKWARD, "<i>y", "LLSE", "10⁹"):
        assert words.replace(" ", "") in "".join(texts_in(path).split())


def test_both_plots_go_to_the_clipboard_side_by_side(open_window, tmp_path):
    driver = open_window()
    driver.key("Ctrl+Shift+C")
    both = pixels(QApplication.clipboard().image())
    driver.menu("Copy Scatter")
    scatter = pixels(QApplication.clipboard().image())
    export(driver, "Both Plots", tmp_path / "both")
    assert np.array_equal(both, pixels(QImage(str(tmp_path / "both.png"))))
    assert both.shape[1] == scatter.shape[1] + 2 * driver.window.panel.canvas.width()
    assert np.array_equal(both[:, : scatter.shape[1]], scatter)
    size = both.shape[1] // 2, both.shape[0] // 2
    for path in (tmp_path / "both.svg", tmp_path / "both.pdf"):
        export(driver, "Both Plots", path)
        assert mismatch(rendered(path, *size), halved(both, *size)) < 10


def test_equations_go_to_the_clipboard(open_window):
    driver = open_window(open_source("x,y\n0,1\n1,3\n2,5\n", Request()).document)
    driver.key("Ctrl+L")
    assert "&=1+2X" in QApplication.clipboard().text().replace(" ", "").replace("\\,", "")


def test_data_is_exported_but_never_over_its_source(open_window, tmp_path):
    (source := tmp_path / "in.csv").write_text("x,y\n0,1\n1,3\n")
    driver = open_window()
    driver.window.keeper.open(source)
    driver.settle()
    driver.menu("Data with Fits as CSV")
    driver.choose_file(tmp_path / "out")
    assert (tmp_path / "out.csv").read_text().splitlines()[2].startswith("1,3,3,0,")
    driver.menu("Data with Fits as CSV")
    driver.dialog().setOption(QFileDialog.Option.DontConfirmOverwrite)
    driver.choose_file(source)
    assert "never written to" in driver.dialog(QMessageBox).text()
    assert source.read_text() == "x,y\n0,1\n1,3\n"


def test_an_unknown_kind_of_picture_is_explained(open_window, tmp_path):
    driver = open_window(example())
    export(driver, "Scatter", tmp_path / "plot.gif")
    assert ".png, .svg, .pdf" in driver.dialog(QMessageBox).text()
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", [".png", ".svg", ".pdf"])
def test_the_command_needs_no_display(qapp, command, tmp_path, suffix):
    (source := tmp_path / "in.csv").write_text("x,y\n0,1\n1,3\n2,2\n3,7\n")
    bare = {key: value for key, value in os.environ.items() if "DISPLAY" not in key and "QT_" not in key}
    out, expected = tmp_path / f"out{suffix}", tmp_path / f"expected{suffix}"
    run = subprocess.run(
        [*command, "export", source, "-o", out, "--size", "800x400"], env=bare, capture_output=True
    )
    assert (run.returncode, run.stderr) == (0, b"")
    document = open_source(source, Request()).document
    save_picture(Picture.of(document, Theme(), "both", QSize(800, 400)), expected)
    size = (400, 200) if suffix == ".png" else (800, 400)
    assert np.abs(rendered(out, *size) - rendered(expected, *size)).max() < 2
