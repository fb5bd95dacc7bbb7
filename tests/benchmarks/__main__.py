"""Times the app beside baselines: uv run --group benchmark python -m tests.benchmarks [GROUP ...]"""

import os
import platform
import sys
import tempfile

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# As the command line does. The baselines are no slower for it.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from lse_gui.app import application
from tests.benchmarks import actions, frames, programs

GROUPS = {
    "drag": frames.drags,
    "frames": frames.other_frames,
    "edits": actions.edits,
    "millions": actions.millions,
    "choices": actions.choices,
    "models": actions.models,
    "files": actions.files,
    "python": programs.python,
    "processes": programs.processes,
}

if unknown := set(sys.argv[1:]) - set(GROUPS):
    sys.exit(f"There is no group named {unknown.pop()}. The groups are: {', '.join(GROUPS)}")
with tempfile.TemporaryDirectory() as os.environ["LSE_GUI_STATE"]:
    screen = application().platformName()
    print(f"{platform.system()}, {os.cpu_count()} cores, Python {platform.python_version()}, Qt on {screen}")
    for name in sys.argv[1:] or GROUPS:
        print(f"\n### {name.capitalize()}\n\n{GROUPS[name].__doc__}\n")
        print("| Job | ms | Worst | Baseline | ms | Ratio | Goal |\n|---|--:|--:|---|--:|--:|---|")
        for row in GROUPS[name]():
            print(row, flush=True)
