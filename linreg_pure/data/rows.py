"""Any table as plain rows, for the code that works on rows and in the caller's own numbers."""

from __future__ import annotations

from ..runtime import BLOCK_ROWS
from .cells import as_list, is_row, native, sliceable
from .named import Named, is_record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def as_rows(X: Any, name: str) -> list[Any]:
    """Return a list for each row, or for a flat sequence its cells. They are not checked."""
    X = native(X, name)
    if not (hasattr(X, "keys") or len(X) and is_record(X[0])):
        return [as_list(row, "each row") if is_row(row) else row for row in as_list(X, name)]
    table = Named(X, None)
    for column in table.whole_columns:
        sliceable(column, name)
    rows: list[Any] = []
    for start in range(0, table.rows, BLOCK_ROWS):
        rows += map(list, zip(*table.columns(start)))
    return rows
