"""The mouse tools: which gesture a press begins."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt

from lse_gui.arrays import Floats
from lse_gui.model.shapes import Shape
from lse_gui.views.scatter import gestures
from lse_gui.views.scatter.gestures import Gesture
from lse_gui.views.scatter.stage import Handle, Stage
from lse_gui.views.session import Session

REACH = 10


@dataclass
class Toolbox:
    tool: str = "move"
    radius: int = 28
    density: int = 4


class Press(NamedTuple):
    session: Session
    stage: Stage
    at: Floats
    toolbox: Toolbox
    adding: bool = False


class Tool(NamedTuple):
    name: str
    key: str
    hint: str
    cursor: Qt.CursorShape
    begin: Callable[[Press], Gesture | None]
    # It works on a disc around the pointer.
    round: bool = False
    adds_points: bool = False


def handle_at(stage: Stage, pointer: Floats) -> Handle | None:
    near = (h for h in stage.handles if _distance(stage, h, pointer) <= stage.theme.px(h.reach))
    return min(near, key=lambda handle: _distance(stage, handle, pointer), default=None)


def _distance(stage: Stage, handle: Handle, pointer: Floats) -> float:
    return float(np.linalg.norm(stage.viewport.pixels(handle.x, handle.y) - pointer))


def _move(press: Press) -> Gesture | None:
    session, stage, at = press[:3]
    if handle := handle_at(stage, at):
        return gestures.MoveHandle(session, stage, at, handle)
    return gestures.Grab(session, stage, at, stage.theme.px(REACH), press.adding)


def reshape_model(press: Press, tool: Tool) -> None:
    """On a model, the drawing tools add and remove the entries of a Table or the corners of a Region."""
    session, stage, at = press[:3]
    if session.document.draft is not None:
        session.said.emit("Mend the model's text first.")
    elif not (shape := Shape.of(session.document)):
        session.said.emit("Only a Table or a Region can be drawn on. File > New gives an empty canvas.")
    elif tool.adds_points:
        x, y = Gesture(session, stage, at).placed(*stage.viewport.data(at[None]))
        session.edit("Add to the model", shape.added, float(x[0]), float(y[0]))
    elif near := [h for h in stage.handles if h.removed and _distance(stage, h, at) <= press.toolbox.radius]:
        session.edit("Remove from the model", min(near, key=lambda h: _distance(stage, h, at)).removed)  # type: ignore[arg-type]


TOOLS = {
    "move": Tool(
        "Move",
        "M",
        "Drag a point and watch the fits and the projection follow. Drag a box to take several.",
        Qt.CursorShape.ArrowCursor,
        _move,
    ),
    "point": Tool(
        "Point",
        "P",
        "Click to add a point.",
        Qt.CursorShape.CrossCursor,
        lambda press: gestures.AddPoint(*press[:3]),
        adds_points=True,
    ),
    "brush": Tool(
        "Brush",
        "B",
        "Drag to spray points.",
        Qt.CursorShape.CrossCursor,
        lambda press: gestures.Spray(*press[:3], press.toolbox.radius, press.toolbox.density),
        round=True,
        adds_points=True,
    ),
    "erase": Tool(
        "Erase",
        "E",
        "Drag over points to remove them.",
        Qt.CursorShape.CrossCursor,
        lambda press: gestures.Erase(*press[:3], press.toolbox.radius),
        round=True,
    ),
    "pan": Tool(
        "Pan",
        "H",
        "Drag to pan and scroll to zoom. With any tool, the right button pans.",
        Qt.CursorShape.OpenHandCursor,
        lambda press: gestures.Pan(*press[:3]),
    ),
}
