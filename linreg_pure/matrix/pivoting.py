"""Elimination on any matrix, which must tell a small pivot from a zero that has been rounded.

Dividing by a small pivot magnifies rounding, and dividing by rounding alone gives nonsense. So
the pivot is the strongest entry of its column that is more than rounding. An entry's strength is
its absolute value over the largest absolute value that its row began with (scaled pivoting).
"""

from __future__ import annotations

from ..runtime import EPSILON
from . import eliminate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from . import Rows, UserNumber

# A pivot needs no closer look unless it is this many times weaker than its column was at first.
# Rounding alone would leave it far weaker: some 10 million times, even in 32-bit floats.
SAFE_SHRINKAGE = 10_000
# A step of elimination rounds an entry twice: in a product, and in a difference.
ROUNDINGS_PER_STEP = 2


def reduce_columns(rows: Rows, width: int) -> list[UserNumber]:
    """Reduce the first `width` columns in place, so that [A | B] becomes [I | A⁻¹B].

    Return the pivots, each negated if a swap of rows brought it into place. The number of pivots
    is the rank of A. If A is square and of full rank, their product is its determinant.

    >>> rows = [[0, 2, 4], [3, 1, 5]]
    >>> reduce_columns(rows, 2), [row[-1] for row in rows]
    ([-3, 2], [1.0, 2.0])
    """
    return [rows[r][c] if old == r else -rows[r][c] for r, old, c in reduction_steps(rows, width)]


def reduction_steps(rows: Rows, width: int) -> Iterator[tuple[int, int, int]]:
    """Reduce the rows in place, pausing before each pivot's column is cleared.

    It yields (r, old, c): the pivot is rows[r][c], and that row has just been swapped with `old`.
    """
    chooser = PivotChooser(rows, width)
    r = 0  # the first row that holds no pivot yet
    for c in range(width):
        best = chooser.choose(rows, r, c)
        if best is None:
            continue  # column c is a combination of the earlier columns
        rows[r], rows[best] = rows[best], rows[r]
        yield r, best, c
        eliminate(rows, r, c)
        r += 1


class _RowHistory:
    """A row as it began, and what the elimination has done with it since."""

    def __init__(self, original: list[UserNumber]) -> None:
        self.original = original
        self.largest = max(map(abs, original))
        self.multipliers: list[UserNumber] = []  # the row has lost multipliers[k] × pivot row k
        self.pivot_column = 0  # set when the row becomes a pivot row


class PivotChooser:
    """A record of an elimination of the `original` rows, from which each next pivot is chosen."""

    def __init__(self, original: Rows, width: int) -> None:
        self._histories = [_RowHistory(row[:width]) for row in original]

    def choose(self, rows: Rows, r: int, c: int) -> int | None:
        """Return the row, from r down, that has the pivot of column c, or None if no row has.

        The caller must then swap that row with row r and eliminate column c, as is recorded here.
        """
        best = self._strongest_row(rows, r, c)
        if best is None:
            return None
        histories = self._histories
        pivot = rows[best][c]
        for i in range(r, len(rows)):
            if i != best:
                histories[i].multipliers.append(rows[i][c] / pivot)
        histories[r], histories[best] = histories[best], histories[r]
        histories[r].pivot_column = c
        return best

    def _strongest_row(self, rows: Rows, r: int, c: int) -> int | None:
        """Return the row, from r down, with the strongest entry in column c that is no rounding.

        Any entry that is found to be rounding is set to zero.
        """
        histories = self._histories

        def strength(i: int) -> UserNumber:
            return abs(rows[i][c]) / histories[i].largest

        candidates = [i for i in range(r, len(rows)) if rows[i][c]]
        if not candidates:
            return None
        best = max(candidates, key=strength)
        if self._is_clearly_safe(strength(best), c):
            return best

        one = rows[best][c] / rows[best][c]  # in the entries' own kind of number
        tolerance = ROUNDINGS_PER_STEP * len(rows) * _epsilon(one)  # 0 for Fractions
        sizes = self._cancelled_sizes(rows, r, c)
        for i in candidates:
            if abs(rows[i][c]) <= tolerance * sizes[i]:
                # Left there, it could be far stronger than the pivot, and spread to other columns.
                rows[i][c] -= rows[i][c]
        candidates = [i for i in candidates if rows[i][c]]
        if not candidates:
            return None
        return max(candidates, key=strength)

    def _is_clearly_safe(self, strength: UserNumber, c: int) -> bool:
        """Say whether a strength is within SAFE_SHRINKAGE of the most that column c began with."""
        magnified = strength * SAFE_SHRINKAGE
        if magnified > 1:  # no entry began with a strength above 1
            return True
        at_first = max(abs(row.original[c]) / row.largest for row in self._histories if row.largest)
        return bool(magnified > at_first)

    def _cancelled_sizes(self, rows: Rows, r: int, c: int) -> list[UserNumber]:
        """Return, for each row, the size of the terms that cancelled to leave its entry in c.

        Let a be the row as it began, and p(k) the column of pivot k. The entry is now

            a[c] - Σₖ a[p(k)]·rows[k][c],   over the r pivots so far.

        For each pivot row now has 1 in its own pivot's column and 0 in the others', so a[p(k)] is
        how much of row k has been taken away in all.

        Its rounding is proportional to the absolute values of those terms. Rounding also spreads
        from each pivot row to the rows from which a multiple of that pivot row was subtracted.
        Rescaling a row or a column rescales entry and size alike, so a matrix is never called
        singular for being tiny or badly scaled.
        """
        pivot_columns = [history.pivot_column for history in self._histories[:r]]
        sizes: list[UserNumber] = []
        for history in self._histories:
            a = history.original
            subtracted = sum(abs(a[p] * rows[k][c]) for k, p in enumerate(pivot_columns))
            own = abs(a[c]) + subtracted
            inherited = [abs(factor) * size for factor, size in zip(history.multipliers, sizes)]
            sizes.append(max([own] + inherited))
        return sizes


def _epsilon(one: UserNumber) -> UserNumber:
    """Return the gap between 1 and the next number of its kind, or 0 if that kind never rounds.

    4/3 has no finite decimal form, so for a Decimal 3·(4/3 - 1) misses 1 by just that gap.
    """
    if isinstance(one, float):
        return EPSILON
    third = one * 4 / 3 - one
    return abs(third * 3 - one)
