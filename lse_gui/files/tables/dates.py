"""The ways in which people write one date or time. Month names never come from the locale."""

import re
from datetime import date

MICROSECONDS_A_DAY = 86_400_000_000
_MICROSECONDS_AN_HOUR = MICROSECONDS_A_DAY // 24
_EPOCH = date(1970, 1, 1).toordinal()
_MONTH_NAMES = (
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
)  # fmt: skip
_MONTHS = {name[:size]: month for month, name in enumerate(_MONTH_NAMES, 1) for size in (3, 4, None)}
MONTH_NAME = rf"(?i:{'|'.join(_MONTHS)})"
PERIODS = {
    "years": r"[12]\d{3}",
    "quarters": r"[12]\d{3}[- ]?[Qq][1-4]",
    "months": rf"[12]\d{{3}}(?:[- ]{MONTH_NAME}|[- ]?[Mm]\d\d)",
}

_CLOCK = (
    r"(?P<h>\d{1,6}):(?P<min>[0-5]\d)(?::(?P<s>[0-5]\d)(?:[.,](?P<f>\d+))?)?\s?(?:(?P<half>[ap])\.?m\.?)?"
)
_ZONE = r" ?(?:z|utc|gmt)?(?:(?P<east>[-+])(?P<zone_h>\d\d):?(?P<zone_min>\d\d)?)?"
_YEAR = r"(?P<y>\d{4}|\d\d)"
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th)?"
_MONTH_NAME = r"(?P<m>[a-z]{3,9})\.?"
_TIME = re.compile(_CLOCK)
_STOPWATCH = re.compile(r"(\d{1,4}):([0-5]\d\.\d+)")
_DATES = [
    re.compile(rf"{day}(?:(?:t|,? +){_CLOCK}{_ZONE})?")
    for day in (
        r"(?P<y>\d{4})(?P<mark>[-/.])(?P<m>\d\d?|[a-z]{3})(?P=mark)(?P<d>\d\d?)",
        rf"(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark){_YEAR}",
        rf"(?:[a-z]+,? )?{_DAY}\.?[- /]?{_MONTH_NAME}[- /]?{_YEAR}",
        rf"(?:[a-z]+,? )?{_MONTH_NAME}[- ]{_DAY}(?:, ?|[- ]){_YEAR}",
    )
] + [
    re.compile(period)
    for period in (
        r"(?P<y>[12]\d{3})(?:-|[- ]?m)(?P<m>\d\d)",
        r"(?P<y>[12]\d{3})[- ](?P<m>[a-z]{3,9})",
        r"q(?P<quarter>[1-4])[- /](?P<y>[12]\d{3})",
        r"(?P<y>[12]\d{3})[- ]?q(?P<quarter>[1-4])",
        r"(?P<m>\d\d?|[a-z]{3,9})[- /](?P<y>[12]\d{3})",
    )
]


def parse_date(text: str, order: str | None) -> float | None:
    """Days since 1970, in UTC if a zone is given. With no order, only what needs none is read."""
    text = text.lower()
    match = next(filter(None, (pattern.fullmatch(text) for pattern in _DATES)), None)
    if match is None:
        return None
    parts = {name: part for name, part in match.groupdict().items() if part}
    if "first" in parts:
        # Nobody writes the month first with dots.
        order = order or ("dmy" if parts["mark"] == "." else None)
        if order is None:
            return None
        day, month = ("first", "second") if order == "dmy" else ("second", "first")
        parts |= {"d": parts[day], "m": parts[month]}
    if "quarter" in parts:
        parts["m"] = str(3 * int(parts["quarter"]) - 2)
    year = int(parts["y"])
    if len(parts["y"]) == 2:
        year += 1900 if year >= 69 else 2000
    try:
        days = date(year, _MONTHS.get(parts["m"]) or int(parts["m"]), int(parts.get("d", 1))).toordinal()
    except ValueError:
        return None
    clock = _microseconds(parts) if "h" in parts else 0
    if clock is None or clock > MICROSECONDS_A_DAY:
        return None
    zone = (60 * int(parts.get("zone_h", 0)) + int(parts.get("zone_min", 0))) * 60_000_000
    clock += zone if parts.get("east") == "-" else -zone
    return float((days - _EPOCH) * MICROSECONDS_A_DAY + clock) / MICROSECONDS_A_DAY


def parse_time(text: str) -> float | None:
    """Hours since midnight, or the length in hours of a duration such as 36:00:00 or 1:23.4."""
    if lap := _STOPWATCH.fullmatch(text):
        return (60 * int(lap[1]) + float(lap[2])) / 3600
    match = _TIME.fullmatch(text.lower())
    clock = _microseconds({name: part for name, part in match.groupdict().items() if part}) if match else None
    return None if clock is None else clock / _MICROSECONDS_AN_HOUR


def period_of(text: str) -> str | None:
    """Which of "years", "quarters" and "months" the text is one of, as statistics offices write them."""
    return next((period for period, pattern in PERIODS.items() if re.fullmatch(pattern, text)), None)


def _microseconds(parts: dict[str, str]) -> int | None:
    hours = int(parts["h"])
    if "half" in parts:
        if hours > 12:
            return None
        hours = hours % 12 + (12 if parts["half"] == "p" else 0)
    seconds = 3600 * hours + 60 * int(parts["min"]) + int(parts.get("s", 0))
    return seconds * 1_000_000 + int(parts.get("f", "")[:6].ljust(6, "0"))
