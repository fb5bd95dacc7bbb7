"""Starting the app, on machines that lack something too, and what follows an unexpected error."""

import json
import os
import subprocess
import sys
import tomllib
from functools import partial
from pathlib import Path

import pytest

from lse_gui.files.documents import load_document
from lse_gui.views.failures import report_failure

ROOT = Path(__file__).parents[1]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere Qt brings what it needs")

# Runs the launcher as Windows does, with no streams, and reports what its window or message box shows.
LAUNCHER = """
import json, sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMessageBox
from lse_gui.app import application
from lse_gui.cli import main

def look():
    shown = next(widget for widget in app.topLevelWidgets() if widget.isVisible())
    if isinstance(shown, QMessageBox):
        seen = shown.text()
    else:
        from lse_gui.views.snapshot import settle
        settle(shown)
        document = shown.session.document
        seen = {"x": document.variables.x, "degree": document.fits.degree, "demo": bool(shown.player.step),
                "full": shown.isFullScreen(), "hooked": sys.excepthook is not sys.__excepthook__}
    print(json.dumps(seen), file=sys.__stdout__)
    shown.close()

app = application()
QTimer.singleShot(0, look)
sys.stdout = sys.stderr = None
sys.exit(main())
"""


def launched(*arguments):
    done = subprocess.run([sys.executable, "-c", LAUNCHER, *arguments], capture_output=True, timeout=120)
    assert done.stdout, done.stderr
    return done.returncode, json.loads(done.stdout)


def on_a_bare_machine(line, **settings):
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in unset} | settings
    return subprocess.run(line, env=environment, capture_output=True, text=True, timeout=120)


def refusal(line, **settings):
    done = on_a_bare_machine(line, **settings)
    assert done.returncode == 2 and done.stderr.startswith("lse-gui: "), done.stderr
    return done.stderr


def test_a_file_opens_with_its_options_and_no_console(tmp_path):
    (table := tmp_path / "größe data.csv").write_text("a,b\n0,1\n1,3\n2,4\n")
    assert launched(str(table), "--x", "b", "--y", "a", "--degree", "5") == (
        0,
        {"x": ["b"], "degree": 5, "demo": False, "full": False, "hooked": True},
    )


def test_a_demo_is_presented():
    status, seen = launched("--demo", "mean", "--present")
    assert (status, seen["demo"], seen["full"]) == (0, True, True)


@pytest.mark.parametrize(
    ("argument", "status", "text"), [("absent.csv", 2, "no file named absent.csv"), ("--help", 0, "usage")]
)
def test_with_no_console_a_message_comes_in_a_box(argument, status, text):
    ended, seen = launched(argument)
    assert ended == status and text in seen


@linux_only
def test_no_display(command):
    assert "no display to open a window on" in refusal(command)


@linux_only
def test_a_display_that_cannot_be_reached(command):
    message = refusal(command, DISPLAY="nonsense")
    # A server may lack the X libraries too, and that is then the first thing to put right.
    assert "does not answer (DISPLAY=nonsense)" in message or "cannot open shared object file" in message


@linux_only
@pytest.mark.parametrize("library", ["libEGL.so.1", "libxcb-cursor.so.0"])
def test_a_library_that_will_not_load(command, tmp_path, library):
    (tmp_path / library).touch()
    message = refusal(command, DISPLAY="nonsense", LD_LIBRARY_PATH=str(tmp_path))
    assert "could not be loaded" in message and "apt-get install libegl1" in message


@linux_only
def test_no_font_gives_no_picture_of_empty_boxes(command, tmp_path):
    (fonts := tmp_path / "fonts.conf").write_text(f"<fontconfig><cachedir>{tmp_path}</cachedir></fontconfig>")
    export = [*command, "export", "--demo", "mean", "-o", tmp_path / "out.png"]
    assert "No font" in refusal(export, FONTCONFIG_FILE=str(fonts))


@linux_only
def test_a_script_outlives_a_bad_display_and_can_try_again():
    script = (
        "import os, lse_gui\n"
        "try: lse_gui.show([0, 1], [0, 1], block=False)\n"
        "except lse_gui.InputError: print('refused')\n"
        "os.environ['QT_QPA_PLATFORM'] = 'offscreen'\n"
        "print(lse_gui.show([0, 1], [0, 1], block=False).isVisible())"
    )
    done = on_a_bare_machine([sys.executable, "-c", script], DISPLAY="nonsense")
    assert (done.returncode, done.stdout.split()) == (0, ["refused", "True"])


@pytest.fixture
def failing(open_window, monkeypatch):
    """A window with an unsaved drag, and a command that meets a bug."""
    driver = open_window()
    x, y = driver.points()[0]
    driver.drag((x, y), (x + 0.3, y + 0.3))
    driver.window.commands.add(None, "Fail", lambda: 1 / 0)
    monkeypatch.setattr(sys, "excepthook", partial(report_failure, driver.window))
    return driver


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_error_is_logged_and_explained_and_the_work_is_kept(failing):
    from PySide6.QtWidgets import QMessageBox

    work, state = failing.document, Path(os.environ["LSE_GUI_STATE"])
    failing.menu("Fail")
    failing.menu("Fail")
    (box,) = failing.window.findChildren(QMessageBox)
    assert "ZeroDivisionError" in box.text() and str(state / "errors.log") in box.text()
    assert (state / "errors.log").read_text("utf-8").count("Traceback") == 2
    (copy,) = (state / "recovery").glob("*.lse")
    assert load_document(copy).table.cells(1).tolist() == work.table.cells(1).tolist()
    failing.answer("OK")
    assert failing.document is work
    failing.key("Ctrl+Z")
    assert not failing.window.keeper.unsaved


@pytest.mark.qt_no_exception_capture
def test_an_error_is_explained_even_if_it_cannot_be_logged(failing):
    (Path(os.environ["LSE_GUI_STATE"]) / "errors.log").mkdir()
    failing.menu("Fail")
    assert "could not be written" in failing.dialog().text()


def test_the_wheel_lists_every_package():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["packages"]
    found = {".".join(path.parent.relative_to(ROOT).parts) for path in (ROOT / "lse_gui").rglob("*.py")}
    assert set(listed) == found | {"lse_gui.assets", "lse_gui.docs"}
