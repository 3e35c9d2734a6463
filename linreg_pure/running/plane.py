"""Running sums for several features. `sums` has the method, and defines the terms."""

from __future__ import annotations

from ..matrix.elimination import eliminate
from ..runtime import EPSILON, INFINITY
from .sums import FAINTEST_SQUARES, ROUNDING_SHARE, RunningSums

# A column is dependent if the earlier columns leave less than this share of its sum of squares
# unexplained. Rounding in the running sums can leave that much by itself.
DEPENDENT_SHARE = 500 * EPSILON


def _place(i: int, j: int) -> int:
    """Return the position of entry (i, j) in a symmetric matrix's lower triangle, read by rows."""
    if j > i:
        i, j = j, i
    entries_in_earlier_rows = i * (i + 1) // 2
    return entries_in_earlier_rows + j


class PlaneSums(RunningSums):
    """The sums for `width` features, from which samples can fade or be removed.

    The origin is the latest sample. S is symmetric, so only its lower triangle is kept.
    """

    _FORMAT_2_NAMES = {
        "origin": "_origin",
        "mean": "_offsets",
        "wear": "_wear",
        "sums": "_triangle",
        "_lost": "_excesses",
    }

    def __init__(self, width: int) -> None:
        size = width + 1  # y is the last column
        self.width = width
        self.weight = 0.0
        self._origin = [0.0] * size
        self._offsets = [0.0] * size  # z̄ less the origin
        self._wear = [0.0] * size
        self._pairs = [(i, j) for i in range(size) for j in range(i + 1)]
        self._triangle = [0.0] * len(self._pairs)  # Sᵢⱼ for each (i, j) of `_pairs`
        # These two hold indices into the triangle: of the diagonal of S, and of [XᵀX | Xᵀy] by
        # rows.
        self._diagonal = [_place(i, i) for i in range(size)]
        self._places = [[_place(i, j) for j in range(size)] for i in range(width)]

    def _deviations(self, z: list[float]) -> list[float]:
        """Return d = z - z̄. The first sample is its own mean."""
        origin = self._origin if self.weight else z
        return [value - start - offset for value, start, offset in zip(z, origin, self._offsets)]

    def add(self, x: list[float], y: float, keep: float) -> None:  # type: ignore[override]
        """Multiply the weights by `keep`, and add d·dᵀ·W/(W + 1); or raise OverflowError."""
        z = x + [y]
        d = self._deviations(z)
        weight = self.weight * keep
        share = weight / (weight + 1)
        entries = zip(self._triangle, self._pairs)
        triangle = [total * keep + share * d[i] * d[j] for total, (i, j) in entries]
        if not sum(triangle) < INFINITY:  # nan fails this test too
            raise OverflowError

        self._triangle = triangle
        self.weight = weight + 1
        self._origin = z
        self._offsets = [-share * deviation for deviation in d]

    def remove(self, x: list[float], y: float) -> None:  # type: ignore[override]
        """Subtract d·dᵀ·W/(W - 1)."""
        d = self._deviations(x + [y])
        weight = self.weight - 1
        factor = self.weight / weight
        self._wear = [wear + self._triangle[k] for wear, k in zip(self._wear, self._diagonal)]
        entries = zip(self._triangle, self._pairs)
        self._triangle = [total - factor * d[i] * d[j] for total, (i, j) in entries]
        self.weight = weight
        self._offsets = [offset - deviation / weight for offset, deviation in zip(self._offsets, d)]

    def is_worn(self, limit: int) -> bool:
        for wear, k in zip(self._wear, self._diagonal):
            if wear / limit > self._triangle[k]:
                return True
        return False

    def slopes(self) -> list[float] | None:
        """Reduce the centred [XᵀX | Xᵀy] to [I | θ], or return None if a pivot is only rounding."""
        triangle = self._triangle
        rows = [[triangle[k] for k in places] for places in self._places]
        for j in range(self.width):
            x = self._origin[j]
            rounding = ROUNDING_SHARE * x if type(x) is float else 0  # an int is exact
            noise_of_sums = DEPENDENT_SHARE * triangle[self._diagonal[j]]
            noise_of_samples = self.weight * rounding * rounding
            if rows[j][j] <= noise_of_sums + noise_of_samples + FAINTEST_SQUARES:
                return None
            eliminate(rows, j, j)
        return [row[-1] for row in rows]

    def origin(self) -> list[float]:
        return self._origin

    def mean_offsets(self) -> list[float]:
        return self._offsets

    def products_with_y(self) -> list[float]:
        return self._triangle[-(self.width + 1) :]


class CompensatedPlaneSums(PlaneSums):
    """The sums for `width` features of all the samples so far.

    Each sum's rounding error is carried into its next addition.

    The origin is the first sample. `line.CompensatedLineSums` explains the excesses.
    """

    def __init__(self, width: int) -> None:
        super().__init__(width)
        self.weight = 0  # an int, since adding 1 to a large float does nothing
        self._excesses = [0.0] * len(self._triangle + self._offsets)

    def add(self, x: list[float], y: float, keep: float) -> None:  # type: ignore[override]
        """Add d·dᵀ·W/(W + 1), or raise OverflowError. Nothing fades here, so `keep` is always 1."""
        z = x + [y]
        d = self._deviations(z)
        count = self.weight + 1
        share = self.weight / count

        # The triangle and the offsets are summed alike, so they go through as one list.
        old = self._triangle + self._offsets
        terms = [share * d[i] * d[j] for i, j in self._pairs]
        terms += [deviation / count for deviation in d]
        steps = [term - excess for term, excess in zip(terms, self._excesses)]
        new = [total + step for total, step in zip(old, steps)]
        if not sum(new) < INFINITY:  # nan fails this test too
            raise OverflowError

        self._excesses = [(after - before) - step for after, before, step in zip(new, old, steps)]
        triangle_size = len(self._triangle)
        self._triangle = new[:triangle_size]
        self._offsets = new[triangle_size:]
        if not self.weight:
            self._origin = z
        self.weight = count


# Pickles in this library's saved format 2 ask for the classes by these names.
Plane = PlaneSums
Lasting = CompensatedPlaneSums
