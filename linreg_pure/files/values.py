"""What a cell can stand for. A *cell* is text from the file, and its *value* is what it means."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Union

from .parse_dates import DateOrTime, is_date
from .parse_numbers import Number, is_number

# None is the value of a *gap*, which is a cell that stands for something missing.
Value = Union[Number, bool, DateOrTime, str, None]

# The ways in which people and programs write a gap, in lower case.
GAPS = frozenset(
    ["", "na", "n/a", "#n/a", "#na", "n.a.", "<na>", "nan", "-nan", "null", "none", "\\n", "nat"]
    + ["-", "--", "–", "—", "?", "."]
)
# The two words of a true/false column, in lower case.
TRUTH = {"true": True, "false": False}
# A numeral that needs no knowledge of the file. -200,0 and -200.0 match, but not -200.000.
SIMPLE_NUMERAL = re.compile(r"[+-]?\d+([.,]\d\d?|\.|\.\d{4,})?")


class MissingMarkers:
    """The cells that the caller says are gaps. A marker of -200 also matches -200.0."""

    def __init__(self, markers: set[str]) -> None:
        self.texts = markers
        self.numbers = {_simple_number(marker) for marker in markers} - {None}

    def match_cell(self, text: str) -> bool:
        """Say whether a stripped cell is a marker, or a simple numeral that equals one."""
        return bool(self.texts) and (text in self.texts or _simple_number(text) in self.numbers)

    def match_any(self, numbers: Sequence[Number]) -> bool:
        """Say whether one of the numbers equals a marker."""
        return bool(self.numbers) and not self.numbers.isdisjoint(map(_int_or_float, numbers))


def is_gap(cell: str) -> bool:
    """Say whether the cell stands for a missing value.

    A dash with a space after it does not, since a spreadsheet's accounting format writes zero so.
    """
    return cell.strip().lower() in GAPS and not cell.startswith("- ")


def is_truth(cell: str) -> bool:
    """Say whether the cell is "true" or "false", in any letter case."""
    return cell.strip().lower() in TRUTH


def is_value(cell: str) -> bool:
    """Say whether the cell is a number, a date, or true or false, as opposed to words or a gap."""
    return is_number(cell) or is_truth(cell) or is_date(cell)


def _simple_number(text: str) -> float | None:
    """Return the value of a simple numeral under either decimal mark, or None for other text."""
    if not SIMPLE_NUMERAL.fullmatch(text):
        return None
    return float(text.replace(",", "."))


def _int_or_float(number: Number) -> float:
    """Return a number in a form that can equal a marker, as Decimal("0.1") cannot equal 0.1."""
    return number if isinstance(number, int) else float(number)
