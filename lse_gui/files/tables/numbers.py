"""The ways in which people write one number."""

import re
from typing import NamedTuple

from lse_gui.model.table import LARGEST_VALUE

CURRENCY = r"(?:US|AU|NZ|CA|HK|[ACR])?\$|[€£¥₹₩₽₺₪]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|kr\.?|zł|Kč"
UNIT = (
    r"[%‰]|°\s?[CF]?|[pnµμumcdhkMG]?(?:m|g|s|l|L|V|A|W|Wh|J|N|Hz|Pa|Ω|Ohm|mol|bar|eV)"
    r"|K|h|min|sec|in|ft|mi|lbs?|oz|mph|rpm|ppm|ppb|psi|dB|deg|rad|k?cal|[kMGT]B"
)
_SPELLING = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<before>{CURRENCY})? ?(?P<inner_sign>[-+]?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*[\d.,])?)(?:[eEdD](?P<exponent>[-+]?\d+))?(?P<last_sign>-?)"
    rf" ?(?P<after>{CURRENCY}|(?:{UNIT})(?:/(?:{UNIT}))?[²³]?)?",
    re.ASCII,
)
# Thousands come in threes, or in twos before the last three as in India.
_DIGITS = {
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}([{other}' ])\d{{3}}(?:\2\d{{3}})*|[1-9]\d?(?:{other}\d\d)+{other}\d{{3}})"
        rf"(?:[{mark}](\d*))?"
    )
    for mark, other in ((".", ","), (",", r"\."))
}
# A part that looks like a year, or starts with a zero, is a date or a season: 2019/20, 11/2024, 03/04.
_FRACTION = re.compile(
    r"(?!(?:19|20)\d\d/\d\d(?:\d\d)?$)([-+]?(?:0|[1-9]\d{0,99})) ?/ ?(?!(?:19\d|20[1-3])\d$)([1-9]\d{0,99})"
)
# Footnote marks, and the letters that statistics offices put after a provisional or estimated value.
_FLAGS = re.compile(r"(?: ?(?:[*#†‡]|\[[\w ]{1,16}\]|\([a-zA-Z]\))){1,4}$| [bcdefnprsuz]{1,3}$")
# Unicode's own folding would turn 10² into 102.
_TO_ASCII = str.maketrans("０１２３４５６７８９．，－＋％−–‐‑’\u00a0\u202f\u2009", "0123456789.,-+%----'   ")


class Number(NamedTuple):
    value: float
    unit: str = ""


def parse_number(text: str, decimal: str) -> Number | None:
    """The correctly rounded number in stripped text with this decimal mark, if it holds a usable one."""
    text = text.translate(_TO_ASCII)
    if fraction := _FRACTION.fullmatch(text):
        return Number(int(fraction[1]) / int(fraction[2]))
    if text.startswith("(") and text.endswith(")"):  # an accountant's negative
        text = "-" + text[1:-1].strip()
    spelling = _SPELLING.fullmatch(text)
    if not spelling or not (digits := _DIGITS[decimal].fullmatch(spelling["digits"])):
        return None
    sign = spelling["sign"] + spelling["inner_sign"] + spelling["last_sign"]
    if len(sign) > 1:
        return None
    whole = "".join(filter(str.isdigit, digits[1]))
    value = float(f"{sign}0{whole}.{digits[3] or 0}e{spelling['exponent'] or 0}")
    if abs(value) > LARGEST_VALUE:
        return None
    return Number(value, spelling["after"] or spelling["before"] or "")


def parse_flagged(text: str, decimal: str) -> Number | None:
    """A number that may have flags after it. Letters that make a unit are a unit."""
    return parse_number(text, decimal) or parse_number(without_flags(text), decimal)


def without_flags(text: str) -> str:
    return _FLAGS.sub("", text) or text


def is_currency(unit: str) -> bool:
    return re.fullmatch(CURRENCY, unit) is not None
