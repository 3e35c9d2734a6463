"""Reading cells as dates and times, without ever guessing what `01/02/2024` means.

An *order* says which part of a date is which: "dmy" is day, month, year. A *reading* is what a cell
means under one order.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from datetime import date, datetime, time, timedelta, timezone
from typing import NamedTuple, Union

DateOrTime = Union[date, datetime, time]

# In place of an order, for a cell such as "13 Feb 2024" whose spelling shows which part is which.
EVIDENT = ""
# A two-digit year below this is in the 2000s, and any other is in the 1900s.
PIVOT_YEAR = 50
# Stands in where a date has no year. It is a leap year, so that Feb-29 is a day.
SOME_LEAP_YEAR = "1904"
# No date has more characters than this, so longer text is not searched.
LONGEST_DATE = 60

MONTHS = "january february march april may june july august september october november december"
MONTH_NUMBERS = {name: number for number, name in enumerate(MONTHS.split(), 1)}
MONTH_NUMBERS |= {name[:3]: number for name, number in MONTH_NUMBERS.items()}
MONTH_NUMBERS["sept"] = 9

# The patterns are for text in lower case.
TIME_OF_DAY = re.compile(
    r"""
    (?: ^ | ,?\s+ (?:at\s+)? | (?<=\d)t )  # alone, after a space, or after ISO 8601's T
    (?P<hour>\d\d?) : (?P<minute>\d\d)
    (?: : (?P<second>\d\d) (?: [.,] (?P<fraction>\d+) )? )?
    \s* (?P<half>[ap]m)?
    \s* (?P<zone> z | utc | gmt | (?P<sign>[+-]) (?P<zone_hours>\d\d) :? (?P<zone_minutes>\d\d)? )?
    $
    """,
    re.VERBOSE,
)
WEEKDAY = re.compile(r"^(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?\b[.,]*\s*")
ORDINAL_ENDING = re.compile(r"(?<=\d)(st|nd|rd|th)\b")
SEPARATOR = re.compile(r"[-/., ]+")
YEAR = r"(?P<year>(?:19|20)\d\d)"
MONTH = r"(?P<month>0[1-9]|1[0-2])"
# Spellings of dates that are also numbers.
NUMBER_LIKE = [
    re.compile(rf"{YEAR}{MONTH}(?P<day>[0-3]\d)?"),  # 20240213 or 202402
    re.compile(rf"{MONTH}\.{YEAR}"),  # 02.2024
    re.compile(rf"{YEAR}\.{MONTH}"),  # 2024.02
]
QUARTER = re.compile(rf"{YEAR}[-/ ]?q(?P<quarter>[1-4])|q(?P<quarter_first>[1-4])[-/ ]?\d\d\d\d")
# The symbol in a date's shape for a run of so many digits. See `_shape`.
SYMBOL_BY_DIGITS = {1: "1", 2: "2", 4: "Y"}


class DateParts(NamedTuple):
    """The text of a date's parts. A month with no day stands for its first day."""

    year: str
    month: str
    day: str = "1"


def is_date(cell: str) -> bool:
    """Say whether the cell could be a date or a time."""
    return bool(readings(cell))


def are_number_like_dates(cells: Collection[str]) -> bool:
    """Say whether every cell is a date in the same one of the spellings that are also numbers."""
    return any(
        all(pattern.fullmatch(cell.strip()) and is_date(cell) for cell in cells)
        for pattern in NUMBER_LIKE
    )


def readings(cell: str) -> dict[str, DateOrTime]:
    """Return what a cell means under each order that makes it a real date or time.

    >>> readings("13/02/2024"), readings("Feb 2024")
    ({'dmy': datetime.date(2024, 2, 13)}, {'': datetime.date(2024, 2, 1)})
    """
    text = cell.strip().lower()
    if len(text) > LONGEST_DATE or not re.search(r"\d", text):
        return {}
    clock = None
    days_later = timedelta()
    if ":" in text and (match := TIME_OF_DAY.search(text)):
        is_end_of_day = match["hour"] == "24" and match.start() > 0 and not match["half"]
        is_range = match.start() == 0 and match["sign"] == "-" and not match["second"]
        if is_range:  # such as 06:00-14:00
            return {}
        if is_end_of_day:  # 24:00 is the next day's 00:00
            days_later = timedelta(days=1)
        try:
            clock = _time_of_day(match, is_end_of_day)
        except ValueError:
            return {}
        text = text[: match.start()]
        if not text:
            return {EVIDENT: clock}
    found: dict[str, DateOrTime] = {}
    for order, parts in _parts_by_order(WEEKDAY.sub("", text)).items():
        try:
            day = date(full_year(parts.year), _month_number(parts.month), int(parts.day))
            day += days_later
        except (ValueError, OverflowError):
            continue
        found[order] = day if clock is None else datetime.combine(day, clock)
    return found


def full_year(digits: str) -> int:
    """Return the year that two or four digits stand for."""
    year = int(digits)
    if len(digits) == 4:
        return year
    return 2000 + year if year < PIVOT_YEAR else 1900 + year


def _month_number(month: str) -> int:
    """Return the number of a month that is given by its name or in digits."""
    return MONTH_NUMBERS[month] if month in MONTH_NUMBERS else int(month)


def _time_of_day(match: re.Match[str], is_end_of_day: bool) -> time:
    """Return the time that TIME_OF_DAY has matched, or raise ValueError if there is none."""
    fields = match.groupdict(default="0")
    hour = int(fields["hour"])
    if is_end_of_day and int(fields["minute"] + fields["second"] + fields["fraction"]) == 0:
        hour = 0
    if match["half"] and hour <= 12:
        hour %= 12  # 12 am is midnight
        if match["half"] == "pm":
            hour += 12
    microsecond = int(fields["fraction"][:6].ljust(6, "0"))
    zone = None
    if match["zone"]:
        offset = timedelta(hours=int(fields["zone_hours"]), minutes=int(fields["zone_minutes"]))
        zone = timezone(-offset if match["sign"] == "-" else offset)
    return time(hour, int(fields["minute"]), int(fields["second"]), microsecond, zone)


def _parts_by_order(text: str) -> dict[str, DateParts]:
    """Return a date's year, month and day under each order that its spelling allows."""
    for pattern in NUMBER_LIKE:
        if match := pattern.fullmatch(text):
            return {EVIDENT: DateParts(**match.groupdict(default="1"))}
    if match := QUARTER.fullmatch(text):
        quarter = int(match["quarter"] or match["quarter_first"])
        return {EVIDENT: DateParts(match["year"] or text[-4:], str(3 * quarter - 2))}
    pieces = _pieces(text)
    shape = _shape(pieces)
    if "M" not in shape and _looks_like_numbers(text, pieces):
        return {}
    if re.fullmatch("Y[12M][12]?", shape):  # 2024-02-13 or 2024-Feb
        return {EVIDENT: DateParts(*pieces)}
    if re.fullmatch("[12M]Y", shape):  # 02/2024 or Feb 2024
        month, year = pieces
        return {EVIDENT: DateParts(year, month)}
    if re.fullmatch("M[12][2Y]", shape):  # Feb 13, 2024
        month, day, year = pieces
        return {EVIDENT: DateParts(year, month, day)}
    if re.fullmatch("[12]M[2Y]", shape):  # 13 Feb 2024
        day, month, year = pieces
        return {EVIDENT: DateParts(year, month, day)}
    if shape == "M2":  # Jan-24 is a month of 2024, or a day of some year
        month, number = pieces
        return {"my": DateParts(number, month), "md": DateParts(SOME_LEAP_YEAR, month, number)}
    if re.fullmatch("[12][12][2Y]", shape):  # 01/02/2024 or 01-02-24
        first, second, third = pieces
        orders = {"dmy": DateParts(third, second, first), "mdy": DateParts(third, first, second)}
        if shape == "222":
            orders["ymd"] = DateParts(first, second, third)
        return orders
    return {}


def _pieces(text: str) -> list[str]:
    """Split a date at its separators or, as in 05jan2024, where letters and digits meet."""
    pieces = SEPARATOR.split(ORDINAL_ENDING.sub("", text))
    if len(pieces) == 1:
        return re.findall(r"[a-z]+|[^a-z]+", text)
    return pieces


def _shape(pieces: list[str]) -> str:
    """Return a symbol for each piece: M for a month's name, 1, 2 or Y for 1, 2 or 4 digits, or ?.

    >>> _shape(["13", "feb", "2024"])
    '2MY'
    """
    shape = ""
    for piece in pieces:
        if piece in MONTH_NUMBERS:
            shape += "M"
        elif piece.isdecimal():
            shape += SYMBOL_BY_DIGITS.get(len(piece), "?")
        else:
            shape += "?"
    return shape


def _looks_like_numbers(text: str, pieces: list[str]) -> bool:
    """Say whether digits are parted as numbers are, as in "1 2 24", "1,2024" or "2024.5"."""
    is_decimal_fraction = len(pieces) <= 2 and "." in text
    return " " in text or "," in text or is_decimal_fraction


def pattern_for(cell: str, order: str) -> str:
    """Return the `strptime` pattern that reads a cell like this one in that order.

    >>> pattern_for("01.02.24 9:30", "dmy")
    '%d.%m.%y %H:%M'
    """
    hour = "I" if re.search("[ap]m", cell.lower()) else "H"
    letters = iter([*order, hour, "M", "S", "f"])

    def directive(match: re.Match[str]) -> str:
        """Return the directive for the cell's next word or run of digits."""
        piece = match[0]
        if piece.lower() in ("am", "pm"):
            return "%p"
        letter = next(letters, "z")
        if piece.isalpha():
            return "%b" if len(piece) == 3 else "%B"
        if letter == "y" and len(piece) == 4:
            return "%Y"
        return "%" + letter

    return re.sub(r"\d+|[A-Za-z]{2,}", directive, cell.strip())
