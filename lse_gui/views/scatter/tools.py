"""The mouse tools: which gesture a press begins."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt

from lse_gui.arrays import Floats
from lse_gui.model.edits import placed_rows
from lse_gui.views.scatter import gestures
from lse_gui.views.scatter.gestures import Gesture
from lse_gui.views.scatter.picking import rows_near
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
    def distance(handle: Handle) -> float:
        return float(np.linalg.norm(stage.viewport.pixels(handle.x, handle.y) - pointer))

    return min(
        (h for h in stage.handles if distance(h) <= stage.theme.px(h.reach)), key=distance, default=None
    )


def _move(press: Press) -> Gesture | None:
    session, stage, at = press[:3]
    if handle := handle_at(stage, at):
        return gestures.MoveHandle(session, stage, at, handle)
    rows, distances = rows_near(stage, at, at, stage.theme.px(REACH))
    if not len(rows):
        return gestures.SelectBox(session, stage, at, press.adding)
    selected = np.isin(rows, session.selection)
    nearest = int(np.argmin(distances - 2 * selected))
    row = rows[nearest : nearest + 1]
    if press.adding:
        session.select(np.setxor1d(session.selection, row))
        return None
    if not selected[nearest]:
        session.select(row)
    return gestures.MoveRows(
        session, stage, at, placed_rows(session.document, session.selection), int(row[0])
    )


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
