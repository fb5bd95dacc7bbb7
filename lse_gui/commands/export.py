"""lse-gui export: a picture, the fitted data or a document, with no display."""

import re
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from lse_gui.commands.options import FILE_HELP, add_data_options, document_of, protect_input, request_of
from lse_gui.errors import InputError
from lse_gui.files.demos import demo_steps
from lse_gui.files.documents import save_document
from lse_gui.files.opening import apply_request
from lse_gui.files.results import save_fitted
from lse_gui.model.analysis import analyse
from lse_gui.model.document import Document
from lse_gui.model.experiments.functions import typed_function
from lse_gui.model.lessons import revealed

_SUFFIXES = (".png", ".svg", ".pdf", ".csv", ".lse")
_SIDES = range(200, 8001)


def describe(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("file", nargs="?", metavar="FILE", help=FILE_HELP)
    source.add_argument("--demo", metavar="NAME", help="a demo, as `lse-gui demos` lists them")
    parser.add_argument("-o", dest="out", required=True, metavar="OUT", help="ends in " + " ".join(_SUFFIXES))
    parser.add_argument("--step", type=int, metavar="N", help="a step of the demo or lesson, from 1")
    parser.add_argument("--view", choices=["scatter", "projection", "both", "window"], default="both")
    parser.add_argument("--size", default="1280x800", metavar="WxH", help="in pixels (default 1280x800)")
    parser.add_argument("--present", action="store_true", help="with the large type of presentation mode")
    parser.add_argument("--dark", action="store_true", help="in the dark theme")
    add_data_options(parser)


def run(given: Namespace) -> None:
    out = Path(given.out)
    if out.suffix.lower() not in _SUFFIXES:
        raise InputError(f"The output's name must end in one of {', '.join(_SUFFIXES)}; {out.name} does not.")
    if given.file and out.suffix.lower() != ".lse":
        protect_input(Path(given.file), out)
    sides = re.fullmatch(r"(\d{1,5})[xX×](\d{1,5})", given.size)
    if not sides or not all(int(side) in _SIDES for side in sides.groups()):
        raise InputError(
            f"--size is a width and a height from {_SIDES[0]} to {_SIDES[-1]}, such as 1280x800."
        )
    document, index = _scene(given)
    if given.guess is not None:
        typed_function(analyse(document), given.guess)
    if out.suffix.lower() == ".lse":
        save_document(document, out)
    elif out.suffix.lower() == ".csv":
        save_fitted(analyse(document), out)
    else:
        from lse_gui.app import export_picture

        export_picture(
            document, index, out, given.view, (int(sides[1]), int(sides[2])), given.present, given.dark
        )


def _scene(given: Namespace) -> tuple[Document, int | None]:
    """The document to export and, if it is a step of a lesson, which."""
    document = Document(steps=demo_steps(given.demo)) if given.demo else document_of(given)
    if not given.demo and given.step is None:
        return document, None
    number, steps = 1 if given.step is None else given.step, document.steps
    if not 1 <= number <= len(steps):
        raise InputError(
            f"There is no step {number}: the steps run from 1 to {len(steps)}."
            if steps
            else "That file has no steps."
        )
    step = steps[number - 1]
    scene = apply_request(revealed(step, step.scene), request_of(given))
    steps = (
        (*steps[: number - 1], replace(step, scene=scene), *steps[number:])
        if given.view == "window"
        else steps
    )
    return replace(scene, steps=steps), number - 1
