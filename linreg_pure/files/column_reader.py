"""One column of a sheet: the values of its cells, as the kind that `column_types` gives it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from datetime import time
from typing import NamedTuple

from ..data.cell_types import BOOL, DATE, NUMBER, TEXT
from ..errors import InputError
from ..runtime import composed
from .bad_cell import WRONG_TYPE, BadCell
from .column_types import CODE, TypeJudge, Verdict, split_suffix
from .date_style import MINUTES_FLAG, DateStyle
from .dialect import type_flag
from .parse_numbers import ACCOUNTING_ZERO, DOUBTFUL_DASH, Number, NumberStyle, Quantity, is_number
from .sheet import Sheet
from .values import TRUTH, MissingMarkers, Value, is_gap, is_truth

# None and null may well be the names of groups, so fewer things are gaps among text.
TEXT_GAPS = frozenset(["", "NA", "N/A", "#N/A"])


class ColumnValues(NamedTuple):
    """What some cells of a column were read as."""

    values: list[Value]  # None for a gap or a bad cell
    faults: dict[int, str]  # what is wrong with each bad cell, by its row


class ColumnReader:
    """Turns the cells of one column into values, a chunk of rows at a time.

    `place` is the column's position in the sheet, from 0. Its `kind` is the one that the caller
    gave in `types`, or else the one that its use requires, or else the one that its cells show.
    """

    def __init__(
        self, sheet: Sheet, place: int, number_style: NumberStyle, required: str | None = None
    ) -> None:
        self.name = sheet.names[place]
        self.place = place
        self.judge = TypeJudge(sheet, place)
        self.is_typed = place in sheet.types  # whether the caller gave its kind
        self._sheet = sheet
        self._number_style = number_style
        self._date_format = sheet.dialect.date_format
        self._date_style = DateStyle(self._date_format)
        self._missing = MissingMarkers(sheet.dialect.missing)
        self._units: set[str] = set()  # of the numbers so far, with "" for a bare number
        self._example = ""  # a date's cell and its value, for the note
        self._word_gap = ""  # a cell such as None, if one was taken for a gap while it had no kind

        kind = required or sheet.types.get(place)
        self._adopt(self.judge.verdict() if kind is None else self._as_given(kind))
        # A guess at the kind is checked as the rows go by, but the caller's word is not.
        self._widths: set[int] | None = None  # of the cells so far, while they might be codes
        if kind is None and not self.judge.has_seen_codes:
            self._widths = set()
        self.may_pass_midnight = kind is not None  # whether times that do so are in no doubt
        self.spellings: dict[Number, str] | None = None  # of each number, if those are levels

    def _as_given(self, kind: str) -> Verdict:
        """Return the verdict for a given kind. The caller's word allows a unit with no space."""
        if kind != NUMBER or self.judge.verdict().kind not in (TEXT, NUMBER):
            return Verdict(kind)
        counts = Counter(self._sheet.first.columns[self.place])
        return Verdict(NUMBER, self.judge.only_suffix(counts, needs_space=not self.is_typed))

    def _adopt(self, verdict: Verdict) -> None:
        self.kind = verdict.kind
        self.suffix = verdict.suffix
        self._doubt = verdict.doubt

    def use_as_levels(self) -> None:
        """Read the column as categories: text if it has any words, as in 1, 2, "3 or more"."""
        self.may_pass_midnight = True
        self._widths = None
        if self.is_typed or self.kind == TEXT:
            return
        has_words = self.judge.tally(Counter(self._sheet.first.columns[self.place]))[TEXT] > 0
        if has_words or self.suffix or self._doubt:
            self._adopt(Verdict(TEXT))
        elif self.kind == NUMBER:
            self.spellings = {}

    def habits(self) -> list[object]:
        """Return all that reading has taught it, apart from the `spellings` of levels."""
        widths = None if self._widths is None else set(self._widths)
        learned = [self.kind, self.suffix, self._doubt, self._example, self._word_gap]
        return [*learned, set(self._units), widths, self._date_style.habits()]

    def note(self) -> str:
        """Return a sentence that says how the cells were converted, or "" if that is plain."""
        if self.suffix:
            return f"Read {self.name} as numbers, in {self.suffix}"
        return f"Read {self.name} as {self._example}" if self._example else ""

    def without_suffix(self, cells: Sequence[str]) -> Sequence[str]:
        """Return the cells, less the column's unit."""
        if not self.suffix:
            return cells
        return [cell.strip().removesuffix(self.suffix) for cell in cells]

    def _is_gap(self, cell: str) -> bool:
        """Say whether a cell is a gap, given the column's type and the caller's markers."""
        text = cell.strip()
        if self._missing.texts and self._missing.match_cell(text):
            return True
        if self.kind == TEXT:
            return text in TEXT_GAPS
        return is_gap(cell)

    def read_quickly(self, cells: Sequence[str]) -> Sequence[Value] | None:
        """Return the values if all are plain numbers or usual dates, or None if they need `read`.

        A column that has had only gaps so far takes its type from these cells.
        """
        if self.kind is None:
            self._take_kind_from(cells)
        if self.kind == NUMBER and not (self.suffix or self._doubt):
            return self._read_plain_numbers(cells)
        if self.kind == DATE and not self._missing.texts:
            if self._date_style.is_unsettled():
                self._settle_date_order(cells)
            dates = self._date_style.read_plain(cells)
            if dates and not self._example:
                self._keep_example(cells[0], dates[0])
            return dates
        return None

    def _take_kind_from(self, cells: Sequence[str]) -> None:
        """Judge a column that a pipe has so far shown only gaps of, some of which may be words."""
        self._adopt(self.judge.of(Counter(cells)))
        if self.kind is None:
            words = {cell.strip() for cell in cells} - TEXT_GAPS - self._missing.texts
            self._word_gap = self._word_gap or min(words, default="")
        elif self.kind == TEXT and self._word_gap:
            raise InputError(
                f"the column {self.name!r} has turned out to be text, so {self._word_gap!r} above"
                f" may be no gap; give {type_flag(self.name, TEXT)}"
            )

    def _keep_example(self, cell: str, value: Value) -> None:
        """Word the note on a column of dates, unless they are written in ISO's order."""
        text = cell.strip()
        if isinstance(value, time):
            self._example = f"times of day: {text} is {value}"
            if text.count(":") == 1 and self._date_format is None:
                self._example += f". If it is minutes and seconds, give {MINUTES_FLAG}"
        elif not str(value).startswith(text.replace("T", " ")[:10]):
            self._example = f"dates: {text} is {value}"

    def _read_plain_numbers(self, cells: Sequence[str]) -> list[Number] | None:
        """Return the cells' numbers, or None if a rule of `_read_number` may apply to one."""
        numbers = self._number_style.read_plain(cells)
        if not numbers or "%" in self._units:
            return None
        are_integers = type(numbers[0]) is int
        if self._may_be_codes(cells, are_integers):
            return None
        if self._missing.match_any(numbers):
            return None
        if self.spellings is not None:
            texts = list(map(str.strip, cells))
            if list(map(self.spellings.setdefault, numbers, texts)) != texts:
                return None
        self._units.add("")
        return numbers

    def _may_be_codes(self, cells: Sequence[str], are_integers: bool) -> bool:
        """Say whether a code has come, after numbers that have all had its width."""
        if self._widths is None:
            return False
        self._widths.update(map(len, cells))
        if len(self._widths) > 1 or not are_integers:
            self._widths = None
            return False
        return CODE.search("\n".join(cells)) is not None

    def read(self, cells: Sequence[str]) -> ColumnValues:
        """Return the cells' values and faults. A cell that repeats is read only once."""
        distinct = [cell for cell in dict.fromkeys(cells) if not self._is_gap(cell)]
        value_of: dict[str, Value] = {}
        fault_of: dict[str, str] = {}
        if quick_values := self.read_quickly(distinct):
            value_of = dict(zip(distinct, quick_values))
        else:
            if self.kind == DATE and self._date_style.is_unsettled():
                self._settle_date_order(distinct)
            read_cell = self._cell_reader()
            for cell in distinct:
                try:
                    value_of[cell] = read_cell(cell)
                except BadCell as bad:
                    fault_of[cell] = str(bad)
        if self.kind == DATE and value_of and not self._example:
            self._keep_example(*next(iter(value_of.items())))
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
        return _read_text

    def _read_number(self, cell: str) -> Number | None:
        """Return a cell's number, or None if the caller says that the number marks a gap."""
        if self._doubt:
            raise BadCell(self._doubt)
        if self._widths == {len(cell)} and CODE.match(cell):
            remedy = f"{type_flag(self.name, NUMBER)}, or the same with text"
            raise BadCell(f"looks like a code, but the cells above it are numbers; give {remedy}")
        seconds = self._date_style.seconds(cell)
        if seconds is not None:
            self._example = self._example or f"seconds: {cell.strip()} is {seconds}"
            return seconds
        quantity = self._number_style.read(self._numeral(cell))
        if self.spellings is not None:
            self._require_one_spelling(cell.strip(), quantity.number, self.spellings)
        self._admit_unit(quantity)
        if self._missing.match_any([quantity.number]):
            return None
        return quantity.number

    def _numeral(self, cell: str) -> str:
        """Return a cell less the column's unit, which it must have unless it is a bare zero."""
        parts = split_suffix(cell, needs_space=False)
        if parts is not None and parts[1] == self.suffix:
            return parts[0]
        if self.suffix and cell.strip() != "0" and (parts is not None or is_number(cell)):
            raise BadCell(
                f"is not in {self.suffix}, as others are. Put the column in one unit, or for"
                f" categories give {type_flag(self.name, TEXT)}"
            )
        return cell

    def _require_one_spelling(self, text: str, number: Number, seen: dict[Number, str]) -> None:
        """Refuse a level that is an earlier one as a number, but not as text, as 1.10 is 1.1."""
        earlier = seen.setdefault(number, text)
        if earlier != text:
            raise BadCell(
                f"is the same number as {earlier!r}. If they are two levels, give"
                f" {type_flag(self.name, TEXT)}; if one, the same with number"
            )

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

    def _settle_date_order(self, cells: Sequence[str]) -> None:
        """Learn the order of day, month and year, from these cells or else from later ones."""
        style = self._date_style
        style.learn(cells)
        if style.is_unsettled() and style.has_orders() and self._sheet.rereadable:
            for chunk in self._sheet.again():
                style.learn(chunk.columns[self.place])
                if not style.is_unsettled():
                    break
            style.has_seen_all = True


def _read_text(cell: str) -> str:
    """Return a cell's text. An accented letter is made one character, however it was written."""
    return composed(cell.strip())


def _read_truth(cell: str) -> bool:
    """Return the value of "true" or "false", or raise BadCell."""
    if not is_truth(cell):
        raise BadCell(WRONG_TYPE)
    return TRUTH[cell.strip().lower()]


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
