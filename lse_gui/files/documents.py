"""The .lse document: a zip archive of one JSON file and the table's raw columns. See docs/documents.md."""

import zipfile
import zlib
from collections.abc import Callable, Iterable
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
from lse_gui.model.table import Column, Origin, SkippedLines, Table

VERSION = 1
_INDEX = "document.json"
_LARGEST_INDEX = 500_000_000
_MOST_CELLS = 1_000_000_000
Count = Annotated[int, Meta(ge=0)]
Progress = Callable[[float], None]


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

        archive.writestr(
            _INDEX, msgspec.json.format(msgspec.json.encode(index, order="deterministic"), indent=1)
        )
        for number, table in enumerate(tables):
            write(f"table{number}/states", (block.states for block in table.blocks), "u1")
            write(f"table{number}/lines", [table.origin.lines], "<i4")
            for i in range(len(table.columns)):
                write(f"table{number}/column{i}", (block.cells[i] for block in table.blocks), "<f8")


def load_document(path: Path, progress: Progress = lambda done: None) -> Document:
    try:
        with zipfile.ZipFile(path) as archive:
            index = _read_index(archive, path.name)
            if sum(saved.rows * len(saved.columns) for saved in index.tables) > _MOST_CELLS:
                raise ValueError(f"it claims over {_MOST_CELLS:,} cells")
            tables = [
                _read_table(archive, number, saved, progress) for number, saved in enumerate(index.tables)
            ]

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
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"Could not open {path.name}: {error.strerror or error}.") from None
    except (
        zipfile.BadZipFile,
        zlib.error,
        msgspec.MsgspecError,
        LookupError,
        ValueError,
        RuntimeError,
        EOFError,
    ) as error:
        raise InputError(f"{path.name} is damaged, or is not an lse-gui document: {error}.") from None


def _read_index(archive: zipfile.ZipFile, name: str) -> _Index:
    if archive.getinfo(_INDEX).file_size > _LARGEST_INDEX:
        raise ValueError("its index is too large")
    text = archive.read(_INDEX)
    version = msgspec.json.decode(text, type=_Header).version
    if version > VERSION:
        raise InputError(
            f"{name} is a version {version} document, and this lse-gui reads up to version {VERSION}. "
            "Update lse-gui to open it."
        )
    return msgspec.json.decode(text, type=_Index)


def _read_table(archive: zipfile.ZipFile, number: int, saved: _SavedTable, progress: Progress) -> Table:
    def read(name: str, count: int, dtype: str) -> NDArray[Any]:
        member = archive.getinfo(f"table{number}/{name}")
        if member.file_size != count * np.dtype(dtype).itemsize:
            raise ValueError(f"{member.filename} has the wrong length")
        return np.frombuffer(archive.read(member), dtype, count)

    cells = []
    for i, column in enumerate(saved.columns):
        progress(i / len(saved.columns))
        cells.append(read(f"column{i}", saved.rows, "<f8"))
        check_cells(column, cells[-1])
    origin = Origin(read("lines", saved.rows_from_file, "<i4"), saved.skipped, saved.notes)
    return Table.of(saved.columns, cells, origin, read("states", saved.rows, "u1"))
