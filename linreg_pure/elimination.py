"""Gauss-Jordan elimination on a list of rows, for any kind of number."""

from .runtime import epsilon

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .runtime import Number

    Rows = list[list[Number]]
    # Told of each step by name, with its values, so that `explain` can show the working.
    Recorder = Callable[..., None]

# With each row scaled to 1, a pivot above 1/10,000 of its column's original size is not rounding.
SAFE_SHRINKAGE = 10_000


def ignore(*step: object) -> None:
    """Record nothing."""


def eliminate(rows: "Rows", r: int, c: int, record: "Recorder" = ignore) -> None:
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


def gauss_jordan(rows: "Rows", width: int, record: "Recorder" = ignore) -> "list[Number]":
    """Reduce the first `width` columns in place, so that [A | B] becomes [I | A⁻¹B].

    Return the pivots, negated where rows were swapped. Their number is the rank of A,
    and if that is full their product is its determinant.
    """
    origins = [_Origin(row[:width]) for row in rows]
    pivots: list[Number] = []
    for c in range(width):
        r = len(pivots)
        best = _choose_pivot(rows, origins, r, c)
        if best is None:
            continue  # this column is a combination of the earlier ones
        if best != r:
            rows[r], rows[best] = rows[best], rows[r]
            origins[r], origins[best] = origins[best], origins[r]
            record("swap", rows, r, best)
        pivots.append(rows[r][c] if best == r else -rows[r][c])
        origins[r].pivot_column = c
        for i in range(r + 1, len(rows)):
            origins[i].multipliers.append(rows[i][c] / rows[r][c])
        eliminate(rows, r, c, record)
    return pivots


class _Origin:
    """A row as it began, and the multiple of each pivot row that has been taken from it."""

    def __init__(self, values: "list[Number]") -> None:
        self.values = values
        self.largest = max(map(abs, values))
        self.multipliers: list[Number] = []
        self.pivot_column = 0


def _choose_pivot(rows: "Rows", origins: "list[_Origin]", r: int, c: int) -> "int | None":
    """Return the row, from r down, whose entry in column c is largest for the size of that row.

    Dividing by a small pivot magnifies rounding; dividing by rounding alone gives nonsense.
    """

    def strength(i: int) -> "Number":
        return abs(rows[i][c]) / origins[i].largest

    candidates = [i for i in range(r, len(rows)) if rows[i][c]]
    if not candidates:
        return None
    best = max(candidates, key=strength)
    safe = strength(best) * SAFE_SHRINKAGE  # the original size is at most 1, so try that first
    if safe > 1 or safe > max(abs(o.values[c]) / o.largest for o in origins if o.largest):
        return best
    tolerance = 2 * len(rows) * epsilon(rows[best][c] / rows[best][c])  # 0 for Fractions
    sizes = _cancelled(rows, origins, r, c)
    candidates = [i for i in candidates if abs(rows[i][c]) > tolerance * sizes[i]]
    return max(candidates, key=strength) if candidates else None


def _cancelled(rows: "Rows", origins: "list[_Origin]", r: int, c: int) -> "list[Number]":
    """Return, for each row, the size of the terms that cancelled to leave its entry in column c.

    The entry is what remains of the original column after taking away rows[k][c] times each
    earlier pivot column. Rounding is proportional to those terms, and spreads from a pivot row
    to the rows it was subtracted from. Rescaling a row or a column rescales entry and size
    alike, so a matrix is never called singular for being tiny or badly scaled.
    """
    sizes: list[Number] = []
    for origin in origins:
        a = origin.values
        own = abs(a[c]) + sum(abs(a[origins[k].pivot_column] * rows[k][c]) for k in range(r))
        sizes.append(max([own] + [abs(m) * size for m, size in zip(origin.multipliers, sizes)]))
    return sizes
