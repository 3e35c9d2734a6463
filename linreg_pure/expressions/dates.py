"""Dates and times as numbers, whatever this machine's time zone. This needs full Python."""

from __future__ import annotations

from datetime import date, datetime, time, timedelta

from ..data.cell_types import DATE

EPOCH = date(1970, 1, 1)
SECONDS_IN_A_DAY = 86_400


def count(cell: date | time, column_type: str) -> float:
    """Return the days since 1970 in a column of dates, and otherwise the seconds.

    A time alone counts from midnight. No time zone means UTC.

    >>> count(date(1970, 1, 3), "date"), count(datetime(1970, 1, 2, 0, 1), "date and time")
    (2, 86460)
    """
    seconds: float = 0
    if isinstance(cell, date):
        seconds += (cell.toordinal() - EPOCH.toordinal()) * SECONDS_IN_A_DAY
    if isinstance(cell, (datetime, time)):
        seconds += 3600 * cell.hour + 60 * cell.minute + cell.second
        seconds -= (cell.utcoffset() or timedelta()) // timedelta(seconds=1)
        nanoseconds = 1000 * cell.microsecond + getattr(cell, "nanosecond", 0)  # pandas has those
        if nanoseconds:  # otherwise the count stays an int
            seconds += nanoseconds / 1e9
    if column_type != DATE:
        return seconds
    if seconds % SECONDS_IN_A_DAY:
        return seconds / SECONDS_IN_A_DAY
    return seconds // SECONDS_IN_A_DAY


def calendar_part(cell: date | time, part: str) -> int:
    """Return the year, quarter, month, weekday (Monday is 0) or hour, by the cell's clock."""
    if part == "weekday" and isinstance(cell, date):
        return cell.weekday()
    if part == "quarter" and isinstance(cell, date):
        return (cell.month + 2) // 3
    return getattr(cell, part, 0)  # a date's hour is 0


def from_text(text: str) -> date | time | None:
    """Return the date or time that is written in ISO's form, or None."""
    starts_with_year = text[4:5] == "-"
    starts_with_hour = text[2:3] == ":"
    if starts_with_year or starts_with_hour:
        for kind in (date, datetime, time):
            try:
                return kind.fromisoformat(text.replace("Z", "+00:00"))
            except ValueError:
                pass
    return None
