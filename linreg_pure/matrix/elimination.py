"""Gauss-Jordan elimination on a list of rows, for any kind of number.

Each column in turn is cleared with the help of one of its entries, which is called the pivot.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..runtime import Real
    from .core import UserNumber

    # A function that is called with the name and the values of each step of an algorithm.
    # `explain` passes one in, to show the working.
    Recorder = Callable[..., None]


def ignore(*step: object) -> None:
    """Record nothing. This is the default `Recorder`."""


def eliminate(rows: list[list[Real]], r: int, c: int, record: Recorder = ignore) -> None:
    """Turn column c into a 1 in row r and a 0 in every other row, in place.

    Row r is divided by the pivot, rows[r][c]. Every other row then loses a multiple of row r.

    >>> rows = [[2, 4], [3, 7]]
    >>> eliminate(rows, 0, 0)
    >>> rows
    [[1.0, 2.0], [0.0, 1.0]]
    """
    pivot_row = rows[r]
    pivot = pivot_row[c]
    # A column in which the pivot row has a zero is changed by neither step.
    nonzero_columns = [k for k, value in enumerate(pivot_row) if value]

    for k in nonzero_columns:
        pivot_row[k] = pivot_row[k] / pivot
    record("divide", rows, r, pivot)

    for i, row in enumerate(rows):
        factor = row[c]
        if factor and i != r:
            for k in nonzero_columns:
                row[k] = row[k] - factor * pivot_row[k]
            record("subtract", rows, i, factor, r)


def gauss_jordan(
    rows: list[list[UserNumber]], width: int, record: Recorder = ignore
) -> list[UserNumber]:
    """Reduce the first `width` columns in place, so that [A | B] becomes [I | A⁻¹B].

    Return the pivots, each negated if a swap of rows brought it into place. The number of pivots
    is the rank of A. If A is square and of full rank, their product is its determinant.

    >>> rows = [[0, 2, 4], [3, 1, 5]]
    >>> gauss_jordan(rows, 2)
    [-3, 2]
    >>> [row[-1] for row in rows]
    [1.0, 2.0]
    """
    from .pivoting import PivotChooser  # a fit never swaps rows, so it need not load this

    chooser = PivotChooser(rows, width)
    pivots: list[UserNumber] = []
    for c in range(width):
        r = len(pivots)  # the first row that holds no pivot yet
        best = chooser.choose(r, c)
        if best is None:
            continue  # column c is a combination of the earlier columns
        if best == r:
            pivots.append(rows[r][c])
        else:
            rows[r], rows[best] = rows[best], rows[r]
            record("swap", rows, r, best)
            pivots.append(-rows[r][c])
        eliminate(rows, r, c, record)
    return pivots
