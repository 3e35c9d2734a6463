"""The rows of a sheet that are not data: noticing a row of totals, and keeping an account."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from .sheet import Chunk

# Every row that is left out is counted, but only so many line numbers are kept, and shown.
LINES_KEPT, LINES_SHOWN = 1000, 30
TOTAL = re.compile(r"\b((sub)?total[se]?|sum(me|ma)?|somme|gesamt)\b", re.IGNORECASE)
# A spreadsheet adds up the full numbers and saves rounded ones, so a total is good to one in this.
TOTAL_PRECISION = 200


class Skipped:
    """The lines that were left out for one reason."""

    def __init__(self) -> None:
        self.count = 0
        self.lines: list[int] = []

    def add(self, chunk: Chunk, places: Iterable[int]) -> None:
        """Count these rows of the chunk, unless they are blank."""
        lines = [chunk.lines[i] for i in sorted(places) if "".join(chunk.rows[i]).strip()]
        self.count += len(lines)
        self.lines += lines[: LINES_KEPT - len(self.lines)]

    def notes(self, reason: str) -> list[str]:
        """Return a sentence that says how many and which, if there are any."""
        lines, s = ", ".join(map(str, self.lines[:LINES_SHOWN])), "s" * (self.count > 1)
        if self.count > LINES_SHOWN:
            lines += f" and {self.count - LINES_SHOWN} more"
        return [f"Left out {self.count} row{s} {reason}: line{s} {lines}"] if self.count else []


class Totals:
    """Finds the rows that are labelled as totals and whose y is the sum of the rows above.

    Neither sign is enough alone: Total is also a company, and 1, 2, 3 also adds up.
    """

    def __init__(self, label_columns: Sequence[int]) -> None:
        self._label_columns = label_columns
        self._since_top: float = 0
        self._since_last: float = 0

    def find(self, rows: list[list[str]], y: list[float]) -> set[int]:
        """Return the places of such rows in the next chunk."""
        labelled = set()
        for j in self._label_columns:
            labels = {label for label in {row[j] for row in rows} if TOTAL.search(label)}
            if labels:
                labelled |= {i for i, row in enumerate(rows) if row[j] in labels}
        found, start = set(), 0
        for i in sorted(labelled):
            self._add(y[start:i])
            start = i
            sums = self._since_top, self._since_last
            if y[i] and min(abs(y[i] - each) for each in sums) * TOTAL_PRECISION <= abs(y[i]):
                found.add(i)
                self._since_last, start = 0, i + 1
        self._add(y[start:] if self._label_columns else [])
        return found

    def _add(self, values: list[float]) -> None:
        total = sum(values)
        self._since_top += total
        self._since_last += total
