"""An account of the lines of a file that were not used, so that none is lost in silence."""

from __future__ import annotations

from collections.abc import Iterable

from .sheet import Sheet

# Every line that is left out is counted, but only so many numbers are kept, and shown.
LINES_KEPT, LINES_SHOWN = 1000, 30
TITLE, SKIPPED = "above the header", "as asked"
GAP, TOTAL, WEIGHTLESS = "with a gap", "of totals", "of zero weight"


class Account:
    """The lines that were left out, by the reason."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._counts = dict.fromkeys([TITLE, SKIPPED, GAP, TOTAL, WEIGHTLESS], 0)
        self._lines: dict[str, list[int]] = {reason: [] for reason in self._counts}
        self.add(TITLE, sheet.layout.title)

    def add(self, reason: str, lines: Iterable[int]) -> None:
        """Count these lines."""
        lines = list(lines)
        self._counts[reason] += len(lines)
        if lines:
            self._lines[reason] = sorted(self._lines[reason] + lines)[:LINES_KEPT]

    def close(self) -> None:
        """Count the lines that the caller had skipped, which are known once all have been read."""
        self.add(SKIPPED, self._sheet.skipped)

    def count(self) -> int:
        """Return how many lines were left out."""
        return sum(self._counts.values())

    def lines(self) -> list[int]:
        """Return the first of them for each reason."""
        return sorted(line for lines in self._lines.values() for line in lines)

    def notes(self, asked_too: bool = True) -> list[str]:
        """Return a sentence for each reason, which says how many lines and which."""
        notes = []
        for reason, count in self._counts.items():
            if count and (asked_too or reason != SKIPPED):
                noun = ("line" if reason in (TITLE, SKIPPED) else "row") + "s" * (count > 1)
                notes.append(
                    f"Left out {count} {noun} {reason}: {some_lines(self._lines[reason], count)}"
                )
        return notes


def some_lines(lines: list[int], count: int = 0) -> str:
    """Return "line 4" or "lines 4, 6", and so on, for the first of `count` lines."""
    count, text = count or len(lines), ", ".join(map(str, lines[:LINES_SHOWN]))
    more = f" and {count - LINES_SHOWN} more" if count > LINES_SHOWN else ""
    return f"line{'s' * (count > 1)} {text}{more}"
