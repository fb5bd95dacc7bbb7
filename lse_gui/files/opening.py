"""Any file that the app takes, as a document."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from lse_gui.arrays import Floats
from lse_gui.errors import InputError
from lse_gui.files.documents import load_document
from lse_gui.files.tables import ImportOptions, Reading, read_cell, read_table
from lse_gui.model.choosing import choose_columns
from lse_gui.model.document import Document
from lse_gui.model.edits import choose_variables, weigh_by
from lse_gui.model.experiments.setup import why_unavailable
from lse_gui.model.modelling import model_document
from lse_gui.model.numbers import counted
from lse_gui.model.rows import RowChoice
from lse_gui.model.settings import Guess, Variables
from lse_gui.model.table import Column

_LONGEST_MODEL = 1_000_000


class Ambiguous(InputError):
    """A table that is of no use until the user says which of two readings is meant."""


@dataclass(frozen=True)
class Request:
    """What the user said about a file beyond its name."""

    x: tuple[str, ...] = ()
    y: tuple[str, ...] = ()
    weights: str | None = None
    options: ImportOptions = field(default_factory=ImportOptions)
    fits: dict[str, Any] = field(default_factory=dict)
    guess: str | None = None
    absolute: bool = False
    at: tuple[str, ...] = ()
    # Fall back on the default columns if the names no longer fit, as when the header row has changed.
    names_are_hints: bool = False


@dataclass(frozen=True)
class Opened:
    document: Document
    # A file, or pasted text.
    source: Path | str
    request: Request
    # Present when the source is a table.
    reading: Reading | None = None

    def ambiguity(self, document: Document) -> str | None:
        """Why a column that the document uses could be read in two ways, if one could."""
        if self.reading is None or document.table.origin is not self.reading.table.origin:
            return None
        doubts = self.reading.ambiguities
        return next((doubts[i] for i in RowChoice.of(document).needed if i in doubts), None)


def is_document(source: Path | str) -> bool:
    return isinstance(source, Path) and source.suffix.lower() == ".lse"


def is_table(source: Path | str) -> bool:
    return isinstance(source, str) or source.suffix.lower() not in (".lse", ".model")


def open_source(
    source: Path | str, request: Request, progress: Callable[[float], None] = lambda done: None
) -> Opened:
    reading = None
    if isinstance(source, Path) and is_document(source):
        document = apply_request(
            replace(load_document(source, progress), title=_printable(source.stem)), request
        )
    elif isinstance(source, Path) and not is_table(source):
        if request.weights:
            raise InputError("A model has its own probabilities, so it takes no weights.")
        document = _with_options(
            model_document(_model_text(source), _printable(source.name), request.x, request.y), request
        )
    else:
        reading = read_table(source, request.options, progress)
        variables = _columns(reading, request)
        title = _printable(source.name) if isinstance(source, Path) else "Pasted cells"
        document = weigh_by(Document(reading.table, variables=variables, title=title), variables.weights)
        document = _with_options(document, request)
    return Opened(document, source, request, reading)


def apply_request(document: Document, request: Request) -> Document:
    """A document that already has its choices, with those of the request in their place."""
    if request.x or request.y or request.weights:
        before = document.variables
        wanted = request.x or before.x, request.y or before.y
        if document.model is None:
            chosen = choose_columns(document.table, *wanted, request.weights or before.weights)
        else:
            chosen = model_document(document.model, "", *wanted).variables
        document = weigh_by(choose_variables(document, chosen.x, chosen.y), chosen.weights)
    return _with_options(document, request)


def points_to_predict(document: Document, entries: Sequence[str]) -> Floats:
    """Shaped (points, observations). Each entry has a value for every observation, with commas between."""
    points = [point_to_predict(document, entry) for entry in entries]
    return np.reshape(points, (len(entries), len(document.variables.x)))


def point_to_predict(document: Document, entry: str | list[str]) -> Floats:
    columns = [document.axis(name) for name in document.variables.x]
    whole = len(columns) == 1 and columns[0].kind == "text"
    texts = entry if isinstance(entry, list) else [entry] if whole else entry.split(",")
    if len(texts) != len(columns):
        raise InputError(
            f"A prediction needs {counted(len(columns), 'value')}, and “{entry}” has {len(texts)}."
        )
    return np.array(
        [_value(text.strip(), column) for text, column in zip(texts, columns, strict=True)], float
    )


def _printable(name: str) -> str:
    """A file's name may hold bytes that are no text, which a document could not be saved with."""
    return name.encode(errors="replace").decode()


def _model_text(path: Path) -> str:
    from lse_gui.files.tables.decoding import Chunks

    try:
        if path.stat().st_size > _LONGEST_MODEL:
            raise InputError(f"{path.name} is longer than a model may be, {_LONGEST_MODEL:,} bytes.")
        with path.open("rb") as file:
            return "\n".join(b"".join(text for text, _ in Chunks(file, None)).decode().splitlines()) + "\n"
    except OSError as error:
        raise InputError(f"Cannot read {path.name}. {error.strerror}.") from None


def _columns(reading: Reading, request: Request) -> Variables:
    table = reading.table
    if len(table.columns) == 1 and reading.ambiguities:
        raise Ambiguous(reading.ambiguities[0])
    try:
        return choose_columns(table, request.x, request.y, request.weights)
    except InputError:
        if not request.names_are_hints:
            raise
        return choose_columns(table)


def _value(text: str, column: Column) -> float:
    if column.kind == "text":
        value = column.labels.index(text) if text in column.labels else np.nan
    else:
        value = read_cell(text, column)
    if np.isnan(value):
        raise InputError(f"“{text}” is not a value of {column.name}.")
    return value


def _with_options(document: Document, request: Request) -> Document:
    document = document.with_fits(**request.fits)
    if request.at:
        document = document.with_display(
            predict_at=tuple(points_to_predict(document, request.at)[0].tolist())
        )
    if (request.absolute or request.guess is not None) and (reason := why_unavailable(document, "guess")):
        raise InputError(reason)
    if request.absolute:
        document = document.with_experiment(name="absolute")
    if request.guess is not None:
        document = document.with_experiment(name="guess", guess=Guess("typed", text=request.guess))
    return document
