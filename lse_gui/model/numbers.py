"""Numbers and dates as people read them."""

import math
from collections.abc import Sequence
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache

from gmpy2 import mpfr, mpq, t_divmod

from lse_gui.estimation.exact import Rational
from lse_gui.model.table import Column

MINUS = "−"
_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_EPOCH = datetime(1970, 1, 1)
_PLAIN_EXPONENTS = range(-4, 7)


def superscript(power: int) -> str:
    return str(power).translate(_SUPERSCRIPTS)


def subscript(index: int) -> str:
    return str(index).translate(_SUBSCRIPTS)


def rounded(value: Rational | float, digits: int) -> Decimal:
    """The value to so many significant digits. Trailing zeros stay unless it ends sooner, as 2.5 does."""
    if not value:
        return Decimal(0)
    long, rest = (Decimal(str(value)), 0) if isinstance(value, float) else _cut_short(value, digits)
    first = long.adjusted()
    context = _context(max(digits, first + 1) if first in _PLAIN_EXPONENTS else digits)
    short = context.plus(long)
    return short if rest or short != long else context.normalize(short)


def _cut_short(value: Rational, digits: int) -> tuple[Decimal, Rational]:
    """A few figures more than those and than any whole-number places that are written, and the remainder."""
    top, bottom = mpq(value).as_integer_ratio()
    places = digits + _PLAIN_EXPONENTS.stop + 2 - top.num_digits() + bottom.num_digits()
    figures, rest = t_divmod(top * 10**places, bottom) if places > 0 else t_divmod(top, bottom * 10**-places)
    return Decimal(f"{figures}e{-places}"), rest


@cache
def _context(digits: int) -> Context:
    return Context(digits, ROUND_HALF_UP)


def scientific(value: Decimal) -> tuple[str, int]:
    """The digits and a power of ten, which is zero where plain notation reads better."""
    power = value.adjusted()
    if not value or power in _PLAIN_EXPONENTS or (power > 0 and len(value.as_tuple().digits) > power):
        return f"{value:f}", 0
    return f"{value:e}".partition("e")[0], power


def decimal_text(value: Decimal) -> str:
    figures, power = scientific(value)
    return figures.replace("-", MINUS) + (f"×10{superscript(power)}" if power else "")


def decimal_latex(value: Decimal) -> str:
    figures, power = scientific(value)
    return figures + (rf"\times 10^{{{power}}}" if power else "")


def number(value: Rational | float, digits: int, dust: float = 0.0) -> str:
    """A value no larger than `dust` is rounding error, and reads as 0."""
    if isinstance(value, float) and not math.isfinite(value):
        return "–"
    return "0" if abs(value) <= dust else decimal_text(rounded(value, digits))


def located(value: Rational | float, digits: int, spread: float, dust: float = 0.0) -> str:
    """A position, with the further digits that it needs when it is far from zero for its spread."""
    if 0 < 10 * spread < abs(value) and math.isfinite(value):
        digits = min(17, max(digits, digits - 2 + magnitude(value) - magnitude(spread)))
    return number(value, digits, dust)


def digits_to_add_up(parts: Sequence[Rational], digits: int, most: int) -> int:
    """The fewest digits, from `digits` to `most`, at which the rounded parts give their rounded sum."""
    for tried in range(digits, most + 1):
        total = rounded(sum(parts), tried)
        if rounded(sum(mpq(str(rounded(part, tried))) for part in parts), tried) == total:
            return tried
    return digits


def magnitude(value: Rational | float) -> int:
    """The power of ten of the first digit."""
    return mpfr(value, 64).digits(10, 17)[1] - 1


def round_step(size: float) -> float:
    """The largest of 1, 2 or 5 times a power of ten that is at most `size`."""
    power = magnitude(size)
    return max(step for first in (1, 2, 5) if (step := float(f"{first}e{power}")) <= size or first == 1)


def cell_text(value: float, column: Column) -> str:
    """A cell in full, in a form that reads back as the same value."""
    if math.isnan(value):
        return ""
    if column.kind == "text":
        return column.labels[int(value)] if 0 <= value < len(column.labels) else ""
    if column.kind in ("date", "time") and (moment := _moment(value, column)):
        return moment
    return repr(float(value)).removesuffix(".0")


def value_text(value: float, column: Column, digits: int, spread: float, dust: float = 0.0) -> str:
    """A position on a column's axis."""
    if column.kind == "number" or not math.isfinite(value):
        return located(value, digits, spread, dust)
    return cell_text(round(value) if column.kind == "date" and spread > 30 else value, column)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _moment(value: float, column: Column) -> str | None:
    if column.kind == "time" and not 0 <= value < 24:
        return None
    try:
        moment = _EPOCH + timedelta(milliseconds=round(value * 3.6e6 * (24 if column.kind == "date" else 1)))
    except OverflowError:
        return None
    day, clock = moment.isoformat(" ", "milliseconds").removesuffix(".000").split()
    if column.kind == "time":
        return clock
    return day if clock == "00:00:00" else f"{day} {clock}"
