"""Reading a CSV file as people really save one. docs/files.md gives the rules."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, time
from typing import IO, Any

from ..data.cell_types import DATE, TEXT
from ..data.unread import Levels, Unread
from ..errors import DataWarning
from ..runtime import warn
from .bad_cell import WRONG_TYPE
from .dataset import Dataset
from .dialect import Dialect
from .selection import Selection, TypedChunk
from .sheet import Sheet
from .sieve import Sieve
from .splitting import Chunk
from .values import Value


def read_table(
    path: str | os.PathLike[str] | IO[str] | IO[bytes],
    *,
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    header: bool = True,
    missing: object = (),
    skip: object = (),
    date_format: str | None = None,
    exact: bool = False,
    keep: object = (),
    types: Mapping[str, str] | None = None,
) -> dict[str, list[Any]]:
    """Return a dict of columns, each of numbers, bools, dates or text, with None for a gap.

    A column that cannot be read as one type comes as text, and a model refuses to use it. A
    `DataWarning` says why, and names any lines that were left out.
    """
    dialect = Dialect(
        delimiter, decimal, encoding, header, missing, skip, date_format, exact, keep, types
    )
    table, notes = typed_table(path, dialect)
    _warn(notes)
    return table


def typed_table(
    path: str | os.PathLike[str] | IO[str] | IO[bytes], dialect: Dialect
) -> tuple[dict[str, list[Any]], list[str]]:
    """Return what `read_table` does, and the sentences that it warns of."""
    with Sheet(path, dialect) as sheet:
        selection = LenientSelection(sheet)
        for place, name in enumerate(sheet.names):
            if name and place not in sheet.copies:
                selection.add(name)
        sieve = Sieve(selection, keep_gaps=True)
        rows = sieve.read()
    notes = sieve.account.notes(asked_too=False)
    table: dict[str, list[Any]] = {}
    for name, values in zip(selection.used, rows.columns):
        column = selection.used[name]
        if name in selection.errors:
            table[name] = selection.unread_cells(name, rows.lines)
            notes.append(f"The column {name!r} is left as text: {selection.errors[name]}")
        elif column.kind == DATE:
            table[name] = _dates_of_one_class(values)
        elif column.kind == TEXT and column.is_typed:
            table[name] = Levels(values)
        else:
            table[name] = values
        if column.suffix and name not in selection.errors:
            notes.append(column.note())
    return table, notes + _notes_on_unnamed_columns(sheet)


def read_csv(
    path: str | os.PathLike[str] | IO[str] | IO[bytes],
    target: str,
    features: Sequence[str] | None = None,
    *,
    exclude: object = (),
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    header: bool = True,
    missing: object = (),
    skip: object = (),
    date_format: str | None = None,
    exact: bool = False,
    keep: object = (),
    types: Mapping[str, str] | None = None,
) -> tuple[dict[str, list[float]], list[float]]:
    """Return X as a dict of named columns, and y.

    By default the features are all the other numeric columns. A `DataWarning` names any lines and
    columns that were left out.
    """
    dialect = Dialect(
        delimiter, decimal, encoding, header, missing, skip, date_format, exact, keep, types
    )
    with Sheet(path, dialect, target) as sheet:
        data = Dataset(sheet, target, features, exclude, only_numbers=True)
        X, y = data.read_numbers()
    _warn(
        data.account.notes(asked_too=False)
        + data.column_notes(suggest=False)
        + data.selection.notes()
    )
    return X, y


class LenientSelection(Selection):
    """A selection that records a bad cell and goes on, since its column may never be used."""

    def __init__(self, sheet: Sheet) -> None:
        super().__init__(sheet)
        self.errors: dict[str, str] = {}  # by a column's name, the message for its first bad cell
        self._chunks: list[Chunk] = []

    def require_sound(self, typed: TypedChunk, excused: Iterable[int] = ()) -> None:
        """Record each column's first bad cell, and raise only if a row spoils every column."""
        self._chunks.append(typed.chunk)
        names = list(self.used)
        for row in typed.faulty_rows(excused):
            faults = typed.faults[row]
            if self._spoils_every_column(faults):
                first_row = min(typed.faults)
                raise self.error(typed, first_row, min(typed.faults[first_row]), WRONG_TYPE)
            for k, fault in faults.items():
                if names[k] not in self.errors:
                    self.errors[names[k]] = str(self.error(typed, row, k, fault))

    def refuse_column(self, name: str, message: str) -> None:
        self.errors.setdefault(name, message)

    def _spoils_every_column(self, faults: dict[int, str]) -> bool:
        """Say whether a row has the wrong type in each of several columns that are not text."""
        if len(faults) < 2 or any(fault != WRONG_TYPE for fault in faults.values()):
            return False
        not_text = [column for column in self.used.values() if column.kind not in (TEXT, None)]
        return len(faults) == len(not_text)

    def unread_cells(self, name: str, lines: Sequence[int]) -> list[Value]:
        """Return a spoilt column's cells on these lines, as text that a model will refuse."""
        place = self.used[name].place
        cell_on_line: dict[int, str] = {}
        for chunk in self._chunks:
            cell_on_line.update(zip(chunk.lines, chunk.columns[place]))
        texts = [cell_on_line[line].strip() for line in lines]
        return [Unread.of(text, self.errors[name]) if text else None for text in texts]


def _dates_of_one_class(values: list[Value]) -> list[Value]:
    """Return a column of dates. If some have a time of day, the others are given midnight."""
    if datetime not in map(type, values):
        return values
    return [datetime.combine(value, time()) if type(value) is date else value for value in values]


def _notes_on_unnamed_columns(sheet: Sheet) -> list[str]:
    """Return a sentence for each column that has cells but no name."""
    return [
        f"Left out column {place + 1}, which has no name"
        for place, name in enumerate(sheet.names)
        if not name and any(sheet.first.columns[place])
    ]


def _warn(notes: list[str]) -> None:
    """Issue each note as a DataWarning."""
    for note in notes:
        warn(DataWarning(note))
