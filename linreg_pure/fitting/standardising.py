"""From the equations to a `Problem` in floats, and from its slopes back to the user's units."""

from __future__ import annotations

from ..arithmetic import integer_root, quotient, to_integer_column
from ..matrix import mirrored
from ..moments import Y
from ..runtime import FLOAT_BITS, bit_length
from ..solvers import Problem
from .equations import EPSILON_SQUARED_BITS, CentredEquations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .equations import Equations, ExactLine

# Bits added to the sums, so that their integer square roots keep a float's precision.
PADDING = 64
# A pivot in the last 8 bits of a float is a zero that has been rounded.
ROUNDED_ZERO = 2.0 ** (8 - FLOAT_BITS)


class StandardisedEquations(CentredEquations):
    """The centred equations with each term, and y, divided by its sd. That is the `problem`.

    `scales` has W times each of those sds. With `by_size`, the terms are divided by their root mean
    squares instead.
    """

    def __init__(self, equations: Equations, by_size: bool = False) -> None:
        super().__init__(equations, PADDING)
        term_count = len(equations.terms)
        scales = []
        for j, row in enumerate(self.matrix):
            square = row[j]
            if square <= 0 or (by_size and j < term_count):  # a constant has no sd to divide by
                square = self.unit * self.moments.sums[j + 1][j + 1]
            scales.append(max(integer_root(square), 1))
        self.scales = scales

        lower = []
        for row, a in zip(self.matrix, scales):
            lower.append([quotient(value, a * b) for value, b in zip(row, scales)])
        y_row = lower.pop()
        rounding = [[(i, ROUNDED_ZERO)] for i in range(term_count)]
        for i, j, product in equations.rounding_products(self.moments):
            denominator = (scales[i] * scales[j]) << EPSILON_SQUARED_BITS
            rounding[i].append((j, quotient(self.unit * product, denominator)))
        self.problem = Problem(mirrored(lower), y_row[:Y], y_row[Y], rounding, 1.0)

    def unstandardised(self, theta: list[float], lift: float = 0.0) -> ExactLine:
        """Return the line for standardised slopes, passing `lift` sds of y above the means.

        Each slope is θⱼ·sd(y)/sd(xⱼ). Extra bits keep that division from losing any of θⱼ's.
        """
        extra = bit_length(max(self.scales[:Y]))
        column = to_integer_column(theta + [lift])
        times_sd_y = [(value * self.scales[Y]) << extra for value in column.values]
        scaled_lift = times_sd_y.pop()
        slopes = [value // scale for value, scale in zip(times_sd_y, self.scales)]
        return self.line(slopes, column.denominator() << extra, scaled_lift)
