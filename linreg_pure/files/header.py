"""Finding a file's delimiter and its header.

The header is the line above the first row of data that names the target, or else the fullest line
of names there. Of two that are equally full it is the upper one, unless a blank line parts them.
"""

from __future__ import annotations

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from ..errors import InputError
from .dialect import WHITESPACE, Dialect, flag
from .parse_dates import is_date
from .parse_numbers import are_floats, is_number
from .values import is_gap

DELIMITERS = "\t;,"  # in order of preference, since a comma may be part of a number
# The layout is judged by this many cells of each line.
JUDGED = 40
# What an unquoted thousands comma leaves behind.
SPLIT_NUMBER = re.compile(r"(?<![\d.])[1-9]\d?\d?,\d\d\d(?!\d)")
NO_HEADER = "--no-header (header=False in Python)"


def reader(lines: Iterable[str], delimiter: str, strict: bool = False) -> Any:
    """Return a `csv.reader`."""
    if delimiter == WHITESPACE:
        lines, delimiter = (line.replace("\t", " ").strip() + "\n" for line in lines), " "
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def folded(name: str) -> str:
    """Return a name with its letter case, stray spaces and form of accents taken out of account."""
    return unicodedata.normalize("NFC", " ".join(str(name).split()).casefold())


def is_value(cell: str) -> bool:
    """Say whether a cell is a number, a date, or true or false."""
    return is_number(cell) or cell.strip().lower() in ("true", "false") or is_date(cell)


class _Line:
    """A line that is not blank, split by some delimiter."""

    def __init__(self, cells: list[str], first: int, last: int) -> None:
        self.cells, self.first, self.last = cells, first, last
        judged = cells[:JUDGED]
        all_are = are_floats(judged)
        self.values = {j for j, cell in enumerate(judged) if all_are or is_value(cell)}

    def words(self, width: int) -> set[int]:
        cells = self.cells[: min(width, JUDGED)]
        return {j for j, cell in enumerate(cells) if j not in self.values and not is_gap(cell)}

    def holds_years(self) -> bool:
        return all(re.fullmatch(r"(18|19|20)\d\d", self.cells[j].strip()) for j in self.values)


class Layout:
    """The delimiter and the header's cells, which end on line `end`, below any `title`."""

    def __init__(self, head: list[str], dialect: Dialect, target: str | None) -> None:
        stated = re.fullmatch(r'"?sep=(.)"?\s*', head[0]) if head else None
        delimiter, text = dialect.delimiter or stated and stated[1], "".join(head)
        tried = [delimiter] if delimiter else [d for d in DELIMITERS if d in text] or [","]
        body = ["\n", *head[1:]] if stated else head
        self.delimiter, lines = max(((d, list(_lines(body, d))) for d in tried), key=_rating)
        if not lines:
            raise InputError("the file is empty")
        if not delimiter:
            _refuse_aligned(body, lines)
        width = Counter(len(line.cells) for line in lines[::-1]).most_common(1)[0][0]
        self.has_labels = False  # whether each row begins with a label that has no name
        if dialect.header:
            at = _header_place(lines, width, target)
            self.cells, self.end, start = lines[at].cells, lines[at].last, lines[at].first
            if len(self.cells) == 1 and not delimiter:  # then any comma below is part of a number
                self.delimiter = ";" if "," in "".join(head[self.end :]) else ","
            elif self._are_labelled(lines[at + 1 :], head):
                self.cells, self.has_labels = ["", *self.cells], True
        else:
            self.cells, self.end = [str(j + 1) for j in range(width)], int(bool(stated))
            start = self.end + 1
        filler = " \t\r\n" + self.delimiter[0]
        self.title = [n for n in range(1, start) if head[n - 1].strip(filler)]

    def _are_labelled(self, rows: list[_Line], head: list[str]) -> bool:
        """Say whether every row is a cell longer than the header, as R writes its row names."""
        if {len(row.cells) - len(self.cells) for row in rows} != {1}:
            return False
        labels, texts = [row.cells[0] for row in rows], [head[row.first - 1] for row in rows]
        if len(set(labels)) < len(labels) or not any(row.cells[-1].strip() for row in rows):
            return False
        plausible = self.delimiter == WHITESPACE or not any(0 in row.values for row in rows)
        quoted = all(text.startswith('"') for text in texts)
        return quoted or plausible and not all(map(SPLIT_NUMBER.search, texts))


def _lines(head: list[str], delimiter: str) -> Iterator[_Line]:
    rows, first = reader(head, delimiter), 1
    for cells in rows:
        if any(map(str.strip, cells)):
            yield _Line(cells, first, rows.line_num)
        first = rows.line_num + 1


def _rating(split: tuple[str, list[_Line]]) -> tuple[int, int]:
    """Prefer the delimiter that yields most values, and then the one that splits most lines."""
    return sum(len(line.values) for line in split[1]), sum(len(x.cells) > 1 for x in split[1])


def _refuse_aligned(head: list[str], lines: list[_Line]) -> None:
    widths = {len(line.cells) for line in lines}
    hidden = any(len(line.values) < len(line.cells) for line in lines[1:])
    if widths == {1} and hidden or len(widths) > 1 and "\t" in "".join(head):
        start = len(lines) // 4  # which is below any short title
        lines, spaced = lines[start:], list(_lines(head, WHITESPACE))[start:]
        even = len({len(line.cells) for line in spaced}) == 1
        doubled = any("" in line.cells[:-1] for line in lines) and all(x.cells[-1] for x in lines)
        if even and (_rating(("", spaced))[0] > _rating(("", lines))[0] or doubled):
            remedy = flag("delimiter", WHITESPACE)
            raise InputError(f"the columns seem to be lined up with spaces or tabs; give {remedy}")


def _header_place(lines: list[_Line], width: int, target: str | None) -> int:
    values = Counter(j for line in lines for j in line.values)
    words = Counter(j for line in lines[1:] for j in line.words(width))
    typed = {j for j in values if values[j] >= words[j]}  # the columns that are not text
    best, most = None, 0
    for i, line in enumerate(lines if target and typed else ()):
        named = {j for j, cell in enumerate(line.cells) if folded(cell) == folded(str(target))}
        if named & typed - line.values and len(line.cells) >= width - 1:
            if best is None or line.first > lines[i - 1].last + 1:  # a title may name it too
                best = i
        elif line.values and not line.words(width) & typed:
            break
    if best is not None:
        return best
    for i, line in enumerate(lines):
        names = line.words(width)
        for below in lines[i + 1 : i + 2] if line.holds_years() and most <= 1 else ():
            if not (below.holds_years() or below.words(width) & typed):
                names |= line.values  # as in country,2019,2020
        if line.values & typed - names and 2 * len(names & typed) < len(typed):
            if best is None and len(line.values) == 1 < width - len(line.cells) + 1:
                continue  # a short line such as "Year,2026" is a title
            break  # the first row of data
        count = len(names) + (not line.cells[0].strip())  # row labels are often left unnamed
        parted = best is not None and typed & names and line.first > lines[i - 1].last + 1
        if count > most or count == most and parted and best == i - 1:
            best, most = i, count
    if best is None:
        raise InputError(
            f"line {line.first} looks like data, and has no header above it. If the file has none,"
            f" give {NO_HEADER}, and if that line is one of numbered names, --skip {line.first}"
            f" too. If the header is lower down, give {flag('skip', 'LINES')}"
        )
    return best
