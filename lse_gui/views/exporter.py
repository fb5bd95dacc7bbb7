"""File > Export and the copy commands: what is on screen, to a file or the clipboard."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QGuiApplication

from lse_gui.errors import InputError
from lse_gui.files.latex import equations_latex
from lse_gui.files.saving import is_same_file, name_for
from lse_gui.model.analysis import analyse
from lse_gui.views.dialogs import ask_path, warn
from lse_gui.views.export import Picture, View, as_image, painted_for
from lse_gui.views.keeper import Keeper
from lse_gui.views.panel.canvas import FigureCanvas
from lse_gui.views.scatter.area import PlotArea
from lse_gui.views.session import Session
from lse_gui.views.worker import Progress

_PICTURES = ["PNG image (*.png)", "SVG drawing (*.svg)", "PDF (*.pdf)"]
# Pixels for each one on screen, so that a slide stays sharp.
_SHARPNESS = 2


class Exporter:
    def __init__(self, session: Session, keeper: Keeper, scatter: PlotArea, figure: FigureCanvas) -> None:
        self._session, self._keeper, self._scatter, self._figure = session, keeper, scatter, figure

    def ask_picture(self, view: View) -> None:
        ask_path(
            self._scatter, "Export picture", _PICTURES, partial(self._save_picture, view), self._name(view)
        )

    def ask_data(self) -> None:
        ask_path(self._scatter, "Export data", ["CSV (*.csv)"], self._save_data, self._name("fitted"))

    def copy_picture(self, view: View) -> None:
        QGuiApplication.clipboard().setImage(as_image(self._picture(view), _SHARPNESS))
        self._session.said.emit("The picture is on the clipboard.")

    def copy_equations(self) -> None:
        try:
            QGuiApplication.clipboard().setText(equations_latex(self._session.analysis))
            self._session.said.emit("The equations are on the clipboard, as LaTeX.")
        except InputError as error:
            self._session.said.emit(str(error))

    def _picture(self, view: View) -> Picture:
        document = self._session.analysis.document.with_display(camera=self._figure.angles())
        plot = next(plot for plot in self._scatter.plots.values() if plot.isVisibleTo(self._scatter))
        left = QSize(0, 0) if view == "projection" else plot.size()
        right = QSize(0, 0) if view == "scatter" else self._figure.size()
        height = max(left.height(), right.height())
        clouds = [points.cloud for points in self._scatter.scatter.all_points]
        sizes = left.width(), right.width(), height, height - right.height()
        return Picture(document, self._session.theme, *sizes, clouds)

    def _save_picture(self, view: View, path: Path) -> None:
        try:
            write = painted_for(self._picture(view), path, _SHARPNESS)
        except InputError as error:
            warn(self._scatter, str(error))
        else:
            self._export(lambda progress: write(), path)

    def _save_data(self, path: Path) -> None:
        source = self._keeper.origin.source if self._keeper.origin else None
        if isinstance(source, Path) and is_same_file(source, path):
            warn(
                self._scatter,
                f"{path.name} is where the data came from, and is never written to. Choose another name.",
            )
            return
        analysis = analyse(self._session.document)

        def job(progress: Progress) -> None:
            from lse_gui.files.results import save_fitted

            save_fitted(analysis, path, progress)

        self._export(job, path)

    def _export(self, job: Callable[[Progress], None], path: Path) -> None:
        self._keeper.write(job, lambda: self._session.said.emit(f"Exported {path.name}."))

    def _name(self, what: str) -> str:
        return f"{name_for(self._session.document.title)} {what}"
