"""Noticing a label that repeats because it ends each group, as "Region total" does."""

from __future__ import annotations

from .rounding import ColumnSum

# A group must have this many rows for its total or its average to show anything.
FEWEST_IN_GROUP = 2


class GroupEnds:
    """The rows so far that have one label, for as long as each has summed up the rows before it."""

    def __init__(self, is_total: bool, width: int) -> None:
        self.rows: dict[int, dict[int, float]] = {}  # their numbers by column, by line
        self._is_total = is_total
        self._sums_before = [ColumnSum()] * width  # as they stood at the latest of those rows

    def add(self, line: int, numbers: dict[int, float], sums: list[ColumnSum]) -> bool:
        """Record a row if it sums up those since the last, and say if it does.

        One column's sum is enough for a total, but an average must be one in every column.
        """
        group = {k: sums[k].less(self._sums_before[k]) for k in numbers}
        if not group or any(each.terms < FEWEST_IN_GROUP for each in group.values()):
            return False
        if self._is_total:
            adds_up = any(
                number and group[k].is_about(number, True) for k, number in numbers.items()
            )
        else:
            adds_up = all(group[k].has_mean(number) for k, number in numbers.items())
        if adds_up:
            self.rows[line] = numbers
            self._sums_before = list(sums)
        return adds_up
