"""The window and everything that it draws."""

# pyqtgraph binds to whichever Qt is loaded first, and would otherwise prefer PyQt.
import PySide6.QtWidgets  # noqa: F401
