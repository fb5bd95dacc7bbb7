"""Reading a table from a file or from pasted text."""

from collections.abc import Callable
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from lse_gui.errors import InputError
from lse_gui.files.tables.options import ImportOptions, Reading

AUTOMATIC = ImportOptions()


def read_table(
    source: Path | str,
    options: ImportOptions = AUTOMATIC,
    progress: Callable[[float], None] | None = None,
    *,
    preview: bool = False,
) -> Reading:
    """The table in a file, or in a `str` of pasted text. Raises InputError if there is none to be had.

    `progress` is called often with the share done, and may raise Cancelled. A preview stops after the first
    few thousand rows.
    """
    # Arrow is imported with the first table, not with the window.
    from lse_gui.files.tables.assembling import assemble, open_grid

    options = options.checked()
    if isinstance(source, str):
        options = replace(options, encoding="utf-8")
    furthest = 0.0

    def report(share: float) -> None:
        """A step that does not know how far the reading has come reports 0."""
        nonlocal furthest
        furthest = max(furthest, share)
        if progress:
            progress(furthest)

    name = "the pasted text" if isinstance(source, str) else source.name or str(source)
    try:
        with _open(source) as stream:
            return assemble(open_grid(stream, options, report), report, first_rows_only=preview)
    except InputError as error:
        raise InputError(f"Cannot read {name}. {error}") from None
    except OSError as error:
        raise InputError(f"Cannot read {name}. {error.strerror or error}.") from None
    except MemoryError:
        raise InputError(f"Cannot read {name}. There is not enough memory.") from None


def _open(source: Path | str) -> BinaryIO:
    if isinstance(source, str):
        return BytesIO(source.encode(errors="replace"))
    if source.is_dir():
        raise InputError("It is a folder, not a file.")
    if source.is_file():
        return source.open("rb")
    if not source.exists():
        raise InputError(f"The file was not found: {source}")
    if source.is_fifo():
        return BytesIO(source.read_bytes())
    raise InputError("It is not an ordinary file.")
