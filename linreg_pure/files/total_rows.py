"""Noticing the rows of a sheet that only sum up the others."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from ..data.typed import NUMBER
from ..errors import InputError
from .dialect import flag
from .parse_numbers import is_number
from .selection import Selection, TypedChunk

SUM = "(sub)?total[se]?|sum(me|ma)?|somme|gesamt(ergebnis|summe)?"
TOTAL = re.compile(rf"\b({SUM})\b|^\W*(all|overall)\W*$", re.IGNORECASE)
ONLY_TOTAL = re.compile(rf"\W*((grand )?({SUM})|all|overall)\W*", re.IGNORECASE)
AVERAGE = re.compile(r"\b(average|avg|mean)\b", re.IGNORECASE)
# These count only straight below a total or an average, since nothing here can check them.
STATISTIC = re.compile(
    r"\W*(count|n|min(imum)?|max(imum)?|median|sd|std?\.? ?dev|std|var(iance)?)\W*", re.IGNORECASE
)
# One of these is in every label, and they are far quicker to look for.
CLUES = ("total", "sum", "somme", "gesamt", "all", "average", "avg", "mean")
# A spreadsheet adds up the full numbers and saves rounded ones. A total is always allowed to be off
# by one in PRECISION if it has a label, and never by more than one in ROUGH.
PRECISION, ROUGH = 200, 50
# 1, 2, 3 adds up by chance, so a row with no label must be the sum of this many.
FEWEST = 3

Mark = tuple[list[Any], list[int]]  # each column's sum and count, as they stood at some row


class Totals:
    """Keeps the sum and the count of each used column of numbers, as the chunks go by."""

    def __init__(self, columns: Selection, target: int | None) -> None:
        self._used, self._target = list(columns.used.values()), target
        self._sums: list[Any] = [0] * len(self._used)
        self._counts = [0] * len(self._used)
        self._marks = [self._mark()] * 2  # at the top, and at the last label
        self._last_found = 0
        # The first lines that were labelled but did not add up, and whether Total is all they say.
        self._doubtful: list[tuple[int, bool]] = []
        self._doubtful_sum: Any = 0

    def labelled(self, typed: TypedChunk) -> set[int]:
        """Add a chunk, and return its rows whose label says that they sum up, and is borne out.

        A label is not enough, since Total is also a company, and Average a rating.
        """
        found, start, y = set(), 0, self._y()
        for i, label in sorted(self._labels(typed).items()) if y is not None else ():
            self._add(typed, start, i)
            start, row, line = i, [column[i] for column in typed.columns], typed.lines[i]
            if STATISTIC.fullmatch(label):
                is_summary = 0 < self._last_found == line - 1
            else:
                is_summary = any(self._bears_out(row, label, mark) for mark in self._marks)
            if is_summary:
                found.add(i)
                self._marks[1], self._last_found, start = self._mark(), line, i + 1
            elif TOTAL.search(label):
                self._doubtful_sum += row[y or 0] or 0
                self._doubtful[9:] = [(line, bool(ONLY_TOTAL.fullmatch(label)))]
        self._add(typed, start, len(typed.lines))
        return found

    def _mark(self) -> Mark:
        return list(self._sums), list(self._counts)

    def _y(self) -> int | None:
        numeric = [k for k, column in enumerate(self._used) if column.kind == NUMBER]
        return self._target if self._target in numeric else max(numeric, default=None)

    def _bears_out(self, row: Sequence[Any], label: str, mark: Mark) -> bool:
        """Say whether y is the sum, or every number the mean, of the rows since a mark."""
        sums = [now - then for now, then in zip(self._sums, mark[0])]
        counts = [now - then for now, then in zip(self._counts, mark[1])]
        if TOTAL.search(label):
            y = self._y() or 0
            return bool(row[y]) and _is_about(row[y], sums[y], counts[y], True)
        places = self._numbers(row)
        return bool(places) and all(
            counts[k] > 1 and _is_about(row[k], sums[k] / counts[k], 0.3, True) for k in places
        )

    def _numbers(self, row: Sequence[Any]) -> list[int]:
        return [k for k, c in enumerate(self._used) if c.kind == NUMBER and row[k] is not None]

    def is_sum(self, typed: TypedChunk, i: int) -> bool:
        """Say whether row i is the sum of all the others, in every column where it has a number."""
        row = [column[i] for column in typed.columns]
        places = self._numbers(row)
        adds_up = any(row[k] for k in places) and all(
            self._counts[k] > FEWEST and _is_about(row[k], self._sums[k] - row[k], self._counts[k])
            for k in places
        )
        return adds_up and not self._is_chance(typed, i, places)

    def _is_chance(self, typed: TypedChunk, i: int, places: list[int]) -> bool:
        """Say whether a row that adds up is plainly one more of the same."""
        labels = [(cells[i], cells) for cells in typed.chunk.columns if not is_number(cells[i])]
        if labels:  # then it is if it belongs to a group, as other rows do
            is_member = all(label.strip() and cells.count(label) > 1 for label, cells in labels)
            return is_member and any(len(set(cells) - {""}) > 1 for _, cells in labels)
        # A zero adds nothing, so 0, 5, 10, 15 is no rarer than 1, 2, 3.
        return any(self._counts[k] == FEWEST + 1 and 0 in typed.columns[k] for k in places)

    def require_no_doubt(self, ends: list[int]) -> None:
        """Raise if an end is the only Total but does not add up, or if several add up together."""
        lines, y = [line for line, _ in self._doubtful], self._y() or 0
        rest = self._sums[y] - self._doubtful_sum
        likely = [rest, 2 * rest] if rest else []  # subtotals, alone or with a grand total
        if len(lines) == 1 and lines[0] in ends and self._doubtful[0][1]:
            fault = f"line {lines[0]} is labelled as a total, but is not the sum of the other rows"
        elif len(lines) > 1 and any(_is_about(self._doubtful_sum, v, 1, True) for v in likely):
            fault = f"lines {', '.join(map(str, lines))} are labelled as totals, and seem to be"
        else:
            return
        raise InputError(
            f"{fault}. Give {flag('skip', ' '.join(map(str, lines)))}, or if that is data,"
            " change the label"
        )

    def _labels(self, typed: TypedChunk) -> dict[int, str]:
        """Return the labels that speak of a total or of some other statistic, by row."""
        labels: dict[int, str] = {}
        clean = {c.place for c in self._used if c.kind == NUMBER} if not typed.faults else set()
        follows_one = self._last_found == typed.lines[0] - 1
        for j, cells in enumerate(typed.chunk.columns):
            text = "" if j in clean else "".join(cells).lower()
            if text and (follows_one or any(clue in text for clue in CLUES)):
                found = set(filter(_is_label, set(cells)))
                labels.update((i, cell) for i, cell in enumerate(cells) if cell in found)
        return labels

    def _add(self, typed: TypedChunk, start: int, end: int) -> None:
        for k, column in enumerate(self._used):
            if column.kind == NUMBER:
                values = typed.columns[k]
                values = values if end - start == len(values) else values[start:end]
                self._counts[k] += len(values) - (values.count(None) if typed.gaps else 0)
                try:
                    self._sums[k] += sum(filter(None, values) if typed.gaps else values)
                except OverflowError:  # a float beside an int that is beyond any float
                    self._sums[k] = math.inf


def refuse_footer(typed: TypedChunk, rows: list[int], are_all: bool) -> None:
    """Raise if these, the last rows of data, end in a run such as Min, Max and Average."""
    for cells in typed.chunk.columns:
        run = []
        for i in reversed(rows):
            names_one = STATISTIC.fullmatch(cells[i]) or AVERAGE.fullmatch(cells[i].strip())
            if not names_one or cells.count(cells[i]) > 1:  # if it repeats, it is a group
                break
            run.append(typed.lines[i])
        if len(run) > 1 and not (are_all and len(run) == len(rows)):  # or there are no others
            raise InputError(
                f"the lines from {run[-1]} on are labelled as statistics of the others. Give"
                f" {flag('skip', f'{run[-1]}-')}, or if they are data, change their labels"
            )


def _is_label(cell: str) -> bool:
    return bool(TOTAL.search(cell) or AVERAGE.search(cell) or STATISTIC.fullmatch(cell))


def _is_about(value: Any, expected: Any, rows: float, has_label: bool = False) -> bool:
    """The roundings of n rows add up to well within √n of the last digit that is shown."""
    places = len(str(value).partition(".")[2].rstrip("0"))
    if expected * 0 != 0:
        return False
    value, gap = abs(Fraction(value)), abs(Fraction(value) - Fraction(expected))
    if gap * (PRECISION if has_label else 10**12) <= value:
        return True
    return bool(
        gap * (ROUGH if places or has_label else PRECISION) <= value
        and gap <= math.sqrt(rows) * 10.0**-places
    )
