"""Where an axis has its ticks, and how they read: numbers, dates, times or labels."""

import math
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from lse_gui.model.numbers import MINUS, cell_text, decimal_text, magnitude, round_step, superscript
from lse_gui.model.table import Column

# Ticks with more figures than this are written as differences from one offset.
_MOST_FIGURES = 6
_DAYS_IN = {"s": 1 / 86400, "m": 1 / 1440, "h": 1 / 24, "D": 1.0, "M": 30.4, "Y": 365.0}
_CALENDAR_STEPS = [
    (count, unit)
    for unit, counts in (
        ("s", (1, 5, 15, 30)),
        ("m", (1, 5, 15, 30)),
        ("h", (1, 3, 6, 12)),
        ("D", (1, 2, 7, 14)),
        ("M", (1, 3, 6)),
        ("Y", (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)),
    )
    for count in counts
]
_CALENDAR_DAYS = (-700_000, 2_900_000)


class Ticks(NamedTuple):
    marks: tuple[tuple[float, str], ...]
    # The spacing of the grid that points snap to.
    grid: float
    # What the axis title must add for the marks to be read rightly.
    note: str = ""


def ticks(low: float, high: float, column: Column, most: float) -> Ticks:
    """At most about `most` ticks between low and high."""
    most = max(most, 2)
    if column.kind == "text":
        first, last = max(0, math.ceil(low)), min(len(column.labels) - 1, math.floor(high))
        shown = range(first, last + 1, max(1, math.ceil((last - first + 1) / most)))
        return Ticks(tuple((float(i), _shortened(column.labels[i])) for i in shown), 1.0)
    days = 1 / 24 if column.kind == "time" else 1.0
    if column.kind != "number" and _CALENDAR_DAYS[0] < low * days < high * days < _CALENDAR_DAYS[1]:
        for count, unit in _CALENDAR_STEPS:
            if 0.2 < (high - low) * days / (count * _DAYS_IN[unit]) / most <= 0.8:
                return _calendar_ticks(low * days, high * days, count, unit, days, column)
    return _number_ticks(low, high, most)


def _number_ticks(low: float, high: float, most: float) -> Ticks:
    step = Decimal(repr(round_step(2.2 * (high - low) / most))).normalize()
    values = [i * step for i in range(math.ceil(Decimal(low) / step), math.floor(Decimal(high) / step) + 1)]
    offset, power, notes = Decimal(0), magnitude(max(abs(low), abs(high))), []
    if power - step.adjusted() >= _MOST_FIGURES:
        unit = Decimal(1).scaleb(step.adjusted() + 2)
        offset = ((Decimal(low) + Decimal(high)) / 2 / unit).to_integral_value() * unit
        power = step.adjusted()
        notes.append(f"{MINUS if offset < 0 else '+'} {decimal_text(offset.copy_abs().normalize())}")
    power = 0 if -4 <= power <= 6 else power
    if power:
        notes.insert(0, f"×10{superscript(power)}")
    marks = [
        (float(v), f"{(v - offset).scaleb(-power):f}".replace("-", MINUS) if v != offset else "0")
        for v in values
    ]
    grid = float(step / (5 if step.as_tuple().digits == (5,) else 2))
    return Ticks(tuple(marks), grid, " ".join(notes))


def _calendar_ticks(low: float, high: float, count: int, unit: str, days: float, column: Column) -> Ticks:
    kind = f"datetime64[{unit}]"
    first, last = (
        np.array([low * 86400, high * 86400]).astype("datetime64[s]").astype(kind).astype(int).tolist()
    )
    round_from = 1970 if unit == "Y" else 0
    moments = np.arange(first - (first + round_from) % count, last + 1, count).astype(kind)
    marks = []
    for moment in moments:
        day, _, clock = str(moment.astype("datetime64[m]") if unit == "h" else moment).partition("T")
        value = float(moment.astype("datetime64[s]").astype(int)) / 86400
        if low <= value <= high:
            marks.append(
                (value / days, day if column.kind == "date" and clock in ("", "00:00") else clock or day)
            )
    by_clock = column.kind == "date" and _DAYS_IN[unit] < 1
    note = f"from {cell_text(math.floor(low), column)}" if by_clock else ""
    return Ticks(tuple(marks), min(1.0, count * _DAYS_IN[unit]) / days, note)


def _shortened(text: str) -> str:
    return text if len(text) <= 14 else text[:13] + "…"
