"""The .lse document: a zip archive of one JSON file and the table's raw columns. See docs/documents.md."""

import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import Meta, Struct
from numpy.typing import NDArray

from lse_gui.errors import InputError
from lse_gui.files.saving import replacing
from lse_gui.model.consistency import check_cells, check_consistent
from lse_gui.model.document import Document, Step
from lse_gui.model.edits import put_down
from lse_gui.model.settings import Display, EstimatorKey, Experiment, Fits, Variables
from lse_gui.model.table import BLOCK_ROWS, Column, Origin, SkippedLines, Table

VERSION = 1
_INDEX = "document.json"
_LARGEST_INDEX = 500_000_000
_MOST_CELLS = 1_000_000_000
_CELLS_A_PIECE = 8 * BLOCK_ROWS
# Whatever a damaged archive, or JSON that is not ours, makes the libraries raise.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    msgspec.MsgspecError,
    LookupError,
    ValueError,
    OverflowError,
    RuntimeError,
    EOFError,
)
Count = Annotated[int, Meta(ge=0)]
Progress = Callable[[float], None]


class _NewerVersion(InputError):
    pass


class _Header(Struct):
    format: str = ""
    version: int = 0


class _SavedTable(Struct):
    columns: Annotated[tuple[Column, ...], Meta(min_length=1)]
    rows: Count
    rows_from_file: Count
    skipped: tuple[SkippedLines, ...]
    notes: tuple[str, ...]


class _Scene(Struct):
    title: str
    table: Count
    model: str | None
    variables: Variables
    fits: Fits
    display: Display
    experiment: Experiment
    draft: str | None = None


class _SavedStep(Struct):
    headline: str
    text: str
    prompt: str
    reveal: str
    scene: _Scene
    reveals: frozenset[EstimatorKey]


class _Titled(Struct):
    title: str


class _Cover(Struct):
    scene: _Titled


class _Index(_Header, kw_only=True):
    tables: tuple[_SavedTable, ...]
    scene: _Scene
    steps: tuple[_SavedStep, ...] = ()


def save_document(document: Document, path: Path, progress: Progress = lambda done: None) -> None:
    document = put_down(document)
    tables = list(dict.fromkeys([document.table, *(step.scene.table for step in document.steps)]))

    def scene(of: Document) -> _Scene:
        return _Scene(
            of.title,
            tables.index(of.table),
            of.model,
            of.variables,
            of.fits,
            of.display,
            of.experiment,
            of.draft,
        )

    index = _Index(
        "lse-gui document",
        VERSION,
        tables=tuple(
            _SavedTable(t.columns, t.size, len(t.origin.lines), t.origin.skipped, t.origin.notes)
            for t in tables
        ),
        scene=scene(document),
        steps=tuple(
            _SavedStep(s.headline, s.text, s.prompt, s.reveal, scene(s.scene), s.reveals)
            for s in document.steps
        ),
    )
    total, done = sum(table.size * (8 * len(table.columns) + 5) for table in tables) or 1, 0
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:

        def write(name: str, pieces: Iterable[NDArray[Any]], dtype: str) -> None:
            nonlocal done
            with archive.open(name, "w", force_zip64=True) as member:
                for piece in pieces:
                    done += member.write(np.ascontiguousarray(piece, dtype).view(np.uint8).data)
                    progress(done / total)

        text = msgspec.json.encode(index, enc_hook=np.generic.item)
        archive.writestr(_INDEX, msgspec.json.format(text, indent=1))
        for number, table in enumerate(tables):
            write(f"table{number}/states", (block.states for block in table.blocks), "u1")
            write(f"table{number}/lines", np.array_split(table.origin.lines, len(table.blocks) or 1), "<i4")
            for i in range(len(table.columns)):
                write(f"table{number}/column{i}", (block.cells[i] for block in table.blocks), "<f8")


def load_document(path: Path, progress: Progress = lambda done: None) -> Document:
    with _opened(path) as archive:
        index = _read_index(archive, path.name)
        total, done = sum(saved.rows * len(saved.columns) for saved in index.tables), 0
        if total > _MOST_CELLS:
            raise ValueError(f"it claims over {_MOST_CELLS:,} cells")

        def advance(cells: int) -> None:
            nonlocal done
            done += cells
            progress(done / total)

        tables = [_read_table(archive, number, saved, advance) for number, saved in enumerate(index.tables)]

        def document(scene: _Scene, steps: tuple[Step, ...] = ()) -> Document:
            found = Document(
                tables[scene.table],
                scene.model,
                scene.variables,
                scene.fits,
                scene.display,
                scene.experiment,
                scene.title,
                steps,
                scene.draft,
            )
            check_consistent(found)
            return found

        return document(
            index.scene,
            tuple(
                Step(s.headline, s.text, s.prompt, s.reveal, document(s.scene), s.reveals)
                for s in index.steps
            ),
        )


def title_of(path: Path) -> str:
    """A saved document's title, without reading its data."""
    with _opened(path) as archive:
        return msgspec.json.decode(_index_text(archive), type=_Cover).scene.title


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    """The archive. Whatever goes wrong while it is in use is told as a fault of that file."""
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except _NewerVersion:
        raise
    except OSError as error:
        raise InputError(f"Could not open {path.name}: {error.strerror or error}.") from None
    except MemoryError:
        raise InputError(f"Could not open {path.name}: there is not enough memory.") from None
    except _DAMAGE as error:
        fault = str(error.args[0] if isinstance(error, KeyError) else error).rstrip(".")
        raise InputError(f"{path.name} is damaged, or is not an lse-gui document: {fault}.") from None


def _index_text(archive: zipfile.ZipFile) -> bytes:
    if archive.getinfo(_INDEX).file_size > _LARGEST_INDEX:
        raise ValueError("its index is too large")
    return archive.read(_INDEX)


def _read_index(archive: zipfile.ZipFile, name: str) -> _Index:
    text = _index_text(archive)
    version = msgspec.json.decode(text, type=_Header).version
    if version > VERSION:
        raise _NewerVersion(
            f"{name} is a version {version} document, and this lse-gui reads up to version {VERSION}. "
            "Update lse-gui to open it."
        )
    return msgspec.json.decode(text, type=_Index)


def _read_table(
    archive: zipfile.ZipFile, number: int, saved: _SavedTable, advance: Callable[[int], None]
) -> Table:
    def read(
        name: str, count: int, dtype: str, inspect: Callable[[NDArray[Any]], None] = lambda piece: None
    ) -> NDArray[Any]:
        info = archive.getinfo(f"table{number}/{name}")
        if info.file_size != count * np.dtype(dtype).itemsize:
            raise ValueError(f"{info.filename} has the wrong length")
        values = np.empty(count, dtype)
        # In pieces, since one long copy would hold up the window's thread too.
        with archive.open(info) as member:
            for start in range(0, count, _CELLS_A_PIECE):
                piece = values[start : start + _CELLS_A_PIECE]
                piece[:] = np.frombuffer(member.read(piece.nbytes), dtype, len(piece))
                inspect(piece)
        return values

    def check(column: Column, piece: NDArray[Any]) -> None:
        check_cells(column, piece)
        advance(len(piece))

    cells = [
        read(f"column{i}", saved.rows, "<f8", partial(check, column))
        for i, column in enumerate(saved.columns)
    ]
    origin = Origin(read("lines", saved.rows_from_file, "<i4"), saved.skipped, saved.notes)
    return Table.of(saved.columns, cells, origin, read("states", saved.rows, "u1"))
