"""The rows of a sheet that are data, with an account of every other line."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from ..data.typed import NUMBER
from ..errors import InputError, NotEnoughDataError
from .account import GAP, SUM, TOTAL, Account
from .dialect import flag
from .selection import Selection, TypedChunk
from .total_rows import Totals, refuse_footer

KeptRows = tuple[list[list[Any]], Sequence[int]]  # the used columns, and the line of each row


class Sieve:
    """Leaves out blank rows, rows of totals and, unless they are to be kept, rows with gaps.

    Whether the first row is a total is known only at the end. So the first time that a long file
    is read, that row comes last.
    """

    def __init__(self, columns: Selection, target: int | None, keep_gaps: bool = False) -> None:
        self._columns, self._target, self._keep_gaps = columns, target, keep_gaps
        self.account = Account(columns.sheet)
        self._first_is_data = False

    def __iter__(self) -> Iterator[KeptRows]:
        self.account = Account(self._columns.sheet)
        totals, with_gaps = Totals(self._columns, self._target), set[str]()
        first: tuple[TypedChunk, int] | None = None
        held: tuple[TypedChunk, set[int]] | None = (
            None  # the latest chunk with data, and its other rows
        )
        for typed in self._columns.chunks():
            out = self._not_data(typed, totals)
            if typed.gaps and held is None:
                with_gaps.update(n for n, c in zip(self._columns.used, typed.columns) if None in c)
            if len(out) == len(typed.lines):
                continue
            if held and first:
                waits = {first[1]} if held[0] is first[0] and self._may_be_sum(*first) else set()
                yield self._sound(held[0], held[1] | waits)
            held = typed, out
            first = first or (typed, next(i for i in range(len(typed.lines)) if i not in out))
        self.account.close()
        if held and first:
            yield from self._ends(first, *held, totals)
        elif self._keep_gaps:
            return
        elif with_gaps and self.account.reasons[GAP].count:
            names = ", ".join(map(repr, sorted(with_gaps)))
            raise NotEnoughDataError(f"every row has a gap; the columns with gaps are {names}")
        else:
            raise NotEnoughDataError("the file has no rows below its header")

    def _not_data(self, typed: TypedChunk, totals: Totals) -> set[int]:
        blank = set(filter(typed.chunk.is_blank, typed.gaps))
        sums = totals.labelled(typed)
        self._refuse_years(typed, blank)
        gaps = set() if self._keep_gaps else typed.gaps - typed.faults.keys() - blank - sums
        self.account.add(TOTAL, [typed.lines[i] for i in sums])
        self.account.add(GAP, [typed.lines[i] for i in gaps])
        return blank | sums | gaps

    def _refuse_years(self, typed: TypedChunk, blank: set[int]) -> None:
        """Refuse a second table whose header is years, which would pass for a row of numbers."""
        pairs = zip(self._columns.used.values(), typed.columns)
        numeric = [values for column, values in pairs if column.kind == NUMBER]
        for i in sorted(blank) if len(numeric) > 1 else ():
            below = range(i + 1, min(i + 3, len(typed.lines)))
            rows = [[values[k] for values in numeric] for k in below]
            years = [all(type(v) is int and 1800 < v < 2100 for v in row) for row in rows]
            has_one = years == [True, False] and None not in rows[1]
            if has_one and max(rows[0]) - min(rows[0]) == len(numeric) - 1:
                line = typed.lines[i + 1]
                raise InputError(
                    f"line {line} looks like the header of a second table. To read only the first,"
                    f" give {flag('skip', f'{line}-')}; if it is data, remove the blank line"
                    " above it"
                )

    def _may_be_sum(self, typed: TypedChunk, i: int) -> bool:
        pairs = zip(self._columns.used.values(), typed.columns)
        return not self._first_is_data and any(v[i] for c, v in pairs if c.kind == NUMBER)

    def _ends(
        self, first: tuple[TypedChunk, int], last: TypedChunk, out: set[int], totals: Totals
    ) -> Iterator[KeptRows]:
        """Yield the last chunk and then any row that waited, less whichever end is a total."""
        rows = [i for i in range(len(last.lines)) if i not in out]
        refuse_footer(last, rows, are_all=first[0] is last)
        ends = [(last, rows[-1]), first]
        total = next((end for end in ends if totals.is_sum(*end)), None)
        if total:
            self.account.add(SUM, [total[0].lines[total[1]]])
        totals.require_no_doubt([typed.lines[i] for typed, i in ends if (typed, i) != total])
        yield self._sound(last, out | ({total[1]} if total and total[0] is last else set()))
        if first[0] is not last and first != total and self._may_be_sum(*first):
            yield self._sound(first[0], set(range(len(first[0].lines))) - {first[1]})
        self._first_is_data = first != total

    def _sound(self, typed: TypedChunk, out: set[int]) -> KeptRows:
        self._columns.require_sound(typed, out)
        return typed.without(out)

    def read(self) -> KeptRows:
        """Return all the rows at once, in the order of the file."""
        columns: list[list[Any]] = [[] for _ in self._columns.used]
        lines: list[int] = []
        for more, more_lines in self:
            at = 0 if lines and more_lines and more_lines[0] < lines[0] else len(lines)
            for whole, part in zip([lines, *columns], [more_lines, *more]):
                whole[at:at] = part
        return columns, lines
