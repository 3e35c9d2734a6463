"""One column of a sheet: which type it has, and the values of its cells."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from datetime import date, datetime, time
from typing import Any

from ..data.typed import BOOL, DATE, NUMBER, TEXT
from ..design import MAX_TERMS
from . import parse_dates as dates
from .dialect import flag
from .parse_numbers import (
    ACCOUNTING_ZERO,
    DASH,
    BadCell,
    NumberStyle,
    are_floats,
    is_gap,
    is_number,
)
from .sheet import Sheet

# None and null may well be the names of groups, so fewer things are gaps among text.
TEXT_GAPS = frozenset(["", "NA", "N/A", "#N/A"])
TRUTH = {"true": True, "false": False}
# Two digits, as in 07, are more likely a month or an hour.
CODE = re.compile(r"^0\d\d+\s*$", re.MULTILINE)
ISO_DAY = re.compile(r"(\d{4}-\d\d-\d\d\n)*")


class ColumnReader:
    """The type is that of most of the cells in the first chunk that has any, unless it is given."""

    def __init__(
        self, sheet: Sheet, j: int, numerals: NumberStyle, kind: str | None = None
    ) -> None:
        self.name, self.place = sheet.names[j], j
        self._sheet, self._numerals, self._format = sheet, numerals, sheet.dialect.date_format
        self._missing, self._forced = sheet.dialect.missing, kind is not None
        self._missing_values = {_code_value(code) for code in self._missing} - {None}
        self._units: set[str] = set()
        self._orders: set[str] | None = None  # of year, month and day, that fit every cell so far
        self._sort_of_date: tuple[bool, bool] | None = None
        self.kind = kind
        if kind is None:
            self.kind = self.judge(sheet.first.columns[j])

    def tally(self, cells: Sequence[str]) -> Counter[str]:
        """Return how many of the cells are of each type."""
        kinds: Counter[str] = Counter()
        for cell, count in Counter(cells).items():
            if not self._is_gap(cell) and cell.strip() != "-":
                kinds[self._kind_of(cell)] += count
        return kinds

    def judge(self, cells: Sequence[str]) -> str | None:
        """Return the type of these cells, or None if they are all gaps."""
        if not cells or self._format or self._missing or not are_floats(cells):
            kinds = self.tally(cells)
            best = max([NUMBER, BOOL, DATE, TEXT], key=kinds.__getitem__)
            if best != NUMBER or not kinds:
                return best if kinds else None
            cells = [cell for cell in cells if not self._is_gap(cell) and is_number(cell)]
        for pattern in dates.NUMBER_LIKE if not self._format else ():
            if all(pattern.fullmatch(c.strip()) and dates.is_date(c) for c in cells):
                return DATE
        return TEXT if CODE.search("\n".join(cells)) else NUMBER

    def holds_groups(self) -> bool:
        """Say whether it is text whose values repeat, as IDs and remarks do not."""
        cells = [cell for cell in self._sheet.first.columns[self.place] if not self._is_gap(cell)]
        return self.kind == TEXT and 1 < len(set(cells)) <= min(len(cells) * 3 // 4, MAX_TERMS // 2)

    def _kind_of(self, cell: str) -> str:
        if self._by_format(cell):
            return DATE
        if is_number(cell):
            return NUMBER
        if cell.strip().lower() in TRUTH:
            return BOOL
        return DATE if self._format != "none" and dates.is_date(cell) else TEXT

    def _is_gap(self, cell: str) -> bool:
        text = cell.strip()
        if self._missing and (text in self._missing or _code_value(text) in self._missing_values):
            return True
        return text in TEXT_GAPS if self.kind == TEXT else is_gap(cell)

    def read_quickly(self, cells: Sequence[str]) -> list[Any] | None:
        """Return the values if they are all plain numbers or ISO dates, and otherwise None."""
        self.kind = self.kind or self.judge(cells)
        has_options = self._format or self._missing
        if self.kind == DATE and not (has_options or any(self._sort_of_date or ())):
            try:
                plain = ISO_DAY.fullmatch("\n".join([*cells, ""]))
                return list(map(date.fromisoformat, cells)) if plain else None
            except ValueError:
                return None
        values = self._numerals.read_plain(cells) if self.kind == NUMBER else None
        if not values or "%" in self._units:
            return None
        if type(values[0]) is int and not self._forced and CODE.search("\n".join(cells)):
            return None
        if self._missing_values and not self._missing_values.isdisjoint(map(_as_float, values)):
            return None
        self._units.add("")
        return values

    def read(self, cells: Sequence[str]) -> tuple[list[Any], dict[int, str]]:
        """Return the values, with None for a gap or a bad cell, and each bad cell's fault."""
        distinct = [cell for cell in dict.fromkeys(cells) if not self._is_gap(cell)]
        values, faults = dict(zip(distinct, self.read_quickly(distinct) or ())), {}
        if self.kind == DATE and not values:
            self._settle_order(distinct)
        convert = {NUMBER: self._number, BOOL: _truth, DATE: self._date}.get(self.kind or TEXT)
        for cell in distinct if not values else ():
            try:
                values[cell] = convert(cell) if convert else cell.strip()
            except BadCell as bad:
                faults[cell] = str(bad)
        if ACCOUNTING_ZERO in values and sum(cell.endswith("  ") for cell in distinct) > 1:
            del values[ACCOUNTING_ZERO]  # every cell is padded, so this may be a plain dash
            faults[ACCOUNTING_ZERO] = DASH
        bad_rows = {i: faults[c] for i, c in enumerate(cells) if c in faults} if faults else {}
        return list(map(values.get, cells)), bad_rows

    def _number(self, cell: str) -> Any:
        if not self._forced and CODE.match(cell):
            remedy = f"{flag('exclude', self.name)}, or use it as I({self.name}) in a formula"
            raise BadCell(f"looks like a code, but the cells above it are numbers; give {remedy}")
        value, unit = self._numerals.read(cell)
        # A bare number among dollars is dollars, but 15 among percentages may be 15% or 1500%.
        others = self._units - {unit}
        clash = others if unit == "%" else others - {""} if unit else others & {"%"}
        if clash and (value or unit):
            mixed = f"has {unit or 'no sign'} where others have {min(clash) or 'no sign'}"
            raise BadCell(f"{mixed}; put the whole column in one unit")
        self._units |= {unit} if value or unit else set()
        return None if self._missing_values and _as_float(value) in self._missing_values else value

    def _by_format(self, cell: str) -> Any:
        if self._format in (None, "none"):
            return None
        try:
            moment = datetime.strptime(cell.strip(), str(self._format))
        except (ValueError, re.error):
            return None
        return moment if re.search("%[HIXc]", str(self._format)) else moment.date()

    def _settle_order(self, cells: list[str]) -> None:
        """Narrow down the order of day and month, by these cells or if need be by later ones."""
        if not self._narrow(cells) and self._sheet.rereadable and not self._format:
            for chunk in self._sheet.again():
                if self._narrow(list(set(chunk.columns[self.place]))):
                    break

    def _narrow(self, cells: list[str]) -> bool:
        for cell in cells:
            if len(self._orders or ()) == 1:
                break
            orders = set(dates.readings(cell)) - {""}
            self._orders = orders & (self._orders or orders) or self._orders
        return len(self._orders or ()) <= 1

    def _date(self, cell: str) -> Any:
        value = self._by_format(cell)
        if value is None:
            found = dates.readings(cell)
            fitting = {k: v for k, v in found.items() if not k or k in (self._orders or ())}
            if len(set(fitting.values())) > 1 or "my" in found:
                ways = [f"'{dates.pattern_for(cell, order)}'" for order in found]
                raise BadCell(f"is ambiguous; give {flag('date-format', ' or '.join(ways))}")
            if not fitting:
                if not (found or is_number(cell)):
                    raise BadCell("")
                raise BadCell(
                    "is not written as the other dates are; correct it, or give"
                    f" {flag('date-format')} with a pattern, or none"
                )
            [value] = set(fitting.values())
        sort = isinstance(value, time), getattr(value, "tzinfo", None) is not None
        self._sort_of_date = self._sort_of_date or sort
        if sort != self._sort_of_date:
            raise BadCell("differs from those above in having a date or a time zone; correct it")
        return value


def _truth(cell: str) -> bool:
    if cell.strip().lower() not in TRUTH:
        raise BadCell("")
    return TRUTH[cell.strip().lower()]


def _code_value(text: str) -> float | None:
    """Return the value of a plain numeral under either mark, so that -200 matches -200,0."""
    is_plain = re.fullmatch(r"[+-]?\d+([.,]\d\d?|\.\d*)?", text)
    return float(text.replace(",", ".")) if is_plain else None


def _as_float(value: Any) -> Any:
    return value if isinstance(value, int) else float(value)
