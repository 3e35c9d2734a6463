"""From the moments to a standardised `Problem`, and from slopes back to a whole `Line`.

Everything here is done in integers, so centring cancels no digits and no square overflows.
"""

from ..arithmetic.fixed import Fixed
from ..arithmetic.integers import quotient, root, split
from ..runtime import FLOAT_BITS, bit_length, dot
from ..solvers.problem import Problem
from .line import Line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..runtime import Number
    from . import Fit

# A float in the data is trusted to this many epsilons: 1e-14, which allows for a few operations
# on it, or for a spreadsheet's 15 digits. An int is trusted entirely.
DATA_ROUNDING = 45
# `Fixed` gets this many bits beyond the length of the sums, which is nearly always enough.
SPARE_BITS = 256
# A pivot in the last bits of the arithmetic is a zero that has been rounded.
FIXED_GUARD_BITS, FLOAT_GUARD_BITS = 100, 8
# Bits added to the sums, so that their integer square roots keep a float's precision.
PADDING = 64


class Equations:
    """The normal equations of the centred columns, with y as a last row and column.

    With W the total weight, matrix[i][j] = W·Σw·zᵢzⱼ - Σw·zᵢ·Σw·zⱼ, which is W² times their
    covariance, and scales[j] = √matrix[j][j] is W times the sd. Without an intercept nothing is
    centred: the `totals` count as zero.
    """

    def __init__(self, fit: "Fit") -> None:
        moments, options = fit.moments, fit.options
        self.moments, self.terms = moments, fit.design.terms
        ridge, ridge_shift = split(options.ridge)
        up = self.up = max(PADDING, ridge_shift - moments.exponent)
        self.exponent = moments.exponent + up
        weight = self.weight = moments.sums[0][0] << up
        totals = [total << up if options.fit_intercept else 0 for total in moments.sums[0][1:]]
        self.totals = totals
        self.matrix = [
            [(weight * value << up) - a * b for value, b in zip(row[1:], totals)]
            for row, a in zip(moments.sums[1:], totals)
        ]
        # Ridge adds its strength to the diagonal of XᵀX. Centring has spared the intercept.
        self.penalty = weight * ridge << (self.exponent - ridge_shift)
        self.p = len(totals) - 1
        for j in range(self.p):
            self.matrix[j][j] += self.penalty
        # A constant column has no spread to scale by, so its size stands in.
        self.scales = [
            root(max(row[j], 0) or self.uncentred(j, j)) or 1 for j, row in enumerate(self.matrix)
        ]

    def uncentred(self, i: int, j: int) -> int:
        """Return what matrix[i][j] would be without centring or ridge."""
        return self.weight * self.moments.sums[i + 1][j + 1] << self.up

    def bits(self) -> int:
        """Return a precision at which to try solving these equations in `Fixed`."""
        largest = max([row[j] for j, row in enumerate(self.moments.sums)])
        return SPARE_BITS + bit_length(largest) + self.up - PADDING

    def problem(self, bits: "int | None" = None) -> Problem:
        """Return the standardised problem in floats, or in `Fixed` numbers of so many bits."""

        def fixed(n: int, d: int) -> "Number":
            return Fixed((n << precision) // d, precision)

        precision, divide = bits or FLOAT_BITS, fixed if bits else quotient
        guard = FIXED_GUARD_BITS if bits else FLOAT_GUARD_BITS
        scales, terms = self.scales, self.terms
        rows = [
            [divide(value, a * b) for value, b in zip(row, scales)]
            for row, a in zip(self.matrix, scales)
        ]

        floor = divide(1, 1 << (precision - guard))
        rounding = [[(i, floor)] for i in range(self.p)]
        sharing: dict[int, list[int]] = {}  # for each column of floats, the terms that hold it
        for i, term in enumerate([] if self.penalty else terms):  # ridge tells any columns apart
            for x in set(term):
                if not self.moments.whole[x]:
                    sharing.setdefault(x, []).append(i)
        # An error of δ·x in x is one of a·δ·xᵃ in xᵃ. So the errors in xᵃ and xᵇ have products
        # that sum to a·b·δ²·Σxᵃxᵇ. Here δ = DATA_ROUNDING·ε, and the shift divides by 1/ε².
        for x, places in sharing.items():
            for i in places:
                for j in places:
                    size = DATA_ROUNDING**2 * terms[i].count(x) * terms[j].count(x)
                    over = scales[i] * scales[j] << 2 * FLOAT_BITS - 2
                    rounding[i].append((j, divide(size * self.uncentred(i, j), over)))
        xty = rows.pop()
        return Problem([row[:-1] for row in rows], xty[:-1], xty[-1], rounding, divide(1, 1))

    def line(self, slopes: "list[int]", shift: int) -> Line:
        """Return the line with these slopes, each over 2^shift, that passes through the means."""
        intercept = (self.totals[-1] << shift) - dot(self.totals[:-1], slopes)
        return Line([intercept] + [self.weight * b for b in slopes], self.weight << shift)

    def unstandardised(self, theta: "list[float]", miss: float = 0.0) -> Line:
        """Return the line for standardised slopes, passing `miss` sds above the means."""
        sy, parts = self.scales[-1], [split(t) for t in theta + [miss]]
        shift = max([s + bit_length(d) for (_, s), d in zip(parts, self.scales)])
        *scaled, lift = [n * sy << (shift - s) for n, s in parts]
        line = self.line([n // d for n, d in zip(scaled, self.scales)], shift)
        line.numerators[0] += lift
        return line

    def inverse(self, standardised: "list[list[Number]]") -> "tuple[list[list[int]], int]":
        """Return the inverse of `matrix` (less y) as integers and a shift, from a solver's."""
        first = standardised[0][0]
        bits = first.bits if isinstance(first, Fixed) else 2 * FLOAT_BITS
        extra = 2 * bit_length(max(self.scales[:-1]))

        def raw(value: "Number") -> int:
            n, shift = (value.raw, bits) if isinstance(value, Fixed) else split(value)
            return n << (bits + extra) >> shift

        return [
            [raw(value) // (a * b) for value, b in zip(row, self.scales)]
            for row, a in zip(standardised, self.scales)
        ], bits + extra
