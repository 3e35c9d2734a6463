"""Noticing that a column of times with no dates has run past midnight."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import time

from .values import Value

MINUTES_IN_A_DAY = 24 * 60
# From 23:50 to 00:10 is 20 minutes across midnight. Longer steps than this show no order.
LONGEST_STEP = 6 * 60


class ClockWatch:
    """Follows the times in a column. Those in no order, such as of arrivals, show nothing."""

    def __init__(self) -> None:
        self._latest: int | None = None  # in minutes since midnight
        self._is_in_order = True
        self._midnight_line = 0

    def add(self, values: Sequence[Value], lines: Sequence[int]) -> None:
        """Take in a chunk's values."""
        for value, line in zip(values, lines):
            if not self._is_in_order:
                return
            if isinstance(value, time):
                minutes = 60 * value.hour + value.minute
                if self._latest is not None and minutes < self._latest:
                    self._is_in_order = minutes + MINUTES_IN_A_DAY - self._latest <= LONGEST_STEP
                    self._midnight_line = self._midnight_line or line
                self._latest = minutes
            elif value is not None:  # the column has dates
                self._is_in_order = False

    def is_running(self) -> bool:
        """Say whether there have been times, all in order, so that later ones still matter."""
        return self._is_in_order and self._latest is not None

    def midnight_line(self) -> int:
        """Return the first line after a midnight, if the times only ever run on; or else 0."""
        return self._midnight_line if self._is_in_order else 0
