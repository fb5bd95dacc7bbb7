"""Documents whose source is a probability model: reading its text, and editing it."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from importlib.resources import files
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from lse_gui.errors import InputError
from lse_gui.laws import Model, parse, with_parameter
from lse_gui.model.choosing import choose
from lse_gui.model.document import Document
from lse_gui.model.edits import choose_variables
from lse_gui.model.numbers import round_step
from lse_gui.model.settings import Display, Variables
from lse_gui.model.table import Column

if TYPE_CHECKING:
    from lse_gui.laws.law import Law
    from lse_gui.laws.picture import Picture

_NUMBER = r"[-−]?\d+(?:\.\d+)?"
_STATED_RANGE = re.compile(rf"#.*?({_NUMBER}) to ({_NUMBER})")


class Dial(NamedTuple):
    """A slider for one plain-number line."""

    name: str
    value: float
    low: float
    high: float
    step: float


@lru_cache(32)
def model_of(text: str) -> Model:
    model = parse(text)
    if len(model.variables) < 2:
        raise InputError("A model needs two random variables: one to observe and one to estimate.")
    return model


@lru_cache(8)
def law_of(text: str, x: tuple[str, ...], y: tuple[str, ...], quick: bool = False) -> Law:
    return model_of(text).law(x, y, quick)


@lru_cache(8)
def picture_of(law: Law) -> Picture:
    return law.picture()


@cache
def starting_points() -> dict[str, str]:
    """Ready models, by the title in their first line."""
    paths = sorted((files("lse_gui.assets") / "models").iterdir(), key=lambda path: path.name)
    texts = [path.read_text("utf-8") for path in paths]
    return {text.partition("\n")[0].lstrip("# "): text for text in texts}


def model_document(text: str, title: str, x: tuple[str, ...] = (), y: tuple[str, ...] = ()) -> Document:
    names = model_of(text).variables
    variables = Variables(*choose(names, names, x, y))
    return Document(model=text, variables=variables, display=Display(tab="model"), title=title)


def typed_model(document: Document, text: str) -> Document:
    """Text with a mistake is kept as a draft, and the last good model stays in use."""
    try:
        return changed_model(document, text).with_display(x_range=None, y_range=None)
    except InputError:
        return replace(document, draft=text)


def changed_model(document: Document, text: str) -> Document:
    """Raises `InputError` if the text has a mistake."""
    names, chosen = model_of(text).variables, document.variables
    if not {*chosen.x, *chosen.y} <= set(names):
        x, y = ([name for name in side if name in names] for side in (chosen.x, chosen.y))
        document = choose_variables(
            document, *choose(names, names, x if len(x) + len(y) < len(names) else (), y[: len(names) - 1])
        )
    elif (
        document.model is not None
        and not {"X", "Y"} <= set(model_of(document.model).variables)
        and {"X", "Y"} <= set(names)
    ):
        document = choose_variables(document, *_by_letter(document.display.swap_letters))
    return replace(document, model=text, draft=None)


def with_letters_swapped(document: Document) -> Document:
    """The same problem in the other convention. What the user has typed in X and Y is relettered too."""

    def relettered(text: str) -> str:
        return re.sub(r"(?<!\w)[XY](?![^\W²³])", lambda letter: "XY"[letter[0] == "X"], text)

    experiment, chosen = document.experiment, document.variables
    guess = msgspec.structs.replace(experiment.guess, text=relettered(experiment.guess.text))
    document = document.with_experiment(guess=guess, probe=relettered(experiment.probe))
    if document.model is not None:
        draft = None if document.draft is None else relettered(document.draft)
        document = replace(document, model=relettered(document.model), draft=draft).with_variables(
            x=tuple(map(relettered, chosen.x)), y=tuple(map(relettered, chosen.y))
        )
    return document.with_display(swap_letters=not document.display.swap_letters)


def _by_letter(swapped: bool) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The observation and the target."""
    return (("Y",), ("X",)) if swapped else (("X",), ("Y",))


def mistake(document: Document) -> InputError | None:
    try:
        model_of(document.draft) if document.draft is not None else None
    except InputError as error:
        return error
    return None


def dials(text: str) -> list[Dial]:
    """A comment such as `# 0 to 5` on the line sets a slider's ends."""
    lines, found = text.splitlines(), []
    for parameter in model_of(text).parameters:
        value = parameter.value
        size = 1.0 if abs(value) < 1 and (not value or abs(value) >= 0.1) else round_step(5 * abs(value))
        low, high = 0.0 if value > 0 else -size, size
        if stated := _STATED_RANGE.search(lines[parameter.line - 1]):
            low, high = sorted(float(end.replace("−", "-")) for end in stated.groups())
        low, high = min(low, value), max(high, value, low + 1e-9)
        step = round_step((high - low) / 100)
        found.append(
            Dial(
                parameter.name,
                value,
                low,
                high,
                max(step, 1.0) if _counts(text, parameter.name, value) else step,
            )
        )
    return found


def _counts(text: str, name: str, value: float) -> bool:
    """Whether the parameter must be a whole number, as the n of a Binomial must."""
    if value != round(value):
        return False
    for nearby in (value + 0.01, value - 0.01):
        with suppress(InputError):
            parse(with_parameter(text, name, nearby))
            return False
    return True


def candidates(document: Document) -> tuple[list[str], list[str]]:
    """The names that could be observed, and those that could be estimated."""
    columns = (
        document.table.columns
        if document.model is None
        else [*map(Column, model_of(document.model).variables)]
    )
    return [column.name for column in columns], [column.name for column in columns if column.kind != "text"]
