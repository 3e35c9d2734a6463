"""From the equations to a `Problem` in floats, and from its slopes back to the caller's units."""

from __future__ import annotations

from ..arithmetic.integers import quotient, root, split_all
from ..moments import mirrored
from ..runtime import FLOAT_BITS, bit_length
from ..solvers.problem import Problem
from .equations import Equations
from .sums import ROUNDING_SHIFT, rounding_products

TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import Fit
    from .line import Line

# Bits added to the sums, so that their integer square roots keep a float's precision.
PADDING = 64
# A pivot in the last 8 bits of a float is a zero that has been rounded.
FLOOR = 2.0 ** (8 - FLOAT_BITS)


class Standardised(Equations):
    """The equations with each column's scale: W times its sd, or `by_size` its root mean square."""

    def __init__(self, fit: Fit, by_size: bool = False) -> None:
        super().__init__(fit, PADDING)
        sums = self.moments.sums
        scales: list[int] = []
        self.scales = scales
        for j, row in enumerate(self.matrix):  # a constant column has no spread to scale by
            has_spread = row[j] > 0 and not (by_size and j < self.p)
            scales.append(root(row[j] if has_spread else self.unit * sums[j + 1][j + 1]) or 1)

        lower = zip(self.matrix, scales)
        rows = mirrored([[quotient(n, a * b) for n, b in zip(row, scales)] for row, a in lower])
        rounding = [[(i, FLOOR)] for i in range(self.p)]
        for i, j, product in rounding_products(fit, sums):
            over = scales[i] * scales[j] << ROUNDING_SHIFT
            rounding[i].append((j, quotient(self.unit * product, over)))
        *xty, yty = rows.pop()
        self.problem = Problem([row[:-1] for row in rows], xty, yty, rounding, 1.0)

    def unstandardised(self, theta: list[float], miss: float = 0.0) -> Line:
        """Return the line for standardised slopes, passing `miss` sds above the means."""
        (numerators, shift), extra = split_all(theta + [miss]), bit_length(max(self.scales[:-1]))
        *scaled, lift = [n * self.scales[-1] << extra for n in numerators]
        line = self.line([n // d for n, d in zip(scaled, self.scales)], 1 << shift + extra)
        line.numerators[0] += lift
        return line
