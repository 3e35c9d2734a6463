"""The rules for a header that comes among the rows.

    the row                                                     verdict
    is the file's own header again, as where files were joined  left out
    is the same, but has a title above it                       refused
    is a run of years below a blank line, above other numbers   refused

Any other second header has words where the numbers should be, and is refused as a bad cell.
"""

from __future__ import annotations

from ..errors import InputError
from .dialect import flag
from .header import tidied
from .selection import Selection, TypedChunk
from .values import is_value

# The whole numbers that may be years in the header of a second table.
YEARS = range(1801, 2100)


class HeaderFinder:
    """Looks for headers as the chunks go by. It remembers what it needs of the chunk before."""

    def __init__(self, selection: Selection) -> None:
        self._selection = selection
        self._sheet = selection.sheet
        self._header = list(map(tidied, self._sheet.header))
        # A header is looked for by its first name that no row of numbers could have.
        words = (place for place, name in enumerate(self._header) if name and not is_value(name))
        self._place = next(words, None) if len(self._header) > 1 else None
        self._title_line = 0  # of the last row so far that is not blank, if that is a title
        self._follows_blank = False  # whether the last row so far is blank
        self._years_line = 0  # of the last row so far, if it is a run of years below a blank

    def repeated_in(self, typed: TypedChunk, blank: set[int]) -> set[int]:
        """Return the chunk's rows that repeat the header, or refuse a second table."""
        self._refuse_header_of_years(typed, blank)
        rows = {row for row in self._candidates(typed) if self._is_header(typed, row)}
        for row in sorted(rows):
            title = self._title_above(typed, row)
            if title:
                line = typed.lines[row]
                raise InputError(
                    f"line {line} repeats the header, below a title on line {title}. To pool the"
                    f" tables, give {flag('skip', title)}; to read only the first, --skip {title}-"
                )
        self._title_line = self._title_above(typed, len(typed.lines))
        return rows

    def is_waiting(self) -> bool:
        """Say whether the last row so far bears on the meaning of the next."""
        return bool(self._title_line or self._follows_blank or self._years_line)

    def _candidates(self, typed: TypedChunk) -> list[int]:
        """Return the rows that have one of the header's names in its own column."""
        if self._place is None:
            return []
        name = self._sheet.header[self._place].strip()
        cells = typed.chunk.columns[self._place]
        if name not in "".join(cells):
            return []
        return [row for row, cell in enumerate(cells) if cell.strip(" \ufeff") == name]

    def _is_header(self, typed: TypedChunk, row: int) -> bool:
        """Say whether a row has all of the header's names, and is not to be kept as data."""
        for cells, name in zip(typed.chunk.columns, self._header):
            if tidied(cells[row].removeprefix("\ufeff")) != name:
                return False
        return not self._sheet.dialect.keeps(typed.lines[row])

    def _title_above(self, typed: TypedChunk, row: int) -> int:
        """Return the line of the nearest row above that is not blank, if it has just one text."""
        for above in reversed(range(row)):
            filled = [cells[above] for cells in typed.chunk.columns if cells[above].strip()]
            if filled:
                line = typed.lines[above]
                is_title = len(filled) == 1 and not is_value(filled[0])
                return line if is_title and not self._sheet.dialect.keeps(line) else 0
        return self._title_line

    def _refuse_header_of_years(self, typed: TypedChunk, blank: set[int]) -> None:
        """Refuse a run of years that would otherwise pass for data."""
        count = len(typed.lines)
        below_blank = {row + 1 for row in blank}
        if self._follows_blank:
            below_blank.add(0)
        if self._years_line:
            self._require_years_in(typed, 0)
        for row in sorted(below_blank - {count}):
            if self._is_run_of_years(typed, row):
                self._years_line = typed.lines[row]
                if row + 1 < count:
                    self._require_years_in(typed, row + 1)
        self._follows_blank = count in below_blank

    def _is_run_of_years(self, typed: TypedChunk, row: int) -> bool:
        columns = self._selection.number_columns()
        years = _years_in(typed, row, columns)
        if len(years) < max(len(columns), 2) or self._sheet.dialect.keeps(typed.lines[row]):
            return False
        return max(years) - min(years) == len(years) - 1

    def _require_years_in(self, typed: TypedChunk, row: int) -> None:
        """Refuse the run of years just above this row, if this one has other numbers."""
        line = self._years_line
        self._years_line = 0
        columns = self._selection.number_columns()
        is_complete = all(typed.columns[k][row] is not None for k in columns)
        if is_complete and len(_years_in(typed, row, columns)) < len(columns):
            raise InputError(
                f"line {line} looks like the header of a second table. To read only the first,"
                f" give {flag('skip', f'{line}-')}; if it is data, --keep {line}"
            )


def _years_in(typed: TypedChunk, row: int, columns: list[int]) -> list[int]:
    """Return those of a row's values in these columns that could be years."""
    values = [typed.columns[k][row] for k in columns]
    return [value for value in values if type(value) is int and value in YEARS]
