"""From rows to a `Fit`. The one decision about precision is made here.

Sums are made in floats first. If their rounding could show in the answer, the rows are read
again in integers, and the same solver runs on `Fixed` numbers.
"""

import math

from .equations import Equations
from .errors import NotEnoughDataError, PrecisionError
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
    from .line import Line
    from .moments import Moments
    from .options import Options
    from .problem import Problem, Solution

# The promises: each standardised coefficient to 11 digits, and each standard error to 9.
COEFFICIENT_ERROR, STANDARD_ERROR_ERROR = 1e-11, 1e-9
# A fit this small takes about a millisecond at most either way, so it is always exact. People
# check small fits by hand, and expect y = 2x + 1 to give 2.0 and 1.0.
SMALL_ROWS, SMALL_FEATURES = 64, 8
# What standardising and eliminating in floats add to the noise, in its units of 2⁻⁵³.
SOLVER_NOISE = 4


class Fit:
    """A solved model. Never mutated."""

    def __init__(
        self,
        moments: "Moments",
        names: "list[str] | None",
        options: "Options",
        line: "Line",
        dropped: "list[int]",
        cost_history: "list[float]",
        converged: bool,
    ) -> None:
        self.moments = moments
        self.names = names
        self.options = options
        self.line = line
        self.estimates = line.rounded()  # the intercept, then the coefficients
        self.dropped = dropped
        self.cost_history = cost_history
        self.converged = converged

    def terms(self) -> "list[str]":
        """Return the name of each coefficient."""
        return term_names(self.names, len(self.moments.whole), self.options.degree)

    def dropped_note(self) -> str:
        """Return a sentence that names the dropped columns."""
        terms = self.terms()
        names = ", ".join([terms[j] for j in self.dropped])
        return f"Dropped, as constant or a combination of earlier columns (coefficient 0): {names}"


def fit(data: "Source", options: "Options") -> Fit:
    """Read the rows, twice if floats turn out not to be enough, and solve."""
    options.check_width(data.width)
    if data.rows is not None:
        _require_rows(data.rows, data.width, options)

    def is_small(rows: "int | None") -> bool:
        return rows is not None and rows <= SMALL_ROWS and data.width <= SMALL_FEATURES

    # Powers are never rounded, and a microcontroller's floats are too short to be worth trying.
    exact = options.exact or options.degree > 1 or is_small(data.rows) or not FULL_PYTHON
    if data.rereadable and not exact:
        from .moments.floats import float_moments

        moments = float_moments(data.blocks())
        if moments is not None and not is_small(moments.count):
            try:
                return solve(moments, data.names, options)
            except PrecisionError:
                pass
    return solve(exact_moments(data.blocks(), options.degree), data.names, options)


def solve(moments: "Moments | None", names: "list[str] | None", options: "Options") -> Fit:
    """Return the fit for these moments."""
    if moments is None:
        raise NotEnoughDataError("there are no rows to fit; rows of zero weight do not count")
    _require_rows(moments.count, len(moments.whole), options)
    equations = Equations(moments, options)
    if moments.noise:
        problem = equations.problem()
        solution = direct_solver(options)(problem)
        if options.exact or not floats_are_enough(equations, problem, solution):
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

    if moments.noise:
        line = equations.unstandardised(solution.theta)
    else:
        solution = direct_solver(options)(equations.problem(equations.bits()))
        _require_columns(solution.dropped, equations, names, options)
        line = nearest_line(equations, solution)
    return Fit(moments, names, options, line, solution.dropped, [], True)


def direct_solver(options: "Options") -> "Callable[[Problem], Solution]":
    """Return the solver to use, or for gradient descent the one that judges its precision."""
    return closed_form if options.solver == "closed_form" else normal_equation


def floats_are_enough(equations: Equations, problem: "Problem", solution: "Solution") -> bool:
    """Say whether the promises hold, however the rounding in the sums has fallen.

    Standardised sum (i, j) is off by at most u·eᵢ·eⱼ, with u = 2⁻⁵³ and e² the noise. Write C for
    the inverse, B = e_y + Σ eₖ|θₖ| and Rⱼ = Σ eₖ|Cⱼₖ|. Then, to first order,

        θⱼ is off by at most u·Rⱼ·B,   Cⱼⱼ by u·Rⱼ²,   and the residual variance by u·B².
    """
    if solution.dropped:
        return False  # only exact sums can tell a dependent column from a nearly dependent one
    u, theta = 2.0**-53, solution.theta
    *e, e_y = [math.sqrt(noise + SOLVER_NOISE) for noise in equations.noise()]
    b = e_y + dot(e, [abs(t) for t in theta])
    residual = problem.yty - dot(theta, problem.xty)
    if equations.penalty:
        residual -= sum([t * t * s for t, s in zip(theta, equations.shrinkage())])
    if residual <= 0:
        return False
    for j, row in enumerate(solution.inverse):
        r = dot(e, [abs(c) for c in row])
        if u * r * b > COEFFICIENT_ERROR * max(1, abs(theta[j])):
            return False
        # A standard error is the square root of the other two's product, so it has half the error.
        if u * (r * r / row[j] + b * b / residual) / 2 > STANDARD_ERROR_ERROR:
            return False
    return True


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
