"""The correctly rounded solution of exact normal equations Aθ = b, by iterative refinement.

The residual r = b - Aθ can be computed exactly, and adding A⁻¹r to θ then removes all but a
sliver of its error, even though that inverse is only approximate.
"""

from __future__ import annotations

from ..arithmetic.integers import quotient, split, split_all, twos_in
from ..arithmetic.ratio import Ratio
from ..errors import OutOfRangeError, PrecisionError
from ..matrix.core import multiply_vector
from ..matrix.integer_ldl import IntegerInverse
from ..moments import mirrored
from ..runtime import FLOAT_BITS, MAX_EXPONENT, bit_length, dot
from .line import Line
from .sums import ROUNDING_SHIFT, rounding_products

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from . import Fit

# The inverse is first tried with this many bits, which is five of CPython's digits.
FIRST_BITS = 150
# It is kept if this many bits survive the ill-conditioning. Adding up to 500² roundings costs
# fewer than GUARD_BITS of those, and a pivot below that is a zero that has been rounded.
SOUND_BITS, GUARD_BITS = 90, 24
# A relative error of 2 to minus this power cannot show in a float.
NEGLIGIBLE_BITS = 64
# A value this many bits from a tie or from zero is taken to be one, even if that is not proved.
LAST_BIT = 4400
# Where the next float after the largest would be.
BEYOND = 1 << MAX_EXPONENT


class Refined:
    """The minimum for exact sums. Here the constant is a column like the rest, if there is one."""

    def __init__(self, fit: Fit) -> None:
        moments = fit.moments.reduced()
        ridge, up = split(fit.options.ridge)
        self._first = first = 0 if fit.options.fit_intercept else 1
        self._sums, self._over = moments.sums, moments.over() << up
        self._rows = rows = [[value << up for value in row[first:]] for row in self._sums[first:]]
        for j in range(1 - first, len(rows) - 1):  # ridge spares the intercept
            rows[j][j] += ridge * moments.over()
        *self._b, self._yy = rows.pop()
        for row in rows:
            row.pop()
        # Dividing row and column j by 2^halves[j] brings every entry to 1 or below.
        self._halves = [(bit_length(row[j]) + 1) // 2 for j, row in enumerate(rows)]

        # A column that carries no rounding may differ from the others in its very last digit.
        self._bits = FIRST_BITS
        for term, row, j in zip(fit.design.terms, self._sums[1:], range(1, len(self._sums))):
            if all(moments.whole[x] for x in term):
                length = bit_length(row[j]) - twos_in([row[j], row[0], self._sums[0][0]])
                self._bits = max(self._bits, FIRST_BITS + length)
        while True:
            try:
                self._invert(fit)
                break
            except PrecisionError:
                self._bits *= 2
        self.dropped = [j + first - 1 for j, d in enumerate(self._inverse.pivots) if not d]

    def _invert(self, fit: Fit) -> None:
        bits, halves, first = self._bits, self._halves, self._first
        rounding: list[tuple[int, int, int]] = []
        shares: list[int] = []  # what each column adds to the trace of the inverse

        def is_dependent(leftover: int, v: list[int]) -> bool:
            """Compare what a column leaves over with what rounding, combined as v is, would."""
            size, leftover = dot(v, v), leftover << 2 * bits
            noise = size << GUARD_BITS
            if leftover >> bits < size >> ROUNDING_SHIFT - FLOAT_BITS // 2:  # else it is far above
                if not rounding:
                    for i, j, product in rounding_products(fit, self._sums):
                        i, j = i + 1 - first, j + 1 - first
                        rounding.append((i, j, product << bits >> halves[i] + halves[j]))
                parts = [r * v[i] * v[j] for i, j, r in rounding if max(i, j) < len(v)]
                noise += sum(parts) >> ROUNDING_SHIFT
            if leftover <= noise and not fit.options.ridge:  # ridge tells any columns apart
                return True
            if leftover <= size << SOUND_BITS:
                raise PrecisionError
            shares.append((size << bits) // leftover + 1)
            return False

        lower = [
            [value << bits >> a + b for value, b in zip(row[: i + 1], halves)]
            for i, (row, a) in enumerate(zip(self._rows, halves))
        ]
        self._inverse = IntegerInverse(lower, bits, is_dependent)
        # The true inverse stretches no vector by more than its trace, or by twice the trace of
        # this one. A vector is at most n times as long as its largest entry.
        self._stretch = bit_length(2 * len(lower) * sum(shares))

    def _steps(self) -> Iterator[tuple[list[int], int, list[int], int]]:
        """Yield ever better θ: its numerators, their shift, their residual, and a size s.

        No entry of the scaled residual reaches 2ˢ, so numerator j is off by less than
        2^(s + stretch - halves[j]).
        """
        bits, halves, inverse = self._bits, self._halves, self._inverse
        theta, shift, residual, top = [0] * len(halves), 0, self._b, max(halves)
        while True:
            kept = [d and r for r, d in zip(residual, inverse.pivots)]
            size = max([bit_length(r) - h if r else -LAST_BIT - top for r, h in zip(kept, halves)])
            yield theta, shift, residual, size
            gain = max(bits + top - size, 0)  # enough to hold the correction's leading bits
            scaled = [r << gain >> top + h for r, h in zip(kept, halves)]
            step = [c << top - h for c, h in zip(inverse.times(scaled), halves)]
            theta, shift = [(t << gain) + c for t, c in zip(theta, step)], shift + gain
            moved = multiply_vector(self._rows, step)
            residual = [(r << gain) - m for r, m in zip(residual, moved)]

    def _gap(self) -> int:
        """Return a g for which every result is a fraction whose denominator is below 2ᵍ.

        By Cramer's rule that is the determinant, which is at most the product of the diagonal.
        """
        rows = enumerate(zip(self._rows, self._b))
        lengths = [bit_length(a[j]) - twos_in(a + [b]) for j, (a, b) in rows if a[j]]
        return min(sum(lengths), LAST_BIT)

    def line(self) -> Line:
        """Return a line whose coefficients round to the same floats as the true solution's."""
        weight, total, gap = self._sums[0][0], self._sums[0][-1], 0
        # Terms may cancel in a prediction, so each must be good to a sliver of y's spread too.
        spread = bit_length((weight * self._sums[-1][-1] - total * total) // weight) // 2
        steps = self._steps()
        next(steps)
        while True:
            theta, shift, _, size = next(steps)
            reach, d, settled = size + self._stretch, 1 << shift, []
            if reach - shift > spread - NEGLIGIBLE_BITS:
                continue
            for j, (n, h) in enumerate(zip(theta, self._halves)):
                bound = 1 << max(reach - h, 0) if self._inverse.pivots[j] else 0
                low, high = _nearest(n - bound, d), _nearest(n + bound, d)
                if low != high:
                    # The interval holds zero, or the tie m/2ᵏ between two floats. If it is too
                    # narrow for any other result, that is the answer, and a tie rounds to even.
                    gap, m, k = gap or self._gap(), 0, 0
                    if bound < abs(n):
                        (a, b), k = split_all([low, high])
                        m, k = a + b, k + 1
                    if bound << gap + k + 1 >= d:
                        break
                    n = m << shift >> k
                settled.append(n if abs(n) > bound else 0)
            else:
                return Line([0] * self._first + settled, d)

    def residual_squares(self) -> Ratio:
        """Return the least possible RSS. That of any θ exceeds it by rᵀA⁻¹r."""
        gap, steps = self._gap(), self._steps()
        while True:
            theta, shift, r, size = next(steps)
            squares = ((self._yy << shift) - dot(theta, self._b) << shift) - dot(theta, r)
            if squares << gap < 1 << 2 * shift:
                return Ratio(0)
            if 2 * size + self._stretch + NEGLIGIBLE_BITS < bit_length(squares):
                return Ratio(squares, self._over << 2 * shift)

    def diagonal(self) -> list[Ratio]:
        """Return the diagonal of `inverse`."""
        pairs = zip(self._inverse.diagonal(), self._halves)
        entries = [Ratio(c * self._over, 1 << self._bits + 2 * h) for c, h in pairs]
        return [Ratio(0)] * self._first + entries

    def inverse(self) -> tuple[list[list[int]], Ratio]:
        """Return (XᵀX)⁻¹, with the constant first, as integers and their common factor."""
        top, pad = max(self._halves), [0] * self._first
        ups = [top - h for h in self._halves]
        scaled = mirrored(self._inverse.lower_triangle())
        rows = [pad + [c << a + b for c, b in zip(row, ups)] for row, a in zip(scaled, ups)]
        factor = Ratio(self._over, 1 << self._bits + 2 * top)
        return [[0] * len(rows[0])] * self._first + rows, factor


def _nearest(n: int, d: int) -> float:
    try:
        return quotient(n, d)
    except OutOfRangeError:  # a later, narrower interval may be back in range
        return BEYOND if n > 0 else -BEYOND
