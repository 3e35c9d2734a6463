"""Splitting a block of lines into a chunk of cells, and refusing rows that do not fit the header.

A *line* is a line of the file, numbered from 1. A *row* is a row of the table, which takes up
several lines if a quoted cell holds a line break.
"""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, repeat
from typing import NamedTuple

from ..errors import InputError
from ..runtime import unzip
from .delimiter import csv_reader, delimiter_character
from .dialect import WHITESPACE, flag
from .header import SPLIT_NUMBER, Layout
from .parse_numbers import is_number
from .values import is_value

# The longest quoted cell, in characters. Beyond it, a quote has surely been left open.
LONGEST_CELL = 1 << 26
# A message shows at most this many characters of a cell, so as to stay readable.
SHOWN_CHARACTERS = 60
LINE_END = re.compile("\r\n|\r|\n")


class Chunk(NamedTuple):
    """Some consecutive rows, as text."""

    columns: Sequence[Sequence[str]]  # the cells of each column
    lines: Sequence[int]  # the line on which each row begins
    next_line: int  # the line after the last row

    def is_blank(self, row: int) -> bool:
        """Say whether a row, counted from 0 within the chunk, has nothing in it."""
        return not any(cells[row].strip() for cells in self.columns)


@contextmanager
def long_cells_allowed() -> Iterator[None]:
    """Raise the `csv` module's limit on a cell for a while. The whole program shares that limit."""
    limit = csv.field_size_limit(LONGEST_CELL)
    try:
        yield
    finally:
        csv.field_size_limit(limit)


def invalid_csv_error(line: int, error: csv.Error) -> InputError:
    """Return the error for a line that the `csv` module could not parse."""
    return InputError(f"line {line} is not valid CSV ({error}); check its quotes")


class RowSplitter:
    """Splits the lines below a header into rows that are just as wide as the header."""

    def __init__(self, layout: Layout) -> None:
        self._delimiter = layout.delimiter
        self._has_row_labels = layout.has_row_labels
        self._width = len(layout.cells)
        named = [place for place, cell in enumerate(layout.cells) if cell.strip()]
        self._named_width = max(named) + 1  # the width, less any empty cells that end the header

    def split_plain(self, text: str, first_line: int, line_count: int) -> Chunk | None:
        """Split many lines at once, or return None if they have quotes or are ragged.

        This is the fast path, and its cells are those that `parse` would give.
        """
        delimiter = self._delimiter
        if '"' in text or delimiter in (WHITESPACE, " ") or self._named_width < self._width:
            return None
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        if not text.endswith("\n"):
            text += "\n"
        # Make each line's end a cell of its own. If no line is ragged, those cells form a column.
        cells = text.replace("\n", f"{delimiter}\n{delimiter}").split(delimiter)
        cells.pop()  # the empty text after the last line's end
        stride = self._width + 1
        if cells[self._width :: stride] != ["\n"] * line_count:
            return None
        if " " in text:
            cells = list(map(str.lstrip, cells, repeat(" ")))
        columns = [cells[place::stride] for place in range(self._width)]
        next_line = first_line + line_count
        return Chunk(columns, range(first_line, next_line), next_line)

    def parse(self, block: list[str], rest: Iterator[str], first_line: int) -> Chunk:
        """Return the rows that begin in a block of lines. The last may run on into the `rest`."""
        # Strict, or a quote that is never closed would swallow the rest of the file in silence.
        reader = csv_reader(chain(block, rest), self._delimiter, strict=True)
        rows = []
        lines = []
        next_line = first_line
        try:
            with long_cells_allowed():
                for row in reader:
                    rows.append(row)
                    lines.append(next_line)
                    next_line = first_line + reader.line_num
                    if reader.line_num >= len(block):
                        break
        except csv.Error as error:
            raise invalid_csv_error(next_line, error) from None
        some_row_spans_lines = reader.line_num > len(rows)
        if some_row_spans_lines:
            for row, line in zip(rows, lines):
                self._refuse_ditto_marks(row, line)
        return Chunk(unzip(self._fitted(rows, lines)), lines, next_line)

    def _refuse_ditto_marks(self, row: list[str], line: int) -> None:
        """Refuse a quoted cell that has swallowed whole rows, as two ditto marks (") make one."""
        delimiter = delimiter_character(self._delimiter)
        texts = LINE_END.split(delimiter.join(row))

        def is_whole_row(text: str) -> bool:
            cells = text.split(delimiter)
            return len(cells) == len(row) and any(map(is_number, cells))

        if len(texts) > 1 and is_whole_row(texts[0]) and is_whole_row(texts[-1]):
            raise InputError(
                f"a quote on line {line} runs on to line {line + len(texts) - 1}, and joins rows"
                ' into one. If " is a ditto mark, write out what it stands for'
            )

    def _fitted(self, rows: list[list[str]], lines: list[int]) -> list[list[str]]:
        """Pad or trim the rows to the header's width, unless that could lose or move a value."""
        widths = Counter(map(len, filter(None, rows)))
        if widths == {self._width: len(rows)} and self._named_width == self._width:
            return rows
        usual_width = max(widths, key=lambda width: widths[width], default=0)
        fitted = []
        for row, line in zip(rows, lines):
            if len(row) > self._named_width:
                self._refuse_unnamed_cells(row, line)
            if len(row) > self._width and len(row) > usual_width:
                self._refuse_split_number(row, line)
            if len(row) < self._width:
                self._refuse_shifted_cells(row, line)
            padding = [""] * (self._width - len(row))
            fitted.append(row[: self._width] + padding)
        return fitted

    def _refuse_unnamed_cells(self, row: list[str], line: int) -> None:
        """Refuse a cell beyond the last name, unless it is a remark under an empty header cell."""
        for place in range(self._named_width, len(row)):
            cell = row[place]
            if not cell.strip():
                continue
            if not is_number(cell) and (place < self._width or self._ends_in_remark(row)):
                continue
            if any(map(is_value, row)):
                advice = f"Is there an unquoted {self._delimiter!r} in a cell?"
            else:
                advice = "If a second table begins there, give " + flag("skip", f"{line}-")
            raise InputError(
                f"line {line} has {cell[:SHOWN_CHARACTERS]!r} in cell {place + 1}, but the header"
                f" names only {self._named_width} column(s). {advice}"
            )

    def _ends_in_remark(self, row: list[str]) -> bool:
        """Say whether a row of aligned values has only words after them, such as Provisional.

        A name with a space in it cannot be the cause, since that would push a value past the end.
        """
        if self._delimiter != WHITESPACE or not is_value(row[self._width - 1]):
            return False
        return not any(map(is_value, row[self._width :]))

    def _refuse_split_number(self, row: list[str], line: int) -> None:
        """Refuse a long row if its extra cell may come from an unquoted number such as 1,200."""
        if self._delimiter != ",":
            return
        if number := SPLIT_NUMBER.search(",".join(row)):
            raise InputError(
                f"line {line} has a cell too many; if {number[0]} is one number, quote it"
            )

    def _refuse_shifted_cells(self, row: list[str], line: int) -> None:
        """Refuse a short row if the cells that it lacks may not be its last ones."""
        if self._delimiter == WHITESPACE and any(map(is_number, row)):
            raise InputError(
                f"line {line} has {len(row)} cells and the header {self._width}, and spaces do not"
                " show which are missing. Write NA in a gap, and quote a name that has a space in"
                " it"
            )
        if self._has_row_labels and any(row):
            raise InputError(f"line {line} is a cell short; the rows above it begin with a label")
