"""Solving from sums that were made in floats, and the check on whether that was enough."""

import math

from .errors import PrecisionError
from .integers import quotient, split
from .runtime import bit_length, dot
from .solvers import direct_solver

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .equations import Equations
    from .line import Line
    from .options import Options
    from .problem import Solution

# The promises: each standardised coefficient to 11 digits, and each standard error to 9.
COEFFICIENT_TOLERANCE, STANDARD_ERROR_TOLERANCE = 1e-11, 1e-9
# What standardising and eliminating in floats add to the noise, in its units of 2⁻⁵³.
SOLVER_NOISE = 4


def trusted_line(equations: "Equations", options: "Options") -> "Line":
    """Return the least-squares line, or raise PrecisionError if the sums cannot vouch for it."""
    noise = [  # standardised, and capped so as to stay within a float
        quotient(min(equations.weight * each << equations.up, d * d << 64), d * d)
        for each, d in zip(equations.moments.noise or [], equations.scales)
    ]
    solution = None if options.exact else solve_in_floats(equations, options, noise)
    if solution is None:
        raise PrecisionError(
            "some of these rows were summed in floats by fit(), and those sums are too coarse"
            + " for this result. Fit those rows again with exact=True, or with partial_fit"
        )
    return unstandardised(equations, solution.theta)


def solve_in_floats(
    equations: "Equations", options: "Options", noise: "list[float]"
) -> "Solution | None":
    """Return the solution in floats if it keeps the promises, however the rounding has fallen.

    Standardised sum (i, j) is off by at most u·eᵢ·eⱼ, with u = 2⁻⁵³ and e² the noise. Call those
    errors E, the inverse C, and v = (θ, -1). To first order they move θ by -CEv, C by -CEC, and
    the residual variance by vᵀEv. So with B = e_y + Σ eₖ|θₖ| and Rⱼ = Σ eₖ|Cⱼₖ|,

        θⱼ is off by at most u·Rⱼ·B,   Cⱼⱼ by u·Rⱼ²,   and the residual variance by u·B².
    """
    problem = equations.problem()
    solution = direct_solver(options.solver)(problem)
    u, theta = 2.0**-53, solution.theta
    residual = problem.yty - dot(theta, problem.xty)
    if options.ridge:
        shrinkage = [quotient(equations.penalty, d * d) for d in equations.scales[:-1]]
        residual -= dot([t * t for t in theta], shrinkage)
    if solution.dropped or residual <= 0:
        return None  # only exact sums can tell a true zero from a small number

    *e, e_y = [math.sqrt(each + SOLVER_NOISE) for each in noise]
    b = e_y + dot(e, [abs(t) for t in theta])
    for j, row in enumerate(solution.inverse):
        r = dot(e, [abs(c) for c in row])
        if u * r * b > COEFFICIENT_TOLERANCE * max(1, abs(theta[j])):
            return None
        # A standard error is the square root of the other two's product, so it has half the error.
        if u * (r * r / row[j] + b * b / residual) / 2 > STANDARD_ERROR_TOLERANCE:
            return None
    return solution


def unstandardised(equations: "Equations", theta: "list[float]", miss: float = 0.0) -> "Line":
    """Return the line for standardised slopes, passing `miss` sds above the means."""
    sy, parts = equations.scales[-1], [split(t) for t in theta + [miss]]
    shift = max([s + bit_length(d) for (_, s), d in zip(parts, equations.scales)])
    *scaled, lift = [n * sy << (shift - s) for n, s in parts]
    line = equations.line([n // d for n, d in zip(scaled, equations.scales)], shift)
    line.numerators[0] += lift
    return line
