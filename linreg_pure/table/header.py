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
    """Return the likeliest header among a file's first lines, trying each delimiter."""
    names = {folded(name) for name in wanted}
    candidates = [
        candidate for each in delimiter or DELIMITERS for candidate in _rated(lines, each, names)
    ]
    if not candidates:
        raise InputError("the file is empty")
    header = max(candidates, key=lambda candidate: candidate[0])[1]
    if len(header.cells) == 1 and not delimiter:  # then any comma below is part of a number
        has_commas = "," in "".join(lines[header.last_line :])
        return header._replace(delimiter=";" if has_commas else ",")
    return header


def _rated(
    lines: list[str], delimiter: str, names: set[str]
) -> Iterator[tuple[tuple[int, ...], Header]]:
    """Yield each row with the evidence that it is the header, weightiest first."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows = [Header(row, delimiter, reader.line_num) for row in reader if any(map(str.strip, row))]
    below = [row.cells for row in rows[1:]] + [[]]
    seen = set()
    for row, following in zip(rows, below):
        cells = tuple(folded(cell) for cell in row.cells)
        if cells in seen:
            continue  # taking a repeated header would lose the rows above it
        seen.add(cells)
        words = sum(1 for cell in cells if cell and not is_number(cell))
        found = len(names.intersection(cells))
        fits = not any(map(str.strip, following[len(cells) :]))
        heads_numbers = fits and any(map(is_number, following))
        yield (found, heads_numbers, words, -row.last_line), row
