"""What Qt needs from the system. This is read when Qt will not load, so it imports none."""

import sys

DEBIAN_PACKAGES = (
    "libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon0 fonts-dejavu-core libxcb-cursor0 "
    "libxcb-icccm4 libxcb-keysyms1 libxcb-image0 libxcb-render-util0 libxcb-shape0 libxkbcommon-x11-0"
)


def missing_library(cause: str) -> str:
    remedy = (
        f"Install the libraries that it needs. On Debian or Ubuntu:\n  sudo apt-get install {DEBIAN_PACKAGES}"
        if sys.platform == "linux"
        else "Install lse-gui again, in a new virtual environment."
    )
    return f"Qt could not be loaded: {cause}\n{remedy}"
