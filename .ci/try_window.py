"""Run by an installed copy's Python: the copy is whole, and its window finds what comes with it.

Usage: try_window.py PATH_OF_THE_CHECKOUT
"""

import sys
from pathlib import Path

from PySide6.QtWidgets import QTextBrowser

import lse_gui
from lse_gui.files.demos import demos, sample_document, samples
from lse_gui.views.help import show_manual
from lse_gui.views.snapshot import settle

checkout, installed = Path(sys.argv[1]), Path(lse_gui.__file__).parent
assert installed.is_relative_to(sys.prefix), installed
for pattern in ("assets/*/*", "docs/*.md"):
    for path in checkout.glob(pattern):
        if path.parent.name != "__pycache__":
            assert (installed / path.relative_to(checkout)).is_file(), f"{path} was not installed"

# An error in a slot reaches only this hook.
failures = []
sys.excepthook = lambda kind, error, trace: failures.append(error)
window = lse_gui.show([0, 1, 2], [1, 3, 4], block=False)
try:
    for name in demos():
        window.player.play_demo(name)
        settle(window)
        assert window.player.step, name
    window.player.leave()
    assert all(sample_document(sample).table.size for sample in samples())
    assert not window.windowIcon().pixmap(32).isNull()
    show_manual(window)
    assert any("Installing" in browser.toPlainText() for browser in window.findChildren(QTextBrowser))
finally:
    sys.excepthook = sys.__excepthook__
    window.close_now()
assert not failures, failures
print(f"The window has its {len(demos())} demos, {len(samples())} samples, icons and manual.")
