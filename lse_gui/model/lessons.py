"""Lessons: steps whose text quotes the live scene, and the edits that make them."""

import re
from collections.abc import Callable
from dataclasses import replace

from lse_gui.errors import InputError, Undefined
from lse_gui.estimation.estimates import PolynomialFit
from lse_gui.model.analysis import Analysis
from lse_gui.model.document import Document, Step
from lse_gui.model.edits import put_down
from lse_gui.model.equations import trusted_digits
from lse_gui.model.estimators import ESTIMATORS
from lse_gui.model.experiments.overfit import unseen_error
from lse_gui.model.modelling import model_of
from lse_gui.model.numbers import cell_text, number
from lse_gui.model.readout import NO_VALUE, fit_line, moment_lines, prediction_text

# Mathematics stands between dollar signs that hug it, unlike prices, and a quoted value between braces.
MATHEMATICS = re.compile(r"(?<!\\)\$(?!\s)([^$]+)(?<!\s)\$(?!\d)")
_QUOTE = re.compile(rf"{MATHEMATICS.pattern}|\{{([\w.]+)\}}")
_MOMENTS = ("mean_x", "mean_y", "var_x", "var_y", "cov", "correlation")
QUOTABLE = (
    "{llse.equation}, {llse.mse}, {llse.r2}, {llse.slope}, {llse.at} and the same for mean, qlse, polynomial "
    "and mmse; {mean_x}, {var_y}, {cov}, {correlation}, {rows}, {at}, {guess.mse}; a model's numbers by name"
)


def filled(text: str, analysis: Analysis) -> str:
    """The text with each {name} replaced by its value. Braces round anything else stay as typed."""

    def value(found: re.Match[str]) -> str:
        try:
            quoted = _quote(analysis, found[2]) if found[2] else None
        except (Undefined, InputError):
            quoted = NO_VALUE
        return found[0] if quoted is None else quoted.replace(" ", "\u00a0")

    return _QUOTE.sub(value, text)


def concealed(step: Step) -> Document:
    """The scene as the step opens, before its answer is shown."""
    return step.scene.with_fits(shown=step.scene.fits.shown - step.reveals) if step.reveal else step.scene


def revealed(step: Step, document: Document) -> Document:
    return document.with_fits(shown=document.fits.shown | step.reveals).with_experiment(hide_answers=False)


def scene_of(document: Document) -> Document:
    scene = replace(put_down(document), steps=())
    experimenting = scene.experiment.name != "none"
    return (
        scene.with_display(tab="experiments" if experimenting else "fits")
        if scene.display.tab == "lesson"
        else scene
    )


def add_step(document: Document) -> Document:
    step = Step(f"Step {len(document.steps) + 1}", "", "", "", scene_of(document))
    return replace(document, steps=(*document.steps, step))


def with_scene(step: Step, document: Document) -> Step:
    """The step on another scene. It keeps its tab, and still hides the fits if it did."""
    scene = scene_of(document).with_display(tab=step.scene.display.tab)
    return replace(step, scene=scene, reveals=scene.fits.shown if step.reveals else frozenset())


def change_step(document: Document, index: int, change: Callable[[Step], Step | None]) -> Document:
    """A change that gives None removes the step."""
    steps = [change(step) if i == index else step for i, step in enumerate(document.steps)]
    return replace(document, steps=tuple(step for step in steps if step))


def move_step(document: Document, index: int, to: int) -> Document:
    steps = list(document.steps)
    steps.insert(max(0, to), steps.pop(index))
    return replace(document, steps=tuple(steps))


def _quote(analysis: Analysis, name: str) -> str | None:
    owner, _, part = name.partition(".")
    digits, target, point = analysis.display.digits, analysis.variables.shown_y, analysis.prediction_point
    if owner == "true":
        return _quote(analysis.truth or analysis, part)
    if name in _MOMENTS:
        return moment_lines(analysis)[_MOMENTS.index(name)][1]
    if name == "rows":
        return f"{analysis.sampled.count:,}" if analysis.sampled else NO_VALUE
    if name == "at":
        return (
            NO_VALUE
            if point is None
            else cell_text(float(point[0]), analysis.document.x_axis).replace("-", "−")
        )
    if name == "degree":
        return str(analysis.document.fits.degree)
    if owner == "guess" and part in ("mse", "gap"):
        return number(getattr(analysis.guess, part), min(digits, 3)) if analysis.guess else NO_VALUE
    if owner == "absolute" and part in ("median", "slope"):
        return (
            number(getattr(analysis.absolute, part), digits, analysis.dust) if analysis.absolute else NO_VALUE
        )
    if owner in ESTIMATORS:
        key, fit = ESTIMATORS[owner].key, analysis.require(ESTIMATORS[owner].key)
        if part in ("equation", "mse", "r2"):
            return getattr(fit_line(analysis, key), part).rpartition(" = ")[2]
        if part == "at":
            return NO_VALUE if point is None else prediction_text(analysis, key, point)
        if part == "unseen" and analysis.document.experiment.name == "overfit":
            return number(unseen_error(analysis, fit), 3)
        if part == "slope" and isinstance(fit, PolynomialFit) and fit.degree and analysis.moments:
            noise = (analysis.dust + fit.uncertainty * analysis.moments.sd(analysis.y_index)) / (
                analysis.moments.sd(0) or 1
            )
            return number(
                fit.polynomials[target].coefficients[1], trusted_digits(analysis, fit.uncertainty), noise
            )
    text = analysis.document.model
    values = (
        {} if text is None else {parameter.name: parameter.value for parameter in model_of(text).parameters}
    )
    return number(values[name], 6) if name in values else None
