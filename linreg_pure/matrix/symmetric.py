"""Inverting XᵀX in long integers, for when floats are too short. This is not for a first reading.

It is the elimination of `solvers/normal_equation`, but each row waits until its turn comes, and
then takes all its subtractions at once as dot products, which Python does quickly.
"""

from __future__ import annotations

from ..runtime import dot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class Inverse:
    """A⁻¹, from the lower triangle of a positive semidefinite A. Every number is over 2^bits.

    Elimination finds A = LDLᵀ with D diagonal, and so A⁻¹ = VᵀD⁻¹V, where V = L⁻¹. Row j of V is
    column j less its regression on the earlier columns, and Dⱼ is the square of what that leaves.
    `is_dependent` is shown both, and if it says yes, column j gets zeros in the inverse.

    Each entry is rounded once, so if no entry of A exceeds 1, LDLᵀ is within n/2^bits of it.

    >>> Inverse([[8], [4, 4]], 4, lambda leftover, v: False).lower()  # of [[1/2, 1/4], [1/4, 1/4]]
    [[64], [-64, 128]]
    """

    def __init__(
        self, lower: list[list[int]], bits: int, is_dependent: Callable[[int, list[int]], bool]
    ) -> None:
        multipliers: list[list[int]] = []  # the rows of L, to the left of its diagonal
        rows: list[list[int]] = []  # those of V, up to its diagonal
        columns: list[list[int]] = []  # and its columns, from the diagonal down
        pivots: list[int] = []  # D, with 0 for a dependent column
        self._bits, self.rows, self._columns, self.pivots = bits, rows, columns, pivots
        for row in lower:
            reduced: list[int] = []
            for value, earlier in zip(row, multipliers):
                reduced.append(value - (dot(reduced, earlier) >> bits))
            own = self._divided(reduced)
            leftover = row[-1] - (dot(reduced, own) >> bits)
            v = [-dot(own[k:], column) >> bits for k, column in enumerate(columns)] + [1 << bits]
            columns.append([])
            for column, value in zip(columns, v):
                column.append(value)
            multipliers.append(own)
            rows.append(v)
            pivots.append(0 if is_dependent(leftover, v) else leftover)

    def times(self, x: list[int]) -> list[int]:
        """Return A⁻¹x."""
        bits = self._bits
        y = self._divided([dot(row, x[: len(row)]) >> bits for row in self.rows])
        return [dot(column, y[k:]) >> bits for k, column in enumerate(self._columns)]

    def lower(self, diagonal_only: bool = False) -> list[list[int]]:
        """Return the lower triangle of A⁻¹, or only the last entry of each of its rows."""
        result, columns = [], self._columns
        for i, column in enumerate(columns):
            scaled, places = self._divided(column, i), range(i * diagonal_only, i + 1)
            result.append([dot(scaled, columns[k][i - k :]) >> self._bits for k in places])
        return result

    def _divided(self, values: list[int], first: int = 0) -> list[int]:
        bits = self._bits
        return [d and (value << bits) // d for value, d in zip(values, self.pivots[first:])]
