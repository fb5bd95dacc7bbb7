# Builds dist/lse-gui, a folder that runs with no Python installed. See docs/installing.md.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

root = Path(SPECPATH).parent
with_data = ("chardet", "latex2mathml", "ziafont", "ziamath")

analysis = Analysis(
    [str(root / "lse_gui" / "__main__.py")],
    pathex=[str(root)],
    datas=[
        (str(root / "assets"), "lse_gui/assets"),
        (str(root / "docs"), "lse_gui/docs"),
        *copy_metadata("lse-gui", recursive=True),
        *(file for name in with_data for file in collect_data_files(name)),
    ],
    # These are imported by name at run time, where PyInstaller cannot see it.
    hiddenimports=[
        *(f"lse_gui.commands.{path.stem}" for path in (root / "lse_gui" / "commands").glob("[a-z]*.py")),
        *(module for name in with_data for module in collect_submodules(name)),
    ],
    # Libraries import these if they are there, and the app uses none.
    excludes=["PIL", "hypothesis", "matplotlib", "mypy", "pandas", "pytest", "rich", "setuptools", "tkinter"],
)
modules = PYZ(analysis.pure)
# Only Windows tells programs with a console from those without.
consoles = {"lse-gui": True} | ({"lse-gui-window": False} if sys.platform == "win32" else {})
programs = [
    EXE(modules, analysis.scripts, name=name, console=console, exclude_binaries=True, upx=False)
    for name, console in consoles.items()
]
COLLECT(*programs, analysis.binaries, analysis.datas, name="lse-gui", upx=False)
