"""Reading cells as numbers, without ever guessing what `1,500` means.

A *mark* is a point or a comma. One of the two is a file's decimal mark, and the other may part the
thousands. A *numeral* is a number's sign, digits and marks. Its *unit* is any currency or percent
sign beside it.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple, Union

from ..data.cells import is_finite
from .bad_cell import WRONG_TYPE, BadCell
from .dialect import flag

if TYPE_CHECKING:
    from decimal import Decimal

# A Decimal takes the place of a float if the caller asked for `exact`.
Number = Union[int, float, "Decimal"]

Columns = Sequence[Sequence[str]]

MARKS = (".", ",")
OTHER_MARK = {".": ",", ",": "."}
# Besides the other mark, these may part the thousands: three kinds of space, and Swiss apostrophes.
GROUPERS = " \u00a0\u202f'’"
# For each decimal mark, a pattern for one character that may part the thousands.
THOUSANDS = {mark: re.compile(f"[{OTHER_MARK[mark]}{GROUPERS}]") for mark in MARKS}
# In India the digits above the thousands go in pairs, as in 12,34,567.
LAKHS = r"| [1-9]\d? (,\d\d)+ ,\d\d\d"
# For each decimal mark, a pattern for a whole numeral.
NUMERAL = {
    mark: re.compile(
        rf"""
        [+-]?
        (?= [{mark}]? \d )                                        # at least one digit
        ( \d* | [1-9]\d?\d? ({THOUSANDS[mark].pattern}\d\d\d)+    # 1234567 or 1,234,567
          {LAKHS if mark == "." else ""} )
        ( [{mark}] \d* )?                                         # the fraction
        ( [eE] [+-]? \d+ )?                                       # the exponent
        """,
        re.VERBOSE,
    )
    for mark in MARKS
}
UNIT = re.compile(
    r"""
    \s*
    ( %
    | [A-Z]{0,2} [$£¥€₹₩₽₺₪₫฿₱₦₴]                                # as in $, R$ or US$
    | (?<![A-Za-z]) (?:USD|EUR|GBP|CHF|JPY|CAD|AUD|kr\.?|zł|Kč)  # unless it ends a longer word
    )
    \s*
    """,
    re.VERBOSE,
)
# These currencies are written with a decimal point, so $1,200 is twelve hundred.
POINT_CURRENCIES = ("$", "£")
# A spreadsheet's accounting format pads its dash for zero to the width of the pence.
ACCOUNTING_ZERO = "-   "
# Longer text is no number. This is a little under the most digits that `int` will read.
LONGEST_NUMBER = 4000

ASK_FOR_MARK = "say which mark is the decimal one with " + flag("decimal")
DOUBTFUL_DASH = "may be zero or a gap. Write 0, or give " + flag("missing", "-")


class Quantity(NamedTuple):
    """A number, and the unit that its cell had, or "" if the cell had none."""

    number: Number
    unit: str


def is_number(cell: str) -> bool:
    """Say whether the cell is a number under either decimal mark."""
    if len(cell) <= LONGEST_NUMBER and NUMERAL["."].fullmatch(cell):
        return True  # the commonest case, with no unit to take off
    numeral, _ = _numeral_and_unit(cell)
    return bool(_possible_marks(numeral))


def are_floats(cells: Sequence[str]) -> bool:
    """Say quickly whether every cell is a finite number that `float` reads."""
    try:
        total = sum(map(float, cells))
    except ValueError:
        return False
    return is_finite(total) and "_" not in "".join(cells)  # only to Python is 1_000 a number


def _numeral_and_unit(cell: str) -> tuple[str, str]:
    """Part a cell into what should be a signed numeral, and its unit.

    >>> _numeral_and_unit("($1,200.50)")
    ('-1,200.50', '$')
    """
    text = cell.strip().replace("−", "-")
    if len(text) > LONGEST_NUMBER:
        return "", ""
    unit = ""
    if found := UNIT.search(text):
        before = text[: found.start()]
        after = text[found.end() :]
        is_leading_currency = before in ("", "(", "-", "+") and found[1] != "%"
        is_trailing = after in ("", ")")
        if is_leading_currency or is_trailing:
            text = before + after
            unit = found[1]
    if text.startswith("(") and text.endswith(")"):  # an accountant's negative
        text = "-" + text[1:-1].strip()
    if text == "-" and (unit or cell == ACCOUNTING_ZERO):
        text = "0"
    return text, unit


def _is_bare_integer(cell: str) -> bool:
    """Say whether the cell, less any unit, is only digits."""
    numeral, _ = _numeral_and_unit(cell)
    return numeral.isdecimal()


def _possible_marks(numeral: str) -> list[str]:
    """Return the decimal marks under which the text is a numeral.

    >>> _possible_marks("0,5"), _possible_marks("1,500"), _possible_marks("oops")
    ([','], ['.', ','], [])
    """
    return [mark for mark in MARKS if NUMERAL[mark].fullmatch(numeral)]


def _hundredth(numeral: str) -> str:
    """Divide a numeral by 100 through its exponent, so that no digit is rounded."""
    digits, _, exponent = numeral.lower().partition("e")
    power = int(exponent) if exponent else 0
    return f"{digits}e{power - 2}"


def _read_all(cells: Sequence[str], convert: Callable[[str], Number]) -> list[Number] | None:
    """Return the converted cells, or None if one of them cannot be converted."""
    try:
        return list(map(convert, cells))
    except (ValueError, ArithmeticError):
        return None


def _are_finite(numbers: Sequence[Number]) -> bool:
    """Say whether the numbers have a finite sum, as they cannot if one is infinite or NaN."""
    try:
        return is_finite(sum(numbers))
    except ArithmeticError:  # Decimal refuses inf - inf
        return False


class NumberStyle:
    """One file's way of writing numbers: as stated, or as its unambiguous cells show.

    `mark` is the decimal mark, or None while that is unknown.
    """

    def __init__(
        self, decimal: str | None, delimiter: str, exact: bool, sample: Columns = ()
    ) -> None:
        """The `sample` has some cells of every column, used or not."""
        self._sample = sample
        self.mark = decimal
        self._evidence = ""  # the first cell that showed the mark
        self._other_mark_parts_thousands = decimal is not None  # False while that is unknown
        self._delimiter = delimiter
        self._real: Callable[[str], Number] = float
        if exact:
            from decimal import Decimal

            self._real = Decimal

    def habits(self) -> list[object]:
        """Return all that reading has taught it."""
        return [self.mark, self._evidence, self._other_mark_parts_thousands]

    def learn(self, columns: Columns, in_units: Columns = ()) -> None:
        """Look for cells that only one decimal mark can explain, such as 0,5 or 1,234.5.

        If there are none, a point is taken for the decimal mark, unless a column casts doubt on it.
        Any of those that were `in_units`, such as SEK, does so.
        """
        if self._other_mark_parts_thousands:
            return
        for cells in [*columns, *in_units]:
            self._learn_from(cells)
        if self.mark is None and "." not in "".join(map("".join, in_units)):
            with_points = [cells for cells in columns if "." in "".join(cells)]
            if with_points and not any(map(self._points_may_part_thousands, with_points)):
                self.mark = None if self._sample_has_decimal_comma() else "."

    def _sample_has_decimal_comma(self) -> bool:
        """Say whether any column has a cell such as 0,81%. An unused one can only cast doubt."""
        for cells in self._sample:
            if "," in "".join(cells):
                if any(_possible_marks(_numeral_and_unit(cell)[0]) == [","] for cell in cells):
                    return True
        return False

    def leaves_doubt(self, columns: Columns) -> bool:
        """Say whether these columns have a point or a comma whose meaning is not yet known."""
        if self._other_mark_parts_thousands:
            return False
        text = "".join(map("".join, columns))
        return any(mark in text for mark in MARKS if mark != self.mark)

    def _learn_from(self, cells: Sequence[str]) -> None:
        """Go down one column until each mark that occurs in it is explained."""
        text = "".join(cells)
        marks_present = {mark for mark in MARKS if mark in text}
        for cell in cells:
            if self._other_mark_parts_thousands or marks_present <= {self.mark}:
                return
            numeral, unit = _numeral_and_unit(cell)
            mark = self._mark_shown_by(numeral, unit)
            if mark is not None and self.mark in (None, mark):
                self.mark = mark
                self._other_mark_parts_thousands = OTHER_MARK[mark] in numeral
                if not self._evidence:
                    self._evidence = cell

    def _mark_shown_by(self, numeral: str, unit: str) -> str | None:
        """Return the one decimal mark that explains a cell, or None if both or neither do."""
        marks = _possible_marks(numeral)
        if len(marks) == 1:
            return marks[0]
        if marks and "," in numeral and unit in POINT_CURRENCIES and self._delimiter != ";":
            return "."
        return None

    def _points_may_part_thousands(self, cells: Sequence[str]) -> bool:
        """Say whether 1.500 in this column may be fifteen hundred.

        It may among semicolons, and beside any currency but those that are written with a decimal
        point. It may not among plain numbers in a file of commas. Elsewhere it may if the column
        also has a number such as 950.
        """
        units = set(UNIT.findall("\n".join(cells)))
        if self._delimiter == ";" or units - {"%", "USD", "US$", "GBP", *POINT_CURRENCIES}:
            return True
        if self._delimiter == "," and not units:
            return False
        return any(map(_is_bare_integer, cells))

    def read_plain(self, cells: Sequence[str]) -> list[Number] | None:
        """Read a whole column at once, or return None if some cell needs `read`.

        This is the fast path. Its numbers equal those of `read`, but if one is not an int, none is.
        """
        text = "".join(cells)
        marks_present = {mark for mark in MARKS if mark in text}
        if "_" in text or not marks_present <= {self.mark}:
            return None
        if "," in marks_present:
            cells = [cell.replace(",", ".") for cell in cells]
        if not marks_present and (integers := _read_all(cells, int)) is not None:
            return integers
        reals = _read_all(cells, self._real)
        if reals is None or not _are_finite(reals):
            return None
        return reals

    def read(self, cell: str) -> Quantity:
        """Return a cell's number and unit, or raise BadCell. The number of 12% is 0.12."""
        numeral, unit = _numeral_and_unit(cell)
        mark = "." if self.mark is None else self.mark
        self._require_one_meaning(numeral, mark)
        plain = THOUSANDS[mark].sub("", numeral).replace(mark, ".")
        if unit == "%":
            plain = _hundredth(plain)
        if plain.lstrip("+-").isdecimal():
            return Quantity(int(plain), unit)
        if not is_finite(float(plain)):
            raise BadCell("is too large for a float")
        return Quantity(self._real(plain), unit)

    def _require_one_meaning(self, numeral: str, mark: str) -> None:
        """Raise BadCell unless the text is a numeral under `mark`, and can mean nothing else."""
        if numeral == "-":
            raise BadCell(DOUBTFUL_DASH)
        marks = _possible_marks(numeral)
        if not marks:
            raise BadCell(WRONG_TYPE)
        if mark not in marks:
            source = f"{self._evidence!r} has" if self._evidence else "the file is read with"
            raise BadCell(f"does not fit: {source} {mark!r} as its decimal mark; {ASK_FOR_MARK}")
        if len(marks) > 1 and not self._other_mark_parts_thousands:
            for doubtful in MARKS:
                if doubtful in numeral and doubtful != self.mark:
                    fault = f"is ambiguous: {doubtful!r} may part the thousands"
                    raise BadCell(f"{fault}; {ASK_FOR_MARK}")
