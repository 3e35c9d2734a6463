"""Noticing the rows of a sheet that only sum up the others.

A *summary* is a row of totals, averages or other statistics. A *label* is a cell whose words say
that its row is one. As in `selection`, `k` is a column's position among the used columns.
"""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from ..data.cell_types import NUMBER
from ..data.cells import is_finite
from ..errors import InputError
from .dialect import flag
from .parse_numbers import is_number
from .selection import Selection, TypedChunk

# Words for a sum, in English and some other European languages.
SUM_WORDS = "(sub)?total[se]?|sum(me|ma)?|somme|gesamt(ergebnis|summe)?"
# A label that speaks of a total, such as "Total for May".
TOTAL = re.compile(rf"\b({SUM_WORDS})\b|^\W*(all|overall)\W*$", re.IGNORECASE)
# A label that says nothing else, such as "Grand total".
ONLY_TOTAL = re.compile(rf"\W*((grand )?({SUM_WORDS})|all|overall)\W*", re.IGNORECASE)
AVERAGE = re.compile(r"\b(average|avg|mean)\b", re.IGNORECASE)
# These count only straight below a total or an average, since nothing here can check them.
STATISTIC = re.compile(
    r"\W*(count|n|min(imum)?|max(imum)?|median|sd|std?\.? ?dev|std|var(iance)?)\W*", re.IGNORECASE
)
# One of these is in every label of a total or an average, and they are far quicker to look for.
CLUES = ("total", "sum", "somme", "gesamt", "all", "average", "avg", "mean")

# A spreadsheet adds up the full numbers and saves rounded ones, so a total may be a little off.
# Any total may be off by one part in this many, which is what adding floats loses.
FLOAT_PARTS = 10**12
# A labelled total may always be off by one part in this many. An unlabelled whole number, which
# shows no sign of having been rounded, is never off by more.
CLOSE_PARTS = 200
# No total is off by more than one part in this many, however few digits it shows.
ROUGH_PARTS = 50
# `_is_about` allows √n of the last digit for n roundings. A mean is rounded once, by half a digit
# at most, so it is given an n whose root is just over ½.
MEAN_ROUNDINGS = 0.3

# 1, 2, 3 adds up by chance, so a row with no label must be the sum of at least this many.
FEWEST_SUMMED = 3
# Only so many doubtful totals are remembered, to keep the message about them short.
MOST_DOUBTFUL = 10


class ChunkRow(NamedTuple):
    """One row of a chunk."""

    typed: TypedChunk
    row: int

    @property
    def line(self) -> int:
        """The row's line in the file."""
        return self.typed.lines[self.row]

    def number(self, k: int) -> float | None:
        """Return the row's number in a column of numbers, or None for a gap or a bad cell."""
        numbers = self.typed.numbers(k, self.row, self.row + 1)
        return numbers[0] if numbers else None

    def numbers(self, columns: list[int]) -> dict[int, float]:
        """Return the row's number in each of these columns of numbers where it has one, by k."""
        found = {k: self.number(k) for k in columns}
        return {k: number for k, number in found.items() if number is not None}


class ColumnSum(NamedTuple):
    """The sum of some numbers in a column, and how many they are."""

    total: float = 0
    terms: int = 0

    def plus(self, numbers: Sequence[float]) -> ColumnSum:
        """Return the sum with these numbers too."""
        terms = self.terms + len(numbers)
        try:
            return ColumnSum(self.total + sum(numbers), terms)
        except OverflowError:  # a float beside an int that is beyond any float
            return ColumnSum(math.inf, terms)

    def since(self, earlier: ColumnSum) -> ColumnSum:
        """Return the sum of the numbers that were added after the `earlier` sum was taken."""
        return ColumnSum(self.total - earlier.total, self.terms - earlier.terms)


class DoubtfulTotal(NamedTuple):
    """A row whose label speaks of a total, but which is not the sum of the rows above it."""

    line: int
    label: str


class TotalFinder:
    """Sums each used column of numbers as the chunks go by, to tell which rows are summaries.

    `target` is k for the column that the model predicts, if there is one.
    """

    def __init__(self, selection: Selection, target: int | None) -> None:
        self._selection = selection
        self._target = target
        self._sums = [ColumnSum() for _ in selection.used]  # of the rows so far, less summaries
        self._sums_at_summary = list(self._sums)  # as they stood at the latest summary
        self._summary_line = 0  # the line of the latest summary, or 0 before the first
        self._doubtful: list[DoubtfulTotal] = []
        self._doubtful_sum: float = 0  # of all the doubtful totals, in the checked column

    def labelled_summaries(self, typed: TypedChunk) -> set[int]:
        """Add a chunk to the sums, and return its rows that are labelled as summaries, and are so.

        A label is not enough, since Total is also a company, and Average a rating.
        """
        if not self._selection.number_columns():
            return set()
        summaries = set()
        start = 0  # the first row that is not in the sums yet
        for row, label in sorted(self._labels(typed).items()):
            self._add_rows(typed, start, row)
            start = row
            candidate = ChunkRow(typed, row)
            if self._is_summary(candidate, label):
                summaries.add(row)
                self._sums_at_summary = list(self._sums)
                self._summary_line = candidate.line
                start = row + 1
            elif TOTAL.search(label):
                self._record_doubt(candidate, label)
        self._add_rows(typed, start, len(typed.lines))
        return summaries

    def _labels(self, typed: TypedChunk) -> dict[int, str]:
        """Return the label of each row that has one. Of several in a row, the last counts.

        For speed, a column is searched only if it has words, and one of the CLUES is among them.
        """
        used = self._selection.used.values()
        wordless_places = set()
        if not typed.faults:
            wordless_places = {column.place for column in used if column.kind == NUMBER}
        # A label such as Max has no clue in it, and may continue the summaries of the last chunk.
        follows_summary = self._summary_line == typed.lines[0] - 1
        labels: dict[int, str] = {}
        for place, cells in enumerate(typed.chunk.columns):
            if place not in wordless_places and (follows_summary or _has_clue(cells)):
                found = set(filter(_is_label, set(cells)))
                labels.update((row, cell) for row, cell in enumerate(cells) if cell in found)
        return labels

    def _add_rows(self, typed: TypedChunk, start: int, stop: int) -> None:
        """Add the rows from `start` up to `stop` to the sums."""
        for k in self._selection.number_columns():
            self._sums[k] = self._sums[k].plus(typed.numbers(k, start, stop))

    def _checked_column(self) -> int:
        """Return k for the column that must bear out a Total: the target, or else the last one."""
        columns = self._selection.number_columns()
        if self._target is not None and self._target in columns:
            return self._target
        return columns[-1]

    def _is_summary(self, candidate: ChunkRow, label: str) -> bool:
        """Say whether a labelled row sums up all the rows above, or those since a summary."""
        if STATISTIC.fullmatch(label):
            return self._summary_line > 0 and candidate.line == self._summary_line + 1
        recent = [now.since(then) for now, then in zip(self._sums, self._sums_at_summary)]
        is_borne_out = self._holds_total if TOTAL.search(label) else self._holds_means
        return is_borne_out(candidate, self._sums) or is_borne_out(candidate, recent)

    def _holds_total(self, candidate: ChunkRow, sums: list[ColumnSum]) -> bool:
        """Say whether the row's number in the checked column is that column's sum, and not zero."""
        k = self._checked_column()
        number = candidate.number(k)
        if number is None or number == 0:
            return False
        return _is_about(number, sums[k].total, sums[k].terms, has_label=True)

    def _holds_means(self, candidate: ChunkRow, sums: list[ColumnSum]) -> bool:
        """Say whether the row has numbers, and each is the mean of two or more in its column."""
        numbers = candidate.numbers(self._selection.number_columns())
        for k, number in numbers.items():
            if sums[k].terms < 2:
                return False
            mean = sums[k].total / sums[k].terms
            if not _is_about(number, mean, MEAN_ROUNDINGS, has_label=True):
                return False
        return bool(numbers)

    def _record_doubt(self, candidate: ChunkRow, label: str) -> None:
        """Remember a total that does not add up. In a full list, it replaces the last one."""
        number = candidate.number(self._checked_column())
        if number:
            self._doubtful_sum += number
        if len(self._doubtful) == MOST_DOUBTFUL:
            self._doubtful.pop()
        self._doubtful.append(DoubtfulTotal(candidate.line, label))

    def is_sum_of_others(self, candidate: ChunkRow) -> bool:
        """Say whether a row is the sum of all the others, in every column where it has a number.

        Every chunk must have been added, so that the sums include the row itself.
        """
        numbers = candidate.numbers(self._selection.number_columns())
        if not any(numbers.values()):
            return False
        for k, number in numbers.items():
            total, terms = self._sums[k]
            if terms - 1 < FEWEST_SUMMED:
                return False
            if not _is_about(number, total - number, terms, has_label=False):
                return False
        return not self._adds_up_by_chance(candidate, list(numbers))

    def _adds_up_by_chance(self, candidate: ChunkRow, columns: list[int]) -> bool:
        """Say whether a row that adds up in these columns is plainly one more row of data.

        It is if its texts name a group that other rows are in. With no texts, it is if it sums only
        three rows and one of them is a zero.
        """
        typed, row = candidate
        text_columns = [cells for cells in typed.chunk.columns if not is_number(cells[row])]
        if text_columns:
            return _belongs_to_group(text_columns, row)
        # A zero adds nothing, so 0, 5, 10, 15 is no rarer than 1, 2, 3.
        return any(
            self._sums[k].terms - 1 == FEWEST_SUMMED and 0 in typed.columns[k] for k in columns
        )

    def require_no_doubt(self, end_lines: list[int]) -> None:
        """Raise if rows that are labelled as totals, but were kept as data, may well be totals.

        A lone one may if it is on one of the `end_lines` of the data, and Total is all that it
        says. Several may if they add up together.
        """
        lines = [str(doubtful.line) for doubtful in self._doubtful]
        if self._is_lone_total_at_an_end(end_lines):
            fault = f"line {lines[0]} is labelled as a total, but is not the sum of the other rows"
        elif self._doubtful_totals_add_up():
            fault = f"lines {', '.join(lines)} are labelled as totals, and seem to be"
        else:
            return
        remedy = flag("skip", " ".join(lines))
        raise InputError(f"{fault}. Give {remedy}, or if that is data, change the label")

    def _is_lone_total_at_an_end(self, end_lines: list[int]) -> bool:
        """Say whether the only doubtful total is on one of these lines, and says only Total."""
        if len(self._doubtful) != 1:
            return False
        [doubtful] = self._doubtful
        return doubtful.line in end_lines and ONLY_TOTAL.fullmatch(doubtful.label) is not None

    def _doubtful_totals_add_up(self) -> bool:
        """Say whether several doubtful totals together sum up the other rows.

        Subtotals add up to the sum of the other rows, and with a grand total to twice that sum.
        """
        if len(self._doubtful) < 2:
            return False
        others = self._sums[self._checked_column()].total - self._doubtful_sum
        if others == 0:
            return False
        return any(
            _is_about(self._doubtful_sum, expected, roundings=1, has_label=True)
            for expected in (others, 2 * others)
        )


def refuse_footer(typed: TypedChunk, rows: list[int], are_all_rows: bool) -> None:
    """Raise if the last rows of data end in a *footer*, a run such as Min, Max and Average.

    If the run is all that the file has, then it is the data.
    """
    for cells in typed.chunk.columns:
        length = _footer_length(cells, rows)
        is_whole_table = are_all_rows and length == len(rows)
        if length > 1 and not is_whole_table:
            line = typed.lines[rows[-length]]
            raise InputError(
                f"the lines from {line} on are labelled as statistics of the others. Give"
                f" {flag('skip', f'{line}-')}, or if they are data, change their labels"
            )


def _footer_length(cells: Sequence[str], rows: list[int]) -> int:
    """Return how many of the last rows name a statistic. A name that repeats is a group's."""
    length = 0
    for row in reversed(rows):
        cell = cells[row]
        names_statistic = STATISTIC.fullmatch(cell) or AVERAGE.fullmatch(cell.strip())
        if not names_statistic or cells.count(cell) > 1:
            break
        length += 1
    return length


def _belongs_to_group(text_columns: list[Sequence[str]], row: int) -> bool:
    """Say whether other rows share each of this row's texts, and some column has several groups."""
    is_shared = all(cells[row].strip() and cells.count(cells[row]) > 1 for cells in text_columns)
    return is_shared and any(len(set(cells) - {""}) > 1 for cells in text_columns)


def _has_clue(cells: Sequence[str]) -> bool:
    """Say quickly whether a column could hold the label of a total or an average."""
    text = "".join(cells).lower()
    return any(clue in text for clue in CLUES)


def _is_label(cell: str) -> bool:
    """Say whether a cell speaks of a total, an average or some other statistic."""
    return bool(TOTAL.search(cell) or AVERAGE.search(cell) or STATISTIC.fullmatch(cell))


def _is_about(shown: float, expected: float, roundings: float, has_label: bool) -> bool:
    """Say whether a number in the file is the expected one, but for rounding.

    A very small relative error always passes, and a large one never does. In between, the
    square-root rule decides: n roundings add up to well within √n units of the last digit shown.
    """
    if not is_finite(expected):
        return False
    size = abs(Fraction(shown))
    error = abs(Fraction(shown) - Fraction(expected))
    decimals = _decimal_places(shown)
    always_allowed = size / (CLOSE_PARTS if has_label else FLOAT_PARTS)
    most_allowed = size / (ROUGH_PARTS if has_label or decimals > 0 else CLOSE_PARTS)
    if error <= always_allowed:
        return True
    if error > most_allowed:
        return False
    last_digit = 10.0**-decimals
    return error <= math.sqrt(roundings) * last_digit


def _decimal_places(number: float) -> int:
    """Return how many digits follow the number's point, not counting zeros at the end."""
    exponent = Decimal(str(number)).normalize().as_tuple().exponent  # so that 1.5e-07 has 8
    return max(-int(exponent), 0)
