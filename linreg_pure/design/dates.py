"""Dates and times as numbers, whatever this machine's time zone. This needs full Python."""

from __future__ import annotations

from datetime import date, datetime, time, timedelta
from typing import Any

from ..data.typed import CLOCK, DATE

EPOCH = date(1970, 1, 1).toordinal()
DAY = 86_400


def count(cell: Any, kind: str) -> float:
    """Return the days since 1970 for a column of dates, or else the seconds. No zone means UTC.

    >>> count(date(1970, 1, 3), "date"), count(datetime(1970, 1, 2, 0, 1), "date and time")
    (2, 86460)
    """
    seconds: float = 0 if kind == CLOCK else (cell.toordinal() - EPOCH) * DAY
    if hasattr(cell, "hour"):
        seconds += 3600 * cell.hour + 60 * cell.minute + cell.second
        seconds -= (cell.utcoffset() or timedelta()) // timedelta(seconds=1)
        nanoseconds = 1000 * cell.microsecond + getattr(cell, "nanosecond", 0)
        seconds += nanoseconds / 1e9 if nanoseconds else 0
    if kind != DATE:
        return seconds
    return seconds / DAY if seconds % DAY else seconds // DAY


def part(cell: Any, name: str) -> int:
    """Return the year, month, weekday from Monday as 0, or hour, by the cell's own clock."""
    found: int = cell.weekday() if name == "weekday" else getattr(cell, name, 0)
    return found


def from_text(text: str) -> date | time | None:
    """Return the date or time that is written in ISO's form, or None."""
    for kind in (date, datetime, time) if text[4:5] == "-" or text[2:3] == ":" else ():
        try:
            return kind.fromisoformat(text.replace("Z", "+00:00"))
        except ValueError:
            pass
    return None
