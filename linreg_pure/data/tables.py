"""X as a `Table` that hands out unchecked columns, and the table of rows with no names."""

from __future__ import annotations

from ..errors import InputError
from ..runtime import unzip
from .cells import Categorical
from .sequences import as_list, is_row, pick

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from .cells import Cells

# What pandas, polars and pyarrow call floats of 32 bits or fewer, in lower case.
SINGLE_TYPES = ("float32", "float16", "float", "halffloat", "float[pyarrow]")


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

    def single_columns(self, wanted: list[str]) -> list[int]:
        """Return the indices of the wanted columns that hold floats of 32 bits or fewer."""
        return []

    def require_even_rows(self) -> None:
        """From now on, refuse a record whose names differ from the first one's as it is read."""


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

    def single_columns(self, wanted: list[str]) -> list[int]:
        return list(range(self.width)) if is_single(self.rows) else []

    def _uneven(self, rows: Cells, places: Sequence[int]) -> InputError:
        """Return the error for the first of these rows that is not as long as row 0."""
        i = [is_row(row) and len(row) == self.width for row in rows].index(False)
        shown = repr(rows[i])[:60]
        return InputError(f"X row {places[i]} is {shown}, but row 0 has {self.width} value(s)")


def is_single(values: Any) -> bool:
    """Say whether an array, a library's column or a list of arrays has floats of up to 32 bits."""
    if type(values) in (list, tuple, range):
        values = values[0] if values else None
    kind = getattr(values, "dtype", getattr(values, "type", None))
    if kind is None:
        return False
    if hasattr(kind, "char"):  # numpy's, which is slow to turn into text
        return kind.char in ("f", "e")
    return str(kind).lower() in SINGLE_TYPES


def is_record(row: object) -> bool:
    """Say whether a row knows the names of its cells."""
    if type(row) in (list, tuple, float, int):
        return False
    numpy_fields = getattr(getattr(row, "dtype", None), "names", None)
    return bool(numpy_fields) or hasattr(row, "keys") or hasattr(row, "_fields")
