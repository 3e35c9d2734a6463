"""The checks on whole columns, which are made as the chunks go by."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from ..data.cell_types import BOOL, DATE, NUMBER
from ..errors import InputError
from .clock import ClockWatch
from .column_reader import ColumnReader
from .dialect import type_flag
from .splitting import Chunk

if TYPE_CHECKING:
    from .selection import Selection, TypedChunk


class ColumnWatch:
    """Reads the chunks of one pass. `tallies` count the kinds of cell in unused columns."""

    def __init__(self, selection: Selection) -> None:
        self._selection = selection
        self._sheet = selection.sheet
        self.tallies: list[Counter[str]] = []
        self._tallied: list[ColumnReader] = []
        # As codes and some dates do, which were passed over on purpose.
        self._look_like_numbers: list[ColumnReader] = []
        for column in selection.passed_over:
            if column.is_typed:
                continue
            first = column.judge.tally(Counter(self._sheet.first.columns[column.place]))
            if first.keys() == {NUMBER}:
                self._look_like_numbers.append(column)
            elif column.kind != DATE and not _is_mostly_numeric(first):
                self._tallied.append(column)
                self.tallies.append(first)
        self.clocks = [ClockWatch() for _ in selection.used]

    def read(self, chunk: Chunk) -> TypedChunk:
        """Return a chunk with its values."""
        if chunk is not self._sheet.first:
            for column, tally in zip(self._tallied, self.tallies):
                tally.update(column.judge.tally(Counter(chunk.columns[column.place])))
            for column in self._look_like_numbers:
                if column.judge.has_plain_numbers(chunk.columns[column.place], column.kind):
                    raise _late_numbers_error(column)
        self._require_true_copies(chunk)
        typed = self._selection.read(chunk)
        for column, values, clock in zip(self._selection.used.values(), typed.columns, self.clocks):
            if column.kind == DATE and not column.may_pass_midnight:
                clock.add(values, chunk.lines)
        return typed

    def _require_true_copies(self, chunk: Chunk) -> None:
        """Refuse a used column if another of its name, which began as its copy, differs here."""
        for copy, place in self._sheet.copies.items():
            is_used = any(column.place == place for column in self._selection.used.values())
            if is_used and chunk.columns[copy] != chunk.columns[place]:
                name = self._sheet.names[place]
                raise InputError(f"2 columns are named {name!r}; rename them in the header")

    def finish(self) -> None:
        """Refuse a column that was passed over but is mostly numbers, or a clock past midnight."""
        for column, tally in zip(self._tallied, self.tallies):
            if _is_mostly_numeric(tally):
                raise _late_numbers_error(column)
        for (name, column), clock in zip(self._selection.used.items(), self.clocks):
            line = clock.midnight_line()
            if line:
                self._selection.refuse_column(
                    name,
                    f"line {line}, column {column.name!r}: the clock has passed midnight, so these"
                    " times do not measure the time that has gone by. Add their dates, or to use"
                    f" the time of day give {type_flag(column.name, DATE)}",
                )


def _late_numbers_error(column: ColumnReader) -> InputError:
    return InputError(
        f"the column {column.name!r} does not begin as numbers, but has numbers further down; give"
        f" {type_flag(column.name, NUMBER)}, or the same with text"
    )


def _is_mostly_numeric(tally: Counter[str]) -> bool:
    """Say whether at least half of the tallied cells are numbers, or true or false."""
    numeric = tally[NUMBER] + tally[BOOL]
    return numeric > 0 and numeric >= sum(tally.values()) / 2
