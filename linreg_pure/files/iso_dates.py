"""The fast path for a column of dates or times in ISO 8601's form, all written alike."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import date, datetime, time

from .parse_dates import DateOrTime

# A cell's *outline* is its text with a 0 for each digit, and a minus for each plus.
AS_OUTLINE = str.maketrans("123456789+", "000000000-")
DAY = "0000-00-00"
CLOCK = r"00:00(:00(\.000|\.000000)?)?"
# The outlines that `fromisoformat` reads alike on every Python, once Z has been spelt out.
CLASSES: list[tuple[re.Pattern[str], type[date] | type[time]]] = [
    (re.compile(DAY), date),
    (re.compile(f"{DAY}[ T]{CLOCK}(Z|-00:00)?"), datetime),
    (re.compile(CLOCK), time),
]


def read_iso(cells: Sequence[str]) -> list[DateOrTime] | None:
    """Return the cells' values if they share one of those outlines and are real, or else None."""
    outline = cells[0].translate(AS_OUTLINE) if cells else ""
    classes = [each for pattern, each in CLASSES if pattern.fullmatch(outline)]
    if not classes or "\n".join(cells).translate(AS_OUTLINE) != "\n".join([outline] * len(cells)):
        return None
    if outline.endswith("Z"):
        cells = [cell[:-1] + "+00:00" for cell in cells]
    try:
        return list(map(classes[0].fromisoformat, cells))
    except ValueError:
        return None
