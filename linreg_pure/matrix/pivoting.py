"""Choosing pivots, and telling a small pivot from a zero that has been rounded.

Dividing by a small pivot magnifies rounding, and dividing by rounding alone gives nonsense. So
the pivot is the strongest entry of its column that is more than rounding. An entry's strength is
its absolute value over the largest absolute value that its row began with (scaled pivoting).
"""

from __future__ import annotations

from ..runtime import epsilon

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .core import UserNumber

# A pivot needs no closer look unless it is this many times weaker than its column was at first.
# Rounding alone would leave it far weaker: some 10 million times, even in 32-bit floats.
SAFE_SHRINKAGE = 10_000
# A step of elimination rounds an entry twice: in a product, and in a difference.
ROUNDINGS_PER_STEP = 2


class _RowHistory:
    """A row as it began, and what the elimination has done with it since."""

    def __init__(self, original: list[UserNumber]) -> None:
        self.original = original
        self.largest = max(map(abs, original))
        self.multipliers: list[UserNumber] = []  # the row has lost multipliers[k] × pivot row k
        self.pivot_column = 0  # set when the row becomes a pivot row


class PivotChooser:
    """A record of an elimination of `rows`, from which each next pivot is chosen."""

    def __init__(self, rows: list[list[UserNumber]], width: int) -> None:
        self._rows = rows
        self._histories = [_RowHistory(row[:width]) for row in rows]

    def choose(self, r: int, c: int) -> int | None:
        """Return the row, from r down, that has the pivot of column c, or None if no row has.

        The caller must then swap that row with row r and eliminate column c, as is recorded here.
        """
        best = self._strongest_row(r, c)
        if best is None:
            return None
        rows = self._rows
        histories = self._histories
        pivot = rows[best][c]
        for i in range(r, len(rows)):
            if i != best:
                histories[i].multipliers.append(rows[i][c] / pivot)
        histories[r], histories[best] = histories[best], histories[r]
        histories[r].pivot_column = c
        return best

    def _strongest_row(self, r: int, c: int) -> int | None:
        """Return the row, from r down, with the strongest entry in column c that is no rounding."""
        rows = self._rows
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
        tolerance = ROUNDINGS_PER_STEP * len(rows) * epsilon(one)  # 0 for Fractions
        sizes = self._cancelled_sizes(r, c)
        candidates = [i for i in candidates if abs(rows[i][c]) > tolerance * sizes[i]]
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

    def _cancelled_sizes(self, r: int, c: int) -> list[UserNumber]:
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
        rows = self._rows
        pivot_columns = [history.pivot_column for history in self._histories[:r]]
        sizes: list[UserNumber] = []
        for history in self._histories:
            a = history.original
            subtracted = sum(abs(a[p] * rows[k][c]) for k, p in enumerate(pivot_columns))
            own = abs(a[c]) + subtracted
            inherited = [abs(factor) * size for factor, size in zip(history.multipliers, sizes)]
            sizes.append(max([own] + inherited))
        return sizes
