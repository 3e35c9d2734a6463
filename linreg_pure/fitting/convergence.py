"""Running gradient descent for a model, and refusing a run that did not converge."""

from __future__ import annotations

from ..arithmetic.integers import quotient
from ..arithmetic.ratio import Ratio
from ..errors import ConvergenceError, OutOfRangeError
from ..runtime import INFINITY, dot
from ..solvers.gradient_descent import Descent, gradient_descent
from ..textbook import Costs
from . import Fit, Outcome
from .options import DEFAULT_TOL, Options
from .standardising import Standardised
from .sums import centre_of, residual_squares, total_weight


def constant_columns(equations: Standardised) -> list[int]:
    """Return the columns that vary by no more than their rounding."""
    problem = equations.problem
    return [j for j, row in enumerate(problem.xtx) if problem.is_dependent(j, row[j], {})]


def converge(fit: Fit, equations: Standardised, constant: list[int]) -> Outcome:
    """Descend with the `constant` columns held at 0, or raise ConvergenceError."""
    options, terms = fit.options, fit.design.terms
    rate, tol, centre = options.learning_rate, options.tol, []
    has_products = max(map(len, terms)) > 1
    if has_products and options.fit_intercept and not (rate or options.ridge):
        # Far from zero, x, x² and x³ are so alike that descent would crawl. Powers of x - x̄
        # describe the same curves and are not. But if x has two values, (x - x̄)² may be all but
        # constant. Scaling by its sd would blow up what is left, so they are scaled by their size.
        centre = centre_of(fit)
        recentred = Fit(fit.design, fit.moments.about(terms, centre), options)
        equations = Standardised(recentred, by_size=True)

    problem = equations.problem
    for j in constant:  # standardised, its rounding would pass for data; this holds θⱼ at 0
        problem.xtx[j], problem.xty[j] = [0.0] * equations.p, 0.0
    mean_y = quotient(equations.totals[-1], equations.scales[-1]) if rate else 0.0
    end = gradient_descent(problem, mean_y, rate, options.max_iter, tol)
    sd_y = quotient(equations.scales[-1], equations.weight)
    history = [cost * sd_y * sd_y for cost in end.costs]

    if end.diverged or tol is not None and not end.is_within(tol):
        error = ConvergenceError("gradient descent " + _trouble(end, options))
        error.cost_history = history
        raise error
    line = equations.unstandardised(end.theta[1:], end.theta[0]).about(terms, [-c for c in centre])
    return Outcome(line, [], history, end.is_within(DEFAULT_TOL))


def _trouble(end: Descent, options: Options) -> str:
    """Say why a descent has failed, and what to try."""
    rate, costs = options.learning_rate, end.costs
    if end.diverged:
        return (
            f"diverged after {len(costs)} step(s): learning_rate {rate} is too large."
            + " Lower it, or leave it unset to have it chosen"
        )
    advice = "Leave learning_rate unset" if rate else "Use the normal_equation solver"
    advice += ", raise max_iter, or set tol=None (--tol none) to take just max_iter steps"
    is_stuck = len(costs) > 1 and costs[-1] >= costs[0] * 0.999
    if is_stuck and rate and rate * len(end.theta[1:]) > 1:  # a smaller rate is surely stable
        advice = f"The cost is not falling, so learning_rate {rate} is too large; lower it"
    return (
        f"has not converged after {len(costs)} step(s): in sds of y, the gradient is"
        + f" {end.steepness:.3g} and tol is {options.tol}. {advice}"
    )


def costs_of(fit: Fit) -> list[float]:
    """Return a descent's history, with J at the line where it ended as its `final`."""
    history, line = Costs(fit.outcome().cost_history), fit.outcome().line
    slopes = line.numerators[1:]
    penalty = Ratio(dot(slopes, slopes), line.denominator**2) * fit.options.ridge
    squares = residual_squares(fit.moments, line) + penalty
    try:
        history.final = float(squares / total_weight(fit) / 2)
    except OutOfRangeError:
        history.final = INFINITY
    return history
