"""Writing a file so that a failure or a crash leaves the old one whole."""

import os
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from lse_gui.errors import InputError


def name_for(title: str) -> str:
    """A file name without a suffix, made from a document's title, that every system allows."""
    stem = re.sub(r"\.[A-Za-z]\w{1,4}$", "", title)
    return " ".join(re.sub(r'[\x00-\x1f<>:"/\\|?*.]', " ", stem).split())[:80] or "Untitled"


def is_same_file(first: Path, second: Path) -> bool:
    """Compared as files, not names: on macOS, Data.csv and data.csv are one file."""
    try:
        return first.samefile(second)
    except OSError:
        return False


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yields a new file that takes the place of `path` only once all of it is on the disk."""
    target = path.resolve()
    draft = target.with_name(f".{target.name[:40]}.{uuid.uuid4().hex[:8]}.part")
    existed = False
    try:
        existed = target.is_file()
        if existed and not os.access(target, os.W_OK):
            raise PermissionError(0, "the file is read-only")
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if existed:
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        kept = " The earlier file is unchanged." if existed else ""
        raise InputError(f"Could not write {path.name}: {error.strerror or error}.{kept}") from None
    finally:
        with suppress(OSError):
            draft.unlink()
