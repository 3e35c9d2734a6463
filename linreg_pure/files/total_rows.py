"""The rules for rows that only sum up the others.

A *summary* is a row of totals or averages. A *label* is a cell whose words say that its row is one.
A label that its column repeats is only a *level*, such as a rating of Average. As in `selection`,
`k` is a column's position among the used columns.

    rule                      the row                                                  verdict
    `_is_summary`             has a label, and is the sum or mean of three or more     left out
    `_is_subtotal`            has a label, and is the sum of the rows since the last   left out
    `_unproved_summaries`     was left out, but the rest of the file casts doubt       refused
    `_group_ends`             has a level, but each that has it sums up its group      refused
    `_partial_totals`         has a label, and adds up in some columns but not all     refused
    `_totals_above_groups`    has a label, and with others like it adds up to the rest refused
    `_footer`                 is among the last, which name statistics such as Max     refused
    `_labelled_end`           is the first or last, has a label, and does not add up   refused
    `_end_that_adds_up`       is the first or last, has no label, and adds up          refused

Every other row is data, and so is any row that the caller says to keep.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from itertools import compress, count
from typing import NamedTuple, cast

from ..data.cell_types import DATE, NUMBER
from ..errors import InputError
from ..text_table import numbered
from .dialect import flag
from .group_totals import GroupEnds
from .labels import BARE_TOTAL, ONLY_TOTAL, Label, has_clue, is_label, names_statistic
from .rounding import ColumnSum
from .selection import Selection, TypedChunk
from .values import is_value

# 1, 2, 3 adds up by chance, so a lone total must be the sum of at least this many.
FEWEST_SUMMED = 3
# If more than this share of a column's first cells have such words, they are the rows' own names.
MOST_LABELLED = 3 / 4
CELLS_GLANCED_AT = 32
# A footer has at most this many rows.
LONGEST_FOOTER = 12


class ChunkRow(NamedTuple):
    """One row of a chunk."""

    typed: TypedChunk
    row: int

    @property
    def line(self) -> int:
        """The row's line in the file."""
        return self.typed.lines[self.row]

    def cells(self) -> list[str]:
        """Return the text of the row, in every column."""
        return [cells[self.row] for cells in self.typed.chunk.columns]

    def numbers(self, columns: list[int]) -> dict[int, float]:
        """Return the row's number in each of these columns of numbers where it has one, by k."""
        found = {k: self.typed.numbers(k, self.row, self.row + 1) for k in columns}
        return {k: numbers[0] for k, numbers in found.items() if numbers}


class Summary(NamedTuple):
    """A row that has been left out. It `stands_alone` if it needs no others to bear it out."""

    line: int
    label: Label
    stands_alone: bool


class Doubt(NamedTuple):
    """Some lines that may be summaries or data, and the words that follow their numbers."""

    lines: list[int]
    reason: str
    runs_to_end: bool = False  # whether all that follows the first line shares the doubt


class TotalFinder:
    """Sums each used column of numbers as the chunks go by, to tell which rows are summaries."""

    def __init__(self, selection: Selection) -> None:
        self._selection = selection
        self._sheet = selection.sheet
        self.sums = [ColumnSum() for _ in selection.used]  # of the rows so far, less summaries
        self._sums_at_summary = list(self.sums)  # as they stood at the latest summary
        self.has_met_label = False
        self._summaries: list[Summary] = []
        self._labels_of_data: set[Label] = set()
        # The rows of data that are labelled as totals: their lines, and their sums.
        self._kept_total_lines: list[int] = []
        self._kept_totals = list(self.sums)
        self._partial_lines: list[int] = []
        self._groups: dict[Label, GroupEnds] = {}
        self._label_tests: dict[int, Callable[[str], object]] = {}  # by place
        self._first: ChunkRow | None = None  # of the rows of data that have a number
        self._last: deque[ChunkRow] = deque(maxlen=LONGEST_FOOTER)  # likewise

    # As the chunks go by

    def summaries_in(self, typed: TypedChunk, headers: set[int]) -> set[int]:
        """Add a chunk to the sums, and return its rows that are summaries. `headers` are not."""
        columns = self._selection.number_columns()
        if not columns:
            return set()
        summaries = set()
        start = 0  # the first row that is not in the sums yet
        kept_totals = []
        for row, label in sorted(self._labels(typed).items()):
            self.has_met_label = True
            line = typed.lines[row]
            if row in headers or self._sheet.dialect.keeps(line):
                continue
            if label in self._groups or label not in self._labels_of_data:
                self._add_rows(typed, start, row)
                start = row
                numbers = ChunkRow(typed, row).numbers(columns)
                if label not in self._groups and self._take_as_summary(line, numbers, label):
                    summaries.add(row)
                    start = row + 1
                    continue
                self._labels_of_data.add(label)
                if self._ends_a_group(line, numbers, label):
                    start = row + 1  # it stays among the data, but out of the sums
                    continue
            elif self._is_level(label):
                continue
            if label.is_total():
                kept_totals.append(row)
        self._add_rows(typed, start, len(typed.lines))
        if kept_totals:
            self._add_kept_totals(typed, kept_totals)
        return summaries

    def _ends_a_group(self, line: int, numbers: dict[int, float], label: Label) -> bool:
        """Say whether a level's rows have all summed up their groups, and so are to be doubted."""
        ends = self._groups.pop(label, None) or GroupEnds(label.is_total(), len(self.sums))
        if ends.add(line, numbers, self.sums) and self._repeats(label):
            self._groups[label] = ends
            return True
        ends.rows.pop(line, None)
        for earlier in ends.rows.values():  # which added up only by chance
            for k, number in earlier.items():
                self.sums[k] = self.sums[k].plus([number])
        return False

    def _add_kept_totals(self, typed: TypedChunk, rows: list[int]) -> None:
        """Add up, apart, the rows that are labelled as totals but have been taken as data."""
        self._kept_total_lines += [typed.lines[row] for row in rows]
        for k in self._selection.number_columns():
            numbers = cast("list[float | None]", typed.columns[k])
            present = [number for row in rows if (number := numbers[row]) is not None]
            self._kept_totals[k] = self._kept_totals[k].plus(present)

    def _take_as_summary(self, line: int, numbers: dict[int, float], label: Label) -> bool:
        """Record a labelled row if it is a summary of the rows in the sums, and say if it is."""
        stands_alone = self._is_summary(numbers, label)
        if not (stands_alone or self._is_subtotal(numbers, label)):
            if label.is_total() and self._adds_up_in_part(numbers) and not self._repeats(label):
                self._partial_lines.append(line)
            return False
        self._summaries.append(Summary(line, label, stands_alone and label.is_total()))
        if label.is_total():
            self._sums_at_summary = list(self.sums)
        return True

    def note_data(self, typed: TypedChunk, left_out: set[int]) -> None:
        """Remember the first and the last rows of data that have a number."""
        columns = self._selection.number_columns()

        def outermost(rows: Sequence[int], most: int) -> list[ChunkRow]:
            found: list[ChunkRow] = []
            for row in rows:
                if row not in left_out and any(typed.columns[k][row] is not None for k in columns):
                    found.append(ChunkRow(typed, row))
                    if len(found) == most:
                        break
            return found

        rows = range(len(typed.lines) if columns else 0)
        if self._first is None:
            self._first = next(iter(outermost(rows, 1)), None)
        self._last.extend(reversed(outermost(rows[::-1], LONGEST_FOOTER)))

    def _labels(self, typed: TypedChunk) -> dict[int, Label]:
        """Return the label of each row that has one. Of several in a row, the last counts.

        For speed, a column is searched only if it has words, and `has_clue`.
        """
        used = self._selection.used.values()
        wordless_places = set()
        if not typed.faults:
            wordless_places = {column.place for column in used if column.kind in (NUMBER, DATE)}
        labels: dict[int, Label] = {}
        for place, cells in enumerate(typed.chunk.columns):
            if place not in wordless_places and has_clue(cells):
                texts = filter(self._label_test(place), set(cells))
                found = {text for text in texts if not self._is_level(Label(place, text))}
                for row in compress(count(), map(found.__contains__, cells)):
                    labels[row] = Label(place, cells[row])
        return labels

    def _label_test(self, place: int) -> Callable[[str], object]:
        """Return a column's test for a label, which is strict if most cells speak of totals."""
        if place not in self._label_tests:
            cells = self._sheet.first.columns[place][:CELLS_GLANCED_AT]
            if len(cells) < CELLS_GLANCED_AT:
                cells = list(self._sheet.census(place).elements())
            are_names = sum(map(is_label, cells)) > MOST_LABELLED * len(cells)
            self._label_tests[place] = ONLY_TOTAL.fullmatch if are_names else is_label
        return self._label_tests[place]

    def _add_rows(self, typed: TypedChunk, start: int, stop: int) -> None:
        """Add the rows from `start` up to `stop` to the sums."""
        for k in self._selection.number_columns():
            self.sums[k] = self.sums[k].plus(typed.numbers(k, start, stop))

    def _recent(self) -> list[ColumnSum]:
        """Return the sums of the rows since the latest total."""
        return [now.less(then) for now, then in zip(self.sums, self._sums_at_summary)]

    def _is_level(self, label: Label) -> bool:
        """Say whether a row of data has had this label, and it says more than Total."""
        if label in self._groups:  # which is still to be seen
            return False
        return label in self._labels_of_data and not ONLY_TOTAL.fullmatch(label.text)

    def _repeats(self, label: Label) -> bool:
        """Say whether the label's column has it more than once, above or below."""
        if self._sheet.first.columns[label.place].count(label.text) > 1:  # which spares a census
            return True
        return self._sheet.census(label.place)[label.text] > 1

    def _is_summary(self, numbers: dict[int, float], label: Label) -> bool:
        """Say whether a row sums up three or more: all those above, or those since a total."""
        for sums in (self.sums, self._recent()):
            if not numbers or any(sums[k].terms < FEWEST_SUMMED for k in numbers):
                continue
            if label.is_total():
                adds_up = _are_totals(numbers, sums, has_label=True)
            else:
                adds_up = all(sums[k].has_mean(number) for k, number in numbers.items())
            if adds_up:
                return not self._repeats(label)
        return False

    def _is_subtotal(self, numbers: dict[int, float], label: Label) -> bool:
        """Say whether a row is the sum of those since the last total, or of all the subtotals."""
        if not label.is_total():
            return False
        recent = self._recent()
        fewest = 1 if self._summaries else 2  # a first row that is merely repeated shows nothing
        if all(recent[k].terms >= fewest for k in numbers):
            adds_up = _are_totals(numbers, recent, has_label=True)
        else:
            adds_up = bool(self._summaries) and _are_totals(numbers, self.sums, has_label=True)
        return adds_up and (bool(ONLY_TOTAL.fullmatch(label.text)) or not self._repeats(label))

    def _adds_up_in_part(self, numbers: dict[int, float]) -> bool:
        """Say whether any of a row's numbers is the sum of three or more above it."""
        for sums in (self.sums, self._recent()):
            for k, number in numbers.items():
                if number and sums[k].terms >= FEWEST_SUMMED and sums[k].is_about(number, True):
                    return True
        return False

    # At the end of the file

    def require_no_doubt(self) -> None:
        """Refuse rows that may be either summaries or data."""
        ends = [] if self._first is None else [self._last[-1], self._first]
        doubts = [self._footer(), self._unproved_summaries()]
        doubts += [self._group_ends(), self._totals_above_groups(), self._partial_totals()]
        doubts += map(self._labelled_end, ends)
        doubts += map(self._end_that_adds_up, ends)
        for doubt in filter(None, doubts):
            lines = [line for line in doubt.lines if not self._sheet.dialect.keeps(line)]
            if lines:
                spans = f"{lines[0]}-" if doubt.runs_to_end else " ".join(map(str, lines))
                subject = numbered("line", lines)
                raise InputError(
                    f"{'each of ' if len(lines) > 1 else ''}{subject} {doubt.reason}. To leave that"
                    f" out, give {flag('skip', spans)}; if it is data, --keep {spans}"
                )

    def _unproved_summaries(self) -> Doubt | None:
        """Doubt subtotals and averages with data below them, and a label that proved a level.

        A subtotal of only two rows needs another to bear it out.
        """
        if not self._summaries:
            return None
        ends_the_data = not self._last or self._last[-1].line < self._summaries[-1].line
        is_alone = len(self._summaries) == 1 and self._summaries[0].label.is_total()
        lines = []
        for summary in self._summaries:
            is_borne_out = summary.stands_alone or (ends_the_data and not is_alone)
            if not is_borne_out or summary.label in self._labels_of_data:
                lines.append(summary.line)
        if any(summary.label in self._labels_of_data for summary in self._summaries):
            lines = sorted(lines + self._kept_total_lines)
            return Doubt(lines, "is labelled as a total, but only some of them add up")
        return Doubt(lines, "is labelled as a summary and adds up, but may do so by chance")

    def _group_ends(self) -> Doubt:
        """Doubt the rows of a level that has summed up a group every time."""
        lines = sorted(line for ends in self._groups.values() for line in ends.rows)
        return Doubt(lines, "is labelled as a summary, and sums up the group above it")

    def _partial_totals(self) -> Doubt:
        """Doubt labelled rows that add up in only some of the used columns."""
        return Doubt(
            self._partial_lines, "is labelled as a total, but adds up in only some columns"
        )

    def _totals_above_groups(self) -> Doubt | None:
        """Doubt labelled rows that together equal the rest or, with a grand total, twice that."""
        for k in self._selection.number_columns():
            labelled = self._kept_totals[k]
            rest = self.sums[k].less(labelled)
            if labelled.total and rest.terms > labelled.terms > 1:
                if rest.is_about(labelled.total, True) or rest.is_about(labelled.total / 2, True):
                    reason = "is labelled as a total, and together they add up to the other rows"
                    return Doubt(self._kept_total_lines, reason)
        return None

    def _footer(self) -> Doubt | None:
        """Doubt last rows that name statistics: two or more, or any straight below a summary.

        If they are all the rows there are, they are the data.
        """
        lines: list[int] = []
        for end in reversed(self._last):
            names = [Label(*each) for each in enumerate(end.cells()) if names_statistic(each[1])]
            if all(map(self._repeats, names)):
                break
            lines.insert(0, end.line)
        if not lines or (self._first is not None and lines[0] == self._first.line):
            return None
        follows_summary = bool(self._summaries) and self._summaries[-1].line == lines[0] - 1
        if len(lines) == 1 and not follows_summary:
            return None
        return Doubt(lines, "is labelled as a statistic", runs_to_end=True)

    def _labelled_end(self, end: ChunkRow) -> Doubt | None:
        """Doubt a first or last row whose label is not a level, or is the bare word Total."""
        for place, text in enumerate(end.cells()):
            label = Label(place, text)
            if BARE_TOTAL.fullmatch(text) and self._repeats(label):
                return Doubt(self._kept_total_lines, "is labelled as a total, but does not add up")
            if is_label(text) and self._label_test(place)(text) and not self._repeats(label):
                kind = "a total" if label.is_total() else "an average"
                return Doubt(
                    [end.line],
                    f"is labelled as {kind}, but is not that of three or more rows above",
                )
        return None

    def _end_that_adds_up(self, end: ChunkRow) -> Doubt | None:
        """Doubt a first or last row that is the sum of the others.

        With a name or a blank beside its numbers, it may be so to their rounding, and may have some
        means. With neither it must be so exactly, since the top of a calibration is often near
        that.
        """
        numbers = end.numbers(self._selection.number_columns())
        others = list(self.sums)
        for k, number in numbers.items():
            others[k] = self.sums[k].less(ColumnSum().plus([number]))
        if any(others[k].terms < FEWEST_SUMMED for k in numbers):
            return None
        if not _are_totals(numbers, others, has_label=False):
            return None
        names = [Label(*each) for each in enumerate(end.cells()) if self._is_name(*each)]
        if names and self._are_levels(names):
            return None
        if not names:
            for k, number in numbers.items():
                is_chance = number and others[k].nonzero < FEWEST_SUMMED  # as with 0, 5, 10, 15
                if is_chance or not others[k].is_exactly(number):
                    return None
        return Doubt([end.line], "is the sum of the other rows")

    def _is_name(self, place: int, cell: str) -> bool:
        """Say whether a cell is words, or a blank in a column that no model uses as numbers."""
        if cell.strip():
            return not is_value(cell)
        used = self._selection.used.values()
        is_numeric = any(column.place == place and column.kind == NUMBER for column in used)
        return not is_numeric and any(self._sheet.first.columns[place])

    def _are_levels(self, names: list[Label]) -> bool:
        """Say whether other rows share each of these names, and some column has several levels."""
        are_shared = all(name.text.strip() and self._repeats(name) for name in names)
        return are_shared and any(len(self._sheet.census(name.place)) > 1 for name in names)


def _are_totals(numbers: dict[int, float], sums: list[ColumnSum], has_label: bool) -> bool:
    """Say whether each number is its column's sum or mean, and one is a sum other than zero.

    A row of totals often has the mean of a column, such as a price, whose sum would mean nothing.
    """
    has_sum = False
    for k, number in numbers.items():
        if sums[k].is_about(number, has_label):
            has_sum = has_sum or number != 0
        elif not sums[k].has_mean(number):
            return False
    return has_sum
