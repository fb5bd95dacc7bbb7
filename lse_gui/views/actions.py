"""Making actions that keep their own enabled state, tick and icon up to date."""

from collections.abc import Callable

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from lse_gui.views.session import Session

Keys = str | QKeySequence.StandardKey | tuple[str | QKeySequence.StandardKey, ...]


class Actions(QObject):
    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        self.named: dict[str, QAction] = {}
        self._icons: dict[QAction, str] = {}
        self._updates: list[Callable[[], object]] = []
        session.theme_changed.connect(self._set_icons)
        for signal in (session.changed, session.selection_changed, session.theme_changed):
            signal.connect(self.update)

    def add(
        self,
        menu: QMenu | None,
        text: str,
        run: Callable[[], object],
        keys: Keys = (),
        *,
        icon: str = "",
        enabled: Callable[[], object] | None = None,
        checked: Callable[[], object] | None = None,
    ) -> QAction:
        action = QAction(text, self._window, checkable=checked is not None)
        name = text.replace("&", "").rstrip("…")
        shortcuts = [
            binding
            for key in (keys if isinstance(keys, tuple) else (keys,))
            for binding in ([QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key))
        ]
        action.setShortcuts(list({shortcut.toString(): shortcut for shortcut in shortcuts}.values()))
        if shortcuts:
            action.setToolTip(f"{name} ({shortcuts[0].toString(QKeySequence.SequenceFormat.NativeText)})")
        action.triggered.connect(lambda: run())
        action.triggered.connect(self.update)
        self.named[name] = action
        # On the window too, so that its keys work while the menus are hidden.
        self._window.addAction(action)
        if menu:
            menu.addAction(action)
        if icon:
            self._icons[action] = icon
            action.setIconVisibleInMenu(False)
            action.setIcon(self._session.theme.icon(icon))
        if enabled:
            self.on_update(lambda: action.setEnabled(bool(enabled())))
        if checked:
            self.on_update(lambda: action.setChecked(bool(checked())))
        return action

    def on_update(self, update: Callable[[], object]) -> None:
        self._updates.append(update)
        update()

    def update(self) -> None:
        if not self._session.history.in_gesture:
            for update in self._updates:
                update()

    def _set_icons(self) -> None:
        for action, icon in self._icons.items():
            action.setIcon(self._session.theme.icon(icon))
