"""Reading a long file in *stretches* of about a megabyte, which need not be read in turn.

How a row is read can depend on the rows above it. So a stretch is read as if it came straight after
the file's first chunk, and it is *plain* if that was right: it taught the reader nothing new, and
had no refusal, label or repeated header. The reader of the whole file leaps over plain stretches,
taking in only their `Digest`. From the first that is not plain, it reads every line itself.

So each refusal, and each rule that looks at neighbouring rows, stays with that one reader.
"""

from __future__ import annotations

import codecs
import io
import os
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from .account import GAP, REPEATED_HEADER, WEIGHTLESS, Account, LineCount
from .parse_numbers import Number
from .rounding import ColumnSum
from .selection import KeptRows, Selection
from .sheet import Sheet
from .sieve import Sieve

STRETCH_BYTES = 1 << 20
# With fewer stretches than this, starting other processes costs more than they save.
FEWEST_STRETCHES = 6
# In these encodings a line feed is one byte, which is part of no other character.
CUTTABLE = ("utf-8", "ascii", "cp125", "iso8859")


class Stretch(NamedTuple):
    """The bytes of a file from `start` up to `stop`. Both are at the start of a line."""

    start: int
    stop: int


class Digest(NamedTuple):
    """All that the reader of the whole file needs to know of a plain stretch."""

    line_count: int
    left_out: dict[str, LineCount]  # by the reason, and numbered from the end of the first chunk
    sums: list[ColumnSum]
    tallies: list[Counter[str]]
    spellings: list[dict[Number, str] | None]


def _encoding_of(sheet: Sheet) -> str:
    return codecs.lookup(sheet.dialect.encoding).name.removesuffix("-sig")


def stretches_of(path: str, sheet: Sheet) -> list[Stretch]:
    """Cut the file below its first chunk; or return none, if it is short or cannot be cut."""
    size = os.path.getsize(path) if sheet.rereadable else 0
    if size < FEWEST_STRETCHES * STRETCH_BYTES or path.lower().endswith(".gz"):
        return []
    encoding = _encoding_of(sheet)
    if not encoding.startswith(CUTTABLE) or sheet.dialect.names_lines_from(sheet.first.next_line):
        return []
    with open(path, encoding=encoding, newline="") as text:
        cuts = [sum(len(line.encode(encoding)) for line in islice(text, sheet.first.next_line - 1))]
    with open(path, "rb") as file:
        while cuts[-1] + STRETCH_BYTES < size:
            file.seek(cuts[-1] + STRETCH_BYTES)
            if not file.readline(STRETCH_BYTES).endswith(b"\n"):
                break
            cuts.append(file.tell())
    return list(map(Stretch, cuts, cuts[1:]))


def _is_settled(sieve: Sieve) -> bool:
    """Say whether the next rows may be judged without looking at those so far."""
    has_clock = any(clock.is_running() for clock in sieve.watch.clocks)
    return not (has_clock or sieve.headers.is_waiting())


class StretchSieve(Sieve):
    """Yields the rows of just the `stretch` that it has been given, and then has its `digest`."""

    def __init__(self, selection: Selection, path: str) -> None:
        super().__init__(selection)
        self._path = path
        self.stretch = Stretch(0, 0)
        self._line_count = 0
        self.start()
        for _ in self.sift([selection.sheet.first]):
            pass
        self._habits = selection.habits()

    def __iter__(self) -> Iterator[KeptRows]:
        sheet = self.selection.sheet
        self.account = Account(sheet)
        self.totals.sums = [ColumnSum() for _ in self.totals.sums]
        self.totals.has_met_label = False
        self.watch.tallies = [Counter() for _ in self.watch.tallies]
        for column in self.selection.used.values():
            column.spellings = None if column.spellings is None else {}
        with open(self._path, "rb") as file:
            file.seek(self.stretch.start)
            contents = io.BytesIO(file.read(self.stretch.stop - self.stretch.start))
        lines = io.TextIOWrapper(contents, _encoding_of(sheet), newline="")
        for chunk in sheet.chunks_of(lines, sheet.first.next_line):
            self._line_count = chunk.next_line - sheet.first.next_line
            yield from self.sift([chunk])

    def digest(self) -> Digest | None:
        """Return that of the stretch that has just been read, or None if it is not plain."""
        reasons = self.account.reasons
        has_odd_rows = self.totals.has_met_label or reasons[REPEATED_HEADER].count
        if has_odd_rows or not _is_settled(self) or self.selection.habits() != self._habits:
            return None
        left_out = {reason: reasons[reason] for reason in (GAP, WEIGHTLESS)}
        spellings = [column.spellings for column in self.selection.used.values()]
        return Digest(self._line_count, left_out, self.totals.sums, self.watch.tallies, spellings)


class LeapingSieve(Sieve):
    """Yields the rows that are not in the stretches that it leaps over.

    After the first chunk it calls `leap`, which is to offer it the stretches in order.
    """

    def __init__(self, selection: Selection, path: str, leap: Callable[[], None]) -> None:
        super().__init__(selection)
        self._path = path
        self._leap = leap
        self._position = 0  # in bytes, after the last stretch that was taken
        self._lines_leapt = 0

    def __iter__(self) -> Iterator[KeptRows]:
        sheet = self.selection.sheet
        self.start()
        chunks = sheet.chunks()
        yield from self.sift(islice(chunks, 1))
        if _is_settled(self) and self._has_data:
            self._leap()
        if self._position:
            with open(self._path, "rb") as file:
                file.seek(self._position)
                lines = io.TextIOWrapper(file, _encoding_of(sheet), newline="")
                yield from self.sift(
                    sheet.chunks_of(lines, sheet.first.next_line + self._lines_leapt)
                )
        else:
            yield from self.sift(chunks)
        self.finish()

    def take(self, stretch: Stretch, digest: Digest) -> bool:
        """Leap over the next stretch, unless it spells a level in a second way. Say if it did."""
        known = [column.spellings for column in self.selection.used.values()]
        pairs = [(own, new) for own, new in zip(known, digest.spellings) if own is not None and new]
        if any(own.get(level, text) != text for own, new in pairs for level, text in new.items()):
            return False
        for own, new in pairs:
            own.update(new)
        for reason, lines in digest.left_out.items():
            self.account.reasons[reason].add_later(lines, self._lines_leapt)
        self.totals.sums = list(map(ColumnSum.joined, self.totals.sums, digest.sums))
        for tally, more in zip(self.watch.tallies, digest.tallies):
            tally.update(more)
        self._lines_leapt += digest.line_count
        self._position = stretch.stop
        return True
