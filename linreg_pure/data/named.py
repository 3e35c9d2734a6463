"""Tables whose columns have names: a frame, a dict of columns, or a sequence of records."""

from __future__ import annotations

from ..errors import InputError
from ..runtime import FULL_PYTHON, keeps_order
from .cells import cut, native, require_length, require_paired

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..runtime import Column


class Named:
    """The `wanted` columns of X in that order, or else all of them. X has been through `native`."""

    def __init__(self, X: Any, wanted: list[str] | None) -> None:
        by_column = hasattr(X, "keys")
        first = X if by_column else _record(X[0])
        keys = list(first.keys())
        names = [str(key) for key in keys]
        known = dict(zip(names, keys))
        self.ordered = keeps_order(first) or len(names) < 2
        self.names = (names if self.ordered else sorted(names)) if wanted is None else wanted
        self.unused = [name for name in names if name not in wanted] if wanted is not None else []
        for name in self.names:
            if name not in known:
                raise InputError(f"X has no column '{name}'; it has {names}")
            if len(known) < len(names) and names.count(name) > 1:
                raise InputError(f"X has more than one column named '{name}'; rename them")
        if wanted and self.unused and not any(isinstance(key, str) for key in keys):
            raise InputError(
                f"X has the columns {keys}, but the model has {wanted}. Labels that are not text"
                + " are no names to choose columns by, so give just the model's"
            )
        self._keys = [known[name] for name in self.names]
        self._size = len(keys) if wanted is None else None  # how many keys each record must have

        self._X = X
        self.whole_columns: list[Any] = []
        self.rows = getattr(X, "known_rows", 0) if by_column else len(X)
        counted = [] if self.rows else keys[:1]  # if no column is wanted, one still shows the rows
        for key in (self._keys or counted) if by_column else ():
            self._add_column(X[key], f"X column '{key}'")
        if isinstance(X, dict):
            require_paired([("X", {key: X[key] for key in self._keys})])

    def _add_column(self, values: Any, name: str) -> None:
        column = native(values, name)
        if hasattr(column, "keys"):
            raise InputError(f"{name} must be a sequence, such as a list")
        if not self.whole_columns:
            self.rows = len(column)
        require_length(column, self.rows, name, "the first column")
        self.whole_columns.append(column)

    def without(self, name: str) -> Any:
        """Return the table as it came, less one column if it has that."""
        keys, X = [key for key in self._keys if str(key) != name], self._X
        if hasattr(X, "keys"):
            return {key: X[key] for key in keys}
        return [{key: record[key] for key in keys} for record in map(_record, X)]

    def columns(self, start: int) -> list[Column]:
        """Return the columns of one block, unchecked."""
        if hasattr(self._X, "keys"):
            return [cut(column, start) for column in self.whole_columns[: len(self._keys)]]
        records, size = cut(self._X, start), self._size
        if set(map(type, records)) != {dict}:
            records = list(map(_record, records))
        try:
            if size is None or set(map(len, records)) == {size}:
                return [[record[key] for record in records] for key in self._keys]
        except LookupError:
            pass
        for i, record in enumerate(records):
            if any(key not in record for key in self._keys) or size not in (None, len(record)):
                found = list(record)
                raise InputError(f"X row {start + i} has the columns {found}, not {self.names}")
        raise InputError("the rows of X cannot be read by column name")


def is_record(row: Any) -> bool:
    """Say whether a row knows the names of its cells."""
    fields = getattr(getattr(row, "dtype", None), "names", None)
    return bool(fields or hasattr(row, "keys") or hasattr(row, "_fields"))


def _record(row: Any) -> Any:
    """Return a row as a dict, which is empty if it has no names."""
    if type(row) is dict or not FULL_PYTHON and isinstance(row, dict):
        return row
    if not is_record(row):
        return {}
    row = row if hasattr(row, "keys") else native(row, "a row")
    return {key: row[key] for key in row.keys()}
