"""Numbers and tables as a worked example shows them: exact where that is short, and abridged."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from ..inference.layout import aligned

# Beyond these, a table is shown by its two ends.
MOST_ROWS, MOST_COLUMNS = 12, 10
# A fraction that takes more characters than this is shown as a decimal.
LONGEST_FRACTION = 11


def grid(rows: Iterable[Sequence[Any]]) -> list[str]:
    """Return a table's lines, indented and abridged."""
    table = [_ends(row, MOST_COLUMNS + 1, "...") for row in _ends(list(rows), MOST_ROWS + 1, [])]
    width = len(table[0])
    return aligned([["", *map(short, row or ["..."] * width)] for row in table])


def _ends(items: Sequence[Any], most: int, gap: Any) -> list[Any]:
    return list(items) if len(items) <= most else [*items[: most - 4], gap, *items[-3:]]


def short(value: Any) -> str:
    """Write a number exactly if that is short, and otherwise to six digits."""
    if isinstance(value, (str, int)):
        return str(value)
    if isinstance(value, Fraction) and max(abs(value.numerator), value.denominator) < 10**15:
        if value.denominator == 1:
            return str(value)
        if 10**4 % value.denominator == 0 and value.denominator > 4:
            return str(Decimal(value.numerator) / value.denominator)
        if len(str(value)) <= LONGEST_FRACTION:
            return str(value)
    return rounded(value)


def rounded(value: Any) -> str:
    """Write a number to six digits."""
    if isinstance(value, Fraction) and value and not 1e-300 < abs(value) < 1e300:
        return f"{Decimal(value.numerator) / value.denominator:.6g}"
    return f"{float(value) + 0.0:.6g}"


def both(value: Any) -> str:
    """Write a fraction with its decimal."""
    text = short(value)
    return f"{text} = {rounded(value)}" if "/" in text else text


def bracketed(value: Any) -> str:
    """Write a number so that it can follow an operator."""
    text = short(value)
    return f"({text})" if "/" in text or text.startswith("-") else text
