"""Naming some rows, lines or columns in a message, however many there are."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

MOST_SHOWN = 30


def listing(items: Sequence[object], count: int = 0) -> str:
    """Return the items parted by commas. They may be only the first of `count`."""
    rest = (count or len(items)) - MOST_SHOWN
    return ", ".join(map(str, items[:MOST_SHOWN])) + f" and {rest} more" * (rest > 0)


def numbered(noun: str, numbers: Sequence[int], count: int = 0) -> str:
    """Return the same after a noun.

    >>> numbered("row", [4]), numbered("line", [4, 6])
    ('row 4', 'lines 4, 6')
    """
    return noun + "s" * (len(numbers) > 1) + " " + listing(numbers, count)
