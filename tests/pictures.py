"""Remakes the demos' thumbnails and the README's picture: uv run python tests/pictures.py"""

from pathlib import Path

from PySide6.QtCore import QSize, Qt

from lse_gui.app import application, export_picture
from lse_gui.files.demos import demo_steps, demos
from lse_gui.model.example import example
from lse_gui.model.lessons import revealed
from lse_gui.views.export import Picture, as_image
from lse_gui.views.theme import Theme

ASSETS = Path(__file__).parents[1] / "assets"
# The step and the plot that show a demo best, where that is not its first scatter.
COVERS = {
    "height-weight": (3, "scatter"),
    "llse-projection": (2, "projection"),
    "noisy-channel": (2, "projection"),
    "uncorrelated": (3, "scatter"),
    "regression-converges": (2, "scatter"),
    "online": (2, "scatter"),
    "overfitting": (3, "scatter"),
    "absolute-error": (2, "scatter"),
    "conditional-expectation": (2, "scatter"),
    "orthogonality": (1, "projection"),
    "llse-vs-mmse": (2, "scatter"),
    "hilbert-space": (1, "projection"),
    "anscombe": (2, "scatter"),
}

if __name__ == "__main__":
    application(needs_display=False)
    for name, demo in demos().items():
        number, view = COVERS.get(name, (1, "scatter"))
        step = demo_steps(name)[number - 1]
        size = QSize(480, 320) if view == "scatter" else QSize(480, 460)
        image = as_image(Picture.of(revealed(step, step.scene), Theme(scale=1.1), view, size))
        image = image.copy(0, 0 if view == "scatter" else 45, 480, 320)
        small = image.scaledToWidth(336, Qt.TransformationMode.SmoothTransformation)
        small.save(str(ASSETS / "demos" / demo.thumbnail.name))
    export_picture(
        example(), None, ASSETS / "screenshot.png", "window", (1280, 800), present=False, dark=False
    )
