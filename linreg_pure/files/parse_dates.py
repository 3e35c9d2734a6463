"""Reading the text of cells as dates and times, without ever guessing what `01/02/2024` means."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta, timezone
from typing import Any

MONTHS = "january february march april may june july august september october november december"
NAMES = {name[:k]: n for n, name in enumerate(MONTHS.split(), 1) for k in (3, 9)} | {"sept": 9}
CLOCK = re.compile(
    r"(?:^|,?\s+|(?<=\d)t)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?\s*([ap]m)?\s*"
    r"(z|utc|gmt|([+-])(\d\d):?(\d\d)?)?$"
)
WEEKDAY = re.compile(r"^(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?\b[.,]*\s*")
YEAR, MONTH = r"(?P<y>(?:19|20)\d\d)", r"(?P<m>0[1-9]|1[0-2])"
# Spellings that are also numbers. A column is read so only if every number in it fits one.
NUMBER_LIKE = [
    re.compile(rf"{YEAR}{MONTH}(?P<d>[0-3]\d)?"),
    re.compile(rf"(?P<m>0?[1-9]|1[0-2])\.{YEAR}"),
    re.compile(rf"{YEAR}\.{MONTH}"),
]
LONGEST = 60


def is_date(cell: str) -> bool:
    """Say whether the cell could be a date or a time."""
    return bool(readings(cell))


def readings(cell: str) -> dict[str, Any]:
    """Return what a cell means under each order of its parts. The order "" means that it is plain.

    >>> readings("13/02/2024"), readings("Feb 2024")
    ({'dmy': datetime.date(2024, 2, 13)}, {'': datetime.date(2024, 2, 1)})
    """
    text, clock, found = cell.strip().lower(), None, {}
    if len(text) > LONGEST or not re.search(r"\d", text):
        return {}
    try:
        if ":" in text and (match := CLOCK.search(text)):
            text, clock = text[: match.start()], _clock(match)
    except ValueError:
        return {}
    if not text:
        return {"": clock}
    for order, (y, m, d) in _orders(WEEKDAY.sub("", text)).items():
        year = int(y) if len(y) == 4 else int(y) + (2000 if int(y) < 69 else 1900)  # as POSIX does
        with suppress(ValueError):
            day = date(year, NAMES.get(m) or int(m), int(d))
            found[order] = day if clock is None else datetime.combine(day, clock)
    return found


def _clock(match: re.Match[str]) -> time:
    hour, minute, second, fraction, half, zone, sign, hours, minutes = match.groups("")
    offset = timedelta(hours=int(hours or 0), minutes=int(minutes or 0)) * int(sign + "1")
    whole = int(hour) % 12 + 12 * (half == "pm") if half and int(hour) <= 12 else int(hour)
    micro = int(fraction[:6].ljust(6, "0"))
    return time(whole, int(minute), int(second or 0), micro, timezone(offset) if zone else None)


def _orders(text: str) -> dict[str, tuple[str, str, str]]:
    """Return the year, month and day under each order that the text's shape allows."""
    for pattern in NUMBER_LIKE:
        if match := pattern.fullmatch(text):
            return {"": (match["y"], match["m"], match.groupdict().get("d") or "1")}
    parts = re.split(r"[-/., ]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text))
    if len(parts) == 1:
        parts = re.findall(r"[a-z]+|[^a-z]+", text)  # as in 05jan2024
    shape = "".join(
        "M" if part in NAMES else {1: "1", 2: "2", 4: "Y"}.get(len(part) * part.isdecimal(), "?")
        for part in parts
    )
    a, b, c, *_ = *parts, "1", "1"
    if "M" not in shape and (" " in text or "," in text or shape[2:] == "" and "." in text):
        return {}
    if re.fullmatch("Y[12M][12]?", shape):
        return {"": (a, b, c)}
    if re.fullmatch("[12M]Y", shape):
        return {"": (b, a, "1")}
    if re.fullmatch("M[12][2Y]|[12]M[2Y]", shape):
        return {"": (c, a, b) if a in NAMES else (c, b, a)}
    if shape == "M2":  # Jan-24 is a month of 2024, or a day of some year
        return {"my": (b, a, "1"), "md": ("1904", a, b)}
    if re.fullmatch("[12][12][2Y]", shape):
        year_first = {"ymd": (a, b, c)} if shape == "222" and "-" in text else {}
        return {"dmy": (c, b, a), "mdy": (c, a, b), **year_first}
    return {}


def pattern_for(cell: str, order: str) -> str:
    """Return the `strptime` pattern that reads a cell like this one in that order.

    >>> pattern_for("01.02.24 9:30", "dmy")
    '%d.%m.%y %H:%M'
    """
    hour = "I" if re.search("[ap]m", cell.lower()) else "H"
    fields = iter([*order, hour, "M", "S", "f"])

    def field(match: re.Match[str]) -> str:
        if match[0].lower() in ("am", "pm"):
            return "%p"
        letter = next(fields, "z")
        if match[0].isalpha():
            return "%b" if len(match[0]) == 3 else "%B"
        return "%" + (letter.upper() if letter == "y" and len(match[0]) == 4 else letter)

    return re.sub(r"\d+|[A-Za-z]{2,}", field, cell.strip())
