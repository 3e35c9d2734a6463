"""Choosing pivots, and telling a small one from a zero that has been rounded."""

from __future__ import annotations

from ..runtime import epsilon

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..runtime import Number, Rows

# With each row scaled to 1, a pivot above 1/10,000 of its column's original size is not rounding.
SAFE_SHRINKAGE = 10_000


class _Origin:
    """A row as it began, and the multiple of each pivot row that has been taken from it."""

    def __init__(self, values: list[Number]) -> None:
        self.values = values
        self.largest = max(map(abs, values))
        self.multipliers: list[Number] = []
        self.pivot_column = 0


class PivotChooser:
    """Watches an elimination of these rows, so as to know how much rounding each entry holds."""

    def __init__(self, rows: Rows, width: int) -> None:
        self._rows = rows
        self._origins = [_Origin(row[:width]) for row in rows]

    def choose(self, r: int, c: int) -> int | None:
        """Return the row to swap with row r and eliminate column c by, or None if none will do."""
        rows, origins, best = self._rows, self._origins, self._strongest(r, c)
        if best is not None:
            for i in range(r, len(rows)):
                origins[i].multipliers += [rows[i][c] / rows[best][c]] if i != best else []
            origins[r], origins[best] = origins[best], origins[r]
            origins[r].pivot_column = c
        return best

    def _strongest(self, r: int, c: int) -> int | None:
        """Return the row, from r down, whose entry in column c is largest for that row's size.

        Dividing by a small pivot magnifies rounding; dividing by rounding alone gives nonsense.
        """
        rows, origins = self._rows, self._origins

        def strength(i: int) -> Number:
            return abs(rows[i][c]) / origins[i].largest

        candidates = [i for i in range(r, len(rows)) if rows[i][c]]
        if not candidates:
            return None
        best = max(candidates, key=strength)
        safe = strength(best) * SAFE_SHRINKAGE  # the original size is at most 1, so try that first
        if safe > 1 or safe > max(abs(o.values[c]) / o.largest for o in origins if o.largest):
            return best
        tolerance = 2 * len(rows) * epsilon(rows[best][c] / rows[best][c])  # 0 for Fractions
        sizes = self._cancelled(r, c)
        candidates = [i for i in candidates if abs(rows[i][c]) > tolerance * sizes[i]]
        return max(candidates, key=strength) if candidates else None

    def _cancelled(self, r: int, c: int) -> list[Number]:
        """Return, for each row, the size of the terms that cancelled to leave its entry in c.

        The entry is what remains of the original column after taking away rows[k][c] times each
        earlier pivot column. Rounding is proportional to those terms, and spreads from a pivot
        row to the rows it was subtracted from. Rescaling a row or a column rescales entry and
        size alike, so a matrix is never called singular for being tiny or badly scaled.
        """
        rows, origins = self._rows, self._origins
        sizes: list[Number] = []
        for origin in origins:
            a = origin.values
            own = abs(a[c]) + sum(abs(a[origins[k].pivot_column] * rows[k][c]) for k in range(r))
            sizes.append(max([own] + [abs(m) * size for m, size in zip(origin.multipliers, sizes)]))
        return sizes
