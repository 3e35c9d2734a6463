"""Every accepted shape of X, turned into blocks of checked columns."""

from __future__ import annotations

from ..errors import InputError
from ..runtime import BLOCK_ROWS, unzip
from .cells import Rationals, as_list, cut, is_row, native, numbers, sliceable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from ..runtime import Column


class Block:
    """Some rows, as columns of ints and floats. In training data the last column is y."""

    def __init__(self, checked: list[tuple[Column, float]], weights: Column | None = None):
        self.columns = [cells for cells, _ in checked]
        self.totals = [total for _, total in checked]  # unweighted
        self.whole = [type(total) is int for total in self.totals]  # ints carry no rounding
        self.weights = weights  # all positive
        self.integers: dict[int, Any] = {}  # the columns that a kernel has scaled to integers

    def weighted(self, weights: Column) -> Block:
        """Return these rows with weights. A zero weight is a missing row; all may be missing."""
        block = Block(list(zip(self.columns, self.totals)), weights)
        return block if all(weights) else block.only([i for i, w in enumerate(weights) if w])

    def only(self, rows: list[int]) -> Block:
        """Return some of the rows."""

        def part(cells: Column) -> tuple[Column, float]:
            return numbers([cells[i] for i in rows], "", 0, type(cells) is Rationals)

        if not rows:
            return Block([])
        return Block(list(map(part, self.columns)), self.weights and part(self.weights)[0])


class Features:
    """X, whatever form it came in.

    Given the `wanted` names, named columns are picked by name and any others are ignored.
    """

    kept: Any = None  # only a formula leaves rows out

    def __init__(self, X: Any, wanted: list[str] | None = None, exact: bool = False) -> None:
        self.exact = exact
        self.names: list[str] | None = None
        self.unused: list[str] = []
        self.ordered = True  # whether the places of the columns mean anything to the caller
        self.named: Any = None
        if wanted and hasattr(X, "iloc") and X.ndim == 1 and wanted[0] in X.index:
            raise InputError("X is one row of a frame; put it in a list, as [row]")
        X = self._X = native(X, "X")
        first: Any = X if hasattr(X, "keys") else X[0] if len(X) else 0
        self._is_flat = not is_row(first)
        if type(first) not in (list, tuple, float, int) and _is_record(first):
            from .named import Named

            named = self.named = Named(X, wanted)
            self.names, self.unused, self.ordered = named.names, named.unused, named.ordered
            self.rows, self.width = named.rows, len(named.names)
            for name, column in zip(named.names, named.whole_columns):
                sliceable(column, f"X column '{name}'")
        else:
            self.rows, self.width = len(sliceable(X, "X")), 1 if self._is_flat else len(first)
        if not self.width:
            raise InputError("X has no columns")

    def blocks(self) -> Iterator[Block]:
        """Yield the rows a block at a time, so that memory stays flat."""
        for start in range(0, self.rows, BLOCK_ROWS):
            yield Block(self.checked(start))

    def checked(self, start: int) -> list[tuple[Column, float]]:
        """Return each column of one block, with its sum."""
        if self.named:
            raw = self.named.columns(start)
        elif self._is_flat:
            raw = [cut(self._X, start)]
        elif hasattr(self._X, "ndim"):
            raw = self._X[start : start + BLOCK_ROWS].T.tolist()
        else:
            raw = _from_rows(cut(self._X, start), self.width, start)
        labels = [f"'{name}'" for name in self.names] if self.names else range(self.width)
        return [numbers(cells, f"X column {j}", start, self.exact) for j, cells in zip(labels, raw)]


def _is_record(row: Any) -> bool:
    from .named import is_record

    return is_record(row)


def _from_rows(rows: Column, width: int, start: int) -> list[Column]:
    plain = set(map(type, rows)) <= {list, tuple}
    if not plain and all(map(is_row, rows)):
        plain, rows = True, [as_list(row, f"X row {start + i}") for i, row in enumerate(rows)]
    try:
        if plain and len(rows[0]) == width:
            return unzip(rows)
    except ValueError:
        pass
    i = [is_row(row) and len(row) == width for row in rows].index(False)
    raise InputError(f"X row {start + i} is {repr(rows[i])[:60]}, but row 0 has {width} value(s)")
