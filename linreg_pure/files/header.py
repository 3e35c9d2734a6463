"""Finding the header among a file's first lines, which are its *head*.

The header is one of the lines above the first row of data: the one that names the target or, if
none does, the one with the most names. Of two with as many, it is the upper one, unless a blank
line parts them. Anything above the header is the *title*, and so are leading
comments, which begin with #.
"""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from typing import NamedTuple

from ..errors import InputError
from .delimiter import (
    SplitLine,
    best_delimiter,
    candidate_delimiters,
    refuse_aligned_columns,
    split_lines,
    stated_delimiter,
)
from .dialect import NO_HEADER, WHITESPACE, Dialect, flag

# A number with a thousands comma, which falls into two cells unless it is quoted.
SPLIT_NUMBER = re.compile(r"(?<![\d.])[1-9]\d?\d?,\d\d\d(?!\d)")
# A year may be the name of a column, as in country,2019,2020.
YEAR_NAME = re.compile(r"(18|19|20)\d\d")
# The starts of a line whose # belongs to a cell, and begins no comment.
HASH_IN_CELL = re.compile(
    r"""\#
    ( N/?A\b | DIV/0! | VALUE! | REF! | NAME\? | NUM!    # a spreadsheet's gap or error
    | \w+ [,;\t] "? [-+.]?\d | \d+ \s+ [-+.]?\d          # a row's name, and then a number
    )""",
    re.VERBOSE,
)
# A # that means "number", as the name of a first column or the start of it.
HASH_AS_NAME = re.compile(r"#\s*([,;\t]|of\b|.*[,;\t]\s*#)")


class Layout(NamedTuple):
    """How a file's table is laid out."""

    delimiter: str
    cells: list[str]  # the header's, or "1", "2", … if the file has no header
    end: int  # the number of the last line above the rows
    title: list[int]  # the numbers of the lines above the header that are not blank
    has_row_labels: bool = False  # whether each row begins with a label that the header omits


def tidied(name: str) -> str:
    """Return a name with no stray spaces, and with its accents in their composed form."""
    return unicodedata.normalize("NFC", " ".join(name.split()))


def folded(name: object) -> str:
    """Return the form in which names are compared: tidied, and with no letter case."""
    return tidied(str(name).casefold())


def find_layout(head: list[str], dialect: Dialect, target: str | None) -> Layout:
    """Return the layout of a file with this head. A `target` is a name that the header has."""
    stated = stated_delimiter(head)
    body = head if stated is None else ["\n", *head[1:]]  # a blank keeps the lines' numbers
    comments = _leading_comments(body, dialect)
    if comments:
        layout = _layout_below_comments(body, comments, dialect, target)
        if layout is not None:
            return layout
    given = stated if dialect.delimiter is None else dialect.delimiter
    candidates = candidate_delimiters(head) if given is None else [given]
    splits = {candidate: split_lines(body, candidate) for candidate in candidates}
    delimiter = best_delimiter(splits)
    lines = splits[delimiter]
    if not lines:
        raise InputError("the file is empty")
    if given is None:
        refuse_aligned_columns(body, lines)

    if not dialect.header:
        numbers = [str(place + 1) for place in range(_usual_width(lines))]
        end = 0 if stated is None else 1
        return Layout(delimiter, numbers, end, _filled_lines(head[:end], delimiter))

    position = HeaderSearch(lines).find(target)
    header = lines[position]
    has_row_labels = False
    if len(header.cells) == 1 and given is None:
        # With only one column, any comma below the header is part of a number.
        delimiter = ";" if "," in "".join(head[header.last :]) else ","
    else:
        has_row_labels = _have_labels(lines[position + 1 :], header, head, delimiter)
    cells = ["", *header.cells] if has_row_labels else header.cells
    title = _filled_lines(head[: header.first - 1], delimiter)
    return Layout(delimiter, cells, header.last, title, has_row_labels)


def _leading_comments(head: list[str], dialect: Dialect) -> int:
    """Return the number of the last line that begins with #, above any other that is not blank."""
    last = 0
    for number, text in enumerate(head, 1):
        if text.startswith("#") and not HASH_IN_CELL.match(text) and not dialect.keeps(number):
            last = number
        elif text.strip():
            break
    return last if last < len(head) else 0


def _layout_below_comments(
    head: list[str], comments: int, dialect: Dialect, target: str | None
) -> Layout | None:
    """Return the layout of a file whose first lines, so many, begin with #.

    They are comments, unless the rows begin straight below and the last of them names each column.
    Return None if # is itself a name there, as in "#,x,y" or "# of rooms,price".
    """
    title = _filled_lines(head[:comments], " ")
    body = ["\n"] * comments + head[comments:]
    rows = find_layout(body, dialect.without_header(), None)
    if not dialect.header:
        return rows._replace(end=comments, title=title)

    text = head[comments - 1]
    first = split_lines(body, rows.delimiter)[0]
    names = split_lines([text.lstrip("#").lstrip(" ")], rows.delimiter)
    names_each_column = bool(names) and len(names[0].cells) == len(rows.cells)
    # A line that has no values, or has only years beside its words, may be the header itself.
    is_all_values = len(first.value_places) == len(first.cells)
    starts_with_data = is_all_values or not _values_are_years(first)
    if starts_with_data and rows.delimiter != WHITESPACE and HASH_AS_NAME.match(text):
        return None
    if starts_with_data and names_each_column and names[0].cells[0].strip():
        return Layout(rows.delimiter, names[0].cells, comments, title[:-1])
    layout = find_layout(body, dialect, target)
    return layout._replace(title=title + layout.title)


def _usual_width(lines: list[SplitLine]) -> int:
    """Return the commonest number of cells in a line. A tie goes to the lower lines."""
    widths = Counter(len(line.cells) for line in reversed(lines))
    return max(widths, key=lambda width: widths[width])


def _filled_lines(texts: list[str], delimiter: str) -> list[int]:
    """Return the numbers, from 1, of the lines that hold more than spaces and delimiters."""
    filler = " \t\r\n" + delimiter[0]
    return [number for number, text in enumerate(texts, 1) if text.strip(filler)]


def _have_labels(rows: list[SplitLine], header: SplitLine, head: list[str], delimiter: str) -> bool:
    """Say whether each row begins with a label that the header omits, as R writes its row names."""
    if {len(row.cells) for row in rows} != {len(header.cells) + 1}:
        return False
    labels_repeat = len({row.cells[0] for row in rows}) < len(rows)
    last_cells_are_empty = not any(row.cells[-1].strip() for row in rows)
    if labels_repeat or last_cells_are_empty:
        return False
    texts = [head[row.first - 1] for row in rows]
    if all(text.startswith('"') for text in texts):  # R quotes its labels
        return True
    if all(map(SPLIT_NUMBER.search, texts)):  # then a thousands comma may explain the extra cell
        return False
    labels_are_words = not any(0 in row.value_places for row in rows)
    return labels_are_words or delimiter == WHITESPACE


def _values_are_years(line: SplitLine) -> bool:
    """Say whether every value in the line, if it has any, is a year."""
    return all(YEAR_NAME.fullmatch(line.cells[place].strip()) for place in line.value_places)


class HeaderSearch:
    """The lines of a file's head, and what they show of the table's columns.

    A *value column* has at least as many values (numbers, dates, true and false) as words. Only
    there can a name be told from data, since a column of text has words in every line.
    """

    def __init__(self, lines: list[SplitLine]) -> None:
        self._lines = lines
        self._width = _usual_width(lines)
        values = Counter(place for line in lines for place in line.value_places)
        words = Counter(place for line in lines[1:] for place in line.word_places(self._width))
        self._value_columns = {place for place in values if values[place] >= words[place]}

    def find(self, target: str | None) -> int:
        """Return the header's position among the lines."""
        if target and (position := self._line_naming(target)) is not None:
            return position
        return self._fullest_line()

    def _line_naming(self, target: str) -> int | None:
        """Return the position of the line above the data that names the target, if one does.

        A title may name the target too, so a later line wins if it follows a blank line.
        """
        best = None
        for position, line in enumerate(self._lines):
            if self._names_value_column(line, target):
                if best is None or line.follows_blank:
                    best = position
            elif line.value_places and not self._has_words_in_value_columns(line):
                break  # at the first row of data
        return best

    def _names_value_column(self, line: SplitLine, name: str) -> bool:
        """Say whether a line is wide enough for a header, and has this name over a value column."""
        if len(line.cells) < self._width - 1:  # a header may omit the column of row labels
            return False
        places = {place for place, cell in enumerate(line.cells) if folded(cell) == folded(name)}
        return bool((places - line.value_places) & self._value_columns)

    def _has_words_in_value_columns(self, line: SplitLine) -> bool:
        """Say whether the line has words where a row of data would have values."""
        return bool(line.word_places(self._width) & self._value_columns)

    def _fullest_line(self) -> int:
        """Return the position of the line above the data that has the most names.

        The search stops at the first row of data. Until a line of two names has been seen, a line
        of years may count as names, and until any has been seen a short line may be a title.
        """
        best = None
        most_names = 0
        for position, line in enumerate(self._lines):
            name_places = line.word_places(self._width)
            if most_names <= 1 and self._years_are_names(position):
                name_places |= line.value_places
            if self._looks_like_data(line, name_places):
                if best is None and self._may_be_title(line):
                    continue
                break
            names = len(name_places)
            if not line.cells[0].strip():  # row labels are often left unnamed
                names += 1
            is_parted_from_best = best == position - 1 and line.follows_blank
            wins_a_tie = is_parted_from_best and bool(name_places & self._value_columns)
            if names > most_names or (names == most_names and wins_a_tie):
                best = position
                most_names = names
        if best is None:
            raise _no_header_error(line.first)
        return best

    def _years_are_names(self, position: int) -> bool:
        """Say whether a line's values are all years, and the next line is data that are not."""
        if position + 1 == len(self._lines) or not _values_are_years(self._lines[position]):
            return False
        below = self._lines[position + 1]
        return not _values_are_years(below) and not self._has_words_in_value_columns(below)

    def _looks_like_data(self, line: SplitLine, name_places: set[int]) -> bool:
        """Say whether a line has a value in a value column, and names fewer than half of those."""
        has_value = bool((line.value_places - name_places) & self._value_columns)
        named_columns = name_places & self._value_columns
        return has_value and len(named_columns) < len(self._value_columns) / 2

    def _may_be_title(self, line: SplitLine) -> bool:
        """Say whether a line is shorter than the rows and has only one value, as Year,2026 has."""
        return len(line.value_places) == 1 and len(line.cells) < self._width


def _no_header_error(line: int) -> InputError:
    """Return the error for data that begin on this line with no names above them."""
    return InputError(
        f"line {line} looks like data, and has no header above it. If the file has none,"
        f" give {NO_HEADER}, and if that line is one of numbered names, --skip {line}"
        f" too. If the header is lower down, give {flag('skip', 'LINES')}"
    )
