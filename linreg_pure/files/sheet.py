"""A CSV file as a header and chunks of text cells, each row with its line number."""

from __future__ import annotations

import csv
import os
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from typing import NamedTuple

from ..errors import InputError, OptionError
from ..runtime import BLOCK_ROWS
from .header import find_header, folded
from .numerals import is_number

# The header is looked for among this many lines.
HEAD_LINES = 200
# What an unquoted thousands comma leaves behind.
SPLIT_NUMBER = re.compile(r"(?<![\d.])[1-9]\d?\d?,\d\d\d(?!\d)")


class Chunk(NamedTuple):
    """Some rows, all as wide as the header, and the line on which each begins."""

    rows: list[list[str]]
    lines: Sequence[int]


class Sheet:
    """An open file, or standard input for "-". The `wanted` names help to find its header."""

    def __init__(
        self,
        path: str | os.PathLike[str],
        wanted: Sequence[str],
        delimiter: str | None = None,
        encoding: str | None = None,
    ) -> None:
        if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n'):
            raise OptionError(f"delimiter is {delimiter!r}; it must be one character, such as ';'")
        if not isinstance(path, (str, os.PathLike)):
            raise InputError(f"expected the path of a file, not a {type(path).__name__}")
        self.encoding, piped = encoding or "utf-8-sig", path == "-"
        try:
            "".encode(self.encoding)
        except LookupError:
            raise OptionError(f"there is no text encoding named {encoding!r}") from None
        source = sys.stdin.fileno() if piped else path
        self._file = open(source, encoding=self.encoding, newline="", closefd=not piped)
        self.rereadable = self._file.seekable() and not piped
        try:
            with self._explained(1):
                head = list(islice(self._file, HEAD_LINES))
                self.header, self.delimiter, self._skip = find_header(head, wanted, delimiter)
        except BaseException:
            self._file.close()
            raise
        self.names = [" ".join(cell.split()) for cell in self.header]
        self._named = max(j for j, name in enumerate(self.names) if name) + 1
        self._rest = self._read(chain(head[self._skip :], self._file))
        self._unread = True
        self.first = next(self._rest, Chunk([], []))  # for judging the columns by

    def __enter__(self) -> Sheet:
        return self

    def __exit__(self, *exception: object) -> None:
        self._file.close()

    def matches(self, name: str) -> list[int]:
        """Return the columns of just this name, or else those that differ in case or spaces."""
        loose = [j for j, each in enumerate(self.names) if each and folded(each) == folded(name)]
        return [j for j in loose if self.names[j] == name] or loose

    def index(self, name: str) -> int:
        """Return the place of the one column that has this name."""
        found = self.matches(name)
        if len(found) > 1:
            raise InputError(f"{len(found)} columns are named {name!r}; rename them in the header")
        if not found:
            names = [each for each in self.names if each]
            hint = ". The file needs a header row" if all(map(is_number, names)) else ""
            if len(names) == 1:
                hint = ". For an unusual separator, give --delimiter (delimiter= in Python)"
            listed = ", ".join(map(repr, names))
            raise InputError(f"there is no column {name!r}; the columns are {listed}{hint}")
        return found[0]

    def chunks(self) -> Iterator[Chunk]:
        """Yield the rows below the header, from the top."""
        if self._unread:
            self._unread = False
            return chain([self.first] if self.first.rows else [], self._rest)
        self._file.seek(0)
        return self._read(islice(self._file, self._skip, None))

    def _read(self, lines: Iterator[str]) -> Iterator[Chunk]:
        # Strict, or a quote that is never closed would swallow the rest of the file in silence.
        reader = csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True, strict=True)
        while True:
            first, rows = self._skip + reader.line_num + 1, list[list[str]]()
            with self._explained(first, rows):
                rows.extend(islice(reader, BLOCK_ROWS))
            if not rows:
                return
            numbers: Sequence[int] = range(first, self._skip + reader.line_num + 1)
            if len(numbers) != len(rows):
                numbers = _line_numbers(first, rows)
            if set(map(len, rows)) != {self._named} or self._named < len(self.header):
                usual = max(Counter(map(len, filter(None, rows))).most_common(1), default=(0,))[0]
                rows = [self._fitted(row, line, usual) for row, line in zip(rows, numbers)]
            yield Chunk(rows, numbers)

    def _fitted(self, row: list[str], line: int, usual: int) -> list[str]:
        """Pad or trim a row. Beyond the last name, only a remark may stand, never a number."""
        width = len(self.header)
        for j in range(self._named, len(row)):
            if row[j].strip() and (j >= width or is_number(row[j])):
                raise InputError(
                    f"line {line} has {row[j]!r} in cell {j + 1}, but the header names only"
                    f" {self._named} column(s). Is there an unquoted {self.delimiter!r} in a cell?"
                )
        if len(row) > max(width, usual) and (
            split := SPLIT_NUMBER.search(self.delimiter.join(row))
        ):
            raise InputError(
                f"line {line} has a cell too many; if {split[0]} is one number, quote it"
            )
        return row[:width] + [""] * (width - len(row))

    @contextmanager
    def _explained(self, first: int, rows: Sequence[list[str]] = ()) -> Iterator[None]:
        """Turn a failure to read, after these rows, into an error that says what to do."""
        try:
            yield
        except UnicodeError:
            raise InputError(
                f"the file is not {self.encoding.removesuffix('-sig')} text. Name its encoding with"
                " --encoding (encoding= in Python), such as cp1252 or utf-16. A workbook must be"
                " saved as CSV first"
            ) from None
        except csv.Error as error:
            line = _line_numbers(first, rows)[-1]
            raise InputError(f"line {line} is not valid CSV ({error}); check its quotes") from None


def _line_numbers(first: int, rows: Sequence[list[str]]) -> list[int]:
    """Return the line of each row and of the one after, where quoted cells may hold line ends."""
    numbers = [first]
    for row in rows:
        numbers.append(numbers[-1] + 1 + len(re.findall("\r\n|\r|\n", ",".join(row))))
    return numbers
