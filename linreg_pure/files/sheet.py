"""A CSV file as a header and chunks of text cells, each row with its line number."""

from __future__ import annotations

import csv
import os
import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice, repeat
from typing import NamedTuple, TextIO

from ..data.listing import listing
from ..errors import InputError
from ..runtime import BLOCK_ROWS, unzip
from .dialect import WHITESPACE, Dialect, flag
from .header import NO_HEADER, SPLIT_NUMBER, Layout, folded, is_value, reader
from .parse_numbers import is_number

# The header is looked for among this many lines.
HEAD_LINES = 200
# A wide file's chunks have fewer rows, so as to hold about this many cells.
CHUNK_CELLS = 1 << 17
# The longest quoted cell, in characters. Beyond it, a quote has surely been left open.
LONGEST_CELL = 1 << 26
LINE_END = re.compile("\r\n|\r|\n")


class Chunk(NamedTuple):
    """Some rows, as a list of cells for each column, and the line on which each row begins."""

    columns: Sequence[Sequence[str]]
    lines: Sequence[int]

    def is_blank(self, i: int) -> bool:
        """Say whether row i has nothing in it."""
        return not any(column[i].strip() for column in self.columns)


class Sheet:
    """An open file, or standard input for "-". A `target` helps to find its header."""

    def __init__(
        self, path: str | os.PathLike[str], dialect: Dialect, target: str | None = None
    ) -> None:
        if not isinstance(path, (str, os.PathLike)):
            raise InputError(f"expected the path of a file, not a {type(path).__name__}")
        self._path, self.dialect, self.has_byte_order_mark = path, dialect, False
        self._file = self._open()
        self.rereadable = self._file.seekable() and path != "-"
        self.skipped: dict[int, None] = {}  # the lines that `dialect.skip` has taken out
        self._hashes: list[int] = []  # of each chunk, to notice a file that changes
        try:
            with self._explained(1):
                lines = self._lines(self._file)
                head = list(islice(lines, HEAD_LINES))
                self.layout = Layout(head, dialect, target)
            self._require_unchanged(0, "".join(head[: self.layout.end]))
            self.header, self.delimiter = self.layout.cells, self.layout.delimiter
            self.names = [unicodedata.normalize("NFC", " ".join(c.split())) for c in self.header]
            self._named = max(j for j, name in enumerate(self.names) if name) + 1
            self._rest = self._read(chain(head[self.layout.end :], lines))
            self.first = next(self._rest, Chunk([[]] * len(self.names), []))  # to judge columns by
        except BaseException:
            self._file.close()
            raise
        self._unread = True
        self._places: dict[str, list[int]] = {}
        for j, name in enumerate(self.names):
            self._places.setdefault(folded(name), []).extend([j] if name else [])

    def __enter__(self) -> Sheet:
        return self

    def __exit__(self, *exception: object) -> None:
        self._file.close()

    def matches(self, name: str) -> list[int]:
        """Return the columns of just this name, or else those that differ in case or spaces."""
        loose = self._places.get(folded(name), [])
        return [j for j in loose if self.names[j] == name] or loose

    def index(self, name: str) -> int:
        """Return the place of the one column that has this name."""
        found = self.matches(name)
        if len(found) > 1:
            raise InputError(f"{len(found)} columns are named {name!r}; rename them in the header")
        if not found:
            names, hint = [each for each in self.names if each], ""
            if not self.dialect.header:
                hint = ". With no header, give the columns by number, as in --features 1"
            elif len(names) == 1:
                hint = ". For an unusual separator, give "
                hint += flag("delimiter", WHITESPACE if " " in names[0] else "")
            elif any(map(is_value, names)):
                hint = f". If the file has no header, give {NO_HEADER}"
            elif self.layout.title or self._top_cells():
                hint = f". If line {self.layout.end} is not the header, give"
                hint += " " + flag("skip", self.layout.end)
            listed = listing(list(map(repr, names)))
            raise InputError(f"there is no column {name!r}; the columns are {listed}{hint}")
        return found[0]

    def chunks(self) -> Iterator[Chunk]:
        """Yield the rows below the header, from the top."""
        if self._unread:
            self._unread = False
            return chain([self.first] if self.first.lines else [], self._rest)
        return self.again()

    def again(self) -> Iterator[Chunk]:
        """Yield them from a second opening of the file."""
        with self._open() as file:
            with self._explained(1):
                lines = self._lines(file)
                header = list(islice(lines, self.layout.end))
            self._require_unchanged(0, "".join(header))
            yield from self._read(lines)

    def _top_cells(self) -> list[str]:
        """Return the first row's cells, if it could be a line of names."""
        cells = [cell for column in self.first.columns for cell in column[:1]]
        has_values = any(is_value(c) for column in self.first.columns for c in column[1:9])
        return cells if has_values and not any(map(is_value, cells)) else []

    def _open(self) -> TextIO:
        piped = self._path == "-"
        if piped and sys.stdin is None:
            raise InputError("standard input is closed")
        source = sys.stdin.fileno() if piped else self._path
        encoding = self.dialect.encoding.removesuffix("-sig")
        return open(source, encoding=encoding, newline="", closefd=not piped)

    def _lines(self, file: TextIO) -> Iterator[str]:
        """Return the lines without a byte-order mark, and with those to be skipped made blank."""
        first = file.readline()
        self.has_byte_order_mark = first.startswith("\ufeff")
        lines = chain([first.removeprefix("\ufeff")] if first else [], file)
        if not self.dialect.skip:
            return lines
        return (self._unless_skipped(n, line) for n, line in enumerate(lines, 1))

    def _unless_skipped(self, number: int, line: str) -> str:
        if not any(number in span for span in self.dialect.skip):
            return line
        if line.strip():
            self.skipped[number] = None
        return "\n"

    def _read(self, lines: Iterator[str]) -> Iterator[Chunk]:
        first, k = self.layout.end + 1, 0
        size = max(min(BLOCK_ROWS, CHUNK_CELLS // len(self.header)), 32)
        while True:
            with self._explained(first):
                block = list(islice(lines, size))
            text, k = "".join(block), k + 1
            self._require_unchanged(k, text)
            if not block:
                return
            chunk, used = self._split(block, text, first), len(block)
            if chunk is None:
                chunk, used = self._parsed(block, lines, first)
            first += used
            yield chunk

    def _require_unchanged(self, k: int, text: str) -> None:
        if k == len(self._hashes):
            self._hashes.append(hash(text))
        elif self._hashes[k] != hash(text):
            raise InputError("the file changed while it was being read; try again on a copy")

    def _split(self, block: list[str], text: str, first: int) -> Chunk | None:
        """Split all the lines at once, if they have no quotes and the right number of cells."""
        d, width = self.delimiter, len(self.header)
        if '"' in text or d in (WHITESPACE, " ") or self._named < width:
            return None
        text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
        # Each line's end is made a cell of its own, so they must all fall in one column.
        cells = (text.removesuffix("\n") + "\n").replace("\n", f"{d}\n{d}").split(d)
        cells.pop()
        if cells[width :: width + 1] != ["\n"] * len(block):
            return None
        if " " in text:
            cells = list(map(str.lstrip, cells, repeat(" ")))
        columns = [cells[j :: width + 1] for j in range(width)]
        return Chunk(columns, range(first, first + len(block)))

    def _parsed(self, block: list[str], rest: Iterator[str], first: int) -> tuple[Chunk, int]:
        """Return the rows that begin in the block, and the number of lines that they take up."""
        # Strict, or a quote that is never closed would swallow the rest of the file in silence.
        parser, rows = reader(chain(block, rest), self.delimiter, strict=True), []
        numbers = [first]
        with self._explained(numbers):
            for row in parser:
                rows.append(row)
                numbers.append(first + parser.line_num)
                if parser.line_num >= len(block):
                    break
        if parser.line_num > len(rows):
            for row, line in zip(rows, numbers):
                self._refuse_ditto(row, line)
        if set(map(len, rows)) != {self._named} or self._named < len(self.header):
            usual = max(Counter(map(len, filter(None, rows))).most_common(1), default=(0,))[0]
            rows = [self._fitted(row, line, usual) for row, line in zip(rows, numbers)]
        return Chunk(unzip(rows), numbers[:-1]), parser.line_num

    def _refuse_ditto(self, row: list[str], line: int) -> None:
        """Refuse a quoted cell that has swallowed what were whole rows."""
        d = " " if self.delimiter == WHITESPACE else self.delimiter
        pieces = [piece.split(d) for piece in LINE_END.split(d.join(row))]
        whole = [len(cells) == len(row) and any(map(is_number, cells)) for cells in pieces]
        if len(pieces) > 1 and whole[0] and whole[-1]:
            raise InputError(
                f"a quote on line {line} runs on to line {line + len(pieces) - 1}, and joins rows"
                ' into one. If " is a ditto mark, write out what it stands for'
            )

    def _fitted(self, row: list[str], line: int, usual: int) -> list[str]:
        """Pad or trim a row. Beyond the last name, only a remark may stand, never a number."""
        width = len(self.header)
        for j in range(self._named, len(row)):
            if row[j].strip() and (j >= width or is_number(row[j])):
                advice = f"Is there an unquoted {self.delimiter!r} in a cell?"
                if not any(map(is_value, row)):
                    advice = "If a second table begins there, give " + flag("skip", f"{line}-")
                raise InputError(
                    f"line {line} has {row[j][:60]!r} in cell {j + 1}, but the header names only"
                    f" {self._named} column(s). {advice}"
                )
        split = len(row) > max(width, usual) and SPLIT_NUMBER.search(self.delimiter.join(row))
        if split:
            raise InputError(
                f"line {line} has a cell too many; if {split[0]} is one number, quote it"
            )
        if self.delimiter == WHITESPACE and len(row) < width and any(map(is_number, row)):
            raise InputError(
                f"line {line} has {len(row)} cells and the header {width}, and spaces do not show"
                " which are missing. Write NA in a gap, and quote a name that has a space in it"
            )
        if self.layout.has_labels and len(row) < width and any(row):
            raise InputError(f"line {line} is a cell short; the rows above it begin with a label")
        return row[:width] + [""] * (width - len(row))

    @contextmanager
    def _explained(self, line: int | list[int]) -> Iterator[None]:
        """Turn a failure to read this line, or the last of these, into an error with advice."""
        limit = csv.field_size_limit(LONGEST_CELL)
        try:
            yield
        except UnicodeError:
            raise InputError(
                f"the file is not {self.dialect.encoding} text. Name its encoding with"
                f" {flag('encoding')}, such as cp1252 or utf-16. A workbook must be saved as CSV"
                " first"
            ) from None
        except csv.Error as error:
            line = line if isinstance(line, int) else line[-1]
            raise InputError(f"line {line} is not valid CSV ({error}); check its quotes") from None
        finally:
            csv.field_size_limit(limit)
