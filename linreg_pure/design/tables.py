"""Tables whose y and weights are among their own columns."""

from __future__ import annotations

from ..data.cells import cut, native, require_paired
from ..data.listing import numbered
from ..data.samples import flattened, one_column
from ..errors import DataWarning, InputError
from ..runtime import BLOCK_ROWS, warn
from .evaluation import Rows, named, weights_expression
from .tokens import NAME

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any

    from ..runtime import Column
    from .expressions import Expression
    from .formula import Formula

# The keys under which y and the weights stand among the columns, when they come separately.
Y, WEIGHTS = 0, 1


class Lined(dict):  # type: ignore[type-arg]  # MicroPython cannot subscript `dict`
    """A dict of columns that knows each row's line in a file, so that errors can name it."""

    lines: Sequence[int]


def lined(columns: dict[str, Any], lines: Sequence[int]) -> Lined:
    """Return such a dict."""
    table = Lined(columns)
    table.lines = lines
    return table


def table_rows(X: Any, wanted: list[str], exact: bool) -> Rows:
    """Return all the rows of those columns."""
    table = named(X, wanted)
    columns: dict[Any, Any] = {name: [] for name in wanted}
    for start in range(0, table.rows, BLOCK_ROWS):
        for name, cells in zip(wanted, table.columns(start)):
            columns[name] += cells
    return _rows(X, columns, 0, table.rows, exact)


def _rows(X: Any, columns: dict[Any, Column], start: int, end: int, exact: bool) -> Rows:
    if isinstance(X, Lined):
        return Rows(columns, X.lines[start:end], "line", exact)
    return Rows(columns, range(start, end), "row", exact)


def weights_of(rows: Rows, expression: Expression | None) -> Column:
    """Return the rows' checked weights: the expression's values, or else those that they hold."""
    cells = rows.values(expression, {}) if expression else rows.columns[WEIGHTS]
    weights = rows.as_numbers(cells, expression.label() if expression else "sample_weight")[0]
    if min(weights) < 0:
        row = rows.where(list(weights).index(min(weights)))
        raise InputError(f"{row}: the weight {min(weights)} is negative, which a weight cannot be")
    return weights


def weights_in(X: Any, text: str, exact: bool = False, only: Any = None) -> Column:
    """Return the weight of every row, or `only` some, from a column or an expression."""
    expression = weights_expression(text, named(X, []).unused)
    rows = table_rows(X, sorted(set(expression.columns())), exact)
    gaps = rows.gaps
    if only:
        wanted = set(only)
        gaps = [row for row in gaps if row in wanted]
        rows.keep([i for i, row in enumerate(rows.labels) if row in wanted])
    if gaps:
        raise InputError(f"row {gaps[0]} has a gap in place of its weight, {text}")
    return weights_of(rows, expression) if rows.labels else []


def without_weights(X: Any, text: str, exact: bool) -> tuple[Any, Column]:
    """Return X less any column that is just the weights, and the weights."""
    table, weights = named(X), weights_in(X, text, exact)
    return table.without(text), weights


class Table:
    """X with y and the weights, each of which may come from X or stand beside it."""

    def __init__(self, X: Any, y: Any, weights: Any, exact: bool) -> None:
        require_paired([("X", X), ("y", y), ("sample_weight", weights)])
        X = native(X, "X")
        whole = named(X, [])
        self._X, self._exact, self.names, self.rows = X, exact, whole.unused, whole.rows
        self._given = {}
        is_named = isinstance(weights, str)
        self._weights = weights_expression(weights, self.names) if is_named else None
        if y is not None:
            self._given[Y] = one_column(y, "y", self.rows)
        if weights is not None and not self._weights:
            self._given[WEIGHTS] = one_column(weights, "sample_weight", self.rows)
        if self._weights and self._weights.kind == NAME:  # so that `.` leaves it out
            self.names = [name for name in self.names if name != self._weights.value]
        self.all_names = whole.unused
        self.gaps: list[int] = []
        self.units: dict[str, str] = {}  # the types of the dates on the left side
        self.orders: dict[str, list[Any]] = {}  # the levels of the columns that are categorical

    def blocks(
        self, formula: Formula, size: int
    ) -> Iterator[tuple[Rows, tuple[Column, float], Column | None]]:
        """Yield the complete rows of nonzero weight, `size` blocks at once, with y and weights."""
        if (formula.response is None) != (Y in self._given):
            fault = "gives y, so pass none" if formula.response else "is empty, so pass y"
            raise InputError("the left side of the formula " + fault)
        wanted = list(formula.columns)
        for expression in filter(None, [formula.response, self._weights]):
            wanted += sorted(set(expression.columns()) - set(wanted))
        table, self.gaps = named(self._X, wanted), []
        if table.rows != self.rows:
            raise InputError(f"X has columns of both {self.rows} and {table.rows} rows")
        for name, column in zip(formula.columns, table.whole_columns):
            if hasattr(column, "levels"):
                self.orders[name] = column.levels
        for start in range(0, self.rows, size * BLOCK_ROWS):
            end = min(start + size * BLOCK_ROWS, self.rows)
            columns: dict[Any, Any] = {name: [] for name in wanted + list(self._given)}
            for at in range(start, end, BLOCK_ROWS):
                for name, cells in zip(wanted, table.columns(at)):
                    columns[name] += cells
                for key, values in self._given.items():
                    columns[key] += flattened(cut(values, at), "sample_weight" if key else "y", at)
            rows = _rows(self._X, columns, start, end, self._exact)
            self.gaps += rows.gaps
            weights = None
            if rows.labels and (self._weights or WEIGHTS in self._given):
                weights = weights_of(rows, self._weights)
                if not all(weights):
                    rows.keep([i for i, weight in enumerate(weights) if weight])
                    weights = rows.labels and weights_of(rows, self._weights)
            if rows.labels and formula.response:
                yield rows, rows.checked(formula.response, self.units), weights
            elif rows.labels:
                yield rows, rows.as_numbers(rows.columns[Y], "y"), weights

    def complete(self, formula: Formula) -> tuple[Any, Column, Column | None, Sequence[int]]:
        """Return at once X, y, the weights and the labels of the rows that `blocks` yields."""
        for rows, (y, _), weights in self.blocks(formula, self.rows or 1):
            warn_of_gaps(self.gaps)
            X = {name: cells for name, cells in rows.columns.items() if isinstance(name, str)}
            return X or {"": y}, y, weights, rows.labels
        raise InputError("there are no complete rows")


def warn_of_gaps(rows: list[int], action: str = "Left out") -> None:
    """Name the rows that have a gap."""
    if rows:
        count = f"{len(rows)} row" + "s" * (len(rows) > 1)
        warn(DataWarning(f"{action} {count} with a gap: " + numbered("row", rows)))


def prepared(design: Any, X: Any, y: Any, weights: Any, exact: bool) -> tuple[Any, Any, Any, Any]:
    """Return X, y and the weights apart, with no gaps; and which rows those are, if not all."""
    if design.formula:
        table = Table(X, y, weights, exact)
        table.units = dict(design.encoding.kinds)
        return table.complete(design.formula)
    return X, y, weights_in(X, weights, exact) if isinstance(weights, str) else weights, None
