"""The rows of a sheet that are not data: noticing a row of totals, and keeping an account."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from ..errors import InputError
from .sheet import Chunk

# Every row that is left out is counted, but only so many line numbers are kept, and shown.
LINES_KEPT, LINES_SHOWN = 1000, 30
WORD = "((sub)?total[se]?|sum(me|ma)?|somme|gesamt(ergebnis|summe)?)"
TOTAL = re.compile(rf"\b{WORD}\b", re.IGNORECASE)
ONLY_TOTAL = re.compile(rf"\W*(grand )?{WORD}\W*", re.IGNORECASE)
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

    Neither sign is enough alone: Total is also a company, and 1, 2, 3 also adds up. But a lone
    Total that is the first or last row and does not add up is too doubtful to fit.
    """

    def __init__(self, label_columns: Sequence[int]) -> None:
        self._label_columns = label_columns
        self._since_top: float = 0
        self._since_last: float = 0
        self._doubtful: list[int] = []  # lines; two are enough to know that it is not alone
        self._first_line = self._last_line = 0

    def find(self, chunk: Chunk, y: list[float], gaps: set[int]) -> set[int]:
        """Return the places of such rows in the next chunk."""
        if not self._label_columns:
            return set()
        rows, labelled = chunk.rows, set()
        complete = [chunk.lines[i] for i in range(len(rows)) if i not in gaps]
        if complete:
            self._first_line, self._last_line = self._first_line or complete[0], complete[-1]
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
            elif any(ONLY_TOTAL.fullmatch(rows[i][j]) for j in self._label_columns):
                self._doubtful = [*self._doubtful[:1], chunk.lines[i]]
        self._add(y[start:])
        return found

    def finish(self) -> None:
        """Raise if the first or last row was a doubtful one."""
        if self._doubtful in ([self._first_line], [self._last_line]):
            raise InputError(
                f"line {self._doubtful[0]} is labelled as a total, but is not the sum of the rows"
                " above it. Delete it, or if it is data, change its label"
            )

    def _add(self, values: list[float]) -> None:
        total = sum(values)
        self._since_top += total
        self._since_last += total
