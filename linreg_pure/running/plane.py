"""Centred sums that are updated one sample at a time, by Welford's method.

A sample that lies d from the means adds d·dᵀ·W/(W + 1) to the sums. Nothing large is subtracted,
and the means are kept as offsets from a sample, so that integer timestamps keep their digits.
"""

from __future__ import annotations

from ..matrix.elimination import eliminate
from ..runtime import EPSILON, INFINITY
from .line import FAINT, STILL

# A column is dependent if the earlier ones leave less than this share of it, which is rounding.
DEPENDENT = 500 * EPSILON


def _place(i: int, j: int) -> int:
    """Return where entry (i, j) of a symmetric matrix is, in its lower triangle."""
    return i * (i + 1) // 2 + j if j <= i else _place(j, i)


class Plane:
    """The origin is the latest sample. `sums` is the lower triangle, row by row, with y last."""

    is_line = False

    def __init__(self, width: int) -> None:
        size = width + 1
        self.width, self.weight = width, 0.0
        self.origin, self.mean, self.wear = [0.0] * size, [0.0] * size, [0.0] * size
        self._pairs = [(i, j) for i in range(size) for j in range(i + 1)]
        self._diagonal = [_place(i, i) for i in range(size)]
        self._places = [[_place(i, j) for j in range(size)] for i in range(width)]
        self.sums = [0.0] * len(self._pairs)

    def _gaps(self, z: list[float]) -> list[float]:
        return [v - at - m for v, at, m in zip(z, self.origin if self.weight else z, self.mean)]

    def add(self, x: list[float], y: float, keep: float) -> None:
        """Multiply the weights by `keep`, and add a sample; or raise OverflowError."""
        z, weight = x + [y], self.weight * keep
        d, share = self._gaps(z), weight / (weight + 1)
        sums = [s * keep + share * d[i] * d[j] for s, (i, j) in zip(self.sums, self._pairs)]
        if not sum(sums) < INFINITY:
            raise OverflowError
        self.origin, self.weight, self.sums = z, weight + 1, sums
        self.mean = [-share * v for v in d]

    def remove(self, x: list[float], y: float, limit: int) -> bool:
        """Take a sample out, and say whether the sums are now worn."""
        d, weight = self._gaps(x + [y]), self.weight - 1
        share = self.weight / weight
        self.wear = [wear + self.sums[k] for wear, k in zip(self.wear, self._diagonal)]
        self.sums = [s - share * d[i] * d[j] for s, (i, j) in zip(self.sums, self._pairs)]
        self.weight, self.mean = weight, [m - v / weight for m, v in zip(self.mean, d)]
        return self.is_worn(limit)

    def is_worn(self, limit: int) -> bool:
        """Say whether the sums that have been rounded add up to `limit` times the present ones."""
        return any([wear / limit > self.sums[k] for wear, k in zip(self.wear, self._diagonal)])  # noqa: C419

    def slopes(self) -> list[float] | None:
        """Reduce [XᵀX | Xᵀy] to [I | θ], or return None if a pivot is only rounding."""
        sums = self.sums
        rows = [[sums[k] for k in places] for places in self._places]
        for j, x in zip(range(self.width), self.origin):
            rounding = STILL * x if type(x) is float else 0
            noise = DEPENDENT * sums[self._diagonal[j]] + self.weight * rounding * rounding
            if rows[j][j] <= noise + FAINT:
                return None
            eliminate(rows, j, j)
        return [row[-1] for row in rows]

    def state(self) -> tuple[list[float], list[float], list[float]]:
        """Return the origin, the means as offsets from it, and the sums with y."""
        return self.origin, self.mean, self.sums[-1 - self.width :]


class Lasting(Plane):
    """For sums that never forget, to which a sample soon adds less than a float's last bit.

    The origin is the first sample, and each addition's rounding is carried into the next (Kahan).
    """

    def __init__(self, width: int) -> None:
        super().__init__(width)
        self.weight = 0  # an int, since a float stops counting
        self._lost = [0.0] * (len(self.sums) + width + 1)

    def add(self, x: list[float], y: float, keep: float) -> None:
        """Add a sample, or raise OverflowError."""
        z, n = x + [y], self.weight + 1
        d, share = self._gaps(z), self.weight / n
        steps = [share * d[i] * d[j] for i, j in self._pairs] + [v / n for v in d]
        old = self.sums + self.mean
        steps = [step - lost for step, lost in zip(steps, self._lost)]
        new = [total + step for total, step in zip(old, steps)]
        if not sum(new) < INFINITY:
            raise OverflowError
        self._lost = [a - b - step for a, b, step in zip(new, old, steps)]
        self.origin = self.origin if self.weight else z
        self.weight, self.sums, self.mean = n, new[: len(self.sums)], new[len(self.sums) :]
