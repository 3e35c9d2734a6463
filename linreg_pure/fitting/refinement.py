"""From a very good solution to the correctly rounded one, by iterative refinement.

The residual r = Xᵀy - XᵀXθ can be computed exactly, and adding (XᵀX)⁻¹r to θ then removes all
but a sliver of its error, even though that inverse is only approximate.
"""

from ..arithmetic.integers import quotient, split_all
from ..errors import OutOfRangeError
from ..matrix.core import multiply_vector
from ..runtime import INFINITY, dot
from ..solvers import direct_solver
from .line import Line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..solvers.problem import Solution
    from .equations import Equations

# Refinement stops at a relative error of 2⁻⁴⁴⁰⁰, less than the square of the smallest ratio of
# two floats. A value that still cannot be told from a tie or from zero is taken to be just that.
LAST_BIT = 4400


def solve_in_fixed(equations: "Equations", solver: str) -> "Solution":
    """Run a direct solver on exact sums, with as many bits as it turns out to need."""
    bits = equations.bits()
    while True:
        solution = direct_solver(solver)(equations.problem(bits))
        # Ill-conditioning can compound from column to column, until a pivot is lost in the last
        # bits and its column is dropped unjustly. A large inverse for the rest gives that away.
        largest = max([row[j].raw for j, row in enumerate(solution.inverse)])
        if not solution.dropped or largest >> bits < 1 << bits // 8:
            return solution
        bits *= 2


def refinements(equations: "Equations", solution: "Solution") -> "Iterator[tuple[Line, list[int]]]":
    """Yield ever better lines, each with a bound on the error of each numerator."""
    inverse, gain = equations.inverse(solution.inverse)
    xtx = [row[:-1] for row in equations.matrix[:-1]]
    xty, scales = equations.matrix[-1][:-1], equations.scales
    slopes, shift = multiply_vector(inverse, xty), gain
    while True:
        residual = [(b << shift) - a for a, b in zip(multiply_vector(xtx, slopes), xty)]
        correction = multiply_vector(inverse, residual)
        # The correction all but equals the error, so in standard units twice its size is a bound.
        error = 2 * max([abs(c) * d for c, d in zip(correction, scales)])
        bounds = [-(-error // d >> gain) for d in scales[:-1]]
        for j in solution.dropped:
            bounds[j] = 0
        intercept_bound = dot([abs(total) for total in equations.totals[:-1]], bounds)
        line = equations.line(slopes, shift)
        yield line, [intercept_bound] + [equations.weight * bound for bound in bounds]
        if error << LAST_BIT <= scales[-1] << (shift + gain):
            return
        slopes, shift = [(b << gain) + c for b, c in zip(slopes, correction)], shift + gain


def nearest_line(equations: "Equations", solution: "Solution") -> Line:
    """Return a line whose coefficients round to the same floats as the true solution's."""
    for line, bounds in refinements(equations, solution):
        d, pairs = line.denominator, list(zip(line.numerators, bounds))
        ends = [(_nearest(n - bound, d), _nearest(n + bound, d)) for n, bound in pairs]
        if all(low == high for low, high in ends):
            break
    numerators = []
    for (n, bound), (low, high) in zip(pairs, ends):
        if abs(n) <= bound:
            n = 0
        elif low != high and abs(high - low) < INFINITY:
            # A tie. Put it exactly halfway, and it will round to even
            (a, b), shift = split_all([low, high])
            n = (a + b) * d >> (shift + 1)
        numerators.append(n)
    return Line(numerators, d)


def _nearest(n: int, d: int) -> float:
    try:
        return quotient(n, d)
    except OutOfRangeError:  # a later, narrower interval may be back in range
        return INFINITY if n > 0 else -INFINITY
