"""Starting and leaving an experiment, and keeping a model's samples in step with it."""

from dataclasses import replace

import numpy as np

from lse_gui.errors import InputError
from lse_gui.model.document import Document
from lse_gui.model.modelling import candidates, model_of
from lse_gui.model.settings import ExperimentName, Guess
from lse_gui.model.table import LARGEST_VALUE, Column, Table

_USUAL_SIZES = {"sampling": 30, "online": 200, "overfit": 11}
_HANDLES_AT = {"constant": (0.3,), "line": (0.22, 0.78), "parabola": (0.2, 0.5, 0.8), "typed": ()}


def draws(text: str, count: int, seed: int) -> Table:
    columns = model_of(text).sample(count, seed)
    if any(np.abs(cells).max(initial=0) > LARGEST_VALUE for cells in columns.values()):
        raise InputError(f"The model gives values beyond ±{LARGEST_VALUE:g}.")
    return Table.of(
        [Column(name) for name in columns], [np.ascontiguousarray(cells) for cells in columns.values()]
    )


def why_unavailable(document: Document, name: ExperimentName) -> str | None:
    if name != "none" and (document.is_vector or document.x_axis.kind == "text"):
        return "The experiments need a single observation that is a number."
    if name == "sampling" and document.model is None:
        return "Sampling draws from a known distribution. Start one in the Model tab."
    return None


def start_experiment(document: Document, name: ExperimentName) -> Document:
    if reason := why_unavailable(document, name):
        raise InputError(reason)
    before, shown = document, document.fits.shown
    document = document.with_experiment(name=name, sample_size=_USUAL_SIZES.get(name, 30), arrived=3)
    if name == "guess":
        document = with_guess_shape(document, document.experiment.guess.shape).with_display(panel=None)
    elif name == "overfit":
        document = overfit_by(document, "degree")
    elif name in ("absolute", "sampling", "online"):
        document = document.with_fits(shown=frozenset({"mean", "llse"} if name == "absolute" else {"llse"}))
    elif before.experiment.name in ("absolute", "sampling", "online", "overfit"):
        document = document.with_fits(shown=(shown - {"mean", "polynomial"}) | {"llse", "qlse", "mmse"})
    if before.experiment.name == "guess" != name:
        document = document.with_display(residuals="none")
    return in_step(before, document)


def with_guess_shape(document: Document, shape: str) -> Document:
    """Handles start level and off centre, so that they give nothing away."""
    (left, right), (low, high) = (
        span or (0, 1) for span in (document.display.x_range, document.display.y_range)
    )
    height = float(f"{0.36 * (high - low):.2g}") + low
    handles = tuple((left + share * (right - left), height) for share in _HANDLES_AT[shape])
    guess = Guess(shape, handles, document.experiment.guess.text)  # type: ignore[arg-type]
    return document.with_experiment(guess=guess).with_display(residuals="squares")


def overfit_by(document: Document, by: str) -> Document:
    document = document.with_experiment(overfit_by=by)
    if by == "degree":
        return document.with_fits(shown=frozenset({"polynomial"}), intercept=True)
    return document.with_fits(
        shown=frozenset({"mmse"}), grouping="bins", bins=document.fits.bins or 3, round_x=False
    )


def keep_samples(document: Document) -> Document:
    """The model's samples as ordinary data."""
    if not document.uses_draws:
        raise InputError("No samples have been drawn from a model.")
    data = replace(document, model=None, draft=None, title=f"Samples of {document.title}")
    return data.with_experiment(name="none").with_display(tab="data")


def in_step(before: Document, document: Document) -> Document:
    """The document after an edit, with fresh samples if it needs them and no experiment that cannot run."""

    def recipe(of: Document) -> object:
        return of.uses_draws and (of.model, of.experiment.sample_size, of.experiment.seed)

    # A control may still be offering the choices of the document before this one.
    chosen = document.variables
    if chosen != before.variables and (gone := chosen.names.difference(candidates(document)[0])):
        raise InputError(f"There is no longer anything named {gone.pop()}.")
    if why_unavailable(document, document.experiment.name):
        document = document.with_experiment(name="none")
    if document.uses_draws and (recipe(before) != recipe(document) and document.table is before.table):
        assert document.model
        return replace(
            document, table=draws(document.model, document.experiment.sample_size, document.experiment.seed)
        )
    return document
