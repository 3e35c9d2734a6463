"""Inverting XᵀX in long integers, for when floats are too short. This is not for a first reading.

The method is the elimination of `solvers.normal_equation`, but each row waits until its turn
comes, and then takes all its subtractions at once as dot products, which Python does quickly.

The numbers are in fixed point: the integer n stands for n / 2^bits. So a product is shifted right
by `bits`, and a dividend is shifted left by `bits`.
"""

from __future__ import annotations

from . import dot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class IntegerInverse:
    """The inverse of a positive semidefinite n × n matrix A, which is given by its lower triangle.

    Elimination finds A = LDLᵀ, where D is diagonal and L is lower triangular with ones on its
    diagonal. With V = L⁻¹, the inverse is A⁻¹ = VᵀD⁻¹V.

    If A = XᵀX, row j of V holds the weights that turn the columns of X into column j less its
    regression on the earlier columns. The pivot Dⱼ is the sum of squares of that residual. Where
    `is_dependent(Dⱼ, row j of V)` is true, row and column j of the inverse are zeros.

    Each entry is rounded once, so if no entry of A exceeds 1, LDLᵀ is within n/2^bits of A.
    Here A is [[1/2, 1/4], [1/4, 1/4]] and A⁻¹ is [[4, -4], [-4, 8]], both in sixteenths:

    >>> inverse = IntegerInverse([[8], [4, 4]], 4, lambda pivot, weights: False)
    >>> inverse.lower_triangle()
    [[64], [-64, 128]]
    >>> inverse.diagonal()
    [64, 128]
    """

    def __init__(
        self, lower: list[list[int]], bits: int, is_dependent: Callable[[int, list[int]], bool]
    ) -> None:
        self._bits = bits
        self.rows: list[list[int]] = []  # the rows of V, each up to the diagonal
        self._columns: list[list[int]] = []  # the columns of V, each from the diagonal down
        self.pivots: list[int] = []  # the diagonal of D, with 0 for a dependent column

        l_rows: list[list[int]] = []  # the rows of L, each stopping short of the diagonal
        for a_row in lower:
            # In row j, (LD)ⱼₖ = Aⱼₖ - Σᵢ (LD)ⱼᵢ·Lₖᵢ over i < k. For k = j, that is the pivot.
            ld_row: list[int] = []
            for entry, earlier_l_row in zip(a_row, l_rows):
                ld_row.append(entry - (dot(ld_row, earlier_l_row) >> bits))
            l_row = self._divided_by_pivots(ld_row)
            l_rows.append(l_row)
            pivot = a_row[-1] - (dot(ld_row, l_row) >> bits)

            v_row = self._extend_v(l_row)
            self.pivots.append(0 if is_dependent(pivot, v_row) else pivot)

    def _extend_v(self, l_row: list[int]) -> list[int]:
        """Add row j to V, and return that row. As LV = I, Vⱼₖ = -Σᵢ Lⱼᵢ·Vᵢₖ over k ≤ i < j."""
        bits = self._bits
        columns = self._columns
        v_row = [(-dot(l_row[k:], column)) >> bits for k, column in enumerate(columns)]
        v_row.append(1 << bits)  # Vⱼⱼ = 1
        self.rows.append(v_row)
        columns.append([])
        for column, entry in zip(columns, v_row):
            column.append(entry)
        return v_row

    def times(self, x: list[int]) -> list[int]:
        """Return A⁻¹x = Vᵀ(D⁻¹(Vx))."""
        bits = self._bits
        vx = [dot(row, x[: len(row)]) >> bits for row in self.rows]
        scaled = self._divided_by_pivots(vx)
        return [dot(column, scaled[k:]) >> bits for k, column in enumerate(self._columns)]

    def lower_triangle(self) -> list[list[int]]:
        """Return the lower triangle of A⁻¹, whose entry (i, k) is Σⱼ Vⱼᵢ·Vⱼₖ / Dⱼ over j ≥ i."""
        bits = self._bits
        columns = self._columns
        triangle = []
        for i, column in enumerate(columns):
            scaled = self._divided_by_pivots(column, i)
            triangle.append([dot(scaled, columns[k][i - k :]) >> bits for k in range(i + 1)])
        return triangle

    def diagonal(self) -> list[int]:
        """Return the diagonal of A⁻¹, whose entry i is Σⱼ Vⱼᵢ² / Dⱼ over j ≥ i."""
        entries = []
        for i, column in enumerate(self._columns):
            scaled = self._divided_by_pivots(column, i)
            entries.append(dot(scaled, column) >> self._bits)
        return entries

    def _divided_by_pivots(self, values: list[int], first: int = 0) -> list[int]:
        """Return values[k] / pivots[first + k] for each k, or 0 where that pivot is 0."""
        bits = self._bits
        pairs = zip(values, self.pivots[first:])
        return [(value << bits) // pivot if pivot else 0 for value, pivot in pairs]
