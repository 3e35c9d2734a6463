"""Writing a sheet's rows back in its own dialect, in such a way that text stays text."""

from __future__ import annotations

import re
from collections.abc import Sequence

from .dialect import WHITESPACE
from .parse_numbers import is_number
from .sheet import Sheet
from .values import is_gap

# A spreadsheet runs a cell that begins like this as a formula, unless it is a number.
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
# Finds any such cell in a whole column joined by NULs, so that a clean one is not gone through.
SUSPECT = re.compile(r"\0(?:[=@\t\r]|[+-](?![\d.,]*(?:[eE][+-]?\d+)?\0))")


def as_csv(columns: Sequence[Sequence[str]], sheet: Sheet) -> str:
    """Return the rows as lines. (Before Python 3.10, `csv` would not quote a carriage return.)"""
    delimiter = " " if sheet.delimiter == WHITESPACE else sheet.delimiter
    special = [delimiter, '"', "\r", "\n"] + ["\t"] * (delimiter == " ")

    def quoted(cell: str) -> str:
        is_plain = (cell or delimiter != " ") and not any(c in cell for c in special)
        return cell if is_plain else '"' + cell.replace('"', '""') + '"'

    safe = []
    for cells in columns:
        text = "\0".join(["", *cells, ""])
        if SUSPECT.search(text):
            cells = ["'" + cell if _is_formula(cell) else cell for cell in cells]
        needs_quotes = delimiter == " " or any(c in text for c in special)
        safe.append(list(map(quoted, cells)) if needs_quotes else cells)
    return "\n".join([*map(delimiter.join, zip(*safe)), ""])


def _is_formula(cell: str) -> bool:
    if not cell.startswith(FORMULA_STARTS):
        return False
    return not (is_number(cell) or is_gap(cell.strip()) or cell == "-inf")


def unused_name(name: str, sheet: Sheet) -> str:
    """Return a name for a new column."""
    while sheet.matches(name):
        name = "new_" + name
    return name


def likely_mark(sheet: Sheet) -> str:
    """Return the decimal mark to write when the used columns are whole numbers, which show none."""
    cells = (cell for column in sheet.first.columns for cell in column)
    has_commas = sheet.delimiter != "," and any("," in c and is_number(c) for c in cells)
    return "," if has_commas else "."
