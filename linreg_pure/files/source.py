"""Where a sheet's text comes from: a path, standard input, or a file that is already open."""

from __future__ import annotations

import io
import os
import sys
from typing import TextIO

from ..errors import InputError
from .dialect import flag

# The path that stands for standard input.
STANDARD_INPUT = "-"
# What some files that are not text are, by the ends of their names. This only words an error.
BINARY_KINDS = {
    "a workbook": (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers"),
    "a database": (".db", ".sqlite", ".sqlite3", ".duckdb", ".mdb", ".accdb"),
    "an archive": (".zip", ".bz2", ".xz", ".7z"),
    "a binary table": (".parquet", ".feather", ".arrow", ".dta", ".sav", ".rds"),
}
# How the text of some other kinds of file begins.
OPENINGS = {"a database": ("SQLite format 3\0",), "JSON": ('{"', '[{"', '{ "', "[\n", "{\n")}


class Source:
    """Something that can be opened as text, with its line ends and any byte-order mark left in."""

    def __init__(self, given: object, encoding: str) -> None:
        self._encoding = encoding
        self._path = ""
        self._contents: str | bytes | None = None  # those of an open file, which is read only once
        if isinstance(given, (str, os.PathLike)):
            self._path = os.fsdecode(given)
        elif hasattr(given, "read"):
            self._contents = given.read()
        else:
            raise InputError(f"expected a path or an open file, not a {type(given).__name__}")
        self._is_piped = given == STANDARD_INPUT
        self.is_rereadable = self._contents is not None or (
            not self._is_piped and os.path.isfile(self._path)
        )

    def open(self) -> TextIO:
        """Open it at its start."""
        encoding = self._encoding.removesuffix("-sig")
        if isinstance(self._contents, str):
            return io.StringIO(self._contents, newline="")
        if self._contents is not None:
            return io.TextIOWrapper(io.BytesIO(self._contents), encoding, newline="")
        if self._is_piped:
            if sys.stdin is None:
                raise InputError("standard input is closed")
            return open(sys.stdin.fileno(), encoding=encoding, newline="", closefd=False)
        if self._path.lower().endswith(".gz"):
            import gzip

            return gzip.open(self._path, "rt", encoding=encoding, newline="")
        return open(self._path, encoding=encoding, newline="")

    def not_text_error(self) -> InputError:
        """Return the error for bytes that cannot be decoded."""
        for kind, endings in BINARY_KINDS.items():
            if self._path.lower().endswith(endings):
                return _not_csv_error(kind)
        return InputError(
            f"the file is not {self._encoding} text. Name its encoding with {flag('encoding')},"
            " such as cp1252 or utf-16. A workbook must be saved as CSV first"
        )


def refuse_other_formats(first_line: str) -> None:
    """Refuse text that is plainly no table."""
    for kind, openings in OPENINGS.items():
        if first_line.replace("\r", "").startswith(openings):
            raise _not_csv_error(kind)


def _not_csv_error(kind: str) -> InputError:
    return InputError(
        f"the file is {kind}, not CSV. Save its table as CSV, or load it in Python and fit its rows"
    )
