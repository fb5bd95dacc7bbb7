import os
import sys

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_state_folder(tmp_path_factory, monkeypatch):
    """No test reads or writes the user's preferences and autosaves."""
    monkeypatch.setenv("LSE_GUI_STATE", str(tmp_path_factory.mktemp("state")))


@pytest.fixture
def command():
    """The command line that starts the app in a process of its own."""
    return [sys.executable, "-m", "lse_gui"]


@pytest.fixture
def open_window(qapp, qtbot):
    """Opens windows on documents, and afterwards checks that none has left a thread running."""
    import threading

    from PySide6.QtCore import QEvent

    from tests.driving import Driver

    threads, drivers = set(threading.enumerate()), []

    def opened(document=None, size=(1280, 800)):
        drivers.append(Driver(document, size))
        return drivers[-1]

    yield opened
    for driver in drivers:
        driver.window.close_now()
        driver.window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert set(threading.enumerate()) <= threads
