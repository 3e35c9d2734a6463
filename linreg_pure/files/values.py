"""What a cell can stand for. A *cell* is text from the file, and its *value* is what it means."""

from __future__ import annotations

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
