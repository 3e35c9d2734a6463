"""Writing a sheet's rows back in its own dialect, in such a way that text stays text."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..text_table import visible
from .delimiter import delimiter_character
from .parse_numbers import is_number
from .sheet import Sheet
from .values import is_gap

# A spreadsheet runs a cell that begins like this as a formula, unless it is a number.
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
# Finds any such cell in a whole column joined by NULs, so that a clean column takes one search.
POSSIBLE_FORMULA = re.compile(
    r"""
    \0 (?: [=@\t\r]
         | [+-] (?! [\d.,]* (?:[eE][+-]?\d+)? \0 )  # a sign that does not begin a plain number
       )
    """,
    re.VERBOSE,
)


def as_csv(columns: Sequence[Sequence[str]], sheet: Sheet) -> str:
    """Return the columns' rows as lines with the sheet's delimiter.

    The `csv` module is not used, because before Python 3.10 it would not quote a carriage return.
    """
    return _as_lines(columns, delimiter_character(sheet.delimiter))


def csv_table(rows: Sequence[Sequence[str]]) -> str:
    """Return a table of our own, with commas."""
    return _as_lines(list(zip(*[list(map(visible, row)) for row in rows])), ",")


def _as_lines(columns: Sequence[Sequence[str]], delimiter: str) -> str:
    written = [_quoted_column(_without_formulas(cells), delimiter) for cells in columns]
    lines = map(delimiter.join, zip(*written))
    return "\n".join([*lines, ""])


def _without_formulas(cells: Sequence[str]) -> Sequence[str]:
    """Put an apostrophe before each cell that a spreadsheet would run, which makes it text."""
    if not POSSIBLE_FORMULA.search("\0".join(["", *cells, ""])):
        return cells
    return ["'" + cell if _is_formula(cell) else cell for cell in cells]


def _is_formula(cell: str) -> bool:
    """Say whether a spreadsheet would run the cell."""
    if not cell.startswith(FORMULA_STARTS):
        return False
    is_harmless = is_number(cell) or is_gap(cell.strip()) or cell == "-inf"
    return not is_harmless


def _quoted_column(cells: Sequence[str], delimiter: str) -> Sequence[str]:
    """Return the cells, with quotes around those that would otherwise be misread."""
    is_spaced = delimiter == " "
    special = [delimiter, '"', "\r", "\n"]
    if is_spaced:
        special.append("\t")

    def needs_quotes(text: str) -> bool:
        if not text:
            return is_spaced  # between spaces, an empty cell would vanish
        return any(character in text for character in special)

    if not is_spaced and not needs_quotes("".join(cells)):
        return cells
    return ['"' + cell.replace('"', '""') + '"' if needs_quotes(cell) else cell for cell in cells]


def unused_name(name: str, sheet: Sheet) -> str:
    """Return the name for a new column, prefixed with "new_" until the sheet has no such column."""
    while sheet.matches(name):
        name = "new_" + name
    return name


def likely_mark(sheet: Sheet) -> str:
    """Return the decimal mark to write when the used columns are whole numbers, which show none."""
    if sheet.delimiter == ",":
        return "."
    cells = (cell for column in sheet.first.columns for cell in column)
    has_decimal_commas = any("," in cell and is_number(cell) for cell in cells)
    return "," if has_decimal_commas else "."
