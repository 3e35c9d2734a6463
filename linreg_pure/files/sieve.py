"""The rows of a sheet that are data, with an account of every other line."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ..errors import NotEnoughDataError
from .account import GAP, REPEATED_HEADER, SUMMARY, Account
from .column_watch import ColumnWatch
from .second_tables import HeaderFinder
from .selection import KeptRows, Selection, TypedChunk
from .splitting import Chunk
from .total_rows import TotalFinder
from .values import Value


class Sieve:
    """Leaves out blank rows, repeated headers, summaries and, unless told not to, rows with gaps.

    Each pass over the sieve reads the file and starts a new `account`. Some doubts show only at the
    end of the file, so no row may be relied on until the pass is over.
    """

    def __init__(self, selection: Selection, keep_gaps: bool = False) -> None:
        self.selection = selection
        self._keep_gaps = keep_gaps
        self.account = Account(selection.sheet)

    def __iter__(self) -> Iterator[KeptRows]:
        """Yield the rows of data, a chunk at a time."""
        self.start()
        yield from self.sift(self.selection.sheet.chunks())
        self.finish()

    def start(self) -> None:
        """Begin a pass."""
        self.account = Account(self.selection.sheet)
        self.watch = ColumnWatch(self.selection)
        self.headers = HeaderFinder(self.selection)
        self.totals = TotalFinder(self.selection)
        self._has_data = False
        self._names_with_gaps: set[str] = set()

    def sift(self, chunks: Iterable[Chunk]) -> Iterator[KeptRows]:
        """Yield the rows of data in the next chunks."""
        for typed in map(self.watch.read, chunks):
            blank = set(filter(typed.chunk.is_blank, typed.gaps))
            repeated = self.headers.repeated_in(typed, blank)
            summaries = self.totals.summaries_in(typed, repeated)
            left_out = blank | repeated | summaries
            with_gaps = set() if self._keep_gaps else _rows_with_gaps(typed) - left_out
            left_out |= with_gaps
            self.selection.require_sound(typed, left_out)
            for reason, rows in (
                (REPEATED_HEADER, repeated),
                (SUMMARY, summaries),
                (GAP, with_gaps),
            ):
                self.account.add(reason, [typed.lines[row] for row in rows])

            if len(left_out) < len(typed.lines):
                self._has_data = True
                self.totals.note_data(typed, left_out)
                yield typed.without(left_out)
            elif not self._has_data:
                columns = zip(self.selection.used, typed.columns)
                self._names_with_gaps.update(name for name, values in columns if None in values)

    def finish(self) -> None:
        """End a pass, and refuse whatever is still in doubt."""
        self.watch.finish()
        self.account.close()
        self.totals.require_no_doubt()
        if not (self._has_data or self._keep_gaps):
            raise self._no_data_error(self._names_with_gaps)

    def read(self) -> KeptRows:
        """Return all the rows at once."""
        columns: list[list[Value]] = [[] for _ in self.selection.used]
        lines: list[int] = []
        for more in self:
            lines += more.lines
            for values, more_values in zip(columns, more.columns):
                values += more_values
        return KeptRows(columns, lines)

    def _no_data_error(self, names_with_gaps: set[str]) -> NotEnoughDataError:
        if self.account.reasons[GAP].count == 0:
            return NotEnoughDataError("the file has no rows below its header")
        names = ", ".join(map(repr, sorted(names_with_gaps)))
        return NotEnoughDataError(f"every row has a gap; the columns with gaps are {names}")


def _rows_with_gaps(typed: TypedChunk) -> set[int]:
    """Return the rows that have a gap, and so are left out whatever any bad cell in them means.

    A bad cell that is alone in its row stays in, to be refused, since it may be a title.
    """
    rows = typed.gaps - typed.faults.keys()
    for row, faults in typed.faults.items():
        has_gap = any(
            values[row] is None and k not in faults for k, values in enumerate(typed.columns)
        )
        filled = [cells for cells in typed.chunk.columns if cells[row].strip()]
        if has_gap and len(filled) > 1:
            rows.add(row)
    return rows
