"""The demos and sample data that come with the app. docs/teaching.md describes a demo's file."""

import tomllib
from dataclasses import replace
from functools import cache
from importlib.resources import as_file, files
from importlib.resources.abc import Traversable
from typing import Any, NamedTuple

import msgspec
import numpy as np

from lse_gui.errors import InputError
from lse_gui.files.tables import read_table
from lse_gui.model.choosing import choose_columns
from lse_gui.model.document import Document, Step
from lse_gui.model.experiments.setup import draws
from lse_gui.model.modelling import model_document
from lse_gui.model.table import Column, Table

_SOURCES = {"data", "model", "points"}
_SETTINGS = ("variables", "fits", "display", "experiment")


class Demo(NamedTuple):
    name: str
    title: str
    summary: str
    steps: list[dict[str, Any]]
    thumbnail: Traversable


class Sample(NamedTuple):
    title: str
    file: str
    x: str
    y: str
    credit: str


@cache
def demos() -> dict[str, Demo]:
    """By name, in teaching order."""
    folder, found = files("lse_gui.assets") / "demos", {}
    for path in sorted(
        (path for path in folder.iterdir() if path.name.endswith(".toml")), key=lambda path: path.name
    ):
        stem, content = path.name.removesuffix(".toml"), tomllib.loads(path.read_text("utf-8"))
        name = stem.partition("-")[2]
        found[name] = Demo(
            name, content["title"], content["summary"], content["steps"], folder / f"{stem}.png"
        )
    return found


@cache
def demo_steps(name: str) -> tuple[Step, ...]:
    if name not in demos():
        raise InputError(f"There is no demo named “{name}”. The demos are: {', '.join(demos())}.")
    steps, scene = [], Document()
    for entry in demos()[name].steps:
        scene = replace(_next_scene(scene, entry), title=demos()[name].title)
        words = {
            part: " ".join(entry.get(part, "").split()) for part in ("headline", "text", "prompt", "reveal")
        }
        steps.append(Step(**words, scene=scene, reveals=frozenset(entry.get("reveals", ()))))
    return tuple(steps)


@cache
def samples() -> list[Sample]:
    index = (files("lse_gui.assets") / "samples" / "samples.toml").read_text("utf-8")
    return [Sample(**entry) for entry in tomllib.loads(index)["samples"]]


def sample_document(sample: Sample) -> Document:
    table = _sample_table(sample.file)
    table = replace(table, origin=replace(table.origin, notes=(sample.credit,)))
    return Document(table, variables=choose_columns(table, [sample.x], [sample.y]), title=sample.title)


@cache
def _sample_table(name: str) -> Table:
    with as_file(files("lse_gui.assets") / "samples" / name) as path:
        return read_table(path).table


def _next_scene(scene: Document, entry: dict[str, Any]) -> Document:
    """A step that names a source starts afresh. Any other changes the scene before it."""
    if "model" in entry:
        scene = model_document(entry["model"].strip(), "")
    elif _SOURCES & entry.keys():
        columns = [Column(name) for name in entry.get("columns", "xy")]
        table = (
            _sample_table(entry["data"])
            if "data" in entry
            else Table.of(columns, list(np.array(entry["points"], float).T.copy()))
        )
        scene = Document(table, variables=choose_columns(table))
    if _SOURCES & entry.keys():
        scene = scene.with_display(tab="none", digits=3)
    for part in _SETTINGS:
        before = getattr(scene, part)
        # TOML has no null, so an empty list clears a setting.
        changes = {
            key: None if value == [] and key != "shown" else value
            for key, value in entry.get(part, {}).items()
        }
        if unknown := changes.keys() - set(before.__struct_fields__):
            raise ValueError(f"A demo sets {unknown}, which {part} does not have.")
        scene = replace(scene, **{part: msgspec.convert(msgspec.to_builtins(before) | changes, type(before))})
    if scene.model and scene.uses_draws:
        scene = replace(scene, table=draws(scene.model, scene.experiment.sample_size, scene.experiment.seed))
    return scene
