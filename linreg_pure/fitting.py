"""From rows to a `Fit`. The one decision about precision is made here.

Sums are made in floats first. If their rounding could show in the answer, the rows are read
again in integers, and the same solver runs on `Fixed` numbers.
"""

import math

from .equations import Equations
from .errors import NotEnoughDataError, PrecisionError
from .fit import Fit
from .moments.exact import exact_moments
from .powers import term_names
from .refinement import nearest_line
from .runtime import FULL_PYTHON, dot
from .solvers.closed_form import closed_form
from .solvers.normal_equation import normal_equation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .inputs import Source
    from .moments import Moments
    from .options import Options
    from .problem import Problem, Solution

# The promises: each standardised coefficient to 11 digits, and each standard error to 9.
COEFFICIENT_TOLERANCE, STANDARD_ERROR_TOLERANCE = 1e-11, 1e-9
# A fit this small takes about a millisecond at most either way, so it is always exact. People
# check small fits by hand, and expect y = 2x + 1 to give 2.0 and 1.0.
SMALL_ROWS, SMALL_FEATURES = 64, 8
# In a table wider than this the products take most of the time, so a hasty pass saves little.
HASTY_FEATURES = 20
# What standardising and eliminating in floats add to the noise, in its units of 2⁻⁵³.
SOLVER_NOISE = 4


def fit_source(data: "Source", options: "Options") -> Fit:
    """Read the rows, again if floats turn out not to be enough, and solve."""
    options.check_width(data.width)
    if data.rows is not None:
        _require_rows(data.rows, data.width, options)
    # Powers are never rounded, and a microcontroller's floats are too short to be worth trying.
    exact = options.exact or options.degree > 1 or not FULL_PYTHON
    if data.rereadable and not exact and not _is_small(data.rows, data.width):
        fit = _fit_in_floats(data, options, hasty=data.width <= HASTY_FEATURES)
        if fit:
            return fit
    return solve(exact_moments(data.blocks(), options.degree), data.names, options)


def _fit_in_floats(data: "Source", options: "Options", hasty: bool) -> "Fit | None":
    from .moments.floats import CAREFUL_NOISE, float_moments

    moments = float_moments(data.blocks(), hasty)
    if moments is None or _is_small(moments.count, data.width):
        return None
    try:
        return solve(moments, data.names, options)
    except PrecisionError:
        noise = [CAREFUL_NOISE] * (data.width + 1)
        if hasty and solve_in_floats(Equations(moments, options), options, noise):
            return _fit_in_floats(data, options, hasty=False)  # only the haste was at fault
        return None


def solve(moments: "Moments | None", names: "list[str] | None", options: "Options") -> Fit:
    """Return the fit for these moments, or raise PrecisionError if they are too coarse for it."""
    if moments is None:
        raise NotEnoughDataError("there are no rows to fit; rows of zero weight do not count")
    _require_rows(moments.count, len(moments.whole), options)
    equations = Equations(moments, options)
    solution = solve_in_floats(equations, options, equations.noise()) if moments.noise else None
    if moments.noise and (options.exact or not solution):
        raise PrecisionError(
            "some of these rows were summed in floats by fit(), and those sums are too coarse"
            + " for this result. Fit those rows again with exact=True, or with partial_fit"
        )

    if options.descends:
        from .descending import descend

        problem = equations.problem()
        constant = [j for j, row in enumerate(problem.xtx) if problem.is_dependent(j, row[j], {})]
        _require_columns(constant, equations, names, options)
        line, history, converged = descend(equations, options)
        return Fit(moments, names, options, line, [], history, converged)

    if solution:
        line = equations.unstandardised(solution.theta)
    else:
        solution = direct_solver(options)(equations.problem(equations.bits()))
        _require_columns(solution.dropped, equations, names, options)
        line = nearest_line(equations, solution)
    return Fit(moments, names, options, line, solution.dropped, [], True)


def direct_solver(options: "Options") -> "Callable[[Problem], Solution]":
    """Return the solver to use, or for gradient descent the one that judges its precision."""
    return closed_form if options.solver == "closed_form" else normal_equation


def solve_in_floats(
    equations: Equations, options: "Options", noise: "list[float]"
) -> "Solution | None":
    """Return the solution in floats if it keeps the promises, however the rounding has fallen.

    Standardised sum (i, j) is off by at most u·eᵢ·eⱼ, with u = 2⁻⁵³ and e² the noise. Write C for
    the inverse, B = e_y + Σ eₖ|θₖ| and Rⱼ = Σ eₖ|Cⱼₖ|. Then, to first order,

        θⱼ is off by at most u·Rⱼ·B,   Cⱼⱼ by u·Rⱼ²,   and the residual variance by u·B².
    """
    problem = equations.problem()
    solution = direct_solver(options)(problem)
    u, theta = 2.0**-53, solution.theta
    residual = problem.yty - dot(theta, problem.xty)
    if options.ridge:
        residual -= dot([t * t for t in theta], equations.shrinkage())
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


def _is_small(rows: "int | None", features: int) -> bool:
    return rows is not None and rows <= SMALL_ROWS and features <= SMALL_FEATURES


def _require_rows(rows: int, features: int, options: "Options") -> None:
    parameters = features * options.degree + options.fit_intercept
    if not rows:
        raise NotEnoughDataError("there are no rows to fit")
    if rows < parameters and not options.ridge:
        raise NotEnoughDataError(
            f"{rows} row(s) cannot determine {parameters} parameters; add rows, use fewer columns,"
            + " or set ridge above 0"
        )


def _require_columns(
    dropped: "list[int]", equations: Equations, names: "list[str] | None", options: "Options"
) -> None:
    if len(dropped) == equations.p:
        features = term_names(names, len(equations.moments.whole), 1)
        subject = features[0] if len(features) == 1 else "each of " + ", ".join(features)
        fault = "constant" if options.fit_intercept else "always zero"
        raise NotEnoughDataError(f"{subject} is {fault}, so there is no slope to fit")
