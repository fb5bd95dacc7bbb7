"""The plots as PNG, SVG and PDF, painted by the same code as the screen."""

import html
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, NamedTuple

from PySide6.QtCore import QBuffer, QCoreApplication, QEvent, QMarginsF, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QFontInfo,
    QGuiApplication,
    QImage,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
    QPen,
)
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QGraphicsItem, QWidget

from lse_gui.errors import InputError
from lse_gui.files.saving import replacing
from lse_gui.model.document import Document
from lse_gui.views.panel.canvas import FigureCanvas
from lse_gui.views.scatter.area import PlotArea
from lse_gui.views.scatter.cloud import Cloud
from lse_gui.views.session import Session
from lse_gui.views.theme import Theme

View = Literal["scatter", "projection", "both"]
PICTURE_SUFFIXES = (".png", ".svg", ".pdf")
_DOTS_AN_INCH = 96


class Picture(NamedTuple):
    """What to show. A width of zero leaves that plot out."""

    document: Document
    theme: Theme
    scatter_width: int
    panel_width: int
    height: int
    # The room above the panel.
    panel_top: int = 8
    # What the scatter on screen has already counted.
    clouds: Sequence[Cloud | None] = ()

    @classmethod
    def of(cls, document: Document, theme: Theme, view: View, size: QSize) -> "Picture":
        scatter = round(size.width() * {"scatter": 1, "projection": 0, "both": 0.58}[view])
        return cls(document, theme, scatter, size.width() - scatter, size.height())

    @property
    def size(self) -> QSize:
        return QSize(self.scatter_width + self.panel_width, self.height)

    def paint(self, painter: QPainter) -> None:
        painter.fillRect(QRect(0, 0, self.size.width(), self.height), self.theme.colour("paper"))
        session = Session(self.document, self.theme)
        if self.scatter_width:
            plots = PlotArea(session, for_file=True)
            for points, cloud in zip(plots.scatter.all_points, self.clouds, strict=False):
                points.cloud = cloud
            with _staged(plots, self.scatter_width, self.height):
                # Qt's SVG writer gives an item with no clip of its own that of the item before it.
                for side in ("left", "bottom") if isinstance(painter.device(), QSvgGenerator) else ():
                    plots.scatter.getAxis(side).setFlag(QGraphicsItem.GraphicsItemFlag.ItemClipsToShape)
                plots.paint_into(painter)
        if self.panel_width:
            with _staged(canvas := FigureCanvas(session), self.panel_width, self.height - self.panel_top):
                painter.translate(self.scatter_width, self.panel_top)
                canvas.drawing.paint(painter)


class WindowPicture(NamedTuple):
    window: QWidget

    @property
    def size(self) -> QSize:
        return self.window.size()

    def paint(self, painter: QPainter) -> None:
        self.window.render(painter, self.window.rect().topLeft())


def as_image(picture: Picture | WindowPicture, sharpness: int = 1) -> QImage:
    image = QImage(picture.size * sharpness, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(sharpness)
    _paint(picture, image)
    image.setDevicePixelRatio(1)
    return image


def save_picture(picture: Picture | WindowPicture, path: Path, sharpness: int = 1) -> None:
    painted_for(picture, path, sharpness)()


def painted_for(picture: Picture | WindowPicture, path: Path, sharpness: int) -> Callable[[], None]:
    """Paints the picture now, and returns the job of writing it, which any thread can do."""
    suffix, size = path.suffix.lower(), picture.size
    if suffix == ".png":
        image = as_image(picture, sharpness)
        return lambda: _write(_png(image), path)
    buffer = _open_buffer()
    if suffix == ".svg":
        svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        svg.setOutputDevice(buffer)
        svg.setSize(size)
        svg.setViewBox(QRectF(0, 0, size.width(), size.height()))
        svg.setResolution(_DOTS_AN_INCH)
        svg.setTitle(path.stem)
        svg.setDescription("Made with lse-gui")
        _paint(picture, svg)
    elif suffix == ".pdf":
        pdf = QPdfWriter(buffer)
        pdf.setResolution(_DOTS_AN_INCH)
        pdf.setCreator("lse-gui")
        points = QSizeF(size) * 72 / _DOTS_AN_INCH
        pdf.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
        pdf.setPageMargins(QMarginsF())
        _paint(picture, pdf)
    else:
        raise InputError(f"A picture's name ends in {', '.join(PICTURE_SUFFIXES)}; {path.name} does not.")
    written = bytes(buffer.data().data())
    return lambda: _write(_portable(written.decode()).encode() if suffix == ".svg" else written, path)


def _open_buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    return buffer


def _png(image: QImage) -> bytes:
    image.save(buffer := _open_buffer(), "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def _write(contents: bytes, path: Path) -> None:
    with replacing(path) as file:
        file.write(contents)


def _portable(svg: str) -> str:
    """Qt names a font that only it knows, and passes on control characters that no XML reader takes."""
    family = html.escape(QFontInfo(QGuiApplication.font()).family())
    svg = re.sub(r'font-family="[^"]*"', lambda _: f"font-family=\"'{family}', sans-serif\"", svg)
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", svg)


class _FilePainter(QPainter):
    def setPen(self, pen: Any) -> None:
        """A pen of no width draws a pixel on screen, but next to nothing in a PDF."""
        if isinstance(pen, QPen) and not pen.widthF():
            pen = QPen(pen)
            pen.setWidthF(1)
        super().setPen(pen)


def _paint(picture: Picture | WindowPicture, device: QPaintDevice) -> None:
    with _FilePainter(device) as painter:
        picture.paint(painter)


@contextmanager
def _staged(widget: QWidget, width: int, height: int) -> Iterator[None]:
    """The widget laid out at this size, as if shown."""
    widget.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    widget.setFixedSize(width, height)
    widget.show()
    try:
        yield
    finally:
        widget.hide()
        widget.deleteLater()
        QCoreApplication.sendPostedEvents(widget, QEvent.Type.DeferredDelete)
