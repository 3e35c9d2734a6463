"""Training data: X with its y and its weights."""

from __future__ import annotations

from ..errors import InputError
from ..runtime import BLOCK_ROWS
from .cells import cut, is_row, native, numbers, require_length, require_paired, sliceable
from .features import Block, Features

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from ..runtime import Column


class Source:
    """Rows to learn from, in memory or in a file."""

    names: list[str] | None
    width: int  # the number of features
    rows: int | None = None  # if it is known without reading
    ordered = rereadable = True
    weights: str | None = None  # the column that they come from, if they do
    groups: str | None = None  # likewise, for clustered errors

    def parts(self) -> Iterator[Any]:
        """Yield X, y and the weights of some rows at a time, as they stand, for a formula."""
        raise NotImplementedError

    def blocks(self) -> Iterator[Block]:
        """Yield the rows a block at a time, with y as the last column."""
        raise NotImplementedError


class Samples(Source):
    """X, y and the weights, in memory."""

    def __init__(
        self,
        X: Any,
        y: Any,
        weights: Any,
        wanted: list[str] | None = None,
        exact: bool = False,
    ):
        self.features = Features(X, wanted, exact)
        self.names, self.width = self.features.names, self.features.width
        self.rows, self.ordered = self.features.rows, self.features.ordered
        self._y = one_column(y, "y", self.rows)
        self._weights = None if weights is None else one_column(weights, "sample_weight", self.rows)
        if type(y) is not list or weights is not None:
            require_paired([("X", X), ("y", y), ("sample_weight", weights)])

    def blocks(self) -> Iterator[Block]:
        """Yield the rows a block at a time. A row of zero weight is checked, then left out."""
        exact = self.features.exact
        for start in range(0, self.features.rows, BLOCK_ROWS):
            X = self.features.checked(start)
            block = Block(X + [read_column(cut(self._y, start), "y", start, exact)])
            if self._weights is not None:
                block = block.weighted(read_weights(cut(self._weights, start), start, exact))
            if block.columns:
                yield block


def one_column(values: Any, name: str, rows: int | None = None, other: str = "X") -> Any:
    """Return a flat sequence or a one-column table as something to slice, with cells unchecked."""
    values = native(values, name)
    if hasattr(values, "keys"):
        keys = list(values.keys())
        if len(keys) != 1:
            raise InputError(f"{name} must be one column, but it has {len(keys)}")
        values = values[keys[0]]
    values = sliceable(values, name)
    if rows is not None:
        require_length(values, rows, name, other)
    return values


def read_column(cells: Any, name: str, start: int = 0, exact: bool = False) -> tuple[Column, float]:
    """Check the cells of `one_column`, as `numbers` does."""
    return numbers(flattened(cells, name, start), name, start, exact)


def flattened(cells: Any, name: str, start: int) -> Any:
    """Return the cells of `one_column`, out of their rows if each has one."""
    if hasattr(cells, "tolist"):
        cells = cells.tolist()
    if is_row(cells[0]):
        for i, row in enumerate(cells):
            if not is_row(row) or len(row) != 1:
                raise InputError(f"{name} must be one column, but row {start + i} is {row!r}")
        cells = [list(row)[0] for row in cells]
    return cells


def read_weights(cells: Any, start: int = 0, exact: bool = False) -> Column:
    """Check weights: numbers, and none below zero."""
    weights = read_column(cells, "sample_weight", start, exact)[0]
    least = min(weights)
    if least < 0:
        row = start + list(weights).index(least)
        raise InputError(f"sample_weight, row {row} is {least}; a weight cannot be negative")
    return weights
