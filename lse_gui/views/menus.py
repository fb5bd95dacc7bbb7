"""Every command of the window, in the menu where it lives."""

import re
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu, QTableView

from lse_gui.files.demos import Sample, sample_document, samples
from lse_gui.model import edits
from lse_gui.model.estimators import ESTIMATORS
from lse_gui.model.example import blank, example
from lse_gui.model.modelling import with_letters_swapped
from lse_gui.model.settings import EstimatorKey
from lse_gui.model.table import Column, RowState
from lse_gui.views import help
from lse_gui.views.dialogs import ask_ranges, warn
from lse_gui.views.export import View
from lse_gui.views.lessons.gallery import show_gallery
from lse_gui.views.scatter.tools import TOOLS
from lse_gui.views.state import recent_files
from lse_gui.views.tabs.deck import TABS
from lse_gui.views.variables import ask_variables
from lse_gui.views.widgets import menu_text

if TYPE_CHECKING:
    from lse_gui.views.window import MainWindow

_KEY = QKeySequence.StandardKey
_VIEWS: dict[View, str] = {"both": "Both Plots", "scatter": "Scatter", "projection": "Projection"}


def add_file_menu(window: "MainWindow", menu: QMenu) -> None:
    add, keeper, exporter = partial(window.commands.add, menu), window.keeper, window.exporter

    def new() -> None:
        axes = Column("x"), Column("y")
        ask_ranges(window, "New canvas", axes, [(0, 10), (0, 10)], lambda x, y: keeper.start(blank(x, y)))

    def save(how: Callable[[], None]) -> None:
        if window.player.step:
            warn(
                window,
                "Changes to a step that is playing are not saved.\n\nTo keep them, choose Demos > Keep This "
                "Scene as My Work. To save your own work, leave the demo first.",
            )
        else:
            how()

    def list_recent() -> None:
        recent.clear()
        for path in recent_files():
            recent.addAction(menu_text(path.name), partial(keeper.open, path)).setStatusTip(str(path))
        if recent.isEmpty():
            recent.addAction("Nothing yet").setEnabled(False)

    add("&New…", new, _KEY.New)
    add("&Open…", keeper.ask_to_open, _KEY.Open, icon="open")
    recent = menu.addMenu("Open &Recent")
    recent.aboutToShow.connect(list_recent)
    add("Open the E&xample", lambda: keeper.start(example()))
    add("&Import Options…", keeper.ask_import_options, "Ctrl+I", enabled=lambda: keeper.origin)
    menu.addSeparator()
    add("&Save", partial(save, keeper.save), _KEY.Save)
    add("Save &As…", partial(save, keeper.save_as), "Ctrl+Shift+S")
    export = menu.addMenu("&Export")
    for view, name in _VIEWS.items():
        window.commands.add(
            export,
            f"{name} as a Picture…",
            partial(exporter.ask_picture, view),
            "Ctrl+E" if view == "both" else (),
        )
    window.commands.add(export, "Data with Fits as CSV…", exporter.ask_data)
    menu.addSeparator()
    add("&Quit", window.close, ("Ctrl+Q", _KEY.Close))


def add_edit_menu(window: "MainWindow", menu: QMenu) -> None:
    add, session, exporter = partial(window.commands.add, menu), window.session, window.exporter

    def mark(name: str, state: RowState) -> None:
        session.edit(name, edits.set_state, session.selection, state)

    def paste() -> None:
        text, grid = QGuiApplication.clipboard().text(), window.focusWidget()
        if (
            isinstance(grid, QTableView)
            and grid.currentIndex().isValid()
            and not re.search(r"[\t\n]", text.strip())
        ):
            grid.model().setData(grid.currentIndex(), text)
        elif text:
            window.keeper.open(text)
        else:
            session.said.emit("The clipboard holds no cells.")

    def has_selection() -> bool:
        return bool(len(session.selection))

    def has_rows() -> bool:
        return session.analysis.sampled is not None

    undo = add("&Undo", session.undo, _KEY.Undo, icon="undo", enabled=lambda: session.history.undo_label)
    redo = add(
        "&Redo",
        session.redo,
        (_KEY.Redo, "Ctrl+Y", "Ctrl+Shift+Z"),
        icon="redo",
        enabled=lambda: session.history.redo_label,
    )
    window.commands.on_update(lambda: undo.setText(f"&Undo {session.history.undo_label or ''}".strip()))
    window.commands.on_update(lambda: redo.setText(f"&Redo {session.history.redo_label or ''}".strip()))
    menu.addSeparator()
    copy = menu.addMenu("&Copy")
    for view, name in _VIEWS.items():
        window.commands.add(
            copy,
            f"Copy {name}",
            partial(exporter.copy_picture, view),
            "Ctrl+Shift+C" if view == "both" else (),
        )
    window.commands.add(copy, "Copy Equations as LaTeX", exporter.copy_equations, "Ctrl+L")
    add("&Paste Cells as a Table", paste, _KEY.Paste)
    menu.addSeparator()
    for key, tool in TOOLS.items():
        action = add(
            tool.name, partial(window.use_tool, key), tool.key, icon=key, checked=partial(_uses, window, key)
        )
        action.setStatusTip(tool.hint)
    # Clickers send B to blank the screen.
    brush = window.commands.named["Brush"]
    window.commands.on_update(lambda: brush.setEnabled(not session.theme.presenting))
    add(
        "Snap to &Grid",
        lambda: session.look(snap=not session.document.display.snap),
        "G",
        checked=lambda: session.document.display.snap,
    )
    menu.addSeparator()
    add("Select &All", window.scatter.select_all, _KEY.SelectAll, enabled=has_rows)
    add(
        "Erase Selected",
        partial(mark, "Erase", RowState.ERASED),
        ("Del", "Backspace"),
        enabled=has_selection,
    )
    add(
        "E&xclude Selected from the Fits",
        partial(mark, "Exclude", RowState.EXCLUDED),
        "X",
        enabled=has_selection,
    )
    add("Include Selected", partial(mark, "Include", RowState.INCLUDED), "I", enabled=has_selection)
    add("Include All", partial(session.edit, "Include all", edits.include_all), "Shift+I", enabled=has_rows)
    add("C&lear", partial(session.edit, "Clear", edits.clear), enabled=has_rows)
    menu.addSeparator()
    add("S&wap X and Y", partial(session.edit, "Swap X and Y", edits.swap), "W", icon="swap")
    add("Se&veral Observations or Targets…", partial(ask_variables, window, session))


def add_view_menu(window: "MainWindow", menu: QMenu) -> None:
    add, session, appearance = partial(window.commands.add, menu), window.session, window.appearance

    def set_ranges() -> None:
        document = session.document
        now = [document.display.x_range or (0, 1), document.display.y_range or (0, 1)]
        ask_ranges(
            window,
            "Axis ranges",
            (document.x_axis, document.y_axis),
            now,
            lambda x, y: session.look(x_range=x, y_range=y),
        )

    def is_shown(key: EstimatorKey) -> bool:
        return key in session.document.fits.shown

    def next_residuals() -> None:
        after = {"none": "sticks", "sticks": "squares", "squares": "none"}
        session.look(residuals=after[session.document.display.residuals])

    def swap_letters() -> None:
        # A lesson's words name its model's variables, which must then keep their names.
        if window.player.step:
            session.look(swap_letters=not swaps())
        else:
            session.edit("Swap the letters", with_letters_swapped)

    def swaps() -> bool:
        return session.document.display.swap_letters

    add("&Fit to Data", lambda: session.look(x_range=None, y_range=None), "F", icon="fit")
    add("&Axis Ranges…", set_ranges)
    menu.addSeparator()
    for number, (key, estimator) in enumerate(ESTIMATORS.items(), start=1):
        add(estimator.name, partial(session.toggle_fit, key), str(number), checked=partial(is_shown, key))
    tabs = menu.addMenu("&Tabs")
    add("Next &Residual Style", next_residuals, "R")
    add("Next Projection &View", window.panel.next_view, "V")
    add("Estimate &X from Y (Swap the Letters)", swap_letters, checked=swaps)
    menu.addSeparator()
    for number, (name, tab) in enumerate(TABS.items(), start=1):
        window.commands.add(tabs, f"{tab.name} Tab", partial(session.look, tab=name), f"Ctrl+{number}")
    add("&Larger", partial(appearance.zoom, 1.1), (_KEY.ZoomIn, "Ctrl+="))
    add("&Smaller", partial(appearance.zoom, 1 / 1.1), _KEY.ZoomOut)
    add("&Usual Size", partial(appearance.zoom, None), "Ctrl+0")
    add(
        "&Dark Theme",
        lambda: appearance.set_dark(not session.theme.dark),
        "Ctrl+D",
        checked=lambda: session.theme.dark,
    )
    add(
        "P&ointer Highlight",
        window.pointer_ring.toggle,
        "L",
        checked=lambda: not window.pointer_ring.isHidden(),
    )
    add("&Present", lambda: window.present(not session.theme.presenting), "F5", icon="present")


def add_demos_menu(window: "MainWindow", menu: QMenu) -> None:
    add, session, player, keeper = (
        partial(window.commands.add, menu),
        window.session,
        window.player,
        window.keeper,
    )

    def playing() -> bool:
        return player.step is not None

    def choose_demo() -> None:
        player.expect_a_demo()
        show_gallery(window, player.play_demo)

    def make_lesson() -> None:
        player.leave()
        session.look(tab="lesson")

    def list_samples() -> None:
        data.clear()
        for sample in samples():
            data.addAction(sample.title, partial(open_sample, sample)).setStatusTip(sample.credit)

    def open_sample(sample: Sample) -> None:
        keeper.start(sample_document(sample))

    add("&Demos…", choose_demo, "Ctrl+G", icon="demos")
    data = menu.addMenu("&Sample Data")
    data.aboutToShow.connect(list_samples)
    menu.addSeparator()
    add("&Next Step", player.forward, ("PgDown", "Right", "Down"), enabled=playing)
    add("&Previous Step", player.back, ("PgUp", "Left", "Up"), enabled=playing)
    add("&Reset the Step", player.reset, "Ctrl+R", enabled=playing)
    add("&Keep This Scene as My Work", player.keep_scene, enabled=playing)
    add("&Leave the Demo", player.leave, enabled=playing)
    menu.addSeparator()
    add("&Make a Lesson", make_lesson)
    add("Play M&y Lesson", player.play_own, "Shift+F5", enabled=lambda: keeper.history.document.steps)


def add_help_menu(window: "MainWindow", menu: QMenu) -> None:
    add = partial(window.commands.add, menu)
    add("&Manual", partial(help.show_manual, window), "F1")
    add("&Keyboard Shortcuts", lambda: help.show_keys(window, window.commands.named.values()))
    add("Model &Language", partial(help.show_reference, window))
    add("&About", partial(help.show_about, window))


MENUS = {
    "&File": add_file_menu,
    "&Edit": add_edit_menu,
    "&View": add_view_menu,
    "&Demos": add_demos_menu,
    "&Help": add_help_menu,
}


def _uses(window: "MainWindow", tool: str) -> bool:
    return window.scatter.toolbox.tool == tool
