"""Every accepted shape of X, turned into blocks of checked columns."""

from ..errors import InputError
from ..runtime import BLOCK_ROWS, unzip
from .cells import Rationals, cut, is_row, numbers, sliceable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from ..runtime import Column


class Block:
    """Some rows, as columns of ints and floats. In training data the last column is y."""

    def __init__(self, checked: "list[tuple[Column, float]]", weights: "Column | None" = None):
        self.columns = [cells for cells, _ in checked]
        self.totals = [total for _, total in checked]  # unweighted
        self.whole = [type(total) is int for total in self.totals]  # ints carry no rounding
        self.weights = weights  # all positive

    def weighted(self, weights: "Column") -> "Block":
        """Return these rows with weights. A zero weight is a missing row; all may be missing."""
        block = Block(list(zip(self.columns, self.totals)), weights)
        return block if all(weights) else block.only([i for i, w in enumerate(weights) if w])

    def only(self, rows: "list[int]") -> "Block":
        """Return some of the rows."""

        def part(cells: "Column") -> "tuple[Column, float]":
            return numbers([cells[i] for i in rows], "", 0, type(cells) is Rationals)

        if not rows:
            return Block([])
        return Block(list(map(part, self.columns)), self.weights and part(self.weights)[0])


class Features:
    """X, whatever form it came in.

    Given the `wanted` names, named columns are picked by name and any others are ignored.
    """

    def __init__(self, X: "Any", wanted: "list[str] | None" = None, exact: bool = False) -> None:
        self.exact = exact
        self.names: list[str] | None = None
        self.unused: list[str] = []
        self.ordered = True  # whether the places of the columns mean anything to the caller
        self._named = None
        by_column = hasattr(X, "columns") or hasattr(X, "keys") and not hasattr(X, "ndim")
        if not by_column:
            X = self._X = sliceable(X, "X")
        first: Any = X if by_column else X[0] if len(X) else 0
        self._is_flat = not is_row(first)
        if by_column or hasattr(first, "keys"):
            from .named import Named

            named = self._named = Named(X, by_column, wanted)
            self.names, self.unused, self.ordered = named.names, named.unused, named.ordered
            self.rows, self.width = named.rows, len(named.names)
        else:
            self.rows, self.width = len(X), 1 if self._is_flat else len(first)
        if not self.width:
            raise InputError("X has no columns")

    def blocks(self) -> "Iterator[Block]":
        """Yield the rows a block at a time, so that memory stays flat."""
        for start in range(0, self.rows, BLOCK_ROWS):
            yield Block(self.checked(start))

    def checked(self, start: int) -> "list[tuple[Column, float]]":
        """Return each column of one block, with its sum."""
        if self._named:
            raw = self._named.columns(start)
        elif self._is_flat:
            raw = [cut(self._X, start)]
        elif hasattr(self._X, "ndim"):
            raw = self._X[start : start + BLOCK_ROWS].T.tolist()
        else:
            raw = _from_rows(cut(self._X, start), self.width, start)
        labels = [f"'{name}'" for name in self.names] if self.names else range(self.width)
        return [numbers(cells, f"X column {j}", start, self.exact) for j, cells in zip(labels, raw)]


def _from_rows(rows: "Column", width: int, start: int) -> "list[Column]":
    try:
        # Transposing would take a dict's keys for its cells.
        if len(rows[0]) == width and not set(map(type, rows)) & {dict, set}:
            return unzip(rows)
    except (LookupError, TypeError, ValueError):
        pass
    for i, row in enumerate(rows):
        if not is_row(row) or len(row) != width:
            shown = repr(row)[:60]
            raise InputError(f"X row {start + i} is {shown}, but row 0 has {width} value(s)")
    raise InputError("each row of X must be a sequence, such as a list")
