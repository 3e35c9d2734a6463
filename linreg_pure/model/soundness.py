"""Checking that the parts of a saved model agree: its sums, its options and its line.

The checksum covers only the integers, and version 1 has none. This catches other edits, such as
one to `ridge`, by asking whether the line still solves the equations. That costs p², where solving
them again would cost p³. An edit that only renames a column or a level cannot be caught.
"""

from __future__ import annotations

from ..arithmetic import integer_root, to_fixed_point
from ..errors import ModelFileError
from ..matrix import dot, multiply_vector
from ..moments import CONSTANT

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


def require_sound(fit: Fit, is_checksummed: bool) -> None:
    """Refuse sums that no rows could have, or that the saved line does not solve.

    If a checksum has vouched for every sum and for its place, only the line needs checking.
    """
    bits = FLOAT_SUM_BITS if fit.moments.summed_in_floats else EXACT_BITS
    if not (is_checksummed or _obeys_cauchy_schwarz(fit.moments.sums, bits)):
        raise ModelFileError("the sums do not agree with each other")
    if fit.is_solved() and not _is_solution(fit, bits):
        raise ModelFileError("the solution does not agree with the sums and the options")


def _obeys_cauchy_schwarz(sums: list[list[int]], bits: int) -> bool:
    """Say whether (Σab)² ≤ Σa²·Σb² for every two columns."""
    for i, row in enumerate(sums):
        for j in range(i):
            bound = row[i] * sums[j][j]
            if row[j] * row[j] > bound + (bound >> bits):
                return False
    return True


def _is_solution(fit: Fit, bits: int) -> bool:
    """Say whether the line passes through the means, and the gradient is zero there.

    Let M be the moments, t their first row, W the total weight, and v = (θ, -1). Entry j of Mv is
    Σ w·zⱼ·(ŷ - y). Its first entry is the miss at the means, and the gradient about the means is
    W·Mv - t·miss, plus ridge's W·λ·θ. With sⱼ for W times the sd of zⱼ, the scale of their rounding
    is Σ sⱼ|vⱼ|, and each test allows 2^-bits of that.
    """
    outcome = fit.outcome()
    has_intercept = fit.design.has_intercept
    v = outcome.line.numerators + [-outcome.line.denominator]
    if (v[CONSTANT] and not has_intercept) or (outcome.dropped and fit.options.ridge):
        return False
    if fit.options.descends:
        if not outcome.converged:  # it stopped early, so it may be anywhere
            return True
        bits = DESCENT_BITS

    sums = fit.moments.sums
    weight = sums[CONSTANT][CONSTANT]
    totals = sums[CONSTANT] if has_intercept else [0] * len(sums)  # or else nothing is centred
    ridge, ridge_shift = to_fixed_point(fit.options.ridge)
    penalty = weight * fit.moments.denominator * ridge  # over 2^ridge_shift
    slope_places = range(1, len(v) - 1)
    sizes = []
    for j, total in enumerate(totals):
        square = weight * sums[j][j] - total * total
        if j in slope_places:
            square += penalty >> ridge_shift
        sizes.append(integer_root(max(square, 0)) + 1)
    scale = dot(sizes[1:], list(map(abs, v[1:])))

    products = multiply_vector(sums, v)
    miss = products[CONSTANT] if has_intercept else 0
    if abs(miss) > (scale >> bits) + weight:
        return False
    if weight * dot(products, v) < -((scale * scale) >> bits):  # vᵀMv is the RSS
        return False
    for j in slope_places:
        pull_of_ridge = (penalty * v[j]) >> ridge_shift
        gradient = weight * products[j] - totals[j] * miss + pull_of_ridge
        allowed = ((sizes[j] * scale) >> bits) + (abs(pull_of_ridge) >> RIDGE_BITS) + 1
        is_held_at_zero = j - 1 in outcome.dropped or (fit.options.descends and v[j] == 0)
        if abs(gradient) > allowed and not is_held_at_zero:
            return False
    return True
