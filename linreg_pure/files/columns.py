"""Choosing the numeric columns of a sheet, and reading them a chunk at a time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from ..errors import InputError
from ..runtime import unzip
from .numerals import BadCell, Numerals, is_gap, is_number
from .sheet import Chunk, Sheet


class Columns:
    """The features, and after them any `others` such as the target, as numbers.

    Unless they are named, the features are the remaining columns that hold at least as many
    numbers as words. So a stray word leaves its column numeric, and is reported when it is read.
    """

    def __init__(
        self,
        sheet: Sheet,
        features: Sequence[str] | None,
        others: Sequence[str],
        decimal: str | None,
        exact: bool = False,
    ) -> None:
        self.sheet = sheet
        self.numerals = Numerals(decimal, sheet.delimiter, exact)
        self.left_out: list[str] = []
        self.with_gaps: set[int] = set()
        self._watched: list[int] = []
        taken = [sheet.index(name) for name in others]
        if features is None:
            self.names = self._numeric([j for j in range(len(sheet.names)) if j not in taken])
        else:
            listed = [features] if isinstance(features, str) else features
            self.names = [name for each in listed for name in self._separate(each)]
        if not self.names:
            beside = f"; these are not numeric: {', '.join(self.left_out)}" if self.left_out else ""
            raise InputError(f"there is no numeric column to use as a feature{beside}")
        self.places = [sheet.index(name) for name in self.names] + taken
        for j, uses in Counter(self.places).items():
            if uses > 1:
                raise InputError(f"the column {sheet.names[j]!r} is asked for more than once")

    def _separate(self, name: str) -> list[str]:
        """Take "a,b" as two names, unless a column is called that."""
        return [name] if self.sheet.matches(name) else [n.strip() for n in str(name).split(",")]

    def _numeric(self, candidates: list[int]) -> list[str]:
        names = []
        for j in candidates:
            name, (numbers, words) = self.sheet.names[j], _tally(self.sheet.first.rows, j)
            if not name:  # most often the row numbers that pandas and R write
                self.left_out += [f"column {j + 1} (no name)"] if numbers or words else []
            elif _is_numeric(numbers, words):
                names.append(name)
            else:
                self.left_out.append(name if words else f"{name} (empty)")
                self._watched.append(j)
        return names

    def chunks(self) -> Iterator[tuple[Chunk, list[list[float]], set[int]]]:
        """Yield each chunk, its columns as numbers, and the places of its rows with gaps."""
        tallies = dict.fromkeys(self._watched, (0, 0))
        for chunk in self.sheet.chunks():
            cells = unzip(chunk.rows)
            self.numerals.learn(cells[j] for j in self.places)
            columns, gaps = [], set()
            for j in self.places:
                try:
                    values, missing = self.numerals.read(cells[j])
                except BadCell as bad:
                    raise self.error(chunk, bad.index, j, bad.reason) from None
                columns.append(values)
                if missing:
                    gaps.update(missing)
                    self.with_gaps.add(j)
            for j, (numbers, words) in tallies.items():
                more_numbers, more_words = _tally(chunk.rows, j)
                tallies[j] = numbers + more_numbers, words + more_words
            yield chunk, columns, gaps
        for j, (numbers, words) in tallies.items():
            if _is_numeric(numbers, words):
                raise InputError(
                    f"the column {self.sheet.names[j]!r} begins empty or as text, but is mostly"
                    " numbers; name the columns to use with --features (features= in Python)"
                )

    def error(self, chunk: Chunk, row: int, j: int, reason: str) -> InputError:
        """Return the error for one cell."""
        cell, name = chunk.rows[row][j][:60], self.sheet.names[j]
        return InputError(f"line {chunk.lines[row]}, column {name!r}: {cell!r} {reason}")


def _is_numeric(numbers: int, words: int) -> bool:
    return numbers > 0 and numbers >= words


def _tally(rows: list[list[str]], j: int) -> tuple[int, int]:
    """Return how many of a column's cells are numbers, and how many are words."""
    numbers = words = 0
    for cell, count in Counter([row[j] for row in rows]).items():
        if is_number(cell):
            numbers += count
        elif not is_gap(cell):
            words += count
    return numbers, words
