"""Noticing the rows of a sheet that only add up the others."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from typing import Any

from ..data.typed import NUMBER
from ..errors import InputError
from .columns import Columns, Typed
from .dialect import flag

WORD = "((sub)?total[se]?|sum(me|ma)?|somme|gesamt(ergebnis|summe)?)"
LABEL = re.compile(rf"\b({WORD}|average|mean)\b", re.IGNORECASE)
ONLY_TOTAL = re.compile(rf"\W*(grand )?{WORD}\W*", re.IGNORECASE)
# One of these is in every label, and they are far quicker to look for.
CLUES = ("total", "sum", "somme", "gesamt", "average", "mean")
# A spreadsheet adds up the full numbers and saves rounded ones, so a total is good to one in this.
PRECISION = 200
# 1, 2, 3 adds up by chance, so a row with no label must be the sum of this many.
FEWEST = 3


class Totals:
    """Keeps the sum of each used column of numbers, as the chunks go by."""

    def __init__(self, columns: Columns, target: int | None) -> None:
        self._used, self._target = list(columns.used.values()), target
        self._sums: list[Any] = [0] * len(self._used)
        self._count = 0
        self._at_last_label: Any = 0
        self._doubtful: list[int] = []  # lines; two are enough to know that it is not alone

    def labelled(self, typed: Typed, blank: set[int]) -> set[int]:
        """Add a chunk, and return its rows that are labelled as totals and whose y bears that out.

        Neither sign is enough alone, since Total is also a company.
        """
        numeric = [k for k, column in enumerate(self._used) if column.kind == NUMBER]
        k = self._target if self._target is not None else max(numeric, default=0)
        found, start = set(), 0
        for i, label in sorted(self._labels(typed).items()) if k in numeric else ():
            self._add(typed, numeric, start, i, blank)
            start, y, above = i, typed.columns[k][i], self._sums[k]
            expected = [above, above - self._at_last_label]
            if not re.search(WORD, label, re.IGNORECASE):
                expected = [above / self._count] if self._count >= FEWEST else []
            if y and any(abs(y - each) * PRECISION <= abs(y) for each in expected):
                found.add(i)
                self._at_last_label, start = above, i + 1
            elif ONLY_TOTAL.fullmatch(label):
                self._doubtful = [*self._doubtful[:1], typed.lines[i]]
        self._add(typed, numeric, start, len(typed.lines), blank)
        return found

    def is_sum(self, row: Sequence[Any]) -> bool:
        """Say whether a row is the sum of all the others, in every column where it has a number."""
        kinds = [column.kind for column in self._used]
        pairs = [
            (v, s) for v, s, kind in zip(row, self._sums, kinds) if kind == NUMBER and v is not None
        ]
        if self._count <= FEWEST or not any(value for value, _ in pairs):
            return False
        for value, total in pairs:
            # The roundings of n rows add up to well within √n of the last digit that is shown.
            places = len(str(value).partition(".")[2].rstrip("0"))
            gap = abs(total - 2 * value)
            if (
                gap * PRECISION > abs(value)
                or gap > math.sqrt(self._count) * 10.0**-places
                and gap * 10**12 > abs(value)
            ):
                return False
        return True

    def require_no_doubt(self, ends: list[int]) -> None:
        """Raise if one of the lines at the ends is the only Total, and yet did not add up."""
        if len(self._doubtful) == 1 and self._doubtful[0] in ends:
            [line] = self._doubtful
            raise InputError(
                f"line {line} is labelled as a total, but is not the sum of the other rows. Give"
                f" {flag('skip', line)}, or if it is data, change its label"
            )

    def _labels(self, typed: Typed) -> dict[int, str]:
        """Return the labels that speak of a total or an average, by row."""
        labels = {}
        clean = {c.place for c in self._used if c.kind == NUMBER} if not typed.faults else set()
        for j, cells in enumerate(typed.chunk.columns):
            text = "" if j in clean else "".join(cells).lower()
            if text and any(clue in text for clue in CLUES):
                found = set(filter(LABEL.search, set(cells)))
                labels.update({i: cell for i, cell in enumerate(cells) if cell in found})
        return labels

    def _add(self, typed: Typed, numeric: list[int], start: int, end: int, blank: set[int]) -> None:
        self._count += end - start - len(blank.intersection(range(start, end)) if blank else ())
        for k in numeric:
            values = typed.columns[k][start:end]
            try:
                self._sums[k] += sum(filter(None, values) if typed.gaps else values)
            except OverflowError:  # a float beside an int that is beyond any float
                self._sums[k] = math.inf
