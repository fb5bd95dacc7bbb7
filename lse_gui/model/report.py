"""An analysis as JSON-ready values and as a plain-text table."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from lse_gui.arrays import Floats
from lse_gui.errors import Undefined
from lse_gui.estimation.estimates import ConditionalFit, Fit, PolynomialFit
from lse_gui.estimation.exact import Rational, as_float
from lse_gui.model.analysis import Analysis
from lse_gui.model.estimators import ESTIMATORS
from lse_gui.model.experiments.marking import verdict
from lse_gui.model.numbers import number
from lse_gui.model.readout import NO_VALUE, absolute_lines, fit_line, moment_lines, prediction_text
from lse_gui.model.remarks import notes, rows_summary


def as_json(analysis: Analysis, at: Floats, absolute: bool = False) -> dict[str, Any]:
    """`at` holds the points to predict at, shaped (points, observations)."""
    chosen, sampled = analysis.variables, analysis.sampled
    report: dict[str, Any] = {
        "x": list(chosen.x),
        "y": list(chosen.y),
        "rows_used": sampled.count if sampled else None,
        "rows_left_out": sampled.left_out.total() if sampled else None,
        "notes": notes(analysis),
    }
    for key in analysis.shown:
        fit = analysis.fit(key)
        report[key] = _fit_json(fit, at) if isinstance(fit, Fit) else {"undefined": str(fit)}
    return report | _extras(analysis, absolute)


def as_text(analysis: Analysis, at: Floats, absolute: bool = False) -> str:
    chosen, say = analysis.variables, analysis.say
    lines = [
        f"{say('Y')} = {', '.join(chosen.y)}   {say('X')} = {', '.join(chosen.x)}",
        rows_summary(analysis),
        "",
    ]
    for target, name in enumerate(chosen.y):
        headings = ["MSE", "R²", *(f"at {', '.join(f'{v:.15g}' for v in point)}" for point in at)]
        table = [["", *headings, f"Estimate of {name}"]]
        for key in analysis.shown:
            line = fit_line(analysis, key, target)
            predictions = [prediction_text(analysis, key, point, target) for point in at]
            table.append([ESTIMATORS[key].name, line.mse, line.r2, *predictions, line.equation])
        lines += [*_aligned(table), ""]
    lines.append("   ".join(f"{name} = {value}" for name, value in moment_lines(analysis)))
    lines += _guess_lines(analysis) + (_absolute_lines(analysis) if absolute else [])
    lines += [f"At {point.tolist()} the fits extrapolate." for point in at if analysis.extrapolates(point)]
    return "\n".join([*lines, *notes(analysis)]).rstrip()


def finite(value: Rational | float | None) -> float | None:
    return None if value is None or not math.isfinite(close := as_float(value)) else close


def _extras(analysis: Analysis, absolute: bool) -> dict[str, dict[str, Any]]:
    extras: dict[str, dict[str, Any]] = {}
    if guess := analysis.guess:
        line = analysis.fit("llse")
        excess = guess.mse - line.errors[analysis.variables.shown_y] if isinstance(line, Fit) else None
        extras["guess"] = {
            "mse": finite(guess.mse),
            "excess": finite(guess.gap if guess.degree == 1 else excess),
        }
    elif analysis.document.experiment.name == "guess":
        extras["guess"] = {"undefined": analysis.guess_or_reason}
    if absolute:
        try:
            best = analysis.fit_absolute()
            extras["absolute"] = {
                "median": best.median,
                "coefficients": [*map(finite, best.coefficients)],
                "mae": best.error,
            }
        except Undefined as reason:
            extras["absolute"] = {"undefined": str(reason)}
    return extras


def _guess_lines(analysis: Analysis) -> list[str]:
    if not (guess := analysis.guess):
        return [f"Guess: {analysis.guess_or_reason}"] if analysis.document.experiment.name == "guess" else []
    figures = _extras(analysis, absolute=False)["guess"]
    mse, excess = (
        NO_VALUE if value is None else number(value, analysis.display.digits, analysis.dust**2)
        for value in figures.values()
    )
    return [f"Guess: MSE = {mse}   excess over the LLSE's = {excess}", verdict(analysis, guess)]


def _absolute_lines(analysis: Analysis) -> list[str]:
    try:
        found = absolute_lines(analysis, analysis.fit_absolute())
    except Undefined as reason:
        return [f"Absolute error: {reason}"]
    return [f"{name}: {line.equation}   mean absolute error = {line.mse}" for name, line in found.items()]


def _fit_json(fit: Fit, at: Floats) -> dict[str, Any]:
    def by_target(rows: Sequence[Any]) -> Any:
        return rows[0] if len(rows) == 1 else list(rows)

    found: dict[str, Any] = {}
    exact: dict[str, Any] = {}
    if isinstance(fit, PolynomialFit):
        found["coefficients"] = by_target([[finite(c) for c in p.coefficients] for p in fit.polynomials])
        exact["coefficients"] = by_target([[str(c) for c in p.coefficients] for p in fit.polynomials])
    if isinstance(fit, ConditionalFit):
        found["grouping"] = fit.means.grouping
    values = fit(at) if len(at) else np.empty((0, len(fit.errors)))
    found |= {"mse": finite(fit.mse), "r2": finite(fit.r2)}
    found["at"] = by_target([[finite(value) for value in column] for column in values.T.tolist()])
    return found | ({"exact": exact | {"mse": str(fit.mse)}} if fit.exact else {})


def _aligned(table: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return [
        "  ".join([name.ljust(widths[0]), *map(str.rjust, figures, widths[1:]), last]).rstrip()
        for name, *figures, last in table
    ]
