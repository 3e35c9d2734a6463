"""Setting up gradient descent for a model, and putting its outcome in the caller's units."""

from .equations import Equations
from .errors import ConvergenceError
from .in_floats import unstandardised
from .integers import quotient, root
from .options import DEFAULT_TOL
from .solvers.gradient_descent import gradient_descent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .line import Line
    from .options import Options


def constant_columns(equations: Equations) -> "list[int]":
    """Return the columns that vary by no more than their rounding."""
    problem = equations.problem()
    return [j for j, row in enumerate(problem.xtx) if problem.is_dependent(j, row[j], {})]


def line_by_descent(
    equations: Equations, options: "Options", constant: "list[int]"
) -> "tuple[Line, list[float], bool]":
    """Return the line, the cost history and whether the default `tol` was met; or raise."""
    rate, tol, centre = options.learning_rate, options.tol, []
    if options.degree > 1 and options.fit_intercept and not (rate or options.ridge):
        # Far from zero, x, x² and x³ are so alike that descent would crawl. Powers of x - x̄
        # describe the same curves and are not.
        centre = equations.moments.centre()
        equations = Equations(equations.moments.about(centre), options)
        # If x has two values, (x - x̄)² may be all but constant. Scaling by its sd would blow up
        # what is left, so the powers are scaled by their size.
        for j in range(equations.p):
            equations.scales[j] = root(equations.uncentred(j, j)) or 1

    problem = equations.problem()
    for j in constant:  # standardised, its rounding would pass for data; this holds θⱼ at 0
        problem.xtx[j], problem.xty[j] = [0.0] * equations.p, 0.0
    mean_y = quotient(equations.totals[-1], equations.scales[-1]) if rate else 0.0
    end = gradient_descent(problem, mean_y, rate, options.max_iter, tol)
    sd_y = quotient(equations.scales[-1], equations.weight)
    history = [cost * sd_y * sd_y for cost in end.costs]

    if end.diverged or tol is not None and not end.is_within(tol):
        if end.diverged:
            trouble = f"diverged after {len(history)} step(s): learning_rate {rate} is too large"
            advice = "Lower it, or leave it unset to have it chosen"
        else:
            trouble = f"has not converged after {len(history)} step(s): the gradient is"
            trouble += f" {end.steepness:.3g} and tol is {tol}"
            advice = "Leave learning_rate unset" if rate else "Use the normal_equation solver"
            advice += ", or raise max_iter"
        error = ConvergenceError(f"gradient descent {trouble}. {advice}")
        error.cost_history = history
        raise error

    line = unstandardised(equations, end.theta[1:], end.theta[0])
    if centre:
        line = line.about([-c for c in centre], options.degree)
    return line, history, end.is_within(DEFAULT_TOL)
