"""A *sheet* is an open CSV file: its header, and then chunks of rows whose cells are still text."""

from __future__ import annotations

import csv
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, count, islice
from typing import TextIO

from ..errors import InputError
from ..runtime import BLOCK_ROWS
from ..text_table import listing
from .dialect import NO_HEADER, WHITESPACE, Dialect, flag
from .header import Layout, find_layout, folded, tidied
from .source import Source, refuse_other_formats
from .splitting import Chunk, RowSplitter, invalid_csv_error, long_cells_allowed
from .values import is_value

# The header is looked for among this many lines, which is more than any title takes.
HEAD_LINES = 200
# A wide file's chunks have fewer rows, so as to hold about this many cells.
CHUNK_CELLS = 1 << 17
# However wide the file, a chunk has this many rows, since the first must show the columns' types.
FEWEST_CHUNK_ROWS = 32
# A first row of words may be the real header if there are values in so many rows below it.
ROWS_GLANCED_AT = 8
# A census of a long file stops counting a column once it holds its share of this many texts.
CENSUS_CELLS = 1 << 17
BYTE_ORDER_MARK = "\ufeff"
CHANGED = "the file changed while it was being read; try again on a copy"


class Sheet:
    """A `Source`, opened. A `target` is a name that helps to find the header.

    `header` has the header's cells as written, and `names` has them tidied. A column's *place* is
    its position in those lists. `first` is the first chunk, which is held.
    """

    def __init__(self, source: object, dialect: Dialect, target: str | None = None) -> None:
        self.dialect = dialect
        self.has_byte_order_mark = False
        self.skipped: set[int] = set()  # the lines so far that `dialect.skip` has taken out
        self._source = Source(source, dialect.encoding)
        self._census: list[Counter[str]] | None = None
        self._hashes: list[int] = []  # of the header and each block, to notice a changed file
        self._file = self._source.open()
        self.rereadable = self._source.is_rereadable
        try:
            with self._explaining_encoding():
                lines = self._lines(self._file)
                head = list(islice(lines, HEAD_LINES))
            self.layout = self._find_layout(head, target)
            self._require_unchanged(0, "".join(head[: self.layout.end]))
            self._later_chunks = self._read_from_top(chain(head[self.layout.end :], lines))
            no_rows = Chunk([[] for _ in self.layout.cells], [], self.layout.end + 1)
            self.first = next(self._later_chunks, no_rows)
        except BaseException:
            self._file.close()
            raise
        self.delimiter = self.layout.delimiter
        self.header = self.layout.cells
        self.names = [tidied(cell) for cell in self.header]
        self._places_by_folded_name: dict[str, list[int]] = {}
        for place, name in enumerate(self.names):
            if name:
                self._places_by_folded_name.setdefault(folded(name), []).append(place)
        # The place of each column that repeats an earlier one, with the place of the earlier one.
        self.copies: dict[int, int] = {}
        for places in self._places_by_folded_name.values():
            self._merge_copies(places)
        self.types = {self.index(name): kind for name, kind in dialect.types.items()}  # by place
        self._is_unread = True

    def _merge_copies(self, places: list[int]) -> None:
        """Remove from the places of one name those whose name and first cells are the first's."""
        first = places[0]
        for place in places[1:]:
            has_same_cells = self.first.columns[place] == self.first.columns[first]
            if has_same_cells and self.names[place] == self.names[first]:
                self.copies[place] = first
        places[:] = [place for place in places if place not in self.copies]

    def __enter__(self) -> Sheet:
        return self

    def __exit__(self, *exception: object) -> None:
        self._file.close()

    def matches(self, name: str) -> list[int]:
        """Return the places that have just this name, or else it in another case or spacing."""
        loose = self._places_by_folded_name.get(folded(name), [])
        if not loose and name.startswith("#"):  # which a header in a comment has lost
            return [place for place in self.matches(name[1:]) if place == 0]
        exact = [place for place in loose if self.names[place] == name]
        return exact if exact else loose

    def index(self, name: str) -> int:
        """Return the place of the one column that has this name, or raise InputError."""
        places = self.matches(name)
        if len(places) > 1:
            raise InputError(f"{len(places)} columns are named {name!r}; rename them in the header")
        if not places:
            raise self.unknown_name_error(name)
        return places[0]

    def unknown_name_error(self, name: str) -> InputError:
        """Return the error for a name that no column has."""
        known = listing([repr(each) for each in self.names if each])
        hint = self._hint_for_unknown_name()
        return InputError(f"there is no column {name!r}; the columns are {known}{hint}")

    def _hint_for_unknown_name(self) -> str:
        """Return a further sentence if the header may have been misread, and otherwise ""."""
        names = [name for name in self.names if name]
        if not self.dialect.header:
            return ". With no header, give the columns by number, as in --features 1"
        if len(names) == 1:
            likely = WHITESPACE if " " in names[0] else ""
            return f". For an unusual separator, give {flag('delimiter', likely)}"
        if any(map(is_value, names)):
            return f". If the file has no header, give {NO_HEADER}"
        if self.layout.title or self._first_row_may_be_header():
            line = self.layout.end
            return f". If line {line} is not the header, give {flag('skip', line)}"
        return ""

    def _first_row_may_be_header(self) -> bool:
        """Say whether the first row has no values, though the rows just below it have some."""
        columns = self.first.columns
        top = [cell for cells in columns for cell in cells[:1]]
        below = [cell for cells in columns for cell in cells[1 : 1 + ROWS_GLANCED_AT]]
        return any(map(is_value, below)) and not any(map(is_value, top))

    def chunks(self) -> Iterator[Chunk]:
        """Return the chunks below the header, from the top. Later calls open the file again."""
        if not self._is_unread:
            return self.again()
        self._is_unread = False
        if not self.first.lines:
            return iter([])
        return chain([self.first], self._later_chunks)

    def has_rows(self) -> bool:
        """Say whether any line below the header is not blank. A long pipe is taken to have one."""
        if not all(map(self.first.is_blank, range(len(self.first.lines)))):
            return True
        if not self.rereadable:
            return len(self.first.lines) >= _chunk_rows(len(self.names))
        return any(cell.strip() for place in range(len(self.names)) for cell in self.census(place))

    def census(self, place: int) -> Counter[str]:
        """Return how often each text occurs in a column, looking as far ahead as can be afforded.

        That is the whole file, but for a pipe, and for a column of very many different texts. What
        the rest of those would have shown may lead to a refusal when it is reached.
        """
        if self._census is None:
            self._census = [Counter() for _ in self.names]
            most = CENSUS_CELLS // len(self.names)
            for chunk in self.again() if self.rereadable else [self.first]:
                for counts, cells in zip(self._census, chunk.columns):
                    if len(counts) <= most:
                        counts.update(cells)
        return self._census[place]

    def again(self) -> Iterator[Chunk]:
        """Yield the chunks from a new opening of the file, which disturbs no other reading."""
        with self._source.open() as file:
            with self._explaining_encoding():
                lines = self._lines(file)
                above_rows = list(islice(lines, self.layout.end))
            self._require_unchanged(0, "".join(above_rows))
            yield from self._read_from_top(lines)

    def _lines(self, file: TextIO) -> Iterator[str]:
        """Return the lines without a byte-order mark, and with those to be skipped made blank."""
        first = file.readline()
        if not first:
            return iter([])
        self.has_byte_order_mark = first.startswith(BYTE_ORDER_MARK)
        refuse_other_formats(first.removeprefix(BYTE_ORDER_MARK))
        lines = chain([first.removeprefix(BYTE_ORDER_MARK)], file)
        if not self.dialect.skip:
            return lines
        return (self._blank_if_skipped(number, line) for number, line in enumerate(lines, 1))

    def _blank_if_skipped(self, number: int, line: str) -> str:
        """Return the line, or a blank one if it is to be skipped, so that no line is renumbered."""
        if not any(number in span for span in self.dialect.skip):
            return line
        if line.strip():
            self.skipped.add(number)
        return "\n"

    def _find_layout(self, head: list[str], target: str | None) -> Layout:
        """Return the layout that the file's first lines show."""
        try:
            with long_cells_allowed():
                return find_layout(head, self.dialect, target)
        except csv.Error as error:
            raise invalid_csv_error(1, error) from None

    def _read_from_top(self, lines: Iterator[str]) -> Iterator[Chunk]:
        return self.chunks_of(lines, self.layout.end + 1, is_from_top=True)

    def chunks_of(
        self, lines: Iterator[str], first_line: int, is_from_top: bool = False
    ) -> Iterator[Chunk]:
        """Yield a chunk for each block of some lines, which must begin where a row does."""
        splitter = RowSplitter(self.layout)
        block_size = _chunk_rows(len(self.layout.cells))
        for block_number in count(1):
            with self._explaining_encoding():
                block = list(islice(lines, block_size))
                text = "".join(block)
                if is_from_top:
                    self._require_unchanged(block_number, text)
                if not block:
                    return
                chunk = splitter.split_plain(text, first_line, len(block))
                if chunk is None:
                    chunk = splitter.parse(block, lines, first_line)
            first_line = chunk.next_line
            yield chunk

    def _require_unchanged(self, block_number: int, text: str) -> None:
        """Raise if a block differs from when it was first read. Block 0 ends with the header."""
        if block_number == len(self._hashes):
            self._hashes.append(hash(text))
        elif self._hashes[block_number] != hash(text):
            raise InputError(CHANGED)

    @contextmanager
    def _explaining_encoding(self) -> Iterator[None]:
        """Turn a failure to decode the file into an error with advice."""
        try:
            yield
        except UnicodeError:
            raise self._source.not_text_error() from None
        except EOFError:
            raise InputError("the compressed file is cut short") from None


def _chunk_rows(width: int) -> int:
    """Return how many rows make a chunk of a table with this many columns."""
    rows = min(BLOCK_ROWS, CHUNK_CELLS // width)
    return max(rows, FEWEST_CHUNK_ROWS)
