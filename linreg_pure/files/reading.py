"""Reading a CSV file as people really save one. docs/files.md gives the rules."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time
from typing import Any

from ..data.typed import DATE, TEXT
from ..data.unread import Unread
from ..errors import DataWarning
from ..runtime import warn
from .dataset import Dataset
from .dialect import Dialect
from .selection import Selection, TypedChunk
from .sheet import Sheet
from .sieve import Sieve


def read_table(
    path: str | os.PathLike[str],
    *,
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    header: bool = True,
    missing: Any = (),
    skip: Any = (),
    date_format: str | None = None,
    exact: bool = False,
) -> dict[str, list[Any]]:
    """Return a dict of columns, each of numbers, bools, dates or text, with None for a gap.

    A column that cannot be read as one type comes as text, and a model refuses to use it. A
    `DataWarning` says why, and names any lines that were left out.
    """
    dialect = Dialect(delimiter, decimal, encoding, header, missing, skip, date_format, exact)
    with Sheet(path, dialect) as sheet:
        columns = _Forgiving(sheet)
        for name in filter(None, sheet.names):
            columns.add(name)
        sieve = Sieve(columns, None, keep_gaps=True)
        values, lines = sieve.read()
    table, notes = dict(zip(columns.used, values)), sieve.account.notes(asked_too=False)
    for name, column in columns.used.items():
        if name in columns.reasons:
            texts, reason = columns.texts(name), columns.reasons[name]
            table[name] = [Unread.of(texts[n], reason) if texts[n] else None for n in lines]
            notes.append(f"The column {name!r} is left as text: {reason}")
        elif column.kind == DATE and datetime in map(type, table[name]):
            table[name] = [_as_moment(value) for value in table[name]]
    unnamed = [j for j, name in enumerate(sheet.names) if not name and any(sheet.first.columns[j])]
    _warn(notes + [f"Left out column {j + 1}, which has no name" for j in unnamed])
    return table


def read_csv(
    path: str | os.PathLike[str],
    target: str,
    features: Sequence[str] | None = None,
    *,
    exclude: Any = (),
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    header: bool = True,
    missing: Any = (),
    skip: Any = (),
    date_format: str | None = None,
    exact: bool = False,
) -> tuple[dict[str, list[float]], list[float]]:
    """Return X as a dict of named columns, and y.

    By default the features are all the other numeric columns. A `DataWarning` names any lines and
    columns that were left out.
    """
    dialect = Dialect(delimiter, decimal, encoding, header, missing, skip, date_format, exact)
    with Sheet(path, dialect, target) as sheet:
        data = Dataset(sheet, target, features, exclude, numeric=True)
        X, y, *_ = data.read()
    _warn(data.account.notes(asked_too=False) + data.column_notes(suggest=False))
    return X, y


class _Forgiving(Selection):
    """Notes a bad cell and goes on, since its column may never be used."""

    def __init__(self, sheet: Sheet) -> None:
        super().__init__(sheet)
        self.reasons: dict[str, str] = {}
        self._chunks: list[TypedChunk] = []

    def require_sound(self, typed: TypedChunk, excused: Iterable[int] = ()) -> None:
        """Raise only for a row with no value at all among several, which spoils every column."""
        names = list(self.used)
        typed_columns = sum(column.kind not in (TEXT, None) for column in self.used.values())
        self._chunks.append(typed)
        for i in sorted(typed.faults.keys() - set(excused)):
            for k, fault in typed.faults[i].items():
                if len(typed.faults[i]) == typed_columns > 1 and not any(typed.faults[i].values()):
                    raise self.error(typed, min(typed.faults), min(typed.faults[min(typed.faults)]))
                if names[k] not in self.reasons:
                    self.reasons[names[k]] = str(self.error(typed, i, k, fault))

    def texts(self, name: str) -> dict[int, str]:
        """Return a column's cells by their lines."""
        j = self.used[name].place
        return {n: c.strip() for t in self._chunks for n, c in zip(t.lines, t.chunk.columns[j])}


def _as_moment(value: Any) -> Any:
    return datetime.combine(value, time()) if type(value) is date else value


def _warn(notes: list[str]) -> None:
    for note in notes:
        warn(DataWarning(note))
