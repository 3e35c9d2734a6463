"""Finding a file's delimiter, by splitting its *head*, or first lines, with each candidate."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..errors import InputError
from .dialect import WHITESPACE, flag
from .parse_numbers import are_floats
from .values import is_gap, is_value

if TYPE_CHECKING:
    from _csv import Reader

# In order of preference. The comma is last, since it may be part of a number.
DELIMITERS = ("\t", ";", ",")
# A first line such as sep=; is how Excel is told the delimiter.
SEP_LINE = re.compile(r'"?sep=(.)"?\s*')
# Only so many cells of a line are judged, which keeps a very wide file quick.
JUDGED_CELLS = 40


def csv_reader(lines: Iterable[str], delimiter: str, strict: bool = False) -> Reader:
    """Return a `csv.reader` that drops the spaces before a cell, and understands WHITESPACE."""
    if delimiter == WHITESPACE:
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    character = delimiter_character(delimiter)
    return csv.reader(lines, delimiter=character, skipinitialspace=True, strict=strict)


def delimiter_character(delimiter: str) -> str:
    """Return the one character that parts cells, which for WHITESPACE is a space."""
    return " " if delimiter == WHITESPACE else delimiter


class SplitLine:
    """A line of the head that is not blank, split into cells.

    It runs from line number `first` to `last`, which differ if a quoted cell holds a line break.
    `value_places` are the positions of the cells that are numbers, dates, or true or false.
    """

    def __init__(self, cells: list[str], first: int, last: int, follows_blank: bool) -> None:
        self.cells = cells
        self.first = first
        self.last = last
        self.follows_blank = follows_blank
        judged = cells[:JUDGED_CELLS]
        if are_floats(judged):
            self.value_places = set(range(len(judged)))
        else:
            self.value_places = {place for place, cell in enumerate(judged) if is_value(cell)}

    def word_places(self, width: int) -> set[int]:
        """Return the positions, among the first `width`, that hold neither a value nor a gap."""
        judged = self.cells[: min(width, JUDGED_CELLS)]
        others = set(range(len(judged))) - self.value_places
        return {place for place in others if not is_gap(judged[place])}


def split_lines(head: list[str], delimiter: str) -> list[SplitLine]:
    """Return the lines that are not blank, split by this delimiter."""
    lines = []
    reader = csv_reader(head, delimiter)
    first = 1
    follows_blank = False
    for cells in reader:
        is_blank = not any(map(str.strip, cells))
        if not is_blank:
            lines.append(SplitLine(cells, first, reader.line_num, follows_blank))
        first = reader.line_num + 1
        follows_blank = is_blank
    return lines


def stated_delimiter(head: list[str]) -> str | None:
    """Return the delimiter that a first line such as sep=; states, or None if there is none."""
    if head and (match := SEP_LINE.fullmatch(head[0])):
        return match[1]
    return None


def candidate_delimiters(head: list[str]) -> list[str]:
    """Return the usual delimiters that occur in the head, or a comma if none does."""
    text = "".join(head)
    present = [delimiter for delimiter in DELIMITERS if delimiter in text]
    return present if present else [","]


def best_delimiter(splits: dict[str, list[SplitLine]]) -> str:
    """Return the delimiter that yields most values, and in a tie the one that splits most lines."""

    def rating(delimiter: str) -> tuple[int, int]:
        lines = splits[delimiter]
        return _count_values(lines), sum(len(line.cells) > 1 for line in lines)

    return max(splits, key=rating)


def _count_values(lines: list[SplitLine]) -> int:
    """Return how many of the lines' cells are values."""
    return sum(len(line.value_places) for line in lines)


def refuse_aligned_columns(head: list[str], lines: list[SplitLine]) -> None:
    """Raise if runs of whitespace split the head better than the delimiter that gave `lines`."""
    if not _is_poorly_split(head, lines):
        return
    start = len(lines) // 4  # which is below any short title
    delimited = lines[start:]
    spaced = split_lines(head, WHITESPACE)[start:]
    widths = {len(line.cells) for line in spaced}
    last_values = {max(line.value_places, default=None) for line in spaced}  # before any remark
    is_rectangular = len(widths) == 1 or (len(last_values) == 1 and None not in last_values)
    yields_more_values = _count_values(spaced) > _count_values(delimited)
    if is_rectangular and (yields_more_values or _has_doubled_delimiters(delimited)):
        remedy = flag("delimiter", WHITESPACE)
        raise InputError(f"the columns seem to be lined up with spaces or tabs; give {remedy}")


def _is_poorly_split(head: list[str], lines: list[SplitLine]) -> bool:
    """Say whether the lines are one column that is not all values, or are ragged and have tabs."""
    widths = {len(line.cells) for line in lines}
    if widths == {1}:
        return any(not line.value_places for line in lines[1:])
    return len(widths) > 1 and "\t" in "".join(head)


def _has_doubled_delimiters(lines: list[SplitLine]) -> bool:
    """Say whether empty cells occur but never end a line, as when tabs are repeated to align."""
    has_empty_cells = any("" in line.cells[:-1] for line in lines)
    return has_empty_cells and all(line.cells[-1] for line in lines)
