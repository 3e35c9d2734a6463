"""Tables whose columns have names: a DataFrame, a dict of columns, or a sequence of dicts."""

from ..errors import InputError
from ..runtime import keeps_order
from .cells import cut, require_length, sliceable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..runtime import Column


class Named:
    """The `wanted` columns of X in that order, or else all of them."""

    def __init__(self, X: "Any", by_column: bool, wanted: "list[str] | None") -> None:
        first = X if by_column else X[0]
        keys = list(X.columns if hasattr(X, "columns") else first.keys())
        names = [str(key) for key in keys]
        known = dict(zip(names, keys))
        self.ordered = keeps_order(first) or len(names) < 2
        self.names = wanted or (names if self.ordered else sorted(names))
        self.unused = [name for name in names if name not in wanted] if wanted else []
        for name in self.names:
            if name not in known:
                raise InputError(f"X has no column '{name}'; it has {names}")
            if len(known) < len(names) and names.count(name) > 1:
                raise InputError(f"X has more than one column named '{name}'; rename them")
        self._keys = [known[name] for name in self.names]
        self._size = None if wanted else len(keys)  # how many keys each record must have

        self._records, self._columns = X, []
        if by_column:
            self._columns = [sliceable(X[key], f"X column '{key}'") for key in self._keys]
        self.rows = len(self._columns[0] if self._columns else X)
        for key, column in zip(self._keys, self._columns):
            require_length(column, self.rows, f"X column '{key}'", "the first column")

    def columns(self, start: int) -> "list[Column]":
        """Return the columns of one block, unchecked."""
        if self._columns:
            return [cut(column, start) for column in self._columns]
        records, size = cut(self._records, start), self._size
        try:
            if size is None or set(map(len, records)) == {size}:
                return [[record[key] for record in records] for key in self._keys]
        except (LookupError, TypeError):
            pass
        for i, record in enumerate(records):
            keys = list(record.keys()) if hasattr(record, "keys") else []
            if any(key not in keys for key in self._keys) or size not in (None, len(keys)):
                raise InputError(f"X row {start + i} has the columns {keys}, not {self.names}")
        raise InputError("the rows of X cannot be read by column name")
