"""An account of the lines of a file that were not used, so that none is lost in silence."""

from __future__ import annotations

from collections.abc import Iterable

from ..text_table import numbered
from .sheet import Sheet

# Every line that is left out is counted, but only so many numbers are kept, to bound the memory.
LINES_KEPT = 1000

# The reasons for leaving a line out. Each completes "Left out 2 rows …".
TITLE = "above the header"
SKIPPED = "as asked"
GAP = "with a gap"
REPEATED_HEADER = "repeating the header"
SUMMARY = "of totals"
WEIGHTLESS = "of zero weight"
# The order in which they are reported.
REASONS = (TITLE, SKIPPED, GAP, REPEATED_HEADER, SUMMARY, WEIGHTLESS)


class LineCount:
    """A `count` of lines, with the numbers of the `first` ones. It prints as "lines 4, 6"."""

    def __init__(self) -> None:
        self.count = 0
        self.first: list[int] = []

    def add(self, lines: Iterable[int]) -> None:
        """Count the lines that have these numbers."""
        more = list(lines)
        if more:
            self.count += len(more)
            self.first = sorted(self.first + more)[:LINES_KEPT]

    def add_later(self, later: LineCount, offset: int) -> None:
        """Count other lines too, whose true numbers are so much higher than those that it has."""
        self.add([line + offset for line in later.first])
        self.count += later.count - len(later.first)

    def __str__(self) -> str:
        return numbered("line", self.first, self.count)


class Account:
    """The lines of a sheet that were left out, counted by the reason."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self.reasons = {reason: LineCount() for reason in REASONS}
        self.add(TITLE, sheet.layout.title)

    def add(self, reason: str, lines: Iterable[int]) -> None:
        """Record that these lines were left out for this reason."""
        self.reasons[reason].add(lines)

    def forget(self, reason: str) -> None:
        """Start the count for one reason afresh."""
        self.reasons[reason] = LineCount()

    def close(self) -> None:
        """Record the lines that the caller asked to skip, which are known once the file is read."""
        self.add(SKIPPED, self._sheet.skipped)

    def count(self) -> int:
        """Return how many lines were left out."""
        return sum(lines.count for lines in self.reasons.values())

    def lines(self) -> list[int]:
        """Return the numbers of the lines left out, in order, up to LINES_KEPT for each reason."""
        return sorted(line for lines in self.reasons.values() for line in lines.first)

    def notes(self, asked_too: bool = True) -> list[str]:
        """Return a sentence for each reason. Lines that the caller skipped need `asked_too`."""
        return [
            _note(reason, lines)
            for reason, lines in self.reasons.items()
            if lines.count > 0 and (asked_too or reason != SKIPPED)
        ]


def _note(reason: str, lines: LineCount) -> str:
    """Return the sentence that says how many lines were left out for one reason, and which."""
    noun = "line" if reason in (TITLE, SKIPPED, REPEATED_HEADER) else "row"
    if lines.count > 1:
        noun += "s"
    return f"Left out {lines.count} {noun} {reason}: {lines}"
