"""Running gradient descent for a model, and refusing a run that did not converge."""

from __future__ import annotations

from ..arithmetic import Ratio, quotient
from ..errors import ConvergenceError, OutOfRangeError
from ..matrix import dot
from ..moments import Y
from ..runtime import INFINITY
from ..solvers.gradient_descent import Descent, gradient_descent
from .equations import Equations, Outcome
from .options import DEFAULT_TOL, Options
from .standardising import StandardisedEquations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import Fit

# A cost that is still this share of what it began as has not been falling.
STUCK = 0.999


def unvarying_terms(equations: Equations) -> list[int]:
    """Return the indices of the terms that vary by no more than their rounding."""
    problem = StandardisedEquations(equations).problem
    return [j for j, row in enumerate(problem.xtx) if problem.is_dependent(j, row[j], {})]


def descend_to_line(fit: Fit, unvarying: list[int]) -> Outcome:
    """Descend with the `unvarying` terms held at 0, or raise ConvergenceError."""
    options = fit.options
    terms = fit.design.terms
    has_products = max(map(len, terms)) > 1
    centre: list[float] = []
    if has_products and fit.design.has_intercept and not (options.learning_rate or options.ridge):
        # Far from zero, x, x² and x³ are so alike that descent would crawl. Powers of x - x̄
        # describe the same curves and are not. But if x has two values, (x - x̄)² may be all but
        # constant. Scaling by its sd would blow up what is left, so they are scaled by their size.
        centre = fit.centre()
        recentred = Equations(fit.moments.about(terms, centre), terms, True, 0.0)
        equations = StandardisedEquations(recentred, by_size=True)
    else:
        equations = StandardisedEquations(fit.equations)

    problem = equations.problem
    for j in unvarying:  # once standardised, its rounding would pass for data. This holds θⱼ at 0.
        problem.xtx[j] = [0.0] * len(terms)
        problem.xty[j] = 0.0
    # With the user's learning rate, start as the textbook does, from an intercept of 0. That is
    # ȳ/sd(y) below the best one. Otherwise start from the best.
    below = quotient(equations.totals[Y], equations.scales[Y]) if options.learning_rate else 0.0
    end = gradient_descent(problem, below, options.learning_rate, options.max_iter, options.tol)
    sd_y = quotient(equations.scales[Y], equations.weight)
    history = [cost * sd_y * sd_y for cost in end.costs]

    if end.diverged or (options.tol is not None and not end.is_within(options.tol)):
        error = ConvergenceError("gradient descent " + _describe_failure(end, options))
        error.cost_history = history
        raise error
    line = equations.unstandardised(end.theta[1:], lift=end.theta[0])
    line = line.about(terms, [-c for c in centre])
    return Outcome(line, [], history, converged=end.is_within(DEFAULT_TOL))


def _describe_failure(end: Descent, options: Options) -> str:
    """Say why a descent has failed, and what to try."""
    rate = options.learning_rate
    steps = len(end.costs)
    if end.diverged:
        return (
            f"diverged after {steps} step(s): learning_rate {rate} is too large."
            + " Lower it, or leave it unset to have it chosen"
        )
    is_stuck = steps > 1 and end.costs[-1] >= end.costs[0] * STUCK
    slope_count = len(end.theta) - 1
    may_be_unstable = rate is not None and rate * slope_count > 1  # any smaller rate is stable
    if is_stuck and may_be_unstable:
        advice = f"The cost is not falling, so learning_rate {rate} is too large; lower it"
    else:
        advice = "Leave learning_rate unset" if rate else "Use the normal_equation solver"
        advice += ", raise max_iter, or set tol=None (--tol none) to take just max_iter steps"
    return (
        f"has not converged after {steps} step(s): in sds of y, the gradient is"
        + f" {end.steepness:.3g} and tol is {options.tol}. {advice}"
    )


def cost_history(fit: Fit) -> list[float]:
    """Return the cost before each step, with the cost after the last step as its `final`."""
    from ..textbook import Costs

    line = fit.outcome().line
    slopes = line.numerators[1:]
    penalty = Ratio(dot(slopes, slopes), line.denominator * line.denominator) * fit.options.ridge
    history = Costs(fit.outcome().cost_history)
    try:
        history.final = float(
            (line.residual_squares(fit.moments) + penalty) / fit.moments.weight / 2
        )
    except OutOfRangeError:
        history.final = INFINITY
    return history
