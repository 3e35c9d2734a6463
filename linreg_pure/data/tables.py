"""Every accepted shape of X, as a `Table` that hands out columns. The cells are not checked here."""

from __future__ import annotations

from ..errors import InputError
from ..runtime import FULL_PYTHON, keeps_order, unzip
from .cells import Categorical
from .sequences import (
    as_list,
    as_sequence,
    is_row,
    pick,
    recognised,
    require_length,
    require_paired,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from .cells import Cells


class Table:
    """X in memory. Where a method takes the `wanted` names, a table with no names ignores them."""

    names: list[str] | None = None
    width: int  # the number of columns
    is_ordered = True  # if not, the names came from a dict that kept no order, and are sorted

    def count_rows(self, wanted: list[str]) -> int:
        """Return the number of rows, having checked that the wanted columns are there."""
        raise NotImplementedError

    def columns(self, wanted: list[str], places: Sequence[int]) -> list[Cells]:
        """Return the wanted columns of the rows at these places."""
        raise NotImplementedError

    def categorical(self, name: str) -> Categorical | None:
        """Return the column of this name if its library marks it as categorical."""
        return None

    def require_even_rows(self) -> None:
        """Refuse rows that have other columns than the first row, where that can happen."""


def as_table(X: object, name: str = "X") -> Table:
    """Return the kind of table that suits X."""
    values = recognised(X, name)
    if hasattr(values, "keys"):
        return TableOfColumns(values)
    rows = as_sequence(values, name)
    if len(rows) and _is_record(rows[0]):
        return TableOfRecords(rows)
    return TableOfRows(rows)


class TableOfRows(Table):
    """A sequence of rows with no names. A flat sequence of cells is one column."""

    def __init__(self, rows: Cells) -> None:
        self.rows = rows
        self._is_flat = not (len(rows) and is_row(rows[0]))
        self.width = 1 if self._is_flat else len(rows[0])

    def count_rows(self, wanted: list[str]) -> int:
        return len(self.rows)

    def columns(self, wanted: list[str], places: Sequence[int]) -> list[Cells]:
        if self._is_flat:
            return [pick(self.rows, places)]
        if hasattr(self.rows, "T"):  # a numpy array
            return [pick(column, places) for column in self.rows.T]
        rows = pick(self.rows, places)
        if not set(map(type, rows)) <= {list, tuple}:
            if not all(map(is_row, rows)):
                raise self._uneven(rows, places)
            rows = [as_list(row, f"X row {i}") for row, i in zip(rows, places)]
        if len(rows[0]) != self.width:
            raise self._uneven(rows, places)
        try:
            return unzip(rows)
        except ValueError:
            raise self._uneven(rows, places)

    def _uneven(self, rows: Cells, places: Sequence[int]) -> InputError:
        """Return the error for the first of these rows that is not as long as row 0."""
        i = [is_row(row) and len(row) == self.width for row in rows].index(False)
        shown = repr(rows[i])[:60]
        return InputError(f"X row {places[i]} is {shown}, but row 0 has {self.width} value(s)")


class NamedTable(Table):
    """A table whose columns have names: the keys of a mapping, as text."""

    names: list[str]

    def __init__(self, mapping: Any) -> None:
        self._all_keys = list(mapping.keys())
        names = [str(key) for key in self._all_keys]
        self._keys = dict(zip(names, self._all_keys))
        self.is_ordered = keeps_order(mapping) or len(names) < 2
        self.names = names if self.is_ordered else sorted(names)
        self.width = len(names)

    def _require_columns(self, wanted: list[str]) -> None:
        has_repeats = len(self._keys) < self.width
        for name in wanted:
            if name not in self._keys:
                raise InputError(f"X has no column '{name}'; it has {self.names}")
            if has_repeats and self.names.count(name) > 1:
                raise InputError(f"X has more than one column named '{name}'; rename them")
        wants_only_some = 0 < len(wanted) < self.width
        if wants_only_some and not any(isinstance(key, str) for key in self._all_keys):
            raise InputError(
                f"X has the columns {self._all_keys}, but the model has {wanted}. Labels that are"
                + " not text are no names to choose columns by, so give just the model's"
            )


class TableOfColumns(NamedTable):
    """A dict of columns, or a frame. A column is converted only once, and only if it is wanted."""

    def __init__(self, mapping: Any) -> None:
        super().__init__(mapping)
        self._mapping = mapping
        self._fetched: dict[str, Cells] = {}
        self._categoricals: dict[str, Categorical] = {}

    def count_rows(self, wanted: list[str]) -> int:
        self._require_columns(wanted)
        if not wanted:
            known: int = getattr(self._mapping, "known_rows", 0)
            if known or not self.names:
                return known
            return len(self._column(str(self._all_keys[0])))
        count = len(self._column(wanted[0]))
        for name in wanted:
            require_length(self._column(name), f"X column '{name}'", count, "the first column")
        if isinstance(self._mapping, dict):
            require_paired([("X", {name: self._mapping[self._keys[name]] for name in wanted})])
        return count

    def columns(self, wanted: list[str], places: Sequence[int]) -> list[Cells]:
        return [pick(self._column(name), places) for name in wanted]

    def categorical(self, name: str) -> Categorical | None:
        self._column(name)
        return self._categoricals.get(name)

    def _column(self, name: str) -> Cells:
        if name not in self._fetched:
            column = recognised(self._mapping[self._keys[name]], f"X column '{name}'")
            if hasattr(column, "keys"):
                raise InputError(f"X column '{name}' must be a sequence, such as a list")
            if isinstance(column, Categorical):
                self._categoricals[name] = column
                column = column.cells
            self._fetched[name] = column
        return self._fetched[name]


class TableOfRecords(NamedTable):
    """A sequence of records: rows that know the names of their cells, as a dict does."""

    def __init__(self, records: Cells) -> None:
        super().__init__(_as_dict(records[0]))
        self._records = records
        self._must_be_even = False

    def count_rows(self, wanted: list[str]) -> int:
        self._require_columns(wanted)
        return len(self._records)

    def require_even_rows(self) -> None:
        self._must_be_even = True  # `columns` sees to it, so that the records are read only once

    def columns(self, wanted: list[str], places: Sequence[int]) -> list[Cells]:
        records = pick(self._records, places)
        if set(map(type, records)) != {dict}:
            records = list(map(_as_dict, records))
        keys = [self._keys[name] for name in wanted]
        if not self._must_be_even or set(map(len, records)) == {self.width}:
            try:
                return [[record[key] for record in records] for key in keys]
            except LookupError:
                pass
        i = [self._has_keys(record, keys) for record in records].index(False)
        raise InputError(f"X row {places[i]} has the columns {list(records[i])}, not {wanted}")

    def _has_keys(self, record: dict[object, object], keys: Cells) -> bool:
        if self._must_be_even and len(record) != self.width:
            return False
        return all(key in record for key in keys)


def _is_record(row: object) -> bool:
    """Say whether a row knows the names of its cells."""
    if type(row) in (list, tuple, float, int):
        return False
    numpy_fields = getattr(getattr(row, "dtype", None), "names", None)
    return bool(numpy_fields) or hasattr(row, "keys") or hasattr(row, "_fields")


def _as_dict(row: object) -> dict[object, object]:
    """Return a record as a dict, which is empty for a row that has no names."""
    if type(row) is dict:
        return row
    if isinstance(row, dict) and not FULL_PYTHON:  # a copy of an OrderedDict would lose its order
        return row
    if not _is_record(row):
        return {}
    mapping: Any = row if hasattr(row, "keys") else recognised(row, "a row")
    return {key: mapping[key] for key in mapping.keys()}


def as_rows(X: object, name: str) -> list[Any]:
    """Return any table as a list of rows, and a flat sequence as a list of its cells.

    This is for `Matrix` and `textbook`, which work on rows and in the user's own kind of number.
    """
    table = as_table(X, name)
    if isinstance(table, TableOfRows):
        items = as_list(table.rows, name)
        return [as_list(item, "each row") if is_row(item) else item for item in items]
    names = table.names or []
    count = table.count_rows(names)
    for column in names:
        as_sequence(table.categorical(column) or [], name)  # which refuses categories
    table.require_even_rows()
    return list(map(list, zip(*table.columns(names, range(count))))) if count else []
