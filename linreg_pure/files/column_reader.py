"""One column of a sheet: which type it has, and the values of its cells.

A column's type, or *kind*, is NUMBER, BOOL, DATE or TEXT. It is None while every cell is a gap.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..data.cell_types import BOOL, DATE, NUMBER, TEXT
from ..design import MAX_TERMS
from .bad_cell import WRONG_TYPE, BadCell
from .dialect import NO_DATES, flag
from .parse_dates import DateStyle, are_number_like_dates, is_date
from .parse_numbers import (
    ACCOUNTING_ZERO,
    DOUBTFUL_DASH,
    Number,
    NumberStyle,
    Quantity,
    are_floats,
    is_number,
)
from .sheet import Sheet
from .values import TRUTH, Value, is_gap, is_truth

# Of two types that have equally many cells, a column takes the earlier.
KINDS = (NUMBER, BOOL, DATE, TEXT)
# None and null may well be the names of groups, so fewer things are gaps among text.
TEXT_GAPS = frozenset(["", "NA", "N/A", "#N/A"])
# A *code*, such as the postcode 02134, is three or more digits with a leading zero. Two digits, as
# in 07, are more likely a month or an hour.
CODE = re.compile(r"^0\d\d+\s*$", re.MULTILINE)
# A numeral that needs no knowledge of the file: -200,0 and -200.0 match, but -200,000 does not.
SIMPLE_NUMERAL = re.compile(r"[+-]?\d+([.,]\d\d?|\.\d*)?")
# Text names groups only if its distinct cells are at most this share of all. IDs never repeat.
MOST_DISTINCT_SHARE = 3 / 4
# Each group takes a term of the model, and half of the terms are left for other columns.
MOST_GROUPS = MAX_TERMS // 2


class ColumnValues(NamedTuple):
    """What some cells of a column were read as."""

    values: list[Value]  # None for a gap or a bad cell
    faults: dict[int, str]  # what is wrong with each bad cell, by its row


class MissingMarkers:
    """The cells that the caller says are gaps. A marker of -200 also matches -200.0."""

    def __init__(self, markers: set[str]) -> None:
        self.texts = markers
        self.numbers = {_simple_number(marker) for marker in markers} - {None}

    def match_cell(self, text: str) -> bool:
        """Say whether a stripped cell is a marker, or a simple numeral that equals one."""
        return text in self.texts or _simple_number(text) in self.numbers

    def match_any(self, numbers: Sequence[Number]) -> bool:
        """Say whether one of the numbers equals a marker."""
        return bool(self.numbers) and not self.numbers.isdisjoint(map(_int_or_float, numbers))


class ColumnReader:
    """Turns the cells of one column into values, a chunk of rows at a time.

    `place` is the column's position in the sheet, from 0. Unless `kind` is given, it is the type of
    most of the cells in the first chunk that has any.
    """

    def __init__(
        self, sheet: Sheet, place: int, number_style: NumberStyle, kind: str | None = None
    ) -> None:
        self.name = sheet.names[place]
        self.place = place
        self.kind = kind
        self._sheet = sheet
        self._number_style = number_style
        self._date_format = sheet.dialect.date_format
        self._date_style = DateStyle(self._date_format)
        self._missing = MissingMarkers(sheet.dialect.missing)
        self._refuses_codes = kind is None  # a caller who asks for numbers gets 02134 as 2134
        self._units: set[str] = set()  # of the numbers so far, with "" for a bare number
        if kind is None:
            self.kind = self.judge(sheet.first.columns[place])

    def tally(self, cells: Sequence[str]) -> Counter[str]:
        """Return how many of the cells are of each type. Gaps and dashes are of none."""
        kinds: Counter[str] = Counter()
        for cell, count in Counter(cells).items():
            if not self._is_gap(cell) and cell.strip() != "-":
                kinds[self._kind_of(cell)] += count
        return kinds

    def judge(self, cells: Sequence[str]) -> str | None:
        """Return the type that most of these cells have, or None if they are all gaps."""
        if not cells:
            return None
        options_apply = self._date_format or self._missing.texts
        if not options_apply and are_floats(cells):
            return self._kind_of_numerals(cells)
        tally = self.tally(cells)
        if not tally:
            return None
        commonest = max(KINDS, key=lambda kind: tally[kind])
        if commonest != NUMBER:
            return commonest
        numerals = [cell for cell in cells if not self._is_gap(cell) and is_number(cell)]
        return self._kind_of_numerals(numerals)

    def holds_groups(self) -> bool:
        """Say whether the column is text whose values repeat, as IDs and remarks do not."""
        if self.kind != TEXT:
            return False
        cells = [cell for cell in self._sheet.first.columns[self.place] if not self._is_gap(cell)]
        groups = len(set(cells))
        return 1 < groups <= min(MOST_DISTINCT_SHARE * len(cells), MOST_GROUPS)

    def _kind_of_numerals(self, cells: Sequence[str]) -> str:
        """Return the type of cells that all look like numbers, but may be dates or codes."""
        if self._date_format is None and are_number_like_dates(cells):
            return DATE
        return TEXT if _has_code(cells) else NUMBER

    def _kind_of(self, cell: str) -> str:
        """Return the type of one cell that is not a gap."""
        if self._date_style.read_by_format(cell) is not None:
            return DATE
        if is_number(cell):
            return NUMBER
        if is_truth(cell):
            return BOOL
        if self._date_format != NO_DATES and is_date(cell):
            return DATE
        return TEXT

    def _is_gap(self, cell: str) -> bool:
        """Say whether a cell is a gap, given the column's type and the caller's markers."""
        text = cell.strip()
        if self._missing.texts and self._missing.match_cell(text):
            return True
        if self.kind == TEXT:
            return text in TEXT_GAPS
        return is_gap(cell)

    def read_quickly(self, cells: Sequence[str]) -> Sequence[Value] | None:
        """Return the values if all are plain numbers or ISO dates, or None if they need `read`.

        A column that has had only gaps so far takes its type from these cells.
        """
        if self.kind is None:
            self.kind = self.judge(cells)
        if self.kind == NUMBER:
            return self._read_plain_numbers(cells)
        if self.kind == DATE and not self._missing.texts:
            return self._date_style.read_plain(cells)
        return None

    def _read_plain_numbers(self, cells: Sequence[str]) -> list[Number] | None:
        """Return the cells' numbers, or None if a rule of `_read_number` may apply to one."""
        numbers = self._number_style.read_plain(cells)
        if not numbers or "%" in self._units:
            return None
        are_integers = type(numbers[0]) is int
        if are_integers and self._refuses_codes and _has_code(cells):
            return None
        if self._missing.match_any(numbers):
            return None
        self._units.add("")
        return numbers

    def read(self, cells: Sequence[str]) -> ColumnValues:
        """Return the cells' values and faults. A cell that repeats is read only once."""
        distinct = [cell for cell in dict.fromkeys(cells) if not self._is_gap(cell)]
        value_of: dict[str, Value] = {}
        fault_of: dict[str, str] = {}
        if quick_values := self.read_quickly(distinct):
            value_of = dict(zip(distinct, quick_values))
        else:
            if self.kind == DATE:
                self._settle_date_order(distinct)
            read_cell = self._cell_reader()
            for cell in distinct:
                try:
                    value_of[cell] = read_cell(cell)
                except BadCell as bad:
                    fault_of[cell] = str(bad)
        if ACCOUNTING_ZERO in value_of and _others_are_padded(distinct):
            del value_of[ACCOUNTING_ZERO]
            fault_of[ACCOUNTING_ZERO] = DOUBTFUL_DASH
        faults = {}
        if fault_of:
            faults = {row: fault_of[cell] for row, cell in enumerate(cells) if cell in fault_of}
        return ColumnValues(list(map(value_of.get, cells)), faults)

    def _cell_reader(self) -> Callable[[str], Value]:
        """Return the function that reads one cell of the column's type, or raises BadCell."""
        if self.kind == NUMBER:
            return self._read_number
        if self.kind == BOOL:
            return _read_truth
        if self.kind == DATE:
            return self._date_style.read
        return str.strip

    def _read_number(self, cell: str) -> Number | None:
        """Return a cell's number, or None if the caller says that the number marks a gap."""
        if self._refuses_codes and CODE.match(cell):
            remedy = f"{flag('exclude', self.name)}, or use it as I({self.name}) in a formula"
            raise BadCell(f"looks like a code, but the cells above it are numbers; give {remedy}")
        quantity = self._number_style.read(cell)
        self._admit_unit(quantity)
        if self._missing.match_any([quantity.number]):
            return None
        return quantity.number

    def _admit_unit(self, quantity: Quantity) -> None:
        """Record a number's unit, or raise BadCell if it clashes with a unit seen before."""
        unit = quantity.unit
        is_bare_zero = not unit and quantity.number == 0  # which is the same in every unit
        if is_bare_zero or unit in self._units:
            return
        clashing = [other for other in self._units if _units_clash(unit, other)]
        if clashing:
            raise BadCell(
                f"has {_unit_name(unit)} where others have {_unit_name(min(clashing))};"
                " put the whole column in one unit"
            )
        self._units.add(unit)

    def _settle_date_order(self, cells: list[str]) -> None:
        """Narrow down the order of day and month, by these cells or if need be by later ones."""
        style = self._date_style
        style.learn(cells)
        if style.is_order_in_doubt() and self._sheet.rereadable and self._date_format is None:
            for chunk in self._sheet.again():
                style.learn(set(chunk.columns[self.place]))
                if not style.is_order_in_doubt():
                    break


def _read_truth(cell: str) -> bool:
    """Return the value of "true" or "false", or raise BadCell."""
    if not is_truth(cell):
        raise BadCell(WRONG_TYPE)
    return TRUTH[cell.strip().lower()]


def _has_code(cells: Sequence[str]) -> bool:
    """Say whether one of the cells is a code, such as 02134."""
    return CODE.search("\n".join(cells)) is not None


def _others_are_padded(distinct: list[str]) -> bool:
    """Say whether other cells end in spaces too. A padded dash may then be a gap, not a zero."""
    return any(cell.endswith("  ") and cell != ACCOUNTING_ZERO for cell in distinct)


def _units_clash(unit: str, other: str) -> bool:
    """Say whether two different units cannot share a column.

    A bare number among dollars is dollars, but 15 among percentages may be 15% or 1500%.
    """
    both_are_written = unit != "" and other != ""
    return both_are_written or "%" in (unit, other)


def _unit_name(unit: str) -> str:
    """Return a unit as a message names it."""
    return unit if unit else "no sign"


def _simple_number(text: str) -> float | None:
    """Return the value of a simple numeral under either decimal mark, or None for other text."""
    if not SIMPLE_NUMERAL.fullmatch(text):
        return None
    return float(text.replace(",", "."))


def _int_or_float(number: Number) -> float:
    """Return a number in a form that can equal a marker, as Decimal("0.1") cannot equal 0.1."""
    return number if isinstance(number, int) else float(number)
