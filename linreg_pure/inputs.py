"""Every accepted shape of X and y, turned into blocks of checked columns."""

from .cells import cut, numbers, require_length, sliceable
from .errors import InputError
from .runtime import BLOCK_ROWS, transpose

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, Protocol

    from .runtime import Column

    class Source(Protocol):
        """Training data: a `Table`, or a file."""

        names: "list[str] | None"
        width: int  # the number of features
        rows: "int | None"  # if it is known without reading
        rereadable: bool

        def blocks(self) -> "Iterator[Block]": ...


class Block:
    """Some rows, as columns of ints and floats. In training data the last column is y."""

    def __init__(self, checked: "list[tuple[Column, float]]", weights: "Column | None" = None):
        self.columns = [cells for cells, _ in checked]
        self.totals = [total for _, total in checked]  # unweighted
        self.whole = [type(total) is int for total in self.totals]  # ints carry no rounding
        self.weights = weights  # all positive

    def weighted(self, weights: "Column") -> "Block":
        """Return these rows with weights. A zero weight is a missing row; all may be missing."""
        if all(weights):
            return Block(list(zip(self.columns, self.totals)), weights)
        kept = [i for i, weight in enumerate(weights) if weight]
        checked = [numbers([cells[i] for i in kept], "") for cells in self.columns if kept]
        return Block(checked, [weights[i] for i in kept])


class Features:
    """X, whatever form it came in.

    Given the `wanted` names, named columns are picked by name and any others are ignored.
    """

    def __init__(self, X: "Any", wanted: "list[str] | None" = None) -> None:
        self.names: list[str] | None = None
        self.unused: list[str] = []
        self._named = None
        by_column = hasattr(X, "columns") or hasattr(X, "keys") and not hasattr(X, "ndim")
        if not by_column:
            X = self._X = sliceable(X, "X")
        first: Any = X if by_column else X[0] if len(X) else 0
        self._is_flat = not _is_row(first)
        if by_column or hasattr(first, "keys"):
            from .named import Named

            named = self._named = Named(X, by_column, wanted)
            self.names, self.unused = named.names, named.unused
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
        return [numbers(cells, f"X column {j}", start) for j, cells in zip(labels, raw)]


class Table:
    """X, y and the weights, as a `Source`."""

    rereadable = True

    def __init__(self, X: "Any", y: "Any", weights: "Any", wanted: "list[str] | None" = None):
        self.features = Features(X, wanted)
        self.names, self.width = self.features.names, self.features.width
        self.rows: int | None = self.features.rows
        self._y = one_column(y, "y", self.rows)
        self._weights = None if weights is None else one_column(weights, "sample_weight", self.rows)

    def blocks(self) -> "Iterator[Block]":
        """Yield the rows a block at a time. A row of zero weight is checked, then left out."""
        for start in range(0, self.features.rows, BLOCK_ROWS):
            checked = self.features.checked(start) + [read_column(cut(self._y, start), "y", start)]
            block = Block(checked)
            if self._weights is not None:
                block = block.weighted(read_weights(cut(self._weights, start), start))
            if block.columns:
                yield block


def one_column(values: "Any", name: str, rows: "int | None" = None, other: str = "X") -> "Any":
    """Return a flat sequence or a one-column table as something to slice, with cells unchecked."""
    if hasattr(values, "columns") or isinstance(values, dict):
        keys = list(values.columns if hasattr(values, "columns") else values)
        if len(keys) != 1:
            raise InputError(f"{name} must be one column, but it has {len(keys)}")
        values = values[keys[0]]
    values = sliceable(values, name)
    if rows is not None:
        require_length(values, rows, name, other)
    return values


def read_column(cells: "Any", name: str, start: int = 0) -> "tuple[Column, float]":
    """Check the cells of `one_column`, as `numbers` does."""
    if hasattr(cells, "tolist"):
        cells = cells.tolist()
    if _is_row(cells[0]):
        for i, row in enumerate(cells):
            if not _is_row(row) or len(row) != 1:
                raise InputError(f"{name} must be one column, but row {start + i} is {row!r}")
        cells = [row[0] for row in cells]
    return numbers(cells, name, start)


def read_weights(cells: "Any", start: int = 0) -> "Column":
    """Check weights: numbers, and none below zero."""
    weights = read_column(cells, "sample_weight", start)[0]
    least = min(weights)
    if least < 0:
        row = start + list(weights).index(least)
        raise InputError(f"sample_weight, row {row} is {least}; a weight cannot be negative")
    return weights


def _from_rows(rows: "Column", width: int, start: int) -> "list[Column]":
    try:
        # Transposing would take a dict's keys for its cells.
        if len(rows[0]) == width and not set(map(type, rows)) & {dict, set}:
            return transpose(rows)
    except (LookupError, TypeError, ValueError):
        pass
    for i, row in enumerate(rows):
        if not _is_row(row) or len(row) != width:
            shown = repr(row)[:60]
            raise InputError(f"X row {start + i} is {shown}, but row 0 has {width} value(s)")
    raise InputError("each row of X must be a sequence, such as a list")


def _is_row(item: "Any") -> bool:
    if isinstance(item, (list, tuple)):
        return True
    if isinstance(item, (float, int, str, bytes, set, dict)):
        return False
    try:
        return len(item) >= 0
    except TypeError:
        return False
