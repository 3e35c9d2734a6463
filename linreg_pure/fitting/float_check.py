"""The minimum for sums that were made in floats, and the check on whether they are good enough."""

from __future__ import annotations

import math

from ..arithmetic.integers import quotient, split_all
from ..matrix.core import multiply_vector, quadratic_form, transpose
from ..runtime import FULL_PYTHON, bit_length, dot, mul
from ..solvers import direct_solver
from .equations import diagonal_of
from .standardising import Standardised
from .sums import residual_squares

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..arithmetic.ratio import Ratio
    from . import Fit
    from .line import Line

# The promises: each standardised coefficient to 11 digits, and each standard error to 9.
COEFFICIENT_TOLERANCE, STANDARD_ERROR_TOLERANCE = 1e-11, 1e-9
# A prediction is promised to 1e-9 at 100 sds out in five columns. Evaluating it uses up a fifth.
PREDICTION_TOLERANCE, PREDICTION_COLUMNS = 8e-12, 5
# A float's rounding, with a hundredth to spare for the terms of second order.
U = 1.01 * 2.0**-53


class Checked:
    """The solver's answer in floats."""

    def __init__(self, fit: Fit) -> None:
        self._equations = Standardised(fit)
        self._solution = direct_solver(fit.options.solver)(self._equations.problem)
        self.dropped = self._solution.dropped

    def keeps_promises(self) -> bool:
        """Say whether the answer is accurate enough, however the rounding has fallen.

        Standardised sum (i, j) is off by at most u·eᵢ·eⱼ, where e = √noise + 2: of that 2, √2 is
        explained in `moments/floats`, and the rest covers the two roundings here. Call those errors
        E, the inverse C, and v = (θ, -1). They move θ by -CEv, C by -CEC, and the residual variance
        by vᵀEv. So with B = e_y + Σ eₖ|θₖ| and Rⱼ = Σ eₖ|Cⱼₖ|,

            θⱼ is off by at most u·Rⱼ·B,   the residual variance by u·B²,

        and any zᵀCz by a share u·Σ eⱼRⱼ of itself. The solver has its own rounding. That moves θ by
        C times the residual of the equations, which is measured. For C it adds 2p to each eᵢ·eⱼ,
        since each entry takes p products and p subtractions of numbers no larger than 1.
        """
        equations, problem, theta = self._equations, self._equations.problem, self._solution.theta
        residual = problem.yty - dot(theta, problem.xty)
        if equations.penalty:
            shrinkage = [quotient(equations.penalty, d * d) for d in equations.scales[:-1]]
            residual -= dot([t * t for t in theta], shrinkage)
        if self.may_span_constant():
            return False  # which decides how R² is measured
        noises = equations.moments.noise or []
        if residual <= 0 or any(noises[j] or equations.matrix[j][j] for j in self.dropped):
            return False  # only exact sums can tell a true zero from a small number

        *e, e_y = [  # capped so as to stay within a float
            math.sqrt(quotient(min(equations.unit * noise, d * d << 64), d * d)) + 2
            for noise, d in zip(noises, equations.scales)
        ]
        b, p = e_y + dot(e, list(map(abs, theta))), len(theta)
        pairs = zip(problem.xtx, problem.xty)
        misses = [_exact_sum(list(map(mul, row, theta)) + [-xy]) for row, xy in pairs]
        c = [list(map(abs, row)) for row in self._solution.inverse]
        errors = multiply_vector(c, [U * b * ek + abs(miss) for ek, miss in zip(e, misses)])
        of_inverse = dot(e, multiply_vector(c, e)) + 2 * p * sum(map(sum, c))
        # A standard error is the square root of a product, so it has half of each factor's error.
        share = U * (of_inverse + b * b / residual) / 2
        return bool(
            all(d <= COEFFICIENT_TOLERANCE * max(1, abs(t)) for d, t in zip(errors, theta))
            and sum(errors) <= PREDICTION_TOLERANCE * max(1, p / PREDICTION_COLUMNS)
            and share <= STANDARD_ERROR_TOLERANCE
        )

    def may_span_constant(self) -> bool:
        """Say whether, with no intercept, the terms all but add up to a column of ones."""
        equations = self._equations
        if equations.centred or equations.penalty:
            return False
        totals, up = equations.moments.sums[0][1:-1], equations.unit // equations.weight
        means = [quotient(total * up, d) for total, d in zip(totals, equations.scales)]
        explained: float = quadratic_form(self._solution.inverse, means)  # the share, of the ones
        return explained > 1 - 10 * STANDARD_ERROR_TOLERANCE

    def line(self) -> Line:
        """Return the least-squares line."""
        return self._equations.unstandardised(self._solution.theta)

    def residual_squares(self) -> Ratio:
        """Return the least possible RSS. The error in the line counts only by its square."""
        return residual_squares(self._equations.moments, self.line())

    def diagonal(self) -> list[Ratio]:
        """Return the diagonal of `inverse`."""
        return diagonal_of(*self.inverse())

    def inverse(self) -> tuple[list[list[int]], Ratio]:
        """Return (XᵀX)⁻¹, with the constant first, as integers and their common factor."""
        c, scales, whole = self._solution.inverse, self._equations.scales[:-1], 2.0**80
        top = bit_length(max(scales)) + 64
        reciprocals = [(1 << top) // d for d in scales]
        # Rounding leaves C slightly lopsided, which a large x̄ would magnify. Take (C + Cᵀ)/2.
        rows = [
            [int((x + y) * whole) * a * b for x, y, b in zip(row, column, reciprocals)]
            for row, column, a in zip(c, transpose(c), reciprocals)
        ]
        return self._equations.inverse(rows, 2 * int(whole) << 2 * top)


def _exact_sum(values: list[float]) -> float:
    if FULL_PYTHON:
        return math.fsum(values)
    integers, shift = split_all(values)  # a board may be adding rows to a model from elsewhere
    return quotient(sum(integers), 1 << shift)
