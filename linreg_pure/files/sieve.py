"""The rows of a sheet that are data, with an account of every other line."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ..errors import InputError, NotEnoughDataError
from .account import GAP, LABELLED_TOTAL, UNLABELLED_TOTAL, Account
from .dialect import flag
from .selection import KeptRows, Selection, TypedChunk
from .total_rows import ChunkRow, TotalFinder, refuse_footer
from .values import Value

# The whole numbers that may be years in the header of a second table.
YEARS = range(1801, 2100)


class SievedChunk(NamedTuple):
    """A chunk, and the rows of it that are known not to be data."""

    typed: TypedChunk
    left_out: set[int]

    def data_rows(self) -> list[int]:
        """Return the other rows, in order."""
        return [row for row in range(len(self.typed.lines)) if row not in self.left_out]


class Sieve:
    """Leaves out blank rows, rows of totals and, unless they are to be kept, rows with gaps.

    `target` is the position of y among the used columns, if there is a y. Each pass over the sieve
    reads the file and starts a new `account`.

    The first or the last row of data may be a total with no label, which is known only at the end
    of the file. So each chunk is held back until another has data. For the same reason, on the
    first pass over a file of several chunks, the first row is yielded last, if it is data.
    """

    def __init__(self, selection: Selection, target: int | None, keep_gaps: bool = False) -> None:
        self.account = Account(selection.sheet)
        self._selection = selection
        self._target = target
        self._keep_gaps = keep_gaps
        self._first_row_is_data = False  # until a whole pass has shown that it is

    def __iter__(self) -> Iterator[KeptRows]:
        """Yield the rows of data, a chunk at a time."""
        self.account = Account(self._selection.sheet)
        totals = TotalFinder(self._selection, self._target)
        chunks = self._chunks_with_data(totals)
        held = next(chunks, None)
        if held is None:
            return
        first = ChunkRow(held.typed, held.data_rows()[0])
        for following in chunks:
            left_out = held.left_out
            if held.typed is first.typed and self._must_wait(first):
                left_out = left_out | {first.row}
            yield self._kept_rows(held.typed, left_out)
            held = following
        yield from self._finish(first, held, totals)

    def read(self) -> KeptRows:
        """Return all the rows at once, in the order of the file."""
        columns: list[list[Value]] = [[] for _ in self._selection.used]
        lines: list[int] = []
        for more in self:
            at = len(lines)
            if lines and more.lines and more.lines[0] < lines[0]:
                at = 0  # this is the first row, which waited
            lines[at:at] = more.lines
            for values, more_values in zip(columns, more.columns):
                values[at:at] = more_values
        return KeptRows(columns, lines)

    def _chunks_with_data(self, totals: TotalFinder) -> Iterator[SievedChunk]:
        """Yield the chunks that have a row of data. If none has, raise, unless gaps are kept."""
        has_data = False
        names_with_gaps: set[str] = set()
        for typed in self._selection.chunks():
            left_out = self._rows_to_leave_out(typed, totals)
            if len(left_out) < len(typed.lines):
                has_data = True
                yield SievedChunk(typed, left_out)
            elif not has_data:
                columns = zip(self._selection.used, typed.columns)
                names_with_gaps.update(name for name, values in columns if None in values)
        self.account.close()
        if has_data or self._keep_gaps:
            return
        if self.account.reasons[GAP].count > 0:
            names = ", ".join(map(repr, sorted(names_with_gaps)))
            raise NotEnoughDataError(f"every row has a gap; the columns with gaps are {names}")
        raise NotEnoughDataError("the file has no rows below its header")

    def _rows_to_leave_out(self, typed: TypedChunk, totals: TotalFinder) -> set[int]:
        """Return a chunk's blank rows, labelled summaries and rows with gaps; account for them."""
        blank = set(filter(typed.chunk.is_blank, typed.gaps))
        summaries = totals.labelled_summaries(typed)
        for row in sorted(blank):
            self._refuse_header_of_years(typed, row + 1)
        with_gaps: set[int] = set()
        if not self._keep_gaps:
            # A row with a bad cell stays in, to be refused.
            with_gaps = typed.gaps - typed.faults.keys() - blank - summaries
        self.account.add(LABELLED_TOTAL, [typed.lines[row] for row in summaries])
        self.account.add(GAP, [typed.lines[row] for row in with_gaps])
        return blank | summaries | with_gaps

    def _refuse_header_of_years(self, typed: TypedChunk, row: int) -> None:
        """Refuse a row below a blank one if it is a run of years, above numbers that are not.

        Such a row is the header of a second table, and would otherwise pass for data.
        """
        columns = self._selection.number_columns()
        if len(columns) < 2 or row + 1 >= len(typed.lines):
            return
        years = _years_in(typed, row, columns)
        is_run = len(years) == len(columns) and max(years) - min(years) == len(years) - 1
        if not is_run:
            return
        next_is_complete = all(typed.columns[k][row + 1] is not None for k in columns)
        next_is_years = len(_years_in(typed, row + 1, columns)) == len(columns)
        if next_is_complete and not next_is_years:
            line = typed.lines[row]
            raise InputError(
                f"line {line} looks like the header of a second table. To read only the first,"
                f" give {flag('skip', f'{line}-')}; if it is data, remove the blank line above it"
            )

    def _must_wait(self, first: ChunkRow) -> bool:
        """Say whether the first row may yet prove to be a total, as a row of zeros cannot."""
        numbers = first.numbers(self._selection.number_columns())
        return not self._first_row_is_data and any(numbers.values())

    def _finish(
        self, first: ChunkRow, last_chunk: SievedChunk, totals: TotalFinder
    ) -> Iterator[KeptRows]:
        """Yield the last chunk and then any row that waited, less whichever end is a total."""
        typed, left_out = last_chunk
        rows = last_chunk.data_rows()
        is_only_chunk = first.typed is typed
        refuse_footer(typed, rows, are_all_rows=is_only_chunk)

        last = ChunkRow(typed, rows[-1])
        ends = [last, first]
        total = next(filter(totals.is_sum_of_others, ends), None)
        if total is not None:
            self.account.add(UNLABELLED_TOTAL, [total.line])
            if total.typed is typed:
                left_out = left_out | {total.row}
        totals.require_no_doubt([end.line for end in ends if end != total])
        yield self._kept_rows(typed, left_out)

        has_waited = not is_only_chunk and self._must_wait(first)
        if has_waited and first != total:
            other_rows = set(range(len(first.typed.lines))) - {first.row}
            yield self._kept_rows(first.typed, other_rows)
        self._first_row_is_data = first != total

    def _kept_rows(self, typed: TypedChunk, left_out: set[int]) -> KeptRows:
        """Return the rows of a chunk that are not left out, or raise if one has a bad cell."""
        self._selection.require_sound(typed, left_out)
        return typed.without(left_out)


def _years_in(typed: TypedChunk, row: int, columns: list[int]) -> list[int]:
    """Return those of a row's values in these columns that could be years."""
    values = [typed.columns[k][row] for k in columns]
    return [value for value in values if type(value) is int and value in YEARS]
