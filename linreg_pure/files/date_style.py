"""One column's way of writing dates, times and durations."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from .bad_cell import WRONG_TYPE, BadCell
from .dialect import NO_DATES, flag
from .iso_dates import read_iso
from .parse_dates import EVIDENT, DateOrTime, full_year, pattern_for, readings
from .parse_numbers import is_number

# Two-digit years that then span more than this many years may be in the wrong centuries.
LONGEST_SPAN = 80
# Four digits in a row, before any time of day.
FULL_YEAR = re.compile(r"[^:]*\d{4}")
# Minutes and seconds, or hours and minutes with any seconds. The first may be any number.
DURATION = re.compile(r"\s*(\d+):([0-5]\d)(?::([0-5]\d))?(\.\d+)?\s*")
MINUTES = "%M:%S"
MINUTES_FLAG = flag("date-format", MINUTES)
# The seconds in each part of a duration, by the patterns that can read one.
SECONDS_BY_PATTERN = {MINUTES: (60, 1), "%H:%M": (3600, 60), "%H:%M:%S": (3600, 60, 1)}

# A `strptime` pattern with one of these reads a time of day.
HOUR_DIRECTIVE = re.compile("%[HIXc]")
# The end of a cell that has a time of day after its date, but no zone.
TRAILING_CLOCK = re.compile(r"\d\d?:\d\d(:\d\d)?")


class DateForm(NamedTuple):
    """What the values of one column must have in common, if they are to be compared."""

    is_time_alone: bool
    has_zone: bool


class DateStyle:
    """One column's way of writing dates: the caller's `date_format`, or as its cells show.

    These are the rules for a date whose spelling does not show which part is which.

        the column's cells                                          verdict
        are real dates under only one order                         that order
        are so day first and month first                            refused
        are so year first too, as 13/02/24 is, and span less time   refused
        have two-digit years, and span over LONGEST_SPAN            refused
    """

    def __init__(self, date_format: str | None) -> None:
        self.has_seen_all = False  # whether `learn` has been given the whole column
        self._format = date_format
        self._orders: set[str] = set()  # those that are still possible; empty until a cell has one
        # For each order, the earliest and the latest of the dates that have two-digit years.
        self._spans: dict[str, tuple[date, date]] = {}
        self._clocks: dict[str, time] = {}  # the times of day that have been read, by their text
        self._form: DateForm | None = None  # that of the first value

    def reads_durations(self) -> bool:
        """Say whether the caller's pattern can only be that of a length of time."""
        return self._format == MINUTES

    def seconds(self, cell: str) -> float | None:
        """Return the seconds in a cell such as 26:10, if the caller's pattern fits it."""
        sizes = SECONDS_BY_PATTERN.get(self._format or "")
        match = DURATION.fullmatch(cell) if sizes else None
        if sizes is None or match is None:
            return None
        parts = [int(part) for part in match.groups()[:3] if part is not None]
        if len(parts) != len(sizes) or (match[4] and sizes[-1] != 1):
            return None
        seconds = sum(part * size for part, size in zip(parts, sizes))
        return float(f"{seconds}{match[4]}") if match[4] else seconds

    def read_by_format(self, cell: str) -> DateOrTime | None:
        """Return the cell's value under the caller's pattern, or None if no such pattern fits."""
        if self._format is None or self._format == NO_DATES or self.reads_durations():
            return None
        try:
            moment = datetime.strptime(cell.strip(), self._format)
        except (ValueError, re.error):
            return None
        if "%y" in self._format:  # `strptime` has a pivot of its own
            moment = moment.replace(year=full_year(f"{moment.year % 100:02}"))
        return moment if HOUR_DIRECTIVE.search(self._format) else moment.date()

    def habits(self) -> list[object]:
        """Return all that reading has taught it."""
        return [self.has_seen_all, set(self._orders), dict(self._spans), self._form]

    def is_unsettled(self) -> bool:
        """Say whether more cells could change how the column is read."""
        if self.has_seen_all:
            return False
        return len(self._orders) != 1 or bool(self._spans)

    def has_orders(self) -> bool:
        """Say whether a cell has needed an order or a century that no pattern gives."""
        return self._format is None and bool(self._orders or self._spans)

    def learn(self, cells: Sequence[str]) -> None:
        """Narrow down the possible orders. A cell that fits none of them is left for `read`."""
        if read_iso(cells) is not None:
            return
        parts = self._parted(cells)
        for cell in dict.fromkeys(cells if parts is None else parts[0]):
            if not self.is_unsettled():
                return
            found = readings(cell)
            orders = set(found) - {EVIDENT}
            if not self._orders:
                self._orders = orders
            elif self._orders & orders:
                self._orders &= orders
            if self._format is None and not FULL_YEAR.match(cell):
                self._extend_spans(found)

    def _extend_spans(self, found: dict[str, DateOrTime]) -> None:
        for order, value in found.items():
            if isinstance(value, date):
                day = date(value.year, value.month, value.day)
                first, last = self._spans.get(order, (day, day))
                self._spans[order] = min(first, day), max(last, day)

    def _span(self, order: str) -> timedelta:
        first, last = self._spans.get(order, (date.min, date.min))
        return last - first

    def _likely_orders(self, cell: str) -> set[str]:
        """Return the possible orders, less year first unless it has as good a claim as the others.

        It has with dashes, as in ISO's own form, or if the dates then span less time.
        """
        others = self._orders - {"ymd"}
        if "ymd" not in self._orders or not others or "-" in cell.split()[0]:
            return self._orders
        is_tighter = self._span("ymd") < min(map(self._span, others))
        return self._orders if is_tighter else others

    def read_plain(self, cells: Sequence[str]) -> Sequence[DateOrTime] | None:
        """Read a whole column at once if it is ISO's, or dates with times; or else return None.

        This is the fast path, and its values are those that `read` would give.
        """
        if self._format is not None:
            return None
        values = read_iso(cells)
        try:
            if values is None:
                return self._read_in_parts(cells)
            self._require_one_form(values[0])
        except BadCell:
            return None
        return values

    def _read_in_parts(self, cells: Sequence[str]) -> list[datetime] | None:
        """Read each different date and each different time of day only once, and join them."""
        parts = self._parted(cells)
        if parts is None:
            return None
        days = {}
        for text in set(parts[0]):
            day = self.read(text)
            if type(day) is not date:
                return None
            days[text] = day
        times = map(self._clocks.__getitem__, parts[1])
        return list(map(datetime.combine, map(days.__getitem__, parts[0]), times))

    def _parted(self, cells: Sequence[str]) -> tuple[list[str], list[str]] | None:
        """Return each cell's date and its time of day, if all are two such words; or else None."""
        words = " ".join(cells).split(" ")
        if not cells or len(words) != 2 * len(cells) or not all(" " in cell for cell in cells):
            return None
        for text in set(words[1::2]) - self._clocks.keys():
            value = readings(text).get(EVIDENT) if TRAILING_CLOCK.fullmatch(text) else None
            if not isinstance(value, time):
                return None
            self._clocks[text] = value
        return words[::2], words[1::2]

    def read(self, cell: str) -> DateOrTime:
        """Return a cell's date or time, or raise BadCell."""
        value = self.read_by_format(cell)
        if value is None:
            value = self._only_reading(cell)
        self._require_one_form(value)
        return value

    def _require_one_form(self, value: DateOrTime) -> None:
        form = DateForm(
            is_time_alone=isinstance(value, time),
            has_zone=getattr(value, "tzinfo", None) is not None,
        )
        if self._form is None:
            self._form = form
        if form != self._form:
            raise BadCell("differs from those above in having a date or a time zone; correct it")

    def _only_reading(self, cell: str) -> DateOrTime:
        """Return the one thing that a cell can mean under the possible orders, or raise BadCell."""
        found = readings(cell)
        likely = self._likely_orders(cell) if found else set()
        orders = [order for order in found if order == EVIDENT or order in likely]
        meanings = {found[order] for order in orders}
        may_lack_year = "my" in found  # as Jan-24 may
        if len(meanings) > 1 or may_lack_year:
            choices = found if may_lack_year else orders
            patterns = " or ".join(f"'{pattern_for(cell, order)}'" for order in choices)
            raise BadCell(f"is ambiguous; give {flag('date-format', patterns)}")
        if meanings:
            if self._span(orders[0]) > timedelta(days=365.25 * LONGEST_SPAN):
                raise BadCell(_century_fault(cell, orders[0]))
            return meanings.pop()
        if DURATION.fullmatch(cell):
            raise BadCell(f"is no time of day. If it is minutes and seconds, give {MINUTES_FLAG}")
        if found or is_number(cell):
            raise BadCell(
                "is not written as the other dates are; correct it, or give"
                f" {flag('date-format')} with a pattern, or none"
            )
        raise BadCell(WRONG_TYPE)


def _century_fault(cell: str, order: str) -> str:
    """Return the fault of a two-digit year in a column that spans too many."""
    if order == EVIDENT:  # the month is a word, which comes first or second
        order = "mdy" if cell.strip()[0].isalpha() else "dmy"
    pattern = f"'{pattern_for(cell, order)}'"
    return (
        f"is among two-digit years that span over {LONGEST_SPAN}, so its century is in doubt. Write"
        f" them in full, or for 1950 to 2049 give {flag('date-format', pattern)}"
    )
