"""Gauss-Jordan elimination on a list of rows, for any kind of number."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..runtime import Number, Rows

    # Told of each step by name, with its values, so that `explain` can show the working.
    Recorder = Callable[..., None]


def ignore(*step: object) -> None:
    """Record nothing."""


def eliminate(rows: Rows, r: int, c: int, record: Recorder = ignore) -> None:
    """Turn column c into a 1 in row r and a 0 in every other row, in place.

    >>> rows = [[2, 4], [3, 7]]
    >>> eliminate(rows, 0, 0)
    >>> rows
    [[1.0, 2.0], [0.0, 1.0]]
    """
    pivot_row, pivot = rows[r], rows[r][c]
    nonzero = [k for k, value in enumerate(pivot_row) if value]
    for k in nonzero:
        pivot_row[k] = pivot_row[k] / pivot
    record("divide", rows, r, pivot)

    for i, row in enumerate(rows):
        factor = row[c]
        if factor and i != r:
            for k in nonzero:
                row[k] = row[k] - factor * pivot_row[k]
            record("subtract", rows, i, factor, r)


def gauss_jordan(rows: Rows, width: int, record: Recorder = ignore) -> list[Number]:
    """Reduce the first `width` columns in place, so that [A | B] becomes [I | A⁻¹B].

    Return the pivots, negated where rows were swapped. Their number is the rank of A,
    and if that is full their product is its determinant.
    """
    from .singularity import PivotChooser

    chooser = PivotChooser(rows, width)
    pivots: list[Number] = []
    for c in range(width):
        r = len(pivots)
        best = chooser.choose(r, c)  # the row, from r down, with the strongest entry in column c
        if best is None:
            continue  # this column is a combination of the earlier ones
        if best != r:
            rows[r], rows[best] = rows[best], rows[r]
            record("swap", rows, r, best)
        pivots.append(rows[r][c] if best == r else -rows[r][c])
        eliminate(rows, r, c, record)
    return pivots
