"""The check on whether sums that were made in floats are good enough for the answer."""

import math

from ..arithmetic.integers import quotient
from ..runtime import dot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..solvers.problem import Solution
    from .equations import Equations

# The promises: each standardised coefficient to 11 digits, and each standard error to 9.
COEFFICIENT_TOLERANCE, STANDARD_ERROR_TOLERANCE = 1e-11, 1e-9
# What standardising and eliminating in floats add to the noise, in its units of 2⁻⁵³.
SOLVER_NOISE = 4


def standardised_noise(equations: "Equations") -> "list[float]":
    """Return each column's noise over its own square, capped so as to stay within a float."""
    return [
        quotient(min(equations.weight * each << equations.up, d * d << 64), d * d)
        for each, d in zip(equations.moments.noise or [], equations.scales)
    ]


def keeps_promises(equations: "Equations", solution: "Solution", noise: "list[float]") -> bool:
    """Say whether a solution in floats is accurate enough, however the rounding has fallen.

    Standardised sum (i, j) is off by at most u·eᵢ·eⱼ, with u = 2⁻⁵³ and e² the noise. Call those
    errors E, the inverse C, and v = (θ, -1). To first order they move θ by -CEv, C by -CEC, and
    the residual variance by vᵀEv. So with B = e_y + Σ eₖ|θₖ| and Rⱼ = Σ eₖ|Cⱼₖ|,

        θⱼ is off by at most u·Rⱼ·B,   Cⱼⱼ by u·Rⱼ²,   and the residual variance by u·B².
    """
    u, theta, scales = 2.0**-53, solution.theta, equations.scales
    *xty, yty = [quotient(value, d * scales[-1]) for value, d in zip(equations.matrix[-1], scales)]
    residual = yty - dot(theta, xty)
    if equations.penalty:
        shrinkage = [quotient(equations.penalty, d * d) for d in equations.scales[:-1]]
        residual -= dot([t * t for t in theta], shrinkage)
    if solution.dropped or residual <= 0:
        return False  # only exact sums can tell a true zero from a small number

    *e, e_y = [math.sqrt(each + SOLVER_NOISE) for each in noise]
    b = e_y + dot(e, [abs(t) for t in theta])
    for j, row in enumerate(solution.inverse):
        r = dot(e, [abs(c) for c in row])
        if u * r * b > COEFFICIENT_TOLERANCE * max(1, abs(theta[j])):
            return False
        # A standard error is the square root of the other two's product, so it has half the error.
        if u * (r * r / row[j] + b * b / residual) / 2 > STANDARD_ERROR_TOLERANCE:
            return False
    return True
