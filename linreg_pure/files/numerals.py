"""Reading the text of cells as numbers, without ever guessing what `1,500` means."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

from ..data.cells import is_finite
from ..errors import OptionError

GAPS = frozenset(
    ["", "na", "n/a", "#n/a", "#na", "n.a.", "<na>", "nan", "-nan", "null", "none", "\\n"]
    + ["-", "--", "–", "—", "?", "."]
)
OTHER = {".": ",", ",": "."}
# Besides the other mark, these may part the thousands: three kinds of space, and Swiss apostrophes.
GROUPERS = " \u00a0\u202f'’"
NUMERAL = {
    mark: re.compile(
        rf"[+-]?(?=[{mark}]?\d)(\d*|[1-9]\d?\d?([{OTHER[mark]}{GROUPERS}]\d\d\d)+)"
        rf"([{mark}]\d*)?([eE][+-]?\d+)?"
    )
    for mark in OTHER
}
FLAG = "say which mark is the decimal one with --decimal (decimal= in Python)"


class BadCell(Exception):
    """A cell that cannot be read, by its place in the column."""

    def __init__(self, index: int, reason: str) -> None:
        self.index = index
        self.reason = reason


def is_gap(cell: str) -> bool:
    """Say whether the cell stands for a missing value."""
    return cell.strip().lower() in GAPS


def is_number(cell: str) -> bool:
    """Say whether the cell is a number under either decimal mark."""
    text = _tidied(cell)
    return bool(NUMERAL["."].fullmatch(text) or NUMERAL[","].fullmatch(text))


def _tidied(cell: str) -> str:
    return cell.strip().replace("−", "-")


def _marks(cell: str) -> list[str]:
    """Return the decimal marks under which the cell is a number."""
    text = _tidied(cell)
    return [mark for mark, pattern in NUMERAL.items() if pattern.fullmatch(text)]


class Numerals:
    """One file's way of writing numbers: as stated, or as its unambiguous cells show."""

    def __init__(self, decimal: str | None, delimiter: str, exact: bool) -> None:
        if decimal not in (None, ".", ","):
            raise OptionError(f"decimal is {decimal!r}; it must be '.' or ','")
        self.mark = decimal
        self._evidence = ""  # the cell that showed the mark
        self._groups = decimal is not None  # whether the other mark is known to part thousands
        self._delimiter = delimiter
        self._real: Any = Decimal if exact else float

    def learn(self, columns: Iterable[Sequence[str]]) -> None:
        """Look for cells that only one decimal mark can explain, such as 0,5 or 1,234.5."""
        presumed = []
        for cells in columns if not self._groups else ():
            text = "".join(cells)
            self._find_mark(cells, {mark for mark in OTHER if mark in text})
            if self.mark is None and "." in text:
                # Where semicolons are used, 1.500 is fifteen hundred. Where tabs are, it may be,
                # and a bare 950 in the same column is a sign of that.
                has_bare = any(cell.strip().isdecimal() for cell in cells)
                presumed.append(
                    self._delimiter != ";" and not (self._delimiter == "\t" and has_bare)
                )
        if self.mark is None and presumed and all(presumed):
            self.mark = "."

    def _find_mark(self, cells: Sequence[str], present: set[str]) -> None:
        for cell in cells:
            if self._groups or present <= {self.mark}:
                return  # this column has nothing more to tell
            marks = _marks(cell)
            if len(marks) == 1 and self.mark in (None, marks[0]):
                self.mark, self._evidence = marks[0], self._evidence or cell
                self._groups = OTHER[self.mark] in cell

    def read(self, cells: Sequence[str]) -> tuple[list[float], list[int]]:
        """Return the column's values, with 0 in each gap, and the places of the gaps."""
        values = self._read_plain(cells)
        if values is not None:
            return values, []
        gaps = [i for i, cell in enumerate(cells) if is_gap(cell)]
        filled = list(cells)
        for i in gaps:
            filled[i] = "0"
        values = self._read_plain(filled)
        if values is None:
            values = [self._read_one(i, cell) for i, cell in enumerate(filled)]
        return values, gaps

    def _read_plain(self, cells: Sequence[str]) -> list[float] | None:
        """Read a whole column with `int` or `float`, if they would mean what `_read_one` does."""
        text = "".join(cells)
        if "_" in text or any(mark in text for mark in OTHER if mark != self.mark):
            return None
        if "," in text:
            cells = [cell.replace(",", ".") for cell in cells]
        for kind in (int, self._real):
            try:
                values: list[float] = list(map(kind, cells))
            except (ValueError, ArithmeticError):
                continue
            return values if is_finite(sum(values)) else None
        return None

    def _read_one(self, index: int, cell: str) -> float:
        marks, mark = _marks(cell), self.mark or "."
        if not marks:
            advice = "Correct it, or empty it to leave the row out"
            if re.search(r"\d", cell) and not cell.startswith("#"):  # as in #DIV/0!
                advice = "Remove any unit, currency sign or other formatting"
            raise BadCell(index, "is not a number. " + advice)
        if mark not in marks:
            shown = f"{self._evidence!r} has" if self._evidence else "the file is read with"
            raise BadCell(index, f"does not fit: {shown} {mark!r} as its decimal mark; {FLAG}")
        doubtful = [m for m in OTHER if m in cell and m != self.mark]
        if len(marks) == 2 and doubtful and not self._groups:
            raise BadCell(index, f"is ambiguous: {doubtful[0]!r} may part the thousands; {FLAG}")
        text = re.sub(f"[{OTHER[mark]}{GROUPERS}]", "", _tidied(cell)).replace(mark, ".")
        try:
            return int(text)
        except ValueError:
            if not is_finite(float(text)):
                raise BadCell(index, "is too large for a float") from None
            return self._real(text)  # type: ignore[no-any-return]
