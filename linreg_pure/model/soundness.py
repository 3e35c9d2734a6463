"""Checking that the parts of a saved model agree: its sums, its options and its line.

The checksum covers only the integers, and version 1 has none. This catches other edits, such as
one to `ridge`, by asking whether the line still solves the equations. That costs p², where solving
them again would cost p³. An edit that only renames a column or a level cannot be caught.
"""

from __future__ import annotations

from ..arithmetic import integer_root
from ..errors import ModelFileError
from ..fitting.equations import CentredEquations
from ..matrix.core import mirrored, multiply_vector
from ..moments import CONSTANT, Y
from ..runtime import dot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..fitting import Fit

# How many bits of agreement to ask of exact sums, of sums made in floats, and of a descent, which
# on a board stops at a gradient of 2e-6.
EXACT_BITS = 56
FLOAT_SUM_BITS = 30
DESCENT_BITS = 14
# The value of `ridge` may have been written, or read, as a 32-bit float of 7 digits.
RIDGE_BITS = 18
# Bits added to the sums, so that their integer square roots are precise.
PADDING = 64


def require_sound(fit: Fit) -> None:
    """Refuse sums that no rows could have, or that the saved line does not solve."""
    equations = CentredEquations(fit.equations, PADDING)
    matrix = mirrored(equations.matrix)
    bits = FLOAT_SUM_BITS if fit.moments.summed_in_floats else EXACT_BITS
    if not _obeys_cauchy_schwarz(equations.moments.sums, bits):
        raise ModelFileError("the sums do not agree with each other")
    if fit.is_solved() and not _is_solution(fit, equations, matrix, bits):
        raise ModelFileError("the solution does not agree with the sums and the options")


def _obeys_cauchy_schwarz(sums: list[list[int]], bits: int) -> bool:
    """Say whether (Σab)² ≤ Σa²·Σb² for every two columns."""
    for i, row in enumerate(sums):
        for j in range(i):
            bound = row[i] * sums[j][j]
            if row[j] * row[j] > bound + (bound >> bits):
                return False
    return True


def _is_solution(fit: Fit, equations: CentredEquations, matrix: list[list[int]], bits: int) -> bool:
    """Say whether the line passes through the means, and the gradient is zero there.

    With A the centred matrix and v = (slopes, -1), the gradient is Av, and vᵀAv ≥ 0 is the RSS.
    Entry (i, j) of A is at most sᵢ·sⱼ, where sⱼ = √Aⱼⱼ. So Σ sⱼ|vⱼ| is the scale for their
    rounding, and each test allows 2^-bits of it.
    """
    outcome = fit.outcome()
    intercept = outcome.line.numerators[CONSTANT]
    v = outcome.line.numerators[1:] + [-outcome.line.denominator]
    if (intercept and not fit.design.has_intercept) or (outcome.dropped and fit.options.ridge):
        return False
    if fit.options.descends:
        if not outcome.converged:  # it stopped early, so it may be anywhere
            return True
        bits = DESCENT_BITS

    sizes = [integer_root(max(row[j], 0)) + 1 for j, row in enumerate(matrix)]
    scale = dot(sizes, list(map(abs, v)))
    gradient = multiply_vector(matrix, v)
    if dot(gradient, v) < -((scale * scale) >> bits):
        return False
    miss_at_means = intercept * equations.weight + dot(equations.totals, v)
    if abs(miss_at_means) > (scale >> bits) + equations.weight:
        return False
    for j, entry in enumerate(gradient[:Y]):
        rounding_of_sums = (sizes[j] * scale) >> bits
        rounding_of_ridge = (equations.penalty * abs(v[j])) >> RIDGE_BITS
        allowed = rounding_of_sums + rounding_of_ridge
        is_held_at_zero = j in outcome.dropped or (fit.options.descends and v[j] == 0)
        if abs(entry) > allowed and not is_held_at_zero:
            return False
    return True
