"""The rules that give a column its type, or *kind*: NUMBER, BOOL, DATE or TEXT.

    the cells                                             verdict
    are mostly of one kind                                that kind; the others are bad cells
    are all gaps                                          no kind yet
    are mostly numbers with one unit, as 900 cc           numbers, and the unit is named
    are digits of one width, and one begins with 0        text, being codes such as 02134
    are dates that are also numbers, as 20240213          dates, if they show it; or else refused

The first chunk decides if all of its cells agree. Otherwise the sheet's census does.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

from ..data.cell_types import BOOL, DATE, NUMBER, TEXT
from .date_style import DateStyle
from .dialect import NO_DATES, type_flag
from .iso_dates import read_iso
from .parse_dates import are_number_like_dates, is_date
from .parse_numbers import are_floats, is_number
from .sheet import Sheet
from .values import MissingMarkers, is_gap, is_truth

# Of two kinds that have equally many cells, a column takes the earlier.
KINDS = (NUMBER, BOOL, DATE, TEXT)
# Two digits, as in 07, are more likely a month or an hour than a code.
CODE = re.compile(r"^0\d\d+\s*$", re.MULTILINE)
# A number, and then a word that has no digit, as in "900 cc", "5 km/h" or "199.65K".
WITH_SUFFIX = re.compile(
    r"\s*(?P<numeral>.*\d)(?P<space>\s*)(?P<suffix>[^\W\d_][^\s\d]*|°[CFK]?)\s*"
)
HALVES_OF_DAY = ("am", "pm", "a.m.", "p.m.")  # which are no units
# No cell longer than this is a number with a unit.
LONGEST_QUANTITY = 60
# Fewer different cells than this may all look like 202402 by chance.
FEWEST_NUMBER_LIKE = 3


class Verdict(NamedTuple):
    """What a column is to be read as."""

    kind: str | None
    suffix: str = ""  # the unit that follows each number
    doubt: str = ""  # why the column must be refused if it is used, as the fault of each cell


def split_suffix(cell: str, needs_space: bool) -> tuple[str, str] | None:
    """Return the number and the word of a cell such as "900 cc", or None for any other."""
    match = WITH_SUFFIX.fullmatch(cell) if len(cell) <= LONGEST_QUANTITY else None
    if match is None or (needs_space and not match["space"]) or not is_number(match["numeral"]):
        return None
    return match["numeral"], match["suffix"]


def are_codes(cells: Collection[str]) -> bool:
    """Say whether the cells are digits of one width, and one of them begins with a zero."""
    if not all(cell.strip().isdecimal() for cell in cells):
        return False
    return len({len(cell.strip()) for cell in cells}) == 1 and any(map(CODE.match, cells))


class TypeJudge:
    """Applies the rules to one column of a sheet."""

    def __init__(self, sheet: Sheet, place: int) -> None:
        self._sheet = sheet
        self._place = place
        # Whether the verdict has taken a cell such as 02134 into account.
        self.has_seen_codes = False
        self._date_format = sheet.dialect.date_format
        self._date_style = DateStyle(self._date_format)
        self._missing = MissingMarkers(sheet.dialect.missing)

    def verdict(self) -> Verdict:
        """Return what the column is."""
        cells = self._sheet.first.columns[self._place]
        options_apply = self._date_format or self._missing.texts
        if cells and not options_apply and read_iso(cells):
            return Verdict(DATE)
        if cells and not options_apply and are_floats(cells):
            verdict = self._of_numerals(cells)
            is_settled = verdict == Verdict(NUMBER)
        else:
            counts = Counter(cells)
            tally = self.tally(counts)
            verdict = self._by_tally(counts, tally)
            is_settled = len(tally) == 1 and (verdict.kind in tally and not verdict.suffix)
        self.has_seen_codes = not is_settled and any(map(CODE.match, cells))
        return verdict if is_settled else self.of(self._sheet.census(self._place))

    def of(self, counts: Mapping[str, int]) -> Verdict:
        """Return what a column of these cells is, given how often each occurs."""
        return self._by_tally(counts, self.tally(counts))

    def tally(self, counts: Mapping[str, int]) -> Counter[str]:
        """Return how many of the cells are of each kind. Gaps and dashes are of none."""
        kinds: Counter[str] = Counter()
        for cell, count in counts.items():
            if not self._is_gap(cell):
                kinds[self._kind_of(cell)] += count
        return kinds

    def _by_tally(self, counts: Mapping[str, int], tally: Counter[str]) -> Verdict:
        if not tally:
            return Verdict(None)
        commonest = max(KINDS, key=lambda kind: tally[kind])
        if commonest == NUMBER and not self._date_style.reads_durations():
            return self._of_numerals([c for c in counts if not self._is_gap(c) and is_number(c)])
        if commonest == TEXT:
            suffix = self.only_suffix(counts, needs_space=True)
            if suffix:
                return Verdict(NUMBER, suffix)
        return Verdict(commonest)

    def has_plain_numbers(self, cells: Collection[str], kind: str | None) -> bool:
        """Say whether later cells show that what was taken for codes, or for dates, is not so."""
        first = self._sheet.first.columns[self._place]
        numerals = [cell for cell in set(cells) if is_number(cell) and not self._is_gap(cell)]
        if kind == DATE:
            return self._date_format is None and not are_number_like_dates(numerals)
        earlier = [cell for cell in set(first) if not self._is_gap(cell)]
        return are_codes(earlier) and not are_codes(earlier + numerals)

    def only_suffix(self, counts: Mapping[str, int], needs_space: bool) -> str:
        """Return the unit that most of the cells have, or "" if they have none or several."""
        suffixes: Counter[str] = Counter()
        others = 0
        half = sum(counts.values()) / 2
        for cell, count in counts.items():
            if not self._is_gap(cell):
                parts = split_suffix(cell, needs_space)
                if parts is None or parts[1].lower() in HALVES_OF_DAY or is_date(cell):
                    others += count
                else:
                    suffixes[parts[1]] += count
            if others >= half or len(suffixes) > 1:
                return ""
        return next(iter(suffixes)) if sum(suffixes.values()) > others else ""

    def _of_numerals(self, cells: Collection[str]) -> Verdict:
        """Return the verdict on cells that all look like numbers, but may be dates or codes."""
        if self._date_format is None and are_number_like_dates(cells):
            distinct = {cell.strip() for cell in cells}
            if any("." in cell for cell in distinct):  # no number is written as 01.2024 is
                is_certain = any(cell.startswith("0") for cell in distinct)
                is_certain = is_certain or _are_years_first(distinct)
            else:
                is_certain = len(distinct) >= FEWEST_NUMBER_LIKE or len(min(distinct)) == 8
            if is_certain:
                return Verdict(DATE)
            name = self._sheet.names[self._place]
            remedy = f"{type_flag(name, NUMBER)}, or the same with date"
            return Verdict(NUMBER, doubt=f"may be a number or a month; give {remedy}")
        return Verdict(TEXT if are_codes(cells) else NUMBER)

    def _kind_of(self, cell: str) -> str:
        """Return the kind of one cell that is not a gap."""
        if self._date_style.reads_durations() and self._date_style.seconds(cell) is not None:
            return NUMBER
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
        return is_gap(cell) or cell.strip() == "-" or self._missing.match_cell(cell.strip())


def _are_years_first(cells: set[str]) -> bool:
    """Say whether cells such as 2024.02 are too many to be decimals that all end below .13."""
    return len(cells) >= FEWEST_NUMBER_LIKE and all(cell[4] == "." for cell in cells)
