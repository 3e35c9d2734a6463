"""An exact fraction that is light enough for a board, which has no `fractions`."""

from __future__ import annotations

from ..runtime import FLOAT_BITS, bit_length
from .integers import quotient, root, split


class Ratio:
    """The number n / d, for d > 0. It is never reduced, so it suits a short formula, not a loop.

    >>> float(1 - Ratio(1, 3) / 2), Ratio(10**400, 4).sqrt()
    (0.8333333333333334, 5e+199)
    """

    def __init__(self, n: int, d: int = 1) -> None:
        self.n, self.d = (n, d) if d > 0 else (-n, -d)

    def __add__(self, other: Ratio | float) -> Ratio:
        n, d = _parts(other)
        return Ratio(self.n * d + n * self.d, self.d * d)

    def __sub__(self, other: Ratio | float) -> Ratio:
        return self + other * -1

    def __rsub__(self, other: int) -> Ratio:
        return self * -1 + other

    def __mul__(self, other: Ratio | float) -> Ratio:
        n, d = _parts(other)
        return Ratio(self.n * n, self.d * d)

    def __truediv__(self, other: Ratio | float) -> Ratio:
        n, d = _parts(other)
        return Ratio(self.n * d, self.d * n)

    def __le__(self, other: Ratio | float) -> bool:
        n, d = _parts(other)
        return self.n * d <= n * self.d

    def __bool__(self) -> bool:
        return self.n != 0

    def __float__(self) -> float:
        return quotient(self.n, self.d)

    def sqrt(self) -> float:
        """Return the square root. A variance can be out of a float's range where this is not."""
        shift = max((bit_length(self.d) - bit_length(self.n)) // 2 + FLOAT_BITS + 2, 0)
        return quotient(root((self.n << 2 * shift) // self.d), 1 << shift)


def _parts(number: Ratio | float) -> tuple[int, int]:
    if isinstance(number, Ratio):
        return number.n, number.d
    n, shift = split(number)
    return n, 1 << shift
