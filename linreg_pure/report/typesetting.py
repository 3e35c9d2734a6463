"""Numbers and tables as a worked example shows them: exact where that is short, and abridged."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import TypeVar, Union

from ..text_table import aligned

# A small example is worked in Fractions, and a large one in floats.
Value = Union[Fraction, float]
Cell = Union[Value, str]
Item = TypeVar("Item")

# A table with more than these, apart from its headings, would not fit on a screen.
MOST_ROWS = 12
MOST_COLUMNS = 10
# Such a table keeps its first rows or columns, then a gap, and then this many of its last.
KEPT_AT_END = 3
GAP = "..."

# A fraction that takes more characters than this is harder to read than its decimal.
LONGEST_FRACTION = 11
# A numerator or denominator of this size is never written out, even for a whole number.
TOO_LONG = 10**15
# A fraction whose denominator divides this has an exact decimal of at most four places.
SHORT_DECIMAL = 10**4
# Halves and quarters read well as fractions, though their decimals are short too.
FAMILIAR_DENOMINATORS = (2, 4)
# A fraction outside this range might underflow or overflow as a float.
SMALLEST_FLOAT = 1e-300
LARGEST_FLOAT = 1e300


def grid(rows: Iterable[Sequence[Cell]]) -> list[str]:
    """Return a table's lines, indented and abridged."""
    all_rows = list(rows)
    gap_row = [GAP] * len(all_rows[0])
    table = []
    for row in _abridged(all_rows, MOST_ROWS + 1, gap_row):
        cells = _abridged(row, MOST_COLUMNS + 1, GAP)
        table.append(["", *map(short, cells)])  # the empty column makes the indent
    return aligned(table)


def _abridged(items: Sequence[Item], most: int, gap: Item) -> Sequence[Item]:
    """Return at most `most` items, with `gap` in place of any that are left out of the middle."""
    if len(items) <= most:
        return items
    kept_at_start = most - 1 - KEPT_AT_END
    return [*items[:kept_at_start], gap, *items[-KEPT_AT_END:]]


def short(value: Cell) -> str:
    """Write a number exactly if that is short, and otherwise to six digits. Text is unchanged.

    >>> [short(Fraction(1, d)) for d in (3, 4, 8, 3**30)]
    ['1/3', '1/4', '0.125', '4.85694e-15']
    """
    if isinstance(value, (str, int)):
        return str(value)
    if isinstance(value, Fraction) and max(abs(value.numerator), value.denominator) < TOO_LONG:
        if value.denominator == 1:
            return str(value)
        has_short_decimal = SHORT_DECIMAL % value.denominator == 0
        if has_short_decimal and value.denominator not in FAMILIAR_DENOMINATORS:
            return str(_as_decimal(value))
        if len(str(value)) <= LONGEST_FRACTION:
            return str(value)
    return rounded(value)


def rounded(value: Value) -> str:
    """Write a number to six digits."""
    if isinstance(value, Fraction) and value != 0:
        if not SMALLEST_FLOAT < abs(value) < LARGEST_FLOAT:
            return f"{_as_decimal(value):.6g}"
    return f"{float(value) + 0.0:.6g}"  # adding 0.0 turns -0.0 into 0.0


def with_decimal(value: Value) -> str:
    """Write a number, and its decimal too if it is written as a fraction: 1/3 = 0.333333."""
    text = short(value)
    return f"{text} = {rounded(value)}" if "/" in text else text


def bracketed(value: Value) -> str:
    """Write a number so that it can follow an operator: a fraction or a negative has brackets."""
    text = short(value)
    return f"({text})" if "/" in text or text.startswith("-") else text


def _as_decimal(value: Fraction) -> Decimal:
    """Return a fraction as a Decimal, whose range is far wider than a float's."""
    return Decimal(value.numerator) / value.denominator
