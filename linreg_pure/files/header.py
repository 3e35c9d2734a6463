"""Finding a file's delimiter and its header, which may lie below a title."""

from __future__ import annotations

import csv
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..errors import InputError
from .numerals import is_number

DELIMITERS = ",;\t"


class Header(NamedTuple):
    """The row of column names."""

    cells: list[str]
    delimiter: str
    last_line: int


def folded(name: str) -> str:
    """Return a column's name with its letter case and stray spaces taken out of account."""
    return " ".join(str(name).split()).casefold()


def find_header(lines: list[str], wanted: Sequence[str], delimiter: str | None) -> Header:
    """Return the row, under any delimiter, that has most of the wanted names and rates best."""
    names, text = {folded(name) for name in wanted}, "".join(lines)
    tried = delimiter or [each for each in DELIMITERS if each in text] or ","
    candidates = [pair for each in tried for pair in _rows_and_next(lines, each)]
    if not candidates:
        raise InputError("the file is empty")
    found = [len(names.intersection(map(folded, row.cells))) for row, _ in candidates]
    most = max(found)
    header = max((pair for pair, count in zip(candidates, found) if count == most), key=_rating)[0]
    for row, _ in candidates:
        above = row.delimiter == header.delimiter and row.last_line < header.last_line
        if most and above and len(row.cells) == len(header.cells):
            if sum(map(is_number, row.cells)) > 1:
                raise InputError(
                    f"line {row.last_line} looks like data, but the header is on line"
                    f" {header.last_line}; move the header to the top, or delete what is above it"
                )
    if len(header.cells) == 1 and not delimiter:  # then any comma below is part of a number
        has_commas = "," in "".join(lines[header.last_line :])
        return header._replace(delimiter=";" if has_commas else ",")
    return header


def _rows_and_next(lines: list[str], delimiter: str) -> Iterator[tuple[Header, list[str]]]:
    """Yield each row that might be the header, with the cells of the row below it."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows = [Header(row, delimiter, reader.line_num) for row in reader if any(map(str.strip, row))]
    seen = set()
    for row, below in zip(rows, [row.cells for row in rows[1:]] + [[]]):
        if tuple(row.cells) not in seen:  # taking a repeated header would lose the rows above it
            seen.add(tuple(row.cells))
            yield row, below


def _rating(pair: tuple[Header, list[str]]) -> tuple[bool, int, int]:
    """Prefer a row that heads numbers and spans them; then one of many words; then the first."""
    row, below = pair
    spans = not any(map(str.strip, below[len(row.cells) :]))
    words = sum(1 for cell in row.cells if cell.strip() and not is_number(cell))
    return spans and any(map(is_number, below)), words, -row.last_line
