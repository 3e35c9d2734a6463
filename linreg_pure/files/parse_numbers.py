"""Reading the text of cells as numbers, without ever guessing what `1,500` means."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import Any

from ..data.cells import is_finite
from .dialect import flag

GAPS = frozenset(
    ["", "na", "n/a", "#n/a", "#na", "n.a.", "<na>", "nan", "-nan", "null", "none", "\\n", "nat"]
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
UNIT = re.compile(
    r"\s*(%|[A-Z]{0,2}[$£¥€₹₩₽₺₪₫฿₱₦₴]|(?<![A-Za-z])(?:USD|EUR|GBP|CHF|JPY|CAD|AUD|kr\.?|zł|Kč))\s*"
)
# A spreadsheet's accounting format pads its dash for zero to the width of the pence.
ACCOUNTING_ZERO = "-   "
# No number is written in more characters than this.
LONGEST = 4000
FLAG = "say which mark is the decimal one with " + flag("decimal")
DASH = "may be zero or a gap. Write 0, or give " + flag("missing", "-")


class BadCell(Exception):
    """A cell that cannot be read. The message is what is wrong with it, to follow its text."""


def is_gap(cell: str) -> bool:
    """Say whether the cell stands for a missing value."""
    return cell.strip().lower() in GAPS and not cell.startswith("- ")


def is_number(cell: str) -> bool:
    """Say whether the cell is a number under either decimal mark."""
    is_plain = len(cell) <= LONGEST and NUMERAL["."].fullmatch(cell)
    return bool(is_plain or _marks(_bare(cell)[0]))


def are_floats(cells: Sequence[str]) -> bool:
    """Say quickly whether every cell is a plain, finite number."""
    try:
        return is_finite(sum(map(float, cells))) and "_" not in "".join(cells)
    except ValueError:
        return False


def _bare(cell: str) -> tuple[str, str]:
    """Return a cell as a signed numeral, and the currency or percent sign that it had."""
    text, unit = cell.strip().replace("−", "-"), ""
    if len(text) > LONGEST:
        return "", ""
    if found := UNIT.search(text):
        before, after = text[: found.start()], text[found.end() :]
        if before in ("", "(", "-", "+") and found[1] != "%" or after in ("", ")"):
            text, unit = before + after, found[1]
    if text[:1] == "(" and text[-1] == ")":
        text = "-" + text[1:-1].strip()
    return "0" if text == "-" and (unit or cell == ACCOUNTING_ZERO) else text, unit


def _is_whole(cell: str) -> bool:
    return _bare(cell)[0].isdecimal()


def _marks(text: str) -> list[str]:
    """Return the decimal marks under which the text is a numeral."""
    return [mark for mark, pattern in NUMERAL.items() if pattern.fullmatch(text)]


class NumberStyle:
    """One file's way of writing numbers: as stated, or as its unambiguous cells show."""

    def __init__(self, decimal: str | None, delimiter: str, exact: bool) -> None:
        self.mark = decimal
        self._evidence = ""  # the cell that showed the mark
        self._groups = decimal is not None  # whether the other mark is known to part thousands
        self._delimiter = delimiter
        self._real: Any = float
        if exact:
            from decimal import Decimal

            self._real = Decimal

    def learn(self, columns: Iterable[Sequence[str]]) -> None:
        """Look for cells that only one decimal mark can explain, such as 0,5 or 1,234.5."""
        presumed = []
        for cells in columns if not self._groups else ():
            text = "".join(cells)
            self._find_mark(cells, {mark for mark in OTHER if mark in text})
            if self.mark is None and "." in text:
                # Where semicolons are used, 1.500 is fifteen hundred. Beside a bare 950 it may be
                # too, unless these are plain numbers between commas.
                is_plain = self._delimiter == "," and not UNIT.search(text)
                doubt = self._delimiter == ";" or not is_plain and any(map(_is_whole, cells))
                presumed.append(not doubt and "€" not in text)
        if self.mark is None and presumed and all(presumed):
            self.mark = "."

    def _find_mark(self, cells: Sequence[str], present: set[str]) -> None:
        for cell in cells:
            if self._groups or present <= {self.mark}:
                return  # this column has nothing more to tell
            text, unit = _bare(cell)
            marks = _marks(text)
            if len(marks) == 2 and "," in text and unit in ("$", "£") and self._delimiter != ";":
                marks = ["."]  # as in $1,200
            if len(marks) == 1 and self.mark in (None, marks[0]):
                self.mark, self._evidence = marks[0], self._evidence or cell
                self._groups = OTHER[self.mark] in text

    def read_plain(self, cells: Sequence[str]) -> list[Any] | None:
        """Read a whole column with `int` or `float`, if they would mean what `read` does."""
        text = "".join(cells)
        if "_" in text or any(mark in text for mark in OTHER if mark != self.mark):
            return None
        if "," in text:
            cells = [cell.replace(",", ".") for cell in cells]
        for kind in (self._real,) if "." in text or "," in text else (int, self._real):
            try:
                values = list(map(kind, cells))
                return values if is_finite(sum(values)) else None
            except (ValueError, ArithmeticError):
                pass
        return None

    def read(self, cell: str) -> tuple[Any, str]:
        """Return a cell's value and its unit, or raise BadCell."""
        text, unit = _bare(cell)
        marks, mark = _marks(text), self.mark or "."
        if text == "-":
            raise BadCell(DASH)
        if not marks:
            raise BadCell("")
        if mark not in marks:
            shown = f"{self._evidence!r} has" if self._evidence else "the file is read with"
            raise BadCell(f"does not fit: {shown} {mark!r} as its decimal mark; {FLAG}")
        doubtful = [m for m in OTHER if m in text and m != self.mark]
        if len(marks) == 2 and doubtful and not self._groups:
            raise BadCell(f"is ambiguous: {doubtful[0]!r} may part the thousands; {FLAG}")
        text = re.sub(f"[{OTHER[mark]}{GROUPERS}]", "", text).replace(mark, ".")
        if unit == "%":
            digits, _, power = text.lower().partition("e")
            text = f"{digits}e{int(power or 0) - 2}"
        if text.lstrip("+-").isdecimal():
            return int(text), unit
        if not is_finite(float(text)):
            raise BadCell("is too large for a float")
        return self._real(text), unit
