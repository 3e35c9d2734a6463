"""An account of the lines of a file that were not used, so that none is lost in silence."""

from __future__ import annotations

from collections.abc import Iterable

from ..data.listing import numbered
from .sheet import Sheet

# Every line that is left out is counted, but only so many numbers are kept.
LINES_KEPT = 1000

TITLE, SKIPPED = "above the header", "as asked"
GAP, TOTAL, WEIGHTLESS = "with a gap", "of totals", "of zero weight"
SUM = "of totals, by its numbers"
REASONS = TITLE, SKIPPED, GAP, TOTAL, SUM, WEIGHTLESS


class LineCount:
    """A count of lines, and the `first` of them. It prints as "line 4" or "lines 4, 6"."""

    def __init__(self) -> None:
        self.count = 0
        self.first: list[int] = []

    def add(self, lines: Iterable[int]) -> None:
        """Count these too."""
        if more := list(lines):
            self.count += len(more)
            self.first = sorted(self.first + more)[:LINES_KEPT]

    def __str__(self) -> str:
        return numbered("line", self.first, self.count)


class Account:
    """The lines that were left out, by the reason."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self.reasons = {reason: LineCount() for reason in REASONS}
        self.add(TITLE, sheet.layout.title)

    def add(self, reason: str, lines: Iterable[int]) -> None:
        """Count these lines."""
        self.reasons[reason].add(lines)

    def close(self) -> None:
        """Count the lines that the caller had skipped, which are known once all have been read."""
        self.add(SKIPPED, self._sheet.skipped)

    def count(self) -> int:
        """Return how many lines were left out."""
        return sum(lines.count for lines in self.reasons.values())

    def lines(self) -> list[int]:
        """Return the first of them for each reason."""
        return sorted(line for lines in self.reasons.values() for line in lines.first)

    def notes(self, asked_too: bool = True) -> list[str]:
        """Return a sentence for each reason, which says how many lines and which."""
        notes = []
        for reason, lines in self.reasons.items():
            if lines.count and (asked_too or reason != SKIPPED):
                noun = ("line" if reason in (TITLE, SKIPPED) else "row") + "s" * (lines.count > 1)
                advice = ". If it is data, move it between two other rows" * (reason == SUM)
                notes.append(f"Left out {lines.count} {noun} {reason}: {lines}{advice}")
        return notes
