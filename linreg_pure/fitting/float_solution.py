"""The solution for sums that were made in floats, and the check on whether they are good enough."""

from __future__ import annotations

import math

from ..arithmetic import Ratio, quotient, to_integer_column
from ..matrix import dot, multiply_vector, quadratic_form, transpose
from ..moments import CONSTANT, Y
from ..runtime import FULL_PYTHON, bit_length, mul
from ..solvers import direct_solver
from .equations import ExactLine, LeastSquares, ScaledMatrix
from .standardising import StandardisedEquations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .equations import Equations

# The promises: each standardised coefficient to 11 digits, and each standard error to 9.
COEFFICIENT_TOLERANCE = 1e-11
STANDARD_ERROR_TOLERANCE = 1e-9
# A prediction is promised to 1e-9 of y's sd, even 100 sds out in each of five columns. Evaluating
# it takes a fifth of that, which leaves 0.8·1e-9/100 for the sum of the coefficients' errors.
PREDICTION_TOLERANCE = 8e-12
PREDICTION_COLUMNS = 5
# A float's rounding, u, with a hundredth to spare for the terms of second order.
U = 1.01 * 2.0**-53
# The inverse becomes integers by being multiplied by 2 to this power, far past a float's last bit.
INVERSE_BITS = 80


class FloatSolution(LeastSquares):
    """The answer of a solver that has run in floats, on the standardised equations."""

    def __init__(self, equations: Equations, solver: str) -> None:
        self._equations = StandardisedEquations(equations)
        self._solution = direct_solver(solver)(self._equations.problem)
        self.dropped = self._solution.dropped

    def is_accurate(self) -> bool:
        """Say whether the answer is accurate enough, however the rounding has fallen.

        Standardised sum (i, j) is off by at most u·eᵢ·eⱼ, where u is a float's rounding and
        `_error_scales` gives e. Call those errors E, the inverse C, and v = (θ, -1). They move θ by
        -CEv, C by -CEC, and the residual variance by vᵀEv. Entry k of Ev is at most u·eₖ·B, where

            B = e_y + Σ eₖ|θₖ|.
        """
        variance = self._residual_variance()
        if variance <= 0 or not self._dropped_only_zeros():
            return False  # only exact sums can tell a true zero from a small number
        if self.may_span_constant():
            return False  # only exact sums can tell, and it decides how R² is measured

        *e, e_y = self._error_scales()
        b = e_y + dot(e, list(map(abs, self._solution.theta)))
        c = [list(map(abs, row)) for row in self._solution.inverse]  # |C|
        return self._has_accurate_theta(c, e, b) and _has_accurate_errors(c, e, b, variance)

    def _has_accurate_theta(self, c: list[list[float]], e: list[float], b: float) -> bool:
        """Bound θ's errors by |C| times those of the equations. The symbols are `is_accurate`'s.

        Equation k is off by u·eₖ·B, and by the solver's own rounding, which is measured here as
        the amount by which θ misses that equation.
        """
        problem = self._equations.problem
        theta = self._solution.theta
        equation_errors = []
        for row, xy, e_k in zip(problem.xtx, problem.xty, e):
            miss = _exact_sum(list(map(mul, row, theta)) + [-xy])
            equation_errors.append(U * b * e_k + abs(miss))
        theta_errors = multiply_vector(c, equation_errors)
        for error, coefficient in zip(theta_errors, theta):
            if not error <= COEFFICIENT_TOLERANCE * max(1, abs(coefficient)):
                return False
        return sum(theta_errors) <= PREDICTION_TOLERANCE * max(1, len(theta) / PREDICTION_COLUMNS)

    def _residual_variance(self) -> float:
        """Return RSS/TSS. That is yᵀy - θᵀXᵀy, less the part of it that is ridge's penalty."""
        equations = self._equations
        theta = self._solution.theta
        variance = equations.problem.yty - dot(theta, equations.problem.xty)
        if equations.penalty:
            penalties = [quotient(equations.penalty, s * s) for s in equations.scales[:Y]]
            variance -= dot([t * t for t in theta], penalties)
        return variance

    def _dropped_only_zeros(self) -> bool:
        """Say whether every dropped term is exactly 0 in every row, with no noise."""
        noises = self._equations.moments.noise or []
        for j in self.dropped:
            if noises[j] or self._equations.matrix[j][j]:
                return False
        return True

    def _error_scales(self) -> list[float]:
        """Return e = √noise + 2 for each standardised term, and for y.

        Of that 2, √2 is explained in `moments/float_kernel`, and the rest covers the two roundings
        in standardising.
        """
        equations = self._equations
        scales = []
        for noise, scale in zip(equations.moments.noise or [], equations.scales):
            square = scale * scale
            capped = min(equations.unit * noise, square << 64)  # so as to stay within a float
            scales.append(math.sqrt(quotient(capped, square)) + 2)
        return scales

    def may_span_constant(self) -> bool:
        """Say whether, with no intercept, the terms all but add up to a column of ones."""
        equations = self._equations
        if equations.has_intercept or equations.penalty:
            return False
        means = []
        for total, scale in zip(equations.moments.sums[CONSTANT][1:Y], equations.scales):
            means.append(quotient(total << equations.shift, scale))
        share_of_ones_explained = quadratic_form(self._solution.inverse, means)
        return share_of_ones_explained > 1 - 10 * STANDARD_ERROR_TOLERANCE

    def line(self) -> ExactLine:
        return self._equations.unstandardised(self._solution.theta)

    def residual_squares(self) -> Ratio:
        """Return the RSS of the line, whose own error counts only by its square."""
        return self.line().residual_squares(self._equations.moments)

    def inverse(self) -> ScaledMatrix:
        """Return (XᵀX)⁻¹, by dividing entry (i, j) of the solver's inverse C by both scales."""
        scales = self._equations.scales[:Y]
        bits = bit_length(max(scales)) + 64
        reciprocals = [(1 << bits) // scale for scale in scales]
        # Rounding leaves C slightly lopsided, which a large x̄ would magnify. So take (C + Cᵀ)/2.
        c = self._solution.inverse
        unit = 2.0**INVERSE_BITS
        rows = []
        for row, column, a in zip(c, transpose(c), reciprocals):
            rows.append([int((x + y) * unit) * a * b for x, y, b in zip(row, column, reciprocals)])
        return self._equations.full_inverse(rows, 2 << (INVERSE_BITS + 2 * bits))


def _has_accurate_errors(c: list[list[float]], e: list[float], b: float, variance: float) -> bool:
    """Bound the error of each standard error, √(variance·Cⱼⱼ). The symbols are `is_accurate`'s.

    The variance is off by at most u·B², and Cⱼⱼ by a share u·eᵀ|C|e of itself. The solver adds 2p
    to each eᵢ·eⱼ there, since each entry of C takes p products and p subtractions of numbers up to
    1.
    """
    inverse_error = quadratic_form(c, e) + 2 * len(e) * sum(map(sum, c))
    variance_error = b * b / variance
    return U * (inverse_error + variance_error) / 2 <= STANDARD_ERROR_TOLERANCE  # a root halves it


def _exact_sum(values: list[float]) -> float:
    if FULL_PYTHON:
        return math.fsum(values)
    column = to_integer_column(values)  # a board may be adding rows to a model from elsewhere
    return quotient(sum(column.values), column.denominator())
