"""Every container that holds data in memory, turned into checked columns.

`as_table` recognises X. `sequences` does the same for one column, and `cells` checks its numbers.

A gap is a missing value: None, nan, an empty text, or a library's own mark for one. A row's place
is its index in the sequence at hand. Its label is what a message calls it: its number in the
user's table, or its line in a file. A board is a microcontroller that runs MicroPython.
"""

from __future__ import annotations

from .cells import bad_cell
from .sequences import as_list, as_sequence, is_row, recognised
from .tables import Table, TableOfRows, is_record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def as_table(X: object, name: str = "X") -> Table:
    """Return the kind of table that suits X."""
    values = recognised(X, name)
    if hasattr(values, "keys"):
        from .named_tables import TableOfColumns

        return TableOfColumns(values)
    rows = as_sequence(values, name)
    if len(rows) and is_record(rows[0]):
        from .named_tables import TableOfRecords

        return TableOfRecords(rows)
    return TableOfRows(rows)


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
        categorical = table.categorical(column)
        if categorical is not None:
            raise bad_cell(categorical, name)
    table.require_even_rows()
    return list(map(list, zip(*table.columns(names, range(count))))) if count else []
